import sqlite3
from contextlib import closing

import pytest

from tests.support import ROOT, run, run_json
from triage.store.database import MIGRATIONS


@pytest.mark.slow
@pytest.mark.parametrize("version", range(1, len(MIGRATIONS) + 1))
def test_a_database_of_each_format_opens_whole(tmp_path, version):
    db = tmp_path / "old.db"
    with closing(sqlite3.connect(db)) as old:
        old.executescript((ROOT / f"tests/data/format-{version}.sql").read_text())
        old.row_factory = sqlite3.Row
        rows = [dict(row) for row in old.execute("SELECT id, title, ir, status, note, duplicate_of FROM findings")]
    assert len(rows) == 5
    for row in rows:
        assert row.items() <= run_json("triage", "show", row["id"], "--db", db).items()
    assert run_json("triage", "show", 11, "--db", db)["bisection"]["good"] == [13]
    assert [each["cases"] for each in run_json("triage", "runs", "--db", db)] == [13800]
    run("triage", "repro", 11, "--db", db, status=1)
    resumed = run_json("fuzz", "run", "--cases", 0, "--llvm", 14, "--target", "opt", "--db", db)
    assert resumed["pending"] == 0 < resumed["new_findings"] + resumed["failures"].get("repeats", 0)
