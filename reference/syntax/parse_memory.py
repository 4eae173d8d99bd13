"""Parse the instructions that involve arrays and structs, and lower those to offsets and single members."""

from collections.abc import Callable
from itertools import islice
from math import gcd

from reference.errors import Unsupported
from reference.ir.function import Attributes, Instruction
from reference.ir.types import I8, I64, PTR, VOID, Type
from reference.ir.values import POISON, UNDEF, Const, Operand, filled, signed, splat
from reference.syntax.parse_aggregates import Aggregate, AggregateParser, Stored, leaves, require_fixed_size
from reference.syntax.parse_attributes import parse_alignment
from reference.syntax.parse_values import parse_type
from reference.syntax.tokens import name_of

_MOST_MEMBERS = 64
_LARGEST_ALLOCA, _LARGEST_ALIGNMENT = 1 << 20, 1 << 16
_FILLERS = {"zeroinitializer": 0, "undef": UNDEF, "poison": POISON}

# A value of an array or struct type, as its scalars and vectors.
Members = list[Operand]


class MemoryParser:
    """`value` parses an operand, and `hoist` puts an instruction ahead of the one that is being parsed.

    `aggregates` has the members of each named value of an array or struct type.
    """

    def __init__(
        self, types: AggregateParser, value: Callable[[Type], Operand], hoist: Callable[[Instruction], Operand]
    ) -> None:
        self.types, self.tokens, self.value, self.hoist = types, types.tokens, value, hoist
        self.aggregates: dict[str, Members] = {}

    def _typed(self) -> Operand:
        return self.value(parse_type(self.tokens))

    def _accept_operand(self) -> bool:
        return self.tokens.peek(1)[:1] != "!" and self.tokens.peek(1) != "align" and self.tokens.accept(",")

    def _alignment(self, stored: Stored) -> int:
        if self.tokens.peek(1) != "align":
            return self.types.alignment(stored)
        self.tokens.expect(",", "align")
        return parse_alignment(self.tokens)

    def address(self, flags: tuple[str, ...]) -> Instruction:
        """The operands of a `getelementptr`. Several indices become a chain of single steps."""
        tokens = self.tokens
        stored = self.types.parse()
        tokens.expect(",")
        base = self._typed()
        steps: list[tuple[Operand, Type]] = []
        while self._accept_operand():
            if tokens.peek() == "inrange":
                raise Unsupported("inrange")
            index = self._typed()
            if not steps:
                steps.append((index, self.types.as_element(stored)))
            elif isinstance(stored, Aggregate) and stored.offsets is not None:
                require_fixed_size(stored)
                field = index.splat if isinstance(index, Const) else None
                if field is None or not 0 <= field < stored.length:
                    raise tokens.error("this is no field of the struct", tokens.position - 1)
                offset, stored = stored.member(field)
                steps.append((splat(index.type.with_bits(64), offset), I8))
            elif isinstance(stored, Aggregate):
                stored = stored.members[0]
                steps.append((index, self.types.as_element(stored)))
            elif stored.lanes:
                stored = stored.scalar
                steps.append((index, self._packed_lane(stored)))
            else:
                raise tokens.error("too many indices for this type")
        made = Instruction("", "bitcast", base.type, (base,))
        moving = [step for step in steps if step[0] != splat(step[0].type.scalar, 0)]
        if "nusw" in flags and "inbounds" not in flags and _may_overflow_together(moving):
            raise Unsupported("nusw without inbounds on several indices, whose sum must not overflow either")
        for index, element in moving or steps[:1]:
            base = base if made.op == "bitcast" else self.hoist(made)
            type_ = (
                PTR._replace(lanes=index.type.lanes, scalable=index.type.scalable) if index.type.lanes else base.type
            )
            made = Instruction("", "getelementptr", type_, (base, index), flags, element=element)
        return made

    def _packed_lane(self, lane: Type) -> Type:
        """What a step inside a vector goes over. Lanes have no padding between them, unlike an array's elements."""
        layout = self.types.layout
        if layout.lane_bits(lane) % 8:
            raise Unsupported("a getelementptr into a vector whose lanes are not whole bytes")
        if layout.size(lane) == layout.store_size(lane):
            return self.types.as_element(lane)
        return Type("bytes", layout.lane_bits(lane))

    def alloca(self) -> Instruction:
        tokens = self.tokens
        tokens.next()
        if tokens.peek() in ("inalloca", "swifterror"):
            raise Unsupported(f"alloca {tokens.peek()}")
        stored = self.types.parse()
        element = self.types.as_element(stored)
        if tokens.peek(1) != "addrspace" and self._accept_operand():
            count = self._typed()
            if not isinstance(count, Const) or not count.defined or element.scalable:
                raise Unsupported("an alloca of variable size")
            element = Type("bytes", 8 * self.types.size(stored) * count.lanes[0])
        align = self._alignment(stored)
        if tokens.peek(1) == "addrspace":
            raise Unsupported("address spaces")
        if element.total_bits > 8 * _LARGEST_ALLOCA or align > _LARGEST_ALIGNMENT:
            raise Unsupported(f"an alloca of more than {_LARGEST_ALLOCA} bytes, or aligned to more than 64 KiB")
        return Instruction("", "alloca", PTR, attributes=Attributes(align=align), element=element)

    def access(self) -> Instruction | Members | None:
        """A load of an aggregate gives its members, and a store of one gives nothing."""
        tokens = self.tokens
        op = tokens.next()
        if tokens.peek() in ("volatile", "atomic"):
            raise Unsupported(f"{tokens.peek()} {op}")
        stored = self.types.parse()
        values = self._members(stored) if op == "store" else []
        tokens.expect(",")
        pointer, align = self._typed(), self._alignment(stored)
        if isinstance(stored, Type):
            return Instruction(
                "", op, VOID if values else stored, (*values, pointer), attributes=Attributes(align=align)
            )
        require_fixed_size(stored)
        if tokens.peek() == ",":
            raise Unsupported(f"metadata on a {op} of an array or struct")
        places = _few(stored)
        if op == "store" and sum(self.types.layout.store_size(type_) for _, type_ in places) != stored.size:
            raise Unsupported("a store of a struct with padding")
        loaded = []
        for number, (offset, type_) in enumerate(places):
            at = self.hoist(Instruction("", "getelementptr", PTR, (pointer, splat(I64, offset)), element=I8))
            operands, aligned = (*values[number : number + 1], at), Attributes(align=gcd(align, offset))
            loaded.append(self.hoist(Instruction("", op, VOID if values else type_, operands, attributes=aligned)))
        return loaded if op == "load" else None

    def _members(self, stored: Stored) -> Members:
        tokens = self.tokens
        if isinstance(stored, Type):
            return [self.value(stored)]
        types, token = [type_ for _, type_ in _few(stored)], tokens.peek()
        if token in _FILLERS:
            tokens.next()
            return [filled(type_, _FILLERS[token]) for type_ in types]
        members = self.aggregates.get(name_of(tokens.next())) if token[:1] == "%" else None
        if members is None or [each.type for each in members] != types:
            raise Unsupported("an array or struct that is neither loaded nor built with insertvalue")
        return members

    def is_pair(self) -> bool:
        """Whether the `extractvalue` at hand reads the result of an intrinsic such as `uadd.with.overflow`."""
        tokens, start = self.tokens, self.tokens.position
        tokens.next()
        tokens.skip_group()
        token, tokens.position = tokens.peek(), start
        return tokens.peek(1) == "{" and name_of(token or "?") not in self.aggregates

    def member_access(self) -> Instruction | Members:
        """An `extractvalue` or `insertvalue`. A single member is copied with a `bitcast`."""
        tokens = self.tokens
        op = tokens.next()
        stored = self.types.parse()
        members, inserted = self._members(stored), None
        if op == "insertvalue":
            tokens.expect(",")
            inserted = self._members(self.types.parse())
        first = 0
        while self._accept_operand():
            index = tokens.number()
            if isinstance(stored, Type) or not 0 <= index < stored.length:
                raise tokens.error("there is no such member", tokens.position - 1)
            first += sum(len(_few(stored.member(earlier)[1])) for earlier in range(min(index, _MOST_MEMBERS)))
            stored = stored.member(index)[1]
        end = first + len(_few(stored))
        if inserted is not None:
            return [*members[:first], *inserted, *members[end:]]
        return Instruction("", "bitcast", stored, (members[first],)) if isinstance(stored, Type) else members[first:end]


def _may_overflow_together(steps: list[tuple[Operand, Type]]) -> bool:
    """Whether the offsets could overflow as a sum. A chain of single steps would not notice that."""
    if len(steps) < 2:
        return False
    if not all(isinstance(index, Const) and index.defined for index, _ in steps):
        return True
    largest = (
        max(abs(signed(lane, index.type.bits)) for lane in index.lanes) * element.total_bits // 8
        for index, element in steps
        if isinstance(index, Const)
    )
    return sum(largest) >= 1 << 31


def _few(stored: Stored) -> list[tuple[int, Type]]:
    found = list(islice(leaves(stored), _MOST_MEMBERS + 1))
    if not 0 < len(found) <= _MOST_MEMBERS:
        raise Unsupported(f"a value with no member, or with more than {_MOST_MEMBERS}")
    return found
