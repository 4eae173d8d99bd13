"""AArch64 with NEON, through SelectionDAG and through GlobalISel, run in Unicorn."""

from dataclasses import replace

from oracles.machines import unicorn_aarch64
from oracles.machines.objects import InstructionSet
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import (
    NARROW_FLOATS_IN_REGISTERS,
    AssemblySyntax,
    BackEnd,
    LinuxStartUp,
    VariableArguments,
    in_turn,
)
from reference.ir.target_intrinsics.row import Extension

_TRIPLE = "aarch64-linux-gnu"
_COPIES = r"mov (?P<file>[wxv])\d+(\.\w+)?, (?P=file)\d+(\.\w+)?$|fmov (?P<size>[sd])\d+, (?P=size)\d+$"
_HALVES = in_turn(r"mov (w\d+), #(?P<low>\d+)", r"movk \1, #(?P<high>\d+), lsl #16")

AARCH64 = BackEnd(
    name="aarch64",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", DEFAULT_LEVEL),
    # Three batches in four get plain NEON.
    variations=flag_sets("", "", "", "-mattr=+dotprod,+sha3"),
    common_cpus=("neoverse-n1", "apple-m1", "cortex-a53", "cortex-a55", "cortex-a72", "cortex-a78", "cortex-x1"),
    flag_marker="aarch64",
    target_at_o0="aarch64-gisel",
    aliases=("arm64",),
    instruction_set=InstructionSet.AARCH64,
    extensions=(Extension.NEON,),
    pointer_bits=64,
    modelled_cpu="neoverse-n1",
    assembly=AssemblySyntax(comment="//", free=_COPIES, calls="bl|b", traps="brk|udf", split_numbers=(_HALVES,)),
    library_flags=NARROW_FLOATS_IN_REGISTERS,
    machine=unicorn_aarch64.MACHINE,
    linux=LinuxStartUp("_start: bl serve; syscall3: mov x8, x3; svc 0; ret", read=63, write=64, exit=93, mprotect=226),
    conventions=("fastcc", "tailcc"),
    module_conventions=("preserve_mostcc", "preserve_allcc", "preserve_nonecc", "swiftcc", "aarch64_vector_pcs"),
    variable_arguments=VariableArguments.AS_NAMED,
    upstream_name="AArch64",
)

AARCH64_GISEL = replace(
    AARCH64,
    name="aarch64-gisel",
    flags=(*AARCH64.flags, "-global-isel", "-global-isel-abort=0"),
    flag_marker="global-isel",
    fallback=AARCH64.name,
    target_at_o0="",
    upstream_labels=("llvm:globalisel",),
)
