"""`triage mark`."""

from typing import Annotated

import typer

from triage.commands.options import (
    DEFAULT_DATABASE,
    DatabaseOption,
    FindingNumber,
    chosen,
    fail,
    option,
    storable,
    user_errors,
)
from triage.finding import Status
from triage.output.sections import status_line
from triage.store import findings
from triage.store.database import opened


def mark(
    number: FindingNumber,
    status: Annotated[str, typer.Argument(help=f"{', '.join(Status)}.", show_default=False)],
    link: Annotated[str | None, option("Where it was reported.", metavar="URL")] = None,
    note: Annotated[str | None, option("Anything to remember.")] = None,
    of: Annotated[
        int | None, option("Merge this duplicate into another finding. Any other status undoes that.", metavar="ID")
    ] = None,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Set a finding's status, link and note."""
    new_status = Status(chosen("STATUS", [status], Status)[0])
    if of is not None and new_status is not Status.DUPLICATE:
        fail("--of goes with the status duplicate")
    link, note = (None if text is None else storable(text) for text in (link, note))
    with user_errors(), opened(db) as database:
        finding = findings.mark(database, number, new_status, link, note, of)
    print(f"{finding.id}: {status_line(finding)}")
