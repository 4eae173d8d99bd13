"""Rewrite x86-64 code so that Bochs 2.7 gets it right.

The harness's own callers use these instructions, and an audit of the function would not see those.
"""

import struct
from enum import Enum

_JUMP, _JUMP_BYTES, _BREAKPOINT = b"\xe9", 5, b"\xcc"


class Fault(Enum):
    """Each value is assembly that leaves 1 in %rax on a real CPU, and something else where Bochs has the fault."""

    # `kshiftlw` and `kshiftrw` give 0 for a count of 15.
    MASK_SHIFT = "kxnorw %k0, %k0, %k1; kshiftrw $15, %k1, %k1; kmovw %k1, %eax"
    # `gf2p8affineqb` and `gf2p8affineinvqb` invert each bit of the result.
    AFFINE = "vpxor %xmm0, %xmm0, %xmm0; vgf2p8affineqb $1, %xmm0, %xmm0, %xmm0; vpextrb $0, %xmm0, %eax"


def repaired(code: bytes, address: int, spare_address: int, faults: frozenset[Fault]) -> tuple[bytes, bytes]:
    """The code with each instruction still at its address, and the detours that it needs at `spare_address`."""
    from iced_x86 import Decoder, Mnemonic

    fault_of = {
        **dict.fromkeys((Mnemonic.KSHIFTLW, Mnemonic.KSHIFTRW), Fault.MASK_SHIFT),
        **dict.fromkeys((Mnemonic.GF2P8AFFINEQB, Mnemonic.GF2P8AFFINEINVQB), Fault.AFFINE),
        **dict.fromkeys((Mnemonic.VGF2P8AFFINEQB, Mnemonic.VGF2P8AFFINEINVQB), Fault.AFFINE),
    }
    changed, detours = bytearray(code), b""
    for instruction in Decoder(64, code):
        fault = fault_of.get(instruction.mnemonic)
        if fault not in faults:
            continue
        start, end = instruction.ip, instruction.next_ip
        if fault is Fault.AFFINE:  # The last byte is a constant that is XORed into the result.
            changed[end - 1] ^= 0xFF
        elif instruction.immediate8 == 15:
            changed[start:end] = _jump(address + start, spare_address + len(detours)).ljust(end - start, _BREAKPOINT)
            detours += _in_two_shifts(code[start:end])
            detours += _jump(spare_address + len(detours), address + end)
    return bytes(changed), detours


def _in_two_shifts(shift: bytes) -> bytes:
    """A shift of a mask by 15, as one by 14 and then one of its result by 1."""
    opcode, registers = shift[:-2], shift[-2]
    destination = registers >> 3 & 7
    return opcode + bytes([registers, 14]) + opcode + bytes([registers & ~7 | destination, 1])


def _jump(source: int, target: int) -> bytes:
    return _JUMP + struct.pack("<i", target - source - _JUMP_BYTES)
