"""What the machines' own vector instructions do to one lane. Unlike LLVM's shifts, these take any amount."""

from reference.algebra import formulas
from reference.algebra.bits import Bits


def extended(a: Bits, width: int, *, signed: bool) -> Bits:
    return a.sext(width) if signed else a.resize(width)


def _limited(amount: Bits, a: Bits) -> Bits:
    """An unsigned amount of any width as a lane like `a`. All amounts past the width do the same."""
    return amount.ult(a.width + 1).choose(amount.resize(a.width), a.like(a.width + 1))


def left(a: Bits, amount: Bits) -> Bits:
    return a << _limited(amount, a)


def right(a: Bits, amount: Bits, *, signed: bool, rounds: bool = False) -> Bits:
    """Rounding adds the last bit that was shifted out."""
    shift, amount = Bits.ashr if signed else Bits.lshr, _limited(amount, a)
    if not rounds:
        return shift(a, amount)
    return amount.eq(0).choose(a, shift(a, amount) + (shift(a, amount - 1) & 1))


def right_toward_zero(a: Bits, amount: Bits) -> Bits:
    quotient = right(formulas.magnitude(a), amount, signed=False)
    return a.negative().choose(-quotient, quotient)


def saturating_left(a: Bits, amount: Bits, *, signed: bool) -> Bits:
    shifted = left(a, amount)
    limit = formulas.signed_limit(a) if signed else a.like(-1)
    return right(shifted, amount, signed=signed).eq(a).choose(shifted, limit)


def left_to_unsigned(a: Bits, amount: Bits) -> Bits:
    return a.negative().choose(a.like(0), saturating_left(a, amount, signed=False))


def either_way(a: Bits, amount: Bits, *, signed: bool, rounds: bool, saturates: bool) -> Bits:
    """A negative amount shifts to the right."""
    leftward = saturating_left(a, amount, signed=signed) if saturates else left(a, amount)
    return amount.negative().choose(right(a, -amount, signed=signed, rounds=rounds), leftward)


def clamped(a: Bits, width: int, *, signed: bool, to_signed: bool) -> Bits:
    """The nearest number that a narrower lane holds."""
    lowest = -(1 << (width - 1)) if to_signed else 0
    highest = lowest + (1 << width) - 1
    if signed:
        a = a.slt(lowest).choose(a.like(lowest), a)
    fits = a.slt(highest) if signed else a.ult(highest)
    return fits.choose(a, a.like(highest)).resize(width)


def narrowed(a: Bits, *, signed: bool, to_signed: bool) -> Bits:
    return clamped(a, a.width // 2, signed=signed, to_signed=to_signed)


def half_sum(a: Bits, b: Bits, *, signed: bool, rounds: bool = False) -> Bits:
    a, b = (extended(each, each.width + 1, signed=signed) for each in (a, b))
    return (a + b + int(rounds)).lshr(1).resize(a.width - 1)


def half_difference(a: Bits, b: Bits, *, signed: bool) -> Bits:
    a, b = (extended(each, each.width + 1, signed=signed) for each in (a, b))
    return (a - b).lshr(1).resize(a.width - 1)


def long_product(a: Bits, b: Bits, *, signed: bool) -> Bits:
    return extended(a, 2 * a.width, signed=signed) * extended(b, 2 * b.width, signed=signed)


def carryless_product(a: Bits, b: Bits) -> Bits:
    return formulas.clmul(a.resize(2 * a.width), b.resize(2 * b.width))


def doubled_product(a: Bits, b: Bits) -> Bits:
    product = long_product(a, b, signed=True)
    return saturating_left(product, product.like(1), signed=True)


def high_product(a: Bits, b: Bits, *, signed: bool) -> Bits:
    return long_product(a, b, signed=signed).lshr(a.width).resize(a.width)


def fractional_product(a: Bits, b: Bits, *, rounds: bool, saturates: bool) -> Bits:
    """The product of two numbers from -1 up to 1. Only that of -1 and -1 does not fit."""
    product = long_product(a, b, signed=True)
    scaled = right(product, product.like(a.width - 1), signed=True, rounds=rounds)
    return narrowed(scaled, signed=True, to_signed=True) if saturates else scaled.resize(a.width)


def dot(a: Bits, b: Bits, next_a: Bits, next_b: Bits) -> Bits:
    return long_product(a, b, signed=True) + long_product(next_a, next_b, signed=True)


def mixed_sign_dot(a: Bits, b: Bits, next_a: Bits, next_b: Bits) -> Bits:
    """The first factors are unsigned, and the sum saturates."""
    wide = 2 * a.width + 1
    total = a.resize(wide) * b.sext(wide) + next_a.resize(wide) * next_b.sext(wide)
    return clamped(total, 2 * a.width, signed=True, to_signed=True)
