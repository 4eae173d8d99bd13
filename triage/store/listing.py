"""Filter and order findings."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from triage.finding import Finding, Status
from triage.store.database import Database
from triage.store.findings import LARGEST_ID, from_row

_OPEN_FIRST = "status != 'new', not_in_baseline = ''"
_GRAVEST_FIRST = """CASE kind WHEN 'miscompile' THEN 0 WHEN 'crash' THEN 1 WHEN 'hang' THEN 2 ELSE 3 END,
    needs_undef, size, id"""

ORDERS = {
    "impact": f"{_OPEN_FIRST}, json_extract(impact, '$.score') DESC, {_GRAVEST_FIRST}",
    "useful": f"{_OPEN_FIRST}, {_GRAVEST_FIRST}",
    "id": "id",
    "newest": "id DESC",
    "hits": "hits DESC, id",
    "size": "size, id",
    "target": "target, id",
}
# A longer list of ids would be no help to a reader.
_MOST_SIMILAR = 10


class Query(NamedTuple):
    """Empty filters allow anything. `everything` lets in merged duplicates, held cases and those that need undef."""

    kinds: Sequence[str] = ()
    targets: Sequence[str] = ()
    statuses: Sequence[str] = ()
    text: str = ""
    unreported: bool = False
    since: int | None = None
    everything: bool = False
    order: str = "impact"
    limit: int = 0

    def where(self) -> tuple[str, list[str]]:
        """An SQL condition, and the values of its parameters."""
        tests: list[str] = []
        values: list[str] = []

        def one_of(column: str, chosen: Sequence[str]) -> str:
            values.extend(chosen)
            return f"{column} IN ({', '.join('?' for _ in chosen)})"

        if self.kinds:
            tests.append(one_of("kind", self.kinds))
        if self.statuses:
            tests.append(one_of("status", self.statuses))
        if self.targets:
            own, shared = one_of("target", self.targets), one_of("value", self.targets)
            tests.append(f"({own} OR EXISTS (SELECT 1 FROM json_each(also_on) WHERE {shared}))")
        if self.text:
            tests.append("instr(lower(title || ' ' || note || ' ' || ir), lower(?))")
            values.append(self.text)
        if not self.everything:
            tests.append("NOT needs_undef AND kind != 'unknown'")
            if Status.DUPLICATE not in self.statuses:
                tests.append("duplicate_of IS NULL")
        return " AND ".join(tests) or "1", values

    @property
    def asks_more_than_columns(self) -> bool:
        return self.unreported or self.since is not None

    def allows(self, finding: Finding) -> bool:
        """The filters that are worked out when a finding is shown."""
        if self.unreported and not finding.is_unreported:
            return False
        return self.since is None or finding.history.came_in(self.since)


def _matching(database: Database, query: Query) -> Iterator[Finding]:
    where, values = query.where()
    # Only the ids are sorted, since whole rows are large.
    numbers = database.execute(f"SELECT id FROM findings WHERE {where} ORDER BY {ORDERS[query.order]}", values)
    rows = (database.execute("SELECT * FROM findings WHERE id = ?", each).fetchone() for each in numbers.fetchall())
    return filter(query.allows, map(from_row, rows))


def select(database: Database, query: Query) -> list[Finding]:
    return list(islice(_matching(database, query), min(query.limit, LARGEST_ID) or None))


def count(database: Database, query: Query) -> int:
    if query.asks_more_than_columns:
        return sum(1 for _ in _matching(database, query._replace(order="id")))
    where, values = query.where()
    return int(database.execute(f"SELECT count(*) FROM findings WHERE {where}", values).fetchone()[0])


def with_similar(database: Database, found: list[Finding]) -> list[Finding]:
    """The same findings, each with the others that have its shape, its cause on another build, or its fold."""
    for finding in found:
        rows = database.execute(
            "SELECT id FROM findings WHERE shape = ?1 UNION SELECT id FROM findings WHERE cause = ?2"
            " UNION SELECT id FROM findings WHERE cure = ?3 AND cure_is_enough LIMIT ?4",
            [finding.shape, finding.cause, finding.cure, _MOST_SIMILAR + 1],
        )
        finding.similar = [row[0] for row in rows if row[0] != finding.id][:_MOST_SIMILAR]
    return found
