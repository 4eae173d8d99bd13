"""Big-endian AArch64 with NEON, run under qemu-user."""

from dataclasses import replace

from oracles.machines.qemu import Qemu
from oracles.targets.aarch64 import AARCH64
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets

_TRIPLE = "aarch64_be-linux-gnu"
_QEMU = Qemu("qemu-aarch64_be", "max")

AARCH64_BE = replace(
    AARCH64,
    name="aarch64-be",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", DEFAULT_LEVEL),
    variations=flag_sets("", "", "-mattr=+dotprod,+sha3", "-mattr=+fullfp16,+i8mm,+bf16", "-mattr=+strict-align"),
    flag_marker="aarch64_be",
    fallback=AARCH64.name,
    target_at_o0="",
    aliases=(),
    big_endian=True,
    machine=_QEMU.machine(),
    obstacle=_QEMU.obstacle,
)
