"""`triage repro`."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from oracles.llvm.versions import version_key
from triage.commands.options import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    JsonOption,
    NumberOrAll,
    exit_for,
    fail,
    one_or_all,
    option,
    user_errors,
)
from triage.finding import Finding
from triage.history import Presence
from triage.output import terminal
from triage.store import findings
from triage.store.database import is_writable, opened

if TYPE_CHECKING:
    from triage.reproduce import Attempt

_WORDS = {Presence.BAD: "reproduces", Presence.GOOD: "does not reproduce", Presence.UNKNOWN: "cannot be judged"}
# `git bisect run` skips a commit on 125, and gives up on 128 or more.
_FOR_GIT = {Presence.GOOD: 0, Presence.BAD: 1, Presence.UNKNOWN: 125}
_STOPS_GIT = 128


def repro(
    number: NumberOrAll = None,
    everything: Annotated[bool, option("Every finding, to see which of them a build has.", "--all")] = False,
    llvm: Annotated[str | None, option(f"{LLVM_HELP} Default: the one that it was seen on.", metavar="LLVM")] = None,
    for_git: Annotated[bool, option("Exit as `git bisect run` expects, and store nothing.", "--git-bisect")] = False,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Run LLVM on a finding again. Exits 1 if the fault is still there."""
    from oracles.llvm.releases import toolchain
    from triage.reproduce import attempt, tried_on

    results = []
    with _errors_stopping_git(for_git), user_errors(), opened(db) as database:
        if for_git and everything:
            fail("--git-bisect takes one finding")
        for finding in one_or_all(database, number, everything):
            build = toolchain(llvm or finding.toolchain)
            tried = attempt(finding, build)
            results.append((finding, tried))
            if build.name != finding.toolchain and not for_git and is_writable(database):
                findings.add_attempts(database, finding.id, [tried_on(build.name, build.major, tried)])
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
        print(*_summary(results), sep="\n")
    if for_git:
        raise typer.Exit(_FOR_GIT[results[0][1].outcome])
    exit_for(tried.verdict for _, tried in results)


@contextmanager
def _errors_stopping_git(for_git: bool) -> Iterator[None]:
    """Git would take the usual code of an error for a bad commit."""
    try:
        yield
    except typer.Exit:
        if for_git:
            raise typer.Exit(_STOPS_GIT) from None
        raise


def _summary(results: list[tuple[Finding, "Attempt"]]) -> Iterator[str]:
    """What an older LLVM lacks is not fixed in it, but came later."""
    groups = defaultdict(list)
    for finding, tried in results:
        if tried.outcome is Presence.UNKNOWN:
            groups["Not judged"].append(finding.id)
        elif tried.outcome is Presence.GOOD:
            is_older = version_key(tried.llvm) < min(map(version_key, finding.seen_on))
            groups[f"Newer than LLVM {tried.llvm}" if is_older else "Fixed"].append(finding.id)
    for heading, ids in sorted(groups.items()):
        yield f"{heading}: {', '.join(map(str, ids))} ({len(ids)} of {len(results)})"
    yield f"{len(results) - sum(map(len, groups.values()))} of {len(results)} reproduce"
