"""LLVM's types and constants in C."""

import math
import struct
from collections import Counter
from typing import NamedTuple

from reference.ir.function import Function
from reference.ir.types import Type, format_type
from reference.ir.values import Const

_INTEGERS = {8: "char", 16: "short", 32: "int", 64: "long long", 128: "__int128"}


class _Float(NamedTuple):
    name: str
    packing: str
    smallest_normal: float


_FLOATS = {
    "half": _Float("_Float16", "<e", 2.0**-14),
    "float": _Float("float", "<f", 2.0**-126),
    "double": _Float("double", "<d", 2.0**-1022),
}


class Inexpressible(Exception):
    """The function has a type or an operation that we cannot write in C."""


def _float(type_: Type) -> _Float:
    name = format_type(type_.scalar)
    if name not in _FLOATS:
        raise Inexpressible(name)
    return _FLOATS[name]


def _number(lane: int, type_: Type) -> float:
    return float(struct.unpack(_float(type_).packing, lane.to_bytes(type_.bits // 8, "little"))[0])


def is_portable(lane: int, type_: Type) -> bool:
    """The bits of a NaN that is computed differ between machines, and some flush a subnormal number to zero."""
    number = _number(lane, type_)
    return number == 0 or abs(number) >= _float(type_).smallest_normal


def is_plain_nan(lane: int, type_: Type) -> bool:
    """Whether it is the NaN that `__builtin_nan("")` gives."""
    return lane.to_bytes(type_.bits // 8, "little") == struct.pack(_float(type_).packing, math.nan)


class Spelling:
    """Names types, and collects the typedefs that those names need.

    Integers are unsigned, so that they wrap. A vector of `i1` is a mask with lanes of 0 or -1, as C's comparisons give.
    """

    def __init__(self, function: Function) -> None:
        self.typedefs: dict[str, str] = {}
        operands = (operand.type for each in function.instructions() for operand in each.operands)
        widths = Counter(type_.bits for type_ in operands if type_.lanes and type_.bits > 1)
        self._mask_bits = max(widths, key=lambda bits: widths[bits], default=8)

    def held(self, type_: Type) -> Type:
        """The type in which C holds the value."""
        return type_.with_bits(self._mask_bits) if type_.bits == 1 and type_.lanes else type_

    def name(self, type_: Type, *, signed: bool = False) -> str:
        type_ = self.held(type_)
        if type_.scalable or type_.kind not in ("int", "float"):
            raise Inexpressible(format_type(type_))
        if not type_.lanes:
            return self._scalar_name(type_, signed)
        if type_.bits not in _INTEGERS:
            raise Inexpressible(format_type(type_))
        lane = self._scalar_name(type_.scalar, signed)
        stem = f"f{type_.bits}" if type_.kind == "float" else lane
        return self._defined(f"{stem}x{type_.lanes}", lane, f" __attribute__((ext_vector_type({type_.lanes})))")

    def booleans(self, lanes: int) -> str:
        """A vector with one bit for each lane, which only a bitcast needs."""
        return self._defined(f"boolx{lanes}", "_Bool", f" __attribute__((ext_vector_type({lanes})))")

    def _scalar_name(self, type_: Type, signed: bool) -> str:
        if type_.kind == "float":
            return _float(type_).name
        if type_.bits == 1:
            return "_Bool"
        if type_.bits > 128:
            raise Inexpressible(format_type(type_))
        base = _INTEGERS.get(type_.bits, f"_BitInt({type_.bits})")
        if signed:
            return self._defined(f"s{type_.bits}", f"signed {base}")
        return self._defined(f"u{type_.bits}", f"unsigned {base}")

    def _defined(self, name: str, base: str, attribute: str = "") -> str:
        self.typedefs.setdefault(name, f"typedef {base} {name}{attribute};")
        return name

    def initializer(self, constant: Const) -> str:
        lanes = list(constant.lanes)
        if not constant.type.lanes:
            return self._lane(lanes[0], constant.type)
        if constant.splat is not None:
            return self.constant(constant)
        # C fills the rest with zeros.
        while not lanes[-1]:
            lanes.pop()
        return f"{{{', '.join(self._lane(lane, constant.type) for lane in lanes)}}}"

    def constant(self, constant: Const) -> str:
        """An expression of the constant's own type. A cast to a vector fills each lane."""
        type_, name = constant.type, self.name(constant.type)
        if constant.splat is None:
            return f"({name}){self.initializer(constant)}"
        return f"({name}){self._lane(constant.splat, type_)}"

    def _lane(self, lane: int, type_: Type) -> str:
        if type_.kind == "float":
            return _float_text(lane, type_)
        if type_.bits == 1 and type_.lanes:
            return str(-lane)
        if lane >> 64:
            return f"((unsigned __int128){lane >> 64:#x} << 64 | {lane & (2**64 - 1):#x})"
        return str(lane) if lane < 256 else hex(lane)


def _float_text(lane: int, type_: Type) -> str:
    if is_plain_nan(lane, type_):
        return '__builtin_nan("")'
    number = _number(lane, type_)
    if math.isnan(number):
        raise Inexpressible("a NaN with a sign or a payload")
    return repr(number).replace("inf", "__builtin_inf()")
