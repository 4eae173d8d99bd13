"""The part of a record in which callees write down the arguments that they receive, an entry for each call."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from oracles.harness.slots import Slot, as_bytes, definite_bits, stored_bits, unpack
from oracles.targets.flags import cpu_attributes
from reference.algebra.arrays import Array
from reference.ir.function import Function
from reference.ir.types import Type
from reference.refinement.counterexample import constant_of
from reference.refinement.open_bits import nearest
from reference.semantics.state import Outcome
from reference.syntax.constants import format_constant

# An entry begins with this byte, so that a call shows even if it has no argument to write down.
MARK = 0x5A
_ALIGNMENT = 16
# A call that no longer fits is left out. In a loop, each call has room to be made this many times.
_MOST_BYTES, _REPEATS = 2048, 4


class Entry(NamedTuple):
    """`slots` has None for an argument that is not written down: an address, or a vector of no fixed size."""

    slots: tuple[Slot | None, ...]
    size: int


@lru_cache(maxsize=1024)
def entry_for(types: tuple[Type, ...], big_endian: bool) -> Entry:
    slots: list[Slot | None] = []
    end = _ALIGNMENT
    for type_ in types:
        if type_.kind in ("int", "float") and not type_.scalable:
            slot = Slot(type_, "", type_, stored_bits(type_, garbage=False), end, big_endian)
            slots.append(slot)
            end = slot.end + -slot.end % _ALIGNMENT
        else:
            slots.append(None)
    return Entry(tuple(slots), end)


def callees_of(function: Function) -> dict[str, tuple[Type, ...]]:
    calls = (each for each in function.instructions() if each.op == "call")
    return {call.callee: tuple(operand.type for operand in call.operands) for call in calls}


def log_size(function: Function) -> int:
    """A function with features of its own gets no log, since it may pass vectors in other registers than a callee."""
    if cpu_attributes(function.attributes):
        return 0
    callees = callees_of(function)
    sizes = [entry_for(callees[each.callee], False).size for each in function.instructions() if each.op == "call"]
    return min(sum(sizes) * (_REPEATS if len(function.blocks) > 1 else 1), _MOST_BYTES)


def _logged(function: Function, log: range, outcome: Outcome, count: int) -> Iterator[tuple[Any, Entry, Array, Array]]:
    """Each call with its entry, the inputs on which it is logged, and where the entry begins on each of those."""
    callees, starts = callees_of(function), np.full(count, log.start)
    call: Any
    for call in outcome.calls:
        entry = entry_for(callees[call.callee], function.layout.big_endian)
        rows = np.flatnonzero(call.reached.possible()[0] & (starts + entry.size <= log.stop))
        if len(rows):
            yield call, entry, rows, starts[rows]
            starts[rows] += entry.size


def expect_calls(function: Function, log: range, outcome: Outcome, wanted: Array, matters: Array) -> None:
    """Puts the right entries into the wanted records."""
    for call, entry, rows, starts in _logged(function, log, outcome, len(wanted)):
        wanted[rows, starts] = MARK
        for slot, value in zip(entry.slots, call.arguments, strict=True):
            if slot:
                shape = (len(wanted), slot.end - slot.offset)
                places = (rows[:, None], starts[:, None] + np.arange(slot.offset, slot.end))
                wanted[places] = np.broadcast_to(as_bytes(value.bits.spread(slot.held.count).data, slot), shape)[rows]
                matters[places] = np.broadcast_to(definite_bits(value, slot), shape)[rows]


def call_difference(function: Function, log: range, outcome: Outcome, record: Array, wrong: Array) -> tuple[str, str]:
    """The first wrong call of a run on one input, as it should be and as it was. `wrong` marks the record's bytes."""
    for call, entry, _, (start,) in _logged(function, log, outcome, 1):
        if not wrong[start : start + entry.size].any():
            continue
        pairs = [(slot, value) for slot, value in zip(entry.slots, call.arguments, strict=True) if slot]
        got = [(value, unpack(slot, record[start:])) for slot, value in pairs]
        right = ", ".join(format_constant(nearest(value, constant_of(value, each.type), each)) for value, each in got)
        seen = ", ".join(format_constant(each) for _, each in got)
        return f"calls @{call.callee}({right})", "no such call" if wrong[start] else f"calls @{call.callee}({seen})"
    return "no further call", "a further call"
