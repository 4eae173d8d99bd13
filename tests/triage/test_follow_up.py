"""What is worked out after a row is stored."""

import sqlite3
from dataclasses import replace

import pytest

from oracles.failure import Failure
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from tests.labelled import two_hours
from tests.support import function, run, run_json, straight
from triage.finding import Stage, Status
from triage.follow_up import follow_up
from triage.impact import Factor
from triage.investigate import investigate
from triage.store import findings
from triage.store.database import opened, transaction


@pytest.mark.slow
def test_poison_that_the_default_pipeline_turns_into_a_wrong_value_counts_as_one(llvm):
    lines = ("%c = icmp sge i32 %a, 0", "%m = call range(i32 0, -2147483648) i32 @llvm.smin.i32(i32 0, i32 %a)")
    source = straight("i32 %a", *lines, "%r = select i1 %c, i32 %m, i32 %a", "i32")
    stored = investigate(Failure(correctness_setup(llvm, "opt"), source, Verdict(Kind.MISCOMPILE))).finding
    done = follow_up(stored).finding
    assert Factor.POISON in stored.impact.factors - done.impact.factors and Factor.WRONG_VALUE in done.impact.factors
    assert "a wrong value at -O2" in done.title and "repair" in done.why and not stored.why


@pytest.mark.slow
def test_a_row_moves_to_a_machine_on_which_ordinary_types_fail(llvm):
    source = function(
        "define void @f(ptr %p, i1 %n) {\ncall void @llvm.memset.p0.i1(ptr %p, i8 1, i1 %n, i1 false)\nret void\n}"
    )
    stored = investigate(Failure(correctness_setup(llvm, "arm"), source, Verdict(Kind.MISCOMPILE))).finding
    done = follow_up(stored).finding
    assert stored.target == "arm" != done.target and "memset.p0.i32" in done.ir


@pytest.mark.slow
def test_another_machines_own_fault_on_another_input_does_not_take_the_row(llvm):
    """PowerPC gets the same conversion wrong, but only for a signalling NaN."""
    line = "%r = call <10 x i8> @llvm.fptoui.sat.v10i8.v10f32(<10 x float> %a)"
    source = straight("<10 x float> %a", line, "<10 x i8>")
    assert examine_one(correctness_setup(llvm, "ppc64le"), source, QUICK).kind is Kind.MISCOMPILE
    stored = investigate(Failure(correctness_setup(llvm, "aarch64-be"), source, Verdict(Kind.MISCOMPILE))).finding
    done = follow_up(stored).finding
    assert not stored.is_held_back and "ppc64le" not in done.also_on
    assert (done.target, done.ir) == ("aarch64-be", stored.ir)


@pytest.mark.slow
def test_a_run_follows_up_migrated_rows_and_keeps_what_the_user_did(tmp_path):
    path = two_hours(tmp_path / "findings.db")
    with sqlite3.connect(path) as database:
        database.executescript("DELETE FROM findings WHERE id NOT IN (102, 120, 140, 173); DELETE FROM pending")
    run("triage", "mark", 173, "reported", "--note", "sent", "--db", path)
    before = {each["id"]: each for each in run_json("triage", "list", "--db", path)}
    assert "fuzz run --cases 0" in run("triage", "list", "--db", path).stderr
    assert run_json("fuzz", "run", "--cases", 0, "--llvm", 22, "--db", path)["not_followed_up"] == 0
    after = {each["id"]: each for each in run_json("triage", "list", "--db", path)}
    for name in ("hits", "status", "note", "original", "first_seen"):
        assert [after[number][name] for number in before] == [each[name] for each in before.values()]
    assert "a call that passes" in after[120]["title"] and after[173]["ir"] == before[173]["ir"]
    assert "not seen again" in after[140]["impact"]["caveats"] and "c-reproducer" in after[102]["impact"]["factors"]
    assert not run("triage", "list", "--db", path).stderr


def test_a_follow_up_does_not_undo_what_happened_to_its_row_meanwhile(db):
    with opened(db) as database:
        database.execute("UPDATE findings SET stage = ?", [Stage.REDUCED])
        marked, counted = findings.get(database, 1), findings.get(database, 2)
        findings.mark(database, 1, Status.REPORTED, None, "mine", None)
        database.execute("UPDATE findings SET hits = 9")
        with transaction(database):
            for each in (marked, counted):
                findings.save_follow_up(database, each, replace(each, title="another", stage=Stage.FOLLOWED_UP))
        rows = [(each.title, each.note, each.hits, each.stage) for each in (findings.get(database, x) for x in (1, 2))]
    assert rows == [(marked.title, "mine", 9, Stage.REDUCED), ("another", "", 9, Stage.FOLLOWED_UP)]
