"""What is worked out after a row is stored: other targets, the default pipeline, releases, C and the explanation."""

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
from oracles.setup import QUICK, Setup
from oracles.targets.flags import DEFAULT_LEVEL, option_of, without
from oracles.targets.table import BACK_ENDS
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.refinement.judgement import Aspect, Kind
from triage.case import Case, function_of, input_of
from triage.comparison import same_fault
from triage.describe.title import title_of
from triage.describe.weighing import default_pipeline
from triage.finding import Culprit, Finding, Listing, Stage
from triage.history import Presence
from triage.impact import Caveat, Factor
from triage.investigate import investigate
from triage.output.explanation import c_reproducer_of, explanation_of
from triage.output.export.draft import c_session
from triage.reproduce import attempt, setup_of

# No further release is tried after this much CPU, which a single hang uses up.
_SECONDS_FOR_RELEASES = 2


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
        done = _explained(_measured(done))
    return FollowedUp(_with_releases(done), reproducers)


def _own_setup(finding: Finding) -> Setup:
    return setup_of(finding, releases.toolchain(finding.toolchain))


def _triaged_again(old: Finding) -> FollowedUp:
    """A case that a person has acted on stays as they saw it."""
    outcome = investigate(Failure(_own_setup(old), function_of(old), Verdict(old.kind), stored_input=input_of(old)))
    new = outcome.finding
    if not new or new.is_held_back:
        return FollowedUp(
            replace(old, impact=old.impact._replace(caveats=old.impact.caveats | {Caveat.NOT_SEEN_AGAIN}))
        )
    if old.is_untouched:
        kept = ("id", "stage", "pattern", "original", "origin", "other_releases", "seen_on")
        return FollowedUp(replace(new, **{name: getattr(old, name) for name in kept}), outcome.reproducers)
    about_the_cause = ("cause", "cure", "cure_is_enough", "frames", "suspects")
    return FollowedUp(replace(old, **{name: getattr(new, name) for name in about_the_cause}), outcome.reproducers)


def _measured(finding: Finding) -> Finding:
    setup, case = _own_setup(finding), Case.of(finding)
    if Factor.DEFAULT_PIPELINE not in finding.impact.factors:
        verdict = _verdict_under(correctness_setup(setup.toolchain, *default_pipeline(case)), finding)
        if _shows(finding, verdict):
            finding = replace(finding, impact=finding.impact.with_factors(Factor.DEFAULT_PIPELINE))
        if verdict.symptom.aspect is Aspect.VALUE and Factor.POISON in finding.impact.factors:
            finding = replace(finding, impact=finding.impact.with_factors(Factor.WRONG_VALUE))
            finding.title = title_of(Case.of(finding)) if finding.is_untouched else finding.title
    if finding.oracle is not Oracle.EXECUTION or finding.symptom.names_its_cause:
        return finding
    level = [flag for flag in setup.flags if option_of(flag) == "O"]
    others = (
        correctness_setup(setup.toolchain, each.name, (*without(each.flags, DEFAULT_LEVEL), *level))
        for each in BACK_ENDS.values()
        if not each.fallback and each.architecture != setup.back_end.architecture
    )
    return replace(finding, also_on=[x.target.name for x in others if _shows(finding, _verdict_under(x, finding))])


def _verdict_under(setup: Setup, finding: Finding) -> Verdict:
    if refusal := setup.refusal():
        return Verdict(Kind.UNSUPPORTED, refusal)
    return examine_one(setup, function_of(finding), QUICK._replace(first=input_of(finding)))


def _shows(finding: Finding, verdict: Verdict) -> bool:
    """Each pipeline has its own names for its passes."""
    return same_fault(Verdict(finding.kind, symptom=finding.symptom), replace(verdict, pass_name=""))


def _explained(finding: Finding) -> Finding:
    setup = _own_setup(finding)
    explanation = explanation_of(finding, setup)
    finding = replace(finding, why=dict(explanation.rows()), listings=explanation.listings(finding))
    if in_c := c_reproducer_of(finding, setup):
        finding.impact = finding.impact.with_factors(Factor.C_REPRODUCER)
        finding.listings.append(Listing("case.c", "c", in_c.source))
        finding.listings.append(Listing(f"With clang {in_c.build.clang.version}", "console", c_session(in_c)))
    return finding


def _with_releases(finding: Finding) -> Finding:
    """It goes back through the releases at hand, to the first that lacks the fault."""
    own, end = major_of(finding.llvm), cpu_seconds() + _SECONDS_FOR_RELEASES
    tried = dict(finding.other_releases)
    for release in reversed(releases.at_hand()) if not finding.not_in_baseline else ():
        presence = finding.history.by_release.get(release)
        if release < own and not presence:
            with suppress(ToolError):  # A broken copy of another release says nothing about this one.
                toolchain = releases.toolchain(str(release))
                presence = tried[toolchain.version] = attempt(finding, toolchain).outcome
        if (release < own and presence is Presence.GOOD) or cpu_seconds() > end:
            break
    return replace(finding, other_releases=tried).with_regression()
