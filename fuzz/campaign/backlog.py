"""Failures that wait for a worker, and which of them is likeliest to be a new finding."""

from collections import Counter, defaultdict

from reference.refinement.judgement import Kind
from triage.group.repeats import Cluster
from triage.store import pending
from triage.store.database import Database
from triage.store.pending import Pending

# Past this the least promising are dropped. They are nearly all repeats, and the run counts them.
MAX_WAITING = 300
# One miscompile or crash is worth as much time as this many missed folds.
_MISSED_FOLDS_A_FAULT = 4


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting = list(pending.adopt(database))
        self._tried: set[Cluster] = set()
        # For each cluster, the CPU seconds spent on it and the new findings that they gave.
        self._seconds: defaultdict[Cluster, float] = defaultdict(lambda: 1)
        self._found: Counter[Cluster] = Counter()

    def __len__(self) -> int:
        return len(self._waiting)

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
        for entry in entries:
            pending.add(self._database, entry)
        ranked = sorted(self._waiting + entries, key=self._rank)
        self._waiting, dropped = ranked[:MAX_WAITING], ranked[MAX_WAITING:]
        for entry in dropped:
            pending.remove(self._database, entry)
        return len(dropped)

    def take(self) -> Pending:
        entry = min(self._waiting, key=self._rank)
        self._waiting = [each for each in self._waiting if each is not entry]
        self._tried.add(entry.cluster)
        return entry

    def close(self, entry: Pending, seconds: float, *, was_new: bool) -> None:
        """Call it within a transaction, once the entry has been investigated."""
        pending.remove(self._database, entry)
        self._seconds[entry.cluster] += seconds
        if was_new:
            self._found[entry.cluster] += 1
