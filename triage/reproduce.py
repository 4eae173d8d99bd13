"""Try a stored finding again, on its own toolchain or on others."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from oracles.compiler.portability import respelled
from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.llvm.toolchain import Toolchain
from oracles.llvm.versions import RELEASES
from oracles.missed.search import is_folded
from oracles.missed.sinking import has_shorter_loop
from oracles.modules.examine import examine_module
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH, Setup
from oracles.targets.opt import REFERENCE
from oracles.targets.table import TARGETS
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from triage.case import function_of, input_of
from triage.finding import Culprit, Finding
from triage.history import Presence, Tried


class Attempt(NamedTuple):
    """The names of the fields are keys of the JSON output and of a stored bisection."""

    outcome: Presence
    verdict: Kind
    detail: str
    llvm: str
    # The tool broke down here too, but not with the finding's message.
    other_error: bool = False


def setup_of(finding: Finding, toolchain: Toolchain) -> Setup:
    target = REFERENCE if finding.culprit is Culprit.REFERENCE else TARGETS[finding.target]
    older = releases.toolchain(finding.older) if finding.older else None
    return Setup(toolchain, target, tuple(shlex.split(finding.flags)), finding.oracle, older, finding.inject)


def attempt(finding: Finding, toolchain: Toolchain) -> Attempt:
    setup = setup_of(finding, toolchain)
    if refusal := setup.refusal():
        return Attempt(Presence.UNKNOWN, Kind.UNSUPPORTED, refusal, toolchain.version)
    if finding.oracle.takes_modules:
        return _attempt_of(finding, examine_module(setup, finding.ir), toolchain)
    function = respelled(function_of(finding), toolchain.dialect)
    options = THOROUGH._replace(first=input_of(finding))
    verdict = examine_one(setup, function, options)
    if finding.kind is Kind.MISSED_FOLD and not verdict.is_fault:
        # The oracles for missed folds say nothing about a function that the toolchain cannot take.
        plain = examine_one(correctness_setup(toolchain, setup.target.name, setup.flags), function, options)
        if plain.kind is Kind.UNSUPPORTED or plain.is_breakdown:
            verdict = plain
        elif verdict.passed and not _is_better(finding, setup, function):
            verdict = Verdict(Kind.UNKNOWN, "the better form gains nothing here, but the code is no better either")
    return _attempt_of(finding, verdict, toolchain)


def _is_better(finding: Finding, setup: Setup, function: Function) -> bool:
    """For a missed fold that its oracle no longer reports."""
    if finding.oracle is Oracle.SINKING:
        return has_shorter_loop(setup, function, int(finding.evidence["loop_length"]), THOROUGH)
    return finding.oracle is not Oracle.SEARCH or is_folded(setup, function, THOROUGH)


def _attempt_of(finding: Finding, verdict: Verdict, toolchain: Toolchain) -> Attempt:
    other_error = finding.symptom.has_message and verdict.is_breakdown and verdict.symptom != finding.symptom
    return Attempt(_presence(finding, verdict), verdict.kind, verdict.detail, toolchain.version, other_error)


def _presence(finding: Finding, verdict: Verdict) -> Presence:
    if finding.is_breakdown:
        if verdict.is_breakdown:
            return Presence.BAD
        # A crash is gone as soon as the tool finishes, even if its output is wrong or cannot be judged.
        tool_finished = verdict.passed or verdict.is_fault or verdict.not_run or verdict.unreadable_output
        return Presence.GOOD if tool_finished else Presence.UNKNOWN
    # A crash, a hang or a new trap hides whether the result is still wrong.
    traps_instead = verdict.symptom.traps and not (finding.symptom.traps or finding.symptom.in_call)
    if verdict.is_breakdown or traps_instead or verdict.is_undecided:
        return Presence.UNKNOWN
    return Presence.BAD if verdict.is_fault else Presence.GOOD


def tried_on(name: str, release: int, tried: Attempt) -> Tried:
    return {"name": name, "release": release, **tried._asdict()}


def bisect(
    finding: Finding, names: Sequence[str], tell: Callable[[str, Attempt], None], *, anew: bool = True
) -> list[Tried]:
    """Try the named toolchains, or else every release. All are tried, since faults come and go.

    Unless it is `anew`, the releases that a stored bisection has judged are left out.
    """
    stored = finding.bisection["builds"] if finding.bisection and not anew else []
    judged = {each["name"] for each in stored if each["name"].isdecimal() and each["outcome"] != Presence.UNKNOWN}
    builds = []
    for name in (each for each in names or map(str, RELEASES) if each not in judged):
        try:
            toolchain = releases.toolchain(name)
        except ToolError as error:
            if names:
                raise
            release, tried = int(name), Attempt(Presence.UNKNOWN, Kind.UNKNOWN, str(error), name)
        else:
            name, release, tried = toolchain.name, toolchain.major, attempt(finding, toolchain)
        tell(name, tried)
        builds.append(tried_on(name, release, tried))
    return builds
