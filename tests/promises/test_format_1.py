"""A format-1 database opens whole in every later release."""

import json
import subprocess

import pytest

from tests.promises.released import as_listed, rows_of
from tests.support import ROOT, run, run_json

FINDINGS = {row["id"]: row for row in rows_of("findings")}
OPT_MISCOMPILE, WASM_MISCOMPILE, MISSED_FOLD, REFERENCE_FAULT, HANG, CRASH, NEEDS_UNDEF, HELD = range(1, 9)


def test_every_column_of_every_finding_is_listed_as_it_was_stored(released_db):
    listed = {each["id"]: each for each in run_json("triage", "list", "--all", "--db", released_db)}
    assert listed.keys() == FINDINGS.keys()
    assert {each["kind"] for each in listed.values()} == {"miscompile", "crash", "hang", "missed-fold", "unknown"}
    for number, row in FINDINGS.items():
        stored = as_listed(row)
        assert {column: listed[number][column] for column in stored} == stored


def test_held_cases_and_those_that_need_undef_stay_out_of_the_plain_list(released_db):
    listed = {each["id"] for each in run_json("triage", "list", "--db", released_db)}
    assert listed == FINDINGS.keys() - {HELD, NEEDS_UNDEF}


@pytest.mark.slow
@pytest.mark.parametrize("number", FINDINGS)
def test_each_finding_shows(released_db, number):
    shown = run("triage", "show", number, "--db", released_db, COLUMNS="300").stdout
    assert FINDINGS[number]["title"] in shown
    assert all(line.strip() in shown for line in FINDINGS[number]["ir"].splitlines())


@pytest.mark.slow
def test_each_finding_reproduces(released_db):
    results = run_json("triage", "repro", "--all", "--db", released_db, status=1)
    verdicts = {each["id"]: (each["outcome"], each["verdict"]) for each in results}
    expected = {number: ("bad", row["kind"]) for number, row in FINDINGS.items()}
    # With the real llc, an emulator overrules the constant folder, so the held case is seen to be a miscompile.
    assert verdicts == expected | {HELD: ("bad", "miscompile")}


@pytest.mark.slow
@pytest.mark.parametrize("number", sorted(FINDINGS.keys() - {REFERENCE_FAULT, HELD}))
def test_each_fault_of_llvm_exports(released_db, tmp_path, number):
    out = tmp_path / "export"
    run("triage", "export", number, "--out", out, "--db", released_db)
    assert {"report.md", "repro.sh", "case.ll", "lit.cfg.py"} <= {file.name for file in out.iterdir()}
    draft = (out / "report.md").read_text()
    assert draft.startswith("# [") and FINDINGS[number]["ir"].strip() in draft
    if number != HANG:  # Its script would wait for the same timeout that `repro` has already met.
        tools = run("fuzz", "llvm", "path", 22).stdout.strip()
        script = subprocess.run(["env", f"LLVM_BIN={tools}", "./repro.sh"], cwd=out, capture_output=True, text=True)
        assert script.returncode == 0, script.stdout + script.stderr


@pytest.mark.parametrize("number", [REFERENCE_FAULT, HELD])
def test_what_is_not_known_to_be_llvms_fault_is_not_exported(released_db, tmp_path, number):
    run("triage", "export", number, "--out", tmp_path / "export", "--db", released_db, status=2)
    assert not (tmp_path / "export").exists()


def test_the_runs_are_listed(released_db):
    listed = {each["id"]: each for each in run_json("triage", "runs", "--db", released_db)}
    stored = {row["id"]: row for row in rows_of("runs")}
    assert listed.keys() == stored.keys() and len(stored) == 3
    for number, row in stored.items():
        assert listed[number]["command"] == row["command"]
        assert json.loads(row["summary"]).items() <= listed[number].items()


def test_the_report_has_every_finding(released_db, tmp_path):
    run("triage", "report", "--out", tmp_path / "report.html", "--db", released_db)
    page = (tmp_path / "report.html").read_text()
    assert all(row["title"].split("<")[0] in page for row in FINDINGS.values())


@pytest.mark.slow
def test_a_later_run_finishes_the_pending_failures(released_db):
    assert len(rows_of("pending")) == 3
    summary = run_json("fuzz", "run", "--cases", 0, "--jobs", 1, "--llvm", 22, "--target", "opt", "--db", released_db)
    assert summary["pending"] == summary["errors"] == 0
    listed = run_json("triage", "list", "--all", "--db", released_db)
    hits_gained = sum(each["hits"] for each in listed) - sum(row["hits"] for row in FINDINGS.values())
    assert hits_gained == sum(row["hits"] for row in rows_of("pending"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "file", "option"),
    [
        (OPT_MISCOMPILE, "found/funnel-shift-zero-lane.ll", "--target=opt"),
        (WASM_MISCOMPILE, "known-bugs/wasm-narrow-lshr.ll", "--target=wasm32"),
        (MISSED_FOLD, "patterns/extract-bitcast-splat.ll", "--target=opt"),
        (CRASH, "found/shrink-type-shift-by-zero.ll", "--flags=-passes=vector-combine -mtriple=x86_64-unknown-linux-gnu -mattr=+avx2"),
    ],
)  # fmt: skip
def test_a_stored_fault_is_recognised_when_it_is_seen_again(released_db, number, file, option):
    run("fuzz", "check", ROOT / "corpus" / file, "--llvm", 22, option, "--db", released_db, status=1)
    hits = {each["id"]: each["hits"] for each in run_json("triage", "list", "--all", "--db", released_db)}
    assert hits.keys() == FINDINGS.keys() and hits[number] > FINDINGS[number]["hits"]
