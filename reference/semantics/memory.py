"""Memory: each pointer argument points to the start of a block of bytes."""

from reference.algebra.bits import Bits
from reference.ir.extents import Extent, stride
from reference.ir.function import Instruction
from reference.semantics.values import Value, choose, join, recut


class Memory:
    """One block, as lanes of bytes."""

    def __init__(self, contents: Value, extent: Extent, big_endian: bool) -> None:
        self.extent, self.big_endian = extent, big_endian
        self.size = extent.type.total_bits // 8
        self.bytes = recut(contents, extent.type.count, 8, big_endian)

    def contents(self) -> Value:
        return recut(self.bytes, self.size, self.extent.type.bits, self.big_endian)

    def step(self, instruction: Instruction, pointer: Value, index: Value) -> Value:
        """Evaluates a `getelementptr`."""
        # The offset has twice the pointer's width, so that nothing wraps before the flags are checked.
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
        """Returns the value, and whether the access is undefined behaviour."""
        size = instruction.type.total_bits // 8
        starts, undefined = self._starts(instruction, pointer, size)
        algebra = pointer.bits.algebra
        found = Value(algebra.constant(8, (0,)), algebra.truth(False))
        for start in starts:
            found = choose(pointer.bits.eq(start), self.bytes.take(range(start, start + size)), found)
        return recut(found, size, instruction.type.bits, self.big_endian), undefined

    def store(self, instruction: Instruction, value: Value, pointer: Value, reached: Bits) -> Bits:
        """Writes the value where `reached` holds, and returns whether the access is undefined behaviour."""
        type_ = instruction.access_type
        size = type_.total_bits // 8
        starts, undefined = self._starts(instruction, pointer, size)
        written = recut(value, type_.count, 8, self.big_endian)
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
