"""Check the instructions that Bochs 2.7 gets wrong and that are not repaired, against Intel's manual."""

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from oracles.machines import bochs
from oracles.machines.x86_code import instructions_in


class _Probe(NamedTuple):
    """`forms` matches a line of AT&T assembly that shares the fault. `code` must leave `expected` in %rax."""

    forms: str
    code: str
    expected: int


_MASKED = r".*\{%k"
_MEMORY = r".*\("
# A mask or a high register forces the EVEX encoding, which has handlers of its own.
_EVEX = r"(?=.*(\{%k|%xmm(1[6-9]|[23]\d)))"
_ONES = 2**64 - 1


def _set(register: str, value: int) -> str:
    """Assembly that puts a number in %rax, and from there in a mask register or in each quadword of a vector."""
    return f"movabsq ${value:#x}, %rax; {'kmovq' if register[0] == 'k' else 'vpbroadcastq'} %rax, %{register};"


def _on_vector(value: int, instructions: str) -> str:
    """Assembly that starts with a number in each quadword of %zmm0, and answers with the lowest."""
    return f"{_set('zmm0', value)} {instructions}; vmovq %xmm0, %rax"


_PROBES = (
    # A count of exactly 64 shifts by 0.
    _Probe(r"v?psrlq\s+(\$(64|0x40),|[^$\s])", _on_vector(64, "vpsrlq %xmm0, %xmm0, %xmm0"), 0),
    _Probe(r"vpsravq\s", _on_vector(64, "vpsravq %xmm0, %xmm0, %xmm0"), 0),
    # A tie is not rounded to even. This one is 2049.
    _Probe(r"vcvtps2ph\s", _on_vector(0x45001000, "vcvtps2ph $4, %xmm0, %xmm0"), 0x6800_0000_6800),
    # A double from 2^63 on is taken to be out of range.
    _Probe(r"vcvttpd2uqq\s", _on_vector(0x43E0 << 48, "vcvttpd2uqq %xmm0, %xmm0"), 2**63),
    _Probe(r"vcvttsd2usi\w?\s.*%r([a-z]+|\d+)\s*$", f"{_set('zmm0', 0x43E0 << 48)} vcvttsd2usi %xmm0, %rax", 2**63),
    # An unsigned number whose top bit is set loses its lowest bit before it is rounded.
    _Probe(r"vcvt(udq2ps|usi2ss)", _on_vector(0x8000_0081, "vcvtudq2ps %xmm0, %xmm0"), 0x4F00_0001),
    _Probe(r"vcvt(uqq2pd|usi2sd)", _on_vector(2**63 + 0x401, "vcvtuqq2pd %xmm0, %xmm0"), 0x43E0 << 48 | 1),
    # The wrong lanes are compared.
    _Probe(r"vpconflict[dq]\s", _on_vector(0, "vpconflictd %xmm0, %xmm0"), 1 << 32),
    # The top bit of each byte of the result is lost.
    _Probe(r"vpshufbitqmb\s", f"{_set('zmm0', _ONES)} vpshufbitqmb %xmm0, %xmm0, %k1; kmovq %k1, %rax", 0xFFFF),
    # Nothing is written if every lane is chosen.
    _Probe(
        r"vpcompress[bw]\s",
        _on_vector(0, f"{_set('zmm1', 7)} {_set('k1', _ONES)} vpcompressb %zmm1, %zmm0 {{%k1}}"),
        7,
    ),
    # A bit of the mask stands for a quadword, and not for a byte.
    _Probe(
        rf"vgf2p8affine(inv)?qb\s{_MASKED}",
        _on_vector(0, f"{_set('k1', 1)} vgf2p8affineqb $15, %xmm0, %xmm0, %xmm0 {{%k1}}; vpsrlq $8, %xmm0, %xmm0"),
        0,
    ),
    _Probe(
        rf"vpmultishiftqb\s{_MASKED}",
        _on_vector(_ONES, f"{_set('k1', 1)} vpmultishiftqb %xmm0, %xmm0, %xmm0 {{%k1}} {{z}}"),
        0xFF,
    ),
    # Nothing is written under a mask.
    _Probe(
        rf"vpbroadcastb\s{_MEMORY}.*%zmm{_MASKED}",
        _on_vector(0, f"{_set('k1', _ONES)} movq $-1, (%rsp); vpbroadcastb (%rsp), %zmm0 {{%k1}}"),
        _ONES,
    ),
    # These read memory that the mask leaves out.
    _Probe(
        rf"vp?expand\w+\s{_MEMORY}{_MASKED}",
        _on_vector(0, f"{_set('k1', 0)} vpexpandd unmapped(%rip), %xmm0 {{%k1}}"),
        0,
    ),
    _Probe(
        rf"(vpmov[sz]x\w+|vcvtph2ps)\s{_MEMORY}{_MASKED}",
        _on_vector(0, f"{_set('k1', 0)} vpmovzxbw unmapped(%rip), %xmm0 {{%k1}}"),
        0,
    ),
    # It reads 16 bytes, and not 8.
    _Probe(rf"vmovddup\s{_EVEX}{_MEMORY}.*%xmm", "vmovddup unmapped-8(%rip), %xmm16; xorl %eax, %eax", 0),
    # A displacement of one byte is scaled wrongly.
    _Probe(
        rf"vpinsrb\s{_EVEX}{_MEMORY}",
        "movq $7, 8(%rsp); vpinsrb $0, 8(%rsp), %xmm16, %xmm16; vpextrb $0, %xmm16, %eax",
        7,
    ),
    _Probe(
        rf"vpextrw\s{_EVEX}{_MEMORY}",
        f"{_set('zmm16', 7)} movq $0, 8(%rsp); vpextrw $0, %xmm16, 8(%rsp); movq 8(%rsp), %rax",
        7,
    ),
)


def miscomputed(listing: str, run_module: Callable[[str], bytes] | None = None) -> list[str]:
    """The instructions of a listing that this host's Bochs gets wrong. Ask only about code that ran in Bochs.

    The probes go to Bochs directly, since `run_module` would run them on the host.
    """
    lines = [line.strip() for line in listing.splitlines()]
    used = [(probe, line) for probe in _PROBES for line in filter(re.compile(probe.forms).match, lines)]
    return sorted({line.split()[0] for probe, line in used if probe in _failing()})


def miscomputed_in(program: bytes) -> list[str]:
    """The same for a linked program, with its callers and helpers. One that stays on the host has none."""
    from iced_x86 import Formatter, FormatterSyntax

    if not bochs.needs_emulator(program):
        return []
    formatter = Formatter(FormatterSyntax.GAS)
    formatter.rip_relative_addresses = True
    return miscomputed("\n".join(map(formatter.format, instructions_in(program))))


@cache
def _failing() -> frozenset[_Probe]:
    if not bochs.is_usable():
        return frozenset()
    answers = bochs.run_probes([probe.code for probe in _PROBES])
    return frozenset(probe for probe, answer in zip(_PROBES, answers, strict=True) if answer != probe.expected)
