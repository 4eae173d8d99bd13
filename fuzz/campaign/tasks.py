"""What a worker can be asked, and the one way that it answers."""

import traceback
from typing import NamedTuple, Protocol

from fuzz.campaign.job import Job
from fuzz.campaign.reading import ReadFiles
from fuzz.campaign.selftest import SelfTest, SelfTestResult
from fuzz.campaign.trial import Context, Tried
from fuzz.campaign.whole_files import ModuleReplay, PatchTest
from fuzz.seeds.files import SeedFile
from oracles import cpu_time
from oracles.cpu_time import Stage
from oracles.errors import ToolError
from oracles.llvm import timeouts
from oracles.llvm.fetch import Fetching, limited_to
from triage.investigate import Outcome
from triage.store.pending import Pending


class Investigation(NamedTuple):
    entry: Pending
    context: Context = Context()
    cpu_limit: float = 120

    def perform(self) -> Outcome:
        with cpu_time.stage(Stage.TRIAGE):
            return self.entry.investigate(self.context.known)


class Broken(NamedTuple):
    """Our own code failed, or the worker died. It is `fatal` if no other case could fare better."""

    error: str
    fatal: bool = False


Task = Job | ReadFiles | ModuleReplay | PatchTest | Investigation | SelfTest
TaskResult = Tried | list[SeedFile] | Outcome | SelfTestResult | Broken


class Answer(NamedTuple):
    value: TaskResult
    # The CPU seconds that the task spent in each stage.
    stages: dict[Stage, float]

    @property
    def cpu_seconds(self) -> float:
        return sum(self.stages.values())


def perform(task: Task, batch_timeouts: timeouts.BatchTimeouts, fetching: Fetching) -> Answer:
    """A worker passes the same `batch_timeouts` with each task, so that it keeps what it learns of the tools."""
    value: TaskResult
    with cpu_time.measured() as stages, timeouts.using(batch_timeouts), limited_to(fetching):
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
