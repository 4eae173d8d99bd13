"""Spell a bitcast between lanes of different widths as shifts. LLVM's scalarizer leaves most of those alone."""

from reference.ir.edit import expand
from reference.ir.function import Function, Instruction
from reference.ir.types import I32, Type, integer
from reference.ir.values import UNDEF, Operand, Ref, filled, splat


def with_plain_bitcasts(function: Function) -> Function:
    """The function must have no scalable vectors."""

    def rewrite(old: Instruction) -> list[Instruction]:
        if old.op != "bitcast" or old.type.bits == old.operands[0].type.bits:
            return [old]
        return _Recut(old, function.layout.big_endian).instructions()

    return expand(function, rewrite)


class _Recut:
    def __init__(self, bitcast: Instruction, big_endian: bool) -> None:
        self.bitcast, self.big_endian = bitcast, big_endian
        self.whole = integer(bitcast.type.total_bits)
        self.made: list[Instruction] = []

    def instructions(self) -> list[Instruction]:
        result = self._split(self._joined(self.bitcast.operands[0]), self.bitcast.type)
        return [*self.made, self.bitcast._replace(operands=(result,))]

    def _emit(self, op: str, type_: Type, *operands: Operand) -> Ref:
        self.made.append(Instruction(f"recut.{self.bitcast.name}.{len(self.made)}", op, type_, operands))
        return self.made[-1].ref

    def _shift(self, op: str, value: Operand, vector: Type, lane: int) -> Ref:
        place = vector.lanes - 1 - lane if self.big_endian else lane
        return self._emit(op, self.whole, value, splat(self.whole, place * vector.bits))

    def _joined(self, source: Operand) -> Operand:
        type_ = source.type
        if type_.count == 1:
            return self._emit("bitcast", self.whole, source)
        joined: Operand = splat(self.whole, 0)
        for lane in range(type_.lanes):
            element = self._emit("extractelement", type_.scalar, source, splat(I32, lane))
            # One poison lane must not spoil the others.
            bits = self._emit("freeze", integer(type_.bits), self._emit("bitcast", integer(type_.bits), element))
            moved = self._shift("shl", self._emit("zext", self.whole, bits), type_, lane)
            joined = self._emit("or", self.whole, joined, moved)
        return joined

    def _split(self, joined: Operand, type_: Type) -> Operand:
        if type_.count == 1:
            return joined
        vector: Operand = filled(type_, UNDEF)
        for lane in range(type_.lanes):
            bits = self._emit("trunc", integer(type_.bits), self._shift("lshr", joined, type_, lane))
            element = self._emit("bitcast", type_.scalar, bits)
            vector = self._emit("insertelement", type_, vector, element, splat(I32, lane))
        return vector
