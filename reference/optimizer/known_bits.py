"""Which bits of a value are known to be zero or one, in every lane that is not poison."""

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from reference.ir.function import UNUSED_LANE, Attributes, Instruction
from reference.ir.values import Const, Operand, signed
from reference.optimizer.draft import Draft

# LLVM looks no deeper either.
_MAX_DEPTH = 6


class KnownBits(NamedTuple):
    """`may` has the bits that can be one, and `must` those that are. So `may` is also the maximum."""

    may: int
    must: int = 0


def _either(options: Iterable[KnownBits]) -> KnownBits:
    return reduce(lambda a, b: KnownBits(a.may | b.may, a.must & b.must), options)


def _at_most(maximum: int) -> KnownBits:
    return KnownBits((1 << maximum.bit_length()) - 1)


def known_bits(draft: Draft, value: Operand) -> KnownBits:
    def of(operand: Operand, depth: int) -> KnownBits:
        ones = operand.type.ones
        if isinstance(operand, Const):
            return _either(KnownBits(x, x) for x in operand.lanes) if operand.defined else KnownBits(ones)
        instruction = draft.definitions.get(operand.name)
        if instruction is None:
            return _within_range(KnownBits(ones), draft.params[operand.name].attributes)
        known = KnownBits(ones)
        if depth < _MAX_DEPTH and instruction.operands and instruction.op != "phi":
            known = _through(instruction, [of(each, depth + 1) for each in instruction.operands])
        return _within_range(KnownBits(known.may & ones, known.must & ones), instruction.attributes)

    return of(value, 0)


def _within_range(known: KnownBits, attributes: Attributes) -> KnownBits:
    ranges = attributes.range_metadata or ((attributes.range,) if attributes.range else ())
    if not ranges or any(low >= high for low, high in ranges):
        return known
    limit = _at_most(max(high for _, high in ranges) - 1).may
    return KnownBits(known.may & limit, known.must & limit)


def _through(instruction: Instruction, operands: list[KnownBits]) -> KnownBits:
    a, b = operands[0], operands[-1]
    bits = instruction.operands[0].type.bits
    exact = b.may == b.must
    match instruction.op:
        case "and":
            return KnownBits(a.may & b.may, a.must & b.must)
        case "or":
            return KnownBits(a.may | b.may, a.must | b.must)
        case "xor":
            return KnownBits((a.may | b.may) & ~(a.must & b.must), a.must & ~b.may | b.must & ~a.may)
        case "zext" | "trunc" | "extractelement":
            return a
        case "sext":
            return KnownBits(signed(a.may, bits), signed(a.must, bits))
        case "shl" if exact and b.may < bits:
            return KnownBits(a.may << b.may, a.must << b.may)
        case "lshr" if exact and b.may < bits:
            return KnownBits(a.may >> b.may, a.must >> b.may)
        case "lshr" | "udiv":
            return _at_most(a.may)
        case "urem" if exact and b.may.bit_count() == 1:
            return KnownBits(a.may & (b.may - 1), a.must & (b.may - 1))
        case "urem" | "umin":
            return _at_most(min(a.may, b.may))
        case "ctpop" | "ctlz" | "cttz":
            return _at_most(bits)
        case "select":
            return _either(operands[1:])
        case "insertelement":
            return _either(operands[:2])
        case "shufflevector" if UNUSED_LANE not in instruction.indices:
            lanes = instruction.operands[0].type.lanes
            return _either(operands[index >= lanes] for index in instruction.indices)
    return KnownBits(-1)
