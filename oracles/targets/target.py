"""What there is to know about a target. Code elsewhere asks these facts, and never tests a target's name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import NamedTuple

from oracles.machines.base import Machine
from oracles.machines.objects import InstructionSet, ObjectFormat, format_of
from oracles.targets.flags import Flags, architecture_in, values_of
from reference.ir.data_layout import DataLayout
from reference.ir.function import Function
from reference.ir.target_intrinsics.row import Extension
from reference.ir.vscale import vscale_range

# These environments of a triple give a 64-bit architecture pointers of 32 bits.
_NARROW_POINTERS = ("x32", "ilp32")
NARROW_FLOATS_AS_INTEGERS, NARROW_FLOATS_IN_REGISTERS = ("-D__bf16=uint16_t",), ("-DCOMPILER_RT_HAS_FLOAT16",)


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
    # The plainer target of the same architecture, which has this one's flags but for those with the marker.
    fallback: str = ""
    # The target whose code really does the work at -O0, if that is another one.
    target_at_o0: str = ""

    @property
    def judges_values(self) -> bool:
        """If not, it is tried only for crashes and hangs."""
        return True

    def working_name(self, flags: Flags) -> str:
        """The name of the target whose code does the work. For example, AArch64 uses GlobalISel at -O0 unasked."""
        return self.target_at_o0 if self.target_at_o0 and "-O0" in flags else self.name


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
    # The pairs of instructions that make a number of a `high` part and a `low` one, which has `low_bits`.
    split_numbers: tuple[str, ...] = ()
    low_bits: int = 16


def in_turn(first: str, second: str) -> str:
    """A pattern for two instructions, between which the scheduler may have put a few others."""
    return rf"{first}(?=\n(?:.*\n){{0,4}}? +{second}\b)"


class LinuxStartUp(NamedTuple):
    """What a static Linux program needs in place of a C library."""

    # This defines `_start`, which calls `serve`, and `syscall3(a, b, c, number)`. Semicolons separate its lines.
    assembly: str
    # These are the numbers of the system calls.
    read: int
    write: int
    exit: int
    mprotect: int
    word_bits: int = 64
    # Whether the compiler calls helpers by the names of Arm's run-time ABI.
    arm_helpers: bool = False


class ScalableVectors(NamedTuple):
    # The values of `vscale` that the machine can have, and how many of the permitted ones each function is run at.
    vscales: tuple[int, ...]
    tried: int
    bits_a_vscale: int
    # With `-min` or `-max` after it, this option of `llc` promises a bound on a register's bits.
    length_option: str
    machine: Callable[[int], Machine]
    # The first release that handles them, and the feature that turns them on.
    since: int
    feature: str
    # It names what a function uses that the architecture lacks, if anything.
    refusal: Callable[[Function], str]
    # Where a CPU or a feature promises a least number of bits, this pattern finds it in what `llc` prints.
    least_bits: str = ""

    def permitted(self, flags: Flags, attributes: tuple[str, ...], least_bits: int = 0) -> tuple[int, ...]:
        """The values that keep every promise of the flags and of `vscale_range`. A bound of 0 promises nothing."""
        lower, upper = self._bounds(flags, "min"), self._bounds(flags, "max")
        lower.append(least_bits // self.bits_a_vscale)
        low, high = max(lower, default=0), min(filter(None, upper), default=max(self.vscales))
        promised = vscale_range(attributes)
        return tuple(each for each in self.vscales if low <= each <= high and each in promised)[: self.tried]

    def _bounds(self, flags: Flags, end: str) -> list[int]:
        values = values_of(flags, f"{self.length_option}-{end}")
        return [int(bits) // self.bits_a_vscale for bits in values if bits.isdecimal()]


class VariableArguments(Enum):
    """How a callee in IR can read its variable arguments."""

    # They come as named ones would. `va_arg` is left to the front end there.
    AS_NAMED = auto()
    # A `va_list` is a pointer, and `va_arg` reads integers and `double` as the ABI has them.
    IN_MEMORY = auto()
    # The same, and vectors of 64 and 128 bits too.
    IN_MEMORY_WITH_VECTORS = auto()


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
    # The other names that a triple or -march has for what this back end runs.
    aliases: tuple[str, ...] = ()
    instruction_set: InstructionSet
    pointer_bits: int
    big_endian: bool = False
    # The same back end as it is where the flags name an architecture that needs another machine.
    variants: tuple["BackEnd", ...] = ()
    # The CPUs that people ship most often. `check` tries the first few, and campaigns draw these before the others.
    common_cpus: tuple[str, ...] = ()
    # `llc` also lists CPUs that do not fit this triple and its usual features. Those lack this feature.
    cpu_needs: str = ""
    # No CPU that has the second of these can be given the first.
    exclusive_features: tuple[str, str] | None = None
    assembly: AssemblySyntax
    # The CPU whose model llvm-mca uses unless the flags name one. A virtual machine has none.
    modelled_cpu: str = ""
    # The sets of its own intrinsics that we model. Campaigns generate the last.
    extensions: tuple[Extension, ...] = ()
    scalable_vectors: ScalableVectors | None = None
    # The calling conventions, beside C's, under which a function is run.
    conventions: tuple[str, ...] = ("fastcc",)
    # Further conventions that it has, with which only whole modules are run.
    module_conventions: tuple[str, ...] = ()
    variable_arguments: VariableArguments = VariableArguments.IN_MEMORY
    # It gives the features that an instruction's bytes need, where LLVM's assembler does not check them.
    features_needed: Callable[[bytes, int], frozenset[str]] | None = None
    # Whether its vector unit takes subnormal floats for zero, which the LangRef knows of and LLVM does not work around.
    flushes_subnormals: bool = False
    # These turn off the vector instructions that the triple implies, and that `llc` would use for scalar code too.
    scalar_flags: Flags = ()

    # With these, clang builds a runtime library that passes `half` and `bfloat` as the back end does.
    library_flags: Flags = NARROW_FLOATS_AS_INTEGERS

    # These two hold bound methods, which would not be equal after a round trip through pickle.
    machine: Machine = field(compare=False)
    # It takes a major release and flags, and names any further reason why this host cannot run their code.
    obstacle: Callable[[int, Flags], str] | None = field(default=None, compare=False)
    emulator_audit: EmulatorAudit | None = None
    draft_encoding: DraftEncoding | None = None
    # A target without this is not a Linux process, and its exported script runs it in Node.js.
    linux: LinuxStartUp | None = None

    # The back end's name in the titles and labels of LLVM's issue tracker, and any further labels.
    upstream_name: str
    upstream_labels: tuple[str, ...] = ()

    @property
    def architecture(self) -> str:
        """The name of the main target for this instruction set."""
        return self.fallback or self.name

    @property
    def layout(self) -> DataLayout:
        return DataLayout(self.big_endian, self.pointer_bits)

    def has_architecture(self, name: str) -> bool:
        return name in (self.triple.partition("-")[0], *self.aliases)

    def under(self, flags: Flags) -> "BackEnd":
        """The back end with the byte order and the machine that the flags choose."""
        return next((each for each in self.variants if each.has_architecture(architecture_in(flags))), self)

    def obstacle_for(self, major: int, flags: Flags) -> str:
        """Why this host cannot run what a release compiles with these flags, if it cannot."""
        named = architecture_in(flags)
        other = [triple for triple in values_of(flags, "mtriple") if triple.endswith(_NARROW_POINTERS)]
        if named and not self.has_architecture(named):
            other.append(named)
        if other:
            return f"{self.name}'s machine does not run code for {other[0]}"
        obstacle = self.under(flags).obstacle
        return obstacle(major, flags) if obstacle else ""

    def obstacle_in(self, object_file: bytes) -> str:
        """Why the machine cannot run what `llc` made. A script or a build may not do what the flags ask."""
        own, emitted = ObjectFormat(self.instruction_set, self.pointer_bits, self.big_endian), format_of(object_file)
        if emitted is None:
            return "llc's output is neither an ELF nor a wasm object"
        return "" if emitted == own else f"llc emitted {emitted} code, and the machine runs {own}"

    def vscale_for(self, function: Function) -> int:
        """The first `vscale` at which the function runs here, or 0 if it has no scalable vectors."""
        if not (self.scalable_vectors and function.scalable):
            return 0
        return next(iter(self.scalable_vectors.permitted((), function.attributes)), 0)

    def machine_at(self, vscale: int) -> Machine:
        return self.scalable_vectors.machine(vscale) if self.scalable_vectors and vscale else self.machine

    @property
    def export_runner(self) -> str:
        return self.machine.shell_words
