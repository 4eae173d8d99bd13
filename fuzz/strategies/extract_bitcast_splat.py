"""A lane of a constant splat that was cut into other lanes."""

from fuzz.strategies.grower import Grower
from fuzz.strategies.setting import embedded, exact
from fuzz.strategies.term import Term
from reference.ir import integer


def build(grower: Grower) -> Term:
    dice = grower.dice
    scalable = dice.chance(0.2)
    old, new = dice.some((8, 16, 32, 64) if scalable or dice.chance(0.8) else (1, 4, 8, 12, 16, 24, 48), 2)
    total = dice.one_of(64, 128, 128, 256) if min(old, new) >= 8 and not 64 % old + 64 % new else old * new
    total = total if total // min(old, new) <= 64 else max(old, new) * 2
    source, cut = integer(old, total // old, scalable), integer(new, total // new, scalable)
    number = dice.one_of(dice.below(1 << old), grower.numbers.any(old))
    miss = dice.one_of("variable lane", "variable index", "far index") if dice.chance(0.25) else ""
    if miss == "variable lane":
        vector = grower.param(source.scalar).splat(source)
    elif scalable or dice.chance(0.5):
        vector = exact(grower, source.scalar, number).splat(source)
    else:
        vector = Term(grower.builder, grower.numbers.spread(source, number))
    index: Term | int = cut.lanes + dice.below(3) if miss == "far index" else dice.below(cut.lanes)
    if miss == "variable index":
        index = grower.param(integer(32)) & (cut.lanes - 1)
    lane = grower.term(grower.builder.add("bitcast", cut, vector.operand)).lane(index)
    return lane if scalable else embedded(grower, lane)
