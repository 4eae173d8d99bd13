"""Parse arrays and structs. They become sizes and offsets here, so nothing else has to know them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from reference.errors import Unsupported
from reference.ir.data_layout import DataLayout
from reference.ir.types import VOID, Type, unpadded
from reference.syntax.parse_values import parse_type, passes_typed_pointer
from reference.syntax.tokens import MAX_NESTING, Tokens

_LARGEST = 1 << 48


class Aggregate(NamedTuple):
    """An array has one member, which it repeats, and no offsets."""

    size: int
    align: int
    members: tuple[Stored, ...]
    length: int
    offsets: tuple[int, ...] | None = None

    def member(self, index: int) -> tuple[int, Stored]:
        """Its offset and its type."""
        if self.offsets is None:
            return index * (self.size // self.length), self.members[0]
        return self.offsets[index], self.members[index]


Stored = Type | Aggregate


def leaves(stored: Stored, offset: int = 0) -> Iterator[tuple[int, Type]]:
    """The scalars and vectors in a type, each with its offset."""
    if isinstance(stored, Type):
        yield offset, stored
    elif stored.size:
        for start, member in map(stored.member, range(stored.length)):
            yield from leaves(member, offset + start)


class AggregateParser:
    """`definitions` says where in the tokens each named type is defined."""

    def __init__(self, tokens: Tokens, definitions: Mapping[str, int], layout: DataLayout) -> None:
        self.tokens, self.definitions, self.layout = tokens, definitions, layout
        self._named: dict[str, Stored] = {}

    def at_aggregate(self) -> bool:
        tokens, start = self.tokens, self.tokens.position
        if not (tokens.peek()[:1] in ("[", "{", "%") or (tokens.peek() == "<" and tokens.peek(1) == "{")):
            return False
        is_pointer = passes_typed_pointer(tokens)
        tokens.position = start
        return not is_pointer

    def parse(self, depth: int = 0) -> Stored:
        tokens = self.tokens
        if depth > MAX_NESTING:
            raise tokens.error(f"a type is nested more than {MAX_NESTING} deep")
        if not self.at_aggregate():
            type_ = parse_type(tokens)
            if type_ == VOID:
                raise tokens.error("void has no size", tokens.position - 1)
            return type_
        if tokens.peek()[0] == "%":
            return self._by_name(depth)
        made = self._array(depth) if tokens.accept("[") else self._struct(depth)
        if made.size > _LARGEST:
            raise Unsupported(f"a type of more than {_LARGEST} bytes")
        return made

    def _by_name(self, depth: int) -> Stored:
        tokens = self.tokens
        name = tokens.next()
        if name not in self.definitions:
            raise tokens.error(f"the type {name} is not defined", tokens.position - 1)
        if name not in self._named:
            resume, tokens.position = tokens.position, self.definitions[name]
            tokens.expect("type")
            if tokens.peek() == "opaque":
                raise Unsupported(f"the opaque type {name}")
            self._named[name] = self.parse(depth + 1)
            tokens.position = resume
        return self._named[name]

    def _array(self, depth: int) -> Aggregate:
        length = max(self.tokens.number(), 0)
        self.tokens.expect("x")
        member = self.parse(depth + 1)
        self.tokens.expect("]")
        if isinstance(member, Type) and member.scalable:
            raise Unsupported("an array of scalable vectors")
        return Aggregate(length * self.size(member), self.alignment(member), (member,), length)

    def _struct(self, depth: int) -> Aggregate:
        """One with scalable members has the size that it has at a `vscale` of 1."""
        tokens = self.tokens
        packed = tokens.accept("<")
        tokens.expect("{")
        members: list[Stored] = []
        offsets, end, align = [], 0, 1 if packed else self.layout.struct_alignment
        while not tokens.accept("}"):
            if members:
                tokens.expect(",")
            members.append(self.parse(depth + 1))
            needed = 1 if packed else self.alignment(members[-1])
            offsets.append(end + -end % needed)
            end, align = offsets[-1] + self.size(members[-1]), max(align, needed)
        if packed:
            tokens.expect(">")
        return Aggregate(end + -end % align, align, tuple(members), len(members), tuple(offsets))

    def size(self, stored: Stored) -> int:
        return self.layout.size(stored) if isinstance(stored, Type) else stored.size

    def alignment(self, stored: Stored) -> int:
        return self.layout.alignment(stored) if isinstance(stored, Type) else stored.align

    def as_element(self, stored: Stored) -> Type:
        """A type of the same size for a `getelementptr` or an `alloca`: the type itself if it has no padding."""
        if (
            isinstance(stored, Type)
            and unpadded(stored) == stored
            and self.size(stored) == self.layout.store_size(stored)
        ):
            return stored
        require_fixed_size(stored)
        return Type("bytes", 8 * self.size(stored))


def require_fixed_size(stored: Stored) -> None:
    members = stored.members if isinstance(stored, Aggregate) else (stored,)
    if any(isinstance(each, Type) and each.scalable for each in members):
        raise Unsupported("a scalable type in memory that is a struct or has padding")
