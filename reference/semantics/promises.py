"""What the attributes of a function and of its arguments promise about the memory that it accesses."""

from typing import NamedTuple

from reference.algebra.bits import Bits
from reference.ir.addresses import FIRST_ALLOCA, argument_regions, constant_regions
from reference.ir.function import ARGUMENT_MEMORY, OTHER_MEMORY
from reference.semantics.pointers import is_private
from reference.semantics.state import State
from reference.semantics.store import ANY_ARGUMENT, region, tag
from reference.semantics.values import Value

# Each access is compared with every earlier one, so only this many are.
_MOST_ACCESSES = 64


class _Access(NamedTuple):
    pointer: Value
    size: int
    live: Bits
    writes: bool


class Promises:
    def __init__(self, state: State) -> None:
        self.state = state
        function, self._tags = state.function, argument_regions(state.function)
        self._has_constants = bool(constant_regions(function))
        # A source is run only where each `noalias` argument has an object of its own, so only new ones can be broken.
        self._added_noalias = [
            self._tags[param.name]
            for param, old in zip(function.params, state.world.source.params, strict=True)
            if param.name in self._tags and "noalias" in param.attributes.words
            if "noalias" not in old.attributes.words
        ]
        self._accesses: list[_Access] = []
        self._forbidden: dict[tuple[Bits | None, str], Bits] = {}

    def forbids(self, pointer: Value, word: str) -> Bits:
        """Whether `word`, which is `readonly`, `writeonly` or `readnone`, holds for the memory that is accessed."""
        key = pointer.origin, word
        if key not in self._forbidden:
            self._forbidden[key] = self._forbids(pointer, word)
        return self._forbidden[key]

    def _forbids(self, pointer: Value, word: str) -> Bits:
        function = self.state.function
        found = self.state.algebra.truth(False)
        if word in function.attributes:
            found |= ~is_private(region(pointer))
        if OTHER_MEMORY + word in function.attributes:
            found |= tag(pointer).eq(0) & ~is_private(region(pointer))
        for param in function.params:
            promised = word in param.attributes.words or ARGUMENT_MEMORY + word in function.attributes
            if promised and param.name in self._tags:
                found |= tag(pointer).eq(self._tags[param.name])
        if word == "readonly" and self._has_constants:
            found |= is_private(region(pointer)) & region(pointer).ult(FIRST_ALLOCA)
        return found

    def check_noalias(self, pointer: Value, size: int, live: Bits, *, writes: bool) -> None:
        if not self._added_noalias:
            return
        for lane in range(pointer.bits.count):
            if len(self._accesses) == _MOST_ACCESSES:
                self.state.outcome.assumed.add(f"{_MOST_ACCESSES} accesses for an added noalias")
                return
            one = pointer.take([lane])
            access = _Access(one, size, live.take([lane]) & ~is_private(region(one)), writes)
            for earlier in self._accesses:
                if writes or earlier.writes:
                    self.state.undefined_if(self._conflict(access, earlier))
            self._accesses.append(access)

    def _conflict(self, one: _Access, other: _Access) -> Bits:
        first, second = tag(one.pointer), tag(other.pointer)
        promised = self.state.algebra.truth(False)
        for each in self._added_noalias:
            promised |= first.eq(each) ^ second.eq(each)
        distance = other.pointer.bits - one.pointer.bits
        overlap = distance.ult(one.size) | (-distance).ult(other.size)
        return one.live & other.live & overlap & promised & first.ne(ANY_ARGUMENT) & second.ne(ANY_ARGUMENT)
