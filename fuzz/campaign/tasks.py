"""What a worker can be asked, and the one way that it answers."""

import traceback
from typing import NamedTuple, Protocol

from fuzz.campaign.batch import Batch, BatchResult
from fuzz.campaign.selftest import SelfTest
from oracles import cpu_time
from oracles.errors import ToolError
from triage.group.repeats import Known
from triage.investigate import Outcome, investigate
from triage.store.pending import Pending


class Investigation(NamedTuple):
    entry: Pending
    known: tuple[Known, ...]
    cpu_limit: float = 120

    def perform(self) -> Outcome:
        with cpu_time.stage("triage", whole=True):
            return investigate(self.entry.unreduced, self.known)


class Broken(NamedTuple):
    """Our own code failed, or the worker died. It is `fatal` if no other case could fare better."""

    error: str
    fatal: bool = False


Task = Batch | Investigation | SelfTest


class Answer(NamedTuple):
    value: BatchResult | Outcome | list[str] | Broken
    stages: dict[str, float]


def perform(task: Task) -> Answer:
    value: BatchResult | Outcome | list[str] | Broken
    try:
        with cpu_time.stage("other"):
            value = task.perform()
    except (ToolError, OSError) as error:
        value = Broken(str(error), fatal=True)
    except Exception:
        value = Broken(traceback.format_exc())
    return Answer(value, cpu_time.collect())


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many tasks to have out at once."""

    def submit(self, task: Task) -> None: ...

    def collect(self, seconds: float) -> list[tuple[Task, Answer]]:
        """What is done, after waiting at most this long for the first."""
