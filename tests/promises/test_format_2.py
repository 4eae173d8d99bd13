"""The format-2 database of a two-hour campaign opens whole in every later release."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.labelled import two_hours
from tests.promises.released import as_listed
from tests.support import run, run_json

TABLES = ("findings", "forms", "footprints", "audits", "catalogue", "pending", "runs", "accidents")


@pytest.fixture
def campaign_db(tmp_path):
    return two_hours(tmp_path / "campaign.db")


def rows(path, table):
    with closing(sqlite3.connect(path)) as database:
        database.row_factory = sqlite3.Row
        return [dict(row) for row in database.execute(f"SELECT * FROM {table}")]


def test_every_finding_is_listed_as_it_was_stored_and_no_table_loses_a_row(campaign_db):
    before = {table: rows(campaign_db, table) for table in TABLES}
    listed = {each["id"]: each for each in run_json("triage", "list", "--all", "--db", campaign_db)}
    assert len(listed) == len(before["findings"]) > 100
    for row in before["findings"]:
        stored = as_listed(row)
        assert {column: listed[row["id"]][column] for column in stored} == stored
    assert [len(rows(campaign_db, table)) for table in TABLES] == [len(before[table]) for table in TABLES]


def test_the_run_is_listed(campaign_db):
    (stored,) = rows(campaign_db, "runs")
    (listed,) = run_json("triage", "runs", "--db", campaign_db)
    assert json.loads(stored["summary"]).items() <= listed.items()


def test_a_stored_fault_is_recognised_when_it_is_seen_again(campaign_db, tmp_path):
    before = {row["id"]: row for row in rows(campaign_db, "findings")}
    fault = next(row for row in before.values() if row["known_as"] == "found/funnel-shift-zero-lane.ll")
    (tmp_path / "case.ll").write_text(fault["original"])
    run("fuzz", "check", tmp_path / "case.ll", "--llvm", 22, "--target", "opt", "--db", campaign_db, status=1)
    hits = {each["id"]: each["hits"] for each in run_json("triage", "list", "--all", "--db", campaign_db)}
    assert hits.keys() == before.keys() and hits[fault["id"]] > fault["hits"]
