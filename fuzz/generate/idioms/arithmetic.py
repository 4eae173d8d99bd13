"""Magnitudes, limits, overflow, wide products and division."""

from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.term import Term


def magnitude(ops: Operands) -> Term:
    sign = ops.x.ashr(ops.w - 1)
    return ops.either(
        lambda: (ops.x ^ sign) - sign,
        lambda: (ops.x + sign) ^ sign,
        lambda: ops.x * (sign | 1),
        lambda: ops.x.op(ops.word("smax smin umin umax"), -ops.x),
        lambda: ops.when(ops.x, ops.word("slt sgt"), ops.pick(0, -1, 1), *ops.choices.shuffled([ops.x, -ops.x])),
        lambda: ops.x.op(ops.binary(), ops.anything()).op("abs"),
    )


def extended_difference(ops: Operands) -> Term:
    gap = ops.narrow() - ops.narrow()
    return magnitude(Operands(ops.expressions, ops.type, gap))


def difference(ops: Operands) -> Term:
    x, y, sign = ops.x, ops.y, ops.signed
    return ops.either(
        lambda: ops.when(x, sign + ops.word("gt lt ge"), y, x - y, ops.either(lambda: y - x, lambda: -(x - y))),
        lambda: ops.when(x - y, ops.word("slt sgt"), ops.pick(0, -1), y - x, x - y),
        lambda: x.op(f"{sign}max", y) - x.op(f"{sign}min", y),
        lambda: x.op("usub.sat", y).op(ops.word("or add"), y.op("usub.sat", x)),
        lambda: (ops.extend(x, ops.wide) - ops.extend(y, ops.wide)).op("abs").trunc(ops.pick(ops.w, ops.wide)),
        lambda: x.op("sub", y, flags="nsw").op("abs"),
    )


def _limits(ops: Operands, bits: int) -> tuple[int, int]:
    half = 1 << (bits - 1)
    return ops.pick((-half, half - 1), (-half, half - 1), (0, 2 * half - 1), (0, half - 1), (ops.c, ops.d))


def _clamped(ops: Operands, value: Term, bits: int) -> Term:
    low, high = _limits(ops, bits)
    return ops.either(
        lambda: value.op("smax", low).op(ops.word("smin smin umin"), high),
        lambda: value.op("smin", high).op("smax", low),
        lambda: value.op("umin", high),
        lambda: value.cmp("slt", low).select(low, value.cmp(ops.word("sgt ugt"), high).select(high, value)),
        lambda: (
            (value + -low).cmp("ult", high - low + 1).select(value, value.cmp("slt", 0).select(value.like(low), high))
        ),
    )


def saturate(ops: Operands) -> Term:
    x, y = ops.x, ops.y
    return ops.either(
        lambda: ops.when(x + y, "ult", ops.pick(x, y), -1, x + y),
        lambda: ops.when(x, ops.word("ugt uge"), ~y, -1, x + y),
        lambda: ops.when(x, ops.word("ugt uge sgt"), y, x - y, 0),
        lambda: ops.when(
            x, ops.word("ugt ult sgt slt"), ops.c, x + ops.pick(-ops.c, ~ops.c, ops.d), ops.pick(0, -1, ops.sign - 1)
        ),
        lambda: x.op(ops.word("umax smax umin"), y) - ops.pick(x, y),
        lambda: x.op("umin", ~y) + y,
        lambda: _clamped(
            ops, ops.extend(x, ops.wide).op(ops.word("add sub mul"), ops.extend(y, ops.wide)), ops.w
        ).trunc(ops.w),
    )


def overflow_check(ops: Operands) -> Term:
    result, overflowed = ops.x.overflowing(ops.signed + ops.any_word("add sub mul"), ops.y)
    test = ops.pick(ops.x, ops.y, result).cmp(ops.word("slt sgt eq ne ult"), ops.pick(0, 0, -1, ops.x))
    return ops.either(
        lambda: overflowed.select(ops.pick(0, -1, ops.c), result),
        lambda: overflowed.select(
            test.select(ops.number(ops.pick(ops.sign, ops.sign - 1)), ops.pick(ops.sign, ops.sign - 1)), result
        ),
        lambda: overflowed.select(result.ashr(ops.w - 1) ^ ops.sign, result),
        lambda: ops.logic(*ops.choices.shuffled([overflowed, test])),
        lambda: ops.pick(result, ops.z).op(ops.word("add sub"), ops.extend(overflowed, ops.w)),
        lambda: overflowed | result.overflowing(ops.signed + ops.word("add sub"), ops.b.zext(ops.w))[1],
    )


def overflow_by_hand(ops: Operands) -> Term:
    wide = ops.extend(ops.x, ops.wide).op(ops.word("add mul sub"), ops.extend(ops.y, ops.wide))
    return ops.either(
        lambda: (wide + ops.pick(0, ops.sign)).cmp(ops.word("ugt ult"), 2 * ops.sign - ops.pick(0, 1)),
        lambda: (ops.x * ops.y).op(f"{ops.signed}div", ops.x).cmp(ops.word("eq ne"), ops.y),
        lambda: ops.number(-1).op("udiv", ops.x).cmp(ops.word("ult uge"), ops.y),
        lambda: ops.z.op(ops.word("add sub"), ops.extend((ops.x + ops.y).cmp("ult", ops.x), ops.w)),
    )


def average(ops: Operands) -> Term:
    shift = "ashr" if ops.signed == "s" else "lshr"
    return ops.either(
        lambda: (ops.x & ops.y) + (ops.x ^ ops.y).op(shift, 1),
        lambda: (ops.x | ops.y) - (ops.x ^ ops.y).op(shift, 1),
        lambda: (
            (ops.extend(ops.x, ops.wide) + ops.extend(ops.y, ops.wide) + ops.pick(0, 1))
            .op(ops.word("lshr ashr"), 1)
            .trunc(ops.w)
        ),
        lambda: (
            (ops.x + ops.pick(ops.y, (1 << ops.s) >> 1)).op(shift, ops.pick(1, ops.s)).trunc(ops.pick(ops.w, ops.half))
        ),
    )


def wide_product(ops: Operands) -> Term:
    left = ops.extend(ops.x, ops.wide)
    right = ops.either(
        lambda: ops.extend(ops.y, ops.wide),
        lambda: ops.y.resize(ops.wide, ops.word("zext sext")),
        lambda: ops.expressions.constant(left.type),
    )
    product = left * right
    product = ops.either(lambda: product, lambda: product, lambda: product + (ops.sign >> ops.pick(0, 1)))
    high = product.op(
        ops.word("lshr ashr"), ops.pick(ops.w, ops.w, ops.w - 1, ops.w + 1, ops.w + ops.s, ops.s) % ops.wide
    )
    return ops.either(lambda: high, lambda: high, lambda: _clamped(ops, high, ops.w)).trunc(
        ops.pick(ops.w, ops.w, ops.wide)
    )


def divide_products(ops: Operands) -> Term:
    no_wrap = "nsw" if ops.signed == "s" else "nuw"
    left, right = (_scaled(ops, ops.pick(no_wrap, no_wrap, "nsw nuw", "nsw", "nuw", "")) for _ in range(2))
    return left.op(ops.signed + ops.any_word("div rem"), right)


def _scaled(ops: Operands, flags: str) -> Term:
    return ops.either(
        lambda: ops.x.op("mul", ops.any_of(ops.y, ops.z, ops.c, ops.d), flags=flags),
        lambda: ops.x.op("shl", ops.any_of(ops.n, ops.s, ops.t), flags=flags),
        lambda: ops.constant().op("shl", ops.x, flags=flags),
        ops.anything,
    )


def remainder_by_hand(ops: Operands) -> Term:
    divisor = ops.either(ops.constant, lambda: ops.y, lambda: ops.number(1 << ops.s))
    quotient, rest = ops.x.op(f"{ops.signed}div", divisor), ops.x.op(f"{ops.signed}rem", divisor)
    return ops.either(
        lambda: ops.x - quotient * divisor,
        lambda: quotient * ops.pick(divisor, ops.c) + rest,
        lambda: ops.when(rest, "slt", 0, rest + divisor, rest),
        lambda: rest.cmp(ops.predicate(), ops.pick(0, 0, ops.c)),
        lambda: quotient.cmp(ops.predicate(), ops.c),
        lambda: quotient + ops.extend(rest.cmp(ops.word("ne slt"), 0), ops.w),
    )


def extremes(ops: Operands) -> Term:
    def part() -> Term:
        return ops.either(
            ops.anything, lambda: ~ops.x, lambda: ops.anything().op(ops.word("add sub shl"), ops.anything()), pick
        )

    def pick() -> Term:
        return ops.anything().op(ops.signed + ops.any_word("min max"), ops.anything())

    outer = part().op(ops.pick(ops.signed, ops.signed, "s", "u") + ops.any_word("min max"), part())
    return ops.either(lambda: outer, lambda: outer.cmp(ops.predicate(), ops.anything()), lambda: outer - part())


def distribute(ops: Operands) -> Term:
    inner = ops.binary()
    return ops.x.op(inner, ops.anything()).op(
        ops.binary(), ops.anything().op(ops.pick(inner, inner, ops.binary()), ops.anything())
    )


IDIOMS: dict[str, Idiom] = {
    **{
        idiom.__name__: idiom
        for idiom in (
            magnitude,
            difference,
            extended_difference,
            saturate,
            overflow_check,
            overflow_by_hand,
            average,
            wide_product,
            remainder_by_hand,
            extremes,
            distribute,
            divide_products,
        )
    },
    "clamp": lambda ops: _clamped(ops, ops.x, ops.half).trunc(ops.pick(ops.w, ops.half)),
    "widen_operate_narrow": lambda ops: (
        ops.extend(ops.x, ops.wide).op(ops.binary(), ops.extend(ops.y, ops.wide)).trunc(ops.w)
    ),
    "operate_on_extended": lambda ops: ops.narrow().op(
        ops.binary(), ops.either(ops.narrow, ops.constant, lambda: ops.x)
    ),
    "accumulate": lambda ops: ops.x.op(ops.word("add sub"), ops.narrow() * ops.either(ops.narrow, ops.constant)),
    "negated": lambda ops: ops.pick(0, 0, -1, ops.c) - ops.expressions.grow(ops.type, 2),
    "with_condition": lambda ops: ops.anything().op(ops.binary(), ops.extend(ops.b, ops.w)),
}
