"""Triage a sample of each finding's repeats in full, in case a finding absorbs other faults."""

from collections import Counter
from collections.abc import Sequence

from oracles.failure import Failure
from reference.refinement.judgement import Kind
from triage.group.repeats import Cluster
from triage.store.pending import Pending

# The audit gets this share of the time that triage takes.
_SHARE = 0.25
# A finding is first audited once this many batches have had a repeat of it, and then at each doubling.
_FIRST_AT = 2


def samples_of(repeats: Sequence[tuple[Failure, int]], *, not_in_baseline: bool) -> list[Pending]:
    """Of a batch's repeats, the first case of each finding. What names its cause would only name it again."""
    samples: dict[int, Pending] = {}
    for failure, number in sorted(repeats, key=lambda pair: pair[0].case):
        cluster = Cluster.of(failure, not_in_baseline=not_in_baseline)
        if not cluster.named and cluster.kind is not Kind.MISSED_FOLD:
            samples.setdefault(number, Pending(failure, cluster, hits=0, audit_of=number))
    return list(samples.values())


class Audit:
    def __init__(self) -> None:
        # For each finding: its latest sample, how many there have been, and how many were taken since one differed.
        self._latest: dict[int | None, Pending] = {}
        self._offered: Counter[int | None] = Counter()
        self._taken: Counter[int | None] = Counter()
        self._seconds_left = 0.0
        self._is_out = False
        self._audited = self._other_cause = 0

    def offer(self, samples: Sequence[Pending]) -> None:
        for sample in samples:
            self._latest[sample.audit_of] = sample
            self._offered[sample.audit_of] += 1

    def _urgency(self, finding: int | None) -> float:
        return self._offered[finding] / (_FIRST_AT << self._taken[finding])

    @property
    def is_due(self) -> bool:
        return self._seconds_left > 0 and not self._is_out and any(self._urgency(each) >= 1 for each in self._latest)

    def take(self) -> Pending:
        finding = max(self._latest, key=self._urgency)
        self._taken[finding] += 1
        self._is_out = True
        return self._latest.pop(finding)

    def spend(self, seconds: float, *, on_a_sample: bool) -> None:
        self._seconds_left += _SHARE * seconds
        if on_a_sample:
            self._seconds_left -= seconds
            self._is_out = False

    def note(self, finding: int, cause: int) -> None:
        self._audited += 1
        if cause != finding:
            self._other_cause += 1
            self._taken[finding] = 0

    def as_json(self) -> dict[str, int]:
        return {"audited": self._audited, "other_cause": self._other_cause}
