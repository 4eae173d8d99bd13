"""Which report a finding has, and the order of the labelled rows."""

import shutil

import pytest

import corpus
from tests.labelled import labels, two_hours
from tests.shapes import failure_of, faulty_files, shape_of
from tests.support import run, run_json
from triage import upstream
from triage.investigate import investigate


@pytest.fixture(scope="module")
def labelled_db(tmp_path_factory):
    return two_hours(tmp_path_factory.mktemp("labelled") / "findings.db")


def test_the_labelled_rows_have_their_own_reports_and_no_others(labelled_db):
    rows = {each["id"]: each for each in run_json("triage", "list", "--all", "--db", labelled_db)}
    assert [rows[number]["known_as"] for number in (60, 120)] == ["", ""]
    assert [rows[number]["upstream"][-6:] for number in (41, 50, 96)] == ["203921", "210605", "225272"]
    # These had no report when they were stored.
    assert [rows[number]["upstream"][-6:] for number in (12, 111, 139, 158)] == ["189251", "183747", "193277", "202489"]
    assert rows[61]["releases"] == "since 21" and rows[124]["similar"] == [] and rows[151]["similar"] == [156]


def test_the_labelled_rows_that_upstream_would_fix_come_first(labelled_db):
    order = [each["id"] for each in run_json("triage", "list", "--db", labelled_db)]
    assert sum(labels()[number].verdict == "R" for number in order[:60]) >= 54 and {41, 128} <= set(order[:20])


def test_a_report_that_the_corpus_gains_shows_on_rows_that_are_stored_already(db, tmp_path, monkeypatch):
    assert run_json("triage", "show", 1, "--db", db)["upstream"] == ""
    file = shutil.copytree(corpus.ROOT, tmp_path / "corpus") / run_json("triage", "show", 1, "--db", db)["known_as"]
    file.write_text(file.read_text().replace("none known", "llvm/llvm-project#7"))
    monkeypatch.setattr(corpus, "ROOT", tmp_path / "corpus")
    monkeypatch.setattr(upstream, "_files_by_key", upstream._files_by_key.__wrapped__)
    assert "reported upstream as #7" in run("triage", "show", 1, "--db", db).stdout


@pytest.mark.slow
def test_the_headers_of_reported_files_are_what_triage_gives_today():
    headers = {path: corpus.headers(path) for path in faulty_files()}
    reported = [path for path, each in headers.items() if "#" in each["upstream"] and each["bad"].endswith("22")]
    quick = [path for path in reported if headers[path]["target"] == "opt" and headers[path]["kind"] != "hang"]
    assert len(quick) > 20
    assert {path.name: shape_of(failure_of(path)) for path in quick} == {x.name: headers[x]["shape"] for x in quick}
    for path in quick[::6]:
        assert investigate(failure_of(path)).finding.upstream, path.name
