"""Idioms that move a sign, which a zero and a NaN have too."""

from fuzz.generate.floats.expressions import bits_of, sign_test
from fuzz.generate.floats.operands import FloatOperands, by_name
from fuzz.generate.term import Term


def operation_on_signs(ops: FloatOperands) -> Term:
    return ops.in_any_order(ops.binary(), ops.resigned(ops.x), ops.resigned(ops.pick(ops.y, ops.x, ops.k)))


def sign_of_operation(ops: FloatOperands) -> Term:
    inner = ops.either(
        lambda: ops.in_any_order(ops.binary(), ops.x, ops.anything()),
        lambda: operation_on_signs(ops),
        lambda: ops.expressions.arithmetic(ops.resigned(ops.x), 0),
        lambda: ops.resigned(ops.value(ops.other)).convert(ops.type),
    )
    signed = ops.resigned(inner)
    return ops.either(lambda: signed, lambda: signed, lambda: ops.in_any_order(ops.arithmetic(), signed, ops.z))


def sign_of_select(ops: FloatOperands) -> Term:
    chosen = ops.select(ops.b, ops.resigned(ops.x), ops.resigned(ops.anything()))
    return ops.resigned(chosen)


def absolute_by_select(ops: FloatOperands) -> Term:
    tested = ops.either(lambda: ops.x, lambda: ops.x, lambda: ops.x, lambda: -ops.x)
    condition = ops.either(*[lambda: tested.cmp(ops.ordering(), ops.zero())] * 4, lambda: sign_test(tested))
    return ops.select(condition, ops.x, ops.negated(ops.x))


def sign_by_select(ops: FloatOperands) -> Term:
    condition = ops.either(
        lambda: sign_test(ops.x, negative=ops.choices.chance(0.5)),
        lambda: ops.x.cmp(ops.ordering(), ops.zero()),
        lambda: ops.b,
    )
    size = ops.pick(1.0, 2.0, 0.0, float("inf"))
    chosen = ops.select(condition, ops.x.like(size), ops.x.like(-size))
    return ops.either(lambda: chosen, lambda: ops.in_any_order(ops.word("fmul fdiv copysign"), chosen, ops.anything()))


def copied_sign(ops: FloatOperands) -> Term:
    sign = ops.either(
        lambda: ops.resigned(ops.y),
        lambda: ops.expressions.arithmetic(ops.y, 0),
        lambda: ops.extended(ops.other),
        ops.from_integer,
    )
    return ops.resigned(ops.resigned(ops.pick(ops.x, ops.k)).op("copysign", sign))


def sign_in_bits(ops: FloatOperands) -> Term:
    bits = ops.either(lambda: bits_of(ops.resigned(ops.x)), lambda: ops.value(ops.type.with_bits(ops.w)))
    changed = ops.either(
        lambda: bits.op(ops.any_word("and or xor add"), ops.pick(ops.sign, ops.sign - 1, ops.sign - 1, ops.c)),
        lambda: bits.op(ops.word("or xor"), bits_of(ops.y) & ops.sign),
        lambda: (bits & (ops.sign - 1)) | (bits_of(ops.y) & ops.sign),
        lambda: bits_of(ops.n.op("fabs")) | (bits & ops.sign),
        lambda: ops.b.select(bits, bits_of(ops.y)),
    )
    back = changed.bitcast(ops.type)
    return ops.either(lambda: back, lambda: ops.resigned(back), lambda: changed)


def class_in_bits(ops: FloatOperands) -> Term:
    format_, bits = ops.type.format, bits_of(ops.either(lambda: ops.x, lambda: ops.resigned(ops.x), ops.from_integer))
    edges = (format_.infinity, 0, ops.sign, format_.smallest_normal, format_.preferred_nan, ops.sign | format_.infinity)
    masked = ops.either(lambda: bits, lambda: bits & ops.pick(format_.infinity, ops.sign - 1, ops.sign))
    return masked.cmp(ops.word("eq ne eq slt ugt ult sgt"), ops.pick(*edges, -1))


IDIOMS = by_name(
    operation_on_signs,
    sign_of_operation,
    sign_of_select,
    absolute_by_select,
    sign_by_select,
    copied_sign,
    sign_in_bits,
    class_in_bits,
)
