"""AArch64 with NEON, through SelectionDAG and through GlobalISel, run in Unicorn."""

from dataclasses import replace

from oracles.machines import unicorn_aarch64
from oracles.machines.linux import Qemu
from oracles.machines.objects import InstructionSet
from oracles.targets.flags import DEFAULT_LEVEL, flag_sets
from oracles.targets.target import AssemblySyntax, BackEnd, Emulated, LinuxStartUp

_TRIPLE = "aarch64-linux-gnu"
_UNICORN = Emulated(frozenset({"neon", "fp-armv8", "dotprod", "sha3", "v8a"}), cpus=frozenset({"generic"}))
_COPIES = r"mov (?P<file>[wxv])\d+(\.\w+)?, (?P=file)\d+(\.\w+)?$|fmov (?P<size>[sd])\d+, (?P=size)\d+$"


AARCH64 = BackEnd(
    name="aarch64",
    triple=_TRIPLE,
    flags=(f"-mtriple={_TRIPLE}", DEFAULT_LEVEL),
    # Three batches in four get plain NEON.
    variations=flag_sets("", "", "", "-mattr=+dotprod,+sha3"),
    flag_marker="aarch64",
    target_at_o0="aarch64-gisel",
    instruction_set=InstructionSet.AARCH64,
    pointer_bits=64,
    assembly=AssemblySyntax(comment="//", free=_COPIES, calls="bl|b", traps="brk|udf"),
    machine=unicorn_aarch64.MACHINE,
    emulated=_UNICORN,
    aliases=("arm64",),
    linux=LinuxStartUp("_start: bl serve; syscall3: mov x8, x3; svc 0; ret", read=63, write=64, exit=93),
    export_runner=Qemu("qemu-aarch64", "max").shell_words,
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
