"""A floating-point fold has to mind each fast-math flag, each class, the sign of a zero and the format's precision."""

import math
from collections.abc import Callable, Iterable, Iterator

from fuzz.generate import reals
from fuzz.generate.mutators.lines import Lanes, changing_constants
from reference.algebra.formats import FloatClass
from reference.ir import edit
from reference.ir.function import Attributes, Function, Instruction
from reference.ir.intrinsics import fast_math_flags, immediate
from reference.ir.opcodes import FAST_MATH, REWRITE_FLAGS
from reference.ir.types import I32
from reference.ir.values import Const, filled, splat

_VALUE_FLAGS = tuple(flag for flag in FAST_MATH if flag not in REWRITE_FLAGS)
EDGES = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)
_CLASSES = (
    FloatClass.NAN,
    FloatClass.INF,
    FloatClass.NZERO,
    FloatClass.ZERO,
    FloatClass.NAN | reals.NEGATIVE,
    reals.NEGATIVE & ~FloatClass.NZERO,
    reals.POSITIVE,
)


def _flagged(instruction: Instruction, wanted: Iterable[str]) -> Instruction:
    allowed, flags = fast_math_flags(instruction), set(wanted)
    return instruction._replace(flags=tuple(flag for flag in allowed if flag in flags)) if allowed else instruction


def toggle_fast_math(at: Instruction) -> Iterator[Instruction]:
    """Each flag alone, and all of those that keep a value judged. A flag that allows a rewrite is only removed."""
    if fast_math_flags(at):
        yield from (_flagged(at, {*at.flags} ^ {flag}) for flag in _VALUE_FLAGS)
        yield from (_flagged(at, flags) for flags in ((), _VALUE_FLAGS))


def rewrite_flag(at: Instruction) -> Iterator[Instruction]:
    """Leave to rewrite one instruction is none to rewrite its neighbours, or to make poison."""
    return (_flagged(at, {*at.flags} ^ {flag}) for flag in FAST_MATH[len(_VALUE_FLAGS) :])


def other_sign(at: Instruction) -> Iterator[Instruction]:
    """In all lanes, and in the last alone. A matcher for zero often takes both zeros."""

    def change(old: Const) -> Iterator[Lanes]:
        negated = tuple(lane if lane < 0 else lane ^ old.type.format.sign_bit for lane in old.lanes)
        yield negated
        yield (*old.lanes[:-1], negated[-1])

    return changing_constants(at, change, "float")


def _other_numbers(at: Instruction, lanes: Callable[[Const], Iterable[int]]) -> Iterator[Instruction]:
    return changing_constants(at, lambda old: (filled(old.type, lane).lanes for lane in lanes(old)), "float")


def special_number(at: Instruction) -> Iterator[Instruction]:
    return _other_numbers(at, lambda old: (*(reals.lane_of(x, old.type) for x in EDGES), *reals.class_edges(old.type)))


def related_number(at: Instruction) -> Iterator[Instruction]:
    return _other_numbers(at, lambda old: reals.related(max(old.lanes[0], 0), old.type))


def other_classes(at: Instruction) -> Iterator[Instruction]:
    """`is.fpclass` asks about one class more or less."""
    if at.op == "is.fpclass":
        for bit in range(FloatClass.ALL.bit_length()):
            yield edit.with_operand(at, 1, splat(I32, immediate(at, 1) ^ 1 << bit))


def fast_math_everywhere(function: Function) -> Iterator[Function]:
    def with_flags(flags: Iterable[str]) -> Function:
        return edit.expand(function, lambda each: (_flagged(each, (*each.flags, *flags)),))

    if any(map(fast_math_flags, function.instructions())):
        yield from map(with_flags, (*zip(_VALUE_FLAGS), ("nnan", "nsz"), ("reassoc", "nsz")))


def _other_nofpclass(attributes: Attributes) -> Iterator[Attributes]:
    """The usual masks, or where there is one already, each that promises one class less."""
    old = attributes.nofpclass
    masks = [old & ~(1 << bit) for bit in range(old.bit_length())] if old else map(int, _CLASSES)
    return (attributes._replace(nofpclass=mask) for mask in masks)


def nofpclass(function: Function) -> Iterator[Function]:
    if function.result.kind == "float":
        yield from (function._replace(result_attributes=new) for new in _other_nofpclass(function.result_attributes))
    for param in function.params:
        for new in _other_nofpclass(param.attributes) if param.type.kind == "float" else ():
            changed = param._replace(attributes=new)
            yield function._replace(params=tuple(changed if each is param else each for each in function.params))
