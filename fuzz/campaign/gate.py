"""What `--fail-on-new` decides: the faults that a run saw to be new, and all that it could not tell."""

from collections import Counter
from collections.abc import Iterable

from fuzz.campaign.request import Request
from fuzz.campaign.trial import Tried
from oracles.failure import AnyFailure
from reference.refinement.judgement import Kind
from triage.history import Presence
from triage.investigate import Outcome
from triage.store.pending import Pending

# A review shows no more of the new faults that it had no time to reduce.
_MOST_UNREDUCED = 3


class Gate:
    """It passes only if `new_faults` is 0 and there are no `doubts`, which are counted by their reason."""

    def __init__(self, request: Request) -> None:
        self._baseline = request.baseline
        self._toolchains = {toolchain.name for toolchain in request.toolchains}
        self.new_faults = 0
        # Where builds are compared: the rows of new faults, those that wait for one, and a count of the old failures.
        self.new_rows: set[int] = set()
        self.unreduced: list[AnyFailure] = []
        self.old_failures = 0
        self.doubts: Counter[str] = Counter()

    def take_cases(self, result: Tried) -> None:
        self.new_faults += result.repeats_not_in_baseline
        self.doubts.update(result.not_judged)
        self.old_failures += result.old_failures
        self.new_rows.update(number for number, _ in result.repeats)

    def take_repeats(self, entries: Iterable[Pending]) -> None:
        self.new_faults += sum(entry.presence is Presence.GOOD for entry in filter(self._concerns_us, entries))

    def take_outcome(self, entry: Pending, outcome: Outcome, row: int | None, *, is_new_row: bool) -> None:
        """A failure has been investigated."""
        is_held_back = outcome.finding is not None and outcome.finding.is_held_back
        if is_new_row and not self._baseline and not is_held_back:
            self.new_faults += 1
        if not self._concerns_us(entry) or outcome.is_dismissed:
            return
        presences = (outcome.presence, entry.presence) if self._baseline else ()
        if outcome.presence is Presence.GOOD and self._baseline and not outcome.reason and not is_held_back:
            self.new_faults += 1
            self.new_rows.update([row] if row else [])
        elif Presence.BAD in presences:
            self.old_failures += entry.hits
        elif outcome.reason:
            if not entry.is_stale:
                self.doubts[f"a failure was not confirmed: {outcome.reason[:80]}"] += 1
        elif is_held_back:
            if is_new_row or self._baseline:
                self.doubts["a failure is held back, since LLVM's constant folder contradicts us"] += 1
        elif self._baseline:
            self.doubts["the baseline cannot judge a failure, or fails on it in another way"] += 1

    def take_unreduced(self, entries: Iterable[Pending], *, has_old_findings: bool) -> None:
        """These failures were dropped, or still wait when the run ends."""
        for entry in filter(self._concerns_us, entries):
            if self._baseline:
                is_new = entry.presence is Presence.GOOD
            else:
                is_new = not entry.is_stale and (entry.cluster.named or not has_old_findings)
            # A campaign calls a tool hung long before a finding would.
            if is_new and entry.cluster.kind is not Kind.HANG:
                self.new_faults += 1
                self.unreduced = sorted([*self.unreduced, entry.failure], key=lambda each: each.size)[:_MOST_UNREDUCED]
            elif not (self._baseline and entry.presence is Presence.BAD):
                self.doubts["a failure is not reduced, so it may be new"] += 1

    def _concerns_us(self, entry: Pending) -> bool:
        """An earlier run may have left failures of another build."""
        return entry.failure.setup.toolchain.name in self._toolchains

    def as_json(self) -> dict[str, object]:
        return {"new_faults": self.new_faults, "doubts": dict(self.doubts)}
