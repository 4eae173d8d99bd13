"""Values in either form of the algebra, and the readings of IR that releases differ on."""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

from reference.ir import POISON, UNDEF, Const, Function
from reference.semantics.algebra import Algebra, Bits


class Value(NamedTuple):
    """Lanes and their poison. A pointer is an offset into the memory that `block` names."""

    bits: Bits
    poison: Bits
    block: str = ""

    def spread(self, count: int) -> "Value":
        return Value(self.bits.spread(count), self.poison.spread(count), self.block)

    def take(self, indices: range | list[int]) -> "Value":
        poison = self.poison if self.poison.count == 1 else self.poison.take(indices)
        return Value(self.bits.take(indices), poison)


class Reading(NamedTuple):
    """Where older releases meant something else than today's language reference."""

    unused_lane_is_undef: bool = False
    zero_count_is_undef: bool = False
    boolean_select_is_logic: bool = False
    broken_range_is_undefined: bool = False


def readings_of(major: int) -> tuple[Reading, ...]:
    """A release is wrong only where it is wrong under every one of these."""
    readings = [Reading()]
    if major <= 16:
        readings.append(Reading(unused_lane_is_undef=True))
    if major <= 15:
        readings += [each._replace(broken_range_is_undefined=True) for each in readings]
    if major <= 13:
        readings += [each._replace(zero_count_is_undef=True) for each in readings]
    if major <= 12:
        readings += [each._replace(boolean_select_is_logic=True) for each in readings]
    return tuple(readings)


def distinct(readings: Sequence[Reading], *functions: Function) -> Sequence[Reading]:
    """Few functions have `!range`, and for the others its two readings would be the same proof twice."""
    if any(each.attributes.range_metadata for function in functions for each in function.instructions()):
        return readings
    return list(dict.fromkeys(each._replace(broken_range_is_undefined=False) for each in readings))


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
        if_true.block,
    )


def join(parts: list[tuple[Value, int]]) -> Value:
    """The lanes of several values, each given with its lane count."""
    algebra = parts[0][0].bits.algebra
    bits = algebra.join([value.bits.spread(count) for value, count in parts])
    if all(value.poison.fixed == 0 for value, _ in parts):
        return Value(bits, algebra.truth(False))
    return Value(bits, algebra.join([value.poison.spread(count) for value, count in parts]))


def recut(value: Value, count: int, width: int) -> Value:
    """A bitcast of `count` lanes. A new lane is poison if any of its bits was."""
    old = value.bits.width
    if old == width:
        return value
    poison = value.poison
    if poison.count > 1:
        piece = gcd(old, width)
        poison = poison.take([i * piece // old for i in range(count * old // piece)])
        poison = poison.any(width // piece)
    return Value(value.bits.spread(count).regroup(width), poison)
