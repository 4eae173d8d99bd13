"""What the five folds' strategies share: a type, code around the match, and a loop."""

from collections.abc import Callable

from fuzz.generate.expressions import Expressions
from fuzz.generate.term import Term
from reference.ir.function import Instruction
from reference.ir.types import I1, I32, Type, integer
from reference.ir.values import Const, splat


def vector_type(expressions: Expressions) -> Type:
    """Most often one register, which is what the back ends' folds are about."""
    choices = expressions.choices
    bits = choices.one_of(8, 16, 32, 64)
    if choices.chance(0.7):
        return integer(bits, choices.one_of(128, 128, 128, 64, 256) // bits)
    type_ = choices.pick(expressions.swarm.types)
    return type_ if type_.lanes else expressions.other_lanes(type_)


def plain(expressions: Expressions, type_: Type) -> Term:
    """An argument, or now and then the result of other code."""
    return expressions.grow(type_, 2) if expressions.choices.chance(0.2) else expressions.param(type_)


def embedded(expressions: Expressions, result: Term) -> Term:
    while expressions.choices.chance(0.3):
        result = expressions.wrap(result)
    return result


def loop(expressions: Expressions, starts: list[Term], body: Callable[[list[Term]], list[Term]]) -> list[Term]:
    """Carry values round a loop of at most 8 trips. Gives their last values."""
    builder = expressions.builder
    trips = builder.add("and", I32, builder.param(I32), splat(I32, 7))
    header, done = builder.name("loop"), builder.name("done")
    before = builder.branch(header)
    builder.start(header)
    firsts = [*(start.operand for start in starts), splat(I32, 0)]
    phis = [builder.add("phi", first.type) for first in firsts]
    results = body([expressions.term(phi) for phi in phis[:-1]])
    count = builder.add("add", I32, phis[-1], splat(I32, 1))
    latch = builder.branch(header, done, on=builder.add("icmp", I1, phis[-1], trips, predicate="ult"))
    nexts = [*(result.operand for result in results), count]
    for place, (phi, first, following) in enumerate(zip(phis, firsts, nexts, strict=True)):
        builder.blocks[header][place] = Instruction(
            phi.name, "phi", phi.type, (first, following), labels=(before, latch)
        )
    builder.start(done)
    return results


def exact(expressions: Expressions, type_: Type, number: int) -> Term:
    """A splat that the swarm leaves alone."""
    constant: Const = splat(type_, number)
    return Term(expressions.builder, constant)
