"""Magnitudes, limits, overflow, wide products and division."""

from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.term import Term


def magnitude(k: Operands) -> Term:
    sign = k.x.ashr(k.w - 1)
    return k.either(
        lambda: (k.x ^ sign) - sign,
        lambda: (k.x + sign) ^ sign,
        lambda: k.x * (sign | 1),
        lambda: k.x.op(k.word("smax smin umin umax"), -k.x),
        lambda: k.when(k.x, k.word("slt sgt"), k.pick(0, -1, 1), *k.choices.shuffled([k.x, -k.x])),
        lambda: k.x.op(k.binary(), k.anything()).op("abs"),
    )


def extended_difference(k: Operands) -> Term:
    gap = k.narrow() - k.narrow()
    return magnitude(Operands(k.expressions, k.type, gap))


def difference(k: Operands) -> Term:
    x, y, sign = k.x, k.y, k.signed
    return k.either(
        lambda: k.when(x, sign + k.word("gt lt ge"), y, x - y, k.either(lambda: y - x, lambda: -(x - y))),
        lambda: k.when(x - y, k.word("slt sgt"), k.pick(0, -1), y - x, x - y),
        lambda: x.op(f"{sign}max", y) - x.op(f"{sign}min", y),
        lambda: x.op("usub.sat", y).op(k.word("or add"), y.op("usub.sat", x)),
        lambda: (k.extend(x, k.wide) - k.extend(y, k.wide)).op("abs").trunc(k.pick(k.w, k.wide)),
        lambda: x.op("sub", y, flags="nsw").op("abs"),
    )


def _limits(k: Operands, bits: int) -> tuple[int, int]:
    half = 1 << (bits - 1)
    return k.pick((-half, half - 1), (-half, half - 1), (0, 2 * half - 1), (0, half - 1), (k.c, k.d))


def _clamped(k: Operands, value: Term, bits: int) -> Term:
    low, high = _limits(k, bits)
    return k.either(
        lambda: value.op("smax", low).op(k.word("smin smin umin"), high),
        lambda: value.op("smin", high).op("smax", low),
        lambda: value.op("umin", high),
        lambda: value.cmp("slt", low).select(low, value.cmp(k.word("sgt ugt"), high).select(high, value)),
        lambda: (
            (value + -low).cmp("ult", high - low + 1).select(value, value.cmp("slt", 0).select(value.like(low), high))
        ),
    )


def saturate(k: Operands) -> Term:
    x, y = k.x, k.y
    return k.either(
        lambda: k.when(x + y, "ult", k.pick(x, y), -1, x + y),
        lambda: k.when(x, k.word("ugt uge"), ~y, -1, x + y),
        lambda: k.when(x, k.word("ugt uge sgt"), y, x - y, 0),
        lambda: k.when(x, k.word("ugt ult sgt slt"), k.c, x + k.pick(-k.c, ~k.c, k.d), k.pick(0, -1, k.sign - 1)),
        lambda: x.op(k.word("umax smax umin"), y) - k.pick(x, y),
        lambda: x.op("umin", ~y) + y,
        lambda: _clamped(k, k.extend(x, k.wide).op(k.word("add sub mul"), k.extend(y, k.wide)), k.w).trunc(k.w),
    )


def overflow_check(k: Operands) -> Term:
    result, overflowed = k.x.overflowing(k.signed + k.any_word("add sub mul"), k.y)
    test = k.pick(k.x, k.y, result).cmp(k.word("slt sgt eq ne ult"), k.pick(0, 0, -1, k.x))
    return k.either(
        lambda: overflowed.select(k.pick(0, -1, k.c), result),
        lambda: overflowed.select(
            test.select(k.number(k.pick(k.sign, k.sign - 1)), k.pick(k.sign, k.sign - 1)), result
        ),
        lambda: overflowed.select(result.ashr(k.w - 1) ^ k.sign, result),
        lambda: k.logic(*k.choices.shuffled([overflowed, test])),
        lambda: k.pick(result, k.z).op(k.word("add sub"), k.extend(overflowed, k.w)),
        lambda: overflowed | result.overflowing(k.signed + k.word("add sub"), k.b.zext(k.w))[1],
    )


def overflow_by_hand(k: Operands) -> Term:
    wide = k.extend(k.x, k.wide).op(k.word("add mul sub"), k.extend(k.y, k.wide))
    return k.either(
        lambda: (wide + k.pick(0, k.sign)).cmp(k.word("ugt ult"), 2 * k.sign - k.pick(0, 1)),
        lambda: (k.x * k.y).op(f"{k.signed}div", k.x).cmp(k.word("eq ne"), k.y),
        lambda: k.number(-1).op("udiv", k.x).cmp(k.word("ult uge"), k.y),
        lambda: k.z.op(k.word("add sub"), k.extend((k.x + k.y).cmp("ult", k.x), k.w)),
    )


def average(k: Operands) -> Term:
    shift = "ashr" if k.signed == "s" else "lshr"
    return k.either(
        lambda: (k.x & k.y) + (k.x ^ k.y).op(shift, 1),
        lambda: (k.x | k.y) - (k.x ^ k.y).op(shift, 1),
        lambda: (k.extend(k.x, k.wide) + k.extend(k.y, k.wide) + k.pick(0, 1)).op(k.word("lshr ashr"), 1).trunc(k.w),
        lambda: (k.x + k.pick(k.y, (1 << k.s) >> 1)).op(shift, k.pick(1, k.s)).trunc(k.pick(k.w, k.half)),
    )


def wide_product(k: Operands) -> Term:
    left = k.extend(k.x, k.wide)
    right = k.either(
        lambda: k.extend(k.y, k.wide),
        lambda: k.y.resize(k.wide, k.word("zext sext")),
        lambda: k.expressions.constant(left.type),
    )
    product = left * right
    product = k.either(lambda: product, lambda: product, lambda: product + (k.sign >> k.pick(0, 1)))
    high = product.op(k.word("lshr ashr"), k.pick(k.w, k.w, k.w - 1, k.w + 1, k.w + k.s, k.s) % k.wide)
    return k.either(lambda: high, lambda: high, lambda: _clamped(k, high, k.w)).trunc(k.pick(k.w, k.w, k.wide))


def divide_products(k: Operands) -> Term:
    promise = "nsw" if k.signed == "s" else "nuw"
    left, right = (_scaled(k, k.pick(promise, promise, "nsw nuw", "nsw", "nuw", "")) for _ in range(2))
    return left.op(k.signed + k.any_word("div rem"), right)


def _scaled(k: Operands, flags: str) -> Term:
    return k.either(
        lambda: k.x.op("mul", k.any_of(k.y, k.z, k.c, k.d), flags=flags),
        lambda: k.x.op("shl", k.any_of(k.n, k.s, k.t), flags=flags),
        lambda: k.constant().op("shl", k.x, flags=flags),
        k.anything,
    )


def remainder_by_hand(k: Operands) -> Term:
    divisor = k.either(k.constant, lambda: k.y, lambda: k.number(1 << k.s))
    quotient, rest = k.x.op(f"{k.signed}div", divisor), k.x.op(f"{k.signed}rem", divisor)
    return k.either(
        lambda: k.x - quotient * divisor,
        lambda: quotient * k.pick(divisor, k.c) + rest,
        lambda: k.when(rest, "slt", 0, rest + divisor, rest),
        lambda: rest.cmp(k.predicate(), k.pick(0, 0, k.c)),
        lambda: quotient.cmp(k.predicate(), k.c),
        lambda: quotient + k.extend(rest.cmp(k.word("ne slt"), 0), k.w),
    )


def extremes(k: Operands) -> Term:
    def part() -> Term:
        return k.either(k.anything, lambda: ~k.x, lambda: k.anything().op(k.word("add sub shl"), k.anything()), pick)

    def pick() -> Term:
        return k.anything().op(k.signed + k.any_word("min max"), k.anything())

    outer = part().op(k.pick(k.signed, k.signed, "s", "u") + k.any_word("min max"), part())
    return k.either(lambda: outer, lambda: outer.cmp(k.predicate(), k.anything()), lambda: outer - part())


def distribute(k: Operands) -> Term:
    inner = k.binary()
    return k.x.op(inner, k.anything()).op(k.binary(), k.anything().op(k.pick(inner, inner, k.binary()), k.anything()))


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
    "clamp": lambda k: _clamped(k, k.x, k.half).trunc(k.pick(k.w, k.half)),
    "widen_operate_narrow": lambda k: k.extend(k.x, k.wide).op(k.binary(), k.extend(k.y, k.wide)).trunc(k.w),
    "operate_on_extended": lambda k: k.narrow().op(k.binary(), k.either(k.narrow, k.constant, lambda: k.x)),
    "accumulate": lambda k: k.x.op(k.word("add sub"), k.narrow() * k.either(k.narrow, k.constant)),
    "negated": lambda k: k.pick(0, 0, -1, k.c) - k.expressions.grow(k.type, 2),
    "with_condition": lambda k: k.anything().op(k.binary(), k.extend(k.b, k.w)),
}
