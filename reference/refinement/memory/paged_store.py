"""The memory of a concrete run, on many inputs at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays
from reference.algebra.bits import Bits
from reference.ir.addresses import FIRST_ALLOCA, FIRST_CONSTANT, FIRST_GLOBAL, REGIONS, anchor, region_of, widened
from reference.refinement.memory import cells
from reference.refinement.memory.objects import PAGE, PAGE_SHIFT, Objects
from reference.semantics.store import ORIGIN_BITS, Regions, Store
from reference.semantics.values import Value

# A run keeps at most 64 MiB. An input that needs a page past that is given up.
_MOST_CELLS = 1 << 24
_LONGEST_COPY = 8192
_MOST_ORIGINS = 200
_NEVER = np.iinfo(np.uint64).max


def regions_of(addresses: Array, bits: int) -> Array:
    found: Array = (addresses + anchor(1, bits) // 2) // anchor(1, bits)
    return found * (found < REGIONS)


class _Bounds:
    """For one origin and one size: an access is in bounds if it begins less than `room` above `floor`."""

    def __init__(self, size: int, places: Array, floor: Array, room: Array) -> None:
        self.size, self.places, self.floor, self.room = size, places, floor, room
        self.lowest, self.highest = np.full_like(floor, _NEVER), np.zeros_like(floor)

    def touch(self, addresses: Array, used: Array) -> None:
        if len(used) == len(self.lowest):
            np.minimum(self.lowest, addresses, out=self.lowest, where=used)
            np.maximum(self.highest, addresses, out=self.highest, where=used)
        else:
            np.minimum(self.lowest, np.where(used, addresses, _NEVER).min(axis=0), out=self.lowest)
            np.maximum(self.highest, (addresses * used).max(axis=0), out=self.highest)


class PagedStore(Store):
    """Addresses are kept at 64 bits. Lanes that do not count go to address 0, which is in no object."""

    def __init__(self, algebra: Arrays, objects: Objects, pointer_bits: int, big_endian: bool) -> None:
        self.algebra, self.objects, self.pointer_bits, self.big_endian = algebra, objects, pointer_bits, big_endian
        self.lost = algebra.truth(False)
        self.count = count = objects.contents.count
        self._columns = np.arange(count)
        self._column_starts = self._columns * PAGE
        # What an access is checked against, and what has been touched of the objects that may grow.
        self._floor, self._ceiling = np.zeros((2, REGIONS, count), np.uint64)
        self._floor[:FIRST_CONSTANT], self._ceiling[:FIRST_CONSTANT] = objects.low, objects.high
        self._grows = bool(objects.reach.any())
        if self._grows:
            self._low = np.where(self._floor == 0, _NEVER, self._floor)
            self._high = self._ceiling.copy()
            anchors = np.array([[anchor(region)] for region in range(1, FIRST_GLOBAL)], np.uint64)
            np.copyto(self._floor[1:FIRST_GLOBAL], anchors - objects.reach, where=objects.reach != 0)
            np.copyto(self._ceiling[1:FIRST_GLOBAL], anchors + objects.reach, where=objects.reach != 0)
        self._asked: dict[tuple[Bits, int], _Bounds] = {}
        self._arguments: dict[int, Array] = {}
        self._constants: dict[int, Array] = {}
        # The pages in the order of their making. `_numbers` is sorted, and `_starts` says where each of them is.
        self._cells = np.zeros((4, count, PAGE), cells.CELL)
        self._dirty = np.zeros(4, bool)
        self._made = [0]
        self._numbers, self._starts = np.array([0, _NEVER], np.uint64), np.array([0, 0])
        # Where `fill` has covered a region, and with what. Pages that are made later need it.
        self._filled: Array | None = None
        self._filling = np.zeros(0, cells.CELL)

    def fitted(self) -> Objects:
        """The objects with bounds that just hold what this run has touched."""
        if not self._grows:
            return self.objects
        self._note_touched()
        high = self._high[:FIRST_CONSTANT].copy()
        high[0] = 0
        low = np.where(high == 0, 0, self._low[:FIRST_CONSTANT])
        return replace(self.objects, low=low, high=high, reach=np.zeros_like(self.objects.reach))

    def argument(self, own_region: int, given: Any) -> Value:
        addresses, bits = given.bits.data, self.pointer_bits
        regions = self._arguments[own_region] = regions_of(addresses, 64)
        narrow = (addresses - regions * (anchor(1) - anchor(1, bits))) & ((1 << bits) - 1)
        return Value(ArrayBits(self.algebra, bits, narrow), given.poison, ArrayBits(self.algebra, ORIGIN_BITS, regions))

    def shares_object(self, own_region: int) -> Bits:
        own = self._arguments[own_region]
        shared = own >= FIRST_GLOBAL
        for row in (row for region, rows in self._arguments.items() if region != own_region for row in rows):
            shared = shared | (own == row)
        return self._condition((shared & (own != 0)).any(axis=0, keepdims=True))

    def _condition(self, holds: Array, taint: Array | None = None) -> Bits:
        if taint is None and not np.count_nonzero(holds):
            return self.algebra.truth(False)
        return ArrayBits(self.algebra, 1, holds.astype(np.uint64), taint)

    def region_at(self, address: Any) -> Bits:
        return ArrayBits(self.algebra, ORIGIN_BITS, regions_of(address.data, self.pointer_bits), address.taint)

    def allocate(self, number: int, address: int, size: int, contents: Sequence[int] = ()) -> None:
        self._note_touched()
        start = widened(address, self.pointer_bits)
        self._floor[number], self._ceiling[number] = start, start + size
        if contents:
            # The cells count from the region's anchor.
            self._constants[number] = cells.of_bytes([*bytes(start - anchor(number)), *contents])

    def _addresses(self, pointer: Any) -> Array:
        addresses: Array = pointer.bits.data
        if self.pointer_bits == 64:
            return addresses
        regions = pointer.origin.data & 0xFF
        offsets = (addresses - regions * anchor(1, 32)).astype(np.int32).astype(np.uint64)
        return np.asarray(regions * anchor(1) + offsets)

    def outside(self, pointer: Any, size: int, live: Any) -> Bits:
        addresses, bounds = self._addresses(pointer), self._bounds(pointer.origin, size)
        outside = addresses - bounds.floor >= bounds.room
        if self._grows:
            bounds.touch(addresses, live.data > outside)
        return self._condition(outside, pointer.bits.taint)

    def _bounds(self, origin: Any, size: int) -> _Bounds:
        """A loop mostly asks about the same origins on each trip."""
        key = origin, size
        if key not in self._asked:
            if len(self._asked) > _MOST_ORIGINS:
                self._note_touched()
            places = (origin.data & 0xFF).astype(np.intp) * self.count + self._columns
            floor, size = self._floor.take(places), min(size, anchor(2))
            span = self._ceiling.take(places) - floor
            self._asked[key] = _Bounds(size, places, floor, (span - size + 1) * (span >= size))
        return self._asked[key]

    def _note_touched(self) -> None:
        for each in self._asked.values() if self._grows else ():
            np.minimum.at(self._low.ravel(), each.places.ravel(), each.lowest.ravel())
            np.maximum.at(
                self._high.ravel(), each.places.ravel(), ((each.highest + each.size) * (each.lowest != _NEVER)).ravel()
            )
        self._asked.clear()

    def _places(self, addresses: Array, size: int, valid: Array) -> Array:
        """Where in the cells each byte is, with a column for each input."""
        each = addresses * valid
        within = each & (PAGE - 1)
        if size == 1:
            return np.asarray(self._page_starts(each) + within.view(np.int64))
        offsets = np.arange(size)[:, None]
        if size <= PAGE and not np.count_nonzero(within > PAGE - size):
            firsts: Array = self._page_starts(each) + within.view(np.int64)
            return (firsts[:, None] + offsets).reshape(-1, self.count)
        every = each[:, None] + offsets.view(np.uint64) * valid[:, None]
        return self._places(every.reshape(-1, each.shape[1]), 1, np.ones((1, 1), np.uint64))

    def _page_starts(self, addresses: Array) -> Array:
        numbers = addresses >> PAGE_SHIFT
        found = self._numbers.searchsorted(numbers)
        if np.count_nonzero(missing := self._numbers.take(found) != numbers):
            self._make_pages(sorted(set(numbers[missing].tolist())))
            found = self._numbers.searchsorted(numbers)
            missing = self._numbers.take(found) != numbers
            self.lost |= self._condition(missing.any(axis=0, keepdims=True))
            found[missing] = 0
        return np.asarray(self._starts.take(found) + self._column_starts)

    def _make_pages(self, numbers: list[int]) -> None:
        numbers = numbers[: max(_MOST_CELLS // (self.count * PAGE) - len(self._made), 0)]
        needed = len(self._made) + len(numbers)
        if needed > len(self._cells):
            room = max(needed, 2 * len(self._cells))
            earlier, self._cells = self._cells, np.zeros((room, self.count, PAGE), cells.CELL)
            self._cells[: len(earlier)] = earlier
            self._dirty = np.append(self._dirty, np.zeros(room - len(earlier), bool))
        for number in numbers:
            self._cells[len(self._made)] = self._fresh_page(number)
            self._made.append(number)
        order = np.argsort(self._made)
        self._numbers = np.append(np.array(self._made, np.uint64)[order], np.uint64(_NEVER))
        self._starts = np.append(order, 0) * (self.count * PAGE)

    def _fresh_page(self, number: int) -> Array:
        region = region_of(number * PAGE)
        page = np.full(PAGE, cells.UNDEF if region >= FIRST_ALLOCA else 0, cells.CELL)
        if region < FIRST_CONSTANT:
            page = self.objects.contents.page(number, self.big_endian)
        elif region in self._constants:
            given = self._constants[region][number * PAGE - anchor(region) :][:PAGE]
            page[: len(given)] = given
        if self._filled is None:
            return page
        return np.where(self._filled[region, :, None], self._filling[region, :, None], page)

    def read(self, pointer: Value, size: int, valid: Any) -> Value:
        places = self._places(self._addresses(pointer), size, valid.data)
        return cells.unpacked(self.algebra, self._cells.take(places))

    def write(self, pointer: Value, size: int, written: Value, live: Bits, valid: Any) -> None:
        places = self._places(self._addresses(pointer), size, valid.data)
        # Of two lanes with one address, the later is written last.
        self._cells.reshape(-1)[places] = cells.packed(written)
        self._dirty[places // (self.count * PAGE)] = True
        self._cells[0] = 0

    def cells_at(self, addresses: Array, valid: Array) -> Array:
        """The cells at 64-bit addresses, which have a column for each input."""
        places = self._places(addresses, 1, valid.astype(np.uint64))
        return self._cells.take(places)

    def fill(self, regions: Regions, byte: Any) -> None:
        meant: Any = regions(self.algebra.constant(ORIGIN_BITS, range(REGIONS)))
        covered = np.broadcast_to(meant.data != 0, (REGIONS, self.count)).copy()
        covered[0] = False
        if not covered.any():
            return
        cell = np.full((1, 1), cells.UNDEF, cells.CELL) if byte is None else byte.data.astype(cells.CELL)
        self._filling = np.where(covered, cell, 0 if self._filled is None else self._filling)
        self._filled = covered if self._filled is None else covered | self._filled
        pages = covered[regions_of(np.array(self._made, np.uint64) * PAGE, 64)]
        np.copyto(self._cells[: len(pages)], cell[:, :, None], where=pages[:, :, None])
        self._dirty[: len(pages)] |= pages.any(axis=1)

    def longest(self, length: Any, live: Any) -> int:
        return int((length.data * (live.data != 0) * (length.data <= _LONGEST_COPY)).max())

    def snapshot(self) -> PagedStore:
        other = copy(self)
        other._cells, other._dirty, other._made = self._cells.copy(), self._dirty.copy(), list(self._made)
        return other

    def changed_addresses(self, other: PagedStore) -> Array:
        """A column of the addresses that a caller can see, in the pages that either run wrote to."""
        dirty = {store._made[slot] for store in (self, other) for slot in np.flatnonzero(store._dirty[1:]) + 1}
        public = [number for number in sorted(dirty) if region_of(number * PAGE) < FIRST_CONSTANT]
        return (np.array(public, np.uint64)[:, None] * PAGE + np.arange(PAGE, dtype=np.uint64)).reshape(-1, 1)

    def written(self, other: PagedStore) -> Iterator[tuple[Bits, Value, Value]]:
        addresses = self.changed_addresses(other)
        if not len(addresses):
            return
        regions, bounds = regions_of(addresses, 64), self.fitted()
        inside = (bounds.low[regions[:, 0]] <= addresses) & (addresses < bounds.high[regions[:, 0]])
        pages = addresses[::PAGE, 0] >> PAGE_SHIFT
        ours, theirs = (store._pages(pages.tolist()) * inside for store in (self, other))
        # Bytes that are the same, and depend on no choice, need no closer look.
        rows = np.flatnonzero(((ours != theirs) | (theirs & ~np.uint32(cells.POISON) > 0xFF)).any(axis=1))
        if len(rows):
            shown = ArrayBits(self.algebra, ORIGIN_BITS, regions[rows])
            yield shown, cells.unpacked(self.algebra, ours[rows]), cells.unpacked(other.algebra, theirs[rows])

    def _pages(self, numbers: list[int]) -> Array:
        """The cells of whole pages, with a row for each byte."""
        slots = {number: slot for slot, number in enumerate(self._made)}
        shape = (self.count, PAGE)
        pages = [self._cells[slots[n]] if n in slots else np.broadcast_to(self._fresh_page(n), shape) for n in numbers]
        return np.hstack(pages).T
