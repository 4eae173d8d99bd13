"""Two opposite shifts and an `or`."""

from fuzz.strategies.grower import Grower
from fuzz.strategies.setting import embedded, plain, vector_type
from fuzz.strategies.term import Term
from reference.ir import PLAIN, Const, Type
from reference.syntax.dialect import VECTOR_RANGE


def build(grower: Grower) -> Term:
    dice = grower.dice
    type_ = dice.one_of(vector_type(grower), dice.pick(grower.swarm.types))
    type_ = type_ if type_.bits > 1 else type_.with_bits(8)
    miss = dice.one_of("unbounded", "sum", "ashr", "join", "use") if dice.chance(0.3) else ""
    high = plain(grower, type_)
    low = high if dice.chance(0.25) else plain(grower, type_)
    total = type_.bits + dice.one_of(1, -1) * (miss == "sum")
    if dice.chance(0.25):
        amounts = dice.some(range(1, type_.bits), type_.count if dice.chance(0.4) else 1)
        lanes = amounts * (type_.count // len(amounts))
        amount = Term(grower.builder, Const(type_, lanes))
        rest = Term(grower.builder, Const(type_, tuple((total - lane) & type_.ones for lane in lanes)))
    else:
        amount = plain(grower, type_) if miss == "unbounded" else _bounded(grower, type_)
        rest = total - amount
    left_amount, right_amount = dice.shuffled([amount, rest])
    left, right = high << left_amount, low.op("ashr" if miss == "ashr" else "lshr", right_amount)
    if miss == "use":
        grower.builder.use(dice.one_of(left, right, rest).operand)
    return embedded(grower, left.op(dice.one_of("xor", "add") if miss == "join" else "or", right))


def _bounded(grower: Grower, type_: Type) -> Term:
    """An amount that known bits show to be less than the width."""
    dice, builder, width = grower.dice, grower.builder, type_.bits
    small = width.bit_length() - 1
    way = dice.below(8)
    if way == 0:
        return plain(grower, type_.with_bits(small)).zext(width)
    if way == 1:
        return plain(grower, type_) >> (width - small)
    if way == 2:
        return plain(grower, type_).op("urem", 1 << small)
    if way == 3 and width % 8 == 0 and (not type_.lanes or VECTOR_RANGE in grower.swarm.dialect):
        promise = PLAIN._replace(align=1, range_metadata=((0, 1 << small),))
        return grower.term(builder.add("load", type_, grower.pointer(), attributes=promise))
    return plain(grower, type_) & ((1 << dice.one_of(small, small, dice.between(1, small))) - 1)
