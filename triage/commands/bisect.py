"""`triage bisect`."""

from typing import Annotated

from triage.commands.options import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    JsonOption,
    NumberOrAll,
    one_or_all,
    option,
    user_errors,
)
from triage.history import Presence, bisection_of
from triage.output import terminal
from triage.store import findings
from triage.store.database import opened


def bisect(
    number: NumberOrAll = None,
    everything: Annotated[bool, option("Every finding, on the releases that it was not tried on.", "--all")] = False,
    llvm: Annotated[
        list[str] | None, option(f"{LLVM_HELP} May be repeated. Default: 10 to 22.", metavar="LLVM")
    ] = None,
    as_json: JsonOption = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Try a finding on each release, and store which of them have it."""
    from triage import reproduce

    def tell(name: str, tried: reproduce.Attempt) -> None:
        reason = f" ({tried.detail})" if tried.outcome is Presence.UNKNOWN else ""
        if not everything:
            terminal.tell(f"{name}: {tried.outcome}{reason}")

    results = []
    with user_errors(), opened(db) as database:
        for finding in one_or_all(database, number, everything):
            builds = reproduce.bisect(finding, llvm or [], tell, anew=not everything)
            stored = findings.add_attempts(database, finding.id, builds)
            results.append({"id": finding.id, **bisection_of(builds, finding.bisection if everything else None)})
            if not as_json:
                print(f"Bad releases of finding {finding.id}: {stored.history.text}", flush=True)
    if as_json:
        terminal.print_json(results if everything else results[0])
