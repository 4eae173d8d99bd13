"""A splat that is compared with a constant."""

from fuzz.generate.expressions import PREDICATES, Expressions
from fuzz.generate.folds.context import embedded, plain, vector_type
from fuzz.generate.term import Term
from reference.algebra.formulas import FLOAT_PREDICATES
from reference.ir.function import UNUSED_LANE
from reference.ir.types import Type, integer
from reference.ir.values import filled

_FLOATS = {
    32: (0, 0x80000000, 0x3F800000, 0x42280000, 0x7F800000, 0x7FC00000),
    64: (0, 1 << 63, 0x3FF << 52, 0x4045 << 48, 0x7FF << 52, 0x7FF8 << 48),
}


def build(expressions: Expressions) -> Term:
    choices, type_ = expressions.choices, vector_type(expressions)
    if choices.chance(0.2):
        type_ = integer(type_.bits, min(512 // type_.bits, 64))
    real = type_.bits in _FLOATS and choices.chance(0.25)
    compared = type_._replace(kind="float") if real else type_
    near_miss = choices.one_of("mask", "use", "variable") if choices.chance(0.25) else ""
    spread = _splat(expressions, compared, wrong=near_miss == "mask")
    if near_miss == "use":
        expressions.builder.use(spread.operand)
    if near_miss == "variable":
        other = expressions.param(spread.type)
    elif real:
        other = Term(expressions.builder, filled(spread.type, choices.pick(_FLOATS[type_.bits])))
    else:
        other = expressions.constant(spread.type)
    left, right = (other, spread) if choices.chance(0.1) else (spread, other)
    result = left.cmp(choices.pick(list(FLOAT_PREDICATES) if real else PREDICATES), right)
    if choices.chance(0.4):  # As a vectorized loop uses it: to mask what another comparison selects.
        data = result.type.with_bits(type_.bits)
        x = expressions.param(data)
        both = result.op(choices.one_of("and", "and", "or"), x.cmp(choices.pick(PREDICATES), expressions.param(data)))
        result = both.select(x, choices.one_of(x.like(0), expressions.operand(data, 0)))
    return embedded(expressions, result)


def _splat(expressions: Expressions, type_: Type, *, wrong: bool) -> Term:
    choices = expressions.choices
    if not wrong and choices.chance(0.4):
        return expressions.param(type_.scalar).splat(type_)
    source = expressions.other_lanes(type_)
    mask = [choices.below(source.lanes)] * type_.lanes
    if wrong or choices.chance(0.2):
        mask[choices.below(type_.lanes)] = choices.below(2 * source.lanes) if wrong else UNUSED_LANE
    return (plain(expressions, source) if source.kind == "int" else expressions.param(source)).shuffle(mask=tuple(mask))
