"""Failures that wait for a worker, and which of them is likeliest to be news."""

from collections import Counter, defaultdict

from triage.store import pending
from triage.store.database import Database
from triage.store.pending import Pending

# Past this the least promising are dropped. They are nearly all repeats, and the run counts them.
MAX_WAITING = 300
_MISSED_FOLDS_A_FAULT = 4


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting = list(pending.adopt(database))
        self._tried: set[str] = set()
        self._seconds: defaultdict[str, float] = defaultdict(lambda: 1)
        self._found: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._waiting)

    def _rank(self, entry: Pending) -> tuple[bool, float, int]:
        """A name that has no row is certain news. The rest go by what a finding of their bucket has cost."""
        bucket = entry.bucket
        price = self._seconds[bucket] / (1 + (0 if entry.named else self._found[bucket]))
        weight = _MISSED_FOLDS_A_FAULT if bucket.startswith("missed-fold") else 1
        return not entry.named or bucket in self._tried, price * weight, entry.unreduced.function.size

    def add(self, entries: list[Pending]) -> int:
        """Within a transaction. Gives how many were dropped."""
        for entry in entries:
            pending.add(self._database, entry)
        self._waiting = sorted(self._waiting + entries, key=self._rank)
        dropped, self._waiting = self._waiting[MAX_WAITING:], self._waiting[:MAX_WAITING]
        for entry in dropped:
            pending.remove(self._database, entry)
        return len(dropped)

    def take(self) -> Pending:
        entry = min(self._waiting, key=self._rank)
        self._waiting = [each for each in self._waiting if each is not entry]
        self._tried.add(entry.bucket)
        return entry

    def close(self, entry: Pending, seconds: float, *, was_news: bool) -> None:
        """Within a transaction."""
        pending.remove(self._database, entry)
        self._seconds[entry.bucket] += seconds
        self._found[entry.bucket] += was_news
