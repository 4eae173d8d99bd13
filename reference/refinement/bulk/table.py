"""The values of a batch: a row for each lane of each value, and a column for each input."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays
from reference.ir.types import Type
from reference.semantics.state import Outcome
from reference.semantics.values import Value

# In `poison`, the first bit is set where a lane is poison, and the second where that depends on a choice.
_IS_POISON, _IS_OPEN = 1, 2


class Table:
    """`free` has the bits that depend on a choice, such as an undef or the sign of a NaN.

    It is written only for the rows that are `vague`, so integer code does not pay for it.
    """

    def __init__(self, rows: int, inputs: int) -> None:
        self.algebra, self.inputs = Arrays(mark_choices=True), inputs
        self.bits = np.empty((rows, inputs), np.uint64)
        self.poison = np.zeros((rows, inputs), np.uint8)
        self.free = np.empty((rows, inputs), np.uint64)
        # It is false once the rules have refused a value, which then counts as undefined.
        self.is_whole = True
        self.vague = np.zeros(rows, bool)
        # Where the instruction that gave a value has undefined behaviour. It stands in one of the value's rows.
        self.undefined = np.zeros((rows, inputs), bool)

    def read(self, rows: Array, width: int) -> Value:
        """`rows` has a line for each lane and a column for each value. The values' inputs come one after another."""
        lanes, algebra = len(rows), self.algebra
        data, poison = self.bits.take(rows, 0).reshape(lanes, -1), self.poison.take(rows, 0).reshape(lanes, -1)
        if not np.count_nonzero(self.vague.take(rows)):
            return Value(ArrayBits(algebra, width, data), ArrayBits(algebra, 1, poison))
        is_open = (poison // _IS_OPEN).astype(np.uint64)
        return Value(
            algebra.loosely(width, data, self.free_bits(rows).reshape(lanes, -1)),
            algebra.loosely(1, (poison & _IS_POISON).astype(np.uint64), is_open),
        )

    def free_bits(self, rows: Array) -> Array:
        return np.where(self.vague[rows][..., None], self.free[rows], np.uint64(0))

    def outcome(self, row: int, type_: Type, hazards: Sequence[int]) -> Outcome:
        """That of a function which returns the value at this row, and whose undefined behaviour stands at those."""
        no = self.algebra.truth(False)
        undefined = ArrayBits(self.algebra, 1, self.undefined[list(hazards)].max(0, keepdims=True)) if hazards else no
        return Outcome(undefined, no, no, self.read(np.arange(row, row + type_.count)[:, None], type_.bits))

    def write(self, rows: Array, value: Value) -> None:
        bits: Any = value.bits
        poison: Any = value.poison
        self.bits[rows] = self._by_value(bits.data)
        if poison.taint is not None:
            self.poison[rows] = self._by_value(poison.data + poison.taint.astype(np.uint8) * _IS_OPEN)
        elif poison.fixed != 0:
            self.poison[rows] = self._by_value(poison.data)
        if bits.taint is not None or poison.taint is not None:
            self.free[rows] = 0 if bits.taint is None else self._by_value(bits.free_bits)
            self.vague[rows] = True

    def write_undefined(self, first_rows: Array, condition: Any) -> None:
        """Where it depends on a choice, it counts as undefined."""
        self.undefined[first_rows] = self._by_value(condition.possible())[0]

    def _by_value(self, data: Array) -> Array:
        """One column stands for all inputs of all values."""
        return data[:, :, None] if data.shape[1] == 1 else data.reshape(len(data), -1, self.inputs)
