"""Little-endian 64-bit PowerPC with VSX, run under qemu-user."""

from oracles.machines import qemu_ppc_audit
from oracles.machines.objects import InstructionSet
from oracles.machines.qemu import Qemu
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import NARROW_FLOATS_AS_INTEGERS, AssemblySyntax, BackEnd, LinuxStartUp, in_turn

_TRIPLE = "powerpc64le-linux-gnu"
_QEMU = Qemu("qemu-ppc64le", "power10")
# A callee expects the table of contents in r2, and a frame in which to save its return address.
# qemu starts AltiVec in its non-Java mode, which takes subnormals for zero. Clearing VSCR gives IEEE arithmetic.
_START_UP = (
    ".abiversion 2; _start: vxor 0, 0, 0; mtvscr 0;"
    " lis 2, .TOC.@ha; addi 2, 2, .TOC.@l; stdu 1, -128(1); bl serve; nop;"
    " syscall3: mr 0, 6; sc; blr"
)
_HALVES = (
    in_turn(r"lis (\d+), (?P<high>-?\d+)", r"ori \d+, \1, (?P<low>\d+)"),
    in_turn(r"xoris (\d+), \d+, (?P<high>\d+)", r"(cmplwi|xori \d+,) \1, (?P<low>\d+)"),
)

PPC64LE = BackEnd(
    name="ppc64le",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", DEFAULT_LEVEL),
    # The triple's own CPU is POWER8.
    variations=flag_sets("", "-mcpu=pwr9", "-mcpu=pwr10"),
    common_cpus=("pwr9", "pwr10"),
    cpu_needs="power8-vector",
    flag_marker="-ppc-",
    aliases=("ppc64le",),
    instruction_set=InstructionSet.PPC64,
    pointer_bits=64,
    modelled_cpu="pwr9",
    assembly=AssemblySyntax(comment="# ", free=r"[vf]?mr |nop", calls="bl|b", traps="trap", split_numbers=_HALVES),
    # musl does not build with IBM's long double, which no helper here takes.
    library_flags=(*NARROW_FLOATS_AS_INTEGERS, "-mlong-double-64"),
    emulator_audit=qemu_ppc_audit.miscomputed,
    machine=_QEMU.machine(linker_since=12),
    obstacle=_QEMU.obstacle,
    module_conventions=("coldcc",),
    linux=LinuxStartUp(_START_UP, read=3, write=4, exit=1, mprotect=125),
    upstream_name="PowerPC",
)
