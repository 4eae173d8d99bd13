"""The one key of a reduced failure: where it is, the function without which it goes, how it is wrong, what it needs.

To split one cause in two costs a reader a minute, and to merge two loses a bug.
"""

from oracles.modules.outline import Outline
from oracles.symptom import Breakdown
from oracles.targets.aarch64 import AARCH64_GISEL
from oracles.targets.flags import level_flags
from oracles.targets.table import TARGETS
from reference.ir.accesses import ACCESSES
from reference.ir.families import family
from reference.ir.function import Function, Instruction
from reference.ir.types import format_type
from reference.ir.values import Const, signed
from reference.optimizer.driver import FOLDS, apply_fold
from reference.refinement.judgement import Kind
from triage.case import Case
from triage.finding import Culprit
from triage.group.loops import FRAME, constructs_of
from triage.group.matching import families, is_one_operation_at_a_machine_type, steps_of
from triage.group.needs import Wrong, has_signalling_nan, hazards_of, wrongness
from triage.impact import Caveat
from triage.locate.suspects import NO_SUSPICION, VECTORIZERS, Suspicion
from triage.oddness import Trait, main_type, traits_of, type_class

# One reading of the LangRef is at fault in each of these, whichever operations show it.
_DISPUTES = frozenset({Caveat.NAN_BITS, Caveat.NSZ_CLASS})
# A function of more blocks than this is taken to hold several folds. It was chosen on the labelled rows.
_MOST_BLOCKS_OF_ONE_FOLD = 200


def cause_of(case: Case, suspicion: Suspicion = NO_SUSPICION) -> str:
    """Back ends share most of their code, so the target is left out unless the tool names the fault itself."""
    finding, function, _ = case
    symptom = finding.symptom
    parts: tuple[object, ...]
    if finding.culprit is Culprit.REFERENCE and function:
        parts = (finding.culprit, *(fold.name for fold in FOLDS if apply_fold(function, fold)))
    elif finding.kind is Kind.MISSED_FOLD and function:
        parts = (finding.oracle, TARGETS[finding.target].tool, symptom.fold or _unnamed_fold(case, function))
    elif symptom.names_its_cause:
        # One such message serves each operation that a legalizer lacks.
        operations = _operations(case) if symptom.breakdown is Breakdown.FATAL_ERROR else ""
        parts = (case.effective_target, finding.blamed, symptom, operations)
    elif dispute := _dispute(case, suspicion):
        parts = (suspicion.name or finding.blamed, dispute)
    elif fold := _fold(case, suspicion):
        # A flag that a fold keeps gives poison on one operation and a wrong value on another.
        needs = _needs(case) if _how(case) != Wrong.NAN_BITS else ""
        parts = (fold, needs or _how(case))
    elif suspicion.frames:
        parts = (suspicion.frames,)
    else:
        parts = (suspicion.name, shape_of(case))
    return " | ".join(map(str, (*parts, *(["not in baseline"] if finding.not_in_baseline else ()))))


def _unnamed_fold(case: Case, function: Function) -> str:
    """A fold of `opt` goes by its root. Code that got slower goes by the pass, and all that is left of it."""
    if case.is_of_opt:
        return "".join(family(each.op) for each in steps_of(function)[-1:])
    steps = list(function.instructions())
    accesses = {f"{each.op} {format_type(each.access_type)}" for each in steps if each.op in ACCESSES}
    # How a loop moves through memory decides much of its cost.
    moves = (x for each in steps if each.op in ("add", "getelementptr") for x in each.operands if isinstance(x, Const))
    backwards = ["backwards"] * any(signed(each.lanes[0], each.type.bits) < 0 for each in moves)
    traits = (*sorted(families(function) - FRAME), *sorted(constructs_of(function)), *sorted(accesses), *backwards)
    return f"{case.finding.blamed}: {', '.join(traits)}"


def cure_is_enough(case: Case, suspicion: Suspicion) -> bool:
    """Whether a failure that goes with the cure has this cause, whatever its operations."""
    return bool(suspicion.cure) and (_is_one_fold(case, suspicion) or bool(_dispute(case, suspicion)))


def shape_of(case: Case) -> str:
    """All that the case alone says of its cause, which is the same on every build."""
    finding = case.finding
    # InstCombine asks InstSimplify first, so either pass may show the other's fault.
    area = finding.blamed.replace("instsimplify", "instcombine") if case.is_of_opt else ""
    flags = sorted({flag for each in case.function.instructions() for flag in each.flags}) if case.function else ()
    parts = (area, _how(case), _operations(case), _needs(case), " ".join(flags), _types(case))
    return " | ".join(filter(None, parts))


def _fold(case: Case, suspicion: Suspicion) -> str:
    """A name for the one fold at fault, if it can be told. A back end's site often only prepares the faulty form."""
    if _is_one_fold(case, suspicion):
        return suspicion.name
    has_sites = suspicion.sites and case.is_of_opt
    return f"{suspicion.name}+{'+'.join(map(str, suspicion.sites))}" if has_sites else ""


def _is_one_fold(case: Case, suspicion: Suspicion) -> bool:
    """GlobalISel leaves to SelectionDAG whatever it cannot do without a function, so there a cure says little."""
    if case.effective_target == AARCH64_GISEL.name:
        return False
    return bool(suspicion.cure) and suspicion.blocks <= _MOST_BLOCKS_OF_ONE_FOLD and not suspicion.is_visitor


def _dispute(case: Case, suspicion: Suspicion) -> str:
    """A visitor holds unrelated folds, which can each get the same thing wrong."""
    is_one_place = case.finding.blamed in VECTORIZERS or (suspicion.cure and not suspicion.is_visitor)
    return " ".join(sorted(case.finding.impact.caveats & _DISPUTES)) if case.is_of_opt and is_one_place else ""


def _how(case: Case) -> str:
    finding, symptom = case.finding, case.finding.symptom
    if symptom.breakdown:
        return str(symptom if symptom.has_message else symptom.breakdown)
    if finding.kind is not Kind.MISCOMPILE:
        return f"{finding.kind} {symptom}"
    return wrongness(symptom, finding.expect, finding.got)


def _needs(case: Case) -> str:
    needs = sorted(hazards_of(case.function)) if case.function else []
    return ", ".join((*needs, *(["signalling NaN"] if has_signalling_nan(case.function, case.given) else ())))


def _operations(case: Case) -> str:
    function = case.function
    if not function:
        outline = Outline(case.finding.ir)
        operations = sorted(outline.operations())
        if case.finding.kind is not Kind.MISCOMPILE:
            return " ".join(operations)
        # A fault that needs a convention lies in one back end's code for it, whatever is computed.
        if case.conventions:
            return " ".join((case.effective_target, *case.conventions, *level_flags(case.flags)))
        return " ".join((case.effective_target, *outline.ways_to_call(), *operations))
    steps = steps_of(function)
    if case.finding.blamed == "loop-vectorize" and (constructs := constructs_of(function)):
        return ", ".join((*sorted(constructs), *sorted(families(function) - FRAME)))
    is_a_table_row = steps and not case.is_of_opt and is_one_operation_at_a_machine_type(function)
    if is_a_table_row and steps[0].type.kind == "int":
        return steps[0].op
    return " ".join(sorted({"logic" if _is_logical(each) else family(each.op) for each in steps})) or "passing"


def _is_logical(each: Instruction) -> bool:
    """Whether it is the `select` that LLVM takes as an `and` or an `or`."""
    return each.op == "select" and each.type.bits == 1 and any(isinstance(arm, Const) for arm in each.operands[1:])


def _types(case: Case) -> str:
    """A fold of `opt` is written for all widths at once, and an odd one may stay by chance."""
    function = case.function
    if not function or case.finding.blamed in VECTORIZERS or case.finding.symptom.never_finishes:
        return ""
    if case.is_of_opt:
        return " ".join(sorted(traits_of(function) & {Trait.VECTOR, Trait.SCALABLE}))
    if Caveat.ODD_LANES in case.finding.impact.caveats:
        return Caveat.ODD_LANES
    return type_class(main_type(function)) if len(steps_of(function)) <= 1 else " ".join(sorted(traits_of(function)))
