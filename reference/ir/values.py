"""Operands, constants and inputs."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Literal, NamedTuple

from reference.ir.types import I8, Type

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


Parts = tuple[Const | int, ...]


class Allocation(NamedTuple):
    """An object in memory. Its parts follow one another, and a number stands for that many zero bytes.

    `element` is the lane in which it is shown, and `name` is that of a global variable, if it is one.
    """

    address: int
    parts: Parts
    element: Type = I8
    name: str = ""

    @property
    def size(self) -> int:
        return sum(part if isinstance(part, int) else part.type.total_bits // 8 for part in self.parts)


class Input(NamedTuple):
    """A constant for each argument, which for a pointer is an address, and the objects in memory.

    `vscale` is 0 where the function has no scalable vector. `callees` is a byte that stands for what unknown callees
    do. With 0 they write nothing and return zero.
    """

    values: tuple[Const, ...]
    vscale: int = 0
    memory: tuple[Allocation, ...] = ()
    callees: int = 0


def bytes_of(lanes: Iterable[int], size: int, big_endian: bool) -> list[int]:
    """The lanes as they lie in memory. Each byte of a lane that is undef or poison is so too."""
    order: Literal["big", "little"] = "big" if big_endian else "little"
    return [byte for lane in lanes for byte in (lane.to_bytes(size, order) if lane >= 0 else (lane,) * size)]
