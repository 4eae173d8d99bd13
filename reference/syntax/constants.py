"""Types, constants and inputs as text, the same in every release."""

from __future__ import annotations

import re
from functools import lru_cache

from reference.algebra.formats import BFLOAT, DOUBLE, HALF, Format
from reference.algebra.ieee import bits_of, number_of
from reference.ir.addresses import anchor, argument_regions, region_of
from reference.ir.function import Function, Global
from reference.ir.types import I8, PTR, Type, format_type
from reference.ir.values import POISON, UNDEF, Allocation, Const, Input, signed

# The 16-bit formats are written as their own bits, after one of these.
HEX_PREFIXES = {HALF: "0xH", BFLOAT: "0xR"}
_SHORT_DECIMAL = re.compile(r"-?\d{1,10}\.\d{1,6}")
_MOST_ZEROS_SHOWN = 4


def format_lane(lane: int, type_: Type) -> str:
    if lane in (UNDEF, POISON):
        return "undef" if lane == UNDEF else "poison"
    if type_.kind == "ptr":
        return f"{lane:#x}" if lane else "null"
    if type_.kind == "float":
        return _format_float(type_.format, lane)
    if type_.bits == 1:
        return "true" if lane else "false"
    return str(signed(lane, type_.bits))


@lru_cache(maxsize=4096)
def _format_float(format_: Format, bits: int) -> str:
    """A number with few digits is written in decimal, which every release reads."""
    if _SHORT_DECIMAL.fullmatch(decimal := repr(number_of(format_, bits))):
        return decimal
    prefix = HEX_PREFIXES.get(format_)
    return f"{prefix}{bits:04X}" if prefix else f"0x{_widened(format_, bits):016X}"


@lru_cache(maxsize=4096)
def _widened(format_: Format, bits: int) -> int:
    """LLVM writes a `float` as a `double`. The hardware's conversion would alter a NaN."""
    if bits & format_.infinity != format_.infinity:
        return bits_of(DOUBLE, number_of(format_, bits))
    fraction = (bits & (format_.smallest_normal - 1)) << (DOUBLE.fraction_bits - format_.fraction_bits)
    return (DOUBLE.sign_bit if bits & format_.sign_bit else 0) | DOUBLE.infinity | fraction


@lru_cache(maxsize=4096)
def narrowed(format_: Format, double: int) -> int | None:
    """The number of the format that a `double`'s bits stand for exactly, if there is one."""
    bits = bits_of(format_, number_of(DOUBLE, double))
    if double & DOUBLE.infinity == DOUBLE.infinity:
        fraction = (double & (DOUBLE.smallest_normal - 1)) >> (DOUBLE.fraction_bits - format_.fraction_bits)
        bits = (format_.sign_bit if double & DOUBLE.sign_bit else 0) | format_.infinity | fraction
    return bits if _widened(format_, bits) == double else None


def format_lanes(constant: Const) -> str:
    type_ = constant.type
    if not type_.lanes:
        return format_lane(constant.lanes[0], type_)
    lane_type = format_type(type_.scalar)
    return f"<{', '.join(f'{lane_type} {format_lane(lane, type_)}' for lane in constant.lanes)}>"


def format_constant(constant: Const) -> str:
    return f"{format_type(constant.type)} {format_lanes(constant)}"


def format_global(variable: Global) -> str:
    element, contents = format_type(variable.element), "zeroinitializer"
    if variable.lanes:
        lanes = variable.lanes + (0,) * (variable.length - len(variable.lanes))
        contents = f"[{', '.join(f'{element} {format_lane(lane, variable.element)}' for lane in lanes)}]"
    kind = "internal constant" if variable.constant else "weak_odr global" if variable.mergeable else "global"
    return f"@{variable.name} = {kind} [{variable.length} x {element}] {contents}, align {variable.align}\n"


def format_input(function: Function, given: Input) -> str:
    """`docs/ir.md` describes the notation."""
    parts = [f"vscale {given.vscale}"] if given.vscale else []
    objects = {region_of(each.address): each for each in given.memory}
    # By region, the argument with which an object is shown.
    shown: dict[int, int] = {}
    for position, (param, value) in enumerate(zip(function.params, given.values, strict=True)):
        address = value.lanes[0]
        pointee = objects.get(region := region_of(address)) if param.type == PTR and address > 0 else None
        if pointee is None:
            parts.append(format_constant(value))
        elif pointee.name:
            parts.append(f"ptr @{pointee.name}{_offset(address - pointee.address)}")
        elif region in shown:
            parts.append(f"ptr as argument {shown[region]}{_offset(address - given.values[shown[region]].lanes[0])}")
        else:
            shown[region] = position
            is_usual = pointee.address == anchor(argument_regions(function)[param.name])
            place = "" if is_usual else f" at {pointee.address:#x}"
            parts.append(f"ptr to {_contents(pointee)}{_offset(address - pointee.address)}{place}")
    for each in (objects[region] for region in objects if region not in shown):
        parts.append(
            f"@{each.name} holds {_contents(each)}"
            if each.name
            else f"memory holds {_contents(each)} at {each.address:#x}"
        )
    if given.callees:
        parts.append(f"callees give {given.callees}")
    return ", ".join(parts)


def _offset(distance: int) -> str:
    return f" offset {distance}" if distance else ""


def _contents(allocation: Allocation) -> str:
    def text(part: Const | int) -> str:
        if isinstance(part, int):
            element = I8 if part * 8 % allocation.element.bits else allocation.element
            return f"[{part * 8 // element.bits} x {format_type(element)}] zeroinitializer"
        is_blank = len(part.lanes) > _MOST_ZEROS_SHOWN and not any(part.lanes)
        return f"{format_type(part.type)} zeroinitializer" if is_blank else format_constant(part)

    return " then ".join(map(text, allocation.parts or (0,)))
