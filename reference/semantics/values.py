"""The values that the interpreter computes with, whether concrete or symbolic."""

from math import gcd
from typing import NamedTuple

from reference.algebra.bits import Algebra, Bits
from reference.ir.values import POISON, UNDEF, Const


class Value(NamedTuple):
    """Lanes and their poison. A pointer, or a byte of one, is an address with the `origin` that it is based on."""

    bits: Bits
    poison: Bits
    origin: Bits | None = None

    def spread(self, count: int) -> "Value":
        return Value(self.bits.spread(count), self.poison.spread(count), self.origin)

    def take(self, indices: range | list[int]) -> "Value":
        poison = self.poison if self.poison.count == 1 else self.poison.take(indices)
        origin = self.origin if self.origin is None or self.origin.count == 1 else self.origin.take(indices)
        return Value(self.bits.take(indices), poison, origin)


def constant_value(algebra: Algebra, constant: Const) -> Value:
    width, lanes = constant.type.bits, constant.lanes
    if constant.defined:
        return Value(algebra.constant(width, lanes), algebra.truth(False))
    bits = algebra.constant(width, [max(lane, 0) for lane in lanes])
    if UNDEF in lanes:
        undefined = algebra.constant(1, [int(lane == UNDEF) for lane in lanes])
        bits = undefined.choose(algebra.undef(width, len(lanes)), bits)
    return Value(bits, algebra.constant(1, [int(lane == POISON) for lane in lanes]))


def choose(condition: Bits, if_true: Value, if_false: Value) -> Value:
    if if_true is if_false:
        return if_true
    return Value(
        condition.choose(if_true.bits, if_false.bits),
        condition.choose(if_true.poison, if_false.poison),
        if_true.origin and if_false.origin and condition.choose(if_true.origin, if_false.origin),
    )


def join(parts: list[tuple[Value, int]]) -> Value:
    """The lanes of several values, each given with its lane count."""
    algebra = parts[0][0].bits.algebra
    bits = algebra.join([value.bits.spread(count) for value, count in parts])
    if all(value.poison.fixed == 0 for value, _ in parts):
        return Value(bits, algebra.truth(False))
    return Value(bits, algebra.join([value.poison.spread(count) for value, count in parts]))


def recut(value: Value, count: int, width: int, big_endian: bool = False) -> Value:
    """A bitcast of `count` lanes. A new lane is poison if any of its bits was."""
    old = value.bits.width
    if old == width:
        return value
    if big_endian:
        # Lane 0 holds the highest bits, on both sides.
        backwards = recut(value.take(range(count)[::-1]), count, width)
        return backwards.take(range(count * old // width)[::-1])
    poison = value.poison
    if poison.count > 1:
        piece = gcd(old, width)
        poison = poison.take([i * piece // old for i in range(count * old // piece)])
        poison = poison.any(width // piece)
    return Value(value.bits.spread(count).regroup(width), poison)
