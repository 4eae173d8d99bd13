"""`triage export`."""

from pathlib import Path
from typing import Annotated

from triage.commands.options import DEFAULT_DATABASE, DatabaseOption, FindingNumber, option, user_errors
from triage.output.terminal import tell
from triage.store import findings
from triage.store.database import opened


def export(
    number: FindingNumber,
    out: Annotated[Path, option("The folder to write.", metavar="DIR")],
    force: Annotated[bool, option("Overwrite files that differ.", "--force")] = False,
    db: DatabaseOption = DEFAULT_DATABASE,
) -> None:
    """Write a lit test, a script and a draft report that work without foldfuzz. Nothing is filed."""
    from triage.output.export import write_export

    with user_errors(), opened(db) as database:
        finding = findings.get(database, number)
        print(*write_export(finding, out, force=force), sep="\n")
    if finding.history.untried and not finding.history.since:
        tell(f"To have the draft say how far back the fault goes, run `triage bisect {number}` and export it again.")
