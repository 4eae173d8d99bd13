"""Types: scalars, and vectors of them."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from reference.algebra.formats import BFLOAT, DOUBLE, HALF, SINGLE, Format

_IEEE_FORMATS = {16: HALF, 32: SINGLE, 64: DOUBLE}


class Type(NamedTuple):
    """A scalar, or with `lanes` a vector of them.

    `kind` is `int`, `float`, `ptr`, `void`, `pair` (a result and its overflow bit) or `bytes`
    (what a `getelementptr` steps over). `bfloat` tells that format from `half`.
    """

    kind: str
    bits: int
    lanes: int = 0
    scalable: bool = False
    bfloat: bool = False

    @property
    def count(self) -> int:  # type: ignore[override]
        return self.lanes or 1

    @property
    def total_bits(self) -> int:
        return self.bits * (self.lanes or 1)

    @property
    def ones(self) -> int:
        return (1 << self.bits) - 1

    @property
    def scalar(self) -> Type:
        return Type(self.kind, self.bits, 0, False, self.bfloat)

    @property
    def format(self) -> Format:
        """That of a floating-point lane."""
        return BFLOAT if self.bfloat else _IEEE_FORMATS[self.bits]

    def with_bits(self, bits: int) -> Type:
        """Integers of another width in the same shape."""
        return Type("int", bits, self.lanes, self.scalable)

    def with_lanes(self, lanes: int) -> Type:
        return Type(self.kind, self.bits, lanes, self.scalable and lanes > 0, self.bfloat)

    def with_format(self, format_: Format) -> Type:
        """Floating-point numbers in the same shape."""
        return Type("float", format_.width, self.lanes, self.scalable, format_ == BFLOAT)


def integer(bits: int, lanes: int = 0, scalable: bool = False) -> Type:
    return Type("int", bits, lanes, scalable)


def real(bits: int, lanes: int = 0) -> Type:
    return Type("float", bits, lanes)


def unpadded(element: Type) -> Type:
    """What a `getelementptr` steps over, as a type to which no data layout adds padding. We never count any."""
    size = element.total_bits
    if element.kind == "bytes":
        return element
    if element.bits % 8 or size & (size - 1):
        return Type("bytes", size // 8 * 8)
    return element


@lru_cache(maxsize=4096)
def format_type(type_: Type) -> str:
    """The type as LLVM writes it."""
    if type_.kind == "pair":
        return f"{{ {format_type(type_.with_bits(type_.bits))}, {format_type(type_.with_bits(1))} }}"
    if type_.kind == "bytes":
        return f"[{type_.bits // 8} x i8]"
    if type_.lanes:
        length = f"vscale x {type_.lanes}" if type_.scalable else str(type_.lanes)
        return f"<{length} x {format_type(type_.scalar)}>"
    if type_.kind == "float":
        return type_.format.name
    return f"i{type_.bits}" if type_.kind == "int" else type_.kind


VOID = Type("void", 0)
PTR = Type("ptr", 64)
I1, I8, I32, I64 = integer(1), integer(8), integer(32), integer(64)
