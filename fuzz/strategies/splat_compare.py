"""A splat that is compared with a constant."""

from fuzz.strategies.grower import PREDICATES, Grower
from fuzz.strategies.setting import embedded, plain, vector_type
from fuzz.strategies.term import Term
from reference.ir import UNUSED_LANE, Type, filled, integer
from reference.semantics.formulas import FLOAT_PREDICATES

_FLOATS = {
    32: (0, 0x80000000, 0x3F800000, 0x42280000, 0x7F800000, 0x7FC00000),
    64: (0, 1 << 63, 0x3FF << 52, 0x4045 << 48, 0x7FF << 52, 0x7FF8 << 48),
}


def build(grower: Grower) -> Term:
    dice, type_ = grower.dice, vector_type(grower)
    if dice.chance(0.2):
        type_ = integer(type_.bits, min(512 // type_.bits, 64))
    real = type_.bits in _FLOATS and dice.chance(0.25)
    compared = type_._replace(kind="float") if real else type_
    miss = dice.one_of("mask", "use", "variable") if dice.chance(0.25) else ""
    spread = _splat(grower, compared, wrong=miss == "mask")
    if miss == "use":
        grower.builder.use(spread.operand)
    if miss == "variable":
        other = grower.param(spread.type)
    elif real:
        other = Term(grower.builder, filled(spread.type, dice.pick(_FLOATS[type_.bits])))
    else:
        other = grower.constant(spread.type)
    left, right = (other, spread) if dice.chance(0.1) else (spread, other)
    result = left.cmp(dice.pick(list(FLOAT_PREDICATES) if real else PREDICATES), right)
    if dice.chance(0.4):  # As a vectorized loop uses it: to mask what another comparison selects.
        data = result.type.with_bits(type_.bits)
        x = grower.param(data)
        both = result.op(dice.one_of("and", "and", "or"), x.cmp(dice.pick(PREDICATES), grower.param(data)))
        result = both.select(x, dice.one_of(x.like(0), grower.operand(data, 0)))
    return embedded(grower, result)


def _splat(grower: Grower, type_: Type, *, wrong: bool) -> Term:
    dice = grower.dice
    if not wrong and dice.chance(0.4):
        return grower.param(type_.scalar).splat(type_)
    source = grower.other_lanes(type_)
    mask = [dice.below(source.lanes)] * type_.lanes
    if wrong or dice.chance(0.2):
        mask[dice.below(type_.lanes)] = dice.below(2 * source.lanes) if wrong else UNUSED_LANE
    return (plain(grower, source) if source.kind == "int" else grower.param(source)).shuffle(mask=tuple(mask))
