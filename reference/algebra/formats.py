"""The floating-point formats, and the questions that a number's bits answer without arithmetic."""

from enum import IntFlag
from typing import NamedTuple

from reference.algebra.bits import Bits


class FloatClass(IntFlag):
    """The bits of the mask that `llvm.is.fpclass` and `nofpclass` take, under their names in the IR."""

    SNAN = 1
    QNAN = 2
    NINF = 4
    NNORM = 8
    NSUB = 16
    NZERO = 32
    PZERO = 64
    PSUB = 128
    PNORM = 256
    PINF = 512
    NAN = SNAN | QNAN
    INF = NINF | PINF
    NORM = NNORM | PNORM
    SUB = NSUB | PSUB
    ZERO = NZERO | PZERO
    ALL = NAN | INF | NORM | SUB | ZERO


class Format(NamedTuple):
    """A sign, an exponent and a fraction, from the highest bit down."""

    name: str
    exponent_bits: int
    fraction_bits: int

    @property
    def width(self) -> int:
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def precision(self) -> int:
        return self.fraction_bits + 1

    @property
    def bias(self) -> int:
        return (1 << (self.exponent_bits - 1)) - 1

    @property
    def sign_bit(self) -> int:
        return 1 << (self.width - 1)

    @property
    def smallest_normal(self) -> int:
        return 1 << self.fraction_bits

    @property
    def infinity(self) -> int:
        return self.sign_bit - self.smallest_normal

    @property
    def quiet_bit(self) -> int:
        return self.smallest_normal >> 1

    @property
    def preferred_nan(self) -> int:
        return self.infinity | self.quiet_bit

    def power_of_two(self, exponent: int) -> int:
        """The bits of a power of two that is not subnormal, or of infinity if it is too large."""
        return min((exponent + self.bias) << self.fraction_bits, self.infinity)

    def magnitude(self, a: Bits) -> Bits:
        """The absolute value, with no promise about a NaN's payload. As integers, magnitudes keep their order."""
        return fabs(a.algebra.up_to_nan(self, a))

    def is_nan(self, a: Bits) -> Bits:
        return a.like(self.infinity).ult(self.magnitude(a))

    def is_signalling(self, a: Bits) -> Bits:
        return self.is_nan(a) & (a & self.quiet_bit).eq(0)

    def is_infinite(self, a: Bits) -> Bits:
        return self.magnitude(a).eq(self.infinity)

    def is_zero(self, a: Bits) -> Bits:
        return self.magnitude(a).eq(0)

    def is_subnormal(self, a: Bits) -> Bits:
        return self.magnitude(a).ult(self.smallest_normal) & ~self.is_zero(a)

    def is_normal(self, a: Bits) -> Bits:
        return self.magnitude(a).ult(self.infinity) & ~self.magnitude(a).ult(self.smallest_normal)

    def is_negative(self, a: Bits) -> Bits:
        """The sign of a number. What it gives for a NaN means nothing."""
        return a.algebra.up_to_nan(self, a).negative()

    def is_in(self, a: Bits, classes: int) -> Bits:
        """Where both halves of a class are asked for, the answer does not depend on the bit that parts them."""
        halves = (
            (self.is_nan, self.is_signalling, FloatClass.SNAN, FloatClass.QNAN),
            (self.is_infinite, self.is_negative, FloatClass.NINF, FloatClass.PINF),
            (self.is_normal, self.is_negative, FloatClass.NNORM, FloatClass.PNORM),
            (self.is_subnormal, self.is_negative, FloatClass.NSUB, FloatClass.PSUB),
            (self.is_zero, self.is_negative, FloatClass.NZERO, FloatClass.PZERO),
        )
        found = a.algebra.truth(False)
        for in_class, in_first_half, first, second in halves:
            if classes & first and classes & second:
                found |= in_class(a)
            elif classes & first:
                found |= in_class(a) & in_first_half(a)
            elif classes & second:
                found |= in_class(a) & ~in_first_half(a)
        return found


HALF = Format("half", 5, 10)
BFLOAT = Format("bfloat", 8, 7)
SINGLE = Format("float", 8, 23)
DOUBLE = Format("double", 11, 52)
FORMATS = (HALF, BFLOAT, SINGLE, DOUBLE)


class Primitive(NamedTuple):
    """An operation that rounds, which each algebra takes from a library. No rule reads a NaN from its result.

    `op` is `add`, `mul`, `div`, `rem`, `fma`, `sqrt`, `ldexp` (by a 16-bit exponent), one of the five roundings to an
    integer, `convert` (from `source`) or `from_unsigned`.
    """

    op: str
    result: Format
    source: Format


# These may exchange their first two operands.
COMMUTATIVE_PRIMITIVES = frozenset({"add", "mul", "fma"})


def fabs(a: Bits) -> Bits:
    return a & (a.sign_bit - 1)


def fneg(a: Bits) -> Bits:
    return a ^ a.sign_bit


def copysign(a: Bits, sign: Bits) -> Bits:
    return sign.negative().choose(fneg(fabs(a)), fabs(a))
