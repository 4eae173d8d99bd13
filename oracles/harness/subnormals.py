"""Find the inputs with floats so small that a machine or its library may depart from IEEE 754."""

from collections.abc import Callable
from typing import Any

import numpy as np

from reference.algebra.arrays import Array
from reference.ir.function import Function, Instruction
from reference.ir.types import Type
from reference.refinement.samples import Samples
from reference.semantics.langref import LangRef

# These powers of two lie well above the subnormals, which covers the steps that the IR does not name.
_LEAST_UNFLUSHED = -100
_LEAST_SINGLE_FACTOR, _LEAST_DOUBLE_FACTOR = -50, -480
_SINGLE_BIAS, _DOUBLE_BIAS = 127, 1023

# It gives the least magnitude of a type, as bits, that is safe. Zero is always safe.
_Limit = Callable[[Type], int]


def _single(type_: Type, power: int) -> int:
    """`half` is computed as `float`, in which it is never small, and `bfloat` has the exponents of `float`."""
    return (_SINGLE_BIAS + power) << type_.format.fraction_bits if type_.bits == 32 or type_.bfloat else 0


def _flushing_limit(type_: Type) -> int:
    return _single(type_, _LEAST_UNFLUSHED)


def _fma_limit(type_: Type) -> int:
    """musl's `fma` can round twice, or lose the sign of a zero, when the product underflows."""
    if type_.bits == 64:
        return (_DOUBLE_BIAS + _LEAST_DOUBLE_FACTOR) << type_.format.fraction_bits
    return _single(type_, _LEAST_SINGLE_FACTOR)


def too_small(function: Function, samples: Samples, *, flushing: bool) -> Array:
    """For each input, whether some argument, constant or result is too small to be judged."""
    found = np.zeros(samples.count, bool)
    if any(each.op.removeprefix("vp.") == "fma" for each in function.instructions()):
        limit: _Limit = _fma_limit
    elif flushing and any(type_.kind == "float" for type_ in function.types()):
        limit = _flushing_limit
    else:
        return found

    def note(type_: Type, lanes: Array) -> None:
        if type_.kind == "float":
            magnitude = lanes & (type_.ones >> 1)
            found[:] |= ((magnitude != 0) & (magnitude < limit(type_))).any(axis=0)

    def observe(instruction: Instruction, value: Any, *_: object) -> None:
        if value:
            note(instruction.type, value.bits.data)

    for type_, lanes in zip(samples.layout.types, samples.lanes, strict=True):
        note(type_, lanes)
    for constant in function.constants():
        if constant.type.kind == "float":
            note(constant.type, np.array([[max(lane, 0)] for lane in constant.lanes], np.uint64))
    samples.run(function, LangRef(), observer=observe)
    return found
