"""Draw the inputs of a function with pointers, long loops or sums to reorder, so that most say something of it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from reference.algebra.arrays import Array, dtype_for
from reference.algebra.ieee import encode
from reference.ir import addresses
from reference.ir.addresses import HEAP, anchor
from reference.ir.argument_uses import CONTENTS, POINTED_TO, uses_of
from reference.ir.function import ALIAS_METADATA, Function, Param
from reference.ir.types import I8, I64, Type, integer
from reference.refinement.memory import cells
from reference.refinement.memory.objects import Objects, Repeated
from reference.refinement.memory.trips import OUTER_TRIPS, Trips
from reference.semantics.readings import may_be_rewritten

# It gives lanes of a type and their poison, with a column for each input. The number tells draws apart.
Draw = Callable[[Type, int], tuple[Array, Array]]

# Contents repeat after a prime number of elements, so that a wrong index hardly ever finds the right value.
_PERIOD, _PERIOD_IN_LOOPS = 67, 331
# An index that takes a loop further from its pointer than this is of no interest, and costs memory.
_REACH_IN_LOOPS = 1 << 20
_SMALL_INDICES = (0, 1, 1, 1, 1, 2, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 33, -1, -1, -2, -4)
_DISTANCES = (0, 1, 1, 2, 3, 5)
# These offsets put two parts of one object further apart than the longest loop goes, so that a vector loop's alias
# check passes. There are few, since inputs that share them share their pages.
_FAR_OFFSETS = (4096, 4096, 8192, -4096)
# The indices in an array lie below one of these. With the lowest, even a vector of two lanes has an index twice.
_INDEX_LIMITS = (1, 2, 4, 24, 24, 24)
# Where sums may be reordered, calm data lies below one of these. The lowest keep a long sum exact even in `bfloat`,
# and the highest tell more terms apart. Not measured.
_TERM_LIMITS = (2, 3, 4, 8, 8, 40)


class Drawn(NamedTuple):
    lanes: list[Array]
    poison: list[Array]
    objects: Objects | None


def shown_as(element: Type, pointer_bits: int) -> Type:
    """The lane of an object that is accessed as `element`."""
    if element.kind == "ptr":
        return integer(pointer_bits)
    if element.bits in (8, 16, 32, 64):
        return element
    return I8 if element.bits % 64 else I64


class Drawing:
    def __init__(self, function: Function, count: int, trips: Trips, draw: Draw) -> None:
        self.function, self.count, self.trips, self.draw = function, count, trips, draw
        self.uses, self.random = uses_of(function), np.random.default_rng(count)
        self.bits = function.layout.pointer_bits
        self.sharers = {param.name for param in function.params if _may_share(function, param)}
        self.overlapping = self._some(0 if len(self.sharers) < 2 else 0.25 if self.uses.ranges else 0.4)
        self.counts = self._trip_counts()
        self.reorders = may_be_rewritten(function)
        # On these inputs all data is small and whole, so that `nsw` holds throughout a loop, and sums are exact.
        self.calm = self._some(0.6 if self.reorders else 0.4 if trips.visits else 0.15)
        self.term_limits = self.random.choice(_TERM_LIMITS, count) if self.reorders else None
        self.pointers: dict[str, Array] = {}

    def _some(self, share: float) -> Array:
        return np.asarray(self.random.random(self.count) < share)

    def _trip_counts(self) -> Array:
        """Each count of the plan if there is room, and then any up to the longest."""
        listed = self.trips.counts or (0, 1, 2, 3, 4, 8)
        counts = self.random.integers(max(listed) + 1, size=self.count)
        apart = np.flatnonzero(~self.overlapping)
        planned = apart[: max(len(apart) * 3 // 4, min(len(listed), len(apart)))]
        counts[planned] = np.resize(self.random.permutation(listed), len(planned))
        # An overlap matters only where the vector loop runs.
        return np.where(self.overlapping, np.maximum(counts, self.random.permutation(counts)), counts)

    def arguments(self, lanes: list[Array], poison: list[Array]) -> Drawn:
        """Takes arguments that were drawn without regard to their use."""
        params = self.function.params
        counted = [param for param in params if param.name in self.uses.counts and _is_number(param)]
        leader = self.random.integers(len(counted) or 1, size=self.count)
        # Where one argument leads, the others may be a start or a step. Some starts are near the end of their type.
        led, shifted = self._some(0.5), self._some(0.25 if len(counted) > 1 else 0)
        first = lanes[params.index(counted[0])] if counted else None
        for position, param in enumerate(params):
            if self.trips.visits or param.type.kind == "ptr":
                poison[position] = poison[position] & self._some(0.25)
            if param.type.kind == "ptr":
                lanes[position] = self._pointer(param)
            elif param in counted and first is not None:
                others = np.where(led, self.random.integers(4, size=self.count), self.random.permutation(self.counts))
                counts = np.where(leader == counted.index(param), self.counts, others)
                if param.name in self.uses.outer_counts:
                    counts %= 18
                numbers = counts.astype(object) + first[0].astype(object) * (led & shifted)
                lanes[position] = _mixed(self._some(0.94), numbers, lanes[position], param.type)
            else:
                lanes[position] = self._other(param, lanes[position])
        return Drawn(lanes, poison, self._objects(lanes) if self.function.has_pointers else None)

    def _other(self, param: Param, lanes: Array) -> Array:
        if _is_number(param) and param.name in self.uses.outer_counts:
            counts = self.random.choice([0, *range(1, OUTER_TRIPS + 1), *range(1, OUTER_TRIPS + 1)], self.count)
            return _mixed(self._some(0.97), counts, lanes, param.type)
        if param.type.kind == "int" and param.name in self.uses.indices:
            small = self.random.choice(_SMALL_INDICES, lanes.shape)
            if self.trips.visits and param.name not in self.uses.strides:
                small = np.where(self._some(0.3), self.random.choice(_FAR_OFFSETS, self.count), small)
            return _mixed(self._some(0.9 if self.trips.visits else 0.7), small, lanes, param.type)
        return self._calmed(lanes, param.type) if self.trips.visits or self.reorders else lanes

    def _calmed(self, lanes: Array, type_: Type) -> Array:
        small = self.random.integers(1, 40, size=lanes.shape) - self._some(0.5) * 12
        if self.term_limits is not None:
            small = np.fmod(small, self.term_limits)
        if type_.kind == "float":
            return np.where(self.calm, encode(type_.format, small.astype(np.float64)), lanes)
        return _mixed(self.calm, small, lanes, type_) if type_.bits > 1 else lanes

    def _alignment(self, param: Param) -> int:
        return min(max(self.uses.alignments.get(param.name, 1), param.attributes.align), anchor(1, 32) // 64)

    def _element_size(self, name: str) -> int:
        return self.function.layout.lane_bits(self.uses.elements.get(name, I8)) // 8

    def _pointer(self, param: Param) -> Array:
        """Most are no better aligned than they have to be. Some are near an earlier one, and a few are null."""
        align, size, random = self._alignment(param), self._element_size(param.name), self.random
        own = anchor(addresses.argument_regions(self.function)[param.name])
        found = own + random.choice([0, align, align, 3 * align, max(align, size), -size % align], self.count)
        if earlier := [self.pointers[each.name] for each in self.function.params if self._may_meet(each, param)]:
            near = np.array(earlier)[random.integers(len(earlier), size=self.count), np.arange(self.count)]
            # A pointer that can meet several others mostly leaves them to meet each other.
            moved = self.overlapping & self._some(0.95 if len(self.sharers) == 2 else 0.6) & (near != 0)
            found = np.where(moved, (near + self._distances(size, align)) // align * align, found)
        for begin, end in sorted(self.uses.ranges):
            if end == param.name:
                start = self.pointers[begin]
                found = np.where(
                    self._some(0.94) & ~self.overlapping & (start != 0),
                    start + self.counts * self._element_size(begin),
                    found,
                )
        promised = param.attributes.dereferenceable or "nonnull" in param.attributes.words
        self.pointers[param.name] = found = found * ~self._some(0 if promised else 0.04)
        lanes = found + random.integers(8, size=(param.type.count, self.count)) * max(align, size) * (found != 0)
        return np.asarray(lanes if param.type.lanes else found[None], np.uint64)

    def _may_meet(self, earlier: Param, later: Param) -> bool:
        """Two pointers that only read are seldom worth an overlap, unless nothing is written."""
        pair = {earlier.name, later.name}
        matters = not self.uses.written or not pair.isdisjoint(self.uses.written)
        return earlier.name in self.pointers and pair <= self.sharers and matters

    def _distances(self, size: int, align: int) -> Array:
        """In bytes: a few elements, and about as many as a vector loop does at once."""
        around = [each for step in self.trips.steps or (4, 8) for each in (step // 2, step - 1, step - 1, step)]
        elements = self.random.choice([*_DISTANCES, *around], self.count)
        elements = np.where(self._some(0.15), self.random.permutation(self.counts), elements)
        return np.asarray(elements * self.random.choice((size, -size) * 3 + (align, -align), self.count))

    def _objects(self, lanes: list[Array]) -> Objects:
        function, globals_ = self.function, addresses.global_regions(self.function)
        variables = [each for each in addresses.variables_of(function) if not each.constant]
        regions = addresses.argument_regions(function) | {f"@{name}": number for name, number in globals_.items()}
        if POINTED_TO in self.uses.elements:
            regions[POINTED_TO] = HEAP
        patterns, elements = {}, {}
        for root, number in regions.items():
            element = self.uses.elements.get(root, I8)
            elements[number] = shown_as(element, self.bits)
            patterns[number] = (
                self._pattern(root, element, number),
                self.pointers.get(root, np.full(self.count, anchor(number))),
            )
        contents = Repeated(self.count, function.layout.big_endian, patterns)
        objects = Objects.empty(contents, elements, {number: name for name, number in globals_.items()})
        for variable in variables:
            number = globals_[variable.name]
            objects.low[number], objects.high[number] = anchor(number), anchor(number) + variable.size
        pointers = [each for each, param in zip(lanes, function.params, strict=True) if param.type.kind == "ptr"]
        return objects.opened(pointers, _REACH_IN_LOOPS if self.trips.visits else addresses.reach(self.bits))

    def _pattern(self, root: str, element: Type, number: int) -> Array:
        uses, random, type_ = self.uses, self.random, shown_as(element, self.bits)
        period = _PERIOD_IN_LOOPS if self.trips.visits else _PERIOD
        lanes, poison = self.draw(type_.with_lanes(period), number % 8)
        lanes = self._calmed(lanes, type_)
        if self.trips.visits:
            poison = poison & (random.random(poison.shape) < 0.1) & self._some(0.5)
        if type_.kind == "int" and CONTENTS + root in uses.indices | uses.outer_counts:
            indices = random.integers(random.choice(_INDEX_LIMITS, self.count), size=lanes.shape)
            lanes = _mixed(self._some(0.85), indices, lanes, type_)
        if type_.kind == "int" and CONTENTS + root in uses.counts:
            # A search goes through elements that are all alike, until it meets one that is not.
            alike = np.broadcast_to(random.choice((0, 1, 1, 5, 40, -1), self.count), lanes.shape).copy()
            alike[self.counts % period, np.arange(self.count)] = random.choice((0, 0, 1, 2, -1, 100), self.count)
            lanes = _mixed(self._some(0.4), alike, lanes, type_)
        if element.kind == "ptr":
            # The object may be a struct that has numbers too.
            size = self._element_size(POINTED_TO)
            pointed = anchor(HEAP, self.bits) + random.integers(12, size=lanes.shape) * 256
            if sharers := [self.pointers[name] for name in sorted(self.sharers)]:
                # On some inputs it points where an argument does, or just beside that.
                near = np.array(sharers)[random.integers(len(sharers), size=lanes.shape), np.arange(self.count)]
                near += random.choice((0, 0, 0, 1), lanes.shape) * size * (near != 0)
                pointed = np.where(self._some(0.25), _narrowed(near, self.bits), pointed)
            is_number = (random.random(lanes.shape) < 0.5) & self._some(0.5)
            lanes = np.where(is_number, random.integers(20, size=lanes.shape), pointed).astype(np.uint64)
        return cells.of_lanes(lanes, poison, type_.bits // 8, self.function.layout.big_endian)


def _narrowed(pointers: Array, bits: int) -> Array:
    """The addresses as they are in a run whose pointers have this width."""
    regions = (pointers + anchor(1) // 2) // anchor(1)
    return np.asarray(pointers - regions * anchor(1) + regions * anchor(1, bits))


def _may_share(function: Function, param: Param) -> bool:
    alone = "noalias" in param.attributes.words or param.attributes.initializes
    return param.type.kind == "ptr" and not alone and ALIAS_METADATA not in function.attributes


def _is_number(param: Param) -> bool:
    return param.type.kind == "int" and param.type.bits > 1 and not param.type.lanes


def _mixed(chosen: Array, numbers: Array, lanes: Array, type_: Type) -> Array:
    """The lanes, but with signed numbers on the chosen inputs."""
    exact = numbers.astype(object) if type_.bits > 64 or numbers.dtype == object else numbers.astype(np.uint64)
    return np.where(chosen, (exact & type_.ones).astype(dtype_for(type_.bits)), lanes)
