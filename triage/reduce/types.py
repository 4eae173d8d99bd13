"""Candidates with fewer lanes and narrower or more usual widths."""

from collections.abc import Iterator

from reference.ir import retyping
from reference.ir.edit import fresh_name, substitute
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.resizing import with_formats, with_types
from reference.ir.types import real
from reference.ir.values import Const, filled
from triage.oddness import oddness
from triage.reduce.hints import Hints

_WIDTHS = (8, 16, 32, 64, 1, 2, 3, 4, 5, 6, 7)
_LANE_COUNTS = (0, 2, 4, 8, 16, 3, 5, 6, 10, 12)


def plainer_types(function: Function, hints: Hints) -> Iterator[Function]:
    types = [type_ for type_ in function.types() if type_.kind in ("int", "float")]
    widths = sorted({type_.bits for type_ in types if type_.kind == "int" and type_.bits > 1})
    counts = sorted({type_.lanes for type_ in types if type_.lanes})
    width_changes = [{old: new} for old in widths for new in _WIDTHS if new != old]
    width_changes += [{old: max(old // part, 1) for old in widths} for part in (2, 4, 8) if widths]
    width_changes += [dict(zip(widths, _WIDTHS[start:4], strict=False)) for start in (0, 1, 2)]
    lane_changes = [{old: new} for old in counts for new in _LANE_COUNTS if new != old]
    lane_changes += [{old: max(old // part, 1) for old in counts} for part in (2, 4) if counts]
    # Fewer lanes are cut from around the wrong lane, or from around a constant's odd one out.
    odd_lanes = [_rarest_lane(each) for each in function.constants() if each.splat is None]
    for widths_to in width_changes:
        yield with_types(function, widths_to, {}, 0)
    for lanes_to in lane_changes:
        for start in {0, hints.wrong_lane, *odd_lanes[:2]}:
            yield with_types(function, {}, lanes_to, start)
    if len(widths) == len(counts) == 1:  # A back end's fault often needs a whole register.
        for bits in _WIDTHS[:4]:
            for total in {64, 128, widths[0] * counts[0]}:
                yield with_types(function, {widths[0]: bits}, {counts[0]: max(total // bits, 1)}, 0)
    if function.scalable:
        yield retyping.at_vscale(function, 1)
    yield from _other_formats(function)


def ordinary_types(function: Function, hints: Hints) -> Iterator[Function]:
    """Candidates in which all odd widths and lane counts have changed at once. Most of them are larger."""
    if not oddness(function):
        return
    types = function.types()
    widths = sorted({type_.bits for type_ in types if type_.kind == "int"})
    counts = {type_.lanes for type_ in types if type_.lanes}
    rounded = {old: min(max(1 << (old - 1).bit_length(), 8), 64) for old in widths}
    lane_changes = [{old: max(1 << (old - 1).bit_length(), 2) for old in counts}]
    lane_changes += [dict.fromkeys(counts, new) for new in (0, 4, 8, 16)]
    # One count may have to stay a multiple of another.
    lane_changes += [{old: old * 2 for old in counts}, {}]
    # A width of 1 may be that of a condition, which has to stay, or that of the data.
    for changed in ([old for old in widths if old > 1], widths):
        for factor in (1, 2, 4):
            widths_to = {old: min(rounded[old] * factor, 64) for old in changed}
            yield from (with_types(function, widths_to, lanes_to) for lanes_to in lane_changes)
    yield from _other_formats(function)
    yield from _with_masks_compared(function)
    # A length or an exponent has a type of its own, which other values may share by chance.
    for param in (each for each in function.params if each.type.kind == "int" and each.type.bits < 32):
        wider = param._replace(type=param.type.with_bits(32))
        params = tuple(wider if each is param else each for each in function.params)
        yield substitute(function, {param.name: wider.ref})._replace(params=params)


def _with_masks_compared(function: Function) -> Iterator[Function]:
    """Front ends pass no vector of bits, but make it with a comparison."""
    masks = [param for param in function.params if param.type.bits == 1 and param.type.lanes]
    for bits in (8, 32) if masks else ():
        wide = {each: Param(each.type.with_bits(bits), fresh_name(function, f"{each.name}.wide")) for each in masks}
        comparisons = (
            Instruction(mask.name, "icmp", mask.type, (each.ref, filled(each.type, 0)), predicate="ne")
            for mask, each in wide.items()
        )
        entry, *others = function.blocks
        blocks = (Block(entry.label, (*comparisons, *entry.instructions)), *others)
        yield function._replace(params=tuple(wide.get(each, each) for each in function.params), blocks=blocks)


def _other_formats(function: Function) -> Iterator[Function]:
    formats = sorted({type_.scalar for type_ in function.types() if type_.kind == "float"})
    for new in (real(32), real(64)):
        yield from (with_formats(function, {old: new}) for old in formats if old != new)
    if len(formats) == 2:
        yield with_formats(function, dict(zip(formats, (real(32), real(64)), strict=True)))


def _rarest_lane(constant: Const) -> int:
    lanes = constant.lanes
    return min(range(len(lanes)), key=lambda place: lanes.count(lanes[place]))
