"""The loop that hands out tasks and stores their answers. Only it writes to the database."""

import threading
from dataclasses import replace

from fuzz.campaign.backlog import Backlog
from fuzz.campaign.coverage import Coverage
from fuzz.campaign.follow_ups import FollowUps
from fuzz.campaign.job import Job
from fuzz.campaign.pool import WITH_ROUNDS, Queue
from fuzz.campaign.progress import Progress
from fuzz.campaign.reading import ReadFiles
from fuzz.campaign.routes import Route
from fuzz.campaign.scheduler import READING, Scheduler
from fuzz.campaign.selftest import SelfTest, SelfTestResult
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.tasks import Answer, Broken, FollowUp, Investigated, Investigation, Task, Workers
from fuzz.campaign.trial import Context, Tried
from fuzz.campaign.whole_files import REPLAY, ModuleReplay, PatchTest
from fuzz.generate.cases import generate
from oracles.errors import ToolError
from reference.syntax.dialect import LATEST
from reference.syntax.printer import print_module
from triage.describe.row import text_of
from triage.finding import Build
from triage.follow_up import FollowedUp
from triage.store import catalogue, findings, known, pending, runs
from triage.store.catalogue import FINISHED, SAMPLED
from triage.store.database import Database, transaction

# This many seconds after the deadline, all work is cut off.
_GRACE = 22
_SECONDS_BETWEEN_SAVES = 5
# The source of a failure that was stored without one.
_EARLIER_RUN = "an earlier run"


class Coordinator:
    def __init__(self, database: Database, workers: Workers, progress: Progress, statistics: Statistics) -> None:
        self._database, self._workers, self._progress, self._statistics = database, workers, progress, statistics
        self._request, self._routes, self._budget = statistics.request, statistics.routes, statistics.budget
        self._backlog = Backlog(database, self._request.baseline)
        self._coverage = Coverage(self._request, database, progress.say)
        self._follow_ups = FollowUps(database, self._request)
        self._scheduler = Scheduler(
            self._request, self._routes, self._backlog, self._follow_ups, statistics.checks, self._budget, progress.say
        )
        self._builds = [Build.of(toolchain) for toolchain in self._request.toolchains]
        self._known = known.known(database, self._builds)
        self._has_old_findings = bool(self._known)
        self._gate = statistics.gate
        statistics.seed_uses = self._scheduler.reading.uses
        self._out: list[Task] = []
        self._run, self._saved = 0, 0.0

    def run(self, command: str, stop: threading.Event) -> None:
        statistics = self._statistics
        self._run = runs.begin(self._database, command, statistics.summary())
        try:
            self._load_the_catalogue()
            self._loop(stop)
        except ToolError as error:
            statistics.fatal_error = str(error)
        statistics.stopped_early = stop.is_set() or bool(statistics.fatal_error)
        statistics.blocks, statistics.focus = self._coverage.blocks(), self._coverage.focus_reach()
        self._close_the_gate()
        runs.update(self._database, self._run, statistics.summary(), ended=True)
        pending.release(self._database)

    def _loop(self, stop: threading.Event) -> None:
        workers, out = self._workers, self._out
        while not stop.is_set() and self._budget.overtime < _GRACE:
            while len(out) < workers.capacity and (task := self._scheduler.next_task(workers.capacity)) is not None:
                out.append(self._with_context(task))
                workers.submit(out[-1])
            if not out:
                break
            for task, answer in workers.collect(0.2):
                out[:] = [each for each in out if each is not task]
                if not stop.is_set():  # After a signal, a task may have broken only because of that signal.
                    self._take(task, answer)
            self._show_progress()

    def _take(self, task: Task, answer: Answer) -> None:
        value, seconds = answer.value, answer.cpu_seconds
        self._statistics.add_stages(answer.stages)
        self._scheduler.finished(task, value if isinstance(value, Tried) else None, seconds)
        if isinstance(value, Broken):
            self._take_internal_error(task, value)
        elif isinstance(value, Tried):
            self._take_cases(task, value, seconds)
        elif isinstance(value, SelfTestResult) and value.problem:
            raise ToolError(f"refusing to run: {value.problem}")
        elif isinstance(task, ReadFiles) and isinstance(value, list):
            self._scheduler.reading.take(task, value)
            self._statistics.sources[READING].cpu_seconds += seconds
        elif isinstance(task, Investigation) and isinstance(value, Investigated):
            self._take_outcome(task.entry, value, seconds)
        elif isinstance(task, FollowUp) and isinstance(value, FollowedUp):
            known.record_follow_up(self._database, task.finding, value.finding, value.reproducers)
            self._follow_ups.finished(task.finding.id)

    def _with_context(self, task: Task) -> Task:
        if isinstance(task, SelfTest | ReadFiles | FollowUp):
            return task
        watched = [task.setup] if isinstance(task, PatchTest) and self._request.compares_builds else []
        if isinstance(task, Job) and task.is_watched:
            watched = [setup for group in task.setups for setup in group]
        watchlists = ((setup, self._coverage.watchlist(setup)) for setup in watched if self._routes.watches(setup))
        traced = tuple((setup, each) for setup, each in watchlists if each)
        context = Context(self._known, self._request.baseline, traced, self._request.compares_builds)
        return task._replace(context=context)

    def _load_the_catalogue(self) -> None:
        """A focus gives its seeds all their variants again, since a patch may have changed what those show."""
        request, pool = self._request, self._scheduler.pool
        for setup in (
            {each.target.name: each for each in self._routes.main_setups}.values()
            if self._scheduler.varies_seeds
            else ()
        ):
            own, borrowed = self._coverage.stored(setup)
            for reached in own:
                if (not request.patterns or reached.seed.pattern in request.patterns) and self._fits(reached.seed):
                    reached.seed.stage = SAMPLED if reached.worth_in_focus else reached.seed.stage
                    pool.add_reached(reached)
            for seed in filter(self._fits, borrowed):
                pool.add(Queue.SCOUTING, replace(seed, flags=request.flags or seed.flags, stage=SAMPLED))

    def _fits(self, seed: catalogue.Seed) -> bool:
        """An aimed run takes only the seeds of its own passes, and gives them its flags."""
        if not self._request.is_aimed:
            return True
        component = Route(seed.target, seed.flags).component
        seed.flags = self._request.flags or seed.flags
        return any(route.component == component for route in self._routes.main)

    def _take_cases(self, task: Task, tried: Tried, seconds: float) -> None:
        statistics, job = self._statistics, task if isinstance(task, Job) else None
        source = job.source if job else REPLAY
        if self._request.compares_builds:
            self._take_comparison(task, tried)
        with transaction(self._database):
            catalogue.save_stages(self._database, job.seeds if job and job.source in WITH_ROUNDS else ())
            self._take_blocks(source, tried)
            dropped = self._backlog.add(tried.failures)
            for (number, build), hits in tried.repeats.items():
                findings.hit(self._database, number, hits, build)
        statistics.failures["dropped"] += len(dropped)
        self._gate.take_cases(tried)
        self._gate.take_unreduced(dropped, has_old_findings=self._has_old_findings)
        statistics.add(source, tried, seconds, are_cases=bool(job and job.counts))

    def _take_comparison(self, task: Task, tried: Tried) -> None:
        checks = self._statistics.checks
        for harvest in tried.harvests:
            checks.take_paths(harvest, are_tests=isinstance(task, PatchTest))
        if isinstance(task, Job):
            checks.take_results(task.setups[0][0].target.name, tried.mutants)
        # The patch's own tests have their variants already.
        for seed in tried.differing_seeds if self._scheduler.varies_seeds and isinstance(task, Job) else ():
            self._scheduler.pool.add_differing(seed)

    def _take_blocks(self, source: str, tried: Tried) -> None:
        """What reached new blocks is stored, gets variants in its turn, and is proved as time allows."""
        pool = self._scheduler.pool
        for reached in (each for harvest in tried.harvests for each in self._coverage.take(harvest)):
            for counted in self._statistics.yields(source, reached.mutators):
                counted.new_blocks += len(reached.seed.blocks)
            if self._scheduler.varies_seeds and reached.seed.stage < FINISHED:
                pool.add_reached(reached)
                if reached.seed.id:
                    pool.add(Queue.PROOFS, replace(reached.seed, stage=SAMPLED))
        self._statistics.blocks_reached = sum(each.reached for each in self._coverage.blocks())

    def _take_outcome(self, entry: pending.Pending, answer: Investigated, seconds: float) -> None:
        statistics, (source, _, mutators, _) = self._statistics, entry.failure.lineage
        outcome = answer.outcome
        with transaction(self._database):
            number, finding = self._backlog.conclude(entry, outcome, seconds, self._run)
            repeats = self._backlog.count_as_repeats(answer.repeats, number) if number else []
        self._gate.take_outcome(entry, outcome, number, is_new_row=finding is not None)
        self._gate.take_repeats(repeats)
        statistics.sources[source or _EARLIER_RUN].cpu_seconds += seconds
        statistics.failures["repeats"] += sum(each.hits for each in repeats)
        if answer.resembled:
            statistics.audit.update(audited=1, other_cause=number not in answer.resembled)
        if finding:
            statistics.seconds_to_rows.append(seconds)
            statistics.new_findings.append(finding)
            for counted in statistics.yields(source or _EARLIER_RUN, mutators):
                counted.findings += 1
            self._progress.found(finding)
            self._scheduler.found(entry.failure, finding, seconds)
        elif outcome.reason:
            statistics.failures[f"not confirmed: {outcome.reason[:80]}"] += entry.hits
        else:
            statistics.failures["repeats"] += entry.hits
        if outcome.finding or outcome.reproducers:
            self._save()

    def _take_internal_error(self, task: Task, broken: Broken) -> None:
        """A worker that was killed from outside loses no case, since each piece of its job then passes."""
        if broken.fatal:
            raise ToolError(broken.error)
        if isinstance(task, SelfTest):
            raise ToolError(f"refusing to run, since the self-test broke: {broken.error}")
        if isinstance(task, Job | ReadFiles) and (pieces := task.pieces()):
            self._scheduler.urgent += pieces
            return
        if isinstance(task, Investigation) and not task.entry.retried:
            task.entry.retried = True
            self._scheduler.urgent.append(task)
            return
        seed, number = self._request.seed, task.recipe.first if isinstance(task, Job) and task.recipe else None
        place, text = _place_and_text(task)
        with transaction(self._database):
            runs.add_internal_error(self._database, self._run, seed, number, text, broken.error)
            if isinstance(task, Investigation):
                self._backlog.charge(task.entry, task.cpu_limit)  # It stays stored, and the next run tries it again.
        if isinstance(task, ReadFiles):
            self._scheduler.reading.take(task, [])
        message = f"seed {seed}, {place}: {broken.error.strip().splitlines()[-1]}"
        self._statistics.add_error(message, lost_cases=not isinstance(task, Investigation | FollowUp))
        self._progress.say(f"error in foldfuzz, not in LLVM: {message}")

    def _show_progress(self) -> None:
        statistics, reading = self._statistics, self._scheduler.reading
        statistics.waiting, statistics.seed_files = len(self._backlog.unreduced), (reading.files_read, reading.files)
        self._progress.update(statistics)
        if self._budget.elapsed > self._saved + _SECONDS_BETWEEN_SAVES:
            self._save()

    def _save(self) -> None:
        """Store the summary so far, and learn what other runs and `triage mark` have written."""
        runs.update(self._database, self._run, self._statistics.summary())
        self._known, self._saved = known.known(self._database, self._builds), self._budget.elapsed
        self._follow_ups.refresh()

    def _close_the_gate(self) -> None:
        """Tell it of all that the run leaves undone."""
        statistics, doubts = self._statistics, self._gate.doubts
        self._gate.take_unreduced(self._backlog.unreduced, has_old_findings=self._has_old_findings)
        statistics.waiting = len(self._backlog.unreduced)
        statistics.not_followed_up = len(self._follow_ups) + sum(isinstance(task, FollowUp) for task in self._out)
        doubts.update(self._scheduler.reading.left_out())
        doubts.update(statistics.changes_not_seen_to_run())
        doubts.update(f"{target} is left out on LLVM {each.version}" for each, target in self._routes.left_out())
        doubts.update(f"no case was judged on {where}" for where in statistics.never_judged)
        unfinished = sum(not isinstance(task, Investigation | FollowUp | ReadFiles) for task in self._out)
        if statistics.stopped_early and self._request.limits and self._budget.overtime < 0:
            doubts["the run was stopped before its end"] += 1
        elif not statistics.stopped_early and unfinished:
            doubts["a batch had not finished when the time was up"] += unfinished


def _place_and_text(task: Job | ReadFiles | ModuleReplay | PatchTest | Investigation | FollowUp) -> tuple[str, str]:
    """Where a task that broke was, in words, and the IR that it had."""
    if isinstance(task, ModuleReplay | PatchTest):
        return task.path, task.text
    if isinstance(task, ReadFiles):
        return next(iter(task.texts.items()))
    if isinstance(task, Investigation):
        return "while reducing", text_of(task.entry.failure)
    if isinstance(task, FollowUp):
        return f"while following up finding {task.finding.id}", task.finding.ir
    if task.module:
        return task.module.origin, task.module.text
    if not task.recipe:
        return f"the variants of {task.seeds[0].origin}", task.seeds[0].code.ir
    try:
        return f"case {task.recipe.first}", print_module([generate(task.recipe)[0].function], LATEST)
    except Exception:  # The error was in making the case. Its seed and number still name it.
        return f"case {task.recipe.first}", ""
