"""A record: the bytes that hold one call's arguments, its memory and its result."""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from oracles.harness.call_log import log_size
from oracles.harness.slots import Slot as Slot
from oracles.harness.slots import as_bytes, definite_bits, stored_bits, value_bits
from reference.algebra.arrays import Array
from reference.ir.extents import extents
from reference.ir.function import Function
from reference.ir.types import VOID, Type
from reference.refinement.samples import Samples
from reference.semantics.interpreter import Outcome
from reference.syntax.printer import abi_words

ALIGNMENT = 64
_GARBAGE_PATTERNS = 7


class Signature(NamedTuple):
    """Functions with one signature share a caller. `log` is where callees write down their arguments."""

    arguments: tuple[Slot, ...]
    result: Slot | None
    stride: int
    big_endian: bool = False
    log: range = range(0)


def _rounded_up(size: int, alignment: int) -> int:
    return size + -size % alignment


def signature_of(function: Function, fixed: Function, held: tuple[Type, ...]) -> Signature:
    """`fixed` is the function with `vscale` fixed, and `held` its arguments' types with pointers followed."""
    big_endian, blocks = function.layout.big_endian, extents(fixed)
    arguments, result, end = [], None, 0
    for param, contents in zip(function.params, held, strict=True):
        abi = abi_words(param.attributes)
        if param.type.kind == "ptr":
            size = _rounded_up(contents.total_bits // 8, blocks[param.name].align)
            # A gap on each side of a block shows a store that goes too far, even on a machine without pages.
            start = _rounded_up(end, ALIGNMENT)
            window = range(start, start + _rounded_up(size + 1, ALIGNMENT))
            arguments.append(Slot(param.type, abi, contents, contents.bits, window.stop - size, big_endian, window))
            end = window.stop + 1
        else:
            bits = stored_bits(param.type, garbage=True)
            arguments.append(Slot(param.type, abi, contents, bits, _rounded_up(end, 16), big_endian))
            end = arguments[-1].end
    if fixed.result != VOID:
        abi, bits = abi_words(function.result_attributes), stored_bits(fixed.result, garbage=False)
        result = Slot(function.result, abi, fixed.result, bits, _rounded_up(end, 16), big_endian)
        end = result.end
    log = range(_rounded_up(end, 16), _rounded_up(end, 16) + log_size(function))
    return Signature(tuple(arguments), result, _rounded_up(max(end, log.stop - 1) + 1, ALIGNMENT), big_endian, log)


@lru_cache(maxsize=64)
def _garbage(stride: int) -> Array:
    patterns = np.random.default_rng(0).integers(256, size=(stride, _GARBAGE_PATTERNS), dtype=np.uint8).T.copy()
    patterns[:2] = 0xFF
    return patterns


def pack(signature: Signature, samples: Samples, *, garbage: bool = True) -> Array:
    """The garbage depends on the input alone, so that one input replays as it ran among many."""
    records = np.zeros((samples.count, signature.stride), np.uint8)
    used = np.zeros(signature.stride, np.uint8)
    for slot, lanes in zip(signature.arguments, samples.lanes, strict=True):
        records[:, slot.offset : slot.end] = as_bytes(lanes, slot)
        used[slot.offset : slot.end] = value_bits(slot)
    if not garbage:
        return records
    patterns = _garbage(signature.stride)[records.sum(axis=1) % _GARBAGE_PATTERNS]
    return np.asarray(records | (patterns & ~used))


def expected(signature: Signature, records: Array, outcome: Outcome) -> tuple[Array, Array]:
    """The records after right calls, and a mask of the bits that a right call must leave so."""
    wanted, matters = records.copy(), np.full(records.shape, 0xFF, np.uint8)
    written: list[tuple[Slot, Any]] = []
    for block, memory in outcome.memory.items():
        slot = signature.arguments[int(block)]
        in_bytes = slot._replace(held=Type("int", 8, slot.end - slot.offset), bits=8)
        written.append((in_bytes, memory.bytes))
    if signature.result and outcome.result:
        written.append((signature.result, outcome.result))
    for slot, value in written:
        wanted[:, slot.offset : slot.end] = as_bytes(value.bits.spread(slot.held.count).data, slot)
        matters[:, slot.offset : slot.end] = definite_bits(value, slot)
    return wanted, matters
