"""Candidates with fewer lanes and narrower or more usual widths."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from reference.ir import edit, retyping
from reference.ir.function import Function, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.types import Type, real
from reference.ir.values import Const, filled
from triage.reduce import floats
from triage.reduce.hints import Hints

_WIDTHS = (8, 16, 32, 64, 1, 2, 3, 4, 5, 6, 7)
_CASTS = ("zext", "sext", "trunc", "bitcast", "fpext", "fptrunc")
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


def ordinary_types(function: Function) -> Iterator[Function]:
    """Candidates in which all odd widths and lane counts have changed at once. Most of them are larger."""
    types = function.types()
    widths = sorted({type_.bits for type_ in types if type_.kind == "int"})
    counts = {type_.lanes for type_ in types if type_.lanes}
    rounded = {old: min(max(1 << (old - 1).bit_length(), 8), 64) for old in widths}
    # A width of 1 may be that of a condition, which has to stay, or that of the data.
    for changed in ([old for old in widths if old > 1], widths):
        for factor in (1, 2, 4):
            widths_to = {old: min(rounded[old] * factor, 64) for old in changed}
            yield with_types(function, widths_to, {old: max(1 << (old - 1).bit_length(), 2) for old in counts})
            yield from (with_types(function, widths_to, dict.fromkeys(counts, new)) for new in (0, 4, 8, 16))
    yield from _other_formats(function)


def _other_formats(function: Function) -> Iterator[Function]:
    formats = sorted({type_.scalar for type_ in function.types() if type_.kind == "float"})
    for new in (real(32), real(64)):
        yield from (with_formats(function, {old: new}) for old in formats if old != new)
    if len(formats) == 2:
        yield with_formats(function, dict(zip(formats, (real(32), real(64)), strict=True)))


def with_formats(function: Function, formats: Mapping[Type, Type]) -> Function:
    """With other floating-point formats. The integers that a `bitcast` ties to one of them change with it."""
    casts = [(each.type, each.operands[0].type) for each in function.instructions() if each.op == "bitcast"]
    pairs = (*casts, *(cast[::-1] for cast in casts))
    widths = {a.bits: formats[a.scalar].bits for a, b in pairs if a.scalar in formats and b == a.with_bits(a.bits)}

    def new_type(old: Type) -> Type:
        if old.kind == "int":
            return old.with_bits(widths.get(old.bits, old.bits))
        return old.with_format(formats[old.scalar].format) if old.scalar in formats else old

    source = retyping.without_ranges(function) if widths else function
    return _mended(retyping.retype(source, new_type, floats.refitted), function)


def _rarest_lane(constant: Const) -> int:
    lanes = constant.lanes
    return min(range(len(lanes)), key=lambda place: lanes.count(lanes[place]))


def with_types(function: Function, widths: Mapping[int, int], counts: Mapping[int, int], start: int = 0) -> Function:
    """With other widths and lane counts. A constant that loses lanes keeps those from `start` on."""

    def new_type(old: Type) -> Type:
        bits = widths.get(old.bits, old.bits) if old.kind in ("int", "pair") else old.bits
        return old._replace(bits=bits).with_lanes(counts.get(old.lanes, old.lanes))

    def new_constant(old: Const, type_: Type) -> Const:
        return retyping.refitted(old, type_, start)

    source = retyping.without_ranges(function) if widths else function
    return _mended(retyping.retype(source, new_type, new_constant, _mask_rule(new_type)), function)


def _mended(function: Function, old: Function) -> Function:
    before = edit.definitions(old)
    function = edit.expand(function, lambda each: (_with_old_numbers(each, before.get(each.name, each)),))
    return edit.name_callees_by_type(_without_idle_steps(function))


def _with_old_numbers(call: Instruction, old: Instruction) -> Instruction:
    """An intrinsic's immediates and constant vector length are no data, so they do not follow a change of width."""
    if call.op not in INTRINSICS:
        return call
    for place in INTRINSICS[call.op].immediates:
        call = edit.with_operand(call, place, old.operands[place])
    if call.op.startswith("vp.") and isinstance(length := old.operands[-1], Const):
        lanes = max(operand.type.count for operand in call.operands)
        call = edit.with_operand(call, len(call.operands) - 1, filled(length.type, min(length.lanes[0], lanes)))
    return call


def _mask_rule(new_type: Callable[[Type], Type]) -> Callable[[Instruction, Type], Sequence[int]]:
    def new_mask(shuffle: Instruction, type_: Type) -> Sequence[int]:
        old, new = shuffle.operands[0].type.lanes, new_type(shuffle.operands[0].type).count

        def new_index(index: int) -> int:
            operand, lane = divmod(index, old)
            return operand * new + lane % new

        mask = [index if index < 0 else new_index(index) for index in shuffle.indices]
        return [mask[lane % len(mask)] for lane in range(type_.count)]

    return new_mask


def _without_idle_steps(function: Function) -> Function:
    """A cast to the same type, or a lane of what is now a scalar, is the value itself."""
    for each in list(function.instructions()):
        idle = each.op in _CASTS and each.operands[0].type == each.type
        on_lanes = each.op in ("extractelement", "insertelement", "shufflevector") or each.op.startswith("vector.")
        if idle or (on_lanes and not any(operand.type.lanes for operand in each.operands)):
            current = edit.definitions(function)[each.name]
            value = current.operands[1 if each.op == "insertelement" else 0]
            function = edit.substitute(edit.replace(function, current), {each.name: value})
    return function
