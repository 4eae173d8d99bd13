"""The memory of a proof: a list of writes over contents of which nothing is known."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from typing import Any, NamedTuple

from reference.algebra.bits import Bits
from reference.algebra.terms import TermBits, Terms, TooLarge
from reference.ir import addresses
from reference.ir.argument_uses import uses_of
from reference.ir.function import Function
from reference.ir.types import I8
from reference.ir.values import POISON, UNDEF, Allocation
from reference.refinement.memory.drawing import shown_as
from reference.refinement.memory.objects import parts_of
from reference.semantics.store import ORIGIN_BITS, Regions, Store
from reference.semantics.values import Value

_LONGEST_OPEN_COPY, _LONGEST_FIXED_COPY = 8, 512
_MOST_CHOICES = 3


class _Byte(NamedTuple):
    """Terms, as all the numbers here are."""

    bits: int
    poison: int
    origin: int


class _Write(NamedTuple):
    """`space` is the region of an object of the function's own, or else 0."""

    space: int
    region: int
    address: int
    live: int
    contents: list[_Byte]


class _Fill(NamedTuple):
    regions: Regions
    byte: Any


class _Object(NamedTuple):
    """`before` is the number of its bytes that lie below `pointer`."""

    pointer: Any
    before: Bits
    size: Bits
    home: Bits | None = None


class SymbolicInputs:
    """The pointer arguments, their objects and the bytes in them, for a source and its target.

    With a `span` of 0 any of these can be anything, and objects may even overlap in part, so a proof leaves nothing
    out. Otherwise objects lie in regions and have sizes of that many bits, so that a model is an input that can be run.
    """

    def __init__(self, terms: Terms, function: Function, span: int, work: int, *, with_poison: bool) -> None:
        self.terms, self.function, self.span, self.work, self.with_poison = terms, function, span, work, with_poison
        self.bits = function.layout.pointer_bits
        self.objects: dict[int, _Object] = {}
        self._homes: dict[int, tuple[Bits, Bits]] = {}
        # The first contents of each address that was read, and the variables that stand for them.
        self._first: dict[int, _Byte] = {}
        self._fresh: dict[int, _Byte] = {}
        self.globals = {}
        regions = addresses.global_regions(function)
        for variable in (each for each in addresses.variables_of(function) if not each.constant):
            number = regions[variable.name]
            self.globals[number] = variable
            self._homes[number] = self._number(addresses.anchor(number, self.bits)), self._number(variable.size)

    def _number(self, number: int) -> Bits:
        return self.terms.constant(self.bits, (number,))

    def pointer(self, own_region: int) -> Bits:
        self.objects[own_region] = self._placed(own_region) if self.span else self._free()
        made: Bits = self.objects[own_region].pointer
        return made

    def _free(self) -> _Object:
        pointer, before, size = (self.terms.inputs(self.bits, 1) for _ in range(3))
        low = pointer - before
        exists = low.ne(0) & ~size.negative() & ~(low + size).ult(low)
        return _Object(pointer, before, exists.choose(size, size.like(0)))

    def _placed(self, own_region: int) -> _Object:
        def offset() -> Bits:
            return self.terms.inputs(self.span + 1, 1).sext(self.bits)

        start = offset() + addresses.anchor(own_region, self.bits)
        self._homes[own_region] = start, self.terms.inputs(self.span, 1).resize(self.bits)
        wish = self.terms.inputs(8, 1)
        home, low, size = wish.like(0), self._number(0), self._number(0)
        for number, (its_low, its_size) in self._homes.items():
            chosen = wish.eq(number)
            home, low, size = chosen.choose(wish, home), chosen.choose(its_low, low), chosen.choose(its_size, size)
        before = home.eq(0).choose(self._number(0), offset())
        return _Object(low + before, before, size, home)

    def same(self, first: int, second: int, depth: int = 0) -> int:
        """Whether two addresses are equal. Those with the same distance between their bases give the same term."""
        self.work -= 1
        if self.work < 0:
            raise TooLarge
        for chosen, fixed in ((first, second), (second, first)) if first != second and depth < _MOST_CHOICES else ():
            if arms := self.arms(chosen):
                return self.terms.ite(arms[0], *(self.same(arm, fixed, depth + 1) for arm in arms[1:]))
        (one, one_offset), (other, other_offset) = sorted(map(self.split, (first, second)))
        terms, distance = self.terms, (other_offset - one_offset) % (1 << self.bits)
        if one == other:
            return terms.number(1, int(not distance))
        return terms.binary("eq", terms.binary("sub", one, other), terms.number(self.bits, distance))

    def arms(self, address: int) -> tuple[int, int, int] | None:
        """The condition and both addresses, for a `select` of pointers. Z3 is far quicker with the two apart."""
        terms, (base, offset) = self.terms, self.split(address)
        if terms.nodes[base].op != "ite":
            return None
        condition, *arms = terms.nodes[base].args
        if_true, if_false = (terms.binary("add", arm, terms.number(self.bits, offset)) for arm in arms)
        return condition, if_true, if_false

    def split(self, address: int) -> tuple[int, int]:
        terms, node = self.terms, self.terms.nodes[address]
        if node.op == "const":
            return terms.number(self.bits, 0), node.number
        if node.op == "add" and (offset := terms.value(node.args[1])) is not None:
            return node.args[0], offset
        return address, 0

    def first_byte(self, address: int) -> _Byte:
        """It is a new variable unless its address is that of an earlier one."""
        terms = self.terms
        if address not in self._first:
            poison = terms.inputs(1, 1).lanes[0] if self.with_poison else terms.number(1, 0)
            found = fresh = _Byte(terms.inputs(8, 1).lanes[0], poison, terms.number(ORIGIN_BITS, 0))
            for earlier, byte in reversed(self._fresh.items()):
                found = _chosen(terms, self.same(address, earlier), byte, found)
            self._first[address], self._fresh[address] = found, fresh
        return self._first[address]

    @property
    def depends_on_choices(self) -> bool:
        """Whether an address does. One variable then stands for several bytes, and a proof leaves inputs out."""
        return bool(self.terms.choices) and not set(self.terms.choices).isdisjoint(self.terms.below(self._fresh))

    def allocations(self, model: Mapping[int, int]) -> tuple[Allocation, ...]:
        """For a model that was found with a `span`."""

        def value(bits: Any) -> int:
            return self.terms.value_under(bits.lanes[0], model)

        known: dict[int, int] = {}
        for address, byte in self._fresh.items():
            known.setdefault(
                self.terms.value_under(address, model), POISON if model.get(byte.poison) else model.get(byte.bits, 0)
            )
        uses, function = uses_of(self.function), self.function
        elements = {number: variable.element for number, variable in self.globals.items()}
        for name, number in addresses.argument_regions(function).items():
            if home := value(self.objects[number].home):
                elements.setdefault(home, shown_as(uses.elements.get(name, I8), self.bits))
        found = []
        for number in sorted(elements):
            low, size = map(value, self._homes[number])
            inside = {address - low: byte for address, byte in known.items() if byte and low <= address < low + size}
            parts, element = parts_of(inside, size, elements[number], function.layout.big_endian)
            name = self.globals[number].name if number in self.globals else ""
            found.append(Allocation(addresses.widened(low, self.bits), parts, element, name))
        return tuple(found)


def _chosen(terms: Terms, condition: int, if_true: _Byte, if_false: _Byte) -> _Byte:
    return _Byte(*(terms.ite(condition, one, other) for one, other in zip(if_true, if_false, strict=True)))


class SymbolicStore(Store):
    def __init__(self, inputs: SymbolicInputs) -> None:
        self.inputs, self.terms = inputs, inputs.terms
        self.lost = self.terms.truth(False)
        self._objects = dict(inputs.objects)
        self._constants: dict[int, Sequence[int]] = {}
        self._log: list[_Write | _Fill] = []

    def _bits(self, width: int, *lanes: int) -> TermBits:
        return TermBits(self.terms, width, list(lanes))

    def argument(self, own_region: int, given: Value) -> Value:
        return given._replace(origin=self.terms.constant(ORIGIN_BITS, (own_region,)))

    def shares_object(self, own_region: int) -> Bits:
        own, shared = self._objects[own_region], self.terms.truth(False)
        for number, other in self._objects.items():
            if number == own_region or number >= addresses.FIRST_CONSTANT:
                continue
            if own.home is not None:
                shared |= own.home.ne(0) & own.home.eq(number if other.home is None else other.home)
            else:
                distance = (other.pointer - other.before) - (own.pointer - own.before)
                shared |= distance.ult(own.size) | (-distance).ult(other.size)
        return shared

    def region_at(self, address: Bits) -> Bits:
        nowhere = self.terms.constant(ORIGIN_BITS, (addresses.NOWHERE,))
        return address.eq(0).choose(nowhere, nowhere.like(addresses.UNKNOWN))

    def allocate(self, number: int, address: int, size: int, contents: Sequence[int] = ()) -> None:
        start = self.terms.constant(self.inputs.bits, (address,))
        self._objects[number] = _Object(start, start.like(0), start.like(size))
        self._constants[number] = contents

    def outside(self, pointer: Value, size: int, live: Bits) -> Bits:
        assert pointer.origin is not None
        regions = pointer.origin & 0xFF
        self.lost |= (live & regions.eq(addresses.UNKNOWN)).any()
        count = max(pointer.bits.count, regions.count)
        lanes: Any = [each.spread(count) for each in (pointer.bits, pointer.origin)]
        return self._bits(1, *(self._outside(*lane, size) for lane in zip(lanes[0].lanes, lanes[1].lanes, strict=True)))

    def _outside(self, address: int, origin: int, size: int, depth: int = 0) -> int:
        terms, inputs = self.terms, self.inputs
        choice, arms = terms.nodes[origin], inputs.arms(address) if depth < _MOST_CHOICES else None
        if arms and choice.op == "ite" and choice.args[0] == arms[0]:
            sides = (self._outside(arms[side], choice.args[side], size, depth + 1) for side in (1, 2))
            return terms.ite(arms[0], *sides)
        pointer, regions = self._bits(inputs.bits, address), self._bits(ORIGIN_BITS, origin) & 0xFF
        found: Any = terms.truth(True) if size else pointer.ne(0)
        base, constant = inputs.split(address)
        for number, each in self._objects.items() if size < pointer.sign_bit else ():
            if (meant := regions.eq(number)).fixed != 0:
                distance = pointer.like(constant) if each.pointer.lanes == [base] else pointer - each.pointer
                found = meant.choose(each.size.ult(size) | (each.size - size).ult(distance + each.before), found)
        return int(found.lanes[0])

    def _lanes(self, pointer: Any) -> Iterator[tuple[int, int, int]]:
        regions: Any = (pointer.origin & 0xFF).spread(pointer.bits.count)
        spaces: Any = regions.ult(addresses.FIRST_CONSTANT).choose(regions.like(0), regions).spread(regions.count)
        return zip(spaces.lanes, regions.lanes, pointer.bits.lanes, strict=True)

    def _after(self, address: int, offset: int) -> int:
        return self.terms.binary("add", address, self.terms.number(self.inputs.bits, offset))

    def read(self, pointer: Value, size: int, valid: Bits) -> Value:
        lanes = self._lanes(pointer)
        return self._value([self._byte(*lane[:2], self._after(lane[2], at)) for lane in lanes for at in range(size)])

    def _value(self, found: list[_Byte]) -> Value:
        bits, poison, origin = zip(*found, strict=True)
        origins = self._bits(ORIGIN_BITS, *origin)
        return Value(self._bits(8, *bits), self._bits(1, *poison), None if origins.fixed == 0 else origins)

    def _byte(self, space: int, region: int, address: int) -> _Byte:
        terms, candidates = self.terms, []
        for condition, byte in self._candidates(space, region, address):
            candidates.append((condition, byte))
            if terms.value(condition) == 1:
                break
        found = candidates.pop()[1]
        for condition, byte in reversed(candidates):
            found = _chosen(terms, condition, byte, found)
        return found

    def _candidates(self, space: int, region: int, address: int) -> Iterator[tuple[int, _Byte]]:
        """What the byte may be and when, from the latest write back to the first contents."""
        terms = self.terms
        for entry in reversed(self._log):
            if isinstance(entry, _Fill):
                covered: Any = entry.regions(self._bits(ORIGIN_BITS, region))
                if covered.fixed != 0:
                    yield covered.lanes[0], self._plain(entry.byte or terms.undef(8, 1))
            elif terms.value(live := terms.binary("and", entry.live, terms.binary("eq", space, entry.space))) != 0:
                for at, byte in enumerate(entry.contents):
                    if terms.value(same := self.inputs.same(address, self._after(entry.address, at))) != 0:
                        yield terms.binary("and", live, same), byte
        spaces: Any = self._bits(ORIGIN_BITS, space)
        for number in range(addresses.FIRST_CONSTANT, addresses.FIRST_ALLOCA):
            if number in self._constants and (meant := spaces.eq(number)).fixed != 0:
                yield meant.lanes[0], self._constant_byte(number, address)
        if (on_stack := ~spaces.ult(addresses.FIRST_ALLOCA)).fixed != 0:
            yield on_stack.lanes[0], self._plain(terms.undef(8, 1))
        yield terms.number(1, 1), self.inputs.first_byte(address)

    def _plain(self, byte: Any) -> _Byte:
        return _Byte(byte.lanes[0], self.terms.number(1, 0), self.terms.number(ORIGIN_BITS, 0))

    def _constant_byte(self, number: int, address: int) -> _Byte:
        terms, start = self.terms, self._objects[number].pointer.fixed
        found: Bits = terms.constant(8, (0,))
        for at, byte in enumerate(self._constants[number]):
            here = self._bits(1, self.inputs.same(address, terms.number(self.inputs.bits, start + at)))
            if byte and here.fixed != 0:
                found = here.choose(terms.undef(8, 1) if byte == UNDEF else found.like(byte), found)
        return self._plain(found)

    def write(self, pointer: Value, size: int, written: Any, live: Any, valid: Bits) -> None:
        count = pointer.bits.count
        origin: Any = written.origin or self.terms.constant(ORIGIN_BITS, (0,))
        parts = (each.spread(count * size).lanes for each in (written.bits, written.poison, origin))
        contents = [_Byte(*each) for each in zip(*parts, strict=True)]
        for lane, (place, enabled) in enumerate(zip(self._lanes(pointer), live.spread(count).lanes, strict=True)):
            self._log.append(_Write(*place, enabled, contents[lane * size : (lane + 1) * size]))

    def fill(self, regions: Regions, byte: Bits | None) -> None:
        self._log.append(_Fill(regions, byte))

    def longest(self, length: Bits, live: Bits) -> int:
        return _LONGEST_OPEN_COPY if length.fixed is None else min(length.fixed, _LONGEST_FIXED_COPY)

    def snapshot(self) -> SymbolicStore:
        other = copy(self)
        other._log = list(self._log)
        return other

    def writes_beyond(self, source: SymbolicStore) -> int:
        """Whether this run writes a byte of the caller's that the source does not, whatever the value."""
        terms = self.terms
        theirs = list(source._public_bytes())
        beyond = []
        for address, live in set(self._public_bytes()).difference(theirs):
            covered = terms.either(
                terms.binary("and", also, self.inputs.same(address, other)) for other, also in theirs
            )
            beyond.append(terms.binary("and", live, terms.negate(covered)))
        return terms.either(beyond)

    def _public_bytes(self) -> Iterator[tuple[int, int]]:
        """Each address that may have been written, and when it was."""
        for entry in self._log:
            if isinstance(entry, _Write) and self.terms.value(entry.space) in (0, None):
                yield from ((self._after(entry.address, at), entry.live) for at in range(len(entry.contents)))

    def written(self, other: SymbolicStore) -> Iterator[tuple[Bits, Value, Value]]:
        if self._log == other._log:
            return
        terms, public = self.terms, self.terms.number(ORIGIN_BITS, 0)
        places = {
            (entry.region, self._after(entry.address, at), entry.live, min(len(entry.contents) - at, 4))
            for entry in (*self._log, *other._log)
            if isinstance(entry, _Write) and terms.value(entry.space) in (0, None)
            for at in range(0, len(entry.contents), 4)
        }
        for region, address, live, size in sorted(places):
            ours, theirs = (
                self._value([store._byte(public, region, self._after(address, at)) for at in range(size)])
                for store in (self, other)
            )
            regions = self._bits(ORIGIN_BITS, region)
            unwritten = ~self._bits(1, live) | ~regions.ult(addresses.FIRST_CONSTANT)
            yield regions, ours._replace(poison=ours.poison | unwritten), theirs
