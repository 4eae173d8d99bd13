"""What there is to know about a target. Code elsewhere asks these facts, and never tests a target's name."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from oracles.machines.base import Machine
from oracles.targets.flags import Flags
from reference.ir.function import Function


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
    pointer_bits: int
    assembly: AssemblySyntax
    scalable_vectors: ScalableVectors | None = None

    machine: Machine
    # It takes a major release and flags, and says why this host cannot run their code, if it cannot.
    obstacle: Callable[[int, Flags], str]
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

    def vscale_for(self, function: Function) -> int:
        """The `vscale` at which the function runs here, or 0 if it has no scalable vectors."""
        return self.scalable_vectors.vscale if self.scalable_vectors and function.scalable else 0
