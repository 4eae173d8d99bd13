"""Find the inputs on which a machine that flushes subnormal floats to zero may depart from IEEE 754."""

from typing import Any

import numpy as np

from reference.algebra.arrays import Array
from reference.ir.function import Function, Instruction
from reference.ir.types import Type
from reference.refinement.samples import Samples
from reference.semantics.langref import LangRef

# This is the biased exponent of 2^-100. The margin covers steps that the IR does not name, as inside `fmuladd`.
_SAFE_EXPONENT = 27
_EXPONENT_BITS = 8


def _is_flushed(type_: Type) -> bool:
    return type_.kind == "float" and type_.bits == 32


def _has_tiny_lane(type_: Type, lanes: Array) -> Any:
    magnitude = lanes & (type_.ones >> 1)
    return ((magnitude != 0) & (magnitude >> (type_.bits - 1 - _EXPONENT_BITS) < _SAFE_EXPONENT)).any(axis=0)


def near_subnormals(function: Function, samples: Samples) -> Array:
    """For each input, whether some argument, constant or result is a float that is tiny but not zero."""
    near = np.zeros(samples.count, bool)
    if not any(map(_is_flushed, function.types())):
        return near
    for type_, lanes in zip(samples.layout.types, samples.lanes, strict=True):
        if _is_flushed(type_):
            near |= _has_tiny_lane(type_, lanes)
    for constant in function.constants():
        if _is_flushed(constant.type):
            near |= _has_tiny_lane(constant.type, np.array([[max(lane, 0)] for lane in constant.lanes], np.uint64))

    def observe(instruction: Instruction, value: Any, *_: object) -> None:
        if value and _is_flushed(instruction.type):
            near[:] |= _has_tiny_lane(instruction.type, value.bits.data)

    samples.run(function, LangRef(), observer=observe)
    return near
