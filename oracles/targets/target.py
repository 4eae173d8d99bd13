"""What there is to know about a target. Code elsewhere asks these facts, and never tests a target's name."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from oracles.machines.base import Machine
from oracles.machines.objects import InstructionSet, ObjectFormat, format_of
from oracles.targets.flags import Flags, enabled_features, values_of
from reference.ir.function import Function

# These environments of a triple give a 64-bit architecture pointers of 32 bits.
_NARROW_POINTERS = ("x32", "ilp32")


class Tool(StrEnum):
    """The program that a target tests."""

    OPT = "opt"
    LLC = "llc"
    REFERENCE = "reference"


@dataclass(frozen=True, kw_only=True)
class Target:
    name: str
    tool: Tool
    flags: Flags = ()
    # The other flags that campaigns try: whole pipelines for `opt`, and further features for `llc`.
    variations: tuple[Flags, ...] = ((),)
    # Further features under which instructions are counted, for missed and harmful folds.
    cost_features: Flags = ()
    # Flags that contain this text are meant for this target.
    flag_marker: str = ""
    # The target that takes over the functions which this one gives up on.
    fallback: str = ""
    # The target whose code really does the work at -O0, if that is another one.
    target_at_o0: str = ""


class AssemblySyntax(NamedTuple):
    """How to read what `llc` prints. Each field is a regular expression."""

    comment: str
    # The instructions that cost nothing, such as register copies.
    free: str
    # The mnemonics that can call a function, tail calls included.
    calls: str
    # The mnemonics that trap on purpose.
    traps: str
    function_end: str = r"\.Lfunc_end"


class LinuxStartUp(NamedTuple):
    """What a static Linux program needs in place of a C library."""

    # This defines `_start`, which calls `serve`, and `syscall3(a, b, c, number)`. Semicolons separate its lines.
    assembly: str
    # These are the numbers of the system calls.
    read: int
    write: int
    exit: int


class ScalableVectors(NamedTuple):
    # The value of `vscale` on the machine that runs the code.
    vscale: int
    # The first release that handles them, and the feature that turns them on.
    since: int
    feature: str
    # It names what a function uses that the architecture lacks, if anything.
    refusal: Callable[[Function], str]


class Emulated(NamedTuple):
    """These list what is known to work, since an emulator may miscompute what it lacks and say nothing."""

    features: frozenset[str]
    cpus: frozenset[str]

    def obstacle(self, flags: Flags) -> str:
        unknown = [f"-mcpu={cpu}" for cpu in values_of(flags, "mcpu") if cpu not in self.cpus]
        unknown += [f"+{feature}" for feature in sorted(enabled_features(flags) - self.features)]
        return f"the emulator is not known to run code for {', '.join(unknown)}" if unknown else ""


class DraftEncoding(NamedTuple):
    """Releases before `final_in` may emit an encoding that the machine rejects, which is no bug of theirs."""

    final_in: int
    description: str


# An audit takes a listing, and a function that builds and runs a module and gives what it prints. It names the
# instructions of the listing that the emulator miscomputes.
EmulatorAudit = Callable[[str, Callable[[str], bytes]], list[str]]


@dataclass(frozen=True, kw_only=True)
class BackEnd(Target):
    tool: Tool = Tool.LLC
    triple: str
    instruction_set: InstructionSet
    pointer_bits: int
    assembly: AssemblySyntax
    scalable_vectors: ScalableVectors | None = None

    machine: Machine
    # It takes a major release and flags, and names any further reason why this host cannot run their code.
    obstacle: Callable[[int, Flags], str] | None = None
    # The features and -mcpu values whose code the emulator runs rightly. A native machine asks the host instead.
    emulated: Emulated | None = None
    # The other names that a triple or -march has for this architecture, with the same byte order and pointers.
    aliases: tuple[str, ...] = ()
    emulator_audit: EmulatorAudit | None = None
    draft_encoding: DraftEncoding | None = None
    # A target without this is not a Linux process, and its exported script runs it in Node.js.
    linux: LinuxStartUp | None = None
    # The words that an exported script puts before a Linux program in order to run it.
    export_runner: str = ""

    # The back end's name in the titles and labels of LLVM's issue tracker, and any further labels.
    upstream_name: str
    upstream_labels: tuple[str, ...] = ()

    @property
    def architecture(self) -> str:
        """The name of the main target for this instruction set."""
        return self.fallback or self.name

    def obstacle_for(self, major: int, flags: Flags) -> str:
        """Why this host cannot run what a release compiles with these flags, if it cannot."""
        own = (self.triple.partition("-")[0], *self.aliases)
        other = [name for name in values_of(flags, "march") if name not in own]
        for triple in values_of(flags, "mtriple"):
            if triple.partition("-")[0] not in own or triple.endswith(_NARROW_POINTERS):
                other.append(triple)
        if other:
            return f"{self.name}'s machine does not run code for {other[0]}"
        if self.emulated and (reason := self.emulated.obstacle(flags)):
            return reason
        return self.obstacle(major, flags) if self.obstacle else ""

    def obstacle_in(self, object_file: bytes) -> str:
        """Why the machine cannot run what `llc` made. A script or a build may not do what the flags ask."""
        own, emitted = ObjectFormat(self.instruction_set, self.pointer_bits), format_of(object_file)
        if emitted is None:
            return "llc's output is neither an ELF nor a wasm object"
        return "" if emitted == own else f"llc emitted {emitted} code, and the machine runs {own}"

    def vscale_for(self, function: Function) -> int:
        """The `vscale` at which the function runs here, or 0 if it has no scalable vectors."""
        return self.scalable_vectors.vscale if self.scalable_vectors and function.scalable else 0
