"""Rotating, counting, testing, masking and moving bits."""

from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.term import Term
from reference.ir.opcodes import OPCODES, SHIFTS


def rotate(k: Operands) -> Term:
    low, mask = k.pick(k.x, k.x, k.y), k.w - 1
    return k.either(
        lambda: (k.x << k.s).op(k.word("or or add xor"), low >> (k.w - k.s)),
        lambda: (k.x << (k.n & mask)) | (low >> (-k.n & mask)),
        lambda: (k.x >> (k.n & mask)) | (low << ((k.w - k.n) & mask)),
        lambda: (k.x << k.n) | ((low >> 1) >> k.either(lambda: k.n ^ mask, lambda: mask - k.n, lambda: ~k.n & mask)),
        lambda: k.when(k.n, "eq", 0, k.x, (k.x << k.n) | (low >> (k.w - k.n))),
        lambda: (k.x << k.n).op(k.word("or add"), low >> (k.w - k.n)),
    )


def narrow_rotate(k: Operands) -> Term:
    wide, n = k.x.zext(k.wide), (k.n & (k.w - 1)).zext(k.wide)
    return ((wide << n) | (wide >> k.either(lambda: k.w - n, lambda: -n & (k.w - 1)))).trunc(k.w)


def _amount(k: Operands) -> Term:
    return k.either(
        lambda: k.n,
        lambda: k.n,
        lambda: k.number(k.expressions.numbers.amount(k.w)),
        lambda: k.constant(),
        lambda: k.pick(0, k.w) - k.n,
        lambda: k.n.op(k.word("and urem add xor or"), k.pick(k.w, k.w - 1)),
    )


def _funnel(k: Operands, of: Term) -> Term:
    other = k.either(lambda: of, lambda: of, lambda: k.y, lambda: k.number(0), lambda: k.number(-1))
    high, low = k.choices.shuffled([of, other])
    return high.op(k.any_word("fshl fshr"), low, _amount(k))


def funnel_in_context(k: Operands) -> Term:
    funnel = _funnel(k, k.x)
    return k.either(
        lambda: funnel,
        lambda: _funnel(k, funnel),
        lambda: funnel.cmp(k.word("eq ne"), k.either(lambda: k.number(k.pick(0, -1)), lambda: _funnel(k, k.y))),
        lambda: funnel.op(k.word("or and xor"), k.either(lambda: _funnel(k, k.z), lambda: _shift(k, k.anything()))),
        lambda: (funnel | _shift(k, k.anything())).cmp(k.word("eq ne"), 0),
        lambda: k.when(k.n, "eq", 0, k.anything(), funnel),
    )


def _count(k: Operands, of: Term) -> Term:
    return of.op(k.any_word("ctlz cttz ctlz cttz ctpop"))


def _lowest_bits(k: Operands) -> Term:
    x = k.x
    return k.either(lambda: x & -x, lambda: x & (x + -1), lambda: x ^ (x + -1), lambda: ~x & (x + -1), lambda: x | -x)


def count_bits(k: Operands) -> Term:
    counted = k.either(
        lambda: k.x,
        lambda: k.x,
        lambda: _lowest_bits(k),
        lambda: _shift(k, k.anything()),
        lambda: k.x.op(k.word("abs bitreverse bswap")),
        lambda: k.x.op(k.word("or xor add and"), k.pick(-1, 1, k.c)),
        k.narrow,
    )
    count = _count(k, counted)
    result = k.either(
        lambda: count,
        lambda: count.op(k.word("xor and umin add"), k.pick(k.w - 1, k.w - 1, k.w, k.c)),
        lambda: k.pick(k.w, k.w - 1) - count,
        lambda: count >> max(k.w.bit_length() - k.pick(1, 1, 0), 0),
        lambda: k.anything().op(k.word("shl lshr"), count),
    )
    return k.either(
        lambda: result,
        lambda: k.when(k.pick(k.x, counted), "eq", 0, k.pick(k.w, k.w, 0, -1, k.w - 1), result),
        lambda: result.cmp(k.predicate(), k.pick(0, 1, 2, k.w, k.w - 1, k.s)),
    )


def index_of_bit(k: Operands) -> Term:
    """One count written with another."""
    lowest = k.either(lambda: k.x & -k.x, lambda: _lowest_bits(k))
    top, count = k.pick(k.w - 1, k.w), lowest.op(k.word("ctlz ctpop cttz"))
    index = k.either(lambda: count ^ top, lambda: top - count, lambda: count)
    return k.either(lambda: index, lambda: k.when(k.x, "eq", 0, k.pick(k.w, -1, 0), index))


def round_to_power(k: Operands) -> Term:
    zeros = k.pick(k.x + -1, k.x, k.x + k.c, k.c - k.x, k.x >> 1, ~k.x).op("ctlz")
    power = 1 << k.pick(k.w - zeros, k.w - zeros, zeros ^ (k.w - 1))
    return k.when(k.pick(k.x, k.x + -1), k.word("ugt ugt ne ult sgt"), k.pick(1, 1, 0, 2), power, 1)


def is_power(k: Operands) -> Term:
    few = k.either(
        lambda: k.x.op("ctpop").cmp(k.word("ult eq ugt ne"), k.pick(1, 2)),
        lambda: _lowest_bits(k).cmp(k.word("eq ne ult uge"), k.pick(0, k.x)),
    )
    return k.logic(*k.choices.shuffled([few, k.x.cmp(k.word("eq ne"), 0)]))


def _bit_test(k: Operands) -> Term:
    return k.either(
        lambda: (k.x & (1 << k.s)).cmp(k.word("eq ne"), k.pick(0, 0, 1 << k.s)),
        lambda: (k.x & (1 << k.n)).cmp(k.word("eq ne"), 0),
        lambda: (k.x >> k.pick(k.n, k.s)).trunc(1),
        lambda: (k.x & k.anything()).cmp(k.word("eq ne"), k.pick(0, k.c, k.y)),
        lambda: k.x.cmp(*k.pick(("slt", 0), ("sgt", -1), ("ult", 1 << k.s))),
        lambda: k.x.trunc(1),
    )


def select_on_bit(k: Operands) -> Term:
    base = k.pick(k.x, k.y)
    changed = base.op(k.word("or or xor and add shl sub"), k.pick(1 << k.s, 1 << k.t, ~(1 << k.s), k.c))
    other = k.either(lambda: base, lambda: base, k.constant, lambda: base & ~(1 << k.s))
    return _bit_test(k).select(*k.choices.shuffled([changed, other]))


def bits_as_numbers(k: Operands) -> Term:
    """Logic on bit tests, with one of them or both kept as 0 or 1 of the full width."""
    bit = k.either(lambda: _shift(k, k.x) & 1, lambda: k.x & 1, lambda: _bit_test(k).zext(k.w))
    return k.either(
        lambda: _bit_test(k).select(*k.choices.shuffled([bit, k.number(k.pick(1, 0))])),
        lambda: bit.op(k.any_word("and or xor add"), _shift(k, k.x) & 1),
    )


def demanded_bits(k: Operands) -> Term:
    """Part of the result is thrown away, so that known bits of the operands stop mattering."""
    op = k.any_word("fshl fshr fshl abs bswap ctlz smin umax add sub mul shl lshr ashr or sshl.sat usub.sat")
    first = k.partly_known(k.type)
    rest = [k.either(lambda: first, k.constant, lambda: k.partly_known(k.type)) for _ in range(OPCODES[op].arity - 1)]
    if op in (*SHIFTS, "fshl", "fshr", "sshl.sat"):
        rest[-1] = k.number(k.s)
    whole = k.promised(op, first, *rest)
    return k.either(lambda: whole.trunc(k.half), lambda: whole & k.constant(), lambda: _shift(k, whole))


def _shift(k: Operands, of: Term) -> Term:
    return of.op(k.any_word("shl lshr ashr"), k.any_of(k.n, k.n, k.s, k.t))


def _low_mask(k: Operands) -> Term:
    return k.either(lambda: (1 << k.n) + -1, lambda: ~(-1 << k.n), lambda: -1 >> k.n, lambda: -1 >> (k.w - k.n))


def masked_merge(k: Operands) -> Term:
    mask = k.either(lambda: k.z, lambda: k.b.sext(k.w), lambda: k.n.ashr(k.w - 1), lambda: _low_mask(k))
    return k.either(
        lambda: (k.x & mask).op(k.word("or or xor add"), k.y & ~mask),
        lambda: ((k.x ^ k.y) & mask) ^ k.pick(k.x, k.y),
        lambda: (k.x | mask) & (k.y | ~mask),
        lambda: (k.x & k.c) | (_shift(k, k.y) & ~k.c),
    )


def boolean_algebra(k: Operands) -> Term:
    def tree(depth: int) -> Term:
        if depth == 0:
            node = k.choices.one_of(k.x, k.y, k.x, k.y, k.z)
        else:
            node = tree(depth - 1).op(k.any_word("and or xor and or xor add sub"), tree(k.choices.below(depth)))
        return ~node if k.choices.chance(0.25) else node

    return tree(2)


def swap_bytes(k: Operands) -> Term:
    step = k.pick(8, 8, 4, 1) % k.w or 1
    mask = sum(((1 << step) - 1) << start for start in range(0, k.w, 2 * step))
    return k.either(
        lambda: ((k.x & mask) << step) | ((k.x >> step) & mask),
        lambda: ((k.x << step) & ~mask) | ((k.x & ~mask) >> step),
        lambda: k.x.op(order := k.word("bswap bitreverse")).op(k.binary(), k.pick(k.s, step, k.y)).op(order),
        lambda: _shift(k, k.either(lambda: k.x, k.narrow).op(k.word("bswap bitreverse"))).trunc(k.pick(k.w, k.half)),
    )


def shift_wide_and_narrow(k: Operands) -> Term:
    wide = k.extend(k.x, k.wide)
    amount = k.either(lambda: k.n.zext(k.wide), lambda: wide.like(k.expressions.numbers.amount(k.wide)))
    return wide.op(k.any_word("shl lshr ashr"), amount).trunc(k.pick(k.w, k.w, k.half))


IDIOMS: dict[str, Idiom] = {
    **{
        idiom.__name__: idiom
        for idiom in (
            rotate,
            narrow_rotate,
            funnel_in_context,
            count_bits,
            index_of_bit,
            bits_as_numbers,
            demanded_bits,
            round_to_power,
            is_power,
            select_on_bit,
            masked_merge,
            boolean_algebra,
            swap_bytes,
            shift_wide_and_narrow,
        )
    },
    "two_bit_tests": lambda k: k.logic(_bit_test(k), _bit_test(k)),
    "shift_of_shift": lambda k: _shift(k, _shift(k, k.x)),
    "shift_through": lambda k: _shift(k, _shift(k, k.anything()).op(k.binary(), k.anything())),
    "shifts_joined": lambda k: _shift(k, k.anything()).op(k.binary(), _shift(k, k.anything())),
    "shift_compared": lambda k: _shift(k, k.anything()).cmp(k.predicate(), k.pick(k.c, k.x, _shift(k, k.y))),
    "shift_by_sum": lambda k: k.anything().op(k.word("shl lshr ashr"), _amount(k)),
    "bit_field": lambda k: _shift(k, k.x) & k.either(lambda: _low_mask(k), lambda: k.number((1 << k.t) - 1)),
    "mask_compared": lambda k: (k.x & _low_mask(k)).cmp(k.predicate(), k.pick(k.x, 0)),
    "shift_narrowed": lambda k: _shift(k, k.x).trunc(k.half).op(k.word("shl lshr ashr and"), k.s % k.half),
    "guarded_shift": lambda k: k.when(k.n, "ult", k.pick(k.w, k.w, k.s), _shift(k, k.x), k.pick(0, 0, -1, k.y)),
    "saturating_shift": lambda k: k.anything().op(k.word("ushl.sat sshl.sat"), k.pick(k.n, k.s)).op(k.binary(), k.c),
}
