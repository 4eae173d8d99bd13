"""The same code at other widths, lane counts and floating-point formats, with constants that keep their roles."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

from reference.algebra.ieee import bits_of, number_of
from reference.ir import edit, retyping
from reference.ir.function import Function, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.types import Type
from reference.ir.values import Const, filled

_CASTS = ("zext", "sext", "trunc", "bitcast", "fpext", "fptrunc")


def with_types(function: Function, widths: Mapping[int, int], counts: Mapping[int, int], start: int = 0) -> Function:
    """With other widths and lane counts. A constant that loses lanes keeps those from `start` on."""

    @cache
    def new_type(old: Type) -> Type:
        bits = widths.get(old.bits, old.bits) if old.kind in ("int", "pair") else old.bits
        return old._replace(bits=bits).with_lanes(counts.get(old.lanes, old.lanes))

    def new_constant(old: Const, type_: Type) -> Const:
        return retyping.refitted(old, type_, start)

    source = retyping.without_ranges(function) if widths else function
    return _mended(retyping.retype(source, new_type, new_constant, _mask_rule(new_type)), function)


def _mended(function: Function, old: Function) -> Function:
    ops = {each.op for each in old.instructions()}
    if not ops.isdisjoint(INTRINSICS):
        before = edit.definitions(old)
        function = edit.expand(function, lambda each: (_with_old_numbers(each, before.get(each.name, each)),))
    function = _without_idle_steps(function)
    return edit.name_callees_by_type(function) if "call" in ops else function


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
    return _mended(retyping.retype(source, new_type, refitted_by_value), function)


def converted(lane: int, old: Type, new: Type) -> int:
    """The nearest number of another format. `UNDEF` and `POISON` stay, and a NaN keeps its sign and its kind."""
    source, result = old.format, new.format
    if lane < 0 or source == result:
        return lane
    if lane % source.sign_bit <= source.infinity:
        return bits_of(result, number_of(source, lane))
    nan = result.preferred_nan if lane & source.quiet_bit else result.infinity | 1
    return nan | result.sign_bit if lane & source.sign_bit else nan


def refitted_by_value(constant: Const, type_: Type, start: int = 0) -> Const:
    """As `retyping.refitted`, but a floating-point number keeps its value."""
    if constant.type.kind != "float" or type_.kind != "float":
        return retyping.refitted(constant, type_, start)
    lanes = tuple(converted(lane, constant.type, type_) for lane in constant.lanes)
    return retyping.refitted(Const(constant.type.with_format(type_.format), lanes), type_, start)
