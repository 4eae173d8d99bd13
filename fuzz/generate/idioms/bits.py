"""Rotating, counting, testing, masking and moving bits."""

from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.term import Term
from reference.ir.opcodes import OPCODES, SHIFTS


def rotate(ops: Operands) -> Term:
    low, mask = ops.pick(ops.x, ops.x, ops.y), ops.w - 1
    return ops.either(
        lambda: (ops.x << ops.s).op(ops.word("or or add xor"), low >> (ops.w - ops.s)),
        lambda: (ops.x << (ops.n & mask)) | (low >> (-ops.n & mask)),
        lambda: (ops.x >> (ops.n & mask)) | (low << ((ops.w - ops.n) & mask)),
        lambda: (
            (ops.x << ops.n)
            | ((low >> 1) >> ops.either(lambda: ops.n ^ mask, lambda: mask - ops.n, lambda: ~ops.n & mask))
        ),
        lambda: ops.when(ops.n, "eq", 0, ops.x, (ops.x << ops.n) | (low >> (ops.w - ops.n))),
        lambda: (ops.x << ops.n).op(ops.word("or add"), low >> (ops.w - ops.n)),
    )


def narrow_rotate(ops: Operands) -> Term:
    wide, n = ops.x.zext(ops.wide), (ops.n & (ops.w - 1)).zext(ops.wide)
    return ((wide << n) | (wide >> ops.either(lambda: ops.w - n, lambda: -n & (ops.w - 1)))).trunc(ops.w)


def _amount(ops: Operands) -> Term:
    return ops.either(
        lambda: ops.n,
        lambda: ops.n,
        lambda: ops.number(ops.expressions.numbers.amount(ops.w)),
        lambda: ops.constant(),
        lambda: ops.pick(0, ops.w) - ops.n,
        lambda: ops.n.op(ops.word("and urem add xor or"), ops.pick(ops.w, ops.w - 1)),
    )


def _funnel(ops: Operands, of: Term) -> Term:
    other = ops.either(lambda: of, lambda: of, lambda: ops.y, lambda: ops.number(0), lambda: ops.number(-1))
    high, low = ops.choices.shuffled([of, other])
    return high.op(ops.any_word("fshl fshr"), low, _amount(ops))


def funnel_in_context(ops: Operands) -> Term:
    funnel = _funnel(ops, ops.x)
    return ops.either(
        lambda: funnel,
        lambda: _funnel(ops, funnel),
        lambda: funnel.cmp(
            ops.word("eq ne"), ops.either(lambda: ops.number(ops.pick(0, -1)), lambda: _funnel(ops, ops.y))
        ),
        lambda: funnel.op(
            ops.word("or and xor"), ops.either(lambda: _funnel(ops, ops.z), lambda: _shift(ops, ops.anything()))
        ),
        lambda: (funnel | _shift(ops, ops.anything())).cmp(ops.word("eq ne"), 0),
        lambda: ops.when(ops.n, "eq", 0, ops.anything(), funnel),
    )


def _count(ops: Operands, of: Term) -> Term:
    return of.op(ops.any_word("ctlz cttz ctlz cttz ctpop"))


def _lowest_bits(ops: Operands) -> Term:
    x = ops.x
    return ops.either(lambda: x & -x, lambda: x & (x + -1), lambda: x ^ (x + -1), lambda: ~x & (x + -1), lambda: x | -x)


def count_bits(ops: Operands) -> Term:
    counted = ops.either(
        lambda: ops.x,
        lambda: ops.x,
        lambda: _lowest_bits(ops),
        lambda: _shift(ops, ops.anything()),
        lambda: ops.x.op(ops.word("abs bitreverse bswap")),
        lambda: ops.x.op(ops.word("or xor add and"), ops.pick(-1, 1, ops.c)),
        ops.narrow,
    )
    count = _count(ops, counted)
    result = ops.either(
        lambda: count,
        lambda: count.op(ops.word("xor and umin add"), ops.pick(ops.w - 1, ops.w - 1, ops.w, ops.c)),
        lambda: ops.pick(ops.w, ops.w - 1) - count,
        lambda: count >> max(ops.w.bit_length() - ops.pick(1, 1, 0), 0),
        lambda: ops.anything().op(ops.word("shl lshr"), count),
    )
    return ops.either(
        lambda: result,
        lambda: ops.when(ops.pick(ops.x, counted), "eq", 0, ops.pick(ops.w, ops.w, 0, -1, ops.w - 1), result),
        lambda: result.cmp(ops.predicate(), ops.pick(0, 1, 2, ops.w, ops.w - 1, ops.s)),
    )


def index_of_bit(ops: Operands) -> Term:
    """One count written with another."""
    lowest = ops.either(lambda: ops.x & -ops.x, lambda: _lowest_bits(ops))
    top, count = ops.pick(ops.w - 1, ops.w), lowest.op(ops.word("ctlz ctpop cttz"))
    index = ops.either(lambda: count ^ top, lambda: top - count, lambda: count)
    return ops.either(lambda: index, lambda: ops.when(ops.x, "eq", 0, ops.pick(ops.w, -1, 0), index))


def round_to_power(ops: Operands) -> Term:
    zeros = ops.pick(ops.x + -1, ops.x, ops.x + ops.c, ops.c - ops.x, ops.x >> 1, ~ops.x).op("ctlz")
    power = 1 << ops.pick(ops.w - zeros, ops.w - zeros, zeros ^ (ops.w - 1))
    return ops.when(ops.pick(ops.x, ops.x + -1), ops.word("ugt ugt ne ult sgt"), ops.pick(1, 1, 0, 2), power, 1)


def is_power(ops: Operands) -> Term:
    few = ops.either(
        lambda: ops.x.op("ctpop").cmp(ops.word("ult eq ugt ne"), ops.pick(1, 2)),
        lambda: _lowest_bits(ops).cmp(ops.word("eq ne ult uge"), ops.pick(0, ops.x)),
    )
    return ops.logic(*ops.choices.shuffled([few, ops.x.cmp(ops.word("eq ne"), 0)]))


def _bit_test(ops: Operands) -> Term:
    return ops.either(
        lambda: (ops.x & (1 << ops.s)).cmp(ops.word("eq ne"), ops.pick(0, 0, 1 << ops.s)),
        lambda: (ops.x & (1 << ops.n)).cmp(ops.word("eq ne"), 0),
        lambda: (ops.x >> ops.pick(ops.n, ops.s)).trunc(1),
        lambda: (ops.x & ops.anything()).cmp(ops.word("eq ne"), ops.pick(0, ops.c, ops.y)),
        lambda: ops.x.cmp(*ops.pick(("slt", 0), ("sgt", -1), ("ult", 1 << ops.s))),
        lambda: ops.x.trunc(1),
    )


def select_on_bit(ops: Operands) -> Term:
    base = ops.pick(ops.x, ops.y)
    changed = base.op(ops.word("or or xor and add shl sub"), ops.pick(1 << ops.s, 1 << ops.t, ~(1 << ops.s), ops.c))
    other = ops.either(lambda: base, lambda: base, ops.constant, lambda: base & ~(1 << ops.s))
    return _bit_test(ops).select(*ops.choices.shuffled([changed, other]))


def bits_as_numbers(ops: Operands) -> Term:
    """Logic on bit tests, with one of them or both kept as 0 or 1 of the full width."""
    bit = ops.either(lambda: _shift(ops, ops.x) & 1, lambda: ops.x & 1, lambda: _bit_test(ops).zext(ops.w))
    return ops.either(
        lambda: _bit_test(ops).select(*ops.choices.shuffled([bit, ops.number(ops.pick(1, 0))])),
        lambda: bit.op(ops.any_word("and or xor add"), _shift(ops, ops.x) & 1),
    )


def demanded_bits(ops: Operands) -> Term:
    """Part of the result is thrown away, so that known bits of the operands stop mattering."""
    op = ops.any_word("fshl fshr fshl abs bswap ctlz smin umax add sub mul shl lshr ashr or sshl.sat usub.sat")
    first = ops.partly_known(ops.type)
    rest = [
        ops.either(lambda: first, ops.constant, lambda: ops.partly_known(ops.type))
        for _ in range(OPCODES[op].arity - 1)
    ]
    if op in (*SHIFTS, "fshl", "fshr", "sshl.sat"):
        rest[-1] = ops.number(ops.s)
    whole = ops.with_poison_flags(op, first, *rest)
    return ops.either(lambda: whole.trunc(ops.half), lambda: whole & ops.constant(), lambda: _shift(ops, whole))


def _shift(ops: Operands, of: Term) -> Term:
    return of.op(ops.any_word("shl lshr ashr"), ops.any_of(ops.n, ops.n, ops.s, ops.t))


def _low_mask(ops: Operands) -> Term:
    return ops.either(
        lambda: (1 << ops.n) + -1, lambda: ~(-1 << ops.n), lambda: -1 >> ops.n, lambda: -1 >> (ops.w - ops.n)
    )


def masked_merge(ops: Operands) -> Term:
    mask = ops.either(lambda: ops.z, lambda: ops.b.sext(ops.w), lambda: ops.n.ashr(ops.w - 1), lambda: _low_mask(ops))
    return ops.either(
        lambda: (ops.x & mask).op(ops.word("or or xor add"), ops.y & ~mask),
        lambda: ((ops.x ^ ops.y) & mask) ^ ops.pick(ops.x, ops.y),
        lambda: (ops.x | mask) & (ops.y | ~mask),
        lambda: (ops.x & ops.c) | (_shift(ops, ops.y) & ~ops.c),
    )


def boolean_algebra(ops: Operands) -> Term:
    def tree(depth: int) -> Term:
        if depth == 0:
            node = ops.choices.one_of(ops.x, ops.y, ops.x, ops.y, ops.z)
        else:
            node = tree(depth - 1).op(ops.any_word("and or xor and or xor add sub"), tree(ops.choices.below(depth)))
        return ~node if ops.choices.chance(0.25) else node

    return tree(2)


def swap_bytes(ops: Operands) -> Term:
    step = ops.pick(8, 8, 4, 1) % ops.w or 1
    mask = sum(((1 << step) - 1) << start for start in range(0, ops.w, 2 * step))
    return ops.either(
        lambda: ((ops.x & mask) << step) | ((ops.x >> step) & mask),
        lambda: ((ops.x << step) & ~mask) | ((ops.x & ~mask) >> step),
        lambda: (
            ops.x.op(order := ops.word("bswap bitreverse")).op(ops.binary(), ops.pick(ops.s, step, ops.y)).op(order)
        ),
        lambda: _shift(ops, ops.either(lambda: ops.x, ops.narrow).op(ops.word("bswap bitreverse"))).trunc(
            ops.pick(ops.w, ops.half)
        ),
    )


def shift_wide_and_narrow(ops: Operands) -> Term:
    wide = ops.extend(ops.x, ops.wide)
    amount = ops.either(lambda: ops.n.zext(ops.wide), lambda: wide.like(ops.expressions.numbers.amount(ops.wide)))
    return wide.op(ops.any_word("shl lshr ashr"), amount).trunc(ops.pick(ops.w, ops.w, ops.half))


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
    "two_bit_tests": lambda ops: ops.logic(_bit_test(ops), _bit_test(ops)),
    "shift_of_shift": lambda ops: _shift(ops, _shift(ops, ops.x)),
    "shift_through": lambda ops: _shift(ops, _shift(ops, ops.anything()).op(ops.binary(), ops.anything())),
    "shifts_joined": lambda ops: _shift(ops, ops.anything()).op(ops.binary(), _shift(ops, ops.anything())),
    "shift_compared": lambda ops: _shift(ops, ops.anything()).cmp(
        ops.predicate(), ops.pick(ops.c, ops.x, _shift(ops, ops.y))
    ),
    "shift_by_sum": lambda ops: ops.anything().op(ops.word("shl lshr ashr"), _amount(ops)),
    "bit_field": lambda ops: (
        _shift(ops, ops.x) & ops.either(lambda: _low_mask(ops), lambda: ops.number((1 << ops.t) - 1))
    ),
    "mask_compared": lambda ops: (ops.x & _low_mask(ops)).cmp(ops.predicate(), ops.pick(ops.x, 0)),
    "shift_narrowed": lambda ops: (
        _shift(ops, ops.x).trunc(ops.half).op(ops.word("shl lshr ashr and"), ops.s % ops.half)
    ),
    "guarded_shift": lambda ops: ops.when(
        ops.n, "ult", ops.pick(ops.w, ops.w, ops.s), _shift(ops, ops.x), ops.pick(0, 0, -1, ops.y)
    ),
    "saturating_shift": lambda ops: (
        ops.anything().op(ops.word("ushl.sat sshl.sat"), ops.pick(ops.n, ops.s)).op(ops.binary(), ops.c)
    ),
}
