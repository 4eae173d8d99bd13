"""Store, find and mark findings."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from oracles.oracle import Oracle
from reference.refinement.judgement import Kind
from triage.finding import (
    COLUMNS,
    Build,
    Culprit,
    Factor,
    Finding,
    Impact,
    Status,
    Title,
    is_regression,
    spans,
    version_key,
)
from triage.store import decoding
from triage.store.database import Database, StoreError, now, table, transaction

_JSON_COLUMNS = ("lanes", "evidence", "also_on", "seen_on", "bisection", "suspects", "builds", "origin")
_BRIEF_COLUMNS = """id, kind, target, title, status, hits, not_in_baseline, upstream, bisection, needs_undef,
    suspects, impact, known_as"""
_MAX_REPRODUCERS = 12
_LARGEST_ID = 2**63 - 1

_OPEN_FIRST = "status != 'new', not_in_baseline = ''"
_GRAVEST_FIRST = """CASE kind WHEN 'miscompile' THEN 0 WHEN 'crash' THEN 1 WHEN 'hang' THEN 2 ELSE 3 END,
    needs_undef, upstream != '', known_as != '', size, id"""

ORDERS = {
    "impact": f"{_OPEN_FIRST}, json_extract(impact, '$.score') DESC, {_GRAVEST_FIRST}",
    "useful": f"{_OPEN_FIRST}, {_GRAVEST_FIRST}",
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


class Brief(NamedTuple):
    """What a table shows of a finding."""

    id: int
    kind: Kind
    target: str
    title: Title
    status: Status
    hits: int
    releases: str
    upstream: str
    not_in_baseline: bool
    needs_undef: bool
    suspects: list[str]
    impact: Impact
    known_as: str


def _impact(row: sqlite3.Row) -> Impact:
    return Impact(frozenset(map(Factor, json.loads(row["impact"])["factors"])))


def _brief(row: sqlite3.Row) -> Brief:
    return Brief(
        id=row["id"],
        kind=Kind(row["kind"]),
        target=row["target"],
        title=decoding.title_of(row["title"]),
        status=Status(row["status"]),
        hits=row["hits"],
        releases=spans(json.loads(row["bisection"])) if row["bisection"] else "",
        upstream=row["upstream"],
        not_in_baseline=bool(row["not_in_baseline"]),
        needs_undef=bool(row["needs_undef"]),
        suspects=json.loads(row["suspects"]),
        impact=_impact(row),
        known_as=row["known_as"],
    )


def _finding(row: sqlite3.Row) -> Finding:
    values: dict[str, Any] = {name: row[name] for name in COLUMNS}
    values.update((name, json.loads(row[name] or "null")) for name in _JSON_COLUMNS)
    kind = Kind(row["kind"])
    symptom = decoding.symptom_of(kind, row["symptom"])
    if decoding.escaped_verifier(row["detail"]):
        symptom = replace(symptom, escaped_verifier=True)
    if decoding.is_endless(row["got"]):
        symptom = replace(symptom, endless=True)
    values.update(
        kind=kind,
        symptom=symptom,
        culprit=Culprit(row["culprit"]),
        oracle=Oracle(row["oracle"]),
        status=Status(row["status"]),
        assertions=bool(row["assertions"]),
        needs_undef=bool(row["needs_undef"]),
        impact=_impact(row),
        remarks=decoding.remarks_of(row["detail"], row["got"]),
    )
    return Finding(**values)


def _write(database: Database, finding: Finding) -> int:
    row = finding.as_row() | {"id": finding.id or None}
    return int(table(database, "findings").insert(row, replace=True).last_rowid or 0)


def _rows(database: Database, columns: str, query: Query) -> Iterable[sqlite3.Row]:
    where, values = query.where()
    text = f"SELECT {columns} FROM findings WHERE {where} ORDER BY {ORDERS[query.order]} LIMIT ?"
    return database.execute(text, [*values, min(query.limit, _LARGEST_ID) or -1])


def select(database: Database, query: Query) -> list[Finding]:
    return [_finding(row) for row in _rows(database, "*", query)]


def briefly(database: Database, query: Query) -> list[Brief]:
    """This reads only what a table shows, which is far quicker."""
    return [_brief(row) for row in _rows(database, _BRIEF_COLUMNS, query)]


def count(database: Database, query: Query) -> int:
    where, values = query.where()
    return int(database.execute(f"SELECT count(*) FROM findings WHERE {where}", values).fetchone()[0])


def get(database: Database, number: int) -> Finding:
    row = abs(number) <= _LARGEST_ID and database.execute("SELECT * FROM findings WHERE id = ?", [number]).fetchone()
    if not row:
        raise StoreError(f"there is no finding {number}; `triage list --all` shows those that there are")
    return _finding(row)


def is_back(finding: Finding, build: Build) -> bool:
    """Whether a sighting would mean that a fix did not last: on a newer version, or a new build of the same."""
    if finding.status is not Status.FIXED:
        return False
    version, newest = version_key(build.version), max(map(version_key, finding.seen_on))
    return version > newest or (version == newest and not build.is_release and build.digest not in finding.builds)


def add(
    database: Database, found: Finding, build: Build, hits: int = 1, *, is_same_fault: bool = False
) -> tuple[Finding, bool]:
    """Call it within a transaction. It gives the stored finding, and whether that is new or has come back.

    A row with the same key counts the sighting. It takes the case or anything else from it only if `is_same_fault`.
    """
    row = database.execute("SELECT * FROM findings WHERE key = ?", [found.key]).fetchone()
    if not row:
        number = _write(database, replace(found, hits=hits, first_seen=now(), last_seen=now()))
        return get(database, number), True
    old = _finding(row)
    back = is_back(old, build)
    # Once a person has acted on a case, it stays as they saw it.
    untouched = old.status is Status.NEW and not old.bisection
    is_better = (found.impact.score, -found.size) > (old.impact.score, -old.size)
    if is_same_fault and (back or (untouched and is_better and found.llvm == old.llvm)):
        kept = {name: getattr(old, name) for name in ("id", "hits", "link", "note", "seen_on", "builds", "first_seen")}
        kept |= {name: getattr(old, name) for name in ("known_as", "upstream") if getattr(old, name) and not back}
        _write(database, replace(found, **kept, run=found.run if back else old.run))
    elif back:
        _write(database, replace(old, status=Status.NEW, run=found.run))
    elif is_same_fault:
        # A row from a build without coverage, or from an earlier format, gains what it lacks.
        lacking = [name for name in ("suspects", "known_as", "upstream") if not getattr(old, name)]
        _write(database, replace(old, **{name: getattr(found, name) for name in lacking}))
    hit(database, old.id, hits, build)
    return get(database, old.id), back


def hit(database: Database, number: int, hits: int, build: Build) -> None:
    """Call it within a transaction. The hits of a merged duplicate count for its original too."""
    finding = get(database, number)
    changes: dict[str, object] = {"hits": finding.hits + hits, "last_seen": now()}
    # A fixed finding keeps its versions and builds, since they say what counts as newer.
    if finding.status is not Status.FIXED:
        changes["seen_on"] = sorted({*finding.seen_on, build.version}, key=version_key)
        changes["builds"] = list(dict.fromkeys([*finding.builds, build.digest]))
    table(database, "findings").update(number, changes)
    if finding.duplicate_of:
        hit(database, finding.duplicate_of, hits, build)


def add_reproducer(database: Database, number: int, ir: str) -> None:
    database.execute(
        "INSERT OR IGNORE INTO forms SELECT ?1, ?2 WHERE (SELECT count(*) FROM forms WHERE finding = ?1) < ?3",
        [number, ir, _MAX_REPRODUCERS],
    )


def reproducers(database: Database, number: int) -> list[str]:
    return [row[0] for row in database.execute("SELECT ir FROM forms WHERE finding = ? ORDER BY rowid", [number])]


def set_bisection(database: Database, number: int, bisection: dict[str, Any]) -> None:
    table(database, "findings").update(number, {"bisection": bisection})
    if is_regression(bisection):
        set_factor(database, number, Factor.REGRESSION, holds=True)


def set_factor(database: Database, number: int, factor: Factor, *, holds: bool) -> None:
    """Record what was measured after the finding was stored."""
    with transaction(database):
        impact = get(database, number).impact.with_factor(factor, holds=holds)
        table(database, "findings").update(number, {"impact": impact.as_json()})


def mark(
    database: Database, number: int, status: Status, link: str | None, note: str | None, of: int | None
) -> Finding:
    """`of` merges a duplicate into its original. Any other status takes it out again."""
    with transaction(database):
        finding = get(database, number)
        if of is None and status is Status.DUPLICATE:
            of = finding.duplicate_of
        if of is not None and number in _with_originals(database, of):
            raise StoreError(f"finding {number} cannot be a duplicate of itself, or of one of its own duplicates")
        # Its hits leave the findings that it was merged into, and join those that it is merged into now.
        for original, sign in ((finding.duplicate_of, -1), (of, 1)):
            for each in _with_originals(database, original):
                database.execute("UPDATE findings SET hits = hits + ? WHERE id = ?", [sign * finding.hits, each])
        database.execute(
            "UPDATE findings SET status = ?, duplicate_of = ?, link = coalesce(?, link),"
            " note = coalesce(?, note) WHERE id = ?",
            [status, of, link, note, number],
        )
        return get(database, number)


def _with_originals(database: Database, number: int | None) -> list[int]:
    """A finding, the one that it is a duplicate of, and so on."""
    return [] if number is None else [number, *_with_originals(database, get(database, number).duplicate_of)]
