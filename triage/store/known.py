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
from triage.group.known import Known
from triage.investigate import Outcome
from triage.store import findings, listing
from triage.store.database import Database, transaction

# Workers know only this many findings. A repeat of an older one is still merged by its key, once it is reduced.
_MOST_RECENT = 1000


@lru_cache(maxsize=8192)
def _parsed(ir: str) -> Function | None:
    """A reproducer that we cannot read only helps to recognise repeats, so it must not stop a run."""
    return parse_module(ir).functions.get("f")


def known(database: Database, builds: Sequence[Build]) -> tuple[Known, ...]:
    """What workers need to know, for a run on these builds."""
    recent = listing.select(database, listing.Query(everything=True, order="newest", limit=_MOST_RECENT))
    return tuple(_as_known(database, finding, builds) for finding in reversed(recent))


def _as_known(database: Database, finding: Finding, builds: Sequence[Build]) -> Known:
    reproducers = tuple(filter(None, map(_parsed, findings.reproducers(database, finding.id))))
    return Known.of(finding, reproducers, is_back=any(findings.is_back(finding, build) for build in builds))


class Recorded(NamedTuple):
    """The row that an outcome went to, and that finding if it is new or has come back."""

    number: int | None = None
    new_finding: Finding | None = None


def record(database: Database, outcome: Outcome, build: Build, hits: int = 1, run: int | None = None) -> Recorded:
    """Call it within a transaction."""
    new_finding = None
    if outcome.finding:
        stored, is_new = findings.add(database, replace(outcome.finding, run=run), build, hits, row=outcome.repeat)
        number, new_finding = stored.id, stored if is_new else None
    elif outcome.repeat:
        number = outcome.repeat
        findings.hit(database, number, hits, build)
    else:
        return Recorded()
    _add_reproducers(database, number, outcome.reproducers)
    return Recorded(number, new_finding)


def record_follow_up(database: Database, before: Finding, after: Finding, reproducers: Sequence[Function]) -> None:
    with transaction(database):
        findings.save_follow_up(database, before, after)
        _add_reproducers(database, before.id, reproducers)


def _add_reproducers(database: Database, number: int, reproducers: Sequence[Function]) -> None:
    for reproducer in reproducers:
        findings.add_reproducer(database, number, print_module([reproducer], LATEST))
