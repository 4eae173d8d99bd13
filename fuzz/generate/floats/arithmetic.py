"""Arithmetic, whose laws hold only for some constants or under some flags."""

from fuzz.generate.floats.operands import FloatOperands, by_name
from fuzz.generate.term import Term


def with_constant(ops: FloatOperands) -> Term:
    constant = ops.either(ops.zero, ops.constant, lambda: ops.real(1.0, -1.0, 2.0, 0.5, float("inf"), float("nan")))
    return ops.in_any_order(ops.binary(), ops.either(lambda: ops.x, lambda: ops.resigned(ops.x)), constant)


def two_operations(ops: FloatOperands) -> Term:
    op = ops.binary()
    inner = ops.in_any_order(op, ops.x, ops.pick(ops.k, ops.y))
    return ops.in_any_order(ops.pick(op, ops.arithmetic(), ops.arithmetic()), inner, ops.anything())


def common_factor(ops: FloatOperands) -> Term:
    op = ops.arithmetic()
    left, right = (ops.in_any_order(op, each, ops.z) for each in (ops.x, ops.y))
    return left.op(ops.binary(), right)


def two_functions(ops: FloatOperands) -> Term:
    op = ops.unary()
    inner = ops.either(lambda: ops.x, lambda: ops.x * ops.x, ops.from_integer).op(op)
    return ops.either(
        lambda: inner.op(ops.unary()),
        lambda: inner.op(ops.binary(), ops.pick(inner, ops.y.op(op))),
        lambda: ops.in_any_order(ops.arithmetic(), inner, ops.anything()),
    )


def multiply_add(ops: FloatOperands) -> Term:
    def operand() -> Term:
        return ops.either(lambda: ops.resigned(ops.anything()), lambda: ops.real(1.0, -1.0, 0.0, -0.0), lambda: ops.y)

    first, second, third = ops.choices.shuffled([ops.resigned(ops.x), operand(), operand()])
    result = ops.either(
        lambda: first.op("fma", second, third),
        lambda: first.op("fmuladd", second, third),
        lambda: ops.in_any_order(ops.any_word("fadd fsub"), ops.resigned(first * second), third),
    )
    return ops.either(lambda: result, lambda: ops.negated(result))


def scaled(ops: FloatOperands) -> Term:
    whole, ldexp = ops.type.with_bits(32), ops.expressions.ldexp
    format_ = ops.type.format

    def exponent() -> Term:
        edge = ops.pick(1, 0, -1, format_.bias, -format_.bias, 2 * format_.bias + format_.precision, 2**31 - 1)
        return ops.either(
            lambda: ops.value(whole),
            lambda: ops.value(whole).like(edge),
            lambda: ops.b.resize(32, ops.any_word("zext sext")),
            lambda: ops.b.select(ops.value(whole), 0),
        )

    once = ldexp(ops.pick(ops.x, ops.k), exponent())
    return ops.either(lambda: once, lambda: ldexp(once, exponent()), lambda: ops.expressions.wrap(once))


def by_power_of_two(ops: FloatOperands) -> Term:
    """Back ends do this on the exponent's bits, or without a division."""
    power = (ops.pick(1, 2, 4) << ops.value(ops.integer)).convert(ops.type, signed=ops.signed == "s")
    return ops.either(
        lambda: ops.pick(ops.k, ops.x).op(ops.word("fmul fdiv frem"), power),
        lambda: ops.x.op(ops.any_word("frem fdiv"), ops.real(2.0, 1.0, 0.5, -4.0, 2.0**ops.type.format.bias)),
    )


IDIOMS = by_name(with_constant, two_operations, common_factor, two_functions, multiply_add, scaled, by_power_of_two)
