"""Which task a campaign hands out next: the first that an ordered list of queues has."""

import random
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from fuzz.campaign.backlog import Backlog
from fuzz.campaign.budget import Budget
from fuzz.campaign.checks import Checks
from fuzz.campaign.follow_ups import FollowUps
from fuzz.campaign.job import MOST_CASES, Job
from fuzz.campaign.numbered import numbered_job
from fuzz.campaign.pool import WITH_ROUNDS, Pool, Queue
from fuzz.campaign.reading import ReadFiles, Reading
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Routes
from fuzz.campaign.selftest import SelfTest
from fuzz.campaign.shares import USUAL_SECONDS, Shares
from fuzz.campaign.sources import (
    EVERY_TARGET,
    FOLD_NAMES,
    GENERATORS,
    OF_MODULES,
    ON_THE_POOL,
    REPLAYS,
    Source,
    Supply,
    as_they_are,
    next_round,
    real_code,
    share_of,
)
from fuzz.campaign.tasks import FollowUp, Investigation, Task
from fuzz.campaign.trial import Tried
from fuzz.generate.invariants import PATTERN as SINKING
from fuzz.generate.patterns import VECTOR_SHIFT
from oracles.failure import AnyFailure
from oracles.registry import correctness_setup
from oracles.targets.opt import OPT
from reference.refinement.judgement import Kind
from triage.finding import Finding
from triage.store.catalogue import FINISHED

# Confirming and reducing get this share of the CPU after a head start, and all that they can use of a run's end.
_TRIAGE_SHARE, _TRIAGE_HEAD_START, _END_OF_A_RUN = 0.25, 6, 0.85
# Following up gets this share, and what triage leaves of a later end. These are guesses.
_FOLLOW_UP_SHARE, _END_FOR_FOLLOW_UP = 0.06, 0.94
# A new fault earns its source this share of the CPU that the run has spent on each row. A guess.
_EARNED_BY_A_FAULT = 0.5
# With a focus, the failures that do not concern it get only this share, once the run has had this many CPU seconds.
_SHARE_BESIDE_THE_POINT, _FOCUS_HEAD_START = 0.1, 30
# For this many seconds after the deadline a reduction may still begin.
_LAST_START = 10
# And until the CPU is overrun by this share, so that the last job's failures are not left over.
_MOST_CPU_OVERRUN = 0.03
# The back ends share most of their code, so all of them together get no more than this many times the CPU of `opt`.
_MOST_FOR_BACK_ENDS = 2.5
_FOR_A_BACK_END = 0.6
_FOR_A_NAMED_PATTERN = 30
# The variants of their seeds run beside them, and this leaves those at most a tenth.
_FOR_NAMED_PROGRAMS = 5000
# For this much of a run, the first round of a patch's tests comes before all else. A guess.
_FOR_THE_PATCH_ALONE = 0.25
# A counted run has this many numbered batches before its sources take over, if they do.
_OPENING_BATCHES = 3
READING, MODULES, _FOLDS, _OTHERS = "reading", "modules", "folds", "others"
# The CPU is first shared between these. Only a run that is aimed at nothing sets the first two apart, which gives
# vector and shift code over a third however many other sources have work.
_GROUPS = {_FOLDS: 5, VECTOR_SHIFT: 30, _OTHERS: 65, READING: 60, MODULES: 3}


class Lane(NamedTuple):
    source: str
    target: str = EVERY_TARGET


class Scheduler:
    def __init__(
        self,
        request: Request,
        routes: Routes,
        backlog: Backlog,
        follow_ups: FollowUps,
        checks: Checks,
        budget: Budget,
        say: Callable[[str], None],
    ) -> None:
        self._follow_ups, self._follow_up_seconds = follow_ups, 0.0
        self._request, self._routes, self._backlog, self._budget = request, routes, backlog, budget
        self.pool = Pool()
        # With several targets, `--cases` promises each case to each of them, so all its batches are numbered.
        is_for_all = request.limits.cases is not None and len(request.targets) > 1 and not request.focus
        self.varies_seeds = request.feedback and request.limits.allows_cases and not is_for_all
        self.reading = Reading(request, routes, self.pool, say, for_variants=self.varies_seeds)
        draws = random.Random(f"{request.seed} scheduler")
        self._supply = Supply(request, routes, self.pool, draws, checks, tuple(self.reading.test_runs))
        self._sources = {source.name: source for source in self._wanted_sources()}
        self._shares = Shares(_GROUPS, self._weights(), self._group_of)
        used = ((each, name) for each, names in routes.usable.items() for name in names if name in routes.targets)
        plain = (correctness_setup(*each) for each in used)
        is_drawn = self.varies_seeds or request.limits.cases is None
        with_modules = any(name in self._sources and (is_drawn or name in request.patterns) for name in OF_MODULES)
        # The self-tests come first here, and later the tasks that are tried again.
        self.urgent: deque[Task] = deque(SelfTest(setup, with_modules) for setup in plain)
        self._self_tests_left = len(self.urgent)
        opens_with_folds = request.limits.cases is None and not (request.is_aimed and not request.patterns)
        self._opening = deque(name for name in FOLD_NAMES if name in self._sources and opens_with_folds)
        self._batches = self._investigations_out = self._rows = 0
        self._triage_seconds = 0.0
        # The lane of each task that was drawn and is out, by the task's key.
        self._lanes: dict[str, Lane] = {}

    def next_task(self, workers: int) -> Task | None:
        budget = self._budget
        if budget.overtime > _LAST_START or budget.cpu_overrun > _MOST_CPU_OVERRUN:
            return None
        if self.urgent:
            self._investigations_out += isinstance(self.urgent[0], Investigation)
            return self.urgent.popleft()
        if self._self_tests_left:
            return None
        task: Task | None = self._investigation() if self._is_triage_due(workers) else None
        task = task or (self._follow_up() if self._is_follow_up_due() else None)
        if budget.overtime < 0 and self._request.limits.allows_cases:
            task = task or self._owed() or self._next_cases()
        # What a run of no time is for, it does however long that takes.
        has_time = budget.overtime < 0 or not self._request.limits.allows_cases
        return task or self._investigation() or (self._follow_up() if has_time else None)

    def _is_follow_up_due(self) -> bool:
        """A focus has it only at its end, and a gate only with nothing else to do."""
        request, budget = self._request, self._budget
        if request.is_gate or budget.overtime >= 0:
            return False
        is_affordable = self._follow_up_seconds < _FOLLOW_UP_SHARE * budget.workers_cpu and not request.focus
        return is_affordable or budget.share_used > _END_FOR_FOLLOW_UP

    def _follow_up(self) -> FollowUp | None:
        return self._follow_ups.take() if self._follow_ups else None

    def _is_triage_due(self, workers: int) -> bool:
        is_ending = self._budget.share_used > _END_OF_A_RUN
        is_affordable = self._triage_seconds < _TRIAGE_HEAD_START + _TRIAGE_SHARE * self._budget.workers_cpu
        # Reducing many at once would mostly reduce one fault many times.
        is_in_turn = self._investigations_out <= workers // 4
        # A gate with no baseline can tell whether a fault is new only by reducing it.
        request = self._request
        if request.focus and self._backlog.is_beside_the_point and (request.baseline or not request.is_gate):
            allowed = _SHARE_BESIDE_THE_POINT * (self._budget.workers_cpu - _FOCUS_HEAD_START)
            return is_in_turn and self._triage_seconds < allowed
        return is_ending or (is_in_turn and (is_affordable or self._backlog.has_news_for_the_gate))

    def _investigation(self) -> Investigation | None:
        self._investigations_out += bool(self._backlog)
        if not self._backlog:
            return None
        entry = self._backlog.take()
        return Investigation(entry, self._backlog.alike(entry))

    def _owed(self) -> Task | None:
        """What the user gave. A gate and a counted run try all of it first, and others give `--corpus` a share."""
        reading = self.reading
        if reading.patch_tests:
            return reading.patch_tests.popleft()
        if not self._request.is_gate and self._request.limits.cases is None:
            return None
        task: Task | None = reading.next_given() or reading.next_module()
        if task or reading.has_given_files_left:
            return task
        replay = self._first_job(as_they_are, Queue.REPLAY)
        return replay or (self._first_job(real_code, Queue.PROGRAMS) if reading.owes_programs else None)

    def _next_cases(self) -> Task | None:
        left, request = self._budget.cases_left, self._request
        if left == 0:
            return None
        if left is not None and (not self.varies_seeds or (self._batches < _OPENING_BATCHES and not request.focus)):
            return self._taking_cases(self._numbered())
        if Queue.PROGRAMS in request.patterns and not self._batches:  # Its own jobs give no verdicts.
            return self._taking_cases(self._numbered())
        task = self._first_variants_of_the_patch() or self._opening_job() or self._drawn() or self._numbered()
        return self._taking_cases(task) if isinstance(task, Job) else task

    def _first_variants_of_the_patch(self) -> Job | None:
        """Later they only get a share, since a patch may have hundreds of tests."""
        is_early = self._budget.share_used < _FOR_THE_PATCH_ALONE
        is_due = is_early and any(self.pool.fresh[Queue.PATCH, target] for target in self._routes.targets)
        return self._first_job(next_round, Queue.PATCH) if is_due or not self.varies_seeds else None

    def _numbered(self) -> Job:
        self._batches += 1
        return numbered_job(self._request, self._routes, self._batches - 1, self._budget.cases_left)

    def _opening_job(self) -> Job | None:
        """These go unwatched, since the first watch of a build takes seconds to find its blocks."""
        name = self._opening.popleft() if self._opening else None
        job = self._sources[name].next_job(self._supply, name, EVERY_TARGET) if name else None
        return job and job._replace(is_watched=False)

    def _first_job(self, next_job: Callable[[Supply, str, str], Job | None], name: str) -> Job | None:
        return next(filter(None, (self._job_of(next_job, Lane(name, target)) for target in self._routes.targets)), None)

    def _job_of(self, next_job: Callable[[Supply, str, str], Job | None], lane: Lane) -> Job | None:
        """Seeds whose flags every toolchain refuses are dropped."""
        while (job := next_job(self._supply, *lane)) and not job.setups:
            if not job.seeds or job.variation.drawn:
                return None
        return job

    def _drawn(self) -> Task | None:
        for lane in self._shares.in_order():
            task: Task | None
            if lane.source == READING:
                task = self.reading.next_task()
            elif lane.source == MODULES:
                task = self.reading.next_module()
            else:
                task = self._job_of(self._sources[lane.source].next_job, lane)
            if task:
                self._shares.begin(lane)
                if isinstance(task, Job):
                    self._lanes[task.key] = lane
                else:
                    self._shares.charge(lane, -USUAL_SECONDS)
                return task
        return None

    def _taking_cases(self, job: Job) -> Job:
        left = self._budget.cases_left
        if left is None or not job.counts:
            return job._replace(most_cases=None)
        job = job._replace(most_cases=min(left, job.most_cases or MOST_CASES[job.setups[0][0].tool]))
        self._budget.cases_taken += job.most_cases or 0
        return job

    def finished(self, task: Task, tried: Tried | None, seconds: float) -> None:
        """Count the time of a task that has ended or broken. A source pays for reducing its own failures too."""
        if isinstance(task, SelfTest):
            self._self_tests_left -= 1
        elif isinstance(task, Investigation):
            self._investigations_out -= 1
            self._triage_seconds += seconds
            self._shares.charge(self._lane_of(task.entry.failure), seconds)
        elif isinstance(task, FollowUp):
            self._follow_up_seconds += seconds
        elif isinstance(task, Job):
            self._finished_job(task, tried, seconds)
        else:
            self._shares.charge(Lane(READING if isinstance(task, ReadFiles) else MODULES), seconds)

    def found(self, failure: AnyFailure, finding: Finding, seconds: float) -> None:
        """A new row pays its source back for the reduction. Faults come in clusters, so a good one earns more time."""
        self._rows += 1
        is_good = (finding.kind is Kind.MISCOMPILE or finding.is_breakdown) and not finding.impact.caveats
        earned = _EARNED_BY_A_FAULT * self._budget.workers_cpu / self._rows if is_good else 0
        self._shares.reward(self._lane_of(failure), seconds + earned)

    def _lane_of(self, failure: AnyFailure) -> Lane:
        lane = Lane(failure.lineage.source, failure.setup.target.name)
        return lane if lane in self._shares else Lane(lane.source)

    def _finished_job(self, job: Job, tried: Tried | None, seconds: float) -> None:
        """Its seeds move on to their next round. One of a file that fails as it is would only fail again."""
        if lane := self._lanes.pop(job.key, None):
            self._shares.charge(lane, seconds - USUAL_SECONDS)
        if not tried:
            return
        if job.most_cases is not None:
            self._budget.cases_taken -= job.most_cases - tried.cases.total()
        for seed in job.seeds if job.source in WITH_ROUNDS else ():
            seed.stage = FINISHED if not seed.id and seed.origin in tried.failing_seeds else seed.stage + 1
            self.pool.add_for_its_next_round(Queue(job.source), seed)

    def _wanted_sources(self) -> list[Source]:
        request = self._request
        generators = [each for each in GENERATORS if each.name in request.patterns or not request.patterns]
        if request.focus and not request.patterns:
            generators = [each for each in generators if each.name not in FOLD_NAMES]
        # A build that only makes the sunk form better would seem to have a new missed fold.
        if (request.focus or request.is_gate) and not request.patterns:
            generators = [each for each in generators if each.name != SINKING]
        wanted = [*generators, *(ON_THE_POOL if self.varies_seeds else ()), REPLAYS]
        # Modules are neither watched nor compared between two builds, so they say nothing of a focus or a patch.
        takes_modules = not (request.focus or request.compares_builds)
        return [
            each for each in wanted if each.name in request.patterns or each.name not in OF_MODULES or takes_modules
        ]

    def _weights(self) -> dict[Lane, float]:
        request, routes = self._request, self._routes
        back_ends = [target for target in routes.targets if target != OPT.name]
        for_a_back_end = min(_FOR_A_BACK_END, _MOST_FOR_BACK_ENDS / max(len(back_ends), 1))
        weights = {Lane(READING): 1.0, Lane(MODULES): 1.0}
        for source in self._sources.values():
            for target in [EVERY_TARGET] if source.for_every_target else routes.targets:
                share = share_of(source, target, routes)
                if source.name in request.patterns:
                    share = _FOR_NAMED_PROGRAMS if source.name == Queue.PROGRAMS else _FOR_A_NAMED_PATTERN
                weights[Lane(source.name, target)] = share * (for_a_back_end if target in back_ends else 1)
        return weights

    def _group_of(self, lane: Lane) -> str:
        if lane.source in (READING, MODULES):
            return lane.source
        if self._request.is_aimed or self._request.patterns:
            return _OTHERS
        return _FOLDS if lane.source in FOLD_NAMES else VECTOR_SHIFT if lane.source == VECTOR_SHIFT else _OTHERS
