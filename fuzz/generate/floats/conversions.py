"""Conversions, which a fold may drop or move only where they are exact."""

from fuzz.generate.floats.expressions import ROUNDINGS
from fuzz.generate.floats.operands import FloatOperands, by_name
from fuzz.generate.term import Term


def _to_integer(ops: FloatOperands, value: Term) -> Term:
    return ops.expressions.to_integer(value, ops.pick(ops.integer, ops.expressions.integer_like(ops.type)))


def one_conversion(ops: FloatOperands) -> Term:
    return ops.either(ops.from_integer, lambda: _to_integer(ops, ops.x), lambda: ops.x.convert(ops.other))


def round_trip(ops: FloatOperands) -> Term:
    return ops.either(
        lambda: _to_integer(ops, ops.from_integer()),
        lambda: _to_integer(ops, ops.x).convert(ops.pick(ops.type, ops.other), signed=ops.signed == "s"),
        lambda: ops.from_integer().convert(ops.other),
        lambda: _to_integer(ops, ops.extended(ops.other)),
        lambda: ops.extended(ops.other).convert(ops.pick(ops.other, ops.expressions.other_format(ops.type))),
    )


def resized_integer(ops: FloatOperands) -> Term:
    bits, extension = ops.expressions.integer_like(ops.type).bits, ops.any_word("zext sext")
    return ops.either(
        lambda: ops.value(ops.integer).resize(bits, extension).convert(ops.type, signed=ops.signed == "s"),
        lambda: ops.partly_known(ops.integer).convert(ops.type, signed=ops.signed == "s"),
        lambda: _to_integer(ops, ops.x).resize(bits, extension),
        lambda: ops.expressions.wrap(_to_integer(ops, ops.resigned(ops.x))),
    )


def integer_arithmetic(ops: FloatOperands) -> Term:
    """A fold does this on the integers if no step can round, overflow or give a negative zero."""

    def small() -> Term:
        whole = ops.either(lambda: ops.partly_known(ops.integer), lambda: ops.value(ops.integer) & ops.pick(15, 255))
        return whole.convert(ops.type, signed=ops.choices.chance(0.5))

    other = ops.either(small, ops.from_integer, lambda: ops.real(1.0, -1.0, 0.0, -0.0, 7.0, -128.0), ops.constant)
    result = ops.in_any_order(ops.any_word("fadd fsub fmul fadd fmul fdiv minnum maximum"), small(), other)
    return ops.either(lambda: result, lambda: result, lambda: _to_integer(ops, result))


def compare_converted(ops: FloatOperands) -> Term:
    return ops.either(
        lambda: ops.from_integer().cmp(ops.predicate(), ops.either(ops.constant, ops.from_integer)),
        lambda: ops.from_integer().cmp(ops.predicate(), 2.0 ** (ops.integer.bits - ops.choices.below(2))),
        lambda: ops.extended(ops.other).cmp(ops.predicate(), ops.either(ops.constant, lambda: ops.extended(ops.other))),
        lambda: ops.expressions.test(ops.resigned(ops.extended(ops.other))),
    )


def computed_in_another_format(ops: FloatOperands) -> Term:
    def operand() -> Term:
        third = ops.expressions.other_format(ops.type)
        return ops.either(lambda: ops.extended(ops.pick(ops.other, third)), ops.constant, ops.from_integer)

    first = ops.pick(ops.extended(ops.other), ops.x)
    result = ops.either(
        lambda: ops.in_any_order(ops.binary(), first, operand()),
        lambda: ops.in_any_order(ops.binary(), first, ops.extended(ops.other)),
        lambda: first.op(ops.unary()),
        lambda: first.op(ops.any_word("fma fmuladd"), operand(), operand()),
        lambda: ops.select(ops.b, first, ops.anything()),
    )
    return ops.pick(result.convert(ops.other), result)


def select_of_converted(ops: FloatOperands) -> Term:
    source = ops.value(ops.pick(ops.other, ops.integer))
    limit = ops.expressions.operand(source.type, 0)
    order = ops.ordering() if source.type.kind == "float" else f"{ops.signed}lt"
    if ops.choices.chance(0.4):
        number = ops.pick(1.0, 0.0, -0.0, 100.0)
        limit, converted = source.like(number), ops.x.like(number)
    else:
        converted = limit.convert(ops.type, signed=ops.signed == "s")
    return ops.select(source.cmp(order, limit), source.convert(ops.type, signed=ops.signed == "s"), converted)


def saturated(ops: FloatOperands) -> Term:
    bits, signed = ops.pick(8, 16, 32, 1, 7), ops.signed == "s"
    low, high = (-(1 << bits - 1), (1 << bits - 1) - 1) if signed else (0, (1 << bits) - 1)
    whole = ops.type.with_bits(ops.pick(32, 64))
    clamped = ops.either(
        lambda: ops.x.convert(whole).op("smin", high).op("smax", low),
        lambda: ops.x.convert(whole, signed=False).op("umin", high),
        lambda: ops.x.op("maxnum", low).op("minnum", high).convert(whole, signed=signed),
        lambda: ops.x.cmp(ops.word("uno ult ogt"), 0.0).select(0, ops.x.convert(whole, signed=signed)),
    )
    return ops.pick(clamped.trunc(bits), clamped)


def fixed_point(ops: FloatOperands) -> Term:
    scale = 2.0 ** ops.pick(4, 1, 8, 15, 16, 31, 32, 64, -1)
    return ops.either(
        lambda: _to_integer(ops, ops.x * scale),
        lambda: ops.from_integer() / scale,
        lambda: ops.from_integer() * (1 / scale),
        lambda: _to_integer(ops, ops.x.op(ops.choices.pick(ROUNDINGS))),
    )


def converted_condition(ops: FloatOperands) -> Term:
    bit = ops.either(lambda: ops.b, lambda: ops.b.resize(ops.integer.bits, ops.any_word("zext sext")))
    return ops.in_any_order(ops.word("fmul fadd fsub fdiv"), bit.convert(ops.type, signed=ops.signed == "s"), ops.y)


IDIOMS = by_name(
    one_conversion,
    round_trip,
    resized_integer,
    integer_arithmetic,
    compare_converted,
    computed_in_another_format,
    select_of_converted,
    saturated,
    fixed_point,
    converted_condition,
)
