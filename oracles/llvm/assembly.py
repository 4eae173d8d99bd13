"""Assembly as an IR module, so that `llc` serves as the assembler."""

from collections.abc import Iterable


def as_module(lines: Iterable[str]) -> str:
    """IR that holds these lines of assembly and nothing else."""
    escaped = (line.replace('"', r"\22") for line in lines)
    return "".join(f'module asm "{line}"\n' for line in escaped)
