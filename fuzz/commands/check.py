"""`fuzz check`."""

import shlex
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from fuzz.commands.options import FILE_HELP, Llvm, Targets, chosen_targets
from oracles.targets.flags import Flags
from oracles.targets.table import implied_target
from reference.errors import InvalidIR
from triage.commands.options import JsonOption, fail, option, user_errors
from triage.output import terminal
from triage.store.database import opened


def check(
    files: Annotated[list[Path], typer.Argument(help=FILE_HELP, show_default=False)],
    llvm: Llvm = None,
    target: Targets = None,
    flags: Annotated[str | None, option("Flags for opt or llc, in place of the target's own.")] = None,
    given: Annotated[str | None, option("Arguments to try first, such as 'i8 1, i8 -2'.", "--input")] = None,
    db: Annotated[Path | None, option("Reduce each fault, and store it here.", metavar="FILE")] = None,
    as_json: JsonOption = False,
) -> None:
    """Take each function through LLVM, and judge what comes out."""
    from fuzz import check as checking
    from fuzz.commands.ir_files import read_module
    from fuzz.commands.verdicts import report_results
    from oracles.llvm.releases import toolchain

    words = None if flags is None else _split(flags)
    targets = _targets_for(target, words)
    results = []
    with user_errors():
        modules = [(file, read_module(file, llvm)) for file in files]
        with opened(db, create=True) if db else nullcontext() as database:
            for file, module in modules:
                setups = checking.setups_for(toolchain(llvm), targets, words, module.triple)
                try:
                    checked = list(checking.check(module, setups, given))
                except InvalidIR as error:
                    fail(f"--input: {error.message}")
                for result in checked:
                    results.append(result._replace(file=str(file)))
                    if database and result.failure and (finding := checking.store(database, result.failure)):
                        terminal.tell(f"new finding {finding.id}: {finding.title}")
    report_results(results, as_json)


def _split(flags: str) -> Flags:
    try:
        return tuple(shlex.split(flags))
    except ValueError as error:
        fail(f"--flags: {error}")


def _targets_for(names: list[str] | None, flags: Flags | None) -> tuple[str, ...]:
    if flags and not names and (implied := implied_target(flags)):
        return (implied,)
    targets = chosen_targets(names)
    if flags is not None and len(targets) > 1:
        fail("--flags are for one tool, so they need exactly one --target")
    return targets
