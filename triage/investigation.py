"""From a failure to a finding: confirm it alone, narrow the command, reduce, and confirm again."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.breakdown import ENDLESS
from oracles.folder import cross_checked
from oracles.registry import examine_one
from oracles.survey import Failure
from oracles.toolchain import Toolchain
from oracles.verdict import QUICK, REFERENCE, THOROUGH, Setup, Verdict
from reference.edit import tidy_names
from reference.inputs import Input
from reference.ir import Function
from reference.syntax.printer import print_module
from triage import naming, upstream
from triage.finding import Finding
from triage.likeness import lacks
from triage.narrowing import narrowed, other_targets, plainest
from triage.reduction.reducer import Failing
from triage.reduction.weight import has_undef
from triage.repeats import NOT_IN_BASELINE, Known, recognise
from triage.shrinking import Shrinker


class Suspect(NamedTuple):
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


def investigate(suspect: Suspect, known: Sequence[Known] = ()) -> Outcome:
    setup, function = suspect.setup, suspect.function.renamed("f")
    options = QUICK._replace(first=suspect.input)
    verdict = examine_one(setup, function, options)
    if not verdict.is_fault:
        return Outcome(reason="it did not fail again alone")
    baseline = suspect.baseline if lacks(suspect.baseline, Failure(setup, function, verdict)) else None

    def repeat_of(failing: Failing) -> int | None:
        return recognise([Failure(setup, *failing)], known, introduced=bool(baseline))[0]

    if repeat := repeat_of(Failing(function, verdict)):
        return Outcome(repeat=repeat)
    blamed, setup, failing = narrowed(setup, Failing(function, verdict))
    rough = Shrinker(setup, baseline).roughly(failing)
    if repeat := repeat_of(rough):
        return Outcome(repeat=repeat)
    setup, rough = plainest(setup, rough)  # Sightings end alike only under the same flags.
    failing = Shrinker(setup, baseline).fully(rough)
    if repeat := repeat_of(failing):
        return Outcome(repeat=repeat, forms=(tidy_names(rough.function),))
    setup, failing = plainest(setup, failing)
    reduced = tidy_names(failing.function)
    verdict = examine_one(setup, reduced, THOROUGH.starting_from(failing.verdict))
    if not verdict.is_fault:
        return Outcome(
            reason="it was slow, but ended"
            if failing.verdict.symptom == ENDLESS
            else verdict.detail or "it passed a closer look"
        )
    verdict = cross_checked(setup, reduced, verdict)
    verdict = replace(verdict, blamed=blamed or verdict.blamed)
    finding = _finding(suspect, setup, reduced, verdict, baseline)
    return Outcome(finding, forms=(reduced, tidy_names(rough.function)))


def _finding(
    suspect: Suspect, setup: Setup, function: Function, verdict: Verdict, baseline: Toolchain | None
) -> Finding:
    toolchain, failing, ours = setup.toolchain, verdict.counterexample, setup.target == REFERENCE
    also_on = other_targets(setup, function, verdict)
    needs_undef = verdict.kind == "miscompile" and not ours and has_undef(function)
    key = naming.key(setup, function, verdict, generic=bool(also_on))
    missed = verdict.kind == "missed-fold"
    finding = Finding(
        key=key + "|undef" * needs_undef + NOT_IN_BASELINE * bool(baseline),
        kind=verdict.kind,
        culprit=REFERENCE if ours else "llvm",
        target="opt" if ours else setup.target,
        flags=shlex.join(setup.flags),
        llvm=toolchain.version,
        toolchain=toolchain.name,
        pattern=verdict.symptom if missed and verdict.symptom else suspect.pattern,
        oracle=setup.oracle,
        title=naming.title(setup, function, verdict),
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
        original=print_module([suspect.function.renamed("f")], toolchain.dialect),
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
