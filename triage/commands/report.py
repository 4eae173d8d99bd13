"""`triage report`."""

from pathlib import Path
from typing import Annotated

from triage.commands.options import DEFAULT_DATABASE, DatabaseOption, fail, option, user_errors
from triage.store import listing, runs
from triage.store.database import opened


def report(
    out: Annotated[Path, option("The page to write.", metavar="FILE.html")], db: DatabaseOption = DEFAULT_DATABASE
) -> None:
    """Write one HTML page with every finding and campaign. It needs no network."""
    from triage.output.files import write_whole
    from triage.output.report import page
    from triage.output.report.reach import reach_of

    with user_errors(), opened(db) as database:
        if out.exists() and out.samefile(db):
            fail(f"{out} is the database")
        found = listing.with_similar(database, listing.select(database, listing.Query(everything=True)))
        write_whole(out, page(found, runs.listed(database), reach_of(database)).encode())
    print(out)
