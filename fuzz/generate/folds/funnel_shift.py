"""Two opposite shifts and an `or`."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.folds.context import embedded, plain, vector_type
from fuzz.generate.term import Term
from reference.ir.function import PLAIN
from reference.ir.types import Type
from reference.ir.values import Const
from reference.syntax.dialect import VECTOR_RANGE


def build(expressions: Expressions) -> Term:
    choices = expressions.choices
    type_ = choices.one_of(vector_type(expressions), choices.pick(expressions.swarm.types))
    type_ = type_ if type_.bits > 1 else type_.with_bits(8)
    near_miss = choices.one_of("unbounded", "sum", "ashr", "join", "use") if choices.chance(0.3) else ""
    high = plain(expressions, type_)
    low = high if choices.chance(0.25) else plain(expressions, type_)
    error = choices.one_of(1, -1)
    total = type_.bits + error if near_miss == "sum" else type_.bits
    if choices.chance(0.25):
        amounts = choices.some(range(1, type_.bits), type_.count if choices.chance(0.4) else 1)
        lanes = amounts * (type_.count // len(amounts))
        amount = Term(expressions.builder, Const(type_, lanes))
        rest = Term(expressions.builder, Const(type_, tuple((total - lane) & type_.ones for lane in lanes)))
    else:
        amount = plain(expressions, type_) if near_miss == "unbounded" else _bounded(expressions, type_)
        rest = total - amount
    left_amount, right_amount = choices.shuffled([amount, rest])
    left, right = high << left_amount, low.op("ashr" if near_miss == "ashr" else "lshr", right_amount)
    if near_miss == "use":
        expressions.builder.use(choices.one_of(left, right, rest).operand)
    return embedded(expressions, left.op(choices.one_of("xor", "add") if near_miss == "join" else "or", right))


def _bounded(expressions: Expressions, type_: Type) -> Term:
    """An amount that known bits show to be less than the width."""
    choices, builder, width = expressions.choices, expressions.builder, type_.bits
    small = width.bit_length() - 1
    way = choices.below(8)
    if way == 0:
        return plain(expressions, type_.with_bits(small)).zext(width)
    if way == 1:
        return plain(expressions, type_) >> (width - small)
    if way == 2:
        return plain(expressions, type_).op("urem", 1 << small)
    if way == 3 and width % 8 == 0 and (not type_.lanes or VECTOR_RANGE in expressions.swarm.dialect):
        attributes = PLAIN._replace(align=1, range_metadata=((0, 1 << small),))
        return expressions.term(builder.add("load", type_, expressions.pointer(), attributes=attributes))
    return plain(expressions, type_) & ((1 << choices.one_of(small, small, choices.between(1, small))) - 1)
