"""Assembly as an IR module, so that `llc` serves as the assembler."""

from collections.abc import Iterable

from oracles.llvm import process


def as_module(lines: Iterable[str]) -> str:
    """IR that holds these lines of assembly and nothing else."""
    escaped = (line.replace('"', r"\22") for line in lines)
    return "".join(f'module asm "{line}"\n' for line in escaped)


def assemble_for_x86_64(llc: str, text: str) -> process.Finished:
    """Run `llc` on some assembly. Its output is the object file."""
    module = as_module(text.splitlines())
    return process.run([llc, "-mtriple=x86_64-linux-gnu", "-filetype=obj", "-o", "-"], module.encode())
