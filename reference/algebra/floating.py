"""Floating-point formulas. Each gives a number, or the preferred NaN for whichever NaN the operation may return."""

from collections.abc import Callable
from enum import Enum
from typing import NamedTuple

from reference.algebra.bits import Bits, Freedom
from reference.algebra.formats import Format, Primitive, fneg
from reference.algebra.formulas import FLOAT_PREDICATES

# Scaling by this power of two takes every number of every format out of range.
_MAX_SCALE = 4096


class Flush(Enum):
    """What becomes of a subnormal, as `denormal-fp-math` spells it."""

    NEVER = "ieee"
    PRESERVE_SIGN = "preserve-sign"
    POSITIVE_ZERO = "positive-zero"
    DYNAMIC = "dynamic"


class Denormals(NamedTuple):
    results: Flush = Flush.NEVER
    operands: Flush = Flush.NEVER


class FloatRules(NamedTuple):
    """One reading of the LangRef, and the environment. By default an operation has the freedom of every reading."""

    nsz_spares_result: bool = False
    minnum_orders_zeros: bool = False
    minnum_ignores_signalling: bool = False
    canonicalize_quiets: bool = False
    always_flushes: bool = False
    empty_reduction_keeps_bits: bool = False
    # Some machines make NaNs with payloads of their own, and up to LLVM 17 the LangRef promised nothing of them.
    any_payload: bool = False
    # A concrete run takes the first of each choice. This makes that the other sign, for a NaN and under `nsz`.
    other_signs_first: bool = False
    denormals: Denormals = Denormals()
    single_denormals: Denormals = Denormals()


class Context(NamedTuple):
    """What a formula needs beside its operands. `source` and `result` are one format unless it converts."""

    source: Format
    result: Format
    width: int
    lanes: int
    rules: FloatRules

    def choice(self, freedom: Freedom, like: Bits, width: int = 1) -> Bits:
        return like.algebra.choice(freedom, width, self.lanes)

    def compute(self, op: str, *operands: Bits) -> Bits:
        return operands[0].algebra.compute(Primitive(op, self.result, self.source), operands)

    def unless_nan(self, number: Bits, *operands: Bits, invalid: Bits | None = None) -> Bits:
        """`number`, but NaN where an operand is one or the operation is invalid."""
        is_nan = number.algebra.truth(False) if invalid is None else invalid
        for operand in operands:
            is_nan |= self.source.is_nan(operand)
        return is_nan.choose(number.like(self.result.preferred_nan), number)


def _signed(magnitude: Bits, negative: Bits) -> Bits:
    """Computing on magnitudes lets Z3 see that a fold which only moves a sign leaves the arithmetic alone."""
    size = magnitude & (magnitude.sign_bit - 1)
    return negative.choose(fneg(size), size)


def fadd(c: Context, a: Bits, b: Bits) -> Bits:
    invalid = c.source.is_infinite(a) & a.eq(fneg(b))
    return c.unless_nan(c.compute("add", a, b), a, b, invalid=invalid)


def fsub(c: Context, a: Bits, b: Bits) -> Bits:
    return fadd(c, a, fneg(b))


def _zero_times_infinity(f: Format, a: Bits, b: Bits) -> Bits:
    return (f.is_zero(a) & f.is_infinite(b)) | (f.is_infinite(a) & f.is_zero(b))


def fmul(c: Context, a: Bits, b: Bits) -> Bits:
    f = c.source
    product = _signed(c.compute("mul", f.magnitude(a), f.magnitude(b)), a.negative() ^ b.negative())
    return c.unless_nan(product, a, b, invalid=_zero_times_infinity(f, a, b))


def fdiv(c: Context, a: Bits, b: Bits) -> Bits:
    f = c.source
    quotient = _signed(c.compute("div", f.magnitude(a), f.magnitude(b)), a.negative() ^ b.negative())
    invalid = (f.is_zero(a) & f.is_zero(b)) | (f.is_infinite(a) & f.is_infinite(b))
    return c.unless_nan(quotient, a, b, invalid=invalid)


def frem(c: Context, a: Bits, b: Bits) -> Bits:
    f = c.source
    x, y = f.magnitude(a), f.magnitude(b)
    # Z3 is not told how to compute a remainder, so the easy cases are spelled out for it.
    remainder = x.ult(y).choose(x, x.eq(y).choose(x.like(0), c.compute("rem", x, y)))
    return c.unless_nan(_signed(remainder, a.negative()), a, b, invalid=f.is_infinite(a) | f.is_zero(b))


def fma(c: Context, a: Bits, b: Bits, addend: Bits) -> Bits:
    f, negative = c.source, a.negative() ^ b.negative()
    infinite_product = f.is_infinite(a) | f.is_infinite(b)
    cancels = infinite_product & f.is_infinite(addend) & (negative ^ addend.negative())
    fused = c.compute("fma", a, b, addend)
    return c.unless_nan(fused, a, b, addend, invalid=_zero_times_infinity(f, a, b) | cancels)


def fmuladd(c: Context, a: Bits, b: Bits, addend: Bits) -> Bits:
    return c.choice(Freedom.ROUNDING, a).choose(fadd(c, fmul(c, a, b), addend), fma(c, a, b, addend))


def sqrt(c: Context, a: Bits) -> Bits:
    root = _signed(c.compute("sqrt", c.source.magnitude(a)), a.negative())
    return c.unless_nan(root, a, invalid=a.negative() & ~c.source.is_zero(a))


def symmetric(op: str) -> Callable[[Context, Bits], Bits]:
    """The formula for a primitive that treats both signs alike."""
    return lambda c, a: c.unless_nan(_signed(c.compute(op, c.source.magnitude(a)), a.negative()), a)


def directed(op: str) -> Callable[[Context, Bits], Bits]:
    return lambda c, a: c.unless_nan(c.compute(op, a), a)


def canonicalize(c: Context, a: Bits) -> Bits:
    return c.unless_nan(a, a)


def ldexp(c: Context, a: Bits, exponent: Bits) -> Bits:
    wide = exponent.sext(max(exponent.width, 16))
    low, high = wide.like(-_MAX_SCALE), wide.like(_MAX_SCALE)
    clamped = wide.slt(low).choose(low, high.slt(wide).choose(high, wide)).resize(16)
    return c.unless_nan(_signed(c.compute("ldexp", c.source.magnitude(a), clamped), a.negative()), a)


def _rank(a: Bits) -> Bits:
    """An unsigned integer that orders numbers as they are ordered, with -0 below +0."""
    return a.negative().choose(~a, a | a.sign_bit)


def fcmp(c: Context, a: Bits, b: Bits, predicate: str) -> Bits:
    f = c.source
    both_zero = f.is_zero(a) & f.is_zero(b)
    x, y = _rank(a), _rank(b)
    accepted = FLOAT_PREDICATES.index(predicate)
    ordered = a.algebra.truth(False)
    for position, outcome in enumerate((a.eq(b) | both_zero, y.ult(x) & ~both_zero, x.ult(y) & ~both_zero)):
        if accepted >> position & 1:
            ordered |= outcome
    return (f.is_nan(a) | f.is_nan(b)).choose(a.algebra.truth(accepted >= 8), ordered)


def _extreme(a: Bits, b: Bits, *, largest: bool) -> Bits:
    less = _rank(a).ult(_rank(b))
    return less.choose(b, a) if largest else less.choose(a, b)


def minimum(c: Context, a: Bits, b: Bits, *, largest: bool = False) -> Bits:
    return c.unless_nan(_extreme(a, b, largest=largest), a, b)


def minimumnum(c: Context, a: Bits, b: Bits, *, largest: bool = False) -> Bits:
    is_nan = c.source.is_nan
    return is_nan(a).choose(c.unless_nan(b, b), is_nan(b).choose(a, _extreme(a, b, largest=largest)))


def minnum(c: Context, a: Bits, b: Bits, *, largest: bool = False) -> Bits:
    """What a signalling NaN does to it is up to the caller, since that needs the operands' own bits."""
    result = minimumnum(c, a, b, largest=largest)
    if c.rules.minnum_orders_zeros:
        return result
    both_zero = c.source.is_zero(a) & c.source.is_zero(b)
    return both_zero.choose(c.choice(Freedom.ZERO_SIGN, a).choose(a, b), result)


def uitofp(c: Context, a: Bits) -> Bits:
    return c.compute("from_unsigned", a.resize(max(a.width, 2)))


def sitofp(c: Context, a: Bits) -> Bits:
    return _signed(uitofp(c, a.negative().choose(-a, a)), a.negative())


def to_integer(c: Context, a: Bits) -> Bits:
    """The number without its fraction, modulo two to the result's width."""
    f = c.source
    width = max(c.width, f.width)
    size = f.magnitude(a).resize(width)
    exponent, significand = size.lshr(f.fraction_bits), size & (f.smallest_normal - 1) | f.smallest_normal
    point = exponent.like(f.bias + f.fraction_bits)
    whole = exponent.ult(point).choose(significand.lshr(point - exponent), significand << (exponent - point))
    return a.negative().choose(-whole, whole).resize(c.width)


def _fits(c: Context, a: Bits, *, signed: bool) -> Bits:
    """Whether the number without its fraction is an integer of the result's type."""
    f = c.source
    size = f.magnitude(a)
    if not signed:
        return size.ult(a.negative().choose(a.like(f.power_of_two(0)), a.like(f.power_of_two(c.width))))
    # The lowest integer is minus this power, and any number less than one beyond that is cut back to it.
    power = f.power_of_two(c.width - 1)
    beyond = min(power + (1 << max(f.fraction_bits - (c.width - 1), 0)), f.infinity)
    return size.ult(a.negative().choose(a.like(beyond), a.like(power)))


def out_of_range(c: Context, a: Bits, *, signed: bool) -> Bits:
    return ~_fits(c, a, signed=signed)


def to_integer_saturating(c: Context, a: Bits, *, signed: bool) -> Bits:
    whole = to_integer(c, a)
    lowest = whole.like(whole.sign_bit if signed else 0)
    limit = c.source.is_nan(a).choose(whole.like(0), a.negative().choose(lowest, ~lowest))
    return _fits(c, a, signed=signed).choose(whole, limit)


def to_nearest_integer(c: Context, a: Bits, *, rounding: str) -> Bits:
    """`lrint` and `lround` give any integer, and no poison, for a number that is out of range."""
    rounded = symmetric(rounding)(c._replace(result=c.source), a)
    anything = c.choice(Freedom.ANY_VALUE, a, c.width)
    return _fits(c, rounded, signed=True).choose(to_integer(c, rounded), anything)
