"""A record: the bytes that hold one call's arguments, its memory and its result."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from oracles.harness.call_log import log_size
from oracles.harness.slots import Slot as Slot
from oracles.harness.slots import as_bytes, definite_bits, stored_bits, value_bits
from oracles.harness.windows import ALIGNMENT, PLACE
from reference.algebra.arrays import Array
from reference.ir.function import Function
from reference.ir.types import VOID
from reference.semantics.state import Outcome
from reference.syntax.printer import abi_words

_GARBAGE_PATTERNS = 7
_FILLER = 0xA7


class Signature(NamedTuple):
    """Functions with one signature share a caller. `log` is where callees write down their arguments."""

    arguments: tuple[Slot, ...]
    result: Slot | None
    stride: int
    big_endian: bool = False
    log: range = range(0)
    convention: str = ""


def _rounded_up(size: int, alignment: int) -> int:
    return size + -size % alignment


def signature_of(function: Function, fixed: Function, window_sizes: Mapping[int, int]) -> Signature:
    """`fixed` is the function with `vscale` fixed. Each pointer argument has a window size, by its position."""
    big_endian = function.layout.big_endian
    arguments, result, end = [], None, 0
    for position, (param, held) in enumerate(zip(function.params, fixed.params, strict=True)):
        abi = abi_words(param.attributes)
        if param.type.kind == "ptr":
            # A gap on each side of a window shows a store that goes too far, even on a machine without pages.
            start = _rounded_up(end, ALIGNMENT)
            window = range(start, start + window_sizes[position])
            arguments.append(Slot(param.type, abi, PLACE, PLACE.bits, window.stop + 16, big_endian, window))
        else:
            bits = stored_bits(param.type, garbage=True)
            arguments.append(Slot(param.type, abi, held.type, bits, _rounded_up(end, 16), big_endian))
        end = arguments[-1].end
    if fixed.result != VOID:
        abi, bits = abi_words(function.result_attributes), stored_bits(fixed.result, garbage=False)
        result = Slot(function.result, abi, fixed.result, bits, _rounded_up(end, 16), big_endian)
        end = result.end
    log = range(_rounded_up(end, 16), _rounded_up(end, 16) + log_size(function))
    stride = _rounded_up(max(end, log.stop - 1) + 1, ALIGNMENT)
    return Signature(tuple(arguments), result, stride, big_endian, log, function.convention)


@lru_cache(maxsize=64)
def _garbage(stride: int) -> Array:
    patterns = np.random.default_rng(0).integers(256, size=(stride, _GARBAGE_PATTERNS), dtype=np.uint8).T.copy()
    patterns[:2] = 0xFF
    return patterns


def pack(signature: Signature, arguments: Sequence[Array], count: int, *, garbage: bool = True) -> Array:
    """The garbage depends on the input alone, so that one input replays as it ran among many."""
    records = np.zeros((count, signature.stride), np.uint8)
    used = np.zeros(signature.stride, np.uint8)
    for slot, lanes in zip(signature.arguments, arguments, strict=True):
        records[:, slot.offset : slot.end] = as_bytes(lanes, slot)
        used[slot.offset : slot.end] = value_bits(slot)
    if not garbage:
        return records
    if not any(slot.window for slot in signature.arguments):
        return np.asarray(records | (_garbage(signature.stride)[records.sum(axis=1) % _GARBAGE_PATTERNS] & ~used))
    # The windows of an input that runs alone may be smaller, so each slot's garbage must not depend on its offset.
    numbers = [slot for slot in signature.arguments if not slot.window]
    kinds = sum((records[:, slot.offset : slot.end].sum(axis=1) for slot in numbers), np.zeros(count, np.uint64))
    patterns = np.full(records.shape, _FILLER, np.uint8)
    for slot in numbers:
        patterns[:, slot.offset : slot.end] = _garbage(slot.end - slot.offset)[kinds % _GARBAGE_PATTERNS]
    return np.asarray(records | (patterns & ~used))


def expected(signature: Signature, records: Array, outcome: Outcome) -> tuple[Array, Array]:
    """The records with the right results, and a mask of the bits that a right call must leave so."""
    wanted, matters = records.copy(), np.full(records.shape, 0xFF, np.uint8)
    value: Any = outcome.result
    if (slot := signature.result) and value:
        wanted[:, slot.offset : slot.end] = as_bytes(value.bits.spread(slot.held.count).data, slot)
        matters[:, slot.offset : slot.end] = definite_bits(value, slot)
    return wanted, matters
