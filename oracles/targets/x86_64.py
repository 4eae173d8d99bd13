"""x86-64, run on the host's own CPU, or in Bochs where that lacks an instruction."""

import platform

from oracles.machines.linux import NATIVE
from oracles.machines.objects import InstructionSet
from oracles.targets.flags import DEFAULT_LEVEL, Flags, flag_sets
from oracles.targets.target import NARROW_FLOATS_IN_REGISTERS, AssemblySyntax, BackEnd, LinuxStartUp, VariableArguments
from reference.ir.target_intrinsics.row import Extension

_TRIPLE = "x86_64-linux-gnu"
_FREE = r"v?mov(aps|apd|dqa|dqa32|dqa64|[lq]) %(?P<file>\w)\w+, %(?P=file)\w+$|vzeroupper"
_LLVM_NAMES = {"BMI1": "bmi", "PCLMULQDQ": "pclmul"}
# LLVM uses these in 64-bit mode without asking for the feature.
_PART_OF_THE_MODE = ("CMOV", "MMX", "FXSR")


def _features_needed(encoding: bytes, bits: int) -> frozenset[str]:
    from iced_x86 import CpuidFeature, Decoder, Mnemonic

    instruction = Decoder(bits, encoding).decode()
    # LLVM writes `rep bsf` on purpose. It is `tzcnt` where there is one, and `bsf` elsewhere.
    if instruction.mnemonic == Mnemonic.TZCNT:
        return frozenset()
    numbers = instruction.cpuid_features()
    names = (name for name, number in vars(CpuidFeature).items() if name.isupper() and number in numbers)
    return frozenset(_LLVM_NAMES.get(name, name) for name in names if name not in _PART_OF_THE_MODE)


def _obstacle(_major: int, _flags: Flags) -> str:
    is_native = (platform.system(), platform.machine()) == ("Linux", "x86_64")
    return "" if is_native else "x86-64 code runs only on an x86-64 Linux host"


X86_64 = BackEnd(
    name="x86-64",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", DEFAULT_LEVEL),
    variations=flag_sets(
        "", "-mattr=+sse4.2", "-mattr=+avx2", "-mcpu=haswell", "-mcpu=skylake-avx512", "-mcpu=icelake-server"
    ),
    common_cpus=("haswell", "skylake-avx512", "nehalem", "znver3", "znver4", "alderlake", "sapphirerapids"),
    cost_features=("-mcpu=skylake-avx512",),
    flag_marker="x86",
    aliases=("x86-64", "amd64"),
    instruction_set=InstructionSet.X86_64,
    extensions=(Extension.X86,),
    pointer_bits=64,
    modelled_cpu="skylake",
    assembly=AssemblySyntax(comment="# ", free=_FREE, calls="call[lq]?|jmp", traps="ud2"),
    library_flags=NARROW_FLOATS_IN_REGISTERS,
    machine=NATIVE,
    obstacle=_obstacle,
    features_needed=_features_needed,
    linux=LinuxStartUp(
        "_start: call serve; syscall3: mov %rcx, %rax; syscall; ret", read=0, write=1, exit=60, mprotect=10
    ),
    conventions=("fastcc", "coldcc", "tailcc"),
    module_conventions=(
        *("preserve_mostcc", "preserve_allcc", "preserve_nonecc", "swiftcc"),
        *("win64cc", "x86_vectorcallcc", "x86_regcallcc"),
    ),
    variable_arguments=VariableArguments.AS_NAMED,
    upstream_name="X86",
)
