"""A bit select in a loop, whose `not` was hoisted out of it."""

from fuzz.strategies.grower import Grower
from fuzz.strategies.setting import embedded, loop, plain, vector_type
from fuzz.strategies.term import Term


def build(grower: Grower) -> Term:
    dice, type_ = grower.dice, vector_type(grower)
    miss = dice.one_of("other mask", "no not", "use", "join", "same block") if dice.chance(0.3) else ""
    mask, starts = plain(grower, type_), [plain(grower, type_), grower.param(type_)]
    inverted = grower.param(type_) if miss == "other mask" else mask
    outside = inverted ^ (grower.numbers.any(type_.bits) if miss == "no not" else -1)

    def body(carried: list[Term]) -> list[Term]:
        x, y = (each + dice.pick(starts) if dice.chance(0.3) else each for each in carried)
        keep, drop = x & mask, y & (~mask if miss == "same block" else outside)
        chosen = keep.op("xor" if miss == "join" else "or", drop)
        other = dice.one_of(keep, drop) if miss == "use" else x
        return [chosen.op(dice.one_of("add", "sub"), y), other.op(dice.one_of("add", "sub"), chosen)]

    return embedded(grower, loop(grower, starts, body)[0])
