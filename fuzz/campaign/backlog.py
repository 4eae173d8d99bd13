"""Failures that wait for a worker, and which of them is likeliest to be a new finding."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from fuzz.campaign.audit import Audit, samples_of
from oracles.failure import Failure
from reference.refinement.judgement import Kind
from triage.finding import Finding
from triage.group.repeats import Cluster, Known, recognise
from triage.investigate import Outcome
from triage.reduce.interestingness import baseline_lacks
from triage.store import findings, known, pending, runs
from triage.store.database import Database
from triage.store.pending import Pending

# Past this the least promising are dropped. They are nearly all repeats, and the run counts them.
MAX_WAITING = 300
# One miscompile or crash is worth as much time as this many missed folds.
_MISSED_FOLDS_A_FAULT = 4


def sort_out(failures: Sequence[Failure], found: Sequence[Known]) -> tuple[Counter[tuple[int, str]], list[Pending]]:
    """Count the repeats, by finding and version. The rest are for `Backlog.add`, with some repeats for the audit."""
    by_age: dict[bool, list[Failure]] = {False: [], True: []}
    for failure in sorted(failures, key=lambda failure: failure.size):
        by_age[baseline_lacks(failure)].append(failure)
    counts: Counter[tuple[int, str]] = Counter()
    entries = []
    for not_in_baseline, group in by_age.items():
        pairs = list(zip(group, recognise(group, found, not_in_baseline=not_in_baseline), strict=True))
        repeats = [(failure, number) for failure, number in pairs if number]
        counts.update((number, failure.setup.toolchain.version) for failure, number in repeats)
        entries += _merged([failure for failure, number in pairs if not number], not_in_baseline=not_in_baseline)
        entries += samples_of(repeats, not_in_baseline=not_in_baseline)
    return counts, entries


def _merged(failures: list[Failure], *, not_in_baseline: bool) -> list[Pending]:
    """On one toolchain, failures count as one if they name the same cause, or come from one case in one component."""
    waiting: dict[object, Pending] = {}
    for failure in failures:
        setup, cluster = failure.setup, Cluster.of(failure, not_in_baseline=not_in_baseline)
        cause = cluster.label if cluster.named else (setup.target.name, setup.component.name, failure.case)
        key = (cause, setup.toolchain)
        if key in waiting:
            waiting[key].hits += 1
        else:
            waiting[key] = Pending(failure, cluster)
    return list(waiting.values())


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting = list(pending.adopt(database))
        self._tried: set[Cluster] = set()
        # For each cluster, the CPU seconds spent on it and the new findings that they gave.
        self._seconds: defaultdict[Cluster, float] = defaultdict(lambda: 1)
        self._found: Counter[Cluster] = Counter()
        self.audit = Audit()

    def __len__(self) -> int:
        """The failures that wait. A sample for the audit is counted as a repeat already."""
        return len(self._waiting)

    def __bool__(self) -> bool:
        return bool(self._waiting) or self.audit.is_due

    def _rank(self, entry: Pending) -> tuple[bool, float, int]:
        """The lowest rank goes first: what is sure to be new, then the cheapest cluster, then the smallest case."""
        cluster = entry.cluster
        # A failure that names its cause would have been counted as a repeat if that cause had a finding.
        surely_new = cluster.named and cluster not in self._tried
        seconds_a_finding = self._seconds[cluster]
        if not cluster.named:  # A named cluster has only one finding to give, so its past successes do not count.
            seconds_a_finding /= 1 + self._found[cluster]
        if cluster.kind is Kind.MISSED_FOLD:
            seconds_a_finding *= _MISSED_FOLDS_A_FAULT
        return not surely_new, seconds_a_finding, entry.failure.size

    def add(self, entries: list[Pending]) -> int:
        """Call it within a transaction. It gives the number of failures that were dropped."""
        self.audit.offer([entry for entry in entries if entry.audit_of])
        entries = [entry for entry in entries if not entry.audit_of]
        for entry in entries:
            pending.add(self._database, entry)
        ranked = sorted(self._waiting + entries, key=self._rank)
        self._waiting, dropped = ranked[:MAX_WAITING], ranked[MAX_WAITING:]
        for entry in dropped:
            pending.remove(self._database, entry)
        return len(dropped)

    def take(self) -> Pending:
        if self.audit.is_due:
            return self.audit.take()
        entry = min(self._waiting, key=self._rank)
        self._waiting = [each for each in self._waiting if each is not entry]
        self._tried.add(entry.cluster)
        return entry

    def conclude(self, entry: Pending, outcome: Outcome, seconds: float, run: int) -> Finding | None:
        """Call it within a transaction, once the entry has been investigated. It gives the finding if that is new."""
        version = entry.failure.setup.toolchain.version
        hits = 1 if entry.audit_of else entry.hits
        cause, finding = known.record_in_row(self._database, outcome, version, hits, run)
        if entry.audit_of and cause:
            # The sample has now been counted a second time.
            findings.hit(self._database, entry.audit_of, -1, version)
            runs.add_audit(self._database, run, entry.audit_of, cause)
            self.audit.note(entry.audit_of, cause)
        self.close(entry, seconds, was_new=finding is not None)
        return finding

    def close(self, entry: Pending, seconds: float, *, was_new: bool) -> None:
        """Call it within a transaction."""
        self.audit.spend(seconds, on_a_sample=entry.audit_of is not None)
        if entry.audit_of:
            return
        pending.remove(self._database, entry)
        self._seconds[entry.cluster] += seconds
        if was_new:
            self._found[entry.cluster] += 1
