"""A user's file: its text, the functions that we can read in it, and its RUN lines."""

import io
import sys
from pathlib import Path
from typing import NamedTuple

from oracles.llvm import process, releases
from oracles.modules.outline import Outline
from oracles.modules.run_lines import RunLine, run_lines
from reference.errors import InvalidIR
from reference.syntax.parser import Module, parse_module
from reference.syntax.tokens import MAX_CHARACTERS

_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
# The file is parsed again for each function that our parser stumbles in, so there is a limit to those.
_MOST_STUMBLES = 20


class Source(NamedTuple):
    text: str
    module: Module
    run_lines: tuple[RunLine, ...]
    # What our parser took for invalid IR. Only LLVM can say whether it is.
    error: InvalidIR | None


def read_text(path: Path, llvm: str | None) -> str:
    """The IR in a file of text or bitcode, or on standard input for `-`. Raises `InvalidIR` if it is neither."""
    with sys.stdin.buffer if str(path) == "-" else path.open("rb") as file:
        data = file.read(MAX_CHARACTERS + 1)
    if len(data) <= MAX_CHARACTERS and data.startswith(_BITCODE):
        toolchain = releases.toolchain(llvm)
        finished = process.run([toolchain.opt, "-S"], data)
        if not finished.ok:
            said = finished.complaint
            raise InvalidIR(f"LLVM {toolchain.version} cannot read this bitcode; try a newer --llvm ({said})")
        data = finished.output
    if len(data) > MAX_CHARACTERS:
        raise InvalidIR(f"larger than the limit of {MAX_CHARACTERS >> 20} MiB")
    try:
        return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        before = data[: error.start]
        line, column = before.count(b"\n") + 1, len(before.rpartition(b"\n")[2]) + 1
        raise InvalidIR("not UTF-8 text; save it as UTF-8", line, column) from error


def source_of(text: str) -> Source:
    """Raises `InvalidIR` only for what is not text at all."""
    lines = tuple(run_lines(text))
    try:
        return Source(text, parse_module(text), lines, None)
    except InvalidIR as error:
        return Source(text, _readable_part(Outline(text), error), lines, error)


def _readable_part(outline: Outline, error: InvalidIR) -> Module:
    """Each function that our parser stumbles in is unsupported, and the others are read without it."""
    names = list(outline.definitions)
    unreadable: dict[str, str] = {}
    while len(unreadable) < _MOST_STUMBLES:
        name = outline.function_at(error.line)
        if name is None or name in unreadable:
            break
        unreadable[name] = _reason(error)
        try:
            module = parse_module(outline.only([each for each in names if each not in unreadable]))
        except InvalidIR as next_error:
            error = next_error
        else:
            functions = {name: each for name, each in module.functions.items() if name not in unreadable}
            return Module(module.names, functions, module.unsupported | unreadable, module.triple)
    return Module(names, {}, dict.fromkeys(names, _reason(error)) | unreadable, outline.triple)


def _reason(error: InvalidIR) -> str:
    return f"IR that we cannot read, at line {error.line}: {error.message}"
