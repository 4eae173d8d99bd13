"""Record what investigations conclude, and keep at hand what is known."""

from collections.abc import Sequence
from functools import lru_cache

from reference.ir.function import Function
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from triage.finding import Finding
from triage.group.repeats import Known
from triage.investigate import Outcome
from triage.store import findings
from triage.store.database import Database

# A repeat of an older one is still merged by its key, only after it is reduced.
_MOST_RECENT = 500


@lru_cache(maxsize=8192)
def _parsed(ir: str) -> Function:
    return parse_module(ir).functions["f"]


def known(database: Database, versions: Sequence[str]) -> tuple[Known, ...]:
    """Without fixed findings that one of these versions would bring back: those must be confirmed anew."""
    recent = findings.select(database, findings.Query(everything=True, order="newest", limit=_MOST_RECENT))
    return tuple(
        Known(
            each.id,
            each.key,
            each.kind,
            ("reference",) if each.culprit == "reference" else (each.target, *each.also_on),
            each.oracle,
            each.symptom,
            each.hits,
            tuple(map(_parsed, findings.forms(database, each.id))),
        )
        for each in reversed(recent)
        if not any(findings.is_back(each, version) for version in versions)
    )


def record(database: Database, outcome: Outcome, version: str, hits: int = 1, run: int | None = None) -> Finding | None:
    """Within a transaction. Gives the finding if it is news."""
    number, news = outcome.repeat, None
    if outcome.finding:
        outcome.finding.run = run
        stored, is_new = findings.add(database, outcome.finding, hits)
        number, news = stored.id, stored if is_new else None
    elif number:
        findings.hit(database, number, hits, version)
    for form in outcome.forms if number else ():
        findings.add_form(database, number or 0, print_module([form], LATEST))
    return news
