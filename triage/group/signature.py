"""A finding's key, which is the same for each sighting of one cause, and its title.

Keys are stored, so a failure must always get the key that it gets today.
"""

from collections.abc import Sequence

from oracles.failure import AnyFailure, Failure
from oracles.oracle import Oracle
from oracles.setup import Setup
from oracles.targets.target import Tool
from reference.ir.function import Function, Instruction
from reference.ir.intrinsics import INTRINSICS, overloaded_types
from reference.ir.target_intrinsics import TARGET_INTRINSICS
from reference.ir.types import Type, format_type
from reference.optimizer.driver import FOLDS, apply_fold
from reference.refinement.judgement import Aspect, Kind
from triage.finding import Title, Verb
from triage.group.loops import FRAME, constructs_of
from triage.group.matching import body, families, family, traits, type_class, type_weight

# These only carry a value to the operation that is at fault.
_PLUMBING = frozenset({"call", "extractvalue", "getelementptr", "freeze"})
_INDEXED = ("extractelement", "insertelement")
_MOVERS = frozenset({*_INDEXED, "shufflevector", "bitcast", "zext", "sext", "trunc", "phi"})
_OPS_IN_A_TITLE = 5
_MISSED_FOLD_TITLES = {
    Oracle.REFERENCE: "{target} misses {what}",
    Oracle.HARMFUL: "{what} makes {target} code worse",
    Oracle.REGRESSION: "{target} regressed on {what}",
    Oracle.COMMUTE: "opt loses a fold of {what} when operands are swapped",
    Oracle.FLAG: "opt loses a fold of {what} when a flag is added",
    Oracle.SPLAT: "opt folds {what} on scalars but not on splats",
}
_EFFECTS: dict[Aspect | None, str] = {
    Aspect.POISON: ": adds poison",
    Aspect.UNDEFINED_BEHAVIOUR: ": adds UB",
    Aspect.TRAP: ": the code traps",
    Aspect.TERMINATION: ": the output never returns",
}


def effective_target(setup: Setup) -> str:
    """The name of the target whose code does the work. For example, AArch64 uses GlobalISel at -O0 unasked."""
    if setup.target.target_at_o0 and "-O0" in setup.flags:
        return setup.target.target_at_o0
    return setup.target.name


def signature_of_symptom(failure: AnyFailure) -> str | None:
    """The key, if the failure names its own cause and so can be recognised without being reduced."""
    setup, verdict = failure.setup, failure.verdict
    if verdict.symptom.fold:
        return f"{setup.oracle}|{setup.target.name}|{verdict.symptom}"
    if verdict.symptom.names_its_cause:
        return f"{Kind.CRASH}|{effective_target(setup)}|{verdict.pass_name}|{verdict.symptom}"
    return None


def qualified(key: str, *, needs_undef: bool = False, not_in_baseline: bool = False) -> str:
    """A fault that needs undef, or that the baseline lacks, is never merged with one that does not."""
    if needs_undef:
        key += "|undef"
    if not_in_baseline:
        key += "|not in baseline"
    return key


def key(failure: Failure, *, generic: bool, trusted: Sequence[Type] = (), misread: Type | None = None) -> str:
    """The key of a reduced failure. `generic` is for a back end's fault that other architectures share.

    `trusted` are the types of arguments whose spare bits the code takes to be clear. `misread` is that of an argument
    which goes wrong only on the stack.
    """
    setup, function, verdict = failure.setup, failure.function, failure.verdict
    symptom = verdict.symptom
    if setup.tool is Tool.REFERENCE:
        applicable = (fold.name for fold in FOLDS if apply_fold(function, fold))
        return "|".join((setup.target.name, *applicable))
    if named := signature_of_symptom(failure):
        return named
    steps = _steps(function)
    if verdict.kind is Kind.MISSED_FOLD:
        root = family(steps[-1].op) if steps else ""
        return f"{setup.oracle}|{setup.target.name}|{root}"
    if symptom.in_call:
        what = _traits(function)
    elif misread:
        what = f"{misread.bits}-bit lanes on the stack"
    elif any(type_.lanes == 1 for type_ in trusted):
        what = "spare bits of one lane"
    elif trusted:
        what = f"spare bits of {' '.join(sorted(frozenset.intersection(*map(traits, trusted))))}"
    elif verdict.pass_name == "loop-vectorize" and (constructs := constructs_of(function)):
        what = ", ".join((*sorted(constructs), *sorted(families(function) - FRAME), str(symptom.aspect or "")))
    elif len(steps) == 1:
        # A back end lowers the members of a floating-point family, such as the minimums and maximums, alike.
        op = family(steps[0].op) if steps[0].type.kind == "float" else steps[0].op
        what = f"{op} {type_class(main_type(function))}"
    else:
        what = f"{' '.join(sorted(families(function) - _PLUMBING))} {_traits(function)}"
    # Code that all back ends share loads such an argument, and goes by the order of bytes alone.
    is_shared = generic or (misread and setup.back_end.big_endian)
    where = "llc" if is_shared else effective_target(setup)
    pass_name = verdict.pass_name if setup.tool is Tool.OPT else ""
    # Whether a loop runs out of time or of memory is chance, and so is whether a result is poison or a wrong value.
    kind = Kind.HANG if symptom.never_finishes else verdict.kind
    telling_symptom = str(symptom) if kind is Kind.CRASH or symptom.traps or symptom.in_call else ""
    return f"{kind}|{where}|{pass_name}|{telling_symptom}|{what}"


def _steps(function: Function) -> list[Instruction]:
    return [each for each in body(function) if each.op not in _PLUMBING]


def _traits(function: Function) -> str:
    return " ".join(sorted({trait for type_ in function.types() for trait in traits(type_)}))


def main_type(function: Function) -> Type:
    """The heaviest type of the values that the function works on. An index, scale or length is no such value."""
    types: set[Type] = set()
    for each in function.instructions():
        if each.op == "getelementptr":
            continue
        if each.op in INTRINSICS and each.op not in TARGET_INTRINSICS:
            types.update(overloaded_types(each))
            continue
        values = each.operands[:-1] if each.op in _INDEXED else each.operands
        types.update((each.type, *(value.type for value in values)))
    return max(types, key=lambda type_: (type_.kind in ("int", "float"), type_.bits > 1, type_weight(type_), type_))


def title(failure: Failure) -> Title:
    setup, verdict = failure.setup, failure.verdict
    symptom, who, what = verdict.symptom, _who(failure), _what(failure.function)
    if verdict.pass_name == "loop-vectorize" and (constructs := constructs_of(failure.function)):
        what = f"a loop with {', '.join(sorted(constructs))}"
    if verdict.kind is Kind.MISSED_FOLD:
        template = _MISSED_FOLD_TITLES[setup.oracle]
        return Title("", None, template.format(target=setup.target.name, what=symptom.fold or what))
    if symptom.held_back:
        return Title("", None, f"held back: {who} may miscompile {what}")
    if symptom.never_finishes:
        return Title(who, Verb.NEVER_FINISHES, what)
    if verdict.kind is Kind.CRASH:
        return Title(who, Verb.CRASHES_ON, f"{what}: {symptom}")
    effect = ": the code never returns" if symptom.endless else _EFFECTS.get(symptom.aspect, "")
    return Title(who, Verb.MISCOMPILES, what + effect)


def _who(failure: Failure) -> str:
    if failure.setup.tool is Tool.REFERENCE:
        return "the reference optimizer"
    if failure.setup.tool is Tool.OPT and failure.verdict.pass_name:
        return failure.verdict.pass_name
    return effective_target(failure.setup)


def _what(function: Function) -> str:
    steps = _steps(function) or [each for each in body(function) if each.op == "freeze"]
    ops = list(dict.fromkeys(each.op.removeprefix("vector.") for each in steps))
    # Where some have to be left out, those that only move or resize values go first.
    shown = sorted(ops, key=lambda op: op in _MOVERS)[:_OPS_IN_A_TITLE]
    type_ = format_type(main_type(function))
    return f"{', '.join(op for op in ops if op in shown)} on {type_}" if ops else f"passing {type_}"
