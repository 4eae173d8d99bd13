"""Idioms and free-form expressions, combined."""

from fuzz.generate.choices import Choices
from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms import IDIOMS, bits, build_idiom, lanes, long_forms
from fuzz.generate.swarm import MAX_VECTOR_BITS, Swarm
from fuzz.generate.sweep import any_operation
from fuzz.generate.term import Term

_VECTOR_STEPS = ("shl", "lshr", "ashr", "fshl", "fshr", "shuffle", "insert", "extract", "bitcast", "splat", "reduce")
_VECTOR_IDIOMS = (*lanes.IDIOMS, *lanes.IDIOMS, *bits.IDIOMS)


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


def lone_idiom(expressions: Expressions) -> Term:
    """One idiom, or a few operations, with nothing around it. Its purpose is to reach a fold."""
    choices = expressions.choices
    type_ = choices.pick(expressions.swarm.types)
    if choices.chance(0.06):
        return long_forms.build(expressions)
    if choices.chance(0.3):
        return expressions.wrap(expressions.grow(type_, 2))
    return build_idiom(expressions, choices.pick(tuple(IDIOMS)), type_)


def on_vectors_and_shifts(choices: Choices, swarm: Swarm) -> Swarm:
    """The swarm with vectors for all its types, and with shifts and moves between lanes for most of its steps."""
    vectors = (each if each.lanes else each.with_lanes(min(4, MAX_VECTOR_BITS // each.bits)) for each in swarm.types)
    return swarm._replace(
        types=tuple(vectors),
        steps=(*choices.some(_VECTOR_STEPS, 5), *swarm.steps[:3]),
        idioms=choices.some(_VECTOR_IDIOMS, 2),
    )
