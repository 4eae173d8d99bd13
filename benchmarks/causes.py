"""Bisect each fault in the database given, and print what tells causes apart: pass, releases and reduced form."""

import sys
from datetime import datetime
from pathlib import Path

from benchmarks.common import FAULTS, bisect_once, print_table
from triage.finding import Finding
from triage.store import listing, runs
from triage.store.database import Database, opened


def row(database: Database, finding: Finding) -> tuple[object, ...]:
    bisect_once(database, finding)
    elapsed = datetime.fromisoformat(finding.first_seen) - datetime.fromisoformat(runs.listed(database)[0]["started"])
    return finding.id, f"{elapsed.total_seconds() / 60:.0f}", finding.blamed, finding.releases, finding.title


if __name__ == "__main__":
    with opened(Path(sys.argv[1])) as database:
        rows = (row(database, finding) for finding in listing.select(database, FAULTS))
        print_table(("row", "minute", "pass", "releases", "fault"), rows)
