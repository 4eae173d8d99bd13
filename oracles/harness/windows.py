"""Where a record keeps the objects that pointer arguments point to.

Each pointer has a window, and an object lies as late in its window as its alignment allows. A pointer is stored as
the number of a window and an offset, so that one caller serves for null, for pointers that overlap and for any size.
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from oracles.harness.slots import Slot
from reference.algebra.arrays import Array
from reference.ir.addresses import anchor, variables_of
from reference.ir.argument_uses import uses_of
from reference.ir.function import Function
from reference.ir.types import integer, unpadded
from reference.refinement.memory import cells
from reference.refinement.memory.paged_store import PagedStore, regions_of
from reference.refinement.samples import Samples

ALIGNMENT = 64
# The position of the argument whose window a pointer points into, and the offset.
PLACE = integer(32, 2)
NO_WINDOW = 0xFFFF_FFFF
_LARGEST_OBJECT = 8192 - ALIGNMENT
_MOST_STACK = 16384


def memory_obstacle(function: Function) -> str:
    """Why the harness cannot give the function its memory, if it cannot."""
    if not function.has_pointers:
        return ""
    if function.result.kind == "ptr" or any(each.type.kind == "ptr" and each.type.lanes for each in function.params):
        return "it returns a pointer, or takes a vector of them"
    if not all(each.constant for each in variables_of(function)):
        return "it uses a global variable"
    allocas = (unpadded(each.element) for each in function.instructions() if each.op == "alloca")
    if sum(map(function.layout.store_size, allocas)) > _MOST_STACK:
        return f"it needs more than {_MOST_STACK} bytes of stack"
    if max(_alignments(function).values(), default=1) > ALIGNMENT:
        return f"it needs memory aligned to more than {ALIGNMENT} bytes"
    return ""


def _alignments(function: Function) -> dict[int, int]:
    """By position, for each pointer argument. Where pointers are loaded, any of them may be used in any way."""
    found = uses_of(function).alignments
    loads_pointers = any(each.type.kind == "ptr" and "load" in each.op for each in function.instructions())
    least = max(found.values(), default=1) if loads_pointers else 1
    return {
        position: max(found.get(param.name, 1), param.attributes.align, least)
        for position, param in enumerate(function.params)
        if param.type.kind == "ptr"
    }


class _Object(NamedTuple):
    """For each input: its bounds, which are 0 where the window is empty, and the address at which the window ends."""

    low: Array
    high: Array
    end: Array


class Windows:
    """`usable` says on which inputs the objects fit. `samples` are fitted to the function's run."""

    def __init__(self, function: Function, samples: Samples, defined: Array) -> None:
        self.samples, self.usable = samples, defined.copy()
        self.sizes: dict[int, int] = {}
        self._objects: dict[int, _Object] = {}
        self._places: dict[int, Array] = {}
        if samples.objects is None:
            return
        alignments, columns = _alignments(function), np.arange(samples.count)
        regions = {position: regions_of(samples.lanes[position][0], 64) for position in alignments}
        for position, own in regions.items():
            align = np.max([(own == regions[other]) * each for other, each in alignments.items()], axis=0)
            is_first = ~np.any([own == 0, *(own == regions[other] for other in regions if other < position)], axis=0)
            rows = np.minimum(own, len(samples.objects.low) - 1)
            low, high = (
                bound[rows, columns].astype(np.int64) * is_first
                for bound in (samples.objects.low, samples.objects.high)
            )
            self.usable &= (high - low <= _LARGEST_OBJECT) & ~(is_first & (high == 0))
            self._objects[position] = _Object(low, high, high + -high % align)
        for position, each in self._objects.items():
            needed = int(((each.end - each.low) * self.usable).max())
            self.sizes[position] = max(1 << needed.bit_length(), ALIGNMENT)
        for position, own in regions.items():
            self._places[position] = self._place(samples.lanes[position][0].astype(np.int64), own, regions)

    def _place(self, address: Array, own: Array, regions: dict[int, Array]) -> Array:
        window, offset = np.full(len(own), NO_WINDOW), np.zeros(len(own), np.int64)
        for position, each in self._objects.items():
            here = (regions[position] == own) & (each.high != 0)
            window = np.where(here, position, window)
            offset = np.where(here, address - each.end + self.sizes[position], offset)
        self.usable &= np.where(window == NO_WINDOW, address == 0, abs(offset) < anchor(1, 32))
        return np.array([window, offset & PLACE.ones], np.uint64)

    def arguments(self) -> list[Array]:
        """The lanes of each argument as a record holds them."""
        return [self._places.get(position, lanes) for position, lanes in enumerate(self.samples.lanes)]

    def _contents(self, slots: Sequence[Slot], store: PagedStore) -> Iterator[tuple[slice, Array, Array]]:
        """For each window its place in a record, which bytes are its object's, and their cells. Inputs are rows."""
        for position, each in self._objects.items():
            window = slots[position].window
            addresses = each.end + np.arange(-len(window), 0)[:, None]
            inside = (addresses >= each.low) & (addresses < each.high) & self.usable
            found = store.cells_at(addresses.astype(np.uint64), inside)
            yield slice(window.start, window.stop), inside.T, found.T

    def fill(self, slots: Sequence[Slot], records: Array, final: Any) -> None:
        """Puts each object's first contents into the records."""
        if self._objects:
            first = PagedStore(final.algebra, final.fitted(), final.pointer_bits, final.big_endian)
            for place, inside, found in self._contents(slots, first):
                np.copyto(records[:, place], found.astype(np.uint8), where=inside)

    def expect(self, slots: Sequence[Slot], wanted: Array, matters: Array, final: Any) -> None:
        for place, inside, found in self._contents(slots, final):
            np.copyto(wanted[:, place], found.astype(np.uint8), where=inside)
            np.copyto(matters[:, place], cells.definite_bits(found), where=inside)

    def wrong_byte(self, slots: Sequence[Slot], column: int, wrong: Array) -> tuple[int, int] | None:
        """The address of the first wrong byte within an object, and its offset in the record."""
        for position, each in self._objects.items():
            shift = int(each.end[column]) - slots[position].window.stop
            low, high = int(each.low[column]), int(each.high[column])
            if low < high and len(found := np.flatnonzero(wrong[low - shift : high - shift])):
                return low + int(found[0]), low + int(found[0]) - shift
        return None
