"""`triage export`."""

from pathlib import Path
from typing import Annotated

from triage.commands.options import DEFAULT_DATABASE, DatabaseOption, FindingNumber, option, user_errors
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
        print(*write_export(findings.get(database, number), out, force=force), sep="\n")
