"""Store, find and mark findings."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields, replace
from typing import Any, NamedTuple

from triage.finding import Finding, version_key
from triage.store.database import Database, StoreError, now, table, transaction

_COLUMNS = [each.name for each in fields(Finding)]
_AS_JSON = frozenset({"lanes", "evidence", "also_on", "seen_on", "bisection"})
_BRIEF = "id, kind, target, title, status, hits, not_in_baseline, upstream, bisection, needs_undef"
_MAX_FORMS = 12
_LARGEST_ID = 2**63 - 1

ORDERS = {
    # What a maintainer would take up first.
    "useful": """status != 'new', not_in_baseline = '',
        CASE kind WHEN 'miscompile' THEN 0 WHEN 'crash' THEN 1 WHEN 'hang' THEN 2 ELSE 3 END,
        needs_undef, upstream != '', size, id""",
    "id": "id",
    "newest": "id DESC",
    "hits": "hits DESC, id",
    "size": "size, id",
    "target": "target, id",
}


class Query(NamedTuple):
    """Empty filters allow anything. `everything` lets in merged duplicates, held cases and those that need undef."""

    kinds: Sequence[str] = ()
    targets: Sequence[str] = ()
    statuses: Sequence[str] = ()
    text: str = ""
    everything: bool = False
    order: str = "useful"
    limit: int = 0

    def where(self) -> tuple[str, list[str]]:
        def listed(column: str, values: Sequence[str]) -> str:
            return f"{column} IN ({', '.join('?' * len(values))})"

        tests, values = ["1"], [*self.kinds, *self.statuses, *self.targets, *self.targets]
        tests += [
            listed(column, chosen) for column, chosen in (("kind", self.kinds), ("status", self.statuses)) if chosen
        ]
        if self.targets:
            shared = f"EXISTS (SELECT 1 FROM json_each(also_on) WHERE {listed('value', self.targets)})"
            tests.append(f"({listed('target', self.targets)} OR {shared})")
        if self.text:
            tests.append("instr(lower(title || ' ' || note || ' ' || ir), lower(?))")
            values.append(self.text)
        if not self.everything:
            tests.append(
                "NOT needs_undef AND kind != 'unknown'"
                + " AND duplicate_of IS NULL" * ("duplicate" not in self.statuses)
            )
        return " AND ".join(tests), values


def _finding(row: sqlite3.Row) -> Finding:
    values: dict[str, Any] = {
        name: json.loads(row[name] or "null") if name in _AS_JSON else row[name] for name in _COLUMNS
    }
    values.update((name, bool(values[name])) for name in ("assertions", "needs_undef"))
    return Finding(**values)


def _write(database: Database, finding: Finding) -> int:
    row = asdict(finding) | {"id": finding.id or None}
    return int(table(database, "findings").insert(row, replace=True).last_rowid or 0)


def _rows(database: Database, columns: str, query: Query) -> Iterable[sqlite3.Row]:
    where, values = query.where()
    text = f"SELECT {columns} FROM findings WHERE {where} ORDER BY {ORDERS[query.order]} LIMIT ?"
    return database.execute(text, [*values, min(query.limit, _LARGEST_ID) or -1])


def select(database: Database, query: Query) -> list[Finding]:
    return [_finding(row) for row in _rows(database, "*", query)]


def briefly(database: Database, query: Query) -> list[sqlite3.Row]:
    """Only what a table shows, which is far quicker."""
    return list(_rows(database, _BRIEF, query))


def count(database: Database, query: Query) -> int:
    where, values = query.where()
    return int(database.execute(f"SELECT count(*) FROM findings WHERE {where}", values).fetchone()[0])


def get(database: Database, number: int) -> Finding:
    row = abs(number) <= _LARGEST_ID and database.execute("SELECT * FROM findings WHERE id = ?", [number]).fetchone()
    if not row:
        raise StoreError(f"there is no finding {number}; `triage list --all` shows those that there are")
    return _finding(row)


def is_back(finding: Finding, version: str) -> bool:
    """Whether a sighting on this version would mean that a fix did not last."""
    return finding.status == "fixed" and version_key(version) > max(map(version_key, finding.seen_on))


def add(database: Database, found: Finding, hits: int = 1) -> tuple[Finding, bool]:
    """Within a transaction. Gives the stored row, and whether it is news."""
    row = database.execute("SELECT * FROM findings WHERE key = ?", [found.key]).fetchone()
    if not row:
        fresh = replace(found, hits=hits, first_seen=now(), last_seen=now())
        return replace(fresh, id=_write(database, fresh)), True
    old = _finding(row)
    back = is_back(old, found.llvm)
    # Once a person has acted on a case, it stays as they saw it.
    if back or (found.size < old.size and old.status == "new" and not old.bisection and found.llvm == old.llvm):
        kept = {name: getattr(old, name) for name in ("id", "hits", "link", "note", "seen_on", "first_seen")}
        _write(database, replace(found, **kept, run=found.run if back else old.run))
    hit(database, old.id, hits, found.llvm)
    return get(database, old.id), back


def hit(database: Database, number: int, hits: int, version: str) -> None:
    """Within a transaction. A merged duplicate's hits count for its original too."""
    finding = get(database, number)
    # A fixed finding keeps its versions, since they say what counts as newer.
    versions = sorted({*finding.seen_on, *[version] * (finding.status != "fixed")}, key=version_key)
    table(database, "findings").update(number, {"hits": finding.hits + hits, "last_seen": now(), "seen_on": versions})
    if finding.duplicate_of:
        hit(database, finding.duplicate_of, hits, version)


def add_form(database: Database, number: int, ir: str) -> None:
    database.execute(
        "INSERT OR IGNORE INTO forms SELECT ?1, ?2 WHERE (SELECT count(*) FROM forms WHERE finding = ?1) < ?3",
        [number, ir, _MAX_FORMS],
    )


def forms(database: Database, number: int) -> list[str]:
    return [row[0] for row in database.execute("SELECT ir FROM forms WHERE finding = ? ORDER BY rowid", [number])]


def set_bisection(database: Database, number: int, bisection: dict[str, Any]) -> None:
    table(database, "findings").update(number, {"bisection": bisection})


def mark(database: Database, number: int, status: str, link: str | None, note: str | None, of: int | None) -> Finding:
    """`of` merges a duplicate into its original. Any other status takes it out again."""
    with transaction(database):
        finding = get(database, number)
        if of is None and status == "duplicate":
            of = finding.duplicate_of
        if of is not None and number in _line_of(database, of):
            raise StoreError(f"finding {number} cannot be a duplicate of itself, or of one of its own duplicates")
        for original, sign in ((finding.duplicate_of, -1), (of, 1)):
            for each in _line_of(database, original):
                database.execute("UPDATE findings SET hits = hits + ? WHERE id = ?", [sign * finding.hits, each])
        database.execute(
            "UPDATE findings SET status = ?, duplicate_of = ?, link = coalesce(?, link),"
            " note = coalesce(?, note) WHERE id = ?",
            [status, of, link, note, number],
        )
        return get(database, number)


def _line_of(database: Database, number: int | None) -> list[int]:
    """A finding, the one that it is a duplicate of, and so on."""
    return [] if number is None else [number, *_line_of(database, get(database, number).duplicate_of)]
