"""Operands, constants and inputs."""

from __future__ import annotations

from typing import NamedTuple

from reference.ir.types import Type

# A constant's lanes are unsigned, which leaves the negative numbers for these two.
UNDEF = -1
POISON = -2


class Ref(NamedTuple):
    type: Type
    name: str


class Const(NamedTuple):
    """One number for each lane. A scalable constant is a splat, and holds just one."""

    type: Type
    lanes: tuple[int, ...]

    @property
    def splat(self) -> int | None:
        first = self.lanes[0]
        return first if self.lanes.count(first) == len(self.lanes) else None

    @property
    def defined(self) -> bool:
        return min(self.lanes) >= 0


Operand = Ref | Const


def filled(type_: Type, lane: int) -> Const:
    """A splat of a lane as it is stored, which may be `UNDEF` or `POISON`."""
    return Const(type_, (lane,) * (1 if type_.scalable else type_.count))


def splat(type_: Type, number: int) -> Const:
    return filled(type_, number & type_.ones)


def signed(number: int, bits: int) -> int:
    return number - (number >> (bits - 1) << bits)


class Input(NamedTuple):
    """A constant for each argument: for a pointer, what it points to.

    `aliased` lists pointer arguments that all equal the first of them. `vscale` is 0 where the
    function has no scalable vector.
    """

    values: tuple[Const, ...]
    vscale: int = 0
    aliased: tuple[int, ...] = ()
