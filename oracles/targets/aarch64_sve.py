"""AArch64 with SVE, for scalable types and for fixed ones lowered to it, run under qemu-user at several lengths."""

from dataclasses import replace

from oracles.machines.base import Machine
from oracles.machines.qemu import Qemu
from oracles.targets.aarch64 import AARCH64
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import ScalableVectors
from reference.ir.function import Function
from reference.ir.target_intrinsics.row import Extension

_BITS_A_VSCALE = 128
_LANE_BITS = (1, 8, 16, 32, 64)
_LENGTH_OPTION = "aarch64-sve-vector-bits"


def _qemu(vscale: int) -> Qemu:
    return Qemu("qemu-aarch64", f"max,sve-default-vector-length={vscale * _BITS_A_VSCALE // 8}", "qemu-execve-aarch64")


def _machine(vscale: int) -> Machine:
    return _qemu(vscale).machine()


def _scalable_refusal(function: Function) -> str:
    for type_ in function.types():
        # A register's 128 bits hold at least two lanes, and LLVM does not claim to legalize a type with one.
        if type_.scalable and (type_.bits not in _LANE_BITS or type_.lanes.bit_count() != 1 or type_.lanes == 1):
            return "a scalable vector type that SVE does not have"
    if any(each.op == "vector.reduce.mul" and each.operands[0].type.scalable for each in function.instructions()):
        return "vector.reduce.mul of a scalable vector, which SVE does not have"
    return ""


AARCH64_SVE = replace(
    AARCH64,
    name="aarch64-sve",
    flags=(f"-mtriple={AARCH64.triple}", "-mattr=+sve", DEFAULT_LEVEL),
    # LLVM lowers most fixed types to SVE only if it is promised registers that are longer than NEON's.
    variations=flag_sets(
        "",
        "-mattr=+sve2",
        f"-{_LENGTH_OPTION}-min=256",
        f"-{_LENGTH_OPTION}-min=512",
        f"-{_LENGTH_OPTION}-min=256 -mattr=+sve2",
        f"-{_LENGTH_OPTION}-min=128 -{_LENGTH_OPTION}-max=128 -mattr=+sve2",
        f"-{_LENGTH_OPTION}-min=256 -{_LENGTH_OPTION}-max=256",
    ),
    common_cpus=("neoverse-v2", "neoverse-v1", "neoverse-n2", "cortex-a710", "cortex-x4", "a64fx"),
    flag_marker="sve",
    modelled_cpu="neoverse-n2",
    fallback=AARCH64.name,
    target_at_o0="",
    extensions=(Extension.NEON, Extension.SVE),
    scalable_vectors=ScalableVectors(
        vscales=(1, 2, 4, 8, 16),
        tried=3,
        bits_a_vscale=_BITS_A_VSCALE,
        length_option=_LENGTH_OPTION,
        machine=_machine,
        since=14,
        feature="+sve",
        refusal=_scalable_refusal,
    ),
    machine=_machine(1),
    obstacle=_qemu(1).obstacle,
    upstream_labels=("SVE",),
)
