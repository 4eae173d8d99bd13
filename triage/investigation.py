"""From a failure to a finding: confirm it alone, narrow the command, reduce, and confirm again."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.batch import refusal_of
from oracles.blame import blame, lone_pass
from oracles.breakdown import ENDLESS
from oracles.folder import cross_checked
from oracles.optimization import optimized
from oracles.registry import correctness_setup, examine_one
from oracles.survey import Failure
from oracles.targets import TARGETS, VERIFY_MACHINE_CODE
from oracles.toolchain import Toolchain
from oracles.verdict import QUICK, REFERENCE, THOROUGH, Options, Setup, Verdict
from reference.edit import tidy_names
from reference.inputs import Input
from reference.ir import Function
from reference.syntax.printer import print_module
from triage import naming, upstream
from triage.finding import Finding
from triage.likeness import Likeness, lacks, same_fault
from triage.reduction.hints import Hints
from triage.reduction.reducer import EVERYTHING, STRUCTURE, Failing, Reducer
from triage.reduction.weight import has_undef
from triage.repeats import NOT_IN_BASELINE, Known, recognise

_SECONDS_TO_REDUCE = 20
_ARCHITECTURES = ("wasm32", "aarch64", "x86-64", "riscv64")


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
    baseline = suspect.baseline if setup.target != REFERENCE else None
    baseline = baseline if baseline and lacks(baseline, setup, [function], options)[0] else None

    def repeat_of(failing: Failing) -> int | None:
        return recognise([Failure(setup, *failing)], known, introduced=bool(baseline))[0]

    if repeat := repeat_of(Failing(function, verdict)):
        return Outcome(repeat=repeat)
    blamed, setup, failing = _narrowed(setup, Failing(function, verdict))
    reducer = Reducer(Likeness(setup, failing.verdict, baseline), setup.toolchain.dialect, _SECONDS_TO_REDUCE)
    rewrites = _Rewrites(setup)
    rough = reducer.reduce(failing, (*STRUCTURE, rewrites))
    if repeat := repeat_of(rough):
        return Outcome(repeat=repeat)
    failing = reducer.reduce(rough, (*EVERYTHING, rewrites))
    if repeat := repeat_of(failing):
        return Outcome(repeat=repeat, forms=(tidy_names(rough.function),))
    setup, failing = _plainest(setup, failing)
    reduced = tidy_names(failing.function)
    verdict = examine_one(setup, reduced, _on_its_input(THOROUGH, failing.verdict))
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


def _on_its_input(options: Options, verdict: Verdict) -> Options:
    return options._replace(first=verdict.counterexample and verdict.counterexample.input)


def _narrowed(setup: Setup, failing: Failing) -> tuple[str, Setup, Failing]:
    """The pass at fault and, where it fails alone, its own input."""
    options = _on_its_input(QUICK, failing.verdict)
    name, alone, function = blame(setup, failing.function, options)
    if alone != setup and (verdict := examine_one(alone, function, options)).is_fault:
        return name, alone, Failing(function, verdict)
    return name or lone_pass(setup), setup, failing


class _Rewrites:
    """What `opt` makes of a function often fails too, and is the same for many ways to write it."""

    def __init__(self, setup: Setup) -> None:
        usable = setup.oracle in ("refinement", "execution") and setup.target != REFERENCE
        self._setup = correctness_setup(setup.toolchain, "opt") if usable else None

    def __call__(self, function: Function, _: Hints) -> Iterator[Function]:
        outputs = optimized(self._setup, [function], QUICK._replace(patience=0.3)) if self._setup else []
        return (output for output in outputs if isinstance(output, Function))


def _plainest(setup: Setup, failing: Failing) -> tuple[Setup, Failing]:
    """With as few flags beyond the target's own as still show the fault."""
    options = _on_its_input(QUICK, failing.verdict)
    tried = {setup}
    while plainer := next((each for each in _plainer_setups(setup) if each not in tried), None):
        tried.add(plainer)
        if not refusal_of(tuple(plainer.command)):
            verdict = examine_one(plainer, failing.function, options)
            if same_fault(failing.verdict, verdict):
                setup, failing = plainer, Failing(failing.function, verdict)
    return setup, failing


def _plainer_setups(setup: Setup) -> Iterator[Setup]:
    if setup.oracle not in ("refinement", "execution") or setup.target == REFERENCE:
        return
    profile = TARGETS[setup.target]
    if setup.target == "opt":
        yield replace(setup, flags=tuple(flag for flag in setup.flags if not flag.startswith(("-mtriple", "-mattr"))))
        return
    if profile.fallback:
        yield replace(setup, target=profile.fallback, flags=tuple(f for f in setup.flags if "global-isel" not in f))
    yield replace(setup, flags=tuple(flag for flag in setup.flags if flag != VERIFY_MACHINE_CODE))
    yield replace(setup, flags=tuple("-O2" if flag in ("-O0", "-O1", "-O3") else flag for flag in setup.flags))
    varied = {flag for variation in profile.variations for flag in variation}
    plain = tuple(flag for flag in setup.flags if flag not in varied)
    for variation in profile.variations:
        if (*plain, *variation) == setup.flags or plain == setup.flags:
            break
        yield replace(setup, flags=(*plain, *variation))


def _other_targets(setup: Setup, function: Function, verdict: Verdict) -> list[str]:
    """The other architectures whose back ends share the fault."""
    if setup.oracle != "execution" or naming.key_of_symptom(setup, verdict):
        return []
    level = [flag for flag in setup.flags if flag.startswith("-O")]
    others = (
        correctness_setup(setup.toolchain, target, (*(f for f in TARGETS[target].flags if f != "-O2"), *level))
        for target in _ARCHITECTURES
        if target != TARGETS[setup.target].machine
    )
    options = _on_its_input(QUICK, verdict)
    usable = (other for other in others if not refusal_of(tuple(other.command)))
    return [
        other.target
        for other in usable
        if same_fault(replace(verdict, blamed=""), replace(examine_one(other, function, options), blamed=""))
    ]


def _finding(
    suspect: Suspect, setup: Setup, function: Function, verdict: Verdict, baseline: Toolchain | None
) -> Finding:
    toolchain, failing, ours = setup.toolchain, verdict.counterexample, setup.target == REFERENCE
    also_on = _other_targets(setup, function, verdict)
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
