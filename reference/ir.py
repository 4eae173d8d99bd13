"""The IR: immutable, typed and hashable."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

# A constant's lanes are unsigned, which leaves the negative numbers for these two.
UNDEF = -1
POISON = -2
UNUSED_LANE = -1


class Type(NamedTuple):
    """A scalar, or with `lanes` a vector of them.

    `kind` is `int`, `float`, `ptr`, `void`, `pair` (a result and its overflow bit) or `bytes`
    (what a `getelementptr` steps over).
    """

    kind: str
    bits: int
    lanes: int = 0
    scalable: bool = False

    @property
    def count(self) -> int:  # type: ignore[override]
        return self.lanes or 1

    @property
    def total_bits(self) -> int:
        return self.bits * (self.lanes or 1)

    @property
    def ones(self) -> int:
        return (1 << self.bits) - 1

    @property
    def scalar(self) -> Type:
        return Type(self.kind, self.bits)

    def with_bits(self, bits: int) -> Type:
        """Integers of another width in the same shape."""
        return Type("int", bits, self.lanes, self.scalable)

    def with_lanes(self, lanes: int) -> Type:
        return Type(self.kind, self.bits, lanes, self.scalable and lanes > 0)


def integer(bits: int, lanes: int = 0, scalable: bool = False) -> Type:
    return Type("int", bits, lanes, scalable)


VOID = Type("void", 0)
PTR = Type("ptr", 64)
I1, I8, I32, I64 = integer(1), integer(8), integer(32), integer(64)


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


Range = tuple[int, int]


class Attributes(NamedTuple):
    """What is promised of one value. LLVM treats the two ways to write a range differently."""

    words: tuple[str, ...] = ()
    range: Range | None = None
    range_metadata: tuple[Range, ...] = ()
    align: int = 0
    dereferenceable: int = 0
    initializes: tuple[Range, ...] = ()


PLAIN = Attributes()


class Instruction(NamedTuple):
    """An instruction or intrinsic. `name` is empty where there is no result."""

    name: str
    op: str
    type: Type
    operands: tuple[Operand, ...] = ()
    flags: tuple[str, ...] = ()
    predicate: str = ""
    indices: tuple[int, ...] = ()  # a shuffle's mask, or the field of an extractvalue
    labels: tuple[str, ...] = ()  # a branch's targets, or a phi's predecessors
    attributes: Attributes = PLAIN
    operand_attributes: tuple[Attributes, ...] = ()
    element: Type = VOID  # what a getelementptr steps over
    callee: str = ""

    @property
    def ref(self) -> Ref:
        return Ref(self.type, self.name)

    @property
    def access_type(self) -> Type:
        """What a load or store moves."""
        return self.type if self.op == "load" else self.operands[0].type


class Block(NamedTuple):
    label: str
    instructions: tuple[Instruction, ...]

    @property
    def successors(self) -> tuple[str, ...]:
        return self.instructions[-1].labels


class Param(NamedTuple):
    type: Type
    name: str
    attributes: Attributes = PLAIN

    @property
    def ref(self) -> Ref:
        return Ref(self.type, self.name)


# Stands among a function's attributes for `!tbaa` and its kin, whose meaning is not modelled.
ALIAS_METADATA = "!alias"


class Function(NamedTuple):
    name: str
    params: tuple[Param, ...]
    result: Type
    blocks: tuple[Block, ...]
    result_attributes: Attributes = PLAIN
    attributes: tuple[str, ...] = ()

    def instructions(self) -> Iterator[Instruction]:
        for block in self.blocks:
            yield from block.instructions

    def constants(self) -> Iterator[Const]:
        for instruction in self.instructions():
            for operand in instruction.operands:
                if isinstance(operand, Const):
                    yield operand

    def types(self) -> set[Type]:
        found = {param.type for param in self.params}
        for instruction in self.instructions():
            found.add(instruction.type)
            found.update(operand.type for operand in instruction.operands)
        return found

    @property
    def scalable(self) -> bool:
        """Whether its meaning depends on `vscale`."""
        reads_vscale = any(each.op == "vscale" for each in self.instructions())
        return reads_vscale or any(type_.scalable for type_ in self.types())

    @property
    def size(self) -> int:
        """Instructions, not counting `ret`."""
        return sum(instruction.op != "ret" for instruction in self.instructions())

    def renamed(self, name: str) -> Function:
        return self._replace(name=name)
