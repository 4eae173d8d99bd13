"""A byte of a concrete run as one number, with all that is known of it."""

from typing import Any

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays
from reference.ir import values
from reference.semantics.store import ORIGIN_BITS
from reference.semantics.values import Value

CELL = np.uint32
# The byte is lowest, and then come those of its bits that depend on a choice.
_FREE_SHIFT = 8
UNDEF, POISON, _MAYBE_POISON = 1 << 16, 1 << 17, 1 << 18
_ORIGIN_SHIFT = 19


def of_bytes(numbers: Any) -> Array:
    """From bytes of which some are `values.UNDEF` or `values.POISON`."""
    given = np.asarray(numbers, np.int64)
    return np.where(given >= 0, given, np.where(given == values.POISON, POISON, UNDEF)).astype(CELL)


def of_lanes(lanes: Array, poison: Array, size: int, big_endian: bool) -> Array:
    """Takes a column for each input, and gives a row of bytes for each."""
    laid = np.ascontiguousarray(lanes.T, f"{'>' if big_endian else '<'}u{size}").view(np.uint8)
    return np.where(poison.T.repeat(size, axis=1), CELL(POISON), laid.astype(CELL))


def definite_bits(cells: Array) -> Array:
    """A mask of the bits of each byte that are neither poison nor open to a choice."""
    return np.where(cells & (UNDEF | POISON | _MAYBE_POISON), 0, ~(cells >> _FREE_SHIFT)).astype(np.uint8)


def packed(value: Any) -> Array:
    bits, poison = value.bits, value.poison
    cells: Array = bits.data
    if bits.loose is not None:
        cells = cells | bits.loose << _FREE_SHIFT
    elif bits.taint is not None:
        cells = cells | bits.taint * np.uint64(UNDEF)
    if poison.fixed != 0:
        cells = cells | poison.data * POISON
    if poison.taint is not None:
        cells = cells | poison.taint * np.uint64(_MAYBE_POISON)
    if value.origin is not None:
        cells = cells | value.origin.data << _ORIGIN_SHIFT
    return cells.astype(CELL)


def unpacked(algebra: Arrays, found: Array) -> Value:
    cells = found.astype(np.uint64)
    present = int(np.bitwise_or.reduce(found, axis=None))
    if present < 256:
        return Value(ArrayBits(algebra, 8, cells), algebra.truth(False))
    free = cells >> _FREE_SHIFT & 0xFF
    bits = ArrayBits(algebra, 8, cells & 0xFF, (free | cells & UNDEF) != 0 if algebra.mark_choices else None)
    if bits.taint is not None and not present & UNDEF:
        bits.loose = free
    poison = algebra.truth(False)
    if present & (POISON | _MAYBE_POISON):
        poison = ArrayBits(algebra, 1, (cells & POISON != 0).astype(np.uint64), cells & _MAYBE_POISON != 0)
    origin = ArrayBits(algebra, ORIGIN_BITS, cells >> _ORIGIN_SHIFT) if present >> _ORIGIN_SHIFT else None
    return Value(bits, poison, origin)
