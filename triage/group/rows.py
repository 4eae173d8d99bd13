"""The row that a reduced failure belongs in. To split one cause costs a minute, and to merge two loses a bug."""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

from oracles.symptom import Breakdown
from oracles.targets.opt import OPT
from reference.ir import edit
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from triage.finding import Culprit, Finding
from triage.group.footprint import Footprint
from triage.group.matching import families
from triage.group.repeats import Known, with_same_cause

# In a key, this comes before what tells two causes with like IR apart.
_SPLIT = "|at "


class Row(NamedTuple):
    """`is_same_fault` says that more than the key shows the row to have this fault, so its case may be replaced."""

    key: str
    is_same_fault: bool = False


def row_among(
    finding: Finding, reproducers: Sequence[Function], footprint: Footprint | None, known: Sequence[Known]
) -> Row:
    """A footprint outweighs the key that the IR gives, both ways."""
    peers = [each for each in known if each.not_in_baseline == bool(finding.not_in_baseline)]
    reduced = [edit.tidy_names(each) for each in reproducers[:1]]
    if same := _with_same_fault(finding, reduced, footprint, peers):
        return Row(same.key, is_same_fault=True)
    if finding.symptom.names_its_cause or finding.symptom.fold:
        return Row(finding.key, is_same_fault=True)
    namesakes = [each for each in peers if each.key.partition(_SPLIT)[0] == finding.key]
    if like := next((each for each in namesakes if _may_be(each, finding, reduced, footprint)), None):
        return Row(like.key)
    return Row(f"{finding.key}{_SPLIT}{crc32((finding.ir + finding.build).encode()):08x}" if namesakes else finding.key)


def _with_same_fault(
    finding: Finding, reduced: Sequence[Function], footprint: Footprint | None, peers: Sequence[Known]
) -> Known | None:
    if same := with_same_cause(footprint, finding.oracle, peers):
        return same
    # Two workers may have reduced one fault at once, each under another pass.
    for each in peers:
        is_alike = (each.kind, each.symptom, each.targets[0]) == (finding.kind, finding.symptom, finding.target)
        has_the_case = any(edit.tidy_names(form) in reduced for form in each.reproducers)
        if is_alike and has_the_case and each.oracle is finding.oracle:
            return each
    return _with_same_wild_access(finding, reduced, footprint, peers) if footprint else None


def _may_be(namesake: Known, finding: Finding, reduced: Sequence[Function], footprint: Footprint | None) -> bool:
    """Whether nothing speaks against one cause, for a finding whose IR gives the same key."""
    if finding.kind is Kind.MISSED_FOLD or finding.culprit is Culprit.REFERENCE:
        return True
    is_on_a_new_build = bool(namesake.builds) and finding.build not in namesake.builds
    if is_on_a_new_build and reduced and not namesake.sites(reduced[0]):
        return False
    if finding.target == OPT.name and namesake.symptom.aspect is not finding.symptom.aspect:
        return False
    # One fault of a back end runs other blocks at each type, so there unlike blocks show nothing.
    if not footprint or not (footprint.on_stack or finding.target == OPT.name):
        return True
    comparable = [other for other in namesake.footprints if other.image == footprint.image]
    return not comparable or any(
        other.addresses & footprint.addresses and not footprint.lacks_cure_of(other) for other in comparable
    )


def _with_same_wild_access(
    finding: Finding, reduced: Sequence[Function], footprint: Footprint, peers: Sequence[Known]
) -> Known | None:
    """A stray write stops the tool at once or when its function returns, so the top frame and the signal may differ."""
    by_signals = (each for each in peers if finding.symptom.breakdown is each.symptom.breakdown is Breakdown.SIGNAL)
    for each in by_signals:
        stacks = (other for other in each.footprints if other.on_stack and other.image == footprint.image)
        shares_a_frame = any(other.addresses & footprint.addresses for other in stacks)
        is_alike = any(families(mine) == families(theirs) for mine in reduced for theirs in each.reproducers)
        if shares_a_frame and is_alike:
            return each
    return None
