"""What the page shows of each finding, beyond what is stored."""

from collections.abc import Sequence
from typing import NamedTuple

from triage.finding import Factor, Finding, Presence, version_key
from triage.output import sections
from triage.output.explanation import Explanation, c_reproducer_of, explanation_of, setup_at_hand
from triage.output.export.draft import c_session

# To explain a finding takes about a second of LLVM, and to look for a repair a tenth of that.
_ROWS_TO_EXPLAIN, _ROWS_TO_REPAIR = 20, 200


class Entry(NamedTuple):
    finding: Finding
    targets: list[str]
    by_release: dict[int, Presence]
    why: list[tuple[str, str]]
    listings: list[sections.Listing]
    # Whether `triage show` may have more to say.
    is_abridged: bool


def entries_of(found: Sequence[Finding]) -> list[Entry]:
    return [_entry(finding, place) for place, finding in enumerate(found)]


def _entry(finding: Finding, place: int) -> Entry:
    setup = setup_at_hand(finding) if place < _ROWS_TO_EXPLAIN else None
    explanation = explanation_of(finding, setup) if place < _ROWS_TO_REPAIR else Explanation()
    listings = [*sections.listings(finding), *explanation.listings(finding)]
    if Factor.C_REPRODUCER in finding.impact.factors and (in_c := c_reproducer_of(finding, setup)):
        listings.append(sections.Listing("case.c", "c", in_c.source))
        listings.append(sections.Listing(f"With clang {in_c.build.clang.version}", "console", c_session(in_c)))
    targets = [finding.target, *finding.also_on]
    return Entry(finding, targets, _by_release(finding), explanation.rows(), listings, place >= _ROWS_TO_EXPLAIN)


def _by_release(finding: Finding) -> dict[int, Presence]:
    """A release on which the finding was seen is bad, unless a bisection says otherwise."""
    grid = {version_key(version)[0]: Presence.BAD for version in finding.seen_on}
    if finding.bisection:
        for presence in reversed(Presence):
            grid.update(dict.fromkeys(finding.bisection[presence], presence))
    return grid
