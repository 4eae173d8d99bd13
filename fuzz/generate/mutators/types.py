"""A fold is tested on a few usual types, and matches all of them."""

from collections.abc import Iterator, Mapping, Sequence

from fuzz.generate.swarm import MAX_VECTOR_BITS
from reference.algebra.formats import FORMATS, HALF
from reference.ir import edit, retyping
from reference.ir.function import Function, Instruction
from reference.ir.resizing import with_formats, with_types
from reference.ir.types import Type
from reference.ir.values import Const, filled

_MAX_LANES = 64
# A function's widths take these, from its narrowest up. On narrow lanes a few inputs meet every special value.
_NARROW, _ODD, _UNEVEN = (4, 8, 16, 32), (3, 5, 7, 11), (6, 12, 24, 48)


def _widths_of(function: Function) -> list[int]:
    """Those of its data. A lane's index is none."""
    types = {param.type for param in function.params}
    for each in function.instructions():
        types.update((each.type, *(operand.type for operand in each.operands if not _is_index(each, operand))))
    return sorted({type_.bits for type_ in types if type_.kind == "int" and type_.bits > 1})


def _is_index(user: Instruction, operand: object) -> bool:
    has_index = user.op in ("extractelement", "insertelement", "getelementptr")
    return has_index and operand is user.operands[-1] and isinstance(operand, Const)


def _lane_counts_of(function: Function) -> list[int]:
    return sorted({type_.lanes for type_ in function.types() if type_.lanes})


def _formats_of(function: Function) -> list[Type]:
    return sorted({type_.scalar for type_ in function.types() if type_.kind == "float"})


def _resized(function: Function, widths: Mapping[int, int], counts: Mapping[int, int]) -> Function:
    """A constant index keeps its type."""
    indexed = {
        each.name: each for each in function.instructions() if each.operands and _is_index(each, each.operands[-1])
    }

    def with_old_index(each: Instruction) -> tuple[Instruction]:
        old = indexed.get(each.name)
        return (edit.with_operand(each, len(each.operands) - 1, old.operands[-1]) if old else each,)

    resized = with_types(function, widths, counts)
    return edit.expand(resized, with_old_index) if indexed else resized


def _on_ladder(function: Function, ladder: Sequence[int]) -> Function:
    """A `bitcast` needs the widths to keep their proportions."""
    widths = _widths_of(function)
    if not widths:
        return function
    if len(widths) > len(ladder) or any(each.op == "bitcast" for each in function.instructions()):
        return _resized(function, {old: min(old * ladder[0] // widths[0], 128) for old in widths}, {})
    return _resized(function, dict(zip(widths, ladder, strict=False)), {})


def _with_lanes(function: Function, lanes: int) -> Function:
    """Its shortest vectors have this many lanes. Straight-line code on scalars becomes the same on vectors."""
    if counts := _lane_counts_of(function):
        return _resized(function, {}, {old: old * lanes // counts[0] for old in counts})
    is_straight = len(function.blocks) == 1 and not function.has_pointers
    return retyping.with_lanes(function, lanes) if is_straight else function


def two_lanes(function: Function) -> Iterator[Function]:
    yield _with_lanes(function, 2)


def two_odd_lanes(function: Function) -> Iterator[Function]:
    yield _with_lanes(_on_ladder(function, _UNEVEN), 2)


def three_narrow_lanes(function: Function) -> Iterator[Function]:
    formats = _formats_of(function)
    if len(formats) == 1 and not _widths_of(function):
        function = with_formats(function, {formats[0]: formats[0].with_format(HALF)})
    yield _with_lanes(_on_ladder(function, _NARROW), 3)


def odd_width(function: Function) -> Iterator[Function]:
    return (_on_ladder(function, ladder) for ladder in (_UNEVEN, _ODD))


def whole_register(function: Function) -> Iterator[Function]:
    yield _with_lanes(function, max(128 // _widest(function), 2))


def promoted_width(function: Function) -> Iterator[Function]:
    """A back end promotes these, and must then mind the bits that are not the value's."""
    yield _on_ladder(function, (13, 24, 33, 65))


def _widest(function: Function) -> int:
    return max(
        (type_.bits for type_ in function.types() if type_.kind in ("int", "float") and type_.bits > 1), default=8
    )


def _at_widths(function: Function, choices: Sequence[int]) -> Iterator[Function]:
    """Each width changes alone, and then all change in proportion, as casts between them may need."""
    widths = _widths_of(function)
    for bits in choices:
        yield from (_resized(function, {old: bits}, {}) for old in widths)
        if len(widths) > 1:
            yield _resized(function, {old: min(old * bits // widths[0], 128) for old in widths}, {})


def extreme_width(function: Function) -> Iterator[Function]:
    """Code that holds a constant in a machine word breaks at 64 bits or above."""
    return _at_widths(function, (1, 2, 64, 65, 128))


def usual_width(function: Function) -> Iterator[Function]:
    return _at_widths(function, (8, 16, 32, 64))


def lane_count(function: Function) -> Iterator[Function]:
    """One lane, an odd number, and vectors that fill part of a register, one, or several."""
    bits = _widest(function)
    counts = (1, 3, 4, *(size // bits for size in (32, 64, 128, 256, MAX_VECTOR_BITS)))
    return (_with_lanes(function, lanes) for lanes in dict.fromkeys(counts) if 0 < lanes <= _MAX_LANES)


def other_lanes_in_register(function: Function) -> Iterator[Function]:
    """The vectors keep their size, and are cut into lanes of another width."""
    widths, counts = _widths_of(function), _lane_counts_of(function)
    for factor in (0.25, 0.5, 2, 4) if counts else ():
        new_widths = {old: int(old * factor) for old in widths}
        new_counts = {old: int(old / factor) for old in counts}
        if min((*new_widths.values(), *new_counts.values())) > 0:
            yield _resized(function, new_widths, new_counts)


def other_format(function: Function) -> Iterator[Function]:
    """A conversion that is exact in one format rounds or overflows in a narrower one."""
    for old in _formats_of(function):
        yield from (with_formats(function, {old: old.with_format(new)}) for new in FORMATS if new != old.format)


def scalable_vector(function: Function) -> Iterator[Function]:
    vector = function if _lane_counts_of(function) else _with_lanes(function, 2)
    if all(constant.splat is not None for constant in vector.constants()):
        yield retyping.retype(
            vector,
            lambda type_: type_._replace(scalable=type_.lanes > 0),
            lambda constant, type_: filled(type_, constant.lanes[0]),
        )
