"""What a worker can be asked, and the one way that it answers."""

import traceback
from typing import NamedTuple, Protocol

from fuzz.campaign.batch import Batch
from fuzz.campaign.catalogue.exploration import Exploration, ExplorationResult
from fuzz.campaign.patch_tests import PatchTest
from fuzz.campaign.seeds import ModuleReplay
from fuzz.campaign.selftest import SelfTest, SelfTestResult
from fuzz.campaign.trial import BatchResult
from oracles import cpu_time
from oracles.cpu_time import Stage
from oracles.errors import ToolError
from oracles.llvm import timeouts
from triage.group.repeats import Known
from triage.investigate import Outcome
from triage.store.pending import Pending


class Investigation(NamedTuple):
    entry: Pending
    known: tuple[Known, ...]
    cpu_limit: float = 120

    def perform(self) -> Outcome:
        with cpu_time.stage(Stage.TRIAGE):
            return self.entry.investigate(self.known)


class Broken(NamedTuple):
    """Our own code failed, or the worker died. It is `fatal` if no other case could fare better."""

    error: str
    fatal: bool = False


Task = Batch | Exploration | ModuleReplay | PatchTest | Investigation | SelfTest
TaskResult = BatchResult | ExplorationResult | Outcome | SelfTestResult | Broken


class Answer(NamedTuple):
    value: TaskResult
    # The CPU seconds that the task spent in each stage.
    stages: dict[Stage, float]


def perform(task: Task, batch_timeouts: timeouts.BatchTimeouts) -> Answer:
    """A worker passes the same `batch_timeouts` with each task, so that it keeps what it learns of the tools."""
    value: TaskResult
    with cpu_time.measured() as stages, timeouts.using(batch_timeouts):
        try:
            value = task.perform()
        except (ToolError, OSError) as error:
            value = Broken(str(error), fatal=True)
        except Exception:
            value = Broken(traceback.format_exc())
    return Answer(value, stages)


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks to have out at once."""

    def submit(self, task: Task) -> None: ...

    def collect(self, seconds: float) -> list[tuple[Task, Answer]]:
        """What is done, after waiting at most this long for the first."""
