"""A fold is tested on a few usual types, and matches all of them."""

from collections.abc import Iterator, Sequence

from fuzz.generate.swarm import MAX_VECTOR_BITS
from reference.ir import retyping
from reference.ir.function import Function
from reference.ir.types import VOID
from reference.ir.values import filled
from triage.reduce.types import with_types

_MAX_LANES = 64


def widened(function: Function, lanes: int) -> Function | None:
    """The same computation on vectors, if the function is straight-line code on scalars."""
    scalars = all(type_ == VOID or (type_.kind != "ptr" and not type_.lanes) for type_ in function.types())
    if not scalars or len(function.blocks) > 1:
        return None
    return retyping.with_lanes(function, lanes)


def widths_of(function: Function) -> list[int]:
    return sorted({type_.bits for type_ in function.types() if type_.kind == "int" and type_.bits > 1})


def lane_counts_of(function: Function) -> list[int]:
    return sorted({type_.lanes for type_ in function.types() if type_.lanes})


def _at_widths(function: Function, choices: Sequence[int]) -> Iterator[Function]:
    """Each width changes alone, and then all change in proportion, as casts between them may need."""
    widths = widths_of(function)
    for bits in choices:
        for old in widths:
            yield with_types(function, {old: bits}, {})
        if len(widths) > 1:
            yield with_types(function, {old: min(old * bits // widths[0], 128) for old in widths}, {})


def _at_lane_counts(function: Function, choices: Sequence[int]) -> Iterator[Function]:
    counts = lane_counts_of(function)
    for lanes in choices:
        if vector := widened(function, lanes):
            yield vector
        elif counts:
            yield with_types(function, {}, {old: old * lanes // counts[0] for old in counts})


def odd_width(function: Function) -> Iterator[Function]:
    return _at_widths(function, (3, 5, 6, 12))


def extreme_width(function: Function) -> Iterator[Function]:
    """Code that holds a constant in a machine word breaks at 64 bits or above."""
    return _at_widths(function, (1, 2, 64, 128))


def usual_width(function: Function) -> Iterator[Function]:
    return _at_widths(function, (8, 16, 32, 64))


def illegal_width(function: Function) -> Iterator[Function]:
    """A back end promotes or splits these, and must then mind the bits that are not the value's."""
    return _at_widths(function, (1, 5, 13, 24, 33, 65, 128))


def lane_count(function: Function) -> Iterator[Function]:
    return _at_lane_counts(function, (1, 2, 3, 4))


def register_count(function: Function) -> Iterator[Function]:
    """Vectors that fill part of a register, one, or several."""
    bits = max(
        (type_.bits for type_ in function.types() if type_.kind in ("int", "float") and type_.bits > 1), default=8
    )
    sizes = (32, 64, 128, 256, MAX_VECTOR_BITS)
    return _at_lane_counts(function, [size // bits for size in sizes if 1 < size // bits <= _MAX_LANES])


def other_lanes_in_register(function: Function) -> Iterator[Function]:
    """The vectors keep their size, and are cut into lanes of another width."""
    widths, counts = widths_of(function), lane_counts_of(function)
    for factor in (0.25, 0.5, 2, 4) if counts else ():
        new_widths = {old: int(old * factor) for old in widths}
        new_counts = {old: int(old / factor) for old in counts}
        if min((*new_widths.values(), *new_counts.values())) > 0:
            yield with_types(function, new_widths, new_counts)


def scalable_vector(function: Function) -> Iterator[Function]:
    vector = widened(function, 2) or function
    if all(constant.splat is not None for constant in vector.constants()):
        yield retyping.retype(
            vector,
            lambda type_: type_._replace(scalable=type_.lanes > 0),
            lambda constant, type_: filled(type_, constant.lanes[0]),
        )
