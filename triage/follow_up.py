"""What is worked out after a row is stored: other targets, the default pipeline, releases, C and the explanation."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from oracles.cpu_time import cpu_seconds
from oracles.errors import ToolError
from oracles.failure import Failure
from oracles.llvm import releases
from oracles.llvm.versions import major_of
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, Options, Setup
from oracles.symptom import Breakdown
from oracles.targets.flags import DEFAULT_LEVEL, level_flags, without
from oracles.targets.table import BACK_ENDS
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.refinement.judgement import Aspect, Kind
from triage.case import Case, function_of, input_of
from triage.comparison import same_fault
from triage.describe.title import title_of
from triage.describe.weighing import default_pipeline
from triage.explain.repairs import QUICK_UNITS
from triage.finding import Culprit, Finding, Listing, Stage
from triage.history import Presence
from triage.impact import Caveat, Factor
from triage.investigate import investigate
from triage.oddness import oddness
from triage.output.explanation import c_reproducer_of, explanation_of
from triage.output.export.draft import c_session
from triage.reduce.stages import on_ordinary_types
from triage.reproduce import attempt, setup_of

# No further release is tried after this much CPU, which a single hang uses up.
_SECONDS_FOR_RELEASES = 2
# Two toolchains are run for each release, and which one came first is half of the report.
_SECONDS_FOR_A_SLOWDOWN = 10


class FollowedUp(NamedTuple):
    finding: Finding
    # For a migrated row, what its case was reduced to.
    reproducers: tuple[Function, ...] = ()


def follow_up(finding: Finding) -> FollowedUp:
    """The finding's own LLVM must be at hand. No other release is fetched."""
    done = replace(finding, stage=Stage.FOLLOWED_UP)
    if finding.culprit is not Culprit.LLVM or finding.is_held_back:
        return FollowedUp(done)
    reproducers: tuple[Function, ...] = ()
    if finding.oracle in (Oracle.REFINEMENT, Oracle.EXECUTION):
        if finding.stage is Stage.MIGRATED and not finding.not_in_baseline:
            done, reproducers = _triaged_again(done)
        if Caveat.NOT_SEEN_AGAIN in done.impact.caveats:
            return FollowedUp(done)
        done = _with_other_targets(done)
        if plainer := _more_ordinary_elsewhere(done):
            done, reproducers = _with_other_targets(plainer.finding), (*reproducers, *plainer.reproducers)
        done = _explained(_in_the_default_pipeline(done))
    elif finding.oracle in (Oracle.SINKING, Oracle.REGRESSION) and finding.target in BACK_ENDS:
        done = _with_other_targets(done)
    return FollowedUp(_with_releases(done), reproducers)


def _own_setup(finding: Finding) -> Setup:
    return setup_of(finding, releases.toolchain(finding.toolchain))


def _triaged_again(old: Finding) -> FollowedUp:
    """A case that a person has acted on stays as they saw it."""
    outcome = investigate(Failure(_own_setup(old), function_of(old), Verdict(old.kind), stored_input=input_of(old)))
    new = outcome.finding
    if not new or new.is_held_back:
        caveats = old.impact.caveats | {Caveat.NOT_SEEN_AGAIN}
        return FollowedUp(replace(old, impact=old.impact._replace(caveats=caveats)))
    if old.is_untouched and new.kind is old.kind:
        return FollowedUp(_in_place_of(old, new), outcome.reproducers)
    about_the_cause = ("cause", "cure", "cure_is_enough", "frames", "suspects")
    return FollowedUp(replace(old, **{name: getattr(new, name) for name in about_the_cause}), outcome.reproducers)


def _in_place_of(old: Finding, new: Finding) -> Finding:
    """What is known of other releases holds only for the case that was tried on them."""
    kept = [
        "id",
        "stage",
        "pattern",
        "original",
        "origin",
        "seen_on",
        *(["other_releases"] if new.ir == old.ir else []),
    ]
    # The clang or the release that showed these may no longer be at hand.
    impact = new.impact.with_factors(*(old.impact.factors & {Factor.C_REPRODUCER, Factor.REGRESSION}))
    return replace(new, impact=impact, **{name: getattr(old, name) for name in kept})


def _more_ordinary_elsewhere(finding: Finding) -> FollowedUp | None:
    """A length of `i8` may be the only wrong one on a 32-bit machine, while `i32` is wrong too on the others."""
    function = function_of(finding)
    if not finding.also_on or not finding.is_untouched or finding.not_in_baseline or not oddness(function):
        return None
    for setup in (each for each in _other_back_ends(finding) if each.target.name in finding.also_on):
        found = on_ordinary_types(Failure(setup, function, _verdict_under(setup, finding)))
        outcome = investigate(found) if found else None
        if not outcome or not outcome.finding:
            continue
        plainer = outcome.finding
        # Reduction may have led to another fault of that machine, which must not take this one's row.
        if (plainer.kind, plainer.symptom) == (finding.kind, finding.symptom):
            return FollowedUp(_in_place_of(finding, plainer), outcome.reproducers)
    return None


def _in_the_default_pipeline(finding: Finding) -> Finding:
    setup, case = _own_setup(finding), Case.of(finding)
    if Factor.DEFAULT_PIPELINE not in finding.impact.factors:
        verdict = _verdict_under(correctness_setup(setup.toolchain, *default_pipeline(case)), finding)
        if _shows(finding, verdict):
            finding = replace(finding, impact=finding.impact.with_factors(Factor.DEFAULT_PIPELINE))
        if verdict.symptom.aspect is Aspect.VALUE and Factor.POISON in finding.impact.factors:
            finding = replace(finding, impact=finding.impact.with_factors(Factor.WRONG_VALUE))
            finding.title = title_of(Case.of(finding)) if finding.is_untouched else finding.title
    return finding


def _with_other_targets(finding: Finding) -> Finding:
    """Of the messages that name a cause, only a fatal error is taken to come from code that back ends share."""
    symptom = finding.symptom
    is_its_own = symptom.names_its_cause and symptom.breakdown is not Breakdown.FATAL_ERROR
    if finding.oracle is Oracle.REFINEMENT or is_its_own:
        return finding
    # Code that is wrong only on another input has a fault of its own.
    options = QUICK if finding.input is None else QUICK.without_samples()
    sharing = (each for each in _other_back_ends(finding) if _shows(finding, _verdict_under(each, finding, options)))
    return replace(finding, also_on=[each.target.name for each in sharing])


def _other_back_ends(finding: Finding) -> Iterator[Setup]:
    setup = _own_setup(finding)
    level = level_flags(setup.flags)
    return (
        replace(setup, target=each, flags=(*without(each.flags, DEFAULT_LEVEL), *level))
        for each in BACK_ENDS.values()
        if not each.fallback and each.architecture != setup.back_end.architecture
    )


def _verdict_under(setup: Setup, finding: Finding, options: Options = QUICK) -> Verdict:
    if refusal := setup.refusal():
        return Verdict(Kind.UNSUPPORTED, refusal)
    return examine_one(setup, function_of(finding), options._replace(first=input_of(finding)))


def _shows(finding: Finding, verdict: Verdict) -> bool:
    """Each pipeline has its own names for its passes."""
    return same_fault(Verdict(finding.kind, symptom=finding.symptom), replace(verdict, pass_name=""))


def _explained(finding: Finding) -> Finding:
    setup = _own_setup(finding)
    explanation = explanation_of(finding, setup, QUICK_UNITS)
    finding = replace(finding, why=dict(explanation.rows()), listings=explanation.listings(finding))
    if in_c := c_reproducer_of(finding, setup):
        finding.impact = finding.impact.with_factors(Factor.C_REPRODUCER)
        finding.listings.append(Listing("case.c", "c", in_c.source))
        finding.listings.append(Listing(f"With clang {in_c.build.clang.version}", "console", c_session(in_c)))
    return finding


def _with_releases(finding: Finding) -> Finding:
    """It tries the newest release at hand, and then goes back to the first that lacks the fault."""
    seconds = _SECONDS_FOR_A_SLOWDOWN if finding.oracle is Oracle.REGRESSION else _SECONDS_FOR_RELEASES
    own, end = major_of(finding.llvm), cpu_seconds() + seconds
    # What a baseline lacks lies in the user's own build.
    at_hand = [] if finding.not_in_baseline else releases.at_hand()[::-1]
    for release in dict.fromkeys((*at_hand[:1], *(each for each in at_hand if each < own))):
        if release not in finding.history.by_release and cpu_seconds() < end:
            with suppress(ToolError):  # A broken copy of another release says nothing about this one.
                toolchain = releases.toolchain(str(release))
                tried = attempt(finding, toolchain)
                presence = Presence.UNKNOWN if tried.other_error else tried.outcome
                finding = replace(finding, other_releases=finding.other_releases | {toolchain.version: presence})
        if release < own and finding.history.by_release.get(release) is Presence.GOOD:
            break
    return finding.with_regression()
