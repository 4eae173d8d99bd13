"""Read the IR that a user names: text or bitcode, a file or standard input."""

import io
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import corpus
from oracles.llvm import process, releases
from reference.errors import InvalidIR
from reference.ir.edit import name_callees_by_type, tidy_names
from reference.ir.function import Function
from reference.syntax.parser import Module, parse_module
from reference.syntax.tokens import MAX_CHARACTERS
from triage.commands.options import fail
from triage.output.terminal import tell

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_LARGEST_SEED = 40


def _text(path: Path, llvm: str | None) -> str:
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
        data = file.read(MAX_CHARACTERS + 1)
    if len(data) > MAX_CHARACTERS:
        raise InvalidIR(f"larger than the limit of {MAX_CHARACTERS >> 20} MiB")
    if data.startswith(_BITCODE):
        toolchain = releases.toolchain(llvm)
        finished = process.run([toolchain.opt, "-S"], data)
        if not finished.ok:
            said = finished.log.strip().partition("\n")[0]
            raise InvalidIR(f"LLVM {toolchain.version} cannot read this bitcode; try a newer --llvm ({said})")
        data = finished.output
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        before = data[: error.start]
        line, column = before.count(b"\n") + 1, len(before.rpartition(b"\n")[2]) + 1
        raise InvalidIR("not UTF-8 text; save it as UTF-8", line, column) from error


def _located(path: Path, error: InvalidIR) -> str:
    place = f":{error.line}:{error.column}" if error.line else ""
    return f"{'<stdin>' if str(path) == '-' else path}{place}: {error.message}"


def read_module(path: Path, llvm: str | None = None) -> Module:
    return read_source(path, llvm)[1]


def read_source(path: Path, llvm: str | None = None) -> tuple[str, Module]:
    try:
        text = _text(path, llvm)
        module = parse_module(text)
        if not module.names:
            raise InvalidIR("it defines no function")
    except InvalidIR as error:
        fail(_located(path, error))
    return text, module


def read_corpus(paths: Sequence[Path] | None, llvm: str | None) -> tuple[Function, ...]:
    """The seeds for `mutate`. A folder of LLVM's tests holds much that is no use, so that is only counted."""
    seeds, skipped = [], 0
    files = list(_files(paths)) if paths else corpus.files()
    for path in files:
        try:
            module = parse_module(_text(path, llvm))
        except InvalidIR as error:
            if paths and path in paths:
                fail(_located(path, error))
            tell(f"skipped {_located(path, error)}")
            continue
        usable = [function for function in module.functions.values() if 0 < function.size <= _LARGEST_SEED]
        skipped += len(module.names) - len(usable)
        seeds += [tidy_names(name_callees_by_type(function)) for function in usable]
    if skipped and paths:
        reasons = f"unsupported, empty or over {_LARGEST_SEED} instructions"
        tell(f"corpus: {len(seeds)} functions, and {skipped} left out as {reasons}")
    if files and not seeds:
        fail("no function of --corpus can be used as a seed; give other files, or an empty folder")
    return tuple(dict.fromkeys(seeds))


def _files(paths: Sequence[Path]) -> Iterator[Path]:
    for path in paths:
        inside = (each for each in path.rglob("*") if each.suffix.lower() in (".ll", ".bc") and each.is_file())
        yield from sorted(inside) if path.is_dir() else [path]
