"""Try a stored finding again, on its own toolchain or on others."""

import shlex
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from oracles.errors import ToolError
from oracles.execution import IN_THE_CALL
from oracles.llvm import releases
from oracles.llvm.batch import refusal_of
from oracles.llvm.portability import respelled
from oracles.llvm.setup import REFERENCE, THOROUGH, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.registry import examine_one
from reference.ir.function import Function
from reference.ir.values import Input
from reference.syntax.parser import parse_input, parse_module
from triage.finding import Finding

_OUTCOMES = ("bad", "good", "unknown")


class Attempt(NamedTuple):
    """`outcome` is `bad`, `good` or `unknown`."""

    outcome: str
    verdict: str
    detail: str
    llvm: str


def function_of(finding: Finding) -> Function:
    return parse_module(finding.ir).functions["f"]


def input_of(finding: Finding) -> Input | None:
    return None if finding.input is None else parse_input(finding.input, function_of(finding))


def setup_of(finding: Finding, toolchain: Toolchain) -> Setup:
    target = REFERENCE if finding.culprit == REFERENCE else finding.target
    older = releases.toolchain(finding.older) if finding.older else None
    return Setup(toolchain, target, tuple(shlex.split(finding.flags)), finding.oracle, older, finding.inject)


def attempt(finding: Finding, toolchain: Toolchain) -> Attempt:
    setup = setup_of(finding, toolchain)
    if setup.target != REFERENCE and (refusal := refusal_of(tuple(setup.command))):
        return Attempt("unknown", "unsupported", refusal, toolchain.version)
    function = respelled(function_of(finding), toolchain.dialect)
    options = THOROUGH._replace(first=input_of(finding))
    verdict = examine_one(setup, function, options)
    missed = finding.kind == "missed-fold"
    if missed and not verdict.is_fault:
        # These oracles are silent about a function that the toolchain cannot take.
        plain = Setup(toolchain, setup.target, setup.flags, "refinement" if setup.target == "opt" else "execution")
        taken = examine_one(plain, function, options)
        verdict = taken if taken.kind in ("unsupported", "crash", "hang") else verdict
    compiled = verdict.detail.startswith("it compiles") or verdict.detail.startswith("opt emits")
    broke, breaks = (kind in ("crash", "hang") for kind in (finding.kind, verdict.kind))
    traps_instead = verdict.symptom == "trap" and finding.symptom not in ("trap", IN_THE_CALL)
    if not broke and (breaks or traps_instead):
        outcome = "unknown"  # A crash, a hang or a trap hides whether the result is still wrong.
    elif verdict.is_fault:
        outcome = "bad" if broke == breaks else "good"
    else:
        # Only running the code shows that a miscompile is gone, but compiling shows it of a crash.
        outcome = "good" if verdict.kind in ("correct", "tested") or (broke and compiled) else "unknown"
    return Attempt(outcome, verdict.kind, verdict.detail, toolchain.version)


Build = dict[str, Any]


def bisect(finding: Finding, names: Sequence[str], tell: Callable[[str, Attempt], None]) -> list[Build]:
    """Every toolchain is tried, since faults come and go."""
    builds = []
    for name in names or map(str, releases.RELEASES):
        try:
            toolchain = releases.toolchain(name)
        except ToolError as error:
            if names:
                raise
            release, tried = int(name), Attempt("unknown", "unknown", str(error), name)
        else:
            name, release, tried = toolchain.name, toolchain.major, attempt(finding, toolchain)
        tell(name, tried)
        builds.append({"name": name, "release": release, **tried._asdict()})
    return builds


def bisection_of(builds: list[Build], earlier: dict[str, Any] | None = None) -> dict[str, Any]:
    """A release is bad if any build of it is. What was found `earlier` stays, for builds not tried again."""
    latest = {build["name"]: build for build in (*(earlier["builds"] if earlier else ()), *builds)}
    outcomes: dict[int, str] = {}
    for build in sorted(latest.values(), key=lambda build: (build["release"], _OUTCOMES.index(build["outcome"]))):
        outcomes.setdefault(build["release"], build["outcome"])
    lists = {word: [release for release, outcome in outcomes.items() if outcome == word] for word in _OUTCOMES}
    return {**lists, "builds": list(latest.values())}
