"""A shift in a loop, by a splat that was built before it."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.folds.context import embedded, loop, plain, vector_type
from fuzz.generate.term import Term
from reference.ir.opcodes import SHIFTS


def build(expressions: Expressions) -> Term:
    choices, type_ = expressions.choices, vector_type(expressions)
    near_miss = choices.one_of("no splat", "same block", "shifted", "no loop") if choices.chance(0.3) else ""
    scalar, start = plain(expressions, type_.scalar), plain(expressions, type_)
    if choices.chance(0.4):
        scalar = scalar & (type_.bits - 1)
    outside = start.insert(scalar, 0).shuffle() if near_miss == "no splat" else scalar.splat(type_)

    def body(carried: list[Term]) -> list[Term]:
        amount = scalar.splat(type_) if near_miss == "same block" else outside
        pointer = expressions.pointer() if choices.chance(0.2) else None
        value = (pointer and expressions.load(type_, pointer)) or carried[0]
        moved = (
            amount.op(choices.pick(SHIFTS), value) if near_miss == "shifted" else value.op(choices.pick(SHIFTS), amount)
        )
        if pointer:
            expressions.store(moved, pointer)
        return [moved.op(choices.one_of("add", "xor", "sub"), choices.one_of(start, carried[0]))]

    return embedded(expressions, (body([start]) if near_miss == "no loop" else loop(expressions, [start], body))[0])
