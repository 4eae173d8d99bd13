"""Check qemu's bit manipulation and vector conversions against the RISC-V manual. Some releases get one wrong."""

import re
import struct
from collections.abc import Callable
from functools import lru_cache
from itertools import product

from oracles.llvm.assembly import as_module
from reference.ir.values import signed

_ALL, _WORD = 2**64 - 1, 2**32 - 1
_VALUES = (0, 1, 31, 0x80, 0xFF00, 2**31, _WORD, 2**36, 2**63, _ALL - _WORD, 0x8123_4500_89AB_CDEF, _ALL)


def _trailing_zeros(value: int) -> int:
    return (value & -value).bit_length() - 1


def _rotated_right(value: int, amount: int, bits: int) -> int:
    size = 1 << bits
    return signed((value % size * (size + 1) >> amount % bits) % size, bits)


_UNARY: dict[str, Callable[[int], int]] = {
    "clz": lambda a: 64 - a.bit_length(),
    "clzw": lambda a: 32 - (a & _WORD).bit_length(),
    "ctz": lambda a: _trailing_zeros(a | 2**64),
    "ctzw": lambda a: _trailing_zeros(a | 2**32),
    "cpop": int.bit_count,
    "cpopw": lambda a: (a & _WORD).bit_count(),
    "sext.b": lambda a: signed(a & 0xFF, 8),
    "sext.h": lambda a: signed(a & 0xFFFF, 16),
    "zext.h": lambda a: a & 0xFFFF,
    "zext.w": lambda a: a & _WORD,
    "orc.b": lambda a: int.from_bytes(bytes(byte and 0xFF for byte in a.to_bytes(8))),
    "rev8": lambda a: int.from_bytes(a.to_bytes(8), "little"),
}
_BINARY: dict[str, Callable[[int, int], int]] = {
    "andn": lambda a, b: a & ~b,
    "orn": lambda a, b: a | ~b,
    "xnor": lambda a, b: ~(a ^ b),
    "min": lambda a, b: min(a, b, key=lambda each: signed(each, 64)),
    "max": lambda a, b: max(a, b, key=lambda each: signed(each, 64)),
    "minu": min,
    "maxu": max,
    "ror": lambda a, b: _rotated_right(a, b, 64),
    "rol": lambda a, b: _rotated_right(a, -b, 64),
    "rorw": lambda a, b: _rotated_right(a, b, 32),
    "rolw": lambda a, b: _rotated_right(a, -b, 32),
    "bclr": lambda a, b: a & ~(1 << b % 64),
    "bset": lambda a, b: a | 1 << b % 64,
    "binv": lambda a, b: a ^ 1 << b % 64,
    "bext": lambda a, b: a >> b % 64 & 1,
    "add.uw": lambda a, b: (a & _WORD) + b,
    "sh1add": lambda a, b: a * 2 + b,
    "sh2add": lambda a, b: a * 4 + b,
    "sh3add": lambda a, b: a * 8 + b,
    "sh1add.uw": lambda a, b: (a & _WORD) * 2 + b,
    "sh2add.uw": lambda a, b: (a & _WORD) * 4 + b,
    "sh3add.uw": lambda a, b: (a & _WORD) * 8 + b,
}
# Each of these comes with the bound on its immediate.
_IMMEDIATE: dict[str, tuple[Callable[[int, int], int], int]] = {
    **{f"{name}i": (_BINARY[name], 64) for name in ("ror", "bclr", "bset", "binv", "bext")},
    "roriw": (_BINARY["rorw"], 32),
    "slli.uw": (lambda a, b: (a & _WORD) << b, 64),
}
AUDITED = (*_UNARY, *_BINARY, *_IMMEDIATE)
# qemu 7.2 aborts on each conversion that has a rounding mode of its own, so one probe stands for them all.
_TRUNCATING = re.compile(r"\bvf[nw]?cvt\.rtz\.[\w.]+")
_TRUNCATION = "vfcvt.rtz.x.f.v"


def miscomputed(listing: str, run_module: Callable[[str], bytes]) -> list[str]:
    """The instructions of a listing that this host's qemu gets wrong. `run_module` gives what a module prints."""
    words = set(listing.split())
    wrong = [name for name in AUDITED if name in words and not _is_right(name, run_module)]
    if (truncating := _TRUNCATING.search(listing)) and not _is_right(_TRUNCATION, run_module):
        wrong.append(truncating[0])
    return wrong


def _probes(name: str) -> list[tuple[str, int]]:
    """Code that leaves a result in a0, and the right result."""
    if name == _TRUNCATION:
        one_and_a_half = "vsetivli zero, 4, e32, m1, ta, ma; li a0, 0x3FC00000; vmv.v.x v8, a0"
        return [(f"{one_and_a_half}; {name} v8, v8; vmv.x.s a0, v8", 1)]
    if name in _UNARY:
        return [(f"li a0, {a}; {name} a0, a0", _UNARY[name](a)) for a in _VALUES]
    pairs = product(_VALUES, _VALUES)
    if name in _BINARY:
        return [(f"li a0, {a}; li a1, {b}; {name} a0, a0, a1", _BINARY[name](a, b)) for a, b in pairs]
    meaning, bound = _IMMEDIATE[name]
    return [(f"li a0, {a}; {name} a0, a0, {b % bound}", meaning(a, b % bound)) for a, b in pairs]


@lru_cache(maxsize=1024)
def _is_right(name: str, run_module: Callable[[str], bytes]) -> bool:
    probes = _probes(name)
    size = 8 * len(probes)
    lines = [
        f".globl _start; _start: addi sp, sp, -{size}",
        *(f"{code}; sd a0, {8 * index}(sp)" for index, (code, _) in enumerate(probes)),
        f"li a0, 1; mv a1, sp; li a2, {size}; li a7, 64; ecall",  # write
        "li a0, 0; li a7, 93; ecall",  # exit
    ]
    results = run_module(as_module(lines))
    return results == struct.pack(f"<{len(probes)}Q", *(right & _ALL for _, right in probes))
