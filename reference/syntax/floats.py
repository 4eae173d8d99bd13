"""The words that only floating point has: fast-math flags, classes and denormal modes."""

from reference.algebra.floating import Flush
from reference.algebra.formats import FloatClass
from reference.errors import Unsupported
from reference.ir.opcodes import FAST_MATH
from reference.semantics.readings import DENORMALS, SINGLE_DENORMALS, denormal_modes
from reference.syntax.tokens import Tokens

# The larger classes come first, so that a mask is written in the fewest words.
_CLASSES = {name.lower(): int(mask) for name, mask in list(FloatClass.__members__.items())[::-1]}


def parse_fast_math(tokens: Tokens) -> tuple[str, ...]:
    seen = set()
    while tokens.peek() == "fast" or tokens.peek() in FAST_MATH:
        seen.add(tokens.next())
    return tuple(flag for flag in FAST_MATH if flag in seen or "fast" in seen) if seen else ()


def parse_classes(tokens: Tokens) -> int:
    """From the bracket of `nofpclass(nan pinf)` or `nofpclass(515)`."""
    tokens.expect("(")
    classes = 0
    while tokens.peek() in _CLASSES:
        classes |= _CLASSES[tokens.next()]
    classes = classes or tokens.number()
    if not 0 < classes <= FloatClass.ALL:
        raise tokens.error("this is no mask of floating-point classes", tokens.position - 1)
    tokens.expect(")")
    return classes


def format_classes(classes: int) -> str:
    words = []
    for name, mask in _CLASSES.items():
        if classes & mask == mask:
            words.append(name)
            classes &= ~mask
    return " ".join(words)


def checked_denormals(tokens: Tokens, name: str, value: str) -> str:
    """The attribute as a function keeps it."""
    try:
        denormal_modes(value)
    except ValueError:
        raise tokens.error(f"{value[:40]} is no denormal mode", tokens.position - 1) from None
    return f"{name}={value}" if value else name


def parse_denormal_environment(tokens: Tokens) -> list[str]:
    """From the bracket of `denormal_fpenv(dynamic, float: preservesign|ieee)`, the string attributes that say so."""
    spellings = {mode.value.replace("-", ""): mode.value for mode in Flush}
    attributes = []
    for entry in "".join(tokens.skip_group()[1:-1]).split(","):
        type_, _, modes = entry.rpartition(":")
        names = modes.split("|")
        if type_ not in ("", "float") or len(names) > 2 or not spellings.keys() >= set(names):
            raise Unsupported(f"the denormal mode {entry[:40]}")
        value = f"{spellings[names[0]]},{spellings[names[-1]]}"
        attributes.append(f'{SINGLE_DENORMALS if type_ else DENORMALS}="{value}"')
    return attributes
