"""A shift in a loop, by a splat that was built before it."""

from fuzz.strategies.grower import Grower
from fuzz.strategies.setting import embedded, loop, plain, vector_type
from fuzz.strategies.term import Term
from reference.opcodes import SHIFTS


def build(grower: Grower) -> Term:
    dice, type_ = grower.dice, vector_type(grower)
    miss = dice.one_of("no splat", "same block", "shifted", "no loop") if dice.chance(0.3) else ""
    scalar, start = plain(grower, type_.scalar), plain(grower, type_)
    if dice.chance(0.4):
        scalar = scalar & (type_.bits - 1)
    outside = start.insert(scalar, 0).shuffle() if miss == "no splat" else scalar.splat(type_)

    def body(carried: list[Term]) -> list[Term]:
        amount = scalar.splat(type_) if miss == "same block" else outside
        pointer = grower.pointer() if dice.chance(0.2) else None
        value = (pointer and grower.load(type_, pointer)) or carried[0]
        moved = amount.op(dice.pick(SHIFTS), value) if miss == "shifted" else value.op(dice.pick(SHIFTS), amount)
        if pointer:
            grower.store(moved, pointer)
        return [moved.op(dice.one_of("add", "xor", "sub"), dice.one_of(start, carried[0]))]

    return embedded(grower, (body([start]) if miss == "no loop" else loop(grower, [start], body))[0])
