"""Types, constants and inputs as text, the same in every release."""

from __future__ import annotations

from functools import lru_cache

from reference.algebra.formats import BFLOAT, DOUBLE, HALF, Format
from reference.algebra.ieee import bits_of, number_of
from reference.ir.function import Function
from reference.ir.types import Type, format_type
from reference.ir.values import POISON, UNDEF, Const, Input, signed

# The 16-bit formats are written as their own bits, after one of these.
HEX_PREFIXES = {HALF: "0xH", BFLOAT: "0xR"}


def format_lane(lane: int, type_: Type) -> str:
    if lane in (UNDEF, POISON):
        return "undef" if lane == UNDEF else "poison"
    if type_.kind == "float":
        prefix = HEX_PREFIXES.get(type_.format)
        return f"{prefix}{lane:04X}" if prefix else f"0x{_widened(type_.format, lane):016X}"
    if type_.bits == 1:
        return "true" if lane else "false"
    return str(signed(lane, type_.bits))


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
