"""`triage bisect`."""

from typing import Annotated

from triage.commands.options import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    FindingNumber,
    JsonOption,
    option,
    user_errors,
)
from triage.finding import Presence, spans
from triage.output import terminal
from triage.store import findings
from triage.store.database import opened


def bisect(
    number: FindingNumber,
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
        terminal.tell(f"{name}: {tried.outcome}{reason}")

    with user_errors(), opened(db) as database:
        finding = findings.get(database, number)
        builds = reproduce.bisect(finding, llvm or [], tell)
        stored = reproduce.bisection_of(builds, finding.bisection)
        findings.set_bisection(database, number, stored)
    if as_json:
        terminal.print_json(reproduce.bisection_of(builds))
    else:
        print(f"Bad releases of finding {number}: {spans(stored)}")
