"""Scalar formulas that are too long for a row of the opcode table."""

from collections.abc import Callable, Iterator

from reference.algebra.bits import Bits


def too_far(a: Bits, amount: Bits) -> Bits:
    return ~amount.ult(a.width) if a.width > 1 else amount


def magnitude(a: Bits) -> Bits:
    return a.negative().choose(-a, a)


def sdiv(a: Bits, b: Bits) -> Bits:
    quotient = magnitude(a).udiv(magnitude(b))
    return (a.negative() ^ b.negative()).choose(-quotient, quotient)


def srem(a: Bits, b: Bits) -> Bits:
    remainder = magnitude(a).urem(magnitude(b))
    return a.negative().choose(-remainder, remainder)


def uadd_overflows(a: Bits, b: Bits) -> Bits:
    return (a + b).ult(a)


def sadd_overflows(a: Bits, b: Bits) -> Bits:
    return ((a ^ (a + b)) & (b ^ (a + b))).negative()


def ssub_overflows(a: Bits, b: Bits) -> Bits:
    return ((a ^ b) & (a ^ (a - b))).negative()


def umul_overflows(a: Bits, b: Bits) -> Bits:
    return (a.resize(2 * a.width) * b.resize(2 * a.width)).lshr(a.width).ne(0)


def smul_overflows(a: Bits, b: Bits) -> Bits:
    product = a.sext(2 * a.width) * b.sext(2 * a.width)
    return product.resize(a.width).sext(2 * a.width).ne(product)


def ushl_overflows(a: Bits, b: Bits) -> Bits:
    return (a << b).lshr(b).ne(a)


def sshl_overflows(a: Bits, b: Bits) -> Bits:
    return (a << b).ashr(b).ne(a)


def shifts_out_ones(a: Bits, b: Bits) -> Bits:
    return (a.lshr(b) << b).ne(a)


def signed_limit(a: Bits) -> Bits:
    """The value that a signed operation on `a` saturates to."""
    return a.negative().choose(a.like(a.sign_bit), a.like(a.sign_bit - 1))


def with_overflow(result: Bits, overflow: Bits) -> Bits:
    """A pair is held as one number, with the overflow bit on top."""
    width = result.width + 1
    return result.resize(width) | (overflow.resize(width) << result.width)


def _modulo_width(amount: Bits) -> Bits:
    width = amount.width
    return amount & (width - 1) if width & (width - 1) == 0 else amount.urem(width)


def fshl(high: Bits, low: Bits, amount: Bits) -> Bits:
    amount = _modulo_width(amount)
    return (high << amount) | low.lshr(amount.like(high.width) - amount)


def fshr(high: Bits, low: Bits, amount: Bits) -> Bits:
    amount = _modulo_width(amount)
    return (high << (amount.like(high.width) - amount)) | low.lshr(amount)


def _steps(width: int, first: int = 1) -> Iterator[int]:
    while first < width:
        yield first
        first *= 2


def _low_halves(step: int, width: int) -> int:
    return sum(((1 << step) - 1) << start for start in range(0, width, 2 * step))


def ctpop(a: Bits) -> Bits:
    for step in _steps(a.width):
        halves = _low_halves(step, a.width)
        a = (a & halves) + (a.lshr(step) & halves)
    return a


def _count_zeros(a: Bits, away: Callable[[Bits, int], Bits], toward: Callable[[Bits, int], Bits]) -> Bits:
    count, rest = a.like(0), a
    for step in reversed(list(_steps(a.width))):
        empty = away(rest, a.width - step).eq(0)
        count = empty.choose(count | step, count)
        rest = empty.choose(toward(rest, step), rest)
    return a.eq(0).choose(a.like(a.width), count)


def ctlz(a: Bits) -> Bits:
    return _count_zeros(a, Bits.lshr, Bits.__lshift__)


def cttz(a: Bits) -> Bits:
    return _count_zeros(a, Bits.__lshift__, Bits.lshr)


def reverse(a: Bits, unit: int) -> Bits:
    """The `unit`-bit pieces of each lane in the opposite order."""
    each = a.width // unit
    order = [index - 2 * (index % each) + each - 1 for index in range(a.count * each)]
    return a.regroup(unit).take(order).regroup(a.width)


def clmul(a: Bits, b: Bits) -> Bits:
    product = a.like(0)
    for place in range(a.width):
        product ^= b.lshr(place).resize(1).choose(a << place, a.like(0))
    return product


def three_way(less: Bits, greater: Bits, width: int) -> Bits:
    return greater.resize(width) - less.resize(width)


INTEGER_PREDICATES: dict[str, Callable[[Bits, Bits], Bits]] = {
    "eq": Bits.eq,
    "ne": Bits.ne,
    "ult": Bits.ult,
    "ugt": lambda a, b: b.ult(a),
    "ule": lambda a, b: ~b.ult(a),
    "uge": lambda a, b: ~a.ult(b),
    "slt": Bits.slt,
    "sgt": lambda a, b: b.slt(a),
    "sle": lambda a, b: ~b.slt(a),
    "sge": lambda a, b: ~a.slt(b),
}

# A predicate's position has a bit for each outcome it accepts: equal, greater, less, unordered.
FLOAT_PREDICATES = (
    "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une",
    "true",
)  # fmt: skip
