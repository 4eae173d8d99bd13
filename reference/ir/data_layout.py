"""What a module's `target datalayout` says: byte order, the width of pointers, and each type's size and alignment."""

import re
from functools import lru_cache
from typing import NamedTuple

from reference.errors import Unsupported
from reference.ir.types import PTR, Type, format_type

_BIG_ENDIAN_TRIPLE = re.compile(
    r"(powerpc(64)?|ppc(32|64)?|mips(64)?|sparc(v9|64)?|s390x|systemz|m68k|lanai|\w+(_be|eb))(-|$)"
)
_32_BIT_TRIPLE = re.compile(
    r"(i[3-6]86|(arm|thumb)(?!64)\w*|\w+32|powerpc|ppc|mips(el)?|sparc|m68k|lanai|hexagon)(-|$)"
)
# Every layout for these aligns integers of up to 64 bits, floats and vectors to their size.
_NATURAL_TRIPLE = re.compile(r"(x86_64|amd64|aarch64(_be)?|arm64|riscv(32|64)|wasm(32|64))(-|$)")
_ODD_POINTER_TRIPLE = re.compile(r"(avr|msp430|m68k|xcore|r600|nvptx|spir|arc|csky|xtensa|dxil|sparcel)(-|$)|.*x32$")
_SPECIFICATION = re.compile(r"([ifvap])(\d{0,8})((?::\d{1,8})+)")
_DEFAULT_ALIGNMENTS = "i1:8-i8:8-i16:16-i32:32-i64:32-a:0"


class DataLayout(NamedTuple):
    """`text` is the module's own string. A layout without one is not printed, and leaves the choice to the tool.

    `triple` is set only without a text. LLVM then takes the layout of that triple, of which we know just a part.
    """

    big_endian: bool = False
    pointer_bits: int = 64
    text: str = ""
    triple: str = ""

    @staticmethod
    def of(text: str, triple: str = "") -> "DataLayout":
        """The triple counts only where the module states no layout."""
        if not text:
            pointer_bits = 32 if _32_BIT_TRIPLE.match(triple) else 64
            return DataLayout(bool(_BIG_ENDIAN_TRIPLE.match(triple)), pointer_bits, triple=triple)
        return DataLayout("E" in text.split("-"), _specifications(text).get(("p", 0), [64])[0], text)

    @property
    def has_plain_pointers(self) -> bool:
        """Whether a pointer is nothing but an address, of 32 or 64 bits."""
        if _ODD_POINTER_TRIPLE.match(self.triple):
            return False
        index_bits = _specifications(self.text).get(("p", 0), [])[3:]
        return self.pointer_bits in (32, 64) and index_bits in ([], [self.pointer_bits])

    @property
    def struct_alignment(self) -> int:
        """The least alignment of a struct that is not packed."""
        return max(_specifications(self.text)["a", 0][0] // 8, 1)

    def lane_bits(self, type_: Type) -> int:
        return self.pointer_bits if type_.kind == "ptr" else type_.bits

    def store_size(self, type_: Type) -> int:
        """The bytes that a load or store touches."""
        return (self.lane_bits(type_) * type_.count + 7) // 8

    def size(self, type_: Type) -> int:
        """The bytes from one element of an array to the next."""
        stored = self.store_size(type_)
        if self.triple and not stored & (stored - 1):
            return stored
        return _rounded_up(stored, self.alignment(type_))

    def alignment(self, type_: Type) -> int:
        """The ABI alignment, in bytes."""
        stated = _specifications(self.text)
        natural = 1 << (max(self.store_size(type_), 1) - 1).bit_length()
        if type_.kind == "bytes":
            return 1
        if self.triple:
            return self._alignment_under_triple(type_, natural)
        if type_.lanes:
            bits = stated.get(("v", self.lane_bits(type_) * type_.lanes), [0])[0]
        elif type_.kind == "ptr":
            bits = stated.get(("p", 0), [0, 0])[1]
        elif type_.kind == "int":
            widths = sorted(width for letter, width in stated if letter == "i")
            bits = stated["i", next((width for width in widths if width >= type_.bits), widths[-1])][0]
        else:
            bits = stated.get(("f", type_.bits), [0])[0]
        return bits // 8 or natural

    def _alignment_under_triple(self, type_: Type, natural: int) -> int:
        is_agreed = natural <= 4 or type_ == PTR
        if is_agreed or (_NATURAL_TRIPLE.match(self.triple) and (type_.lanes or natural == 8)):
            return natural
        raise Unsupported(f"the alignment of {format_type(type_)} under a triple with no `target datalayout`")


DEFAULT_LAYOUT = DataLayout()


def _rounded_up(size: int, alignment: int) -> int:
    return size + -size % alignment


@lru_cache(maxsize=64)
def _specifications(text: str) -> dict[tuple[str, int], list[int]]:
    """The numbers of each entry such as `i64:32:64`, by its letter and its width or address space."""
    found = {}
    for part in f"{_DEFAULT_ALIGNMENTS}-{text}".split("-"):
        if match := _SPECIFICATION.fullmatch(part):
            numbers = [int(number) for number in match[3][1:].split(":")]
            if match[1] != "p" or len(numbers) > 1:
                found[match[1], int(match[2] or 0)] = numbers
    return found
