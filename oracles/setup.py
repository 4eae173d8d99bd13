"""The question that an oracle is asked: which tool with which flags, and how hard to look."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from oracles.llvm.coverage import components
from oracles.llvm.coverage.watch import Watch
from oracles.llvm.cpus import features_lacking
from oracles.llvm.toolchain import Toolchain, on_an_empty_function, refusal_of
from oracles.machines.base import SECONDS_TO_RUN
from oracles.oracle import Oracle
from oracles.targets.flags import Flags, architecture_flags, enabled_features, values_of
from oracles.targets.opt import OPT
from oracles.targets.target import BackEnd, Target, Tool
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.refine import INPUTS_ONLY, Effort
from reference.refinement.samples import Layout


@dataclass(frozen=True)
class Setup:
    toolchain: Toolchain
    target: Target
    flags: Flags
    oracle: Oracle
    # The toolchain that the regression oracle compares with.
    older: Toolchain | None = None
    # The name of a fault to plant in the reference optimizer.
    inject: str = ""

    @property
    def tool(self) -> Tool:
        return self.target.tool

    @property
    def back_end(self) -> BackEnd:
        """The target, for code that only ever deals with `llc`."""
        if not isinstance(self.target, BackEnd):
            raise TypeError(f"{self.target.name} is not a back end")
        return self.target.under(self.flags)

    @property
    def command(self) -> tuple[str, ...]:
        if self.tool is Tool.OPT:
            return self.toolchain.opt_command(self.flags)
        return self.toolchain.llc_command(self.flags)

    @property
    def program(self) -> str:
        """The path of `opt` or `llc`."""
        return self.command[0]

    @property
    def text_command(self) -> tuple[str, ...]:
        """The command that prints IR or assembly as text."""
        return (*self.command, "-S") if self.tool is Tool.OPT else self.command

    @property
    def output_flags(self) -> Flags:
        """With these the tool goes all the way. Not every back end of `other` can write an object file."""
        if self.tool is Tool.OPT:
            return ("-S",)
        return ("-filetype=obj",) if self.target.judges_values else ()

    @property
    def with_instcombine(self) -> "Setup":
        """The setup that runs InstCombine alone, from the same toolchain."""
        return replace(self, target=OPT, flags=OPT.flags)

    @property
    def component(self) -> components.Component:
        """The part of LLVM that the setup tests."""
        return component_of(self.target, self.flags)

    def refusal(self) -> str:
        """Why the tool does not accept these flags, if it does not."""
        return "" if self.tool is Tool.REFERENCE else refusal_of(self.command) or self.conflict_with(self.flags)

    def conflict_with(self, cpu_flags: Flags) -> str:
        """Why the CPU of `cpu_flags` cannot have the setup's features. `llc` takes such a pair, and later crashes."""
        cpus = values_of(cpu_flags, "mcpu")
        if not (cpus and isinstance(self.target, BackEnd) and self.target.exclusive_features):
            return ""
        given, of_the_cpu = self.target.exclusive_features
        if given not in enabled_features(self.flags):
            return ""
        if features_lacking(self.toolchain, architecture_flags(self.flags), cpus[-1], "", (of_the_cpu,)) != frozenset():
            return ""
        return f"{cpus[-1]} cannot have {given}, which these flags turn on. Give the CPU's own -mtriple with it"

    def obstacle(self) -> str:
        """Why this host cannot run the code that the setup compiles, if it cannot."""
        return self.back_end.obstacle_for(self.toolchain.major, self.flags) if self.tool is Tool.LLC else ""

    def output_obstacle(self) -> str:
        """The same, or why the machine cannot load the kind of object file that these flags give."""
        if obstacle := self.obstacle():
            return obstacle
        return self.back_end.obstacle_in(on_an_empty_function((*self.command, *self.output_flags)).output)


def component_of(target: Target, flags: Flags) -> components.Component:
    if isinstance(target, BackEnd):
        return components.of_back_end(target.name, target.upstream_name, global_isel="-global-isel" in target.flags)
    return components.of_pipeline(flags)


_SECONDS_FOR_A_NEAR_FORM = 0.2


class Options(NamedTuple):
    effort: Effort
    # After this many seconds, one small function counts as a hang.
    timeout: float
    # A thorough check takes no shortcut, and confirms each miscompile alone.
    thorough: bool = False
    # The input to try before any other, or a function that gives that input for each function.
    first: Input | None = None
    hint: Callable[[Function], Input | None] | None = None
    # It gives further inputs for compiled code, from the function, its form at one `vscale`, and the inputs' layout.
    further: Callable[[Function, Function, Layout], Sequence[Input]] | None = None
    # After this many seconds, compiled code counts as never returning.
    seconds_to_run: float = SECONDS_TO_RUN
    # It notes the blocks that the tool runs on the functions.
    watch: Watch | None = None
    # Once some functions have broken the tool, the others with the same opcodes are not tried.
    spares_lookalikes: bool = False
    # A batch on which the tool breaks down is not split, and each of its functions gets that verdict.
    gives_up: bool = False

    def impatient_for(self, verdict: Verdict) -> "Options":
        """Near forms of code that never returns mostly do the same, so each gets less time. None is reported so."""
        return self._replace(seconds_to_run=_SECONDS_FOR_A_NEAR_FORM) if verdict.symptom.endless else self

    def starting_from(self, verdict: Verdict) -> "Options":
        return self._replace(first=verdict.failing_input)

    def without_samples(self) -> "Options":
        """No concrete input is tried but the given one."""
        return self._replace(effort=self.effort._replace(samples=0))

    def first_for(self, function: Function) -> Input | None:
        """The input to try before any other."""
        return self.hint(function) if self.hint else self.first


QUICK = Options(Effort(samples=64, units=100_000, polish=False, proof_first=True), timeout=0.6)
# Near forms of one function are many and nearly all right, so they get concrete inputs, in bulk, and no proof.
CONCRETE = Options(INPUTS_ONLY, timeout=0.6)
THOROUGH = Options(Effort(samples=512), timeout=10.0, thorough=True)
