"""Check qemu's floating point for POWER. Some releases round twice, or let a NaN spoil the lanes after its own."""

import math
import re
import struct
from collections.abc import Callable
from functools import lru_cache

from oracles.llvm.assembly import as_module


def _bits(number: float) -> int:
    return int.from_bytes(struct.pack("<d", number), "little")


# Each exact result lies just above a tie between two floats, by less than a double can hold.
_JUST_ABOVE_A_TIE = 2**62 + 2**38 + 1
_ROUNDED_UP = _bits(2.0**62 + 2.0**39)
_FACTOR = _bits(1 + 2.0**-12)
# By the mnemonics that it stands for: an instruction, what registers 0 and up hold before it, and the right register 0.
_PROBES = {
    "xscvsxdsp": ("xscvsxdsp 0, 0", (_JUST_ABOVE_A_TIE,), _ROUNDED_UP),
    "xscvuxdsp": ("xscvuxdsp 0, 0", (_JUST_ABOVE_A_TIE,), _ROUNDED_UP),
    # The lanes are a NaN and 2.0, and the second one's result is moved to the front.
    "xvcv[sd]p[su]x[wd]s": ("xxmrghd 0, 0, 1; xvcvdpsxds 0, 0; xxswapd 0, 0", (_bits(math.nan), _bits(2.0)), 2),
    "xsn?m(?:add|sub)[am]sp": (
        "xsmaddasp 0, 1, 2",
        (_bits(2.0**-80), _FACTOR, _FACTOR),
        _bits(1 + 2.0**-11 + 2.0**-23),
    ),
}


def miscomputed(listing: str, run_module: Callable[[str], bytes]) -> list[str]:
    """The instructions of a listing that this host's qemu gets wrong. `run_module` gives what a module prints."""
    used = {mnemonics: re.findall(rf"\b{mnemonics}\b", listing) for mnemonics in _PROBES}
    return [names[0] for mnemonics, names in used.items() if names and not _is_right(mnemonics, run_module)]


def _loading(register: int, bits: int) -> str:
    top, upper, lower, bottom = struct.unpack(">4H", bits.to_bytes(8))
    halves = f"li 3, 0; oris 3, 3, {top}; ori 3, 3, {upper}; sldi 3, 3, 32; oris 3, 3, {lower}; ori 3, 3, {bottom}"
    return f"{halves}; mtvsrd {register}, 3"


@lru_cache(maxsize=256)
def _is_right(mnemonics: str, run_module: Callable[[str], bytes]) -> bool:
    instruction, operands, right = _PROBES[mnemonics]
    lines = [
        ".abiversion 2; .globl _start; _start:",
        *(_loading(register, bits) for register, bits in enumerate(operands)),
        f"{instruction}; stfdu 0, -16(1)",
        "li 3, 1; mr 4, 1; li 5, 8; li 0, 4; sc",  # write
        "li 3, 0; li 0, 1; sc",  # exit
    ]
    return run_module(as_module(lines)) == struct.pack("<Q", right)
