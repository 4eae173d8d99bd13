"""From a failure to a finding: confirm it alone, narrow the command, reduce, and confirm again."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.constant_folder import cross_checked
from oracles.llvm.crash import NEVER_FINISHES
from oracles.llvm.setup import QUICK, REFERENCE, THOROUGH, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.pipeline import Failure
from oracles.registry import examine_one
from oracles.verdict import Verdict
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.ir.values import Input
from reference.syntax.printer import print_module
from triage.finding import Finding
from triage.group import signature, upstream
from triage.group.repeats import NOT_IN_BASELINE, Known, recognise
from triage.reduce.flags import narrowed, other_targets, plainest
from triage.reduce.interestingness import lacks
from triage.reduce.reducer import Failing
from triage.reduce.stages import ReductionStages
from triage.reduce.weight import has_undef


class Unreduced(NamedTuple):
    """A failure that waits to be looked into. `baseline` is the toolchain to tell it from, if any."""

    setup: Setup
    function: Function
    input: Input | None
    pattern: str
    baseline: Toolchain | None = None


class Outcome(NamedTuple):
    """A `finding`, a `repeat` of one, or neither and the `reason`. `forms` help to know it again."""

    finding: Finding | None = None
    repeat: int | None = None
    forms: tuple[Function, ...] = ()
    reason: str = ""


def investigate(unreduced: Unreduced, known: Sequence[Known] = ()) -> Outcome:
    setup, function = unreduced.setup, unreduced.function.renamed("f")
    options = QUICK._replace(first=unreduced.input)
    verdict = examine_one(setup, function, options)
    if not verdict.is_fault:
        return Outcome(reason="it did not fail again alone")
    baseline = unreduced.baseline if lacks(unreduced.baseline, Failure(setup, function, verdict)) else None

    def repeat_of(failing: Failing) -> int | None:
        return recognise([Failure(setup, *failing)], known, introduced=bool(baseline))[0]

    if repeat := repeat_of(Failing(function, verdict)):
        return Outcome(repeat=repeat)
    blamed, setup, failing = narrowed(setup, Failing(function, verdict))
    rough = ReductionStages(setup, baseline).roughly(failing)
    if repeat := repeat_of(rough):
        return Outcome(repeat=repeat)
    setup, rough = plainest(setup, rough)  # Sightings end alike only under the same flags.
    failing = ReductionStages(setup, baseline).fully(rough)
    if repeat := repeat_of(failing):
        return Outcome(repeat=repeat, forms=(tidy_names(rough.function),))
    setup, failing = plainest(setup, failing)
    reduced = tidy_names(failing.function)
    verdict = examine_one(setup, reduced, THOROUGH.starting_from(failing.verdict))
    if not verdict.is_fault:
        return Outcome(
            reason="it was slow, but ended"
            if failing.verdict.symptom == NEVER_FINISHES
            else verdict.detail or "it passed a closer look"
        )
    verdict = cross_checked(setup, reduced, verdict)
    verdict = replace(verdict, blamed=blamed or verdict.blamed)
    finding = _finding(unreduced, setup, reduced, verdict, baseline)
    return Outcome(finding, forms=(reduced, tidy_names(rough.function)))


def _finding(
    unreduced: Unreduced, setup: Setup, function: Function, verdict: Verdict, baseline: Toolchain | None
) -> Finding:
    toolchain, failing, ours = setup.toolchain, verdict.counterexample, setup.target == REFERENCE
    also_on = other_targets(setup, function, verdict)
    needs_undef = verdict.kind == "miscompile" and not ours and has_undef(function)
    key = signature.key(setup, function, verdict, generic=bool(also_on))
    missed = verdict.kind == "missed-fold"
    finding = Finding(
        key=key + "|undef" * needs_undef + NOT_IN_BASELINE * bool(baseline),
        kind=verdict.kind,
        culprit=REFERENCE if ours else "llvm",
        target="opt" if ours else setup.target,
        flags=shlex.join(setup.flags),
        llvm=toolchain.version,
        toolchain=toolchain.name,
        pattern=verdict.symptom if missed and verdict.symptom else unreduced.pattern,
        oracle=setup.oracle,
        title=signature.title(setup, function, verdict),
        ir=print_module([function], toolchain.dialect),
        command=_command(setup),
        size=function.size,
        detail=verdict.detail,
        symptom=verdict.symptom,
        blamed=verdict.blamed,
        output=verdict.output,
        witness=print_module([verdict.witness], toolchain.dialect) if verdict.witness else "",
        older=setup.older.name if setup.older else "",
        inject=setup.inject,
        assertions=toolchain.assertions,
        needs_undef=needs_undef,
        not_in_baseline=baseline.version if baseline else "",
        original=print_module([unreduced.function.renamed("f")], toolchain.dialect),
        evidence=dict(verdict.evidence),
        also_on=also_on,
        seen_on=[toolchain.version],
    )
    if failing:
        finding.input, finding.expect, finding.got = failing.arguments, failing.expect, failing.got
        finding.lanes = list(failing.lanes)
    finding.upstream = "" if ours or baseline else upstream.report_for(finding, function)
    return finding


def _command(setup: Setup) -> str:
    """What turns the reduced case, saved as `case.ll`, into the output."""
    if setup.target == REFERENCE:
        return "fuzz fold case.ll" + (f" --inject {setup.inject}" if setup.inject else "")
    return shlex.join([*setup.command, *["-S"] * (setup.target == "opt"), "case.ll", "-o", "-"])
