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
from oracles.failure import Failure
from oracles.llvm import timeouts
from oracles.llvm.fetch import Fetching, limited_to
from triage.finding import Finding
from triage.follow_up import FollowedUp, follow_up
from triage.group.known import Known
from triage.group.repeats import recognise, resembled
from triage.history import Presence
from triage.investigate import Outcome, investigate
from triage.store.pending import Pending


class Investigated(NamedTuple):
    outcome: Outcome
    # The ids of the other waiting failures that have the same cause.
    repeats: frozenset[int] = frozenset()
    # The findings that the failure resembled before it was reduced.
    resembled: frozenset[int] = frozenset()


class Investigation(NamedTuple):
    entry: Pending
    # A common fault fills the backlog before it has a row, and these are then recognised in one batch.
    alike: tuple[Pending, ...] = ()
    context: Context = Context()
    cpu_limit: float = 120

    def perform(self) -> Investigated:
        failure, known = self.entry.failure, self.context.known
        with cpu_time.stage(Stage.TRIAGE):
            outcome = investigate(failure, known)
            resembling = resembled(failure, known) if outcome.reproducers and isinstance(failure, Failure) else ()
            return Investigated(outcome, self._repeats(outcome), frozenset(each.id for each in resembling))

    def _repeats(self, outcome: Outcome) -> frozenset[int]:
        row = next((each for each in self.context.known if each.id == outcome.repeat), None)
        if outcome.finding:
            row = Known.of(outcome.finding, outcome.reproducers)
        elif row:
            row = row._replace(reproducers=(*row.reproducers, *outcome.reproducers))
        else:
            return frozenset()
        failures = [each.failure for each in self.alike]
        found = recognise(failures, [row], not_in_baseline=self.entry.presence is Presence.GOOD)
        return frozenset(x.id for x, same in zip(self.alike, found, strict=True) if same and same.settles(x.failure))


class FollowUp(NamedTuple):
    finding: Finding
    cpu_limit: float = 180

    def perform(self) -> FollowedUp:
        with cpu_time.stage(Stage.FOLLOW_UP):
            return follow_up(self.finding)


class Broken(NamedTuple):
    """Our own code failed, or the worker died. It is `fatal` if no other case could fare better."""

    error: str
    fatal: bool = False


Task = Job | ReadFiles | ModuleReplay | PatchTest | Investigation | FollowUp | SelfTest
TaskResult = Tried | list[SeedFile] | Investigated | FollowedUp | SelfTestResult | Broken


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
