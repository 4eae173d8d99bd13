"""Follow `undef` bit by bit. The evaluator follows it by lanes, so one such lane hides all of a wider bitcast."""

from typing import Any

import numpy as np

from reference.algebra.arrays import Array, ArrayBits
from reference.algebra.bits import Algebra, Bits
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import OPCODES
from reference.ir.values import Const, Operand, Ref
from reference.refinement.samples import Samples
from reference.semantics.langref import LangRef
from reference.semantics.values import Value, constant_value, recut

_SHIFTS = ("shl", "lshr", "ashr")


def settled_result(function: Function, samples: Samples, langref: LangRef, result: Value) -> Value:
    """The result of a run, where a lane is no longer vague if each of its bits is the same for any choice."""
    bits: Any = result.bits
    if (
        bits.taint is None
        or bits.loose is not None
        or len(function.blocks) > 1
        or all(each.op != "bitcast" for each in function.instructions())
    ):
        return result
    tracker = _Tracker(function, samples, bits.algebra)
    samples.run(function, langref, observer=tracker.observe)
    returned = function.blocks[0].instructions[-1].operands[0]
    if not isinstance(returned, Ref) or returned.name not in tracker.open_bits:
        return result
    count = function.result.count
    whole, open_bits = bits.spread(count), _data(tracker.open_bits[returned.name].spread(count))
    data, taint = np.broadcast_arrays(whole.data, whole.vagueness & (open_bits != 0))
    return result._replace(bits=ArrayBits(bits.algebra, bits.width, data, taint))


def _data(bits: Any) -> Array:
    return np.asarray(bits.data)


def _vague_lanes(bits: Any) -> Bits:
    """All ones in each lane that the evaluator calls vague."""
    data = np.zeros_like(bits.data)
    data[bits.vagueness] = (1 << bits.width) - 1
    return ArrayBits(bits.algebra, bits.width, data)


class _Tracker:
    """`open_bits` has a one for each bit of a value that may depend on a choice."""

    def __init__(self, function: Function, samples: Samples, algebra: Algebra) -> None:
        self.big_endian = function.layout.big_endian
        self.values: dict[str, Bits] = {}
        self.open_bits: dict[str, Bits] = {}
        for param, lanes in zip(function.params, samples.lanes, strict=True):
            if param.type.kind != "ptr":
                self._note(param.name, ArrayBits(algebra, param.type.bits, lanes), None)

    def _note(self, name: str, bits: Any, by_bit: Bits | None) -> None:
        by_lane = _vague_lanes(bits)
        self.values[name] = ArrayBits(bits.algebra, bits.width, bits.data)
        self.open_bits[name] = by_lane if by_bit is None else by_lane & by_bit

    def observe(self, instruction: Instruction, value: Value | None, *_: object) -> None:
        if value and instruction.type.kind in ("int", "float"):
            self._note(instruction.name, value.bits, self._by_bit(instruction, value.bits))

    def _by_bit(self, instruction: Instruction, result: Any) -> Bits | None:
        op, type_ = instruction.op, instruction.type
        if op not in ("bitcast", "and", "or", "xor", "trunc", "zext", "sext", *_SHIFTS) or result.taint is None:
            return None
        first, *others = (self._open_bits_of(operand, result) for operand in instruction.operands)
        if op == "bitcast":
            as_value = Value(first, result.algebra.truth(False))
            return recut(as_value, instruction.operands[0].type.count, type_.bits, self.big_endian).bits
        if not others:
            return OPCODES[op].rule(first, type_.bits)
        if op in _SHIFTS:
            amount = instruction.operands[1]
            fixed = isinstance(amount, Const) and amount.defined
            return OPCODES[op].rule(first, self._bits_of(amount, result)) if fixed else None
        if op == "xor":
            return first | others[0]
        return self._through_mask(instruction, first, others[0], result)

    def _through_mask(self, instruction: Instruction, left: Bits, right: Bits, result: Any) -> Bits:
        """A settled 0 decides a bit of an `and` alone, and a settled 1 one of an `or`."""
        decided: Bits = result.like(0)
        for operand, open_bits in zip(instruction.operands, (left, right), strict=True):
            bits = self._bits_of(operand, result)
            decided |= ~open_bits & (bits if instruction.op == "or" else ~bits)
        return (left | right) & ~decided

    def _bits_of(self, operand: Operand, like: Bits) -> Bits:
        if isinstance(operand, Ref):
            return self.values[operand.name]
        bits: Any = constant_value(like.algebra, operand).bits
        return ArrayBits(bits.algebra, bits.width, bits.data)

    def _open_bits_of(self, operand: Operand, like: Bits) -> Bits:
        if isinstance(operand, Const):
            return _vague_lanes(constant_value(like.algebra, operand).bits)
        return self.open_bits[operand.name]
