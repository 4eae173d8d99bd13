"""Any other architecture that a build has. Its code is never run, so it is tried for crashes and hangs."""

from dataclasses import dataclass, replace

from oracles.machines.base import NO_MACHINE
from oracles.machines.objects import InstructionSet
from oracles.targets.flags import DEFAULT_LEVEL, Flags, architecture_in, flag_sets
from oracles.targets.target import AssemblySyntax, BackEnd


@dataclass(frozen=True, kw_only=True)
class _AnyArchitecture(BackEnd):
    """It goes by the name of the architecture that its flags choose."""

    @property
    def judges_values(self) -> bool:
        return False

    def working_name(self, flags: Flags) -> str:
        return architecture_in(flags)

    def under(self, flags: Flags) -> BackEnd:
        return replace(self, upstream_name=architecture_in(flags))

    def obstacle_for(self, major: int, flags: Flags) -> str:
        return f"no machine here runs code for {architecture_in(flags)}"


_TRIPLE = "loongarch64-linux-gnu"

OTHER = _AnyArchitecture(
    name="other",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", DEFAULT_LEVEL),
    variations=flag_sets(
        "",
        f"-mtriple={_TRIPLE} -mattr=+lasx",
        "-mtriple=riscv32-linux-gnu -mattr=+m,+f,+d,+v",
        "-mtriple=powerpc64-linux-gnu -mcpu=pwr7",
        "-mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r5 -mattr=+msa,+fp64",
        "-mtriple=hexagon-linux-musl",
        "-mtriple=amdgcn-amd-amdhsa -mcpu=gfx900",
        "-mtriple=nvptx64-nvidia-cuda -mcpu=sm_80",
    ),
    instruction_set=InstructionSet.NONE,
    pointer_bits=64,
    assembly=AssemblySyntax(comment="# ", free="$^", calls="$^", traps="$^"),
    machine=NO_MACHINE,
    conventions=(),
    upstream_name="",
)
