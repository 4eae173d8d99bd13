"""Memory: each pointer argument points to the start of a block of bytes."""

from typing import NamedTuple

from reference.algebra.bits import Bits
from reference.errors import Unsupported
from reference.ir.control_flow import execution_order
from reference.ir.function import Function, Instruction
from reference.ir.types import I8, Type, integer
from reference.ir.values import Const, Operand, Ref, signed
from reference.semantics.values import Value, choose, join, recut

MAX_BLOCK_BYTES = 4096
# Room for this many accesses where an offset is not a constant: a loop of 8 trips, and one more.
_VARIABLE_ACCESSES = 9


class Extent(NamedTuple):
    """A block's contents and alignment: no more than the function needs, so that overreach shows."""

    type: Type
    align: int


def extents(function: Function) -> dict[str, Extent]:
    pointers = [param for param in function.params if param.type.kind == "ptr"]
    if not pointers:
        return {}
    sizes = {param.name: max(param.attributes.dereferenceable, 1) for param in pointers}
    aligns = {param.name: max(param.attributes.align, 1) for param in pointers}
    lanes: dict[str, Type] = {}
    places = _places(function)
    for instruction in function.instructions():
        if instruction.op not in ("load", "store", "getelementptr"):
            continue
        stepping = instruction.op == "getelementptr"
        place = places.get(instruction.ref if stepping else instruction.operands[-1])
        if place is None:
            continue
        block, offset = place
        size = 0 if stepping else instruction.access_type.total_bits // 8
        end = size * _VARIABLE_ACCESSES if offset is None else offset + size
        sizes[block] = max(sizes[block], end)
        if not stepping:
            aligns[block] = max(aligns[block], instruction.attributes.align)
            lanes.setdefault(block, instruction.access_type)
    if max(sizes.values()) > MAX_BLOCK_BYTES:
        raise Unsupported(f"more than {MAX_BLOCK_BYTES} bytes of memory behind one pointer")
    return {name: Extent(_contents(lanes.get(name, I8), sizes[name]), aligns[name]) for name in sizes}


def _contents(access: Type, size: int) -> Type:
    if access.total_bits == size * 8:
        return access
    bits = 8 if size * 8 % access.bits else access.bits
    return integer(bits, size * 8 // bits)


def _places(function: Function) -> dict[Operand, tuple[str, int | None]]:
    """The argument that each pointer derives from, and its offset where that is constant."""
    places: dict[Operand, tuple[str, int | None]] = {
        param.ref: (param.name, 0) for param in function.params if param.type.kind == "ptr"
    }
    blocks = {block.label: block for block in function.blocks}
    reached = [each for label in execution_order(function) for each in blocks[label].instructions]
    for instruction in reached:
        if instruction.type.kind != "ptr":
            continue
        block, offset = next(places[each] for each in instruction.operands if each in places)
        index = instruction.operands[-1]
        if instruction.op == "getelementptr" and isinstance(index, Const) and offset is not None:
            offset += signed(max(index.lanes[0], 0), index.type.bits) * stride(instruction)
            if offset < 0:
                raise Unsupported("memory below the address that a pointer argument holds")
        elif instruction.op != "bitcast":
            offset = None
        places[instruction.ref] = (block, offset)
    for instruction in reached:
        pointers = [each for each in instruction.operands if isinstance(each, Ref) and each in places]
        if len({places[each][0] for each in pointers}) > 1:
            raise Unsupported(f"{instruction.op} of pointers from different arguments")
    return places


def stride(instruction: Instruction) -> int:
    return instruction.element.total_bits // 8


class Memory:
    """One block, as lanes of bytes."""

    def __init__(self, contents: Value, extent: Extent) -> None:
        self.extent = extent
        self.size = extent.type.total_bits // 8
        self.bytes = recut(contents, extent.type.count, 8)

    def contents(self) -> Value:
        return recut(self.bytes, self.size, self.extent.type.bits)

    def step(self, instruction: Instruction, pointer: Value, index: Value) -> Value:
        # Twice the pointer's width, so that nothing wraps before the flags are checked.
        wide = index.bits.sext(128) if index.bits.width <= 64 else index.bits.resize(64).sext(128)
        moved = wide * stride(instruction)
        offset = pointer.bits + moved.resize(64)
        poison = pointer.poison | index.poison
        flags = instruction.flags
        if "inbounds" in flags or "nusw" in flags:
            poison |= moved.resize(64).sext(128).ne(moved)
        if "inbounds" in flags:
            poison |= wide.ne(0) & ~(pointer.bits.ult(self.size + 1) & offset.ult(self.size + 1))
        if "nuw" in flags:
            poison |= moved.negative()
        return Value(offset, poison, pointer.block)

    def load(self, instruction: Instruction, pointer: Value) -> tuple[Value, Bits]:
        """The value, and whether the access is undefined behaviour."""
        size = instruction.type.total_bits // 8
        starts, undefined = self._starts(instruction, pointer, size)
        algebra = pointer.bits.algebra
        found = Value(algebra.constant(8, (0,)), algebra.truth(False))
        for start in starts:
            found = choose(pointer.bits.eq(start), self.bytes.take(range(start, start + size)), found)
        return recut(found, size, instruction.type.bits), undefined

    def store(self, instruction: Instruction, value: Value, pointer: Value, reached: Bits) -> Bits:
        """Whether the access is undefined behaviour."""
        type_ = instruction.access_type
        size = type_.total_bits // 8
        starts, undefined = self._starts(instruction, pointer, size)
        written = recut(value, type_.count, 8)
        for start in starts:
            self.write(start, size, written, reached & pointer.bits.eq(start))
        return undefined

    def write(self, start: int, size: int, written: Value, condition: Bits) -> None:
        spans = (range(start), range(start, start + size), range(start + size, self.size))
        parts = [(self.bytes.take(span), len(span)) for span in spans if span]
        middle = 1 if start else 0
        parts[middle] = (choose(condition, written, parts[middle][0]), size)
        self.bytes = join(parts)

    def _starts(self, instruction: Instruction, pointer: Value, size: int) -> tuple[list[int], Bits]:
        offset, align = pointer.bits, instruction.attributes.align
        starts = range(0, self.size - size + 1, align)
        if not starts or align > self.extent.align:
            return [], offset.algebra.truth(True)
        undefined = pointer.poison | ~offset.ult(starts.stop) | (offset & (align - 1)).ne(0)
        return [start for start in starts if offset.fixed in (None, start)], undefined
