from dataclasses import replace

import pytest

from fuzz.campaign.backlog import Backlog
from oracles.failure import Failure
from oracles.registry import correctness_setup
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_module
from tests.support import straight
from triage.history import Presence
from triage.store.database import opened
from triage.store.pending import Cluster, Pending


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


def test_a_miscompile_that_needs_undef_waits_for_one_that_does_not(backlog, failure, llvm):
    undefined = straight("i8 %a", "%r = add i8 %a, undef", "i8")
    needing = Failure(correctness_setup(llvm, "opt"), undefined, Verdict(Kind.MISCOMPILE))
    backlog.add([replace(failure(Kind.MISCOMPILE), failure=needing), failure(Kind.MISCOMPILE, 9)])
    assert [backlog.take().failure.size for _ in range(2)] == [9, 1]
