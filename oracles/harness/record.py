"""A record: the bytes that hold one call's arguments, its memory and its result."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays
from reference.ir.function import Function
from reference.ir.types import VOID, Type
from reference.ir.values import Const
from reference.refinement.samples import Samples
from reference.semantics.interpreter import Outcome
from reference.syntax.printer import abi_words

ALIGNMENT = 64
_ALGEBRA = Arrays(mark_choices=False)
_GARBAGE_PATTERNS = 7


class Slot(NamedTuple):
    """The place of one argument, or of the result, in a record."""

    # The type in the function's signature, and its ABI attributes such as `zeroext`.
    type: Type
    abi: str
    # The type of the contents, which for a pointer is the memory behind it, and the width of one stored lane.
    held: Type
    bits: int
    offset: int
    big_endian: bool = False

    @property
    def end(self) -> int:
        return self.offset + self.held.count * self.bits // 8


class Signature(NamedTuple):
    """Functions with one signature share a caller."""

    arguments: tuple[Slot, ...]
    result: Slot | None
    stride: int
    big_endian: bool = False


def _stored_bits(type_: Type, *, garbage: bool) -> int:
    """A whole register lane, so that a narrow argument has high bits to fill with garbage."""
    bits = max(8, 1 << (type_.bits - 1).bit_length())
    if not garbage or type_.kind != "int" or type_.scalable:
        return bits
    return max(bits, min(64, 128 >> (type_.count - 1).bit_length()))


def signature_of(function: Function, held: tuple[Type, ...], result: Type) -> Signature:
    """`held` and `result` are the function's types with `vscale` fixed and pointers followed."""
    slots: list[Slot] = []
    big_endian = function.layout.big_endian

    def add(type_: Type, abi: str, contents: Type, bits: int) -> None:
        start = slots[-1].end if slots else 0
        if slots and slots[-1].type.kind == "ptr":
            start += 1  # A gap after each block of memory shows a store that goes too far.
        alignment = ALIGNMENT if type_.kind == "ptr" else 16
        padding = -start % alignment
        slots.append(Slot(type_, abi, contents, bits, start + padding, big_endian))

    for param, contents in zip(function.params, held, strict=True):
        bits = contents.bits if param.type.kind == "ptr" else _stored_bits(param.type, garbage=True)
        add(param.type, abi_words(param.attributes), contents, bits)
    if result != VOID:
        add(function.result, abi_words(function.result_attributes), result, _stored_bits(result, garbage=False))
    end = slots[-1].end if slots else 0
    stride = (end // ALIGNMENT + 1) * ALIGNMENT
    return Signature(tuple(slots[: len(held)]), slots[-1] if result != VOID else None, stride, big_endian)


def _as_bytes(lanes: Array, slot: Slot) -> Array:
    """The lanes as they lie in memory, with a row for each input."""
    if slot.bits in (8, 16, 32, 64):
        order = ">" if slot.big_endian else "<"
        return np.ascontiguousarray(lanes.T, f"{order}u{slot.bits // 8}").view(np.uint8)
    cut: Any = ArrayBits(_ALGEBRA, slot.bits, lanes.astype(object)).regroup(8)
    rows = np.asarray(cut.data.T, np.uint8)
    return rows.reshape(len(rows), -1, slot.bits // 8)[..., ::-1].reshape(rows.shape) if slot.big_endian else rows


@lru_cache(maxsize=1024)
def _value_bits(slot: Slot) -> Array:
    return _as_bytes(np.full((slot.held.count, 1), slot.held.ones, object), slot)


@lru_cache(maxsize=64)
def _garbage(stride: int) -> Array:
    patterns = np.random.default_rng(0).integers(256, size=(stride, _GARBAGE_PATTERNS), dtype=np.uint8).T.copy()
    patterns[:2] = 0xFF
    return patterns


def pack(signature: Signature, samples: Samples, *, garbage: bool = True) -> Array:
    """The garbage depends on the input alone, so that one input replays as it ran among many."""
    records = np.zeros((samples.count, signature.stride), np.uint8)
    used = np.zeros(signature.stride, np.uint8)
    for slot, lanes in zip(signature.arguments, samples.lanes, strict=True):
        records[:, slot.offset : slot.end] = _as_bytes(lanes, slot)
        used[slot.offset : slot.end] = _value_bits(slot)
    if not garbage:
        return records
    patterns = _garbage(signature.stride)[records.sum(axis=1) % _GARBAGE_PATTERNS]
    return np.asarray(records | (patterns & ~used))


def expected(signature: Signature, records: Array, outcome: Outcome) -> tuple[Array, Array]:
    """The records after right calls, and a mask of the bits that a right call must leave so."""
    wanted, matters = records.copy(), np.full(records.shape, 0xFF, np.uint8)
    written: list[tuple[Slot, Any]] = []
    for block, memory in outcome.memory.items():
        slot = signature.arguments[int(block)]
        as_bytes = slot._replace(held=Type("int", 8, slot.end - slot.offset), bits=8)
        written.append((as_bytes, memory.bytes))
    if signature.result and outcome.result:
        written.append((signature.result, outcome.result))
    for slot, value in written:
        bits, poison = value.bits.spread(slot.held.count), value.poison.spread(slot.held.count)
        wanted[:, slot.offset : slot.end] = _as_bytes(bits.data, slot)
        definite = ~(poison.possible() | bits.vagueness)
        matters[:, slot.offset : slot.end] = definite.T.repeat(slot.bits // 8, axis=1) * _value_bits(slot)
    return wanted, matters


def unpack(slot: Slot, record: Array) -> Const:
    whole = int.from_bytes(record[slot.offset : slot.end].tobytes(), "big" if slot.big_endian else "little")
    lanes = tuple(whole >> (lane * slot.bits) & slot.held.ones for lane in range(slot.held.count))
    return Const(slot.held, lanes[::-1] if slot.big_endian else lanes)
