"""The real loop and scheduler, with fake workers and a fake clock."""

import threading
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from fuzz.campaign import progress
from fuzz.campaign.budget import Budget
from fuzz.campaign.coordinator import Coordinator
from fuzz.campaign.coverage import Reached
from fuzz.campaign.focus.functions import Focus
from fuzz.campaign.job import Job
from fuzz.campaign.pool import Pool, Queue
from fuzz.campaign.reading import ReadFiles
from fuzz.campaign.request import Limits, Request
from fuzz.campaign.routes import Routes
from fuzz.campaign.selftest import SelfTest, SelfTestResult
from fuzz.campaign.shares import Shares
from fuzz.campaign.sources import FOLD_NAMES
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.tasks import Answer, Investigated, Investigation
from fuzz.campaign.trial import Tried
from fuzz.seeds.library import Kind as Library
from fuzz.seeds.library import library_at
from oracles.cpu_time import Stage
from oracles.failure import Failure, Lineage
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from tests.support import function, straight
from triage.impact import Caveat, Impact
from triage.investigate import Outcome
from triage.store import listing
from triage.store.catalogue import Code, Seed
from triage.store.database import opened
from triage.store.pending import Cluster, Pending

ADD = straight("i8 %a", "%r = add i8 %a, 1", "i8")


class FakeWorkers:
    """One worker, whose clock moves only by what each task is said to cost."""

    capacity = 1

    def __init__(self, cost=lambda job: 1, fails=lambda job: False, is_beside=False, finding=None):
        self.cost, self.fails, self.now, self.log = cost, fails, 1e-9, []
        self.is_beside, self.finding = is_beside, finding

    def submit(self, task):
        self.log.append(task)

    def collect(self, _):
        task, seconds = self.log[-1], 1
        if isinstance(task, SelfTest):
            value, seconds = SelfTestResult(), 0
        elif isinstance(task, ReadFiles):
            value = task.perform()
        elif isinstance(task, Investigation) and self.finding:
            ir = f"{self.finding.ir}; {len(self.log)}"
            value = Investigated(Outcome(replace(self.finding, cause=ir, shape=ir, ir=ir)))
        elif isinstance(task, Investigation):
            value = Investigated(Outcome(reason="it was faked", is_dismissed=True))
        else:
            value = Tried()
        if isinstance(task, Job):
            seconds, value.cases = (
                self.cost(task),
                Counter({"fake": min(task.most_cases or 70, 70 if task.seeds else 10**6)}),
            )
            failure = Failure(task.setups[0][0], ADD, Verdict(Kind.MISCOMPILE), lineage=Lineage(task.source))
            entry = Pending(failure, Cluster(Kind.MISCOMPILE, "opt"), is_beside_the_point=self.is_beside)
            value.failures = [replace(entry) for _ in range(5 * self.fails(task))]
        self.now += seconds
        return [(task, Answer(value, {Stage.OTHER: seconds}))]

    def jobs(self, *sources):
        return [task for task in self.log if isinstance(task, Job) and (not sources or task.source in sources)]


@pytest.fixture
def campaign(llvm, tmp_path, monkeypatch):
    monkeypatch.setattr(Routes, "watches", lambda *_: False)
    monkeypatch.setattr(Routes, "vectorizers", lambda routes, *_: routes.main[:1])

    def go(workers, limits, targets=("opt",), **fields):
        request = replace(Request((llvm,), targets, (), seed=1, limits=limits, feedback=True), **fields)
        statistics = Statistics(request, Routes(request), Budget(limits, lambda: workers.now, lambda: 0))
        with opened(tmp_path / "f.db", create=True) as database, progress.shown() as shown:
            database.execute("PRAGMA synchronous = OFF")
            Coordinator(database, workers, shown, statistics).run("fuzz run", threading.Event())
        return statistics

    return go


def llvm_tests(folder, files):
    (folder / "CodeGen").mkdir()
    (folder / "Transforms" / "GVN").mkdir(parents=True)
    for number in range(files):
        text = f"; RUN: opt -passes=gvn\ndefine i8 @t(i8 %a) {{\n  %r = add i8 %a, {number}\n  ret i8 %r\n}}"
        (folder / "Transforms" / "GVN" / f"{number}.ll").write_text(text)
    return [library_at(folder, Library.GIVEN)]


def test_a_run_opens_with_its_self_tests_and_the_five_folds_and_gives_vector_code_a_third(campaign):
    workers = FakeWorkers(cost=lambda job: 0.2 if job.source == "vector-shift" else 3)
    statistics = campaign(workers, Limits(seconds=150), ("opt", "wasm32"))
    assert all(isinstance(task, SelfTest) for task in workers.log[:2])
    assert tuple(task.source for task in workers.log[2:7]) == FOLD_NAMES
    assert sum(statistics.sources[name].cpu_seconds for name in (*FOLD_NAMES, "vector-shift")) > 150 / 3
    assert {setup.target.name for job in workers.jobs("vector-shift") for setup in job.setups[0]} == {"opt", "wasm32"}
    assert 150 <= workers.now < 154


def test_a_limit_on_cpu_ends_the_run_and_leaves_a_little_for_the_last_failures(campaign):
    workers = FakeWorkers(fails=lambda job: True)
    statistics = campaign(workers, Limits(cpu_seconds=100))
    assert statistics.summary()["cpu_seconds"] == 103 and statistics.waiting
    assert all(isinstance(task, Investigation) for task in workers.log[-3:])


def test_reducing_gets_its_share_and_then_the_end_of_the_run(campaign):
    workers = FakeWorkers(fails=lambda job: True)
    campaign(workers, Limits(seconds=200))
    is_triage = [isinstance(task, Investigation) for task in workers.log[1:]]
    assert 40 < sum(is_triage[:165]) < 55 and all(is_triage[172:]) and len(is_triage) in (210, 211)


@pytest.mark.parametrize(
    ("is_beside", "is_gate", "reductions"), [(True, False, 10), (False, False, 44), (True, True, 44)]
)
def test_a_focused_run_spends_little_on_other_failures_unless_its_gate_must(
    campaign, monkeypatch, is_beside, is_gate, reductions
):
    monkeypatch.setattr("fuzz.campaign.routes.setups_that_run", lambda _, plain: plain)
    workers = FakeWorkers(fails=lambda job: True, is_beside=is_beside)
    campaign(workers, Limits(cpu_seconds=100), focus=Focus(("visitAdd",)), is_gate=is_gate)
    assert sum(isinstance(task, Investigation) for task in workers.log) == pytest.approx(reductions, abs=2)


def test_seeds_in_the_focus_get_their_last_round_before_others_get_a_first_and_share_no_job():
    pool = Pool()
    for number in range(4):
        seed = Seed(Code.of(straight("i8 %a", f"%r = add i8 %a, {number}", "i8")), "opt", ())
        pool.add_reached(Reached(replace(seed, blocks=np.arange(12)), (), worth_in_focus=float(number == 2)))
    order = []
    while seeds := pool.take(Queue.CATALOGUE, "opt", [100] * 4):
        order.append((len(seeds), seeds[0].stage))
        for seed in seeds:
            pool.add(Queue.CATALOGUE, replace(seed, stage=seed.stage + 1))
    assert order == [(1, 1), (1, 2), (1, 3), (3, 1), (3, 2), (3, 3)]


def test_a_function_with_nothing_but_ret_may_own_blocks():
    pool = Pool()
    seed = Seed(Code.of(function("define i8 @f(i8 %a) {\nret i8 %a\n}")), "i686", (), blocks=np.arange(12))
    pool.add_reached(Reached(seed))
    assert pool.take(Queue.CATALOGUE, "i686", [100] * 4) == [seed] and seed.worth == 1


def test_a_source_pays_for_reducing_its_own_failures(campaign):
    quiet, noisy = FakeWorkers(), FakeWorkers(fails=lambda job: job.source == "idioms")
    for workers in (quiet, noisy):
        campaign(workers, Limits(seconds=150), flags=("-passes=instcombine",))
    assert 0 < len(noisy.jobs("idioms")) < len(quiet.jobs("idioms")) / 3


@pytest.mark.parametrize(("caveats", "earns"), [((), True), ((Caveat.ODD_LANES,), False)])
def test_a_source_earns_time_by_new_faults_that_upstream_would_take(campaign, db, caveats, earns):
    with opened(db) as database:
        (row, *_) = listing.select(database, listing.Query(kinds=(Kind.MISCOMPILE,)))
    fault = replace(row, id=0, impact=Impact(caveats=frozenset(caveats)))
    quiet, lucky = FakeWorkers(), FakeWorkers(fails=lambda job: job.source == "idioms", finding=fault)
    for workers in (quiet, lucky):
        campaign(workers, Limits(seconds=150), flags=("-passes=instcombine",))
    share_alone, share = (len(each.jobs("idioms")) / len(each.jobs()) for each in (quiet, lucky))
    assert share > share_alone / 2 and (share > 1.5 * share_alone) == earns


def test_variants_start_before_all_tests_are_read_and_each_gets_each_round_under_its_run_line(campaign, tmp_path):
    workers = FakeWorkers()
    campaign(workers, Limits(seconds=60), libraries=llvm_tests(tmp_path, 200))
    last_read = max(place for place, task in enumerate(workers.log) if isinstance(task, ReadFiles))
    assert workers.log.index(workers.jobs("seeds", "later rounds")[0]) < last_read
    rounds = Counter(
        (seed.origin, job.variation.round) for job in workers.jobs("seeds", "later rounds") for seed in job.seeds
    )
    assert len(rounds) == 200 * 3 and set(rounds.values()) == {1}
    assert {job.setups[0][0].flags for job in workers.jobs("seeds", "later rounds")} == {("-passes=gvn",)}


def test_reading_stops_at_the_deadline(campaign, tmp_path):
    workers = FakeWorkers()
    statistics = campaign(workers, Limits(seconds=8), libraries=llvm_tests(tmp_path, 200))
    assert 0 < statistics.seed_files[0] < statistics.seed_files[1] and workers.now < 9


@pytest.mark.parametrize("targets", [("opt",), ("opt", "aarch64")])
def test_counted_cases_are_exact_and_go_to_every_target(campaign, tmp_path, targets):
    workers = FakeWorkers()
    assert campaign(workers, Limits(cases=2345), targets, libraries=llvm_tests(tmp_path, 5)).cases == 2345
    assert {frozenset(setup.target.name for setup in job.setups[0]) for job in workers.jobs()} == {frozenset(targets)}


def test_time_follows_the_weights_whatever_a_task_costs_and_an_idle_lane_saves_none_up():
    shares, seconds = Shares({"all": 1}, {"heavy": 2, "slow": 1, "late": 1}, lambda _: "all"), Counter()
    for step in range(2000):
        lane = next(each for each in shares.in_order() if each != "late" or step >= 1000)
        cost = 5 if lane == "slow" else 0.5
        shares.begin(lane)
        shares.charge(lane, cost - 1)
        seconds[lane] += cost * (step >= 1000)
    assert [seconds["heavy"] / 2, seconds["late"]] == pytest.approx([seconds["slow"]] * 2, rel=0.05)
