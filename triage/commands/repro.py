"""`triage repro`."""

from typing import Annotated

import typer

from triage.commands.options import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    JsonOption,
    exit_for,
    fail,
    option,
    user_errors,
)
from triage.finding import Presence
from triage.output import terminal
from triage.store import findings
from triage.store.database import opened

_WORDS = {Presence.BAD: "reproduces", Presence.GOOD: "does not reproduce", Presence.UNKNOWN: "cannot be judged"}


def repro(
    number: Annotated[int | None, typer.Argument(metavar="ID", help="A finding's number.", show_default=False)] = None,
    everything: Annotated[bool, option("Every finding, to see which of them a build fixes.", "--all")] = False,
    llvm: Annotated[str | None, option(f"{LLVM_HELP} Default: the one that it was seen on.", metavar="LLVM")] = None,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Run LLVM on a finding again. Exits 1 if the fault is still there."""
    from oracles.llvm.releases import toolchain
    from triage.reproduce import attempt

    if (number is None) != everything:
        fail("give a finding's number, or --all")
    results = []
    with user_errors(), opened(db) as database:
        if number is None:
            selected = findings.select(database, findings.Query(everything=True, order="id"))
        else:
            selected = [findings.get(database, number)]
        for finding in selected:
            tried = attempt(finding, toolchain(llvm or finding.toolchain))
            results.append((finding, tried))
            if not as_json:
                verdict = f"{tried.verdict}: {tried.detail}" if tried.detail else tried.verdict
                about = finding.title if everything else verdict
                line = f"{finding.id} {_WORDS[tried.outcome]} on LLVM {tried.llvm}: {about}"
                print(terminal.printable(line), flush=True)
    if as_json:
        rows = [
            {"id": finding.id, "function": "f", "target": finding.target, **tried._asdict()}
            for finding, tried in results
        ]
        terminal.print_json(rows if everything else rows[0])
    elif everything:
        fixed = [str(finding.id) for finding, tried in results if tried.outcome is Presence.GOOD]
        print(f"Fixed: {', '.join(fixed) or 'none'} ({len(fixed)} of {len(results)})")
    exit_for(tried.verdict for _, tried in results)
