"""The objects of many inputs at once: where each lies, and what it holds when a run starts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from reference.algebra.arrays import Array
from reference.ir.addresses import FIRST_CONSTANT, FIRST_GLOBAL, region_of
from reference.ir.types import I8, Type
from reference.ir.values import POISON, Allocation, Const, Input, Parts, bytes_of
from reference.refinement.memory import cells

PAGE_SHIFT = 6
PAGE = 1 << PAGE_SHIFT
_MOST_LANES = 1024
# Fewer zeros in a row than this are written out.
_SHORTEST_GAP = 24


class Contents(ABC):
    """Pages are made when a run first touches them, so an object may have any size. A page has a row for each input."""

    def __init__(self, count: int, big_endian: bool = False) -> None:
        self.count, self.big_endian = count, big_endian
        self.touched: dict[int, Array] = {}

    def page(self, number: int, big_endian: bool) -> Array:
        if big_endian != self.big_endian:
            self.big_endian, self.touched = big_endian, {}
        if number not in self.touched:
            self.touched[number] = self._make(number)
        return self.touched[number]

    def _blank(self) -> Array:
        return np.zeros((self.count, PAGE), cells.CELL)

    @abstractmethod
    def _make(self, number: int) -> Array: ...


class Given(Contents):
    def __init__(self, inputs: Sequence[Input]) -> None:
        super().__init__(len(inputs))
        # By page, the parts that reach into it, each with its input and its address.
        self._parts: dict[int, list[tuple[int, int, Const]]] = {}
        self._cells: dict[tuple[int, bool], Array] = {}
        for row, given in enumerate(inputs):
            for address, part in (each for allocation in given.memory for each in placed(allocation)):
                last = address + part.type.total_bits // 8 - 1
                for number in range(address >> PAGE_SHIFT, (last >> PAGE_SHIFT) + 1):
                    self._parts.setdefault(number, []).append((row, address, part))

    def _make(self, number: int) -> Array:
        page = self._blank()
        for row, address, part in self._parts.get(number, ()):
            # The inputs of a batch mostly share their parts.
            key = id(part), self.big_endian
            if key not in self._cells:
                self._cells[key] = cells.of_bytes(bytes_of(part.lanes, part.type.bits // 8, self.big_endian))
            start = address - number * PAGE
            inside = self._cells[key][max(-start, 0) : PAGE - start]
            page[row, max(start, 0) : max(start, 0) + len(inside)] = inside
        return page


class Repeated(Contents):
    """Each region is filled with copies of a pattern, one of which starts at a given address."""

    def __init__(self, count: int, big_endian: bool, patterns: Mapping[int, tuple[Array, Array]]) -> None:
        super().__init__(count, big_endian)
        self._patterns = patterns

    def _make(self, number: int) -> Array:
        found = self._patterns.get(region_of(number * PAGE))
        if found is None:
            return self._blank()
        pattern, starts = found
        places = (number * PAGE - starts)[:, None] + np.arange(PAGE)
        return np.take_along_axis(pattern, places % pattern.shape[1], axis=1)


class _Joined(Contents):
    def __init__(self, first: Contents, second: Contents) -> None:
        super().__init__(first.count + second.count)
        self._halves = first, second

    def _make(self, number: int) -> Array:
        return np.vstack([half.page(number, self.big_endian) for half in self._halves])


@dataclass(frozen=True)
class Objects:
    """`low` and `high` have a row for each region that a caller can see, and a column for each input.

    Where `reach` is not 0, the bounds are open: they grow, up to that far from the anchor, to hold what a run touches.
    So a source is defined on most inputs, and a target that touches one byte more is caught.
    """

    low: Array
    high: Array
    reach: Array
    contents: Contents
    elements: Mapping[int, Type]
    names: Mapping[int, str]

    @staticmethod
    def empty(contents: Contents, elements: Mapping[int, Type], names: Mapping[int, str]) -> Objects:
        low, high = np.zeros((2, FIRST_CONSTANT, contents.count), np.uint64)
        return Objects(low, high, np.zeros(contents.count, np.uint64), contents, elements, names)

    @staticmethod
    def of(inputs: Sequence[Input]) -> Objects:
        found = [(column, region_of(each.address), each) for column, one in enumerate(inputs) for each in one.memory]
        elements = {region: each.element for _, region, each in found}
        objects = Objects.empty(Given(inputs), elements, {region: each.name for _, region, each in found if each.name})
        for column, region, each in found:
            objects.low[region, column], objects.high[region, column] = each.address, each.address + each.size
        return objects

    def opened(self, pointers: Sequence[Array], reach: int) -> Objects:
        """Shrinks each object but the global variables to the pointers into it, and lets it grow."""
        low, high = self.low.copy(), self.high.copy()
        low[:FIRST_GLOBAL] = high[:FIRST_GLOBAL] = 0
        for column, address in (
            (column, int(each)) for lanes in pointers for row in lanes for column, each in enumerate(row)
        ):
            if 0 < (region := region_of(address)) < FIRST_GLOBAL:
                low[region, column] = min(address, low[region, column] or address)
                high[region, column] = max(address, high[region, column])
        return replace(self, low=low, high=high, reach=np.full_like(self.reach, reach))

    def followed_by(self, other: Objects) -> Objects:
        return Objects(
            np.hstack([self.low, other.low]),
            np.hstack([self.high, other.high]),
            np.hstack([self.reach, other.reach]),
            _Joined(self.contents, other.contents),
            {**other.elements, **self.elements},
            {**other.names, **self.names},
        )

    def sizes(self) -> Array:
        """For each input, the bytes in all of its objects."""
        return np.asarray((self.high - self.low).sum(axis=0))

    def allocations(self, column: int) -> tuple[Allocation, ...]:
        """The bytes that no run has touched are zero."""
        found = []
        for region in np.flatnonzero(self.high[:, column]).tolist():
            low, high = int(self.low[region, column]), int(self.high[region, column])
            known = {
                address - low: POISON if cell & cells.POISON else cell
                for number, page in self.contents.touched.items()
                if low < (number + 1) * PAGE and number * PAGE < high
                for address, cell in enumerate(page[column].tolist(), number * PAGE)
                if cell and low <= address < high
            }
            parts, element = parts_of(known, high - low, self.elements.get(region, I8), self.contents.big_endian)
            found.append(Allocation(low, parts, element, self.names.get(region, "")))
        return tuple(found)


def placed(allocation: Allocation) -> Iterator[tuple[int, Const]]:
    """Each part that is no gap, with its address."""
    address = allocation.address
    for part in allocation.parts:
        if isinstance(part, Const):
            yield address, part
        address += part if isinstance(part, int) else part.type.total_bits // 8


def parts_of(known: Mapping[int, int], size: int, element: Type, big_endian: bool) -> tuple[Parts, Type]:
    """`known` has bytes or `POISON` by their offsets, and the others are zero. They come as `element` if they can."""
    width = element.bits // 8
    order: Literal["big", "little"] = "big" if big_endian else "little"
    lanes = {}
    for index in sorted({offset // width for offset in known}):
        found = [known.get(index * width + place, 0) for place in range(width)]
        if 0 < found.count(POISON) < width:
            return parts_of(known, size, I8, big_endian)
        lanes[index] = POISON if POISON in found else int.from_bytes(found, order)
    if size % width:
        return parts_of(known, size, I8, big_endian)
    parts: list[Const | int] = []
    done = 0
    for run in _runs(list(lanes), size // width):
        if run.start > done:
            parts.append((run.start - done) * width)
        type_ = element.with_lanes(len(run) if len(run) > 1 else 0)
        parts.append(Const(type_, tuple(lanes.get(index, 0) for index in run)))
        done = run.stop
    if done * width < size:
        parts.append(size - done * width)
    return tuple(parts), element


def _runs(indices: list[int], count: int) -> Iterator[range]:
    """Ranges that cover the sorted indices and the short gaps around them."""
    runs = [range(0)]
    for index in indices:
        if index - runs[-1].stop < _SHORTEST_GAP:
            runs[-1] = range(runs[-1].start, index + 1)
        else:
            runs.append(range(index, index + 1))
    if count - runs[-1].stop < _SHORTEST_GAP:
        runs[-1] = range(runs[-1].start, count)
    return (run[start : start + _MOST_LANES] for run in runs for start in range(0, len(run), _MOST_LANES))
