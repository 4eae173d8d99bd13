"""`fuzz reach`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from triage.commands.options import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    JsonOption,
    fail,
    option,
    table_width,
    user_errors,
)
from triage.output import terminal
from triage.store.database import opened

if TYPE_CHECKING:
    from oracles.llvm.coverage.reach import Reach

# Each function's IR takes several runs of LLVM to shrink.
_MOST_FUNCTIONS_WITH_IR = 20


def reach(
    llvm: Annotated[str | None, option(f"{LLVM_HELP} Default: the last one traced.", metavar="LLVM")] = None,
    match: Annotated[str | None, option("List the functions whose name or file matches.", metavar="REGEX")] = None,
    ir: Annotated[bool, option("With --match, print the smallest IR that reaches each function.", "--ir")] = False,
    db: DatabaseOption = DEFAULT_DATABASE,
    as_json: JsonOption = False,
) -> None:
    """Show which of LLVM's code the runs have entered."""
    from fuzz.reach.survey import Survey

    if ir and match is None:
        fail("--ir needs --match, to say which of LLVM's functions the IR should reach")
    with user_errors(), opened(db) as database:
        survey = Survey(database, llvm)
        functions = survey.functions(match)
        if not functions:
            terminal.tell(_why_nothing(db, survey.version, match))
        entered = [each for each in functions if len(each.reached)] if ir else []
        if len(entered) > _MOST_FUNCTIONS_WITH_IR:
            fail(f"--ir takes at most {_MOST_FUNCTIONS_WITH_IR} functions, and --match gives {len(entered):,}")
        examples = {each.function: survey.smallest_ir(each) for each in entered}
    if as_json:
        rows = [each.as_json() for each in functions]
        terminal.print_json([{**row, "ir": examples.get(str(row["function"]))} for row in rows] if ir else rows)
    elif examples:
        print(terminal.printable("\n".join(examples.values())), end="")
    elif functions:
        print(*(_by_file(functions) if match is None else _by_function(functions)), sep="\n")


def _why_nothing(db: Path, version: str, match: str | None) -> str:
    if match is None:
        return f"no run in {db} has traced LLVM {version}; `fuzz run` does, if the build has its symbols"
    return f"no function that a run in {db} has watched in LLVM {version} matches; `fuzz run --focus` watches any"


def _by_file(functions: "list[Reach]") -> Iterator[str]:
    from oracles.llvm.coverage.reach import by_file

    totals = by_file(functions)
    totals["in all"] = (sum(reached for reached, _ in totals.values()), sum(blocks for _, blocks in totals.values()))
    rows = [(reached, blocks, f"{reached / blocks:4.0%}", file) for file, (reached, blocks) in totals.items()]
    yield from terminal.table(("reached", "blocks", "", "file"), rows)
    yield "\n--match lists the functions of a file, or those with a name."


def _by_function(functions: "list[Reach]") -> Iterator[str]:
    rows = [(len(each.reached), len(each.blocks), each.file, each.function) for each in functions]
    return terminal.table(("reached", "blocks", "file", "function"), rows, table_width())
