"""Parse attributes, linkage and conventions. `vocabulary` says which are kept, dropped or refused."""

from collections.abc import Mapping

from reference.errors import Unsupported
from reference.ir.function import ARGUMENT_MEMORY, OTHER_MEMORY, PARTLY_CAPTURED, PLAIN, Attributes, Range
from reference.semantics.readings import DENORMALS, SINGLE_DENORMALS
from reference.syntax.floats import checked_denormals, parse_classes, parse_denormal_environment
from reference.syntax.keywords import is_free_word
from reference.syntax.parse_values import parse_constant, parse_type, starts_type
from reference.syntax.tokens import Tokens
from reference.syntax.vocabulary import Place, Treatment, supported, treatment_of

_WITH_ONE_ARGUMENT = ("section", "partition", "align")
# These matter only to functions with floats, or only to ones with scalable vectors.
FLOAT_MODE = "a floating-point mode attribute"

_MOST_INITIALIZED = 16384
_EFFECTS = {"none": "readnone", "read": "readonly", "write": "writeonly"}
# No supported instruction touches the memory that the others name.
_LOCATIONS = ("", "argmem", "inaccessiblemem", "errnomem", "target_mem0", "target_mem1")


def parse_convention(tokens: Tokens) -> str:
    """The calling convention, or nothing for C's."""
    if not treatment_of(Place.CONVENTION, tokens.peek()):
        return ""
    supported(Place.CONVENTION, word := tokens.next())
    return "" if word == "ccc" else word


def parse_result_attributes(tokens: Tokens) -> Attributes:
    """Those before a type. A word that the table lacks is left to `parse_type`, since it may be a mistyped type."""
    attributes = PLAIN
    while treatment_of(Place.VALUE, tokens.peek()) or tokens.peek()[:1] == '"':
        attributes = _with_next(tokens, attributes)
    return attributes


def parse_value_attributes(tokens: Tokens) -> Attributes:
    """Those after a type."""
    attributes = PLAIN
    while (word := tokens.peek())[:1] == '"' or (is_free_word(word) and not starts_type(word)):
        attributes = _with_next(tokens, attributes)
    return attributes


def _with_next(tokens: Tokens, attributes: Attributes) -> Attributes:
    word = tokens.next()
    if supported(Place.VALUE, word) is Treatment.HARMLESS:
        return attributes
    match word:
        case "range":
            return attributes._replace(range=_range(tokens))
        case "nofpclass":
            return attributes._replace(nofpclass=parse_classes(tokens))
        case "align":
            return attributes._replace(align=parse_alignment(tokens))
        case "dereferenceable":
            return attributes._replace(dereferenceable=_bracketed_number(tokens))
        case "dereferenceable_or_null":
            return attributes._replace(dereferenceable_or_null=_bracketed_number(tokens))
        case "initializes":
            return attributes._replace(initializes=_byte_ranges(tokens))
        case "captures":
            word = "nocapture" if tokens.skip_group() == ["(", "none", ")"] else PARTLY_CAPTURED
    return attributes._replace(words=tuple(sorted({*attributes.words, word})))


def parse_alignment(tokens: Tokens) -> int:
    align = _bracketed_number(tokens) if tokens.peek() == "(" else tokens.number()
    if align < 1 or align & (align - 1):
        raise tokens.error("an alignment must be a power of two", tokens.position - 1)
    return align


def _bracketed_number(tokens: Tokens) -> int:
    tokens.expect("(")
    number = tokens.number()
    if number < 0:
        raise tokens.error("expected a number that is not negative", tokens.position - 1)
    tokens.expect(")")
    return number


def _range(tokens: Tokens) -> Range:
    tokens.expect("(")
    type_ = parse_type(tokens)
    low = tokens.number()
    tokens.expect(",")
    high = tokens.number()
    tokens.expect(")")
    return low & type_.ones, high & type_.ones


def _byte_ranges(tokens: Tokens) -> tuple[Range, ...]:
    ranges: list[Range] = []
    tokens.expect("(")
    while not ranges or tokens.accept(","):
        tokens.expect("(")
        start = tokens.number()
        tokens.expect(",")
        end = tokens.number()
        if not 0 < end - start <= _MOST_INITIALIZED:
            raise Unsupported(f"the attribute initializes on more than {_MOST_INITIALIZED} bytes")
        ranges.append((start, end))
        tokens.expect(")")
    tokens.expect(")")
    return tuple(ranges)


def parse_range_metadata(tokens: Tokens) -> tuple[Range, ...]:
    """From the `!` of `!{i8 0, i8 4}`."""
    tokens.accept("distinct")
    tokens.expect("!", "{")
    bounds: list[int] = []
    while not bounds or tokens.accept(","):
        bounds.append(parse_constant(tokens, parse_type(tokens)).lanes[0])
    if len(bounds) % 2 or min(bounds) < 0:
        raise tokens.error("!range needs pairs of integers")
    tokens.expect("}")
    return tuple(zip(bounds[::2], bounds[1::2], strict=True))


def at_function_attribute(tokens: Tokens) -> bool:
    """After a call or a declaration, where the next statement may follow instead."""
    word = tokens.peek()
    if word[:1] == "#":
        return word[1:].isdigit()
    return (word[:1] == '"' or is_free_word(word)) and tokens.peek(1) != ":"


def parse_function_attribute(tokens: Tokens, groups: Mapping[str, int]) -> list[str]:
    """One attribute or group: the words to keep, `FLOAT_MODE` among them."""
    word = tokens.next()
    if word[0] == "#":
        return _group(tokens, groups[word]) if word in groups else []
    if word[0] == '"':
        return _string_attribute(tokens, word)
    if not word.isidentifier() or starts_type(word):
        raise tokens.error(f"expected an attribute or '{{', found {word[:40]!r}", tokens.position - 1)
    treatment = supported(Place.FUNCTION, word)
    if word in _WITH_ONE_ARGUMENT or (word == "alignstack" and tokens.peek() == "="):
        tokens.accept("=")
        tokens.next()
        return []
    if word == "personality":
        while tokens.peek() != "{" and tokens.peek()[:1] != "!":
            tokens.skip_group()
        return []
    if word == "denormal_fpenv":
        return parse_denormal_environment(tokens)
    inside = tokens.skip_group()[1:-1] if tokens.peek() == "(" else []
    if word == "memory":
        return _memory_effects(inside)
    if word == "argmemonly":
        return [OTHER_MEMORY + "readnone"]
    if word == "vscale_range":
        return [f"vscale_range({''.join(inside)})"]
    return [word] if treatment is Treatment.MODELLED else []


def _string_attribute(tokens: Tokens, name: str) -> list[str]:
    value = tokens.next() if tokens.accept("=") else ""
    if value == '"false"' and treatment_of(Place.FUNCTION, name):
        return []
    treatment = supported(Place.FUNCTION, name)
    if name in (DENORMALS, SINGLE_DENORMALS):
        return [checked_denormals(tokens, name, value)]
    if treatment is Treatment.FLOAT_MODE:
        return [FLOAT_MODE]
    return [f"{name}={value}"] if treatment is Treatment.MODELLED and value else []


def _group(tokens: Tokens, start: int) -> list[str]:
    resume, tokens.position = tokens.position, start
    tokens.expect("{")
    words = []
    while tokens.peek() != "}":
        words += parse_function_attribute(tokens, {})
    tokens.position = resume
    return words


def _memory_effects(inside: list[str]) -> list[str]:
    """A word that holds for all memory, which every release can read, and notes of what holds only for some."""
    stated = dict(part.rpartition(":")[::2] for part in "".join(inside).split(","))
    for location, kind in stated.items():
        if location not in _LOCATIONS or kind not in (*_EFFECTS, "readwrite"):
            raise Unsupported(f"the memory effect {location or kind}")
    other = stated.get("", "none")
    arguments = stated.get("argmem", other)
    kinds = {arguments, other} - {"none"} or {"none"}
    both = kinds.pop() if len(kinds) == 1 else "readwrite"
    words = [_EFFECTS[both]] if both in _EFFECTS else []
    for prefix, kind in ((ARGUMENT_MEMORY, arguments), (OTHER_MEMORY, other)):
        if kind != both and kind in _EFFECTS:
            words.append(prefix + _EFFECTS[kind])
    return words


def restricts_memory(word: str) -> bool:
    return word.endswith(tuple(_EFFECTS.values()))
