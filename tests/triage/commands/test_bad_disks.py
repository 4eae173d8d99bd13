"""A disk that is full, or that cannot be written."""

import json
import os
import resource
import subprocess

from tests.promises.released import load_database
from tests.support import BIN, start


def test_a_report_that_does_not_fit_leaves_the_old_one(db, tmp_path):
    (folder := tmp_path / "pages").mkdir()
    (folder / "report.html").write_text("the old report")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (12_000,) * 2)

    report = start("triage", "report", "--out", folder / "report.html", "--db", db, preexec_fn=limit)
    assert "report.html" in report.communicate()[1] and report.returncode == 2
    assert [each.read_text() for each in folder.iterdir()] == ["the old report"]


def test_a_database_of_format_1_is_listed_where_it_cannot_be_migrated(tmp_path):
    db = load_database(tmp_path / "old.db")
    before = db.read_bytes()
    db.chmod(0o444)
    # Root would write the file all the same.
    unprivileged = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []

    def triage(*words):
        return subprocess.run([*unprivileged, BIN / "triage", *words, "--db", db], capture_output=True, text=True)

    assert len(json.loads(triage("list", "--all", "--json").stdout)) == 8
    refused = triage("mark", "1", "fixed")
    assert refused.returncode == 2 and "readonly" in refused.stderr and db.read_bytes() == before
