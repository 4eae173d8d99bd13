"""Read the IR that a user names: text or bitcode, a file or standard input."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import corpus
from oracles.modules.source import read_text
from reference.errors import InvalidIR
from reference.ir.edit import name_callees_by_type, tidy_names
from reference.ir.function import Function
from reference.syntax.parser import Module, parse_module
from triage.commands.options import fail
from triage.output.terminal import tell

_LARGEST_SEED = 40


def located(path: Path, error: InvalidIR) -> str:
    place = f":{error.line}:{error.column}" if error.line else ""
    return f"{'<stdin>' if str(path) == '-' else path}{place}: {error.message}"


def read_module(path: Path, llvm: str | None = None) -> Module:
    return read_source(path, llvm)[1]


def read_source(path: Path, llvm: str | None = None) -> tuple[str, Module]:
    try:
        text = read_text(path, llvm)
        module = parse_module(text)
        if not module.names:
            raise InvalidIR("it defines no function")
    except InvalidIR as error:
        fail(located(path, error))
    return text, module


def read_corpus(paths: Sequence[Path] | None, llvm: str | None) -> tuple[Function, ...]:
    """The seeds for `mutate`. A folder of LLVM's tests holds much that is no use, so that is only counted."""
    seeds, skipped = [], 0
    files = list(_files(paths)) if paths else corpus.files()
    for path in files:
        try:
            module = parse_module(read_text(path, llvm))
        except InvalidIR as error:
            if paths and path in paths:
                fail(located(path, error))
            tell(f"skipped {located(path, error)}")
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
