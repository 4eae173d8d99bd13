"""Shapes of so many instructions that growing an expression does not come upon them. Only `idioms` has them."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms.operands import Operands
from fuzz.generate.term import Term


def logic_of_three(ops: Operands) -> Term:
    """Two terms over the same three values, with `and` and `or` in dual places."""
    inner, outer = ops.choices.one_of(("or", "and"), ("and", "or"))
    values = [ops.x, ops.n, ops.value(ops.type)]

    def term() -> Term:
        a, b, c = ops.choices.shuffled(values)
        return ops.either(
            lambda: (~a.op(inner, b)).op(outer, c),
            lambda: (~a.op(inner, b)).op(outer, c),
            lambda: (~a).op(outer, b).op(outer, c),
            lambda: ~a.op(inner, b),
            lambda: ~a.op(inner, b).op(inner, c),
            lambda: ~(a ^ b).op(inner, c),
            lambda: (a ^ b).op(ops.word("and or"), ~c),
        )

    return term().op(ops.pick(inner, outer, "xor"), term())


def tests_of_masks(ops: Operands) -> Term:
    """The constants come from a few bits, so that the masks overlap and contain each other."""
    shift = ops.choices.one_of(0, 0, max(ops.w - 4, 0))

    def test() -> Term:
        mask = ops.choices.between(1, 15)
        wanted = ops.choices.one_of(0, mask, mask & ops.choices.below(16))
        return ops.either(
            lambda: (ops.x & (mask << shift)).cmp(ops.any_word("eq ne"), wanted << shift),
            lambda: (ops.x & (mask << shift)).cmp(ops.any_word("eq ne"), wanted << shift),
            lambda: ops.x.cmp(ops.any_word("ult ult ugt slt sgt"), 1 << ops.choices.between(shift, shift + 3)),
        )

    return ops.logic(test(), test())


def wide_product_overflows(ops: Operands) -> Term:
    product = ops.x.zext(ops.wide) * ops.n.zext(ops.wide)
    if ops.choices.chance(0.5):
        ops.expressions.builder.use(ops.either(lambda: product.trunc(ops.w), lambda: product & ops.type.ones).operand)
    return ops.either(
        lambda: product.cmp(ops.word("ugt uge"), ops.type.ones), lambda: product.cmp(ops.word("ult ule"), 1 << ops.w)
    )


def interpolation(ops: Operands) -> Term:
    first, second, part, whole = (ops.value(ops.type).zext(ops.wide) for _ in range(4))
    whole = ops.pick(whole.like(ops.type.ones), whole)
    rest = ops.either(lambda: whole.op("sub", part, flags="nuw"), lambda: part ^ ops.type.ones)
    mixed = first * rest + second * part
    return ops.either(lambda: mixed >> ops.w, lambda: mixed.cmp("ugt", ops.type.ones**2))


def high_bits_extended(ops: Operands) -> Term:
    """The top `n` bits of a value, with their sign."""
    spare = ops.w - ops.n
    high = ops.x.op(ops.word("lshr ashr"), spare)
    sign = ops.either(lambda: ops.number(1) << ops.n, lambda: ops.number(-1) << ops.n)
    return ops.either(
        lambda: (high << (ops.w - ops.n)).ashr(spare),
        lambda: high.op(ops.any_word("add sub or"), ops.when(ops.x, "slt", 0, sign, 0)),
    )


def square_of_a_sum(ops: Operands) -> Term:
    a, b = ops.x, ops.n
    return ops.either(
        lambda: a * a + ((a << 1) + b) * b,
        lambda: ops.either(lambda: (a * b) << 1, lambda: (a << 1) * b) + (a * a + b * b),
    )


def compared_clamp(ops: Operands) -> Term:
    low, high = sorted((ops.s, ops.t + 1))
    clamped = ops.x.op(f"{ops.signed}max", low).op(f"{ops.signed}min", high)
    return ops.either(lambda: clamped.cmp(ops.word("eq ne"), ops.x), lambda: ops.expressions.wrap(clamped))


def power_of_two(ops: Operands) -> Term:
    def power(depth: int) -> Term:
        if not depth:
            return ops.either(lambda: 1 << ops.value(ops.type), lambda: ops.sign >> ops.n, lambda: ops.n & -ops.n)
        inner = power(depth - 1)
        return ops.either(
            lambda: inner.op(ops.any_word("mul and add umin umax smin smax"), power(0)),
            lambda: ops.with_poison_flags(ops.any_word("shl lshr udiv"), inner, ops.y),
            lambda: inner.op(ops.any_word("bitreverse bswap freeze")),
            lambda: inner.op("fshl", inner, ops.y),
            lambda: ops.b.select(inner, power(0)),
            lambda: inner + (inner & ops.y),
        )

    made = power(ops.choices.between(0, 2))
    return ops.either(
        lambda: ops.x.op(ops.any_word("urem udiv srem sdiv mul"), made),
        lambda: made.op(ops.any_word("ctpop cttz ctlz")),
        lambda: (ops.x & made).cmp(ops.word("eq ne"), made),
    )


_IDIOMS = (
    *(logic_of_three, tests_of_masks, power_of_two) * 3,
    *(wide_product_overflows, interpolation, high_bits_extended, square_of_a_sum, compared_clamp),
)


def build(expressions: Expressions) -> Term:
    choices = expressions.choices
    return choices.pick(_IDIOMS)(Operands(expressions, choices.pick(expressions.swarm.types)))
