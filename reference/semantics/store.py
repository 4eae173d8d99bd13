"""Bytes at addresses, and the bounds of objects. Concrete runs and proofs each keep them in their own way."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from reference.algebra.bits import Bits
from reference.semantics.values import Value

# An origin has its object's region in the low 8 bits. Above them is the tag: the region of the argument that the
# pointer is based on, 0 for none, or `ANY_ARGUMENT` where that is not known.
ORIGIN_BITS = 13
ANY_ARGUMENT = 31

# It says for each of some regions whether it is meant.
Regions = Callable[[Bits], Bits]


def region(pointer: Value) -> Bits:
    assert pointer.origin is not None
    return pointer.origin & 0xFF


def tag(pointer: Value) -> Bits:
    assert pointer.origin is not None
    return pointer.origin.lshr(8)


class Store(ABC):
    """Each lane of a pointer is an access of its own, and its bytes follow those of the lane before.

    `lost` holds where the store could not follow the run, so that nothing is known of it.
    """

    lost: Bits

    @abstractmethod
    def argument(self, own_region: int, given: Value) -> Value:
        """A pointer argument at the width of a pointer, with the region of its object for an origin."""

    @abstractmethod
    def shares_object(self, own_region: int) -> Bits:
        """Whether another argument, or a global variable, has the object of this argument too."""

    @abstractmethod
    def region_at(self, address: Bits) -> Bits:
        """For a pointer of which only the address is known."""

    @abstractmethod
    def allocate(self, number: int, address: int, size: int, contents: Sequence[int] = ()) -> None:
        """Makes an object in a region. Only a constant has `contents`, which are bytes or `UNDEF`."""

    @abstractmethod
    def outside(self, pointer: Value, size: int, live: Bits) -> Bits:
        """Whether some of the bytes, or with none the address itself, is out of bounds. Only `live` lanes count."""

    @abstractmethod
    def read(self, pointer: Value, size: int, valid: Bits) -> Value:
        """Lanes that are not `valid` may give anything."""

    @abstractmethod
    def write(self, pointer: Value, size: int, written: Value, live: Bits, valid: Bits) -> None:
        """Lanes that are `live` but not `valid` may do anything."""

    @abstractmethod
    def fill(self, regions: Regions, byte: Bits | None) -> None:
        """Sets every byte of some objects, or with None makes them undef."""

    @abstractmethod
    def longest(self, length: Bits, live: Bits) -> int:
        """How many bytes of a `memcpy` or the like to follow."""

    @abstractmethod
    def snapshot(self) -> Store:
        """A copy that later writes do not change."""

    @abstractmethod
    def written(self, other: Any) -> Iterator[tuple[Bits, Value, Value]]:
        """Bytes that either store may have changed and that a caller can see: their regions, and both contents."""
