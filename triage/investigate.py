"""From a failure to a finding: confirm it alone, narrow the command, reduce, and confirm again."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.constant_folder import cross_checked
from oracles.execution import with_other_releases
from oracles.failure import AnyFailure, Failure, ModuleFailure
from oracles.modules.examine import examine_module
from oracles.pass_bisection import bisect_passes
from oracles.registry import examine_one
from oracles.setup import QUICK, THOROUGH, Setup
from oracles.targets.opt import OPT
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.ir.types import Type
from reference.refinement.judgement import Kind
from reference.syntax.printer import print_module
from triage.c_reproducer import c_reproducer
from triage.explain.garbage import needs_garbage
from triage.finding import Culprit, Factor, Finding, Presence
from triage.group import signature, upstream
from triage.group.comparison import Comparison, baseline_lacks, unless_old
from triage.group.footprint import Footprint
from triage.group.frames import stack_footprint, top_functions
from triage.group.modules import module_finding, named_repeat
from triage.group.ordinary import has_ordinary_types
from triage.group.passing import passes_like, with_plain_signature
from triage.group.repeats import Known, recognise, with_same_cause
from triage.intermittent import intermittent
from triage.reduce import modules
from triage.reduce.flags import other_targets, with_plainest_flags
from triage.reduce.impact import impact_of, on_ordinary_types
from triage.reduce.stages import reduce_fully, reduce_roughly
from triage.reduce.suspects import suspicion_of
from triage.reduce.weight import has_undef


class Outcome(NamedTuple):
    """An investigation ends in a `finding`, in the number of one that it is a `repeat` of, or in neither.

    With both, the finding is a better form of that one.
    """

    finding: Finding | None = None
    repeat: int | None = None
    # Reduced functions by which later sightings can be recognised.
    reproducers: tuple[Function, ...] = ()
    # Why there is neither a finding nor a repeat.
    reason: str = ""
    footprint: Footprint | None = None
    # With a reason: the failure was shown to be no fault, and not merely left unconfirmed.
    is_dismissed: bool = False
    # Whether the baseline has the fault, if there is a baseline.
    presence: Presence | None = None


def investigate(failure: AnyFailure, known: Sequence[Known] = (), *, in_full: bool = False) -> Outcome:
    """With `in_full`, as in an audit, the failure is compared with what is known only once it is reduced."""
    comparison = Comparison(failure.baseline)
    if isinstance(failure, ModuleFailure):
        outcome = _investigate_module(failure, known, comparison)
    else:
        outcome = _investigate_function(failure, known, comparison, in_full=in_full)
    symptom = failure.verdict.symptom
    if outcome.reason and not outcome.is_dismissed and symptom.breakdown and not symptom.never_finishes:
        finding, presence = intermittent(failure, comparison.baseline)
        outcome = Outcome(finding, presence=presence)
    else:
        outcome = outcome._replace(presence=comparison.presence)
    if outcome.finding and failure.lineage.source:
        outcome.finding.origin = failure.lineage._asdict()
    return outcome


def _unconfirmed(first: Verdict, again: Verdict, reason: str) -> Outcome:
    """A hang or a missed fold that a closer look does not bear out is none, nor is what the tool may refuse."""
    if first.kind is Kind.HANG or first.symptom.never_finishes:
        return Outcome(reason="it was slow, but ended", is_dismissed=True)
    is_excused = first.is_breakdown and again.kind is Kind.UNSUPPORTED and not again.unreadable_output
    return Outcome(reason=reason, is_dismissed=is_excused or first.kind is Kind.MISSED_FOLD)


def _investigate_function(
    failure: Failure, known: Sequence[Known], comparison: Comparison, *, in_full: bool = False
) -> Outcome:
    original = failure.function.renamed("f")
    verdict = examine_one(failure.setup, original, QUICK._replace(first=failure.input))
    if not verdict.is_fault and failure.verdict.kind is Kind.MISCOMPILE:
        # It may have been found with more of Z3's effort than a quick look has.
        verdict = examine_one(failure.setup, original, THOROUGH._replace(first=failure.input))
    if not verdict.is_fault:
        return _unconfirmed(failure.verdict, verdict, "it did not fail again alone")
    failure = comparison.of(failure.seen_again(verdict, original))
    if not (in_full or comparison.is_open) and (repeat := _repeat_of(failure, known)):
        return Outcome(repeat=repeat)

    # A user's own file is reduced as it is, and so is what a baseline may lack.
    may_be_in_corpus = bool(failure.lineage.source) and not (in_full or failure.baseline or comparison.is_open)
    from_corpus = upstream.reduced_already(failure) if may_be_in_corpus else None
    failure, avoided = (from_corpus, []) if from_corpus else _apart_from_passing(failure, known)
    pass_name, one_pass = bisect_passes(failure, QUICK.starting_from(failure.verdict))
    rough = failure = unless_old(failure, one_pass)
    if not from_corpus:
        rough = comparison.of(reduce_roughly(failure, avoided))
        if not (in_full or comparison.is_open) and (repeat := _repeat_of(rough, known)):
            return Outcome(repeat=repeat)
        # Two sightings of one fault reduce to the same function only under the same flags.
        failure = comparison.of(reduce_fully(unless_old(rough, with_plainest_flags(rough)), avoided), reduced=True)
    repeat = _repeat_of(failure, known)
    if repeat and not _is_first_on_ordinary_types(failure.function, next(each for each in known if each.id == repeat)):
        return Outcome(repeat=repeat, reproducers=(tidy_names(rough.function),))

    failure = unless_old(failure, with_plainest_flags(failure))
    reduced = tidy_names(failure.function)
    reproducers: tuple[Function, ...] = (reduced, tidy_names(rough.function))
    suspects, footprint = suspicion_of(failure, [rough.function])
    peers = [each for each in known if each.not_in_baseline == (failure.baseline is not None)]
    same = with_same_cause(footprint, failure.setup.oracle, peers)
    if same and not _is_better(reduced, same.reproducers):
        return Outcome(repeat=same.id, reproducers=reproducers, footprint=footprint)

    smallest = failure.seen_again(failure.verdict, reduced)
    ordinary = smallest if avoided else unless_old(smallest, on_ordinary_types(smallest, (rough.function, original)))
    confirmed = _confirmed(ordinary, pass_name)
    if not _is_finding(confirmed.verdict) and ordinary is not smallest:
        confirmed = _confirmed(smallest, pass_name)
    if not _is_finding(confirmed.verdict):
        return _unconfirmed(failure.verdict, confirmed.verdict, confirmed.verdict.detail or "it passed a closer look")
    trusted = _arguments_trusted_too_far(smallest, has_cure=bool(footprint and footprint.cure))
    finding = replace(_finding(confirmed, reduced, original, trusted), suspects=suspects)
    reproducers = (*reproducers, confirmed.function)
    if finding.is_held_back:  # What may be our own mistake must not absorb what is LLVM's.
        return Outcome(finding, reproducers=reproducers)
    if finding.culprit is Culprit.LLVM and not failure.baseline:
        new = Known.of(replace(finding, id=1), reproducers, (footprint,) if footprint else ())
        finding.known_as, finding.upstream = upstream.known_as(failure.setup, new, original)
    return Outcome(finding, repeat, reproducers, footprint=footprint)


def _is_first_on_ordinary_types(reduced: Function, finding: Known) -> bool:
    """Such a repeat raises the finding's impact, so it is worth a full look."""
    return has_ordinary_types(reduced) and not any(map(has_ordinary_types, finding.reproducers))


def _is_better(reduced: Function, others: Sequence[Function]) -> bool:
    """Whether the case may take the place of a row's own, by being on ordinary types or smaller."""

    def rank(function: Function) -> tuple[bool, int]:
        return not has_ordinary_types(function), function.size

    return all(rank(reduced) < rank(each) for each in others)


def _arguments_trusted_too_far(failure: Failure, *, has_cure: bool) -> list[Type]:
    """The odd types of arguments whose spare bits reach the result, if they do not once a usual type is passed.

    Such a fault lies in receiving the argument, whichever operation then shows it. A fault with a cure lies in that
    function instead, but for a vector of one lane, where the cure is only the fold that happens to make it a scalar.
    """
    setup, function, given = failure.setup, failure.function, failure.verdict.failing_input
    odd = [param.type for param in function.params if passes_like(function, param.type)]
    if has_cure:
        odd = [type_ for type_ in odd if type_.lanes == 1]
    if setup.tool is not Tool.LLC or not given or not odd or not needs_garbage(setup, function, given):
        return []
    return odd if examine_one(setup, with_plain_signature(function, odd), QUICK).passed else []


def _misread_on_the_stack(failure: Failure) -> Type | None:
    """The type of a vector of booleans that is received rightly once it is the first argument, and so in a register."""
    setup, function, given = failure.setup, failure.function, failure.verdict.failing_input
    if setup.tool is not Tool.LLC or not given or function.has_pointers:
        return None
    for place, param in enumerate(function.params):
        if place and param.type.lanes and param.type.bits == 1:
            order = (place, *(other for other in range(len(function.params)) if other != place))
            moved = function._replace(params=tuple(function.params[each] for each in order))
            first = given._replace(values=tuple(given.values[each] for each in order))
            if examine_one(setup, moved, QUICK._replace(first=first)).passed:
                return param.type
    return None


def _is_finding(verdict: Verdict) -> bool:
    return verdict.is_fault or verdict.symptom.held_back


def _confirmed(failure: Failure, pass_name: str) -> Failure:
    """The failure with the verdict of a thorough look, for which coverage is off."""
    setup, function = failure.setup, tidy_names(failure.function)
    verdict = examine_one(setup, function, THOROUGH.starting_from(failure.verdict))
    if _is_finding(verdict):
        verdict = with_other_releases(setup, function, cross_checked(setup, function, verdict))
    return failure.seen_again(replace(verdict, pass_name=pass_name or verdict.pass_name), function)


def _apart_from_passing(failure: Failure, known: Sequence[Known]) -> tuple[Failure, list[Type]]:
    """Reduction would slide from any fault to a known one in passing a type, so it must keep clear of that type."""
    types = [type_ for each in known if each.could_be(failure) for type_ in each.wrongly_passed(failure.function)]
    if types:
        plain = with_plain_signature(failure.function, types)
        verdict = examine_one(failure.setup, plain, QUICK)
        apart = failure.seen_again(verdict, plain)
        if verdict.is_fault and unless_old(failure, apart) is apart:
            return apart, types
    return failure, []


def _investigate_module(failure: ModuleFailure, known: Sequence[Known], comparison: Comparison) -> Outcome:
    verdict = examine_module(failure.setup, failure.text)
    if not verdict.is_fault:
        return _unconfirmed(failure.verdict, verdict, "it did not fail again alone")
    confirmed = comparison.of(replace(failure, verdict=verdict))
    if not comparison.is_open and (repeat := named_repeat(confirmed, known)):
        return Outcome(repeat=repeat)
    reduced = comparison.of(modules.reduced(confirmed), reduced=True)
    plain = modules.as_function(reduced)
    if plain and (not plain.baseline or baseline_lacks(plain)):
        return _investigate_function(plain, known, comparison)
    suspects = top_functions(reduced.setup, reduced.verdict)
    finding = replace(module_finding(reduced, original=failure.text), suspects=suspects, impact=impact_of(reduced))
    return Outcome(finding, footprint=stack_footprint(reduced.setup, reduced.verdict))


def _repeat_of(failure: Failure, known: Sequence[Known]) -> int | None:
    return recognise([failure], known, not_in_baseline=failure.baseline is not None)[0]


def _finding(failure: Failure, smallest: Function, original: Function, trusted: Sequence[Type]) -> Finding:
    """The key comes from the `smallest` form, which is the one that other sightings reduce to."""
    setup, function, verdict, baseline = failure.setup, failure.function, failure.verdict, failure.baseline
    toolchain, ours = setup.toolchain, setup.tool is Tool.REFERENCE
    also_on = other_targets(failure)
    needs_undef = verdict.kind is Kind.MISCOMPILE and not ours and has_undef(function)
    misread = _misread_on_the_stack(failure)
    key = signature.key(replace(failure, function=smallest), generic=bool(also_on), trusted=trusted, misread=misread)
    finding = Finding(
        key=signature.qualified(key, needs_undef=needs_undef, not_in_baseline=baseline is not None),
        kind=Kind.HANG if verdict.symptom.never_finishes else verdict.kind,
        culprit=Culprit.REFERENCE if ours else Culprit.LLVM,
        target=OPT.name if ours else setup.target.name,
        flags=shlex.join(setup.flags),
        llvm=toolchain.version,
        toolchain=toolchain.name,
        pattern=verdict.symptom.fold or failure.pattern,
        oracle=setup.oracle,
        title=str(signature.title(failure)),
        ir=print_module([function], toolchain.dialect),
        command=_command(setup),
        size=function.size,
        detail=verdict.detail,
        symptom=verdict.symptom,
        blamed=verdict.pass_name,
        output=verdict.output,
        witness=print_module([verdict.witness], toolchain.dialect) if verdict.witness else "",
        older=setup.older.name if setup.older else "",
        inject=setup.inject,
        assertions=toolchain.assertions,
        needs_undef=needs_undef,
        not_in_baseline=baseline.version if baseline else "",
        original=print_module([original], toolchain.dialect),
        evidence=dict(verdict.evidence),
        also_on=also_on,
        seen_on=[toolchain.version],
        build=toolchain.build,
        builds=[toolchain.build],
        impact=impact_of(failure),
    )
    if c_reproducer(setup, function, verdict.failing_input, verdict.symptom, original):
        finding.impact = finding.impact.with_factor(Factor.C_REPRODUCER)
    if found := verdict.counterexample:
        finding.input, finding.expect, finding.got = found.arguments, found.expect, found.got
        finding.lanes = list(found.lanes)
    return finding


def _command(setup: Setup) -> str:
    """The command that turns the reduced case, saved as `case.ll`, into the output."""
    if setup.tool is Tool.REFERENCE:
        return "fuzz fold case.ll" + (f" --inject {setup.inject}" if setup.inject else "")
    return shlex.join([*setup.text_command, "case.ll", "-o", "-"])
