"""Which bytes a function has written so far. Under `writeonly` and `initializes`, a load of any other gives poison."""

from typing import NamedTuple

from reference.algebra.bits import Bits
from reference.semantics.state import State
from reference.semantics.values import Value

# Each load is compared with every earlier store, so only this many are remembered. Not measured.
_MOST_WRITES = 64
_BOUND = f"runs that load writeonly or uninitialized memory only before {_MOST_WRITES} stores and any call"
UNSEEN_STORES = f"an `initializes` that is taken on trust where there is a call, or more than {_MOST_WRITES} stores"


class _Write(NamedTuple):
    address: Bits
    size: int
    live: Bits


class Initialized:
    def __init__(self, state: State) -> None:
        self._state = state
        self._writes: list[_Write] = []
        self._has_lost_count = False

    def note(self, pointer: Value, size: int, live: Bits) -> None:
        count = pointer.bits.count
        if len(self._writes) + count > _MOST_WRITES:
            self._has_lost_count = True
            return
        lanes = live.spread(count)
        self._writes += [_Write(pointer.bits.take([lane]), size, lanes.take([lane])) for lane in range(count)]

    def unwritten(self, addresses: Bits, asked: Bits) -> Bits:
        """For each address that is asked about, whether no store has covered it."""
        found = self._not_noted(addresses, asked)
        if self._has_lost_count or self._state.outcome.calls:
            self._state.cut_if(found, _BOUND)
        return found

    def surely_unwritten(self, addresses: Bits, asked: Bits) -> Bits:
        """Like `unwritten`, but where a store may have been missed the address counts as written."""
        if self._has_lost_count:
            self._state.outcome.assumed.add(UNSEEN_STORES)
            return self._state.algebra.truth(False)
        return self._not_noted(addresses, asked)

    def _not_noted(self, addresses: Bits, asked: Bits) -> Bits:
        found = asked
        for write in self._writes:
            found &= ~(write.live & (addresses - write.address).ult(write.size))
        return found
