"""A broad finding must not absorb other faults."""

import pytest

import corpus
from fuzz.campaign.audit import samples_of
from fuzz.campaign.backlog import Backlog
from oracles.failure import Failure
from oracles.registry import correctness_setup
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from tests.support import run, run_json, spoiling_input, straight, wrapper
from triage.finding import Build
from triage.investigate import Outcome
from triage.store import findings, runs
from triage.store.database import opened, transaction


@pytest.mark.slow
def test_a_fault_in_passing_a_type_does_not_absorb_another_at_that_type(tmp_path):
    llvm = wrapper(tmp_path / "llvm", llc=spoiling_input("s/= sub /= add /"), traced=False)
    (tmp_path / "sub.ll").write_text(
        "define <12 x i6> @f(<12 x i6> %a, <12 x i6> %b) {\n%r = sub <12 x i6> %a, %b\nret <12 x i6> %r\n}"
    )
    for file in (corpus.ROOT / "found" / "passing-12-x-i6.ll", tmp_path / "sub.ll"):
        run("fuzz", "check", file, "--llvm", llvm, "--target", "aarch64", "--db", tmp_path / "f.db", status=1)
    found = run_json("triage", "list", "--sort", "id", "--db", tmp_path / "f.db")
    assert ["= sub " in each["ir"] for each in found] == [False, True]


def test_a_sampled_repeat_that_has_another_cause_moves_to_that_row(db, llvm):
    function = straight("i8 %a", "%r = add i8 %a, 1", "i8")
    repeat = Failure(correctness_setup(llvm, "opt"), function, Verdict(Kind.MISCOMPILE))
    with opened(db) as database:
        backlog, number = Backlog(database), runs.begin(database, "fuzz run", {})
        before = [findings.get(database, each).hits for each in (1, 2)]
        backlog.audit.spend(1, on_a_sample=False)
        with transaction(database):
            for _ in range(2):
                assert not backlog
                findings.hit(database, 1, 1, Build.of(llvm))
                backlog.add(samples_of([(repeat, 1)], not_in_baseline=False))
            backlog.conclude(backlog.take(), Outcome(repeat=2), 1, number)
        assert [findings.get(database, each).hits - 1 for each in (1, 2)] == before
    assert backlog.audit.as_json() == {"audited": 1, "other_cause": 1}
