"""What the commands of `fuzz` and `triage` share: options, errors and exit codes."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import IntEnum
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from oracles.errors import ToolError
from oracles.symptom import FAULTS, UNDECIDED
from reference.refinement.judgement import Kind
from triage.finding import Finding
from triage.output.terminal import tell
from triage.store import findings, listing
from triage.store.database import Database, StoreError


class ExitCode(IntEnum):
    CLEAN = 0
    FAULT = 1
    USAGE = 2
    UNDECIDED = 3


DatabaseOption = Annotated[Path, typer.Option("--db", envvar="FUZZ_DB", metavar="FILE", help="The database.")]
DEFAULT_DATABASE = Path("findings.db")
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON value, and nothing else.")]
FindingNumber = Annotated[int, typer.Argument(metavar="ID", help="A finding's number.", show_default=False)]
NumberOrAll = Annotated[int | None, typer.Argument(metavar="ID", help="A finding's number.", show_default=False)]
LLVM_HELP = "A release from 10 to 22, 'latest', or a folder with opt and llc."


def application(summary: str) -> typer.Typer:
    """Its help is plain, since importing rich for it would double the time that a command needs to start."""
    return typer.Typer(
        help=summary, no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )


def option(text: str, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=text, show_default=False, **settings)


def storable(argument: str) -> str:
    """Bytes of an argument that are not UTF-8 cannot go into the database as they are."""
    return argument.encode(errors="backslashreplace").decode()


def table_width() -> int:
    """A pipe gets whole lines, unless COLUMNS asks otherwise."""
    return shutil.get_terminal_size((80 if sys.stdout.isatty() else 0, 0)).columns


def fail(message: str) -> NoReturn:
    tell(f"error: {message}")
    raise typer.Exit(ExitCode.USAGE)


@contextmanager
def user_errors() -> Iterator[None]:
    """Turn the errors that a user can mend into a message and an exit code."""
    try:
        yield
    except (ToolError, StoreError) as error:
        fail(str(error))
    except BrokenPipeError:  # A reader such as `head` has gone, and typer ends quietly on that.
        raise
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def chosen(option: str, values: Iterable[str] | None, allowed: Iterable[str]) -> tuple[str, ...]:
    """The values without repeats. One that is not allowed ends the command."""
    names = list(allowed)
    for value in values or ():
        if value not in names:
            fail(f"{option} cannot be {value!r}; it takes {', '.join(names)}")
    return tuple(dict.fromkeys(values or ()))


def one_or_all(database: Database, number: int | None, everything: bool) -> list[Finding]:
    if (number is None) != everything:
        fail("give a finding's number, or --all")
    if number is None:
        return listing.select(database, listing.Query(everything=True, order="id"))
    return [findings.get(database, number)]


def exit_for(kinds: Iterable[Kind]) -> NoReturn:
    seen = set(kinds)
    if seen.intersection(FAULTS):
        raise typer.Exit(ExitCode.FAULT)
    raise typer.Exit(ExitCode.UNDECIDED if seen.intersection(UNDECIDED) else ExitCode.CLEAN)
