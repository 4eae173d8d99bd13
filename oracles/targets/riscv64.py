"""RV64 with the vector extension, run under qemu-user."""

from oracles.machines import qemu_riscv_audit
from oracles.machines.base import Machine
from oracles.machines.objects import InstructionSet
from oracles.machines.qemu import Qemu
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import (
    NARROW_FLOATS_IN_REGISTERS,
    AssemblySyntax,
    BackEnd,
    LinuxStartUp,
    ScalableVectors,
    in_turn,
)
from reference.ir.function import Function

_TRIPLE = "riscv64-linux-gnu"
# LLVM counts a RISC-V vector register in blocks of this many bits, and `vscale` is their number.
_BITS_A_BLOCK = 64
_LANE_BITS = (1, 8, 16, 32, 64)
# Unless it fills agnostic lanes with ones, qemu leaves them as they were, which hides a wrong policy.
_CPU = "rv64,v=true,vext_spec=v1.0,Zfh=true,zbkb=true,rvv_ta_all_1s=true,rvv_ma_all_1s=true"


def _qemu(vscale: int) -> Qemu:
    return Qemu("qemu-riscv64", f"{_CPU},vlen={vscale * _BITS_A_BLOCK}")


def _machine(vscale: int) -> Machine:
    return _qemu(vscale).machine("--no-relax")


def _scalable_refusal(function: Function) -> str:
    for type_ in function.types():
        if type_.scalable and (type_.bits not in _LANE_BITS or type_.lanes.bit_count() != 1):
            return "a scalable vector type that RISC-V does not have"
    if any(each.op == "vector.reduce.mul" and each.operands[0].type.scalable for each in function.instructions()):
        return "vector.reduce.mul of a scalable vector, which RISC-V does not have"
    return ""


RISCV64 = BackEnd(
    name="riscv64",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", "-mattr=+m,+f,+d,+v", "-target-abi=lp64d", DEFAULT_LEVEL),
    variations=flag_sets("", "-mattr=+zba,+zbb,+zbs"),
    common_cpus=("sifive-u74", "sifive-x280", "spacemit-x60", "sifive-p670"),
    flag_marker="riscv64",
    instruction_set=InstructionSet.RISCV,
    pointer_bits=64,
    modelled_cpu="sifive-p670",
    assembly=AssemblySyntax(
        comment="# ",
        free=r"mv |vmv\dr\.v ",
        calls="call|tail",
        traps="unimp|ebreak",
        split_numbers=(in_turn(r"lui (\w+), (?P<high>\d+)", r"addiw? \w+, \1, (?P<low>-?\d+)"),),
        low_bits=12,
    ),
    scalable_vectors=ScalableVectors(
        vscales=(2, 4, 8, 16),
        tried=2,
        bits_a_vscale=_BITS_A_BLOCK,
        length_option="riscv-v-vector-bits",
        machine=_machine,
        since=14,
        feature="+v",
        refusal=_scalable_refusal,
        least_bits=r"(?<!-)zvl(\d+)b",
    ),
    library_flags=NARROW_FLOATS_IN_REGISTERS,
    machine=_machine(2),
    obstacle=_qemu(2).obstacle,
    module_conventions=("preserve_mostcc", "riscv_vector_cc"),
    emulator_audit=qemu_riscv_audit.miscomputed,
    linux=LinuxStartUp("_start: call serve; syscall3: mv a7, a3; ecall; ret", read=63, write=64, exit=93, mprotect=226),
    upstream_name="RISC-V",
)
