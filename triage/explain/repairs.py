"""Find one edit of a miscompiled function after which it provably refines its source."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from reference.ir.edit import without_cpu
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.ir.values import Input
from reference.refinement.judgement import Kind
from reference.refinement.refine import Effort, refine
from reference.semantics.langref import LangRef
from triage.explain.edits import Edit, edits

# A proof about division of floats takes seconds of this, and the few repairs that need so much are worth it only
# in a draft.
FULL_UNITS, QUICK_UNITS = 10_000_000, 500_000
_EDITS_TO_TRY = 300
_UNDECIDED_PROOFS = 3


class Repair(NamedTuple):
    edit: Edit
    # What the proof assumes, as the verdict words it. It is empty for a proof that holds for every input.
    bounds: str


def proved_repair(
    source: Function,
    output: Function,
    langrefs: Sequence[LangRef],
    failing: Input | None = None,
    units: int = FULL_UNITS,
) -> Repair | None:
    """The `failing` input turns most edits down before Z3 is asked."""
    effort = Effort(samples=64, units=units, polish=False)
    source, output = without_cpu(source), without_cpu(output)
    if not refine(source, output, effort, langrefs, failing).counterexample:
        return None
    undecided = 0
    for edit in islice(edits(output, source), _EDITS_TO_TRY):
        if edit.function == output or not is_valid(edit.function):
            continue
        judgement = refine(source, edit.function, effort, langrefs, failing)
        if judgement.verdict is Kind.CORRECT or judgement.has_bounded_proof:
            return Repair(edit, judgement.detail if judgement.verdict is Kind.TESTED else "")
        undecided += judgement.verdict in (Kind.UNKNOWN, Kind.TESTED)
        if undecided == _UNDECIDED_PROOFS:
            break
    return None
