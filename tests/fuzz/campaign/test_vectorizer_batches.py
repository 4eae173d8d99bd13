from collections import Counter

import pytest

from fuzz.campaign.costly_cases import run_shared_out, worth_judging
from fuzz.campaign.plan import Plan
from fuzz.campaign.trial import Trial
from fuzz.generate.cases import Case, Recipe, generate
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.setup import QUICK
from reference.syntax.dialect import LATEST
from tests.support import on_seeing, straight, wrapper

PAST_THE_SWEEP = range(20, 420)


def passes_of(plan, number):
    (setups,) = plan.setups(number)
    return {setup.flags[0].removeprefix("-passes=") for setup in setups}


def test_each_pattern_goes_through_its_own_vectorizers(llvm):
    plan = Plan((llvm,), ("opt",), ("loops", "chains"), seed=1, seconds=60)
    seen = {"loops": set(), "chains": set()}
    for number in range(12):
        (pattern,) = plan.recipe(number).patterns
        seen[pattern] |= passes_of(plan, number)
    assert seen["loops"] == {"loop-vectorize", "default<O3>"}
    assert seen["chains"] - {"default<O3>"} == {"slp-vectorizer", "load-store-vectorizer"}


@pytest.mark.slow
def test_an_old_release_gets_only_flags_that_it_accepts():
    plan = Plan((toolchain("11"),), ("opt",), ("loops", "chains"), seed=1, seconds=60)
    setups = [setup for number in range(3) for group in plan.setups(number) for setup in group]
    assert [setup.flags for setup in setups if setup.refusal()] == []
    assert max(len(setup.flags) for setup in setups) > 4


@pytest.mark.parametrize(
    ("targets", "flags", "least", "most"),
    [
        (("opt",), None, 0.01, 0.1),
        (("opt",), ("-passes=loop-vectorize",), 0.5, 0.9),
        (("opt",), ("-passes=instcombine",), 0, 0),
        (("aarch64",), None, 0, 0),
    ],
)
def test_the_share_of_loops_follows_what_a_run_aims_at(llvm, targets, flags, least, most):
    plan = Plan((llvm,), targets, (), seed=1, seconds=60, flags=flags)
    counts = Counter("loops" in plan.recipe(number).patterns for number in PAST_THE_SWEEP)
    assert least <= counts[True] / counts.total() <= most


def test_a_crash_counts_under_a_pipeline_that_does_not_judge_the_case(tmp_path):
    llvm = toolchain(str(wrapper(tmp_path / "llvm", opt=on_seeing(" udiv ", "kill -SEGV $$"))))
    setups = [correctness_setup(llvm, "opt", (f"-passes={name}",)) for name in ("slp-vectorizer", "loop-vectorize")]
    cases = [Case("chains", straight("i8 %a", f"%r = {op} i8 %a, 3", "i8")) for op in ("add", "mul", "udiv", "xor")]
    trial = Trial({}, None)
    run_shared_out(trial, setups, cases, QUICK)
    assert [(each.setup, each.case) for each in trial.failures] == [(setup, 2) for setup in setups]
    assert trial.result(()).verdicts.total() == len(cases) + 1


def test_all_cheap_cases_are_judged_and_only_some_loops(llvm):
    cheap = [straight("i8 %a", f"%r = add i8 %a, {number}", "i8") for number in range(40)]
    loops = [case.function for case in generate(Recipe(1, 0, 60, LATEST, ("loops",)))]
    judged = worth_judging(correctness_setup(llvm, "opt", ("-passes=loop-vectorize",)), cheap + loops, "seed")
    assert judged[:40] == cheap and 0 < len(judged[40:]) < 30
