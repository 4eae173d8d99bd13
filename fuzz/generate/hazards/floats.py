"""A floating-point fold has to mind each fast-math flag, each class, the sign of a zero and the format's precision."""

import math
from collections.abc import Callable, Iterable, Iterator

from fuzz.generate import reals
from reference.algebra.formats import FORMATS, FloatClass
from reference.ir import edit
from reference.ir.function import Attributes, Function, Instruction
from reference.ir.intrinsics import fast_math_flags, immediate
from reference.ir.opcodes import FAST_MATH, REWRITE_FLAGS
from reference.ir.types import I32, Type
from reference.ir.values import Const, filled, splat
from triage.reduce.types import with_formats

_VALUE_FLAGS = tuple(flag for flag in FAST_MATH if flag not in REWRITE_FLAGS)
_EDGES = (0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan)
_CLASSES = (
    FloatClass.NAN,
    FloatClass.INF,
    FloatClass.NZERO,
    FloatClass.ZERO,
    FloatClass.NAN | reals.NEGATIVE,
    reals.NEGATIVE & ~FloatClass.NZERO,
    reals.POSITIVE,
)


def _formats_of(function: Function) -> list[Type]:
    return sorted({type_.scalar for type_ in function.types() if type_.kind == "float"})


def _flagged(instruction: Instruction, wanted: Iterable[str]) -> Instruction:
    allowed, flags = fast_math_flags(instruction), set(wanted)
    return instruction._replace(flags=tuple(flag for flag in allowed if flag in flags)) if allowed else instruction


def toggle_fast_math(function: Function, at: Instruction) -> Iterator[Function]:
    """Each flag alone, and all of those that keep a value judged. A flag that allows a rewrite is only removed."""
    if not fast_math_flags(at):
        return
    for flag in dict.fromkeys((*_VALUE_FLAGS, *at.flags)):
        yield edit.replace(function, at, _flagged(at, {*at.flags} ^ {flag}))
    yield from (edit.replace(function, at, _flagged(at, flags)) for flags in ((), _VALUE_FLAGS))


def rewrite_flag(function: Function, at: Instruction) -> Iterator[Function]:
    """Leave to rewrite one instruction is none to rewrite its neighbours, or to make poison."""
    if fast_math_flags(at):
        for flag in FAST_MATH[len(_VALUE_FLAGS) :]:
            yield edit.replace(function, at, _flagged(at, (*at.flags, flag)))


def fast_math_everywhere(function: Function) -> Iterator[Function]:
    def with_flags(flags: Iterable[str]) -> Function:
        return edit.expand(function, lambda each: (_flagged(each, (*each.flags, *flags)),))

    if _formats_of(function):
        yield from map(with_flags, (*zip(_VALUE_FLAGS), ("nnan", "nsz"), ("reassoc", "nsz")))


def _changing_constants(
    function: Function, at: Instruction, change: Callable[[Const], Iterable[Const]]
) -> Iterator[Function]:
    for place, operand in enumerate(edit.live_operands(at)):
        if isinstance(operand, Const) and operand.type.kind == "float":
            yield from (edit.replace(function, at, edit.with_operand(at, place, new)) for new in change(operand))


def other_sign(function: Function, at: Instruction) -> Iterator[Function]:
    """In all lanes, and in the last alone. A matcher for zero often takes both zeros."""

    def change(constant: Const) -> Iterator[Const]:
        negated = tuple(lane if lane < 0 else lane ^ constant.type.format.sign_bit for lane in constant.lanes)
        yield constant._replace(lanes=negated)
        yield constant._replace(lanes=(*constant.lanes[:-1], negated[-1]))

    return _changing_constants(function, at, change)


def special_number(function: Function, at: Instruction) -> Iterator[Function]:
    def change(constant: Const) -> Iterator[Const]:
        type_ = constant.type
        lanes = (*(reals.lane_of(each, type_) for each in _EDGES), *reals.class_edges(type_))
        return (filled(type_, lane) for lane in lanes)

    return _changing_constants(function, at, change)


def related_number(function: Function, at: Instruction) -> Iterator[Function]:
    def change(constant: Const) -> Iterator[Const]:
        return (filled(constant.type, lane) for lane in reals.related(max(constant.lanes[0], 0), constant.type))

    return _changing_constants(function, at, change)


def special_argument(function: Function) -> Iterator[Function]:
    """An argument becomes a constant, in all its uses."""
    for param in function.params:
        if param.type.kind == "float":
            for value in _EDGES:
                yield edit.substitute(function, {param.name: filled(param.type, reals.lane_of(value, param.type))})


def other_classes(function: Function, at: Instruction) -> Iterator[Function]:
    """`is.fpclass` asks about one class more or less."""
    if at.op == "is.fpclass":
        for bit in range(FloatClass.ALL.bit_length()):
            yield edit.replace(function, at, edit.with_operand(at, 1, splat(I32, immediate(at, 1) ^ 1 << bit)))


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


def other_format(function: Function) -> Iterator[Function]:
    """A conversion that is exact in one format rounds or overflows in a narrower one."""
    for old in _formats_of(function):
        yield from (with_formats(function, {old: old.with_format(new)}) for new in FORMATS if new != old.format)


def negated_operand(function: Function, at: Instruction) -> Iterator[Function]:
    """Many matchers look through `fneg` and `fabs`."""
    for place, operand in enumerate(at.operands):
        if operand.type.kind == "float" and at.op != "phi" and not isinstance(operand, Const):
            for op in ("fneg", "fabs"):
                signed = Instruction(edit.fresh_name(function, op), op, operand.type, (operand,))
                yield edit.replace(function, at, signed, edit.with_operand(at, place, signed.ref))


# These have nothing to change in a function of integers.
HAZARDS = frozenset(
    {
        toggle_fast_math,
        rewrite_flag,
        fast_math_everywhere,
        other_sign,
        special_number,
        related_number,
        special_argument,
        other_classes,
        nofpclass,
        other_format,
        negated_operand,
    }
)
