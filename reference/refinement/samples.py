"""Inputs to a function: one at a time as constants, and many at a time as arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import NamedTuple

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays, dtype_for
from reference.ir.extents import Extent, extents
from reference.ir.function import Function
from reference.ir.types import Type
from reference.ir.values import POISON, Const, Input, signed
from reference.refinement.float_samples import float_pool, rounding_edges
from reference.semantics.interpreter import Argument, Observer, Outcome, Pointee, execute
from reference.semantics.langref import LangRef
from reference.semantics.values import Value


class Layout(NamedTuple):
    """What a set of inputs has in common: their types, their `vscale` and which pointers alias."""

    types: tuple[Type, ...]
    vscale: int
    aliased: tuple[int, ...]

    def arguments(self, function: Function, values: Sequence[Value]) -> list[Argument]:
        """Puts each pointer's value in a block of memory. The result also serves for the function's target."""
        needs = extents(function)
        names = [param.name for param in function.params]
        result: list[Argument] = list(values)
        for position, name in enumerate(names):
            if name in needs:
                group = self.aliased if position in self.aliased else (position,)
                align = max(needs[names[member]].align for member in group)
                extent = Extent(self.types[group[0]], align)
                result[position] = Pointee(str(group[0]), extent, values[group[0]])
        return result


def layout_of(function: Function, vscale: int = 0, aliased: tuple[int, ...] = ()) -> Layout:
    needs = extents(function)
    types = [needs[p.name].type if p.name in needs else p.type for p in function.params]
    if aliased:
        largest = max((types[position] for position in aliased), key=lambda each: each.total_bits)
        types = [largest if position in aliased else each for position, each in enumerate(types)]
    return Layout(tuple(types), vscale, aliased)


@dataclass(frozen=True)
class Samples:
    """For each argument, lanes and their poison, with a column for each input."""

    layout: Layout
    lanes: tuple[Array, ...]
    poison: tuple[Array, ...]
    count: int

    @staticmethod
    def of(inputs: Sequence[Input]) -> Samples:
        first = inputs[0]
        layout = Layout(tuple(value.type for value in first.values), first.vscale, first.aliased)
        lanes, poison = [], []
        for position, type_ in enumerate(layout.types):
            table = np.array([each.values[position].lanes for each in inputs], object).T
            poison.append(table == POISON)
            lanes.append(np.where(poison[-1], 0, table).astype(dtype_for(type_.bits)))
        return Samples(layout, tuple(lanes), tuple(poison), len(inputs))

    def input(self, column: int) -> Input:
        values = []
        for type_, lanes, poison in zip(self.layout.types, self.lanes, self.poison, strict=True):
            pairs = zip(lanes[:, column].tolist(), poison[:, column].tolist(), strict=True)
            values.append(Const(type_, tuple(POISON if is_poison else lane for lane, is_poison in pairs)))
        return Input(tuple(values), self.layout.vscale, self.layout.aliased)

    def run(
        self,
        function: Function,
        langref: LangRef,
        *,
        mark_choices: bool = True,
        source: Function | None = None,
        observer: Observer | None = None,
    ) -> Outcome:
        """`source` decides how memory is aligned, where that is not `function` itself."""
        algebra = _ALGEBRAS[mark_choices]
        values = [
            Value(
                ArrayBits(algebra, type_.bits, lanes),
                ArrayBits(algebra, 1, poison.astype(np.uint64)) if poison.any() else algebra.truth(False),
            )
            for type_, lanes, poison in zip(self.layout.types, self.lanes, self.poison, strict=True)
        ]
        return execute(function, self.layout.arguments(source or function, values), algebra, langref, observer)


_ALGEBRAS = {mark: Arrays(mark) for mark in (False, True)}
# A pool has this many numbers of each of the kinds below, one kind after another.
_POOL = 256
_EDGE, _AMOUNT, _TINY, _POSITIVE, _RANDOM, _SCALED, _OWN = range(7)


def sample(function: Function, layout: Layout, count: int, *, with_poison: bool) -> Samples:
    """Draws inputs from edge values, shift amounts, random numbers, and numbers near the function's constants."""
    numbers = {signed(lane, c.type.bits) for c in function.constants() for lane in c.lanes if lane >= 0}
    own = [n + step for n in sorted(numbers) or [0] for step in (0, 1, -1)] + [-n for n in sorted(numbers)]
    own = rounding_edges(function, own, _POOL)
    pools: dict[Type, Array] = {}
    lanes, poison = [], []
    for position, type_ in enumerate(layout.types):
        if type_.kind == "float" and type_.scalar not in pools:
            pools[type_.scalar] = float_pool(function, type_.format, _POOL)
        if type_.scalar not in pools:
            row = np.array([number & type_.ones for number in own], dtype_for(type_.bits))
            pools[type_.scalar] = np.concatenate([_pool(type_.scalar), row[np.arange(_POOL) % len(row)]])
        picks, poisoned = _picks(type_.count, position, count)
        lanes.append(pools[type_.scalar][picks])
        poison.append(poisoned & with_poison)
    return Samples(layout, tuple(lanes), tuple(poison), count)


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
    """Places in the pool, and which lanes are poison. Only the last quarter of the inputs has any."""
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
    in_last_quarter = np.arange(count) >= count * 3 // 4
    return picks, (random.random(shape) < 0.25) & in_last_quarter
