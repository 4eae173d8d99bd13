"""How one value lies in a record."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays
from reference.ir.types import Type
from reference.ir.values import Const

_ALGEBRA = Arrays(mark_choices=False)


class Slot(NamedTuple):
    """The place of one argument, or of the result, in a record."""

    # The type in the function's signature, and its ABI attributes such as `zeroext`.
    type: Type
    abi: str
    # The type of the contents, which for a pointer is where it points, and the width of one stored lane.
    held: Type
    bits: int
    offset: int
    big_endian: bool = False
    # For a pointer, the bytes that are moved to the end of a page for the call. They hold its object, unless that is
    # an earlier pointer's.
    window: range = range(0)

    @property
    def end(self) -> int:
        return self.offset + self.held.count * self.bits // 8


def stored_bits(type_: Type, *, garbage: bool) -> int:
    """A whole register lane, so that a narrow argument has high bits to fill with garbage."""
    bits = max(8, 1 << (type_.bits - 1).bit_length())
    if not garbage or type_.kind != "int" or type_.scalable:
        return bits
    return max(bits, min(64, 128 >> (type_.count - 1).bit_length()))


def as_bytes(lanes: Array, slot: Slot) -> Array:
    """The lanes as they lie in memory, with a row for each input."""
    if slot.bits in (8, 16, 32, 64):
        order = ">" if slot.big_endian else "<"
        return np.ascontiguousarray(lanes.T, f"{order}u{slot.bits // 8}").view(np.uint8)
    cut: Any = ArrayBits(_ALGEBRA, slot.bits, lanes.astype(object)).regroup(8)
    rows = np.asarray(cut.data.T, np.uint8)
    return rows.reshape(len(rows), -1, slot.bits // 8)[..., ::-1].reshape(rows.shape) if slot.big_endian else rows


@lru_cache(maxsize=1024)
def value_bits(slot: Slot) -> Array:
    return as_bytes(np.full((slot.held.count, 1), slot.held.ones, object), slot)


def definite_bits(value: Any, slot: Slot) -> Array:
    """A mask of the slot's bits that are neither padding, nor poison, nor open to a choice."""
    bits, poison = value.bits.spread(slot.held.count), value.poison.spread(slot.held.count)
    definite = ~poison.possible().T.repeat(slot.bits // 8, axis=1) * value_bits(slot)
    return np.asarray(definite if bits.taint is None else definite & ~as_bytes(bits.free_bits, slot))


def unpack(slot: Slot, record: Array) -> Const:
    whole = int.from_bytes(record[slot.offset : slot.end].tobytes(), "big" if slot.big_endian else "little")
    lanes = tuple(whole >> (lane * slot.bits) & slot.held.ones for lane in range(slot.held.count))
    return Const(slot.held, lanes[::-1] if slot.big_endian else lanes)
