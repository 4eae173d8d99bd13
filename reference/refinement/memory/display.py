"""Show the part of an object in which a wrong byte lies."""

from typing import Any, NamedTuple

import numpy as np

from reference.ir.addresses import region_of
from reference.ir.function import Function
from reference.ir.types import Type
from reference.ir.values import Input
from reference.refinement.memory import cells
from reference.refinement.memory.paged_store import PagedStore
from reference.semantics.values import Value, recut

_MOST_LANES_SHOWN, _LANES_OF_A_PART = 64, 16


class Part(NamedTuple):
    """`place` says in words where the part is, unless it is the whole of the only object."""

    address: int
    type: Type
    place: str

    def contents(self, store: PagedStore) -> Value:
        """In a run on one input."""
        size = self.type.total_bits // 8
        each = np.arange(self.address, self.address + size, dtype=np.uint64)[:, None]
        found = cells.unpacked(store.algebra, store.cells_at(each, np.ones((1, 1), bool)))
        return recut(found._replace(origin=None), size, self.type.bits, store.big_endian)


def part_around(function: Function, given: Input, address: int) -> Part:
    (allocation,) = (each for each in given.memory if region_of(each.address) == region_of(address))
    element = allocation.element
    width = element.bits // 8
    if allocation.size % width:
        element, width = Type("int", 8), 1
    first, count = 0, allocation.size // width
    if count > _MOST_LANES_SHOWN:
        first = (address - allocation.address) // width
        count = min(count - first, _LANES_OF_A_PART)
    owners = (
        f"argument {position}"
        for position, (param, value) in enumerate(zip(function.params, given.values, strict=True))
        if param.type.kind == "ptr" and region_of(max(value.lanes[0], 0)) == region_of(address)
    )
    name = f"@{allocation.name}" if allocation.name else f"the object of {next(owners, 'the pointers in memory')}"
    place = f" from byte {first * width}" if count * width < allocation.size else ""
    place += f" in {name}" if len(given.memory) > 1 or allocation.name else ""
    return Part(allocation.address + first * width, element.with_lanes(count if count > 1 else 0), place)


def wrong_addresses(source: PagedStore, target: PagedStore, given: Input) -> list[int]:
    """In runs on one input. Bytes that are wrong whatever is chosen for undef come first."""
    each = source.changed_addresses(target)
    inside = np.zeros(each.shape, bool)
    for allocation in given.memory:
        inside |= (each >= allocation.address) & (each < allocation.address + allocation.size)
    if not inside.any():
        return []
    wanted, left = (cells.unpacked(store.algebra, store.cells_at(each, inside)) for store in (source, target))
    wrong: Any = (~wanted.poison & (left.poison | wanted.bits.ne(left.bits))).spread(len(each))
    return [*each[wrong.certain()].tolist(), *each[wrong.possible() & ~wrong.certain()].tolist()]
