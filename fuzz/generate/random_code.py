"""Idioms and free-form expressions, combined."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms import build_idiom
from fuzz.generate.sweep import any_operation
from fuzz.generate.term import Term


def build(expressions: Expressions) -> Term:
    choices, swarm = expressions.choices, expressions.swarm
    type_ = choices.pick(swarm.types)
    if choices.chance(0.08):
        return any_operation(expressions, type_)
    if not choices.chance(swarm.idiom_rate):
        result = expressions.grow(type_.with_bits(1) if choices.chance(0.2) else type_, choices.between(2, 4))
        return expressions.wrap(result) if expressions.builder.size < 2 or choices.chance(0.3) else result
    result = build_idiom(expressions, choices.pick(swarm.idioms), type_)
    if result.type.bits > 1 and expressions.builder.size < swarm.size and choices.chance(0.3):
        result = build_idiom(expressions, choices.pick(swarm.idioms), result.type, result)
    if result.type.bits > 2 and choices.chance(0.08):  # Folds ask which bits are demanded.
        return result.trunc(result.type.bits // 2)
    return expressions.wrap(result) if choices.chance(0.2) else result
