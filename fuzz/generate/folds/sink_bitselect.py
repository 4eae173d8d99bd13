"""A bit select in a loop, whose `not` was hoisted out of it."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.folds.context import embedded, loop, plain, vector_type
from fuzz.generate.term import Term


def build(expressions: Expressions) -> Term:
    choices, type_ = expressions.choices, vector_type(expressions)
    near_miss = choices.one_of("other mask", "no not", "use", "join", "same block") if choices.chance(0.3) else ""
    mask, starts = plain(expressions, type_), [plain(expressions, type_), expressions.param(type_)]
    inverted = expressions.param(type_) if near_miss == "other mask" else mask
    outside = inverted ^ (expressions.numbers.any(type_.bits) if near_miss == "no not" else -1)

    def body(carried: list[Term]) -> list[Term]:
        x, y = (each + choices.pick(starts) if choices.chance(0.3) else each for each in carried)
        keep, drop = x & mask, y & (~mask if near_miss == "same block" else outside)
        chosen = keep.op("xor" if near_miss == "join" else "or", drop)
        other = choices.one_of(keep, drop) if near_miss == "use" else x
        return [chosen.op(choices.one_of("add", "sub"), y), other.op(choices.one_of("add", "sub"), chosen)]

    return embedded(expressions, loop(expressions, starts, body)[0])
