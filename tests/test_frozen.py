import pytest

from tests.frozen import triaged
from tests.support import run_json


@pytest.mark.slow
def test_real_triage_still_gives_the_frozen_database(stocked, tmp_path):
    def essence(db):
        rows = sorted(run_json("triage", "list", "--all", "--db", db), key=lambda row: row["id"])
        return [(row["kind"], row["target"], row["title"], row["ir"]) for row in rows]

    assert essence(triaged(tmp_path)) == essence(stocked)
