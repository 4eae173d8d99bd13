"""Find the concrete inputs on which sums and products come out the same however `reassoc` or `contract` rewrites them.

Multiplied out, such a value is a sum of products of leaves. Its *span* is two numbers: a bound on the sum of the
products' magnitudes, and a power of two that makes each product a whole number. While the two multiply to less than
two to the format's precision, the format holds each partial product and each partial sum, in any order, fused or not.
So nothing rounds, overflows or becomes subnormal, and only the sign of a zero may differ.

A leaf counts as at least 1, so a factor of zero hides no large product, and what cancels still counts.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any

import numpy as np

from reference.algebra.arrays import Array, ArrayBits
from reference.algebra.bits import Bits
from reference.algebra.formats import Format
from reference.algebra.ieee import decode
from reference.ir.accesses import MEMORY_OPS
from reference.ir.function import Instruction
from reference.ir.intrinsics import PREDICATED
from reference.ir.opcodes import OPCODES, REWRITE_FLAGS
from reference.ir.values import Ref
from reference.semantics import floating
from reference.semantics.langref import LangRef
from reference.semantics.operations import evaluate
from reference.semantics.readings import as_written
from reference.semantics.store import region
from reference.semantics.values import Value

_SUMS = ("fadd", "fsub", "fmul", "fma", "fmuladd", "vector.reduce.fadd")
_EXTREMES = ("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum")
_EXTREMES_OF_LANES = tuple(f"vector.reduce.{op}" for op in ("fmin", "fmax", "fminimum", "fmaximum"))
# The others of these give one of their operands, where that is exact.
_FOLLOWED = frozenset({*_SUMS, *_EXTREMES, *_EXTREMES_OF_LANES, "fpext", "fptrunc"})


class ExactSums:
    """The spans of one concrete run, each with a column for each input.

    A span stands for all lanes of a name, or for all of an object, and only grows from one trip of a loop to the next.
    That leaves a few exact values open, but follows a sum through any shuffle, phi, bitcast or store.
    """

    def __init__(self) -> None:
        # By the name of a value, or by the region of an object.
        self._spans: dict[str | int, Array] = {}

    @staticmethod
    def decides(instruction: Instruction) -> bool:
        """Whether a flag would leave the instruction's result open, though it may be exact."""
        return _plain_op(instruction) in _FOLLOWED and not REWRITE_FLAGS.isdisjoint(instruction.flags)

    def evaluate(self, instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
        """The result of an instruction that this `decides`, once it is noted."""
        value = evaluate(as_written(instruction), operands, langref)
        is_exact = np.isfinite(self._spans[instruction.name][:1]).astype(np.uint64)
        return floating.reordered(instruction, value, ArrayBits(value.bits.algebra, 1, is_exact), langref)

    def note(self, instruction: Instruction, operands: Sequence[Value], reached: Bits) -> None:
        """Takes each instruction before it runs. A phi comes with no values."""
        if instruction.op in ("br", "switch", "ret", "fcmp"):
            return
        where: Any = reached
        objects = list(_objects(instruction, operands))
        spans = [self._span(instruction, place, operands) for place in range(len(instruction.operands))]
        spans += [np.where(inside, self._spans[key], 1) for key, inside in objects if key in self._spans]
        if (span := _combined(instruction, [each for each in spans if each is not None])) is None:
            return
        for key, inside in [(instruction.name, np.True_)] if instruction.name else objects:
            self._spans[key] = np.maximum(self._spans.get(key, 1), np.where(inside & (where.data != 0), span, 1))

    def _span(self, instruction: Instruction, place: int, operands: Sequence[Value]) -> Array | None:
        """What the operand inherits and, if arithmetic reads it, what its own lanes span."""
        operand = instruction.operands[place]
        inherited = self._spans.get(operand.name) if isinstance(operand, Ref) else None
        if operand.type.kind != "float" or _plain_op(instruction) not in _FOLLOWED:
            return inherited
        own = _span_of_leaves(operand.type.format, operands[place].bits)
        return own if inherited is None else np.maximum(own, inherited)


def _plain_op(instruction: Instruction) -> str:
    return PREDICATED.get(instruction.op, instruction.op)


def _objects(instruction: Instruction, operands: Sequence[Value]) -> Iterator[tuple[int, Array]]:
    """Each region that the instruction may read or write, with the inputs on which it does."""
    if instruction.op in MEMORY_OPS and instruction.type.kind != "ptr":
        for pointer in (each for each in operands if each.origin is not None):
            regions: Any = region(pointer)
            for number in np.unique(regions.data).tolist():
                yield number, (regions.data == number).any(axis=0)


def _span_of_leaves(format_: Format, bits: Any) -> Array:
    magnitudes = np.abs(decode(format_, bits.data))
    is_known = np.isfinite(magnitudes)
    if bits.loose is not None:
        is_known &= bits.loose & (format_.sign_bit - 1) == 0
    fraction, exponent = np.frexp(np.where(is_known & (magnitudes != 0), magnitudes, 1))
    significand = np.ldexp(fraction, format_.precision).astype(np.int64)
    with np.errstate(over="ignore"):
        scale = np.ldexp(1 / (significand & -significand), format_.precision - exponent)
    return np.array([np.where(is_known, magnitudes, np.inf).max(axis=0, initial=1), scale.max(axis=0, initial=1)])


def _sum(first: Array, second: Array) -> Array:
    return np.array([first[0] + second[0], np.maximum(first[1], second[1])])


def _combined(instruction: Instruction, spans: list[Array]) -> Array | None:
    """The span of the result, which is infinite where it may round. It is None where no arithmetic has led to it."""
    op = _plain_op(instruction)
    if op not in _FOLLOWED:
        opcode = OPCODES.get(op)
        computes = opcode.domain == "float" and not opcode.only_sign if opcode else op in floating.RULES
        if computes and instruction.type.kind == "float":
            # LLVM may turn `x / 3 * 6` into `x * (6 / 3)` for the flags of the product alone.
            return np.full((2, 1), np.inf)
        return reduce(np.maximum, spans) if spans else None
    with np.errstate(over="ignore"):
        if op in ("fadd", "fsub"):
            span = _sum(*spans[:2])
        elif op == "fmul":
            span = spans[0] * spans[1]
        elif op in ("fma", "fmuladd"):
            span = _sum(spans[0] * spans[1], spans[2])
        elif op == "vector.reduce.fadd":
            span = _sum(spans[0], spans[1] * [[instruction.operands[1].type.count], [1]])
        else:
            span = reduce(np.maximum, spans)
        # One bit is spare, since the vectorizer gets an induction's last value by a step too far and a step back.
        return np.where(span[0] * span[1] < 2.0 ** (instruction.type.format.precision - 1), span, np.inf)
