"""The concrete algebra: NumPy arrays with a row for each lane and a column for each input."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.algebra import ieee, loose
from reference.algebra.bits import COMPARISONS, PRIMITIVES, Algebra, Bits, Freedom
from reference.algebra.formats import Primitive

Array = NDArray[Any]
_REMEMBERED_CONSTANTS = 10_000


def dtype_for(width: int) -> Any:
    return np.uint64 if width <= 64 else object


class Arrays(Algebra):
    """Chooses zero for every undef. With `mark_choices`, a lane that depends on such a choice is tainted."""

    def __init__(self, mark_choices: bool) -> None:
        self.mark_choices = mark_choices
        self._splats: dict[tuple[int, int], ArrayBits] = {}

    def constant(self, width: int, lanes: Sequence[int]) -> ArrayBits:
        first = lanes[0]
        if len(lanes) > 1 and lanes.count(first) != len(lanes):
            return ArrayBits(self, width, np.array(lanes, dtype_for(width)).reshape(-1, 1))
        known = self._splats.get((width, first))
        if known is None:
            known = ArrayBits(self, width, np.array([[first]], dtype_for(width)), fixed=first)
            if len(self._splats) > _REMEMBERED_CONSTANTS:
                self._splats.clear()
            self._splats[width, first] = known
        return known

    def undef(self, width: int, count: int) -> ArrayBits:
        zero = self.constant(width, (0,))
        if not self.mark_choices:
            return zero
        return ArrayBits(self, width, zero.data, np.ones((1, 1), bool))

    def choice(self, freedom: Freedom, width: int, count: int) -> ArrayBits:
        zero = self.constant(width, (0,))
        return _loosely(self, width, zero.data, zero.data | zero.ones) if self.mark_choices else zero

    def compute(self, primitive: Primitive, operands: Sequence[ArrayBits]) -> ArrayBits:
        width = primitive.result.width
        data = ieee.compute(primitive, [operand.data for operand in operands])
        if all(operand.taint is None for operand in operands):
            return ArrayBits(self, width, data)
        free = loose.of_primitive(primitive, data, [operand.known for operand in operands])
        return _loosely(self, width, data, free) if _settled(*operands) else ArrayBits(self, width, data, free != 0)

    def loosely(self, width: int, data: Array, free: Array) -> ArrayBits:
        """Lanes of which the `free` bits depend on a choice."""
        return _loosely(self, width, data, free)

    def never(self, condition: ArrayBits) -> bool:
        return not np.count_nonzero(condition.data)

    def join(self, parts: Sequence[Any]) -> ArrayBits:
        columns = max(part.data.shape[1] for part in parts)
        data = np.concatenate([_fill(part.data, (part.count, columns)) for part in parts])
        taint = None
        if any(part.taint is not None for part in parts):
            if _settled(*parts):
                free = np.concatenate([_fill(part.free_bits, (part.count, columns)) for part in parts])
                return _loosely(self, parts[0].width, data, free)
            taint = np.concatenate([_fill(part.vagueness, (part.count, columns)) for part in parts])
        return ArrayBits(self, parts[0].width, data, taint)


def _fill(array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape == shape:
        return array
    whole = np.empty(shape, array.dtype)
    whole[...] = array
    return whole


def _settled(*values: ArrayBits) -> bool:
    """Whether no value depends on an undef, so that it is known which of their bits are free."""
    return all(value.taint is None or value.loose is not None for value in values)


def _loosely(algebra: Algebra, width: int, data: Array, free: Array) -> ArrayBits:
    bits = ArrayBits(algebra, width, data, free != 0)
    if bits.taint is not None:
        bits.loose = _fill(free.astype(data.dtype, copy=False), data.shape)
    return bits


class ArrayBits(Bits):
    """`taint` marks the lanes that depend on a nondeterministic choice, and is None if there are none.

    If none of those choices is an undef, `loose` has the very bits that depend on them, such as the sign of a NaN.
    """

    __slots__ = ("data", "loose", "taint")

    def __init__(
        self,
        algebra: Algebra,
        width: int,
        data: Array,
        taint: Array | None = None,
        fixed: int | None = None,
    ) -> None:
        self.algebra, self.width, self.count, self.fixed = algebra, width, len(data), fixed
        self.data = data
        self.taint = _fill(taint, data.shape) if taint is not None and taint.any() else None
        self.loose: Array | None = None

    @property
    def vagueness(self) -> Array:
        """The taint as an array, even where no lane has any."""
        return np.zeros(self.data.shape, bool) if self.taint is None else self.taint

    @property
    def free_bits(self) -> Array:
        """The bits of each lane that another choice may change. The others are as in `data` whatever is chosen."""
        if self.loose is not None:
            return self.loose
        whole_lanes: Array = self.vagueness.astype(self.data.dtype) * self.ones
        return whole_lanes

    @property
    def known(self) -> loose.Known:
        return loose.Known(self.data, self.free_bits)

    def certain(self) -> Array:
        """Where a condition holds whatever is chosen for undef."""
        holds: Array = self.data != 0
        return holds if self.taint is None else holds & ~self.taint

    def possible(self) -> Array:
        """Where a condition is not known to be false."""
        holds: Array = self.data != 0
        return holds if self.taint is None else holds | self.taint

    def _apply(self, op: str, other: ArrayBits) -> Bits:
        data = PRIMITIVES[op](self.data, other.data, self.width, self.ones)
        taint = None
        if self.taint is not None or other.taint is not None:
            if _settled(self, other):
                return self._apply_loosely(op, other, data)
            taint = self.vagueness | other.vagueness
            if op in ("and", "or"):
                # An untainted 0 decides an `and` whatever the other side is, and all ones decide an `or`.
                absorbing = 0 if op == "and" else self.ones
                for side in (self, other):
                    taint = taint & (side.vagueness | (side.data != absorbing))
        if op in COMPARISONS:
            return ArrayBits(self.algebra, 1, data.astype(np.uint64), taint)
        return ArrayBits(self.algebra, self.width, data, taint)

    def _apply_loosely(self, op: str, other: ArrayBits, data: Array) -> Bits:
        if op == "eq" and other is self:
            return self.algebra.truth(True)
        free = loose.of_operation(op, self.known, other.known, self.width)
        if op in COMPARISONS:
            return _loosely(self.algebra, 1, data.astype(np.uint64), free)
        return _loosely(self.algebra, self.width, data, free)

    def _choose(self, if_true: ArrayBits, if_false: ArrayBits) -> Bits:
        data = np.where(self.data, if_true.data, if_false.data)
        taint = None
        if not (self.taint is None and if_true.taint is None and if_false.taint is None):
            if _settled(self, if_true, if_false):
                free = loose.of_choice(self.known, if_true.known, if_false.known)
                return _loosely(self.algebra, if_true.width, data, free)
            taint = self.vagueness | np.where(self.data, if_true.vagueness, if_false.vagueness)
        return ArrayBits(self.algebra, if_true.width, data, taint)

    def _moved(self, move: Callable[[Any], Any]) -> Bits:
        """Moves the free bits along with the data."""
        data, free = (move(ArrayBits(self.algebra, self.width, array)) for array in self.known)
        return _loosely(self.algebra, data.width, data.data, free.data)

    def _resize(self, width: int) -> Bits:
        if self.loose is not None:
            return self._moved(lambda bits: bits.resize(width))
        data = self.data & ((1 << width) - 1) if width < self.width else self.data
        return ArrayBits(self.algebra, width, data.astype(dtype_for(width), copy=False), self.taint)

    def _take(self, indices: Sequence[int]) -> Bits:
        rows = np.array(indices)
        if self.loose is not None:
            return _loosely(self.algebra, self.width, self.data[rows], self.loose[rows])
        taint = None if self.taint is None else self.taint[rows]
        return ArrayBits(self.algebra, self.width, self.data[rows], taint, self.fixed)

    def _any(self, group: int) -> Bits:
        def some(rows: Array) -> Array:
            return np.asarray(rows.reshape(-1, group, rows.shape[1]).any(axis=1))

        taint = None if self.taint is None else some(self.taint) & ~some(self.certain())
        if taint is not None and self.loose is not None:
            return _loosely(self.algebra, 1, some(self.data).astype(np.uint64), taint)
        return ArrayBits(self.algebra, 1, some(self.data).astype(np.uint64), taint, self.fixed)

    def regroup(self, width: int) -> Bits:
        if width == self.width:
            return self
        if self.loose is not None:
            return self._moved(lambda bits: bits.regroup(width))
        if self.taint is None and 8 in (width, self.width) and max(width, self.width) in (16, 32, 64):
            # Loads and stores do this, and NumPy has it built in.
            laid = np.ascontiguousarray(self.data.T, f"<u{self.width // 8}").view(f"<u{width // 8}")
            return ArrayBits(self.algebra, width, laid.T.astype(np.uint64, order="C"))
        piece = gcd(width, self.width)
        columns = self.data.shape[1]
        down = np.arange(0, self.width, piece).astype(self.data.dtype).reshape(-1, 1)
        pieces = (self.data[:, None, :] >> down) & ((1 << piece) - 1)
        pieces = pieces.astype(dtype_for(width)).reshape(-1, width // piece, columns)
        up = np.arange(0, width, piece).astype(dtype_for(width)).reshape(-1, 1)
        taint: Any = None
        if self.taint is not None:
            taint = self.taint.repeat(self.width // piece, axis=0).reshape(pieces.shape).any(axis=1)
        return ArrayBits(self.algebra, width, np.bitwise_or.reduce(pieces << up, axis=1), taint)
