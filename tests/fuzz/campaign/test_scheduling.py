from collections import Counter
from dataclasses import replace

import pytest

from fuzz.campaign.backlog import Backlog
from fuzz.campaign.feedback import steered
from fuzz.campaign.plan import Plan
from fuzz.generate.cases import generate
from oracles.failure import Failure
from oracles.oracle import Oracle
from oracles.registry import correctness_setup
from oracles.symptom import Symptom
from oracles.verdict import Verdict
from reference.refinement.judgement import Aspect, Kind
from reference.syntax.parser import parse_module
from triage.finding import Presence
from triage.group.repeats import Cluster, Known
from triage.store.database import opened
from triage.store.pending import Pending

TARGETS = ("opt", "wasm32", "aarch64")
PAST_THE_SWEEP = range(20, 80)


@pytest.fixture
def backlog(tmp_path):
    with opened(tmp_path / "f.db", create=True) as database:
        yield Backlog(database)


@pytest.fixture
def failure(llvm):
    def make(kind, size=1, named=False):
        steps = "".join(f"%v{n + 1} = add i8 %v{n}, 1\n" for n in range(size))
        function = parse_module(f"define i8 @f(i8 %v0) {{\n{steps}ret i8 %v{size}\n}}").functions["f"]
        return Pending(
            Failure(correctness_setup(llvm, "opt"), function, Verdict(kind)), Cluster(kind, "opt", named=named)
        )

    return make


def test_a_name_without_a_row_goes_before_smaller_failures_but_only_once(backlog, failure):
    backlog.add([failure(Kind.MISCOMPILE), *(failure(Kind.MISSED_FOLD, 12, named=True) for _ in range(2))])
    first = backlog.take()
    backlog.charge(first, 1)
    assert [first.cluster.named, backlog.take().cluster.named, backlog.take().cluster.named] == [True, False, True]


def test_quick_repeats_cost_a_cluster_less_than_a_slow_finding(backlog, failure):
    backlog.add(
        [failure(Kind.HANG, 1), failure(Kind.HANG, 9), *(failure(Kind.MISCOMPILE, size) for size in (2, 3, 4, 10))]
    )
    backlog.charge(backlog.take(), 30)
    for _ in range(3):
        backlog.charge(backlog.take(), 0.1)
    assert [backlog.take().cluster.kind, backlog.take().cluster.kind] == ["miscompile", "hang"]


def test_what_the_baseline_lacks_goes_first_and_what_it_has_last(backlog, failure):
    order = [Presence.BAD, Presence.UNKNOWN, Presence.GOOD]
    backlog.add([replace(failure(Kind.MISCOMPILE, size), presence=each) for size, each in enumerate(order, 1)])
    assert backlog.has_news_for_the_gate
    assert [backlog.take().presence for _ in order] == order[::-1]


def batches(plan):
    return [(plan.recipe(n), frozenset(setup.target.name for setup in plan.setups(n)[0])) for n in PAST_THE_SWEEP]


@pytest.mark.slow
def test_a_timed_run_gives_each_tool_batches_of_its_own(llvm):
    drawn = batches(Plan((llvm,), TARGETS, (), seed=1, seconds=60))
    # A batch of one machine's intrinsics goes to that machine and to `opt`.
    drawn = [(recipe, targets) for recipe, targets in drawn if not recipe.extension]
    counts = Counter(targets for _, targets in drawn)
    assert set(counts) == {frozenset(TARGETS), frozenset(TARGETS[:1]), frozenset(TARGETS[1:])}
    assert counts.most_common(1)[0][0] == {"opt"}
    cases = generate(next(recipe for recipe, targets in drawn if "opt" not in targets))
    assert sum(any(type_.lanes for type_ in case.function.types()) for case in cases) < len(cases) / 5


@pytest.mark.parametrize(
    "options", [{"patterns": (), "cases": 10**6}, {"patterns": ("sink-bitselect",), "seconds": 60}]
)
def test_counted_cases_and_a_back_ends_fold_go_to_every_target(llvm, options):
    drawn = batches(Plan((llvm,), TARGETS, seed=1, **options))
    assert {(recipe.palette, targets) for recipe, targets in drawn} == {("any", frozenset(TARGETS))}


def test_only_past_findings_are_mutated_and_only_common_ones_avoided(llvm, failure):
    old, new = (failure(Kind.MISCOMPILE, size).failure.function for size in (1, 2))
    past = [Known(1, "old", Kind.MISCOMPILE, ("opt",), Oracle.REFINEMENT, Symptom(aspect=Aspect.VALUE), 1, (old,))]
    known = [*past, past[0]._replace(id=2, key="new", hits=50, reproducers=(new,))]
    plan = Plan((llvm,), TARGETS, (), seed=1)
    recipes = [steered(plan.recipe(number), known, past) for number in PAST_THE_SWEEP]
    assert {recipe.seeds for recipe in recipes} == {(), (old,)}
    assert {pattern for recipe in recipes for pattern, _ in recipe.avoided} == {new}
