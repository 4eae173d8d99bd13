"""32-bit x86 with SSE2, run under qemu-user."""

from dataclasses import replace

from oracles.machines import qemu_i386_audit
from oracles.machines.objects import InstructionSet
from oracles.machines.qemu import Qemu
from oracles.machines.x86_code import xop_instructions_in
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import NARROW_FLOATS_IN_REGISTERS, LinuxStartUp, VariableArguments
from oracles.targets.x86_64 import X86_64

_TRIPLE = "i686-linux-gnu"
_QEMU = Qemu("qemu-i386", "max")
_START_UP = (
    "_start: call serve; syscall3: push %ebx; mov 8(%esp), %ebx; mov 12(%esp), %ecx; mov 16(%esp), %edx;"
    " mov 20(%esp), %eax; int $0x80; pop %ebx; ret"
)

I686 = replace(
    X86_64,
    name="i686",
    triple=_TRIPLE,
    # Without SSE2, floating point has the x87's excess precision, which LLVM is known not to hide.
    flags=(f"-mtriple={_TRIPLE}", "-mattr=+sse2", DEFAULT_LEVEL),
    variations=flag_sets("", "-mattr=+sse4.2", "-mcpu=haswell"),
    common_cpus=("pentium4", "haswell", "atom", "core2"),
    cpu_needs="sse2",
    cost_features=(),
    flag_marker="i686",
    aliases=("i386", "i486", "i586", "x86"),
    instruction_set=InstructionSet.I386,
    pointer_bits=32,
    library_flags=(*NARROW_FLOATS_IN_REGISTERS, "-msse2", "-mfpmath=sse"),
    machine=_QEMU.machine()._replace(miscomputed_in=xop_instructions_in),
    emulator_audit=qemu_i386_audit.miscomputed,
    obstacle=_QEMU.obstacle,
    linux=LinuxStartUp(_START_UP, read=3, write=4, exit=1, mprotect=125, word_bits=32),
    module_conventions=("x86_stdcallcc", "x86_fastcallcc", "x86_thiscallcc", "x86_vectorcallcc", "x86_regcallcc"),
    variable_arguments=VariableArguments.IN_MEMORY,
)
