"""Failures that wait for a worker, and which of them is likeliest to be a new finding."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.failure import AnyFailure, Failure
from oracles.llvm.toolchain import Toolchain
from oracles.occurrence import merged_occurrences
from triage.comparison import presence_in
from triage.finding import Build
from triage.group.known import Known
from triage.group.repeats import recognise
from triage.history import Presence
from triage.investigate import Outcome
from triage.store import findings, known, pending
from triage.store.database import Database
from triage.store.pending import Cluster, Pending

# Past this the least promising are dropped. They are nearly all repeats, and the run counts them.
MAX_WAITING = 300
_BY_PRESENCE: Mapping[Presence | None, int] = {Presence.GOOD: 0, Presence.UNKNOWN: 1, Presence.BAD: 2}


class Sorted(NamedTuple):
    # The sightings of known findings, by the finding's number and the build, and how many of them the baseline lacks.
    repeats: Counter[tuple[int, Build]]
    not_in_baseline: int
    # The failures that the baseline shares, if those were only to be counted.
    old: int
    # The other failures, for `Backlog.add`.
    entries: list[Pending]


def sort_out(failures: Sequence[AnyFailure], found: Sequence[Known], *, only_counting_the_old: bool = False) -> Sorted:
    """Count the repeats. A failure that the baseline cannot judge is a repeat of nothing until it is reduced."""
    by_presence: defaultdict[Presence | None, list[AnyFailure]] = defaultdict(list)
    for failure in sorted(failures, key=lambda failure: failure.size):
        by_presence[presence_in(failure.baseline, failure) if failure.baseline else None].append(failure)
    counts: Counter[tuple[int, Build]] = Counter()
    entries, new_repeats = [], 0
    old = len(by_presence.pop(Presence.BAD, ())) if only_counting_the_old else 0
    for presence, group in by_presence.items():
        is_new = presence is Presence.GOOD
        rows = recognise(group, found if presence is not Presence.UNKNOWN else (), not_in_baseline=is_new)
        repeats = [(each, row.id) for each, row in zip(group, rows, strict=True) if row and row.settles(each)]
        counts.update((number, Build.of(failure.setup.toolchain)) for failure, number in repeats)
        new_repeats += len(repeats) if is_new else 0
        recognised = {id(failure) for failure, _ in repeats}
        entries += _merged([each for each in group if id(each) not in recognised], presence)
    return Sorted(counts, new_repeats, old, entries)


def _merged(failures: list[AnyFailure], presence: Presence | None) -> list[Pending]:
    """On one toolchain, failures count as one if they name the same cause, or come from one case in one component."""
    waiting: dict[object, Pending] = {}
    for failure in failures:
        setup, cluster = failure.setup, Cluster.of(failure, not_in_baseline=presence is Presence.GOOD)
        case = failure.case if isinstance(failure, Failure) else failure.text
        cause = cluster.label if cluster.named else (setup.target.name, setup.component.name, case)
        key = (cause, setup.toolchain)
        if key in waiting:
            waiting[key].hits += 1
            waiting[key].failure = _joined(waiting[key].failure, failure)
        else:
            waiting[key] = Pending(failure, cluster, presence=presence)
    return list(waiting.values())


def _joined(first: AnyFailure, second: AnyFailure) -> AnyFailure:
    """Of two sightings of a missed fold, the one that costs more, with the programs of both."""
    kept = second if second.verdict.excess > first.verdict.excess else first
    other = first if kept is second else second
    occurrences = merged_occurrences(kept.lineage.occurrences, other.lineage.occurrences)
    return replace(kept, lineage=kept.lineage._replace(occurrences=occurrences))


class Backlog:
    def __init__(self, database: Database, baseline: Toolchain | None = None) -> None:
        self._database = database
        self._waiting = list(pending.adopt(database, baseline))
        # Those that a worker has, or that broke their workers. They stay stored until they are concluded.
        self._taken: list[Pending] = []
        self._tried: set[Cluster] = set()
        # For each cluster, the CPU seconds spent on it and the new findings that they gave.
        self._seconds: defaultdict[Cluster, float] = defaultdict(lambda: 1)
        self._found: Counter[Cluster] = Counter()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    @property
    def unreduced(self) -> list[Pending]:
        return [*self._waiting, *self._taken]

    @property
    def has_news_for_the_gate(self) -> bool:
        """Whether a failure waits that the baseline lacks, and nothing like it has been tried."""
        return any(each.presence is Presence.GOOD and each.cluster not in self._tried for each in self._waiting)

    @property
    def is_beside_the_point(self) -> bool:
        return all(each.is_beside_the_point for each in self._waiting)

    def _rank(self, entry: Pending) -> tuple[int, bool, bool, float, int]:
        """The lowest rank goes first.

        That is what the baseline lacks or cannot judge, then what concerns the focus, then what is sure to be new,
        then the cheapest cluster, and then the smallest case.
        """
        cluster = entry.cluster
        # A failure that names its cause would have been counted as a repeat if that cause had a finding.
        surely_new = cluster.named and cluster not in self._tried
        seconds_a_finding = self._seconds[cluster]
        if not cluster.named:  # A named cluster has only one finding to give, so its past successes do not count.
            seconds_a_finding /= 1 + self._found[cluster]
        cost = seconds_a_finding * entry.handicap
        return _BY_PRESENCE.get(entry.presence, 1), entry.is_beside_the_point, not surely_new, cost, entry.failure.size

    def add(self, entries: list[Pending]) -> list[Pending]:
        """Call it within a transaction. It gives the failures that were dropped."""
        for entry in entries:
            pending.add(self._database, entry)
        ranked = sorted(self._waiting + entries, key=self._rank)
        self._waiting, dropped = ranked[:MAX_WAITING], ranked[MAX_WAITING:]
        for entry in dropped:
            pending.remove(self._database, entry)
        return dropped

    def take(self) -> Pending:
        entry = min(self._waiting, key=self._rank)
        self._waiting = [each for each in self._waiting if each is not entry]
        self._taken.append(entry)
        self._tried.add(entry.cluster)
        return entry

    def alike(self, entry: Pending) -> tuple[Pending, ...]:
        """The waiting failures that may prove to have the entry's cause. One from the database has no verdict."""
        own = (entry.cluster, entry.presence)
        same = (each for each in self._waiting if (each.cluster, each.presence) == own and not each.is_stale)
        return tuple(each for each in same if each.presence is not Presence.UNKNOWN and each.failure.verdict.reason)

    def conclude(self, entry: Pending, outcome: Outcome, seconds: float, run: int) -> known.Recorded:
        """Call it within a transaction, once the entry has been investigated."""
        recorded = known.record(self._database, outcome, Build.of(entry.failure.setup.toolchain), entry.hits, run)
        self.charge(entry, seconds)
        pending.remove(self._database, entry)
        self._taken = [each for each in self._taken if each is not entry]
        self._found[entry.cluster] += recorded.new_finding is not None
        return recorded

    def count_as_repeats(self, ids: Collection[int], number: int) -> list[Pending]:
        """Call it within a transaction. It gives those of the failures that were still waiting."""
        repeats = [each for each in self._waiting if each.id in ids]
        self._waiting = [each for each in self._waiting if each.id not in ids]
        for entry in repeats:
            findings.hit(self._database, number, entry.hits, Build.of(entry.failure.setup.toolchain))
            pending.remove(self._database, entry)
        return repeats

    def charge(self, entry: Pending, seconds: float) -> None:
        """Count the time that went to an entry, whether or not that led anywhere."""
        self._seconds[entry.cluster] += seconds
