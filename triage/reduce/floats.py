"""Floating-point constants, which the reducer has to treat by their values and not by their bits."""

from functools import cache

from reference.algebra.ieee import bits_of
from reference.ir.types import Type

_PLAIN_VALUES = (0.0, 1.0, -1.0, 2.0, -0.0, 0.5, float("inf"), float("-inf"), float("nan"))


@cache
def plain_lanes(type_: Type) -> tuple[int, ...]:
    """From the plainest on."""
    return tuple(bits_of(type_.format, value) for value in _PLAIN_VALUES)
