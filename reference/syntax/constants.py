"""Types, constants and inputs as text, the same in every release."""

from __future__ import annotations

import struct

from reference.ir.function import Function
from reference.ir.types import Type, format_type
from reference.ir.values import POISON, UNDEF, Const, Input, signed


def format_lane(lane: int, type_: Type) -> str:
    if lane in (UNDEF, POISON):
        return "undef" if lane == UNDEF else "poison"
    if type_.kind == "float":
        return f"0x{_widened(lane) if type_.bits == 32 else lane:016X}"
    if type_.bits == 1:
        return "true" if lane else "false"
    return str(signed(lane, type_.bits))


def _widened(single: int) -> int:
    """LLVM writes a `float` as a `double`. The hardware's conversion would alter a NaN."""
    if single >> 23 & 0xFF == 0xFF:
        return single >> 31 << 63 | 0x7FF << 52 | (single & 0x7F_FFFF) << 29
    (number,) = struct.unpack("<f", single.to_bytes(4, "little"))
    return int.from_bytes(struct.pack("<d", number), "little")


def narrowed(double: int) -> int | None:
    """The `float` that a `double`'s bits stand for exactly, if there is one."""
    (number,) = struct.unpack("<d", double.to_bytes(8, "little"))
    single = double >> 63 << 31 | 0xFF << 23 | double >> 29 & 0x7F_FFFF
    if abs(number) < 3.4028235e38:
        single = int.from_bytes(struct.pack("<f", number), "little")
    return single if _widened(single) == double else None


def format_lanes(constant: Const) -> str:
    type_ = constant.type
    if not type_.lanes:
        return format_lane(constant.lanes[0], type_)
    lane_type = format_type(type_.scalar)
    return f"<{', '.join(f'{lane_type} {format_lane(lane, type_)}' for lane in constant.lanes)}>"


def format_constant(constant: Const) -> str:
    return f"{format_type(constant.type)} {format_lanes(constant)}"


def format_input(function: Function, given: Input) -> str:
    parts = [f"vscale {given.vscale}"] if given.vscale else []
    for position, (param, value) in enumerate(zip(function.params, given.values, strict=True)):
        if position in given.aliased[1:]:
            parts.append(f"ptr as argument {given.aliased[0]}")
        elif param.type.kind == "ptr":
            parts.append(f"ptr to {format_constant(value)}")
        else:
            parts.append(format_constant(value))
    return ", ".join(parts)
