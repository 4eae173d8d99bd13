"""Read the IR that a user names: text or bitcode, a file or standard input."""

from pathlib import Path

from oracles.modules.source import read_text
from reference.errors import InvalidIR
from reference.syntax.parser import Module, parse_module
from triage.commands.options import fail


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
