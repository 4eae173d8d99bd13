"""Floating-point constants, which the reducer has to treat by their values and not by their bits."""

from functools import cache

import numpy as np

from reference.ir import retyping
from reference.ir.types import Type
from reference.ir.values import Const

_PLAIN_VALUES = (0.0, 1.0, -1.0, 2.0, -0.0, 0.5, float("inf"), float("-inf"), float("nan"))
# A bfloat is the upper half of a float.
_BFLOAT_SHIFT = 16


def _dtypes(type_: Type) -> tuple[str, str]:
    size = 4 if type_.bfloat else type_.bits // 8
    return f"f{size}", f"u{size}"


def lane_of(value: float, type_: Type) -> int:
    real, unsigned = _dtypes(type_)
    with np.errstate(all="ignore"):
        lane = int(np.array(value).astype(real).view(unsigned))
    return lane >> _BFLOAT_SHIFT if type_.bfloat else lane


def converted(lane: int, old: Type, new: Type) -> int:
    """The nearest number of another format. `UNDEF` and `POISON` stay."""
    if lane < 0 or old.scalar == new.scalar:
        return lane
    real, unsigned = _dtypes(old)
    with np.errstate(all="ignore"):
        value = float(np.array(lane << _BFLOAT_SHIFT if old.bfloat else lane, unsigned).view(real))
    return lane_of(value, new)


@cache
def plain_lanes(type_: Type) -> tuple[int, ...]:
    """From the plainest on."""
    return tuple(lane_of(value, type_) for value in _PLAIN_VALUES)


def refitted(constant: Const, type_: Type, start: int = 0) -> Const:
    """As `retyping.refitted`, but a floating-point number keeps its value."""
    if constant.type.kind != "float" or type_.kind != "float":
        return retyping.refitted(constant, type_, start)
    lanes = tuple(converted(lane, constant.type, type_) for lane in constant.lanes)
    return retyping.refitted(Const(constant.type.with_format(type_.format), lanes), type_, start)
