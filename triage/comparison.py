"""Whether two verdicts show one fault, and whether a baseline has the fault of a failure."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from oracles.failure import AnyFailure, Failure, ModuleFailure
from oracles.llvm.toolchain import Toolchain
from oracles.modules.examine import examine_module
from oracles.oracle import Oracle
from oracles.registry import examine, examine_one
from oracles.setup import CONCRETE, QUICK, THOROUGH, Setup
from oracles.symptom import Symptom
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.refinement.judgement import Aspect, Kind
from triage.history import Presence

_Failure = TypeVar("_Failure", Failure, ModuleFailure)


def same_fault(first: Verdict, second: Verdict) -> bool:
    if first.symptom.never_finishes or second.symptom.never_finishes:
        return first.symptom == second.symptom
    if first.kind is Kind.MISCOMPILE and second.kind is Kind.MISCOMPILE:
        # A trap often follows from a wrong value, but undefined behaviour is a fault of its own kind.
        if _is_wrong_result(second.symptom) and (_is_wrong_result(first.symptom) or first.symptom.traps):
            return True
        return first.symptom == second.symptom
    return (first.kind, first.symptom, first.pass_name) == (second.kind, second.symptom, second.pass_name)


def _is_wrong_result(symptom: Symptom) -> bool:
    return symptom.in_call or symptom.aspect in (Aspect.VALUE, Aspect.POISON, Aspect.MEMORY, Aspect.CALL)


def presence_in(baseline: Toolchain, failure: AnyFailure, *, reduced: bool = False) -> Presence:
    """`GOOD` if the baseline is seen to get it right, `BAD` if it fails in the same way, and otherwise `UNKNOWN`.

    A large case may hold an old fault beside a new one, so until it is `reduced` the two must give the same result.
    """
    if failure.setup.tool is Tool.REFERENCE or baseline.build == failure.setup.toolchain.build:
        return Presence.BAD
    setup = replace(failure.setup, toolchain=baseline)
    if setup.refusal():
        return Presence.UNKNOWN
    verdict = examine_module(setup, failure.text) if isinstance(failure, ModuleFailure) else _verdict(setup, failure)
    return _presence(failure, setup, verdict, reduced=reduced)


def presences_on_inputs(baseline: Toolchain, failures: Sequence[Failure]) -> list[Presence]:
    """The same for many failures, which share the runs of the tool. With no proof, `GOOD` is only likely."""
    presences = [Presence.UNKNOWN] * len(failures)
    for own in dict.fromkeys(failure.setup for failure in failures):
        setup = replace(own, toolchain=baseline)
        group = {place: failure for place, failure in enumerate(failures) if failure.setup == own}
        inputs = {failure.function: failure.input for failure in group.values()}
        if not setup.refusal():
            verdicts = examine(setup, [each.function for each in group.values()], CONCRETE._replace(hint=inputs.get))
            for (place, failure), verdict in zip(group.items(), verdicts, strict=True):
                presences[place] = _presence(failure, setup, verdict, reduced=False)
    return presences


def _presence(failure: AnyFailure, setup: Setup, verdict: Verdict, *, reduced: bool) -> Presence:
    """What the baseline's `verdict` under its `setup` says of the failure."""
    own, baseline, seen = failure.setup.toolchain, setup.toolchain, failure.verdict
    if verdict.passed:
        return Presence.GOOD
    if seen.is_breakdown and verdict.is_breakdown:
        is_alike = _breaks_alike(seen.symptom, verdict.symptom) or own.assertions != baseline.assertions
        return Presence.BAD if is_alike else Presence.UNKNOWN
    if seen.is_breakdown:
        # The baseline finished, whatever became of its output.
        finished = verdict.is_fault or verdict.unreadable_output or verdict.kind is Kind.UNKNOWN
        return Presence.GOOD if finished and isinstance(failure, Failure) else Presence.UNKNOWN
    if verdict.kind is not seen.kind:
        return Presence.UNKNOWN
    if seen.kind is Kind.MISSED_FOLD:
        return Presence.BAD
    is_alike = same_fault(seen, verdict) and (reduced or _gives_the_same(setup, seen, verdict))
    return Presence.BAD if is_alike else Presence.UNKNOWN


def _verdict(setup: Setup, failure: Failure) -> Verdict:
    """Where a quick proof gives up on the baseline, it is enough that it is right on the input that fails."""
    function, seen = failure.function, failure.verdict
    verdict = examine_one(setup, function, QUICK.starting_from(seen))
    if verdict.kind is not Kind.UNKNOWN or setup.oracle is not Oracle.REFINEMENT or seen.kind is not Kind.MISCOMPILE:
        return verdict
    on_inputs = CONCRETE.starting_from(seen)
    shows_without_z3 = examine_one(failure.setup, function, on_inputs).is_fault
    return examine_one(setup, function, on_inputs if shows_without_z3 else THOROUGH.starting_from(seen))


def _breaks_alike(one: Symptom, other: Symptom) -> bool:
    """The frame that a signal names differs from build to build."""
    return one == other or (one.breakdown is other.breakdown and not one.has_message)


def _gives_the_same(setup: Setup, seen: Verdict, verdict: Verdict) -> bool:
    """Wrong machine code often gives whatever a register held, so there the input alone has to agree."""
    one, other = seen.counterexample, verdict.counterexample
    if not one or not other or one.arguments != other.arguments:
        return False
    return setup.tool is Tool.LLC or one.got == other.got


def baseline_lacks(failure: AnyFailure) -> bool:
    """Whether the failure's baseline is seen to get it right."""
    return failure.baseline is not None and presence_in(failure.baseline, failure) is Presence.GOOD


class Comparison:
    """What is learnt of a baseline while one failure is reduced. A failure keeps its baseline only if that lacks it."""

    def __init__(self, baseline: Toolchain | None) -> None:
        self.baseline = baseline
        self.presence = Presence.UNKNOWN if baseline else None

    @property
    def is_open(self) -> bool:
        """Whether the failure may be new or old. It is then a repeat of nothing before it is reduced."""
        return self.presence is Presence.UNKNOWN

    def of(self, failure: _Failure, *, reduced: bool = False) -> _Failure:
        """It is asked again after each reduction, since the baseline may fail on a larger case for another reason."""
        if self.baseline and self.presence is not Presence.GOOD:
            now = presence_in(self.baseline, failure, reduced=reduced)
            self.presence = self.presence if now is Presence.UNKNOWN else now
        return replace(failure, baseline=self.baseline if self.presence is Presence.GOOD else None)


def unless_old(failure: Failure, simpler: Failure) -> Failure:
    """The simpler form, unless the baseline lacks only the first. A new fault must not slide into an old one."""
    is_same = (simpler.function, simpler.setup) == (failure.function, failure.setup)
    return simpler if not failure.baseline or is_same or baseline_lacks(simpler) else failure
