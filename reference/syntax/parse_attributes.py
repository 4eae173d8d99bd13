"""Parse attributes and metadata: keep what has a modelled meaning, and refuse what has another."""

from collections.abc import Mapping

from reference.errors import Unsupported
from reference.ir.function import ARGUMENT_MEMORY, OTHER_MEMORY, PARTLY_CAPTURED, PLAIN, Attributes, Range
from reference.semantics.readings import DENORMALS, SINGLE_DENORMALS
from reference.syntax.floats import checked_denormals, parse_classes
from reference.syntax.parse_values import parse_constant, parse_type, starts_type
from reference.syntax.tokens import Tokens


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_KEPT_ON_VALUES = _words("noundef zeroext signext returned noalias nonnull readonly readnone writeonly nocapture")
# No supported instruction frees a pointer, and every object of the caller's is writable.
_HARMLESS_ON_VALUES = _words("nofree immarg inreg noext writable")
_UNMODELLED_ON_VALUES = _words(
    "byval byref sret inalloca preallocated elementtype nest swiftself swiftasync swifterror"
    " alignstack allocalign allocptr dead_on_unwind dead_on_return"
)
_VALUE_ATTRIBUTES = (
    _KEPT_ON_VALUES
    | _HARMLESS_ON_VALUES
    | _UNMODELLED_ON_VALUES
    | _words("range align dereferenceable dereferenceable_or_null captures initializes nofpclass")
)

_KEPT_ON_FUNCTIONS = _words(
    "nounwind willreturn mustprogress nofree nosync norecurse noreturn optsize minsize readnone readonly writeonly"
)
_HARMLESS_ON_FUNCTIONS = _words(
    "alwaysinline inlinehint noinline optnone optdebug cold hot uwtable ssp sspstrong sspreq nonlazybind"
    " noredzone nobuiltin builtin noimplicitfloat nomerge noduplicate convergent nocallback noprofile"
    " skipprofile nocf_check alignstack nosanitize_coverage nosanitize_bounds"
    " unnamed_addr local_unnamed_addr comdat nocreateundeforpoison"
)
_WITH_ONE_ARGUMENT = _words("section partition gc align")
_FLOAT_MODES = (
    '"no-nans-fp-math"',
    '"no-infs-fp-math"',
    '"unsafe-fp-math"',
    '"no-signed-zeros-fp-math"',
    '"approx-func-fp-math"',
)
_TARGET_STRINGS = ('"target-cpu"', '"target-features"')
# These matter only to functions with floats, or only to ones with scalable vectors.
FLOAT_MODE, VSCALE_RANGE = "a floating-point mode attribute", "the attribute vscale_range"

_MOST_INITIALIZED = 16384
_EFFECTS = {"none": "readnone", "read": "readonly", "write": "writeonly"}

HARMLESS_METADATA = _words(
    "!dbg !prof !llvm.loop !srcloc !annotation !unpredictable !nontemporal !DIAssignID !nosanitize"
    " !misexpect !type !kcfi_type"
)
ALIASING_METADATA = _words("!tbaa !tbaa.struct !alias.scope !noalias !llvm.access.group")


def parse_value_attributes(tokens: Tokens) -> Attributes:
    attributes = PLAIN
    while (word := tokens.peek()) in _VALUE_ATTRIBUTES or word[:1] == '"':
        tokens.next()
        if word in _UNMODELLED_ON_VALUES:
            raise Unsupported(f"the attribute {word}")
        if word in _KEPT_ON_VALUES:
            attributes = attributes._replace(words=tuple(sorted({*attributes.words, word})))
        elif word == "range":
            attributes = attributes._replace(range=_range(tokens))
        elif word == "nofpclass":
            attributes = attributes._replace(nofpclass=parse_classes(tokens))
        elif word == "align":
            attributes = attributes._replace(align=parse_alignment(tokens))
        elif word == "dereferenceable":
            attributes = attributes._replace(dereferenceable=_bracketed_number(tokens))
        elif word == "dereferenceable_or_null":
            attributes = attributes._replace(dereferenceable_or_null=_bracketed_number(tokens))
        elif word == "captures":
            promise = "nocapture" if tokens.skip_group() == ["(", "none", ")"] else PARTLY_CAPTURED
            attributes = attributes._replace(words=tuple(sorted({*attributes.words, promise})))
        elif word == "initializes":
            attributes = attributes._replace(initializes=_byte_ranges(tokens))
        elif tokens.peek() == "(" or tokens.accept("="):
            tokens.skip_group()
    return attributes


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
    """After a call, where the next instruction may follow instead."""
    word = tokens.peek()
    others = ("memory", "argmemonly", "inaccessiblememonly", "strictfp", "speculatable")
    known = word in _KEPT_ON_FUNCTIONS or word in _HARMLESS_ON_FUNCTIONS or word in others
    if word[:1] == "#":
        return word[1:].isdigit()
    return (known or word[:1] == '"') and tokens.peek(1) != ":"


def parse_function_attribute(tokens: Tokens, groups: Mapping[str, int]) -> list[str]:
    """One attribute or group: the words to keep, `FLOAT_MODE` and `VSCALE_RANGE` among them."""
    word = tokens.next()
    if word[0] == "#":
        return _group(tokens, groups[word]) if word in groups else []
    if word[0] == '"':
        value = tokens.next() if tokens.accept("=") else ""
        if word in _TARGET_STRINGS:
            return [f"{word}={value}"]
        if word in (DENORMALS, SINGLE_DENORMALS):
            return [checked_denormals(tokens, word, value)]
        return [FLOAT_MODE] if word in _FLOAT_MODES and value == '"true"' else []
    if word in _WITH_ONE_ARGUMENT or (word == "alignstack" and tokens.peek() == "="):
        tokens.accept("=")
        tokens.next()
        return []
    if word == "personality":  # without an invoke it is never used
        while tokens.peek() != "{" and tokens.peek()[:1] != "!":
            tokens.skip_group()
        return []
    inside = tokens.skip_group()[1:-1] if tokens.peek() == "(" else []
    if word == "memory":
        return _memory_effects(inside)
    if word == "argmemonly":
        return [OTHER_MEMORY + "readnone"]
    if word == "vscale_range":
        return [] if inside[:2] == ["1", ","] and inside[2:] not in (["1"], ["2"]) else [VSCALE_RANGE]
    if word in _KEPT_ON_FUNCTIONS:
        return [word]
    if word in _HARMLESS_ON_FUNCTIONS:
        return []
    if not word.isidentifier() or starts_type(word):
        raise tokens.error(f"expected an attribute or '{{', found {word[:40]!r}", tokens.position - 1)
    raise Unsupported(f"the attribute {word}")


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
