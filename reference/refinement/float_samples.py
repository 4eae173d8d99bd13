"""The numbers on which floating-point code goes wrong."""

from collections.abc import Callable
from functools import lru_cache
from random import Random

import numpy as np

from reference.algebra.arrays import Array
from reference.algebra.formats import FORMATS, Format
from reference.algebra.ieee import bits_of, decode, encode, number_of
from reference.ir.function import Function
from reference.ir.values import signed

_INTEGER_WIDTHS = (1, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128)
_FROM_INTEGERS = ("sitofp", "uitofp", "vp.sitofp", "vp.uitofp")
_TO_INTEGERS = ("fptosi", "fptoui", "fptosi.sat", "fptoui.sat", "vp.fptosi", "vp.fptoui")


def special_values(format_: Format) -> list[int]:
    """The positive ends of each class, with NaNs that are quiet and signalling, with a payload and without."""
    f = format_
    subnormals = (1, f.smallest_normal - 1)
    nans = (f.preferred_nan, f.preferred_nan | f.quiet_bit >> 1 | 5, f.infinity | 1, f.infinity | f.quiet_bit >> 1)
    return [0, *subnormals, f.smallest_normal, f.power_of_two(0), f.infinity - 1, f.infinity, *nans]


def float_pool(function: Function, format_: Format, size: int) -> Array:
    """`size` numbers of each of the seven kinds that `samples` draws from. The last are near the function's own."""
    numbers: list[float] = []
    for constant in dict.fromkeys(function.constants()):
        lanes = [lane for lane in dict.fromkeys(constant.lanes) if lane >= 0]
        if constant.type.kind == "float":
            numbers += decode(constant.type.format, np.array(lanes, np.uint64)).tolist()
        elif constant.type.bits <= 64:
            numbers += [signed(lane, constant.type.bits) for lane in lanes]
    for each in function.instructions():
        if each.op in _TO_INTEGERS:
            numbers += [
                2.0 ** min(bits, 1000) + step for bits in (each.type.bits - 1, each.type.bits) for step in (0, 1)
            ]
    exact = encode(format_, np.array(numbers or [0.0], np.float64)).tolist()
    own = [
        (bits + step) % (2 * format_.sign_bit) ^ sign
        for bits in exact
        for sign in (0, format_.sign_bit)
        for step in (0, 1, -1)
    ]
    return np.concatenate([_common_pool(format_, size), np.resize(np.array(own, np.uint64), size)])


@lru_cache(maxsize=8)
def _common_pool(format_: Format, size: int) -> Array:
    f, random = format_, Random(format_.name)
    specials = [*special_values(f), 0, 0, 0, f.infinity, f.infinity]

    def near(bits: int) -> int:
        return max(bits + random.choice((0, 0, 1, -1)), 0)

    def tie() -> int:
        """Halfway between two integers, or between two numbers of a narrower format."""
        narrower = [each for each in FORMATS if each.width < f.width]
        if not narrower or random.random() < 0.4:
            return near(bits_of(f, random.choice((0, 0, 1, 2, 2 ** (f.fraction_bits - 1), 127, 255)) + 0.5))
        other = random.choice(narrower)
        low = random.choice((random.randrange(other.infinity), other.power_of_two(0), 0, other.infinity - 1))
        high = min(number_of(other, low + 1), 2.0 ** (other.bias + 1))
        return near(bits_of(f, (number_of(other, low) + high) / 2))

    def moderate() -> int:
        return f.power_of_two(random.randrange(-4, 12)) | random.getrandbits(f.fraction_bits)

    def either_sign(kind: Callable[[], int]) -> Callable[[], int]:
        return lambda: kind() | random.choice((0, f.sign_bit))

    kinds = [
        either_sign(lambda: random.choice(specials)),
        either_sign(tie),
        either_sign(lambda: bits_of(f, random.choice((0, 0, 1, 2, 3, 0.5)))),
        lambda: bits_of(f, random.randrange(1, 33) / 4),
        either_sign(lambda: moderate() if random.random() < 0.6 else random.getrandbits(f.width - 1)),
        either_sign(lambda: near(f.power_of_two(random.choice(_INTEGER_WIDTHS)))),
    ]
    return np.array([kind() for kind in kinds for _ in range(size)], np.uint64)


def rounding_edges(function: Function, own: list[int], size: int) -> list[int]:
    """A function's own integers and, if it converts integers, as many that lie at or just beside a tie."""
    conversions = {
        (each.operands[0].type.bits, each.type.format.precision)
        for each in function.instructions()
        if each.op in _FROM_INTEGERS
    }
    inexact = sorted((width, precision) for width, precision in conversions if width > precision)
    if not inexact:
        return own
    random, mixed = Random(0), []
    for place in range(size):
        width, precision = random.choice(inexact)
        # Rounding twice shows only in a number too long for the wider format, so the longest are preferred.
        top = max(width - 1 - random.choice((0, 1, 1, 2, 3, random.randrange(width))), precision)
        kept = 1 << precision - 1 | random.choice((0, 1, random.getrandbits(precision)))
        number = ((2 * kept + 1) << (top - precision)) + random.choice((0, 1, 1, -1, -1))
        mixed.append(number * random.choice((1, 1, -1)) if place % 4 else own[place // 4 % len(own)])
    return mixed
