"""The words that only floating point has: fast-math flags, classes and denormal modes."""

from reference.algebra.formats import FloatClass
from reference.ir.opcodes import FAST_MATH
from reference.semantics.readings import denormal_modes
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
