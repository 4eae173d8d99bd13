"""Failures that wait for a worker, and which of them is likeliest to be news."""

from collections import Counter

from triage.store import pending
from triage.store.database import Database
from triage.store.pending import Pending

# Past this the least promising are dropped. They are nearly all repeats, and the run counts them.
MAX_WAITING = 300


class Backlog:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting = list(pending.adopt(database))
        self._fruitless: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._waiting)

    def _rank(self, entry: Pending) -> tuple[int, int]:
        missed = entry.bucket.startswith("missed-fold")
        return self._fruitless[entry.bucket] * (4 if missed else 1) + missed, entry.suspect.function.size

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
        self._fruitless[entry.bucket] += 1
        return entry

    def close(self, entry: Pending, *, was_news: bool) -> None:
        """Within a transaction."""
        pending.remove(self._database, entry)
        if was_news and not entry.bucket.startswith("missed-fold"):
            self._fruitless[entry.bucket] = 0
