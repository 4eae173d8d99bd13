"""The loop that hands out tasks and stores their answers. Only it writes to the database."""

import threading
import time
from collections import deque

from fuzz.campaign.backlog import Backlog
from fuzz.campaign.batch import Batch
from fuzz.campaign.catalogue.exploration import Exploration, ExplorationResult, Method
from fuzz.campaign.catalogue.shelves import Shelves
from fuzz.campaign.patch_tests import PatchTest
from fuzz.campaign.plan import Plan
from fuzz.campaign.progress import Progress
from fuzz.campaign.scheduler import Scheduler
from fuzz.campaign.seeds import ModuleReplay
from fuzz.campaign.selftest import SelfTest, SelfTestResult
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.tasks import Answer, Broken, Investigation, Task, Workers
from fuzz.campaign.trial import BatchResult
from fuzz.generate.cases import generate
from oracles.cpu_time import Stage
from oracles.errors import ToolError
from oracles.failure import ModuleFailure
from reference.syntax.dialect import LATEST
from reference.syntax.printer import print_module
from triage.finding import Build
from triage.investigate import Outcome
from triage.store import findings, known, pending, runs
from triage.store.database import Database, transaction

# Confirming and reducing get this share of the CPU. The head start is for a run's first findings.
_TRIAGE_SHARE, _TRIAGE_HEAD_START = 0.2, 30
# Each new finding earns about what it cost, so that the share limits only the time that goes to repeats.
_TRIAGE_SECONDS_A_FINDING = 4
# The failures of seeds could take all of a short run. They get these seconds at once, so that a finding soon shows.
_TRIAGE_BEFORE_CASES = 3
# For this many seconds after the deadline a reduction may still begin, and after that many all work is cut off.
_LAST_START, _GRACE = 10, 22
_SECONDS_BETWEEN_SAVES = 5


class Coordinator:
    def __init__(
        self, plan: Plan, database: Database, workers: Workers, progress: Progress, statistics: Statistics
    ) -> None:
        self._plan = plan
        self._database = database
        self._workers = workers
        self._progress = progress
        self._statistics = statistics
        self._backlog = Backlog(database, plan.baseline)
        statistics.audit = self._backlog.audit
        self._builds = [Build.of(toolchain) for toolchain in plan.toolchains]
        self._known = known.known(database, self._builds)
        self._has_old_findings = bool(self._known)
        self._gate = statistics.gate
        self._shelves = Shelves(plan, database, progress.say)
        self._scheduler = Scheduler(plan, self._shelves, self._known)
        # These tasks go before any other: first the self-tests, and later those that are tried again.
        self._urgent: deque[Task] = deque(SelfTest(tuple(plan.plain_setups(each))) for each in plan.toolchains)
        self._self_tests_left = len(self._urgent)
        self._tasks_out = self._investigations_out = 0
        self._run = 0
        self._saved = time.monotonic()

    def run(self, command: str, stop: threading.Event) -> None:
        self._run = runs.begin(self._database, command, self._statistics.summary())
        try:
            self._hand_out_tasks(stop)
        except ToolError as error:
            self._statistics.fatal_error = str(error)
        self._statistics.stopped_early = stop.is_set() or bool(self._statistics.fatal_error)
        self._close_the_gate()
        self._statistics.blocks = self._shelves.blocks()
        self._statistics.focus = self._shelves.focus_reach()
        runs.update(self._database, self._run, self._statistics.summary(), ended=True)
        pending.release(self._database)

    def _close_the_gate(self) -> None:
        """Tell it of all that the run leaves undone."""
        statistics, doubts = self._statistics, self._gate.doubts
        self._gate.take_unreduced(self._backlog.unreduced, has_old_findings=self._has_old_findings)
        statistics.waiting = len(self._backlog.unreduced)
        doubts.update(self._plan.left_out())
        doubts.update(f"{test.path} was not tried" for test in self._scheduler.untried_patch_tests())
        doubts.update(f"no case was judged on {where}" for where in statistics.never_judged)
        has_a_limit = self._plan.seconds is not None or self._plan.cases is not None
        if statistics.stopped_early and has_a_limit and self._overtime() < 0:
            doubts["the run was stopped before its end"] += 1
        elif not statistics.stopped_early and self._tasks_out > self._investigations_out:
            doubts["a batch had not finished when the time was up"] += self._tasks_out - self._investigations_out

    def _hand_out_tasks(self, stop: threading.Event) -> None:
        while not stop.is_set() and self._overtime() < _GRACE:
            while self._tasks_out < self._workers.capacity and (task := self._next_task()) is not None:
                self._workers.submit(task)
                self._tasks_out += 1
            if not self._tasks_out:
                break
            for task, answer in self._workers.collect(0.2):
                self._tasks_out -= 1
                if not stop.is_set():  # After a signal, a task may have broken only because of that signal.
                    self._take(task, answer)
            self._statistics.waiting = len(self._backlog.unreduced)
            self._progress.update(self._statistics)
            if time.monotonic() > self._saved + _SECONDS_BETWEEN_SAVES:
                self._save()

    def _save(self) -> None:
        """Store the summary so far, and learn what other runs and `triage mark` have written."""
        runs.update(self._database, self._run, self._statistics.summary())
        self._known, self._saved = known.known(self._database, self._builds), time.monotonic()

    def _overtime(self) -> float:
        return -1 if self._plan.seconds is None else self._statistics.elapsed - self._plan.seconds

    def _next_task(self) -> Task | None:
        overtime, stages = self._overtime(), self._statistics.stages
        if overtime > _LAST_START:
            return None
        if self._urgent:
            self._investigations_out += isinstance(self._urgent[0], Investigation)
            return self._urgent.popleft()
        if self._self_tests_left:
            return None
        earned = _TRIAGE_HEAD_START + _TRIAGE_SECONDS_A_FINDING * len(self._statistics.new_findings)
        affordable = stages[Stage.TRIAGE] < earned + _TRIAGE_SHARE * sum(stages.values())
        # Reducing many at once would mostly reduce one fault many times.
        in_turn = self._investigations_out <= self._workers.capacity // 4
        may_begin = self._scheduler.has_made_cases or stages[Stage.TRIAGE] < _TRIAGE_BEFORE_CASES
        is_worth_it = (affordable and may_begin) or self._backlog.has_news_for_the_gate
        triage_is_due = bool(self._backlog) and in_turn and is_worth_it
        if overtime < 0 and not triage_is_due and (task := self._scheduler.next_task(self._known)):
            return task
        if not self._backlog:
            return None
        self._investigations_out += 1
        return Investigation(self._backlog.take(), self._known)

    def _take(self, task: Task, answer: Answer) -> None:
        value = answer.value
        self._statistics.add_stages(answer.stages)
        if isinstance(task, Investigation):
            self._investigations_out -= 1
        if isinstance(value, Broken):
            self._take_internal_error(task, value)
        elif isinstance(value, BatchResult | ExplorationResult):
            self._take_cases(task, value, sum(answer.stages.values()))
        elif isinstance(value, SelfTestResult):
            self._take_self_test(value)
        elif isinstance(task, Investigation) and isinstance(value, Outcome):
            self._take_outcome(task.entry, value, answer.stages.get(Stage.TRIAGE, 0))

    def _take_self_test(self, result: SelfTestResult) -> None:
        if result.problems:
            raise ToolError(f"refusing to run: {'; '.join(result.problems)}")
        self._self_tests_left -= 1

    def _take_cases(self, task: Task, value: BatchResult | ExplorationResult, seconds: float) -> None:
        result = value.tried if isinstance(value, ExplorationResult) else value
        with transaction(self._database):
            if isinstance(task, Batch | Exploration):
                self._scheduler.take(task, value, seconds)
            dropped = self._backlog.add(result.failures)
            for (number, build), hits in result.repeats.items():
                findings.hit(self._database, number, hits, build)
        self._statistics.failures["dropped"] += len(dropped)
        self._gate.take_cases(result)
        self._gate.take_unreduced(dropped, has_old_findings=self._has_old_findings)
        is_replay = isinstance(task, Exploration) and task.method is Method.REPLAY
        self._statistics.add(result, are_seeds=is_replay or isinstance(task, PatchTest))
        self._statistics.blocks_reached = sum(len(shelf.seen) for shelf in self._shelves)

    def _take_outcome(self, entry: pending.Pending, outcome: Outcome, seconds: float) -> None:
        with transaction(self._database):
            finding = self._backlog.conclude(entry, outcome, seconds, self._run)
        self._gate.take_outcome(entry, outcome, is_new_row=finding is not None)
        if finding:
            self._statistics.new_findings.append(finding)
            self._progress.found(finding)
            self._scheduler.credit(entry.failure)
        elif outcome.reason:
            self._statistics.failures[f"not confirmed: {outcome.reason[:80]}"] += entry.hits
        elif not entry.audit_of:
            self._statistics.failures["repeats"] += entry.hits
        if outcome.reproducers:
            self._save()

    def _take_internal_error(self, task: Task, broken: Broken) -> None:
        """A worker that was killed from outside loses no case, since each piece of its batch then passes."""
        if broken.fatal:
            raise ToolError(broken.error)
        if isinstance(task, SelfTest):
            raise ToolError(f"refusing to run, since the self-test broke: {broken.error}")
        if isinstance(task, Batch | Exploration) and (pieces := task.pieces()):
            self._urgent += pieces
            return
        if isinstance(task, Investigation) and not task.entry.retried:
            task.entry.retried = True
            self._urgent.append(task)
            return
        number = task.recipe.first if isinstance(task, Batch) else None
        with transaction(self._database):
            runs.add_internal_error(self._database, self._run, self._plan.seed, number, _text_of(task), broken.error)
            if isinstance(task, Investigation):
                self._backlog.charge(task.entry, task.cpu_limit)  # It stays stored, and the next run tries it again.
            elif isinstance(task, Exploration):
                self._scheduler.take(task, None, 0)
        message = f"seed {self._plan.seed}, {_place_of(task)}: {broken.error.strip().splitlines()[-1]}"
        self._statistics.add_error(message, lost_cases=not isinstance(task, Investigation))
        self._progress.say(f"error in foldfuzz, not in LLVM: {message}")


def _place_of(task: Batch | Exploration | ModuleReplay | PatchTest | Investigation) -> str:
    if isinstance(task, Batch):
        return f"case {task.recipe.first}"
    if isinstance(task, ModuleReplay):
        return task.seed.path
    if isinstance(task, PatchTest):
        return task.path
    return "while reducing" if isinstance(task, Investigation) else "a seed or an entry of the catalogue"


def _text_of(task: Batch | Exploration | ModuleReplay | PatchTest | Investigation) -> str:
    if isinstance(task, ModuleReplay):
        return task.seed.text
    if isinstance(task, PatchTest):
        return task.text
    if isinstance(task, Exploration):
        return "".join(entry.ir for entry in task.entries)
    if isinstance(task, Investigation):
        failure = task.entry.failure
        return failure.text if isinstance(failure, ModuleFailure) else print_module([failure.function], LATEST)
    try:
        return print_module([generate(task.recipe)[0].function], LATEST)
    except Exception:  # The error was in making the case. Its seed and number still name it.
        return ""
