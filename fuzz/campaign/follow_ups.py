"""The stored findings whose impact, C, other targets and releases are still to be worked out."""

from fuzz.campaign.request import Request
from fuzz.campaign.tasks import FollowUp
from triage.store import findings
from triage.store.database import Database


class FollowUps:
    def __init__(self, database: Database, request: Request) -> None:
        self._database, self._toolchains = database, request.toolchains
        # A gate, or a run of so many cases, is not held up by what earlier runs left.
        is_thorough = not request.is_gate and not request.limits.cases
        self._left_alone = set() if is_thorough else {due.id for due in findings.due_for_follow_up(database)}
        self._due: list[int] = []
        self.refresh()

    def __len__(self) -> int:
        return len(self._due)

    def refresh(self) -> None:
        """Only the very build that gave a row can follow it up. Formats 1 and 2 name just its version."""
        builds = {(each.name, each.version, digest) for each in self._toolchains for digest in (each.build, "")}
        rows = (due for due in findings.due_for_follow_up(self._database) if due.id not in self._left_alone)
        self._due = [due.id for due in rows if (due.toolchain, due.llvm, due.build) in builds]

    def take(self) -> FollowUp:
        """One that breaks is not handed out again in this run."""
        self._left_alone.add(self._due[0])
        return FollowUp(findings.get(self._database, self._due.pop(0)))

    def finished(self, number: int) -> None:
        """The row is due again if it gets another case."""
        self._left_alone.discard(number)
