"""A finding's key, which is the same for each sighting of one cause, and its title."""

from oracles.execution import IN_THE_CALL
from oracles.llvm.crash import NEVER_FINISHES
from oracles.llvm.setup import REFERENCE, Setup
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.types import Type
from reference.optimizer.driver import FOLDS, apply_fold
from reference.syntax.constants import format_type
from triage.group.matching import body, families, family, traits, type_class
from triage.reduce.weight import type_weight

# These only carry a value to the operation that is at fault.
_PLUMBING = frozenset({"call", "extractvalue", "getelementptr", "freeze"})
_INDEXED = ("extractelement", "insertelement")
_MISSED = {
    "reference": "{target} misses {what}",
    "harmful": "{what} makes {target} code worse",
    "regression": "{target} regressed on {what}",
    "commute": "opt loses a fold of {what} when operands are swapped",
    "flag": "opt loses a fold of {what} when a flag is added",
    "splat": "opt folds {what} on scalars but not on splats",
}


def route(setup: Setup) -> str:
    """The target, except that AArch64 takes GlobalISel at -O0 unasked."""
    return "aarch64-gisel" if setup.target == "aarch64" and "-O0" in setup.flags else setup.target


def signature_of_symptom(setup: Setup, verdict: Verdict) -> str | None:
    """The key, where the failure names its own cause and so needs no reducing to be recognised."""
    if verdict.kind == "missed-fold":
        return f"{setup.oracle}|{setup.target}|{verdict.symptom}" if verdict.symptom else None
    vague = verdict.symptom == NEVER_FINISHES or verdict.symptom.startswith(("SIG", "exit status", "invalid IR"))
    if verdict.kind == "crash" and not vague:
        return f"crash|{route(setup)}|{verdict.blamed}|{verdict.symptom}"
    return None


def key(setup: Setup, function: Function, verdict: Verdict, *, generic: bool) -> str:
    """`generic` is for a back end's fault that other architectures share."""
    if setup.target == REFERENCE:
        return "|".join((REFERENCE, *(fold.name for fold in FOLDS if apply_fold(function, fold))))
    if named := signature_of_symptom(setup, verdict):
        return named
    steps = [each for each in body(function) if each.op not in _PLUMBING]
    if verdict.kind == "missed-fold":
        return f"{setup.oracle}|{setup.target}|{family(steps[-1].op) if steps else ''}"
    if verdict.symptom == IN_THE_CALL:
        what = _traits(function)
    elif len(steps) == 1:
        what = f"{steps[0].op} {type_class(main_type(function))}"
    else:
        what = f"{' '.join(sorted(families(function) - _PLUMBING))} {_traits(function)}"
    where = "llc" if generic else route(setup)
    # Whether a hang ends in time or in memory is chance, and so is poison or a wrong value.
    kind = "hang" if verdict.symptom == NEVER_FINISHES else verdict.kind
    symptom = verdict.symptom if kind == "crash" or verdict.symptom in ("trap", IN_THE_CALL) else ""
    return f"{kind}|{where}|{verdict.blamed if setup.target == 'opt' else ''}|{symptom}|{what}"


def _traits(function: Function) -> str:
    return " ".join(sorted({trait for type_ in function.types() for trait in traits(type_)}))


def main_type(function: Function) -> Type:
    """Of the values that are worked on, which a lane's index is not."""
    types = {
        type_
        for each in function.instructions()
        for type_ in (each.type, *(operand.type for operand in each.operands[: -1 if each.op in _INDEXED else None]))
    }
    return max(types, key=lambda type_: (type_.kind in ("int", "float"), type_.bits > 1, type_weight(type_), type_))


def title(setup: Setup, function: Function, verdict: Verdict) -> str:
    ops = list(dict.fromkeys(each.op.removeprefix("vector.") for each in body(function) if each.op not in _PLUMBING))
    what = f"{', '.join(ops[:5]) + ' on' if ops else 'passing'} {format_type(main_type(function))}"
    who = {REFERENCE: "the reference optimizer", "opt": verdict.blamed or "opt"}.get(setup.target, setup.target)
    if verdict.kind == "missed-fold":
        return _MISSED[setup.oracle].format(target=setup.target, what=verdict.symptom or what)
    if verdict.symptom == NEVER_FINISHES:
        return f"{who} never finishes {what}"
    if verdict.kind == "crash":
        return f"{who} crashes on {what}: {verdict.symptom}"
    if verdict.kind == "unknown":
        return f"held back: {who} may miscompile {what}"
    effect = {"poison": ": adds poison", "undefined behaviour": ": adds UB", "trap": ": the code traps"}
    return f"{who} miscompiles {what}{effect.get(verdict.symptom, '')}"
