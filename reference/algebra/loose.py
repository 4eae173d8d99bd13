"""Which bits of a concrete result are free, given which bits of its operands are. Too many is safe, too few is not."""

from collections.abc import Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from reference.algebra import ieee
from reference.algebra.bits import PRIMITIVES
from reference.algebra.formats import Primitive
from reference.algebra.ieee import Array


class Known(NamedTuple):
    """One value that each lane may have, and the bits in which the others may differ from it."""

    data: Array
    free: Array

    @property
    def lowest(self) -> Any:
        return self.highest ^ self.free

    @property
    def highest(self) -> Any:
        return self.data | self.free


def of_operation(op: str, a: Known, b: Known, width: int) -> Any:
    ones, either = (1 << width) - 1, a.free | b.free
    if op == "xor":
        return either
    if op == "and":
        return either & a.highest & b.highest
    if op == "or":
        return either & ((a.lowest | b.lowest) ^ ones)
    if op == "eq":
        return (either != 0) & ((a.data ^ b.data) & (either ^ ones) == 0)
    if op == "slt":
        a, b = (Known(each.data ^ (1 << (width - 1)), each.free) for each in (a, b))
    if op in ("ult", "slt"):
        return (a.lowest < b.highest) & (a.highest >= b.lowest)
    everything = (either != 0).astype(either.dtype) * ones
    if op in ("shl", "lshr", "ashr"):
        return np.where(b.free != 0, everything, PRIMITIVES[op](a.free, b.data, width, ones))
    return everything


def of_choice(condition: Known, if_true: Known, if_false: Known) -> Array:
    differing = (if_true.data ^ if_false.data) | if_true.free | if_false.free
    return np.where(condition.free, differing, np.where(condition.data, if_true.free, if_false.free))


def of_primitive(primitive: Primitive, result: Array, operands: Sequence[Known]) -> Array:
    """Tries both values of each operand that has one free bit, which is mostly the sign of a zero."""
    alternatives = [[data, data ^ free] if free.any() else [data] for data, free in operands]
    free = np.zeros_like(result)
    for chosen in list(product(*alternatives))[1:]:
        free |= ieee.compute(primitive, chosen) ^ result
    for operand in operands:
        several = operand.free & (operand.free - 1) != 0
        free = np.where(several, np.uint64((1 << primitive.result.width) - 1), free)
    return free
