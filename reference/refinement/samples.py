"""Inputs to a function: one at a time as constants, and many at a time as arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays, dtype_for
from reference.ir.addresses import argument_regions, reach
from reference.ir.argument_uses import uses_of
from reference.ir.function import Function
from reference.ir.types import VOID, Type
from reference.ir.values import POISON, Const, Input, signed
from reference.refinement.float_samples import float_pool, rounding_edges
from reference.refinement.memory.drawing import Drawing, shown_as
from reference.refinement.memory.objects import Given, Objects
from reference.refinement.memory.paged_store import PagedStore
from reference.refinement.memory.trips import Trips, plan_trips, replay_visits
from reference.semantics.interpreter import Observer, execute
from reference.semantics.langref import LangRef
from reference.semantics.readings import may_be_rewritten
from reference.semantics.state import Outcome, Role, World
from reference.semantics.values import Value

# A long loop costs much the same for any number of inputs up to this.
_INPUTS_TO_LOOPS = 192


class Layout(NamedTuple):
    """What a set of inputs has in common: their types and their `vscale`."""

    types: tuple[Type, ...]
    vscale: int


def layout_of(function: Function, vscale: int = 0) -> Layout:
    return Layout(tuple(param.type for param in function.params), vscale)


@dataclass(frozen=True)
class Samples:
    """For each argument, lanes and their poison, with a column for each input.

    `visits` limits the visits to one block. With 0 the limit is low, and with None it is high enough for a replay.
    """

    layout: Layout
    lanes: tuple[Array, ...]
    poison: tuple[Array, ...]
    count: int
    objects: Objects | None = None
    callees: Array | None = None
    visits: int | None = 0

    @staticmethod
    def of(inputs: Sequence[Input], visits: int | None = None) -> Samples:
        first = inputs[0]
        layout = Layout(tuple(value.type for value in first.values), first.vscale)
        lanes, poison = [], []
        for position, type_ in enumerate(layout.types):
            table = np.array([each.values[position].lanes for each in inputs], object).T
            poison.append(table == POISON)
            lanes.append(np.where(poison[-1], 0, table).astype(dtype_for(type_.bits)))
        has_memory = any(each.memory for each in inputs) or any(type_.kind == "ptr" for type_ in layout.types)
        objects = Objects.of(inputs) if has_memory else None
        callees = np.array([[each.callees for each in inputs]], np.uint64)
        return Samples(layout, tuple(lanes), tuple(poison), len(inputs), objects, callees, visits)

    def input(self, column: int) -> Input:
        """Objects have their sizes only once the samples are `fitted`."""
        values = []
        for type_, lanes, poison in zip(self.layout.types, self.lanes, self.poison, strict=True):
            pairs = zip(lanes[:, column].tolist(), poison[:, column].tolist(), strict=True)
            values.append(Const(type_, tuple(POISON if is_poison else lane for lane, is_poison in pairs)))
        memory = self.objects.allocations(column) if self.objects else ()
        return Input(tuple(values), self.layout.vscale, memory, int(self._callees()[0, column]))

    def _callees(self) -> Array:
        return np.zeros((1, self.count), np.uint64) if self.callees is None else self.callees

    def fitted(self, source: Outcome) -> Samples:
        """The same inputs, where each object that could grow just holds what a run of the source touched."""
        if self.objects and isinstance(source.store, PagedStore):
            return replace(self, objects=source.store.fitted())
        return self

    def opened(self, function: Function) -> Samples:
        """The same inputs, with objects that are to be `fitted` anew and shown in the lanes that the function uses."""
        if not self.objects:
            return self
        bits, used = function.layout.pointer_bits, uses_of(function).elements
        pointers = [lanes for lanes, type_ in zip(self.lanes, self.layout.types, strict=True) if type_.kind == "ptr"]
        own = argument_regions(function).items()
        elements = {
            **self.objects.elements,
            **{number: shown_as(used[name], bits) for name, number in own if name in used},
        }
        return replace(self, objects=replace(self.objects, elements=elements).opened(pointers, reach(bits)))

    def followed_by(self, other: Samples) -> Samples:
        lanes = tuple(map(np.hstack, zip(self.lanes, other.lanes, strict=True)))
        poison = tuple(map(np.hstack, zip(self.poison, other.poison, strict=True)))
        objects = self._objects().followed_by(other._objects()) if self.objects or other.objects else None
        callees = np.hstack([self._callees(), other._callees()])
        return Samples(other.layout, lanes, poison, self.count + other.count, objects, callees, other.visits)

    def _objects(self) -> Objects:
        return self.objects or Objects.empty(Given([Input(())] * self.count), {}, {})

    def run(
        self,
        function: Function,
        langref: LangRef,
        *,
        mark_choices: bool = True,
        source: Function | None = None,
        observer: Observer | None = None,
        on_machine: bool = False,
        wanted: Array | None = None,
    ) -> Outcome:
        """With a `source` other than itself, the function is run as its target, and only on the `wanted` inputs."""
        algebra, layout = _ALGEBRAS[mark_choices], function.layout
        values = [
            Value(
                ArrayBits(algebra, type_.bits, lanes),
                ArrayBits(algebra, 1, poison.astype(np.uint64)) if poison.any() else algebra.truth(False),
            )
            for type_, lanes, poison in zip(self.layout.types, self.lanes, self.poison, strict=True)
        ]
        role = Role.TARGET if source and source is not function else Role.MACHINE if on_machine else Role.SOURCE
        world = World(
            source or function,
            role,
            lambda: PagedStore(algebra, self._objects(), layout.pointer_bits, layout.big_endian),
            self.objects is not None or (self.callees is not None and (source or function).has_pointers),
            algebra.constant(8, (0,)) if self.callees is None else ArrayBits(algebra, 8, self.callees),
            replay_visits(source or function) if self.visits is None else self.visits,
            None if wanted is None else ArrayBits(algebra, 1, wanted.astype(np.uint64)),
        )
        return execute(function, values, algebra, langref, world, observer)


_ALGEBRAS = {mark: Arrays(mark) for mark in (False, True)}
# A pool has this many numbers of each of the kinds below, one kind after another.
_POOL = 256
_EDGE, _AMOUNT, _TINY, _POSITIVE, _RANDOM, _SCALED, _OWN = range(7)
_CALLEES = (0, 1, 0, 2, 0, 255, 37)


def sample(function: Function, layout: Layout, count: int, *, with_poison: bool, trips: Trips | None = None) -> Samples:
    """Draws inputs from edge values, shift amounts, random numbers, and numbers near the function's constants."""
    trips = plan_trips(function, function, thorough=False) if trips is None else trips
    if trips.plain:
        usual = sample(function, layout, count, with_poison=with_poison, trips=Trips())
        counting = sample(function, layout, count, with_poison=with_poison, trips=trips._replace(plain=False))
        return usual.followed_by(counting)
    numbers = {signed(lane, c.type.bits) for c in function.constants() for lane in c.lanes if lane >= 0}
    own = [n + step for n in sorted(numbers) or [0] for step in (0, 1, -1)] + [-n for n in sorted(numbers)]
    own = rounding_edges(function, own, _POOL)
    pools: dict[Type, Array] = {}
    if trips.visits and count > 1:
        count = _INPUTS_TO_LOOPS

    def draw(type_: Type, position: int) -> tuple[Array, Array]:
        if type_.kind == "float" and type_.scalar not in pools:
            pools[type_.scalar] = float_pool(function, type_.format, _POOL)
        if type_.scalar not in pools:
            row = np.array([number & type_.ones for number in own], dtype_for(type_.bits))
            pools[type_.scalar] = np.concatenate([_pool(type_.scalar), row[np.arange(_POOL) % len(row)]])
        picks, poisoned = _picks(type_.count, position, count)
        return pools[type_.scalar][picks], poisoned & with_poison

    drawn = [draw(type_, position) for position, type_ in enumerate(layout.types)]
    lanes, poison, objects, callees = [each[0] for each in drawn], [each[1] for each in drawn], None, None
    if function.has_pointers or trips.visits or may_be_rewritten(function):
        lanes, poison, objects = Drawing(function, count, trips, draw).arguments(lanes, poison)
    if any(each.op == "call" and (objects or each.type != VOID) for each in function.instructions()):
        callees = np.resize(np.array(_CALLEES, np.uint64), (1, count))
    return Samples(layout, tuple(lanes), tuple(poison), count, objects, callees, trips.visits)


@lru_cache(maxsize=512)
def _pool(type_: Type) -> Array:
    bits, random = type_.bits, Random(type_.bits)
    top = 1 << (bits - 1)

    def edge() -> int:
        power = 1 << random.randrange(bits)
        return random.choice((0, 0, 1, -1, -1, top, top, top - 1, top + 1, -2, bits, power, power - 1, -power))

    kinds: list[Callable[[], int]] = [
        edge,
        lambda: random.randrange(bits),
        lambda: random.randrange(-1, 4),
        lambda: random.randrange(1, 9),
        lambda: random.getrandbits(bits),
        lambda: random.getrandbits(random.randint(1, bits)) * random.choice((1, -1)),
    ]
    return np.array([kind() & type_.ones for kind in kinds for _ in range(_POOL)], dtype_for(bits))


@lru_cache(maxsize=2048)
def _picks(lanes: int, position: int, count: int) -> tuple[Array, Array]:
    """Places in the pool, and which lanes are poison."""
    random = np.random.default_rng([lanes, position])
    shape = (lanes, count)
    menu = [_EDGE, _EDGE, _AMOUNT, _TINY, _POSITIVE, _RANDOM, _RANDOM, _SCALED, _OWN, _OWN]
    kinds = np.where(random.random(count) < 0.3, random.choice(menu, shape), random.choice(menu, count))
    picks = kinds * _POOL + random.integers(_POOL, size=shape)
    picks = np.where(random.random(count) < 0.15, picks[0], picks)
    if position:
        # Some inputs have arguments that are equal, in a few lanes or in all.
        picks = np.where(random.random(shape) < 0.03, _picks(lanes, position - 1, count)[0], picks)
        picks[:, 5::16] = _picks(lanes, 0, count)[0][:, 5::16]
    return picks, (random.random(shape) < 0.25) & may_have_poison(count)


def may_have_poison(count: int) -> Array:
    """Of this many drawn inputs, only the last quarter has any."""
    return np.arange(count) >= count * 3 // 4
