"""Record what investigations conclude, and keep at hand what is known."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from reference.ir.function import Function
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from triage.finding import Build, Finding
from triage.group.repeats import Known
from triage.group.rows import row_among
from triage.investigate import Outcome
from triage.store import findings, footprints
from triage.store.database import Database

# Workers know only this many findings. A repeat of an older one is still merged by its key, once it is reduced.
_MOST_RECENT = 500


@lru_cache(maxsize=8192)
def _parsed(ir: str) -> Function | None:
    """A reproducer that we cannot read only helps to recognise repeats, so it must not stop a run."""
    return parse_module(ir).functions.get("f")


def known(database: Database, builds: Sequence[Build]) -> tuple[Known, ...]:
    """A fixed finding that one of these builds would bring back is left out, since it must be confirmed anew."""
    recent = findings.select(database, findings.Query(everything=True, order="newest", limit=_MOST_RECENT))
    return tuple(
        _as_known(database, finding)
        for finding in reversed(recent)
        if not any(findings.is_back(finding, build) for build in builds)
    )


def _as_known(database: Database, finding: Finding) -> Known:
    reproducers = tuple(filter(None, map(_parsed, findings.reproducers(database, finding.id))))
    return Known.of(finding, reproducers, footprints.of(database, finding.id))


class Recorded(NamedTuple):
    """The row that an outcome went to, and that finding if it is new."""

    number: int | None = None
    new_finding: Finding | None = None


def record(database: Database, outcome: Outcome, build: Build, hits: int = 1, run: int | None = None) -> Finding | None:
    """Call it within a transaction. It gives the finding if that is new."""
    return record_in_row(database, outcome, build, hits, run).new_finding


def record_in_row(database: Database, outcome: Outcome, build: Build, hits: int, run: int | None) -> Recorded:
    new_finding = None
    if outcome.finding:
        # Another worker may have found the same cause meanwhile, so the row is chosen here.
        key, is_same = row_among(outcome.finding, outcome.reproducers, outcome.footprint, known(database, ()))
        if outcome.repeat and not is_same:
            key = findings.get(database, outcome.repeat).key
        found = replace(outcome.finding, key=key, run=run)
        stored, is_new = findings.add(database, found, build, hits, is_same_fault=is_same)
        number = stored.id
        if is_new:
            new_finding = stored
    elif outcome.repeat:
        number = outcome.repeat
        findings.hit(database, number, hits, build)
    else:
        return Recorded()
    for reproducer in outcome.reproducers:
        findings.add_reproducer(database, number, print_module([reproducer], LATEST))
    if outcome.footprint:
        footprints.add(database, number, outcome.footprint)
    return Recorded(number, new_finding)
