"""The floating-point constants and classes that folds ask about. A lane is a number's bits."""

import math
from functools import lru_cache

from fuzz.generate.choices import Choices
from reference.algebra.formats import FloatClass, Format
from reference.algebra.ieee import bits_of, number_of
from reference.ir.types import Type

_SMALL = (0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 2.0, 2.0, 0.5, 3.0, 1.5, 4.0, 0.1, 255.0, math.inf)
# An integer type ends at each of these powers of two, or a format's precision or range does.
_POWERS = (-24, -14, -1, 7, 8, 11, 15, 16, 24, 31, 32, 53, 63, 64)

NEGATIVE = FloatClass.NINF | FloatClass.NNORM | FloatClass.NSUB | FloatClass.NZERO
POSITIVE = FloatClass.PINF | FloatClass.PNORM | FloatClass.PSUB | FloatClass.PZERO
USUAL_CLASSES = (
    FloatClass.NAN,
    FloatClass.INF,
    FloatClass.ZERO,
    FloatClass.NZERO,
    FloatClass.PZERO,
    FloatClass.SUB,
    FloatClass.PINF,
    FloatClass.NINF,
    FloatClass.NORM,
    NEGATIVE,
    POSITIVE,
    NEGATIVE & ~FloatClass.NZERO,
)


def lane_of(value: float, type_: Type) -> int:
    # The two zeros are equal, and would share a place in the cache.
    return _magnitude(type_.format, abs(value)) | (type_.format.sign_bit if math.copysign(1, value) < 0 else 0)


@lru_cache(maxsize=4096)
def _magnitude(format_: Format, value: float) -> int:
    return bits_of(format_, value)


@lru_cache(maxsize=4096)
def value_of(lane: int, type_: Type) -> float:
    return number_of(type_.format, lane)


def class_edges(type_: Type) -> tuple[int, ...]:
    """The positive ends of the subnormal and the normal numbers, infinity, and a quiet and a signalling NaN."""
    f = type_.format
    return 1, f.smallest_normal - 1, f.smallest_normal, f.infinity - 1, f.infinity, f.preferred_nan, f.infinity | 1


def draw(choices: Choices, type_: Type) -> int:
    kind = choices.below(10)
    if kind < 6:
        lane = lane_of(choices.pick(_SMALL), type_)
    elif kind < 8:
        lane = choices.pick(class_edges(type_))
    else:
        lane = lane_of(2.0 ** choices.pick(_POWERS) - choices.one_of(0, 0, 1, 0.5), type_)
    return lane ^ type_.format.sign_bit if choices.chance(0.35) else lane


def related(lane: int, type_: Type) -> tuple[int, ...]:
    """The number itself, its negation, its neighbours, its reciprocal, its double and its half."""
    value = value_of(lane, type_)
    derived = (1 / value if value else math.inf, value * 2, value / 2, value + 1)
    neighbours = ((lane + 1) & type_.ones, (lane - 1) & type_.ones)
    return lane, lane ^ type_.format.sign_bit, *neighbours, *(lane_of(each, type_) for each in derived)


def draw_classes(choices: Choices) -> int:
    """A mask that is neither empty nor full."""
    usual = 0
    for each in choices.some(USUAL_CLASSES, choices.one_of(1, 1, 2, 2, 3)):
        usual |= int(each)
    everything = int(FloatClass.ALL)
    mask = choices.one_of(usual, usual, usual, everything ^ usual, usual ^ 1 << choices.below(10))
    return mask if 0 < mask < everything else int(FloatClass.NAN)
