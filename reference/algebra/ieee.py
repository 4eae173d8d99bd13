"""The primitives on concrete numbers, rounded once to nearest even.

NumPy computes in `double`. That has more than twice the precision of the narrower formats plus two bits, so rounding a
sum, product, quotient or root again gives what one rounding would. It is not so for `fma` or for a wide integer, which
MPFR rounds straight to the format.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.algebra.formats import DOUBLE, HALF, Format, Primitive

Array = NDArray[Any]


def decode(format_: Format, bits: Array) -> Array:
    """The numbers as `double`, which holds each of them exactly."""
    if format_ == DOUBLE:
        return bits.astype(np.uint64).view(np.float64)
    with np.errstate(invalid="ignore"):
        if format_ == HALF:
            return bits.astype(np.uint16).view(np.float16).astype(np.float64)
        # A bfloat is the high half of a float.
        return (bits.astype(np.uint32) << (32 - format_.width)).view(np.float32).astype(np.float64)


def encode(format_: Format, numbers: Array) -> Array:
    """The bits of the nearest numbers of the format. Every NaN becomes the preferred one."""
    if format_ == DOUBLE:
        bits = numbers.view(np.uint64)
    else:
        with np.errstate(all="ignore"):
            # Rounding at the format's last place comes first, so that the casts only overflow and never round.
            last_place = np.maximum(np.frexp(numbers)[1], 2 - format_.bias) - format_.precision
            rounded = np.ldexp(np.rint(np.ldexp(numbers, -last_place)), last_place)
            if format_ == HALF:
                bits = rounded.astype(np.float16).view(np.uint16)
            else:
                bits = rounded.astype(np.float32).view(np.uint32) >> (32 - format_.width)
    return np.where(np.isnan(numbers), np.uint64(format_.preferred_nan), bits.astype(np.uint64))


def bits_of(format_: Format, number: float) -> int:
    return int(encode(format_, np.array([number], np.float64))[0])


def number_of(format_: Format, bits: int) -> float:
    return float(decode(format_, np.array([bits], np.uint64))[0])


def _round_ties_away(a: Array) -> Array:
    whole = np.trunc(a)
    return np.where(np.abs(a - whole) >= 0.5, whole + np.sign(a), whole)


_IN_DOUBLE: dict[str, Callable[..., Array]] = {
    "add": np.add,
    "mul": np.multiply,
    "div": np.divide,
    "rem": np.fmod,
    "sqrt": np.sqrt,
    "floor": np.floor,
    "ceil": np.ceil,
    "trunc": np.trunc,
    "round": _round_ties_away,
    "roundeven": np.rint,
    "convert": np.positive,
}


def compute(primitive: Primitive, operands: Sequence[Array]) -> Array:
    with np.errstate(all="ignore"):
        return encode(primitive.result, _numbers(primitive, operands))


def _numbers(primitive: Primitive, operands: Sequence[Array]) -> Array:
    op, result, source = primitive
    if op == "from_unsigned":
        if operands[0].max() < 1 << DOUBLE.precision:
            return operands[0].astype(np.float64)
        return _rounded_integers(result, operands[0])
    if op == "ldexp":
        scaled: Array = np.ldexp(decode(source, operands[0]), operands[1].astype(np.uint16).view(np.int16))
        return scaled
    numbers = [decode(source, operand) for operand in operands]
    return _each(_mpfr(result).fma, numbers) if op == "fma" else _IN_DOUBLE[op](*numbers)


def _mpfr(format_: Format) -> Any:
    import gmpy2

    # MPFR's significands lie between a half and one, so its exponents are one more than IEEE 754's.
    lowest, highest = 2 - format_.bias - format_.fraction_bits, format_.bias + 1
    return gmpy2.context(precision=format_.precision, emin=lowest, emax=highest, subnormalize=True)


def _rounded_integers(format_: Format, integers: Array) -> Array:
    import gmpy2

    context = _mpfr(format_)
    return _each(lambda integer: gmpy2.mpfr(integer, 0, context), [integers.astype(object)])


def _each(operation: Callable[..., Any], operands: Sequence[Array]) -> Array:
    results: Array = np.frompyfunc(operation, len(operands), 1)(*operands)
    return results.astype(np.float64)
