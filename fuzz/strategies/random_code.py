"""Idioms and free-form expressions, combined."""

from fuzz.strategies.grower import Grower
from fuzz.strategies.idioms import build_idiom
from fuzz.strategies.sweep import any_operation
from fuzz.strategies.term import Term


def build(grower: Grower) -> Term:
    dice, swarm = grower.dice, grower.swarm
    type_ = dice.pick(swarm.types)
    if dice.chance(0.08):
        return any_operation(grower, type_)
    if not dice.chance(swarm.idiom_rate):
        result = grower.grow(type_.with_bits(1) if dice.chance(0.2) else type_, dice.between(2, 4))
        return grower.wrap(result) if grower.builder.size < 2 or dice.chance(0.3) else result
    result = build_idiom(grower, dice.pick(swarm.idioms), type_)
    if result.type.bits > 1 and grower.builder.size < swarm.size and dice.chance(0.3):
        result = build_idiom(grower, dice.pick(swarm.idioms), result.type, result)
    if result.type.bits > 2 and dice.chance(0.08):  # Folds ask which bits are demanded.
        return result.trunc(result.type.bits // 2)
    return grower.wrap(result) if dice.chance(0.2) else result
