"""At which integer widths a fault shows."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from oracles.registry import examine
from oracles.setup import QUICK, Setup
from oracles.symptom import Symptom
from reference.ir.edit import name_callees_by_type
from reference.ir.function import Function
from reference.ir.retyping import refitted, retype, without_ranges
from reference.ir.types import Type
from reference.ir.validate import is_valid
from reference.ir.values import Const, signed

WIDTHS = (3, 5, 8, 12, 16, 32, 64)
_OPTIONS = QUICK._replace(effort=QUICK.effort._replace(proof_first=False))


class Widths(NamedTuple):
    """What `own`, the function's commonest width, can become. A width that cannot be judged is in neither list."""

    own: int
    bad: list[int]
    good: list[int]


def _as_they_are(constant: Const, type_: Type) -> Const:
    bits = constant.type.bits
    return Const(type_, tuple(lane if lane < 0 else signed(lane, bits) & type_.ones for lane in constant.lanes))


def _by_width(constant: Const, type_: Type) -> Const:
    near = {constant.type.bits + step: (type_.bits + step) & type_.ones for step in (-1, 0, 1)}
    pairs = zip(constant.lanes, _as_they_are(constant, type_).lanes, strict=True)
    return Const(type_, tuple(near.get(old, new) for old, new in pairs))


# On `i3` a 3 may be the largest signed number, the width, or just 3.
_READINGS = (refitted, _by_width, _as_they_are)


def widths_of(setup: Setup, function: Function, symptom: Symptom) -> Widths | None:
    """A width is bad if any reading of the constants fails. A hang is not tried, since each would take seconds."""
    counts = Counter(type_.bits for type_ in _value_types(function) if type_.kind == "int" and type_.bits > 1)
    # A range cannot be carried to another width, and a fault that needs one would seem to be gone.
    if not counts or symptom.never_finishes or symptom.endless or without_ranges(function) != function:
        return None
    own = max(counts, key=lambda bits: counts[bits])
    forms = ((bits, _at_width(function, own, bits, reading)) for bits in WIDTHS if bits != own for reading in _READINGS)
    valid = {form: bits for bits, form in forms if is_valid(form)}
    bad, passed, undecided = {own}, set(), set()
    for bits, verdict in zip(valid.values(), examine(setup, list(valid), _OPTIONS), strict=True):
        if verdict.is_fault and verdict.symptom.breakdown is symptom.breakdown:
            bad.add(bits)
        elif verdict.passed:
            passed.add(bits)
        else:
            undecided.add(bits)
    good = passed - bad - undecided
    return Widths(own, sorted(bad), sorted(good)) if len(bad | good) > 1 else None


def _value_types(function: Function) -> list[Type]:
    """The index of a lane is not a value that the function works on."""
    steps = (each for each in function.instructions() if each.name)
    return [*(each.type for each in steps), *(param.type for param in function.params)]


def _at_width(function: Function, old: int, new: int, reading: Callable[[Const, Type], Const]) -> Function:
    def new_type(type_: Type) -> Type:
        return type_._replace(bits=new) if type_.kind in ("int", "pair") and type_.bits == old else type_

    return name_callees_by_type(retype(function, new_type, reading))
