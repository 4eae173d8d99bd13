"""What the two commands share: errors, exit codes, options and plain tables."""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from oracles.errors import ToolError
from triage.finding import KINDS
from triage.store.database import StoreError

FAULT, USAGE, UNDECIDED = 1, 2, 3

DatabaseOption = Annotated[Path, typer.Option("--db", envvar="FUZZ_DB", metavar="FILE", help="The database.")]
DEFAULT_DATABASE = Path("findings.db")
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value, and nothing else.")]
LLVM_HELP = "A release from 10 to 22, 'latest', or a folder with opt and llc."

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def application(summary: str) -> typer.Typer:
    """Plain help, since importing rich for it would double the time that a command needs to start."""
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )


def option(text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, show_default=False, **settings)


def storable(argument: str) -> str:
    """Bytes of an argument that are not UTF-8 cannot go into the database as they are."""
    return argument.encode(errors="backslashreplace").decode()


def printable(text: str) -> str:
    """Notes and tool output must not be able to steer the terminal."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def fail(message: str) -> NoReturn:
    tell(f"error: {message}")
    raise typer.Exit(USAGE)


@contextmanager
def user_errors() -> Iterator[None]:
    try:
        yield
    except (ToolError, StoreError) as error:
        fail(str(error))
    except BrokenPipeError:  # such as `| head`, which typer ends quietly
        raise
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def chosen(option: str, values: Iterable[str] | None, allowed: Iterable[str]) -> tuple[str, ...]:
    names = list(allowed)
    for value in values or ():
        if value not in names:
            fail(f"{option} cannot be {value!r}; it takes {', '.join(names)}")
    return tuple(dict.fromkeys(values or ()))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def exit_for(verdicts: Iterable[str]) -> NoReturn:
    seen = set(verdicts)
    raise typer.Exit(FAULT if seen & set(KINDS) else UNDECIDED if seen & {"unknown", "unsupported"} else 0)


def table(headings: Sequence[str], rows: Sequence[Sequence[str | int]], width: int = 0) -> Iterator[str]:
    """Numbers go right. With a `width`, the last column is cut to fit it."""
    cells = [
        [f"{cell:,}" if isinstance(cell, int) else printable(cell).replace("\n", " ") for cell in row]
        for row in (headings, *rows)
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    pads = [str.rjust if rows and isinstance(rows[0][place], int) else str.ljust for place in range(len(headings))]
    for row in cells:
        line = "  ".join(pad(cell, size) for pad, cell, size in zip(pads, row, widths, strict=True)).rstrip()
        yield line[: width - 1] + "…" if 0 < width < len(line) else line
