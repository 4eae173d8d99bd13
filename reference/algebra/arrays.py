"""The algebra's concrete form: NumPy arrays with a row for each lane and a column for each input."""

from __future__ import annotations

from collections.abc import Sequence
from math import gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.algebra.bits import COMPARISONS, PRIMITIVES, Algebra, Bits

Array = NDArray[Any]
_REMEMBERED_CONSTANTS = 10_000


def dtype_for(width: int) -> Any:
    return np.uint64 if width <= 64 else object


class Arrays(Algebra):
    """Every undef is zero. With `mark_choices`, whatever depends on that choice is `vague`."""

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

    def never(self, condition: ArrayBits) -> bool:
        return not condition.data.any()

    def join(self, parts: Sequence[Any]) -> ArrayBits:
        columns = max(part.data.shape[1] for part in parts)
        data = np.concatenate([_fill(part.data, (part.count, columns)) for part in parts])
        vague = None
        if any(part.vague is not None for part in parts):
            vague = np.concatenate([_fill(part.vagueness, (part.count, columns)) for part in parts])
        return ArrayBits(self, parts[0].width, data, vague)


def _fill(array: Array, shape: tuple[int, ...]) -> Array:
    if array.shape == shape:
        return array
    whole = np.empty(shape, array.dtype)
    whole[...] = array
    return whole


class ArrayBits(Bits):
    __slots__ = ("data", "vague")

    def __init__(
        self,
        algebra: Algebra,
        width: int,
        data: Array,
        vague: Array | None = None,
        fixed: int | None = None,
    ) -> None:
        self.algebra, self.width, self.count, self.fixed = algebra, width, len(data), fixed
        self.data = data
        self.vague = _fill(vague, data.shape) if vague is not None and vague.any() else None

    @property
    def vagueness(self) -> Array:
        return np.zeros(self.data.shape, bool) if self.vague is None else self.vague

    def certain(self) -> Array:
        """Where a condition holds whatever is chosen for undef."""
        holds: Array = self.data != 0
        return holds if self.vague is None else holds & ~self.vague

    def possible(self) -> Array:
        """Where a condition is not known to be false."""
        holds: Array = self.data != 0
        return holds if self.vague is None else holds | self.vague

    def _apply(self, op: str, other: ArrayBits) -> Bits:
        data = PRIMITIVES[op](self.data, other.data, self.width, self.ones)
        vague = None
        if self.vague is not None or other.vague is not None:
            vague = self.vagueness | other.vagueness
            if op in ("and", "or"):
                absorbing = 0 if op == "and" else self.ones
                for side in (self, other):
                    vague = vague & (side.vagueness | (side.data != absorbing))
        if op in COMPARISONS:
            return ArrayBits(self.algebra, 1, data.astype(np.uint64), vague)
        return ArrayBits(self.algebra, self.width, data, vague)

    def _choose(self, if_true: ArrayBits, if_false: ArrayBits) -> Bits:
        data = np.where(self.data, if_true.data, if_false.data)
        vague = None
        if not (self.vague is None and if_true.vague is None and if_false.vague is None):
            vague = self.vagueness | np.where(self.data, if_true.vagueness, if_false.vagueness)
        return ArrayBits(self.algebra, if_true.width, data, vague)

    def _resize(self, width: int) -> Bits:
        data = self.data & ((1 << width) - 1) if width < self.width else self.data
        return ArrayBits(self.algebra, width, data.astype(dtype_for(width), copy=False), self.vague)

    def _take(self, indices: Sequence[int]) -> Bits:
        rows = np.array(indices)
        vague = None if self.vague is None else self.vague[rows]
        return ArrayBits(self.algebra, self.width, self.data[rows], vague, self.fixed)

    def _any(self, group: int) -> Bits:
        def some(rows: Array) -> Array:
            return np.asarray(rows.reshape(-1, group, rows.shape[1]).any(axis=1))

        vague = None if self.vague is None else some(self.vague) & ~some(self.certain())
        return ArrayBits(self.algebra, 1, some(self.data).astype(np.uint64), vague, self.fixed)

    def regroup(self, width: int) -> Bits:
        if width == self.width:
            return self
        piece = gcd(width, self.width)
        columns = self.data.shape[1]
        down = np.arange(0, self.width, piece).astype(self.data.dtype).reshape(-1, 1)
        pieces = (self.data[:, None, :] >> down) & ((1 << piece) - 1)
        pieces = pieces.astype(dtype_for(width)).reshape(-1, width // piece, columns)
        up = np.arange(0, width, piece).astype(dtype_for(width)).reshape(-1, 1)
        vague: Any = None
        if self.vague is not None:
            vague = self.vague.repeat(self.width // piece, axis=0).reshape(pieces.shape).any(axis=1)
        return ArrayBits(self.algebra, width, np.bitwise_or.reduce(pieces << up, axis=1), vague)
