"""The loop that hands out tasks and stores their answers. Only it writes to the database."""

import threading
import time
from collections import deque

from fuzz.campaign.backlog import Backlog
from fuzz.campaign.batch import Batch, BatchResult
from fuzz.campaign.feedback import steered
from fuzz.campaign.plan import Plan
from fuzz.campaign.progress import Progress
from fuzz.campaign.selftest import SelfTest
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.tasks import Answer, Broken, Investigation, Task, Workers
from fuzz.generate.cases import Recipe, generate
from oracles.errors import ToolError
from reference.syntax.dialect import LATEST
from reference.syntax.printer import print_module
from triage.investigate import Outcome
from triage.store import findings, known, pending, runs
from triage.store.database import Database, transaction

# Confirming and reducing get this share of the CPU. The head start is for a run's first findings.
_TRIAGE_SHARE, _TRIAGE_HEAD_START = 0.2, 30
# After the deadline: how long reductions may still begin, and when what is left is cut off.
_LAST_START, _GRACE = 10, 22
_SECONDS_BETWEEN_SAVES = 5


class Coordinator:
    def __init__(
        self, plan: Plan, database: Database, workers: Workers, progress: Progress, statistics: Statistics
    ) -> None:
        self._plan, self._database, self._workers, self._progress, self._tally = (
            plan,
            database,
            workers,
            progress,
            statistics,
        )
        self._backlog = Backlog(database)
        self._versions = [toolchain.version for toolchain in plan.toolchains]
        self._known = self._past = known.known(database, self._versions)
        self._retries: deque[Task] = deque(SelfTest(tuple(plan.plain_setups(each))) for each in plan.toolchains)
        self._untested = len(self._retries)
        self._out = self._investigating = self._batches = self._run = 0
        self._saved = time.monotonic()

    def run(self, command: str, stop: threading.Event) -> None:
        self._run = runs.begin(self._database, command, self._tally.summary())
        while not stop.is_set() and self._overtime() < _GRACE:
            while self._out < self._workers.capacity and (task := self._next_task()) is not None:
                self._workers.submit(task)
                self._out += 1
            if not self._out:
                break
            for task, answer in self._workers.collect(0.2):
                self._out -= 1
                if not stop.is_set():  # or the signal may be what broke it
                    self._take(task, answer)
            self._tally.waiting = len(self._backlog) + self._investigating
            self._progress.update(self._tally)
            if time.monotonic() > self._saved + _SECONDS_BETWEEN_SAVES:
                self._save()
        self._tally.stopped_early = stop.is_set()
        runs.update(self._database, self._run, self._tally.summary(), ended=True)
        pending.release(self._database)

    def _save(self) -> None:
        """Also learns what other runs and `triage mark` have written."""
        runs.update(self._database, self._run, self._tally.summary())
        self._known, self._saved = known.known(self._database, self._versions), time.monotonic()

    def _overtime(self) -> float:
        return -1 if self._plan.seconds is None else self._tally.elapsed - self._plan.seconds

    def _next_task(self) -> Task | None:
        overtime, stages = self._overtime(), self._tally.stages
        if overtime > _LAST_START:
            return None
        if self._retries:
            return self._retries.popleft()
        if self._untested:
            return None
        recipe = self._plan.recipe(self._batches) if overtime < 0 else None
        affordable = stages["triage"] < _TRIAGE_HEAD_START + _TRIAGE_SHARE * sum(stages.values())
        # Reducing many at once would mostly reduce one fault many times.
        in_turn = self._investigating <= self._workers.capacity // 4
        if self._backlog and (not recipe or (affordable and in_turn)):
            self._investigating += 1
            return Investigation(self._backlog.take(), self._known)
        if not recipe:
            return None
        return self._batch(recipe)

    def _batch(self, recipe: Recipe) -> Batch:
        plan, number = self._plan, self._batches
        self._batches += 1
        if plan.feedback:
            recipe = steered(recipe, self._known, self._past)
        return Batch(recipe, plan.setups(number), self._known, plan.baseline)

    def _take(self, task: Task, answer: Answer) -> None:
        value = answer.value
        self._tally.add_stages(answer.stages)
        self._investigating -= isinstance(task, Investigation)
        if isinstance(value, Broken):
            self._take_accident(task, value)
        elif isinstance(value, BatchResult):
            self._take_batch(value)
        elif isinstance(value, Outcome) and isinstance(task, Investigation):
            self._take_outcome(task.entry, value, answer.stages.get("triage", 0))
        elif value:
            raise ToolError(f"refusing to run: {'; '.join(map(str, value))}")
        else:
            self._untested -= 1

    def _take_batch(self, result: BatchResult) -> None:
        with transaction(self._database):
            self._tally.failures["dropped"] += self._backlog.add(result.failures)
            for (number, version), hits in result.repeats.items():
                findings.hit(self._database, number, hits, version)
        self._tally.add(result)

    def _take_outcome(self, entry: pending.Pending, outcome: Outcome, seconds: float) -> None:
        with transaction(self._database):
            news = known.record(self._database, outcome, entry.unreduced.setup.toolchain.version, entry.hits, self._run)
            self._backlog.close(entry, seconds, was_news=bool(news))
        if news:
            self._tally.news.append(news)
            self._progress.found(news)
        else:
            self._tally.failures[f"not confirmed: {outcome.reason[:80]}" if outcome.reason else "repeats"] += entry.hits
        if outcome.forms:
            self._save()

    def _take_accident(self, task: Task, broken: Broken) -> None:
        """A worker that was killed from outside costs nothing: each piece of its batch then passes."""
        if broken.fatal or isinstance(task, SelfTest):
            raise ToolError(
                broken.error if broken.fatal else f"refusing to run, since the self-test broke: {broken.error}"
            )
        if isinstance(task, Batch) and task.recipe.count > 1:
            self._retries += task.pieces()
            return
        if isinstance(task, Investigation) and not task.entry.retried:
            task.entry.retried = True
            self._investigating += 1
            self._retries.append(task)
            return
        number = task.recipe.first if isinstance(task, Batch) else None
        with transaction(self._database):
            runs.add_accident(self._database, self._run, self._plan.seed, number, _text_of(task), broken.error)
            if isinstance(task, Investigation):
                self._backlog.close(task.entry, task.cpu_limit, was_news=False)
        where = "while reducing" if number is None else f"case {number}"
        message = f"seed {self._plan.seed}, {where}: {broken.error.strip().splitlines()[-1]}"
        self._tally.add_error(message)
        self._progress.say(f"error in foldfuzz, not in LLVM: {message}")


def _text_of(task: Batch | Investigation) -> str:
    try:
        function = generate(task.recipe)[0].function if isinstance(task, Batch) else task.entry.unreduced.function
        return print_module([function], LATEST)
    except Exception:  # The error was in making the case. Its seed and number still name it.
        return ""
