"""Fixed-point products and quotients, in lanes wide enough to hold them exactly."""

from typing import NamedTuple

from reference.algebra import formulas
from reference.algebra.bits import Bits


class Exact(NamedTuple):
    """The nearest results below and above the true one, as signed numbers. They are equal if nothing is lost."""

    down: Bits
    up: Bits


def _widened(a: Bits, *, signed: bool) -> Bits:
    width = 2 * a.width + 2
    return a.sext(width) if signed else a.resize(width)


def product(a: Bits, b: Bits, scale: int, *, signed: bool) -> Exact:
    whole = _widened(a, signed=signed) * _widened(b, signed=signed)
    return Exact(whole.ashr(scale), (whole + ((1 << scale) - 1)).ashr(scale))


def quotient(a: Bits, b: Bits, scale: int, *, signed: bool) -> Exact:
    dividend, divisor = _widened(a, signed=signed) << scale, _widened(b, signed=signed)
    toward_zero = formulas.sdiv(dividend, divisor)
    inexact, negative = formulas.srem(dividend, divisor).ne(0), dividend.negative() ^ divisor.negative()
    down = toward_zero - (inexact & negative).resize(dividend.width)
    return Exact(down, down + inexact.resize(dividend.width))


def clamped(wide: Bits, width: int, *, signed: bool) -> Bits:
    """The nearest number that fits in `width` bits, still in wide lanes."""
    low = wide.like(-(1 << (width - 1)) if signed else 0)
    high = low + ((1 << width) - 1)
    return wide.slt(low).choose(low, high.slt(wide).choose(high, wide))
