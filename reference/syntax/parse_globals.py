"""Parse the definition of a global variable."""

import re

from reference.errors import Unsupported
from reference.ir.data_layout import DataLayout
from reference.ir.function import Global
from reference.ir.types import I8, Type
from reference.ir.values import POISON, UNDEF, bytes_of
from reference.syntax.parse_aggregates import Aggregate, AggregateParser, Stored, require_fixed_size
from reference.syntax.parse_attributes import parse_alignment
from reference.syntax.parse_values import parse_constant
from reference.syntax.tokens import name_of
from reference.syntax.vocabulary import Place, Treatment, supported

_HARMLESS = frozenset((
    "external", "private", "internal", "common", "dso_local", "dso_preemptable", "default", "hidden", "protected",
    "unnamed_addr", "local_unnamed_addr", "linkonce_odr", "weak_odr",
))  # fmt: skip
_LARGEST, _LARGEST_CONSTANT = 1 << 21, 1 << 16
# A global that states no alignment gets the one that its target prefers, which is at most this.
_PREFERRED_ALIGNMENT = 16
_CHARACTER = re.compile(rb"\\([0-9a-fA-F]{2})|\\(\\)|(.)", re.DOTALL)


def parse_global(types: AggregateParser, token: str) -> Global:
    tokens = types.tokens
    if token not in types.definitions:
        raise Unsupported(f"the address of {token}")
    resume, tokens.position = tokens.position, types.definitions[token]
    words = set()
    while tokens.peek() in _HARMLESS:
        words.add(tokens.next())
    if tokens.peek() not in ("global", "constant"):
        raise Unsupported(f"the global {token}, which is {tokens.peek()}")
    constant, stored = tokens.next() == "constant", types.parse()
    require_fixed_size(stored)
    size = types.size(stored)
    if not 0 < size <= (_LARGEST_CONSTANT if constant else _LARGEST):
        raise Unsupported(f"the global {token}, of {size} bytes")
    # No caller could give such a global other contents, and nothing says which it has.
    if not words.isdisjoint(("external",) if constant else ("private", "internal")):
        raise Unsupported(f"the global {token}, whose contents are not known")
    contents = [] if "external" in words else _initializer(types, stored)
    align = max(types.alignment(stored), _PREFERRED_ALIGNMENT)
    while tokens.accept(","):
        if tokens.accept("align"):
            align = parse_alignment(tokens)
            continue
        word = tokens.next()
        if supported(Place.METADATA if word[0] == "!" else Place.FUNCTION, word) is not Treatment.HARMLESS:
            raise Unsupported(f"{word} on a global")
        if word != "comdat" or tokens.peek() == "(":
            tokens.skip_group()
    if align > _LARGEST_CONSTANT:
        raise Unsupported(f"the global {token}, which is aligned to more than 64 KiB")
    tokens.position = resume
    element = _element(stored, contents, types.layout)
    lanes = _lanes(contents, element, types.layout.big_endian)
    return Global(name_of(token), element, size * 8 // element.bits, lanes, align, constant)


def _element(stored: Stored, contents: list[int], layout: DataLayout) -> Type:
    """The element of an array that has the same bytes. The layout may pad an array where it packs a vector."""
    while isinstance(stored, Aggregate) and stored.offsets is None:
        stored = stored.members[0]
    if isinstance(stored, Aggregate) or stored.kind == "ptr" or UNDEF in contents:
        return I8
    is_packed = stored.bits in (8, 16, 32, 64) and layout.size(stored.scalar) * 8 == stored.bits
    return stored.scalar if is_packed else I8


def _lanes(contents: list[int], element: Type, big_endian: bool) -> tuple[int, ...]:
    """Without the zeros at the end."""
    width, lanes = element.bits // 8, list(contents)
    if width > 1:
        starts = range(0, len(contents), width)
        lanes = [int.from_bytes(contents[at : at + width], "big" if big_endian else "little") for at in starts]
    while lanes and not lanes[-1]:
        lanes.pop()
    return tuple(lanes)


def _initializer(types: AggregateParser, stored: Stored) -> list[int]:
    """The bytes, which may leave out zeros at the end."""
    tokens = types.tokens
    if tokens.accept("zeroinitializer"):
        return []
    if tokens.peek() in ("undef", "poison"):
        if tokens.next() == "poison":
            raise Unsupported("a global that holds poison")
        return [UNDEF] * types.size(stored)
    if isinstance(stored, Type):
        is_expression = tokens.peek() != "splat" and tokens.peek().isalpha() and "(" in (tokens.peek(1), tokens.peek(2))
        if stored.bits % 8 or is_expression:
            raise Unsupported("a global that holds a constant expression or a part of a byte")
        if POISON in (lanes := parse_constant(tokens, stored).lanes):
            raise Unsupported("a global that holds poison")
        return bytes_of(lanes, types.layout.lane_bits(stored) // 8, types.layout.big_endian)
    if tokens.accept("c"):
        found = _CHARACTER.findall(tokens.next()[1:-1].encode())
        return [int(digits, 16) if digits else (backslash or other)[0] for digits, backslash, other in found][
            : stored.size
        ]
    packed = tokens.accept("<")
    tokens.expect("[" if stored.offsets is None else "{")
    contents: list[int] = []
    for index in range(stored.length):
        if index:
            tokens.expect(",")
        offset, member = stored.member(index)
        if types.parse() != member:
            raise tokens.error("this member has another type than the global says")
        contents += [0] * (offset - len(contents)) + _initializer(types, member)
    tokens.expect("]" if stored.offsets is None else "}", *([">"] if packed else []))
    return contents
