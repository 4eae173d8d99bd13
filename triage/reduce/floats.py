"""Floating-point constants, which the reducer has to treat by their values and not by their bits."""

from functools import cache

from reference.algebra.ieee import bits_of, number_of
from reference.ir import retyping
from reference.ir.types import Type
from reference.ir.values import Const

_PLAIN_VALUES = (0.0, 1.0, -1.0, 2.0, -0.0, 0.5, float("inf"), float("-inf"), float("nan"))


def converted(lane: int, old: Type, new: Type) -> int:
    """The nearest number of another format. `UNDEF` and `POISON` stay, and a NaN keeps its sign and its kind."""
    source, result = old.format, new.format
    if lane < 0 or source == result:
        return lane
    if lane % source.sign_bit <= source.infinity:
        return bits_of(result, number_of(source, lane))
    nan = result.preferred_nan if lane & source.quiet_bit else result.infinity | 1
    return nan | result.sign_bit if lane & source.sign_bit else nan


@cache
def plain_lanes(type_: Type) -> tuple[int, ...]:
    """From the plainest on."""
    return tuple(bits_of(type_.format, value) for value in _PLAIN_VALUES)


def refitted(constant: Const, type_: Type, start: int = 0) -> Const:
    """As `retyping.refitted`, but a floating-point number keeps its value."""
    if constant.type.kind != "float" or type_.kind != "float":
        return retyping.refitted(constant, type_, start)
    lanes = tuple(converted(lane, constant.type, type_) for lane in constant.lanes)
    return retyping.refitted(Const(constant.type.with_format(type_.format), lanes), type_, start)
