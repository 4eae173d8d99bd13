"""An emulator can be wrong too. So before LLVM is blamed, other builds of the function must clear the emulator."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from oracles.errors import ToolError
from oracles.harness.callers import inlined_module
from oracles.harness.lone_calls import Run, taken_apart
from oracles.harness.plain_bitcasts import with_plain_bitcasts
from oracles.harness.program import CannotBuild, compiled, program, program_of
from oracles.harness.runs import wrong_run_in
from oracles.harness.testbench import Testbench
from oracles.llvm import process, releases
from oracles.llvm.toolchain import Toolchain
from oracles.machines.base import ILLEGAL_INSTRUCTION, InvalidProgram, Runner
from oracles.oracle import Oracle
from oracles.setup import Setup
from oracles.symptom import Symptom
from oracles.targets.flags import Flags, abi_flags, architecture_flags, cpu_flags
from oracles.targets.table import BACK_ENDS
from oracles.verdict import Verdict
from reference.ir.edit import without_cpu
from reference.ir.function import Function
from reference.ir.retyping import at_vscale
from reference.ir.target_intrinsics import EXTENSION_OF, target_calls
from reference.ir.values import Input
from reference.refinement.judgement import Kind
from reference.refinement.samples import Samples
from reference.syntax.dialect import features_of
from reference.syntax.printer import print_module

_SCALARISE = "-passes=always-inline,function(scalarizer)"
_VECTOR_INTRINSIC = re.compile(r"call .*@llvm\.[\w.]*\.v\d+")
_SECONDS = 10
# Each release that is compared costs about half a second.
_RELEASES_TO_COMPARE = 3


@dataclass(frozen=True)
class Trial:
    """A function with the input on which it failed, and the `vscale` of the machine, or 0 where that has none."""

    function: Function
    given: Input
    vscale: int

    def is_right(self, setup: Setup) -> bool | None:
        """Whether the function as it is gives the expected value. None means that this cannot be told."""
        if not self._can_run(setup):
            return None
        testbench = Testbench.of(self.function, Samples.of([self.given]))
        text = print_module([self.function], setup.toolchain.dialect)
        try:
            code = compiled(setup.toolchain, setup.flags, text, _SECONDS)
            with program(setup, [code], [(self.function, testbench.signature)]) as linked:
                return _runs_right(linked.runner(self.vscale), testbench)
        except (CannotBuild, InvalidProgram):
            return None

    def is_right_scalarised(self, setup: Setup) -> bool | None:
        """The same, with the function inlined into its caller and taken apart, so that no vector is passed either."""
        if not self._can_run(setup):
            return None
        testbench = self._fixed_testbench()
        text = self._scalarised(setup, testbench)
        if text is None:
            return None
        try:
            with program_of(setup, [compiled(setup.toolchain, setup.flags, text, _SECONDS)]) as linked:
                return _runs_right(linked.runner(self.vscale), testbench)
        except (CannotBuild, InvalidProgram):
            return None

    def stays_vector_code(self, setup: Setup) -> bool:
        """Whether it has an intrinsic that the scalarizer cannot take apart, such as a reduction."""
        return bool(_VECTOR_INTRINSIC.search(self._scalarised(setup, self._fixed_testbench()) or ""))

    def _fixed_testbench(self) -> Testbench:
        fixed = at_vscale(self.function, self.given.vscale)
        return Testbench.of(fixed, Samples.of([self.given._replace(vscale=0)]))

    def _scalarised(self, setup: Setup, testbench: Testbench) -> str | None:
        text = inlined_module(with_plain_bitcasts(testbench.fixed), testbench.signature, setup.toolchain.dialect)
        # `opt` folds by the module's byte order, and takes the default one from no triple.
        layout = 'target datalayout = "E"\n' if setup.back_end.big_endian else ""
        scalar = process.run([setup.toolchain.opt, "-S", _SCALARISE], (layout + text).encode(), _SECONDS)
        return scalar.output.decode(errors="replace").replace(layout, "") if scalar.ok else None

    def _can_run(self, setup: Setup) -> bool:
        expressible = features_of(self.function) <= setup.toolchain.dialect
        return expressible and not setup.refusal() and not setup.obstacle()


def _runs_right(runner: Runner, testbench: Testbench) -> bool | None:
    if not len(testbench.columns):
        return None
    wrong = wrong_run_in(runner, testbench)
    return None if wrong and wrong.after == ILLEGAL_INSTRUCTION else wrong is None


def emulator_checked(setup: Setup, trial: Trial, verdict: Verdict) -> Verdict:
    """The miscompile with what clears the emulator, or else held back as `unknown`."""
    if setup.back_end.machine.trusted:
        return verdict
    if cleared := _what_clears_the_emulator(setup, trial):
        return replace(verdict, remarks=(*verdict.remarks, cleared))
    return held_back(verdict, "the emulator does not give the expected value for scalar code at -O0 either")


def held_back(verdict: Verdict, objection: str) -> Verdict:
    return replace(verdict, kind=Kind.UNKNOWN, symptom=Symptom(held_back=True), objection=objection)


def _what_clears_the_emulator(setup: Setup, trial: Trial) -> str:
    if target_calls(trial.function) and (cleared := _cleared_in_parts(setup, trial)):
        return cleared
    # -O0 has instruction selectors of its own, so a fault may be theirs alone.
    for level in ("-O0", "-O1"):
        if trial.is_right_scalarised(
            _with_flags(setup, (*abi_flags(setup.flags), *setup.back_end.scalar_flags), level)
        ):
            return f"scalarised at {level}, it is right on this emulator"
    # The fault is in scalar code at every level. If it needs an optional instruction, that may be miscomputed.
    plain = _with_flags(setup, architecture_flags(setup.flags), "-O0")
    bare = replace(trial, function=without_cpu(trial.function))
    has_options = plain.flags[:-1] != abi_flags(setup.flags) or cpu_flags(trial.function.attributes)
    if has_options and bare.is_right_scalarised(plain):
        # Only with those features left out is an intrinsic that the scalarizer keeps built from plainer instructions.
        return "at -O0 without optional features, it is right on this emulator" if bare.stays_vector_code(plain) else ""
    for toolchain in islice(_other_toolchains(setup.toolchain), _RELEASES_TO_COMPARE):
        if trial.is_right_scalarised(replace(_with_flags(setup, abi_flags(setup.flags), "-O0"), toolchain=toolchain)):
            return f"scalarised at -O0 by LLVM {toolchain.version}, it is right on this emulator"
    for target in BACK_ENDS.values():
        if target.machine.trusted:
            elsewhere = replace(setup, target=target, flags=target.flags)
            moved = Trial(bare.function._replace(layout=target.layout), trial.given, 0)
            if moved.is_right_scalarised(elsewhere) is False:
                return f"its scalar code is wrong on {target.name} too"
    return ""


def _cleared_in_parts(setup: Setup, trial: Trial) -> str:
    """This also holds our rule for each of the machine's own intrinsics to the machine."""
    parts = taken_apart(trial.function, trial.given)
    if not parts:
        return ""
    calls, rest = parts
    levels = [_with_flags(setup, abi_flags(setup.flags), level) for level in ("-O0", "-O1")]
    if not all(any(Trial(*call, trial.vscale).is_right(each) for each in levels) for call in calls):
        return ""
    cleared = _what_clears_the_emulator(setup, Trial(*rest, trial.vscale))
    return cleared and f"each intrinsic alone is right on this emulator, and without them, {cleared}"


def machine_agrees(toolchain: Toolchain, call: Run) -> bool | None:
    """Whether the machine that has an intrinsic gives what our rule does. None means that it cannot be asked."""
    extension = EXTENSION_OF[target_calls(call.function)[0].op]
    target = next(each for each in BACK_ENDS.values() if extension in each.extensions)
    setup = Setup(toolchain, target, (*target.flags, *cpu_flags(call.function.attributes)), Oracle.EXECUTION)
    return Trial(call.function._replace(layout=target.layout), call.given, call.given.vscale).is_right(setup)


def _with_flags(setup: Setup, flags: Flags, level: str) -> Setup:
    return replace(setup, flags=(*flags, level))


def _other_toolchains(own: Toolchain) -> Iterator[Toolchain]:
    """The nearest release, then the oldest that has most of today's IR, then the rest. None is fetched for this."""
    nearest_first = sorted(releases.at_hand(), key=lambda major: abs(major - own.major))
    others = [major for major in nearest_first if str(major) != own.name]
    oldest = min((major for major in others if major >= 15), default=None)
    for major in sorted(others, key=lambda major: major not in (others[0], oldest)):
        try:
            yield releases.toolchain(str(major))
        except ToolError:  # A broken copy of another release says nothing about this one.
            continue
