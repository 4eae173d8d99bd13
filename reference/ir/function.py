"""Instructions, blocks and functions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from reference.ir.data_layout import DEFAULT_LAYOUT, DataLayout
from reference.ir.types import VOID, Type
from reference.ir.values import Const, Operand, Ref, bytes_of

UNUSED_LANE = -1


Range = tuple[int, int]


class Attributes(NamedTuple):
    """The attributes and metadata of one value. LLVM treats the `range` attribute and `!range` differently."""

    words: tuple[str, ...] = ()
    range: Range | None = None
    range_metadata: tuple[Range, ...] = ()
    align: int = 0
    dereferenceable: int = 0
    initializes: tuple[Range, ...] = ()
    nofpclass: int = 0
    dereferenceable_or_null: int = 0


PLAIN = Attributes()


class Global(NamedTuple):
    """A global variable, as an array. `lanes` are its first elements, and the others are zero."""

    name: str
    element: Type
    length: int
    lanes: tuple[int, ...]
    align: int
    constant: bool = False
    mergeable: bool = False  # whether several modules of one program may define it

    @property
    def size(self) -> int:
        return self.length * self.element.bits // 8

    def bytes(self, big_endian: bool) -> list[int]:
        return bytes_of(self.lanes, self.element.bits // 8, big_endian)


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
    element: Type = VOID  # what a getelementptr steps over, or an alloca holds
    callee: str = ""
    variable: Global | None = None  # whose address the op `global` gives; it is printed in the place of each use
    convention: str = ""  # a call's, unless it is C's

    @property
    def ref(self) -> Ref:
        return Ref(self.type, self.name)

    @property
    def access_type(self) -> Type:
        """What a load or store moves."""
        return self.operands[0].type if self.type == VOID else self.type

    @property
    def is_context_free(self) -> bool:
        """Whether it names no block and touches no pointer, so that its line of text says all that it means."""
        if self.labels or self.type.kind == "ptr":
            return False
        return all(operand.type.kind != "ptr" for operand in self.operands)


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


# An attribute that begins with `!` is the parser's own note, and is not printed.
# This is on a function that has `!tbaa` or similar metadata, which we do not model.
ALIAS_METADATA = "!alias"
# This is on a function whose loops have metadata that LLVM takes as leave to reorder floating point.
LOOP_HINTS = "!hints"
# Before a word such as `readonly`, these say for which memory it holds.
ARGUMENT_MEMORY, OTHER_MEMORY = "!argmem ", "!other "
# This is on a pointer that may be captured only in some ways.
PARTLY_CAPTURED = "!captures"


class Function(NamedTuple):
    name: str
    params: tuple[Param, ...]
    result: Type
    blocks: tuple[Block, ...]
    result_attributes: Attributes = PLAIN
    attributes: tuple[str, ...] = ()
    layout: DataLayout = DEFAULT_LAYOUT
    convention: str = ""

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
        # Every case is asked this and `has_pointers` several times, so they build no set of types.
        for block in self.blocks:
            for each in block.instructions:
                if each.type.scalable or each.op == "vscale":
                    return True
                for operand in each.operands:
                    if operand.type.scalable:
                        return True
        return any(param.type.scalable for param in self.params)

    @property
    def has_pointers(self) -> bool:
        for block in self.blocks:
            for each in block.instructions:
                if each.type.kind == "ptr":
                    return True
                for operand in each.operands:
                    if operand.type.kind == "ptr":
                        return True
        return any(param.type.kind == "ptr" for param in self.params)

    @property
    def size(self) -> int:
        """Instructions, not counting `ret`."""
        return sum(len(block.instructions) - (block.instructions[-1].op == "ret") for block in self.blocks)

    def renamed(self, name: str) -> Function:
        return Function(name, *self[1:])
