"""IBM Z, which is big-endian, with the vector facility, run under qemu-user."""

from oracles.machines import qemu_s390x_audit
from oracles.machines.objects import InstructionSet
from oracles.machines.qemu import Qemu
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import AssemblySyntax, BackEnd, LinuxStartUp, VariableArguments

_TRIPLE = "s390x-linux-gnu"
_QEMU = Qemu("qemu-s390x", "max")
# A callee saves registers in 160 bytes of its caller's frame.
_START_UP = "_start: aghi %r15, -160; brasl %r14, serve; syscall3: lgr %r1, %r5; svc 0; br %r14"

S390X = BackEnd(
    name="s390x",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", "-mcpu=z13", DEFAULT_LEVEL),
    variations=flag_sets("", "-mcpu=z14", "-mcpu=z15"),
    common_cpus=("z15", "z16", "z14"),
    flag_marker="systemz",
    aliases=("systemz",),
    instruction_set=InstructionSet.S390,
    pointer_bits=64,
    modelled_cpu="z15",
    big_endian=True,
    # A trap is a jump into the middle of the jump itself.
    assembly=AssemblySyntax(comment="# ", free=r"(lg?r|vlr|ldr) ", calls=r"brasl %r14,|jg", traps=r"j \.Ltmp\d+\+2"),
    library_flags=("-DCOMPILER_RT_HAS_FLOAT16", "-D__bf16=uint16_t"),
    machine=_QEMU.machine(linker_since=19),
    obstacle=_QEMU.obstacle,
    module_conventions=("swiftcc",),
    variable_arguments=VariableArguments.AS_NAMED,
    emulator_audit=qemu_s390x_audit.miscomputed,
    linux=LinuxStartUp(_START_UP, read=3, write=4, exit=1, mprotect=125),
    upstream_name="SystemZ",
)
