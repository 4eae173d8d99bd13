"""Measure how much a fault matters, and find the form of it that ordinary code is likeliest to have."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracles.errors import ToolError
from oracles.failure import AnyFailure, Failure
from oracles.llvm import releases
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, Setup
from oracles.targets.flags import DEFAULT_LEVEL, Flags, abi_flags, architecture_flags, option_of, without
from oracles.targets.table import BACK_ENDS
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.refinement.judgement import Aspect, Kind
from triage.finding import Factor, Impact
from triage.group.comparison import baseline_lacks, same_fault
from triage.group.footprint import Hazard, hazards_of
from triage.group.ordinary import has_ordinary_types
from triage.reduce.hints import Hints
from triage.reduce.interestingness import InterestingnessTest
from triage.reduce.reducer import EVERYTHING, Reducer
from triage.reduce.types import ordinary_types

_DEFAULT_PIPELINE = "-passes=default<O2>"
# A fault is a regression if a release that is at most this much older lacks it.
_RECENT_RELEASES = 3
_SECONDS_TO_REDUCE = 2


def on_ordinary_types(failure: Failure, earlier_forms: Sequence[Function]) -> Failure:
    """The failure on ordinary types, if it can be had on those, even where that takes more instructions."""
    function = failure.function
    if has_ordinary_types(function) or not failure.setup.oracle.judges_correctness:
        return failure
    candidates = dict.fromkeys((*ordinary_types(function), *earlier_forms))
    usable = [each for each in candidates if has_ordinary_types(each) and is_valid(each)]
    found = InterestingnessTest(failure)(usable, Hints(failure))
    if not found:
        return failure
    test = InterestingnessTest(found, allows=has_ordinary_types)
    return Reducer(test, failure.setup.toolchain.dialect, _SECONDS_TO_REDUCE).reduce(found, EVERYTHING)


def impact_of(failure: AnyFailure) -> Impact:
    """The failure must be reduced, with its plainest flags."""
    return Impact(frozenset(_factors(failure)))


def _factors(failure: AnyFailure) -> Iterator[Factor]:
    setup, verdict = failure.setup, failure.verdict
    if setup.tool is Tool.REFERENCE or not verdict.is_fault:
        return
    if failure.baseline or setup.oracle is Oracle.REGRESSION:
        yield Factor.REGRESSION
    if verdict.kind is Kind.MISSED_FOLD:
        return
    if verdict.is_breakdown:
        yield Factor.CRASH_OR_HANG
    elif verdict.symptom.aspect in (Aspect.POISON, Aspect.UNDEFINED_BEHAVIOUR):
        yield Factor.POISON
    else:
        yield Factor.WRONG_VALUE
    if set(abi_flags(setup.flags)) <= {*architecture_flags(setup.flags), *setup.target.flags}:
        yield Factor.DEFAULT_CPU
    default = _with_default_pipeline(setup)
    if set(default.flags) == set(setup.flags) or (isinstance(failure, Failure) and _shows_under(default, failure)):
        yield Factor.DEFAULT_PIPELINE
    if isinstance(failure, Failure):
        yield from _factors_of_the_function(failure)


def _factors_of_the_function(failure: Failure) -> Iterator[Factor]:
    if has_ordinary_types(failure.function):
        yield Factor.ORDINARY_TYPES
    if not hazards_of(failure.function) & {Hazard.UNDEF, Hazard.POISON}:
        yield Factor.ORDINARY_CONSTANTS
    if not failure.baseline and _is_recent(failure):
        yield Factor.REGRESSION


def _with_default_pipeline(setup: Setup) -> Setup:
    """The setup with only what a compiler's driver would pass. Its CPU and its level stay."""
    if setup.tool is Tool.OPT:
        return replace(setup, flags=(_DEFAULT_PIPELINE, *abi_flags(setup.flags)))
    level: Flags = tuple(flag for flag in setup.flags if option_of(flag) == "O")
    for target in BACK_ENDS.values():
        if target.target_at_o0 == setup.target.name:  # It does the work by default only at -O0.
            return correctness_setup(setup.toolchain, target.name, (*without(target.flags, DEFAULT_LEVEL), "-O0"))
    return replace(setup, flags=(*abi_flags(setup.flags), *level))


def _shows_under(setup: Setup, failure: Failure) -> bool:
    if setup.refusal():
        return False
    verdict = examine_one(setup, failure.function, QUICK.starting_from(failure.verdict))
    return same_fault(replace(failure.verdict, pass_name=""), replace(verdict, pass_name=""))


def _is_recent(failure: Failure) -> bool:
    """Only the oldest of the recent releases that are at hand is tried, and none is fetched."""
    major = failure.setup.toolchain.major
    recent = [each for each in releases.at_hand() if major - _RECENT_RELEASES <= each < major]
    try:
        return bool(recent) and baseline_lacks(replace(failure, baseline=releases.toolchain(str(min(recent)))))
    except ToolError:  # A broken copy of another release says nothing about this one.
        return False
