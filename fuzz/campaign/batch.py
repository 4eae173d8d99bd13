"""The task that makes cases and tries them. It returns counts and failures as plain data."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from fuzz.generate.cases import Case, Recipe, generate
from oracles.cpu_time import Stage, stage
from oracles.failure import Failure
from oracles.llvm.toolchain import Toolchain
from oracles.pipeline import BatchVerdicts, run_oracles, run_reference
from oracles.setup import QUICK, Setup
from oracles.targets.table import target_named
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.control_flow import has_loop
from reference.refinement.judgement import Kind
from triage.group.repeats import Cluster, Known, recognise
from triage.reduce.interestingness import baseline_lacks
from triage.store.pending import Pending

_CPU_SECONDS, _CPU_SECONDS_A_TRY = 20, 0.02
_REASON_LENGTH = 120


class VerdictKey(NamedTuple):
    """What verdicts are counted by."""

    llvm: str
    target: str
    pattern: str
    kind: Kind


class ProofCount(StrEnum):
    PROVED = "proved"
    UNPROVED = "unproved"


@dataclass
class BatchResult:
    # The cases and their instructions, by pattern.
    cases: Counter[str] = field(default_factory=Counter)
    instructions: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[VerdictKey] = field(default_factory=Counter)
    # Why verdicts were unknown or unsupported.
    reasons: Counter[str] = field(default_factory=Counter)
    proofs: Counter[ProofCount] = field(default_factory=Counter)
    # The CPU seconds of each target.
    seconds: dict[str, float] = field(default_factory=dict)
    # The sightings of known findings, by the finding's number and LLVM's version.
    repeats: Counter[tuple[int, str]] = field(default_factory=Counter)
    failures: list[Pending] = field(default_factory=list)


class Batch(NamedTuple):
    recipe: Recipe
    # There is one group of setups for each toolchain.
    setups: tuple[tuple[Setup, ...], ...]
    known: tuple[Known, ...] = ()
    baseline: Toolchain | None = None

    @property
    def cpu_limit(self) -> float:
        return _CPU_SECONDS + _CPU_SECONDS_A_TRY * self.recipe.count * sum(map(len, self.setups))

    def pieces(self) -> list["Batch"]:
        """The batch in quarters, in order to isolate a case that broke it."""
        first, end = self.recipe.first, self.recipe.first + self.recipe.count
        size = math.ceil(self.recipe.count / 4)
        starts = range(first, end, size)
        return [self._replace(recipe=self.recipe._replace(first=at, count=min(size, end - at))) for at in starts]

    def perform(self) -> BatchResult:
        with stage(Stage.GENERATION):
            cases = generate(self.recipe)
        functions, result = [case.function for case in cases], BatchResult()
        for case in cases:
            result.cases[case.pattern] += 1
            result.instructions[case.pattern] += case.function.size
        failures: list[Failure] = []
        for setups in self.setups:
            found = BatchVerdicts(seconds=result.seconds)
            if setups is self.setups[0]:
                run_reference(setups[0], functions, QUICK, found)
            run_oracles([replace(setup, inject="") for setup in setups], functions, QUICK, found)
            _count(found, cases, setups[0].toolchain.version, result)
            failures += [
                replace(failure, pattern=cases[failure.case].pattern, baseline=self.baseline)
                for failure in found.failures
            ]
        with stage(Stage.TRIAGE):
            self._sort_out(failures, result)
        return result

    def _sort_out(self, failures: list[Failure], result: BatchResult) -> None:
        """Count the repeats of known findings, and keep the smallest of each other kind of failure."""
        by_age: dict[bool, list[Failure]] = {False: [], True: []}
        for failure in sorted(failures, key=lambda failure: failure.function.size):
            by_age[baseline_lacks(failure)].append(failure)
        for not_in_baseline, group in by_age.items():
            unexplained = []
            repeats = recognise(group, self.known, not_in_baseline=not_in_baseline)
            for failure, repeat in zip(group, repeats, strict=True):
                if repeat:
                    result.repeats[repeat, failure.setup.toolchain.version] += 1
                else:
                    unexplained.append(failure)
            result.failures += _merged(unexplained, not_in_baseline=not_in_baseline)


def _merged(failures: list[Failure], *, not_in_baseline: bool) -> list[Pending]:
    """On one toolchain, failures count as one if they name the same cause, or come from one case on one target."""
    waiting: dict[object, Pending] = {}
    for failure in failures:
        setup, cluster = failure.setup, Cluster.of(failure, not_in_baseline=not_in_baseline)
        cause = cluster.label if cluster.named else (setup.target.name, failure.case)
        key = (cause, setup.toolchain)
        if key in waiting:
            waiting[key].hits += 1
        else:
            waiting[key] = Pending(failure, cluster)
    return list(waiting.values())


def _count(found: BatchVerdicts, cases: list[Case], version: str, result: BatchResult) -> None:
    for target, verdicts in found.verdicts.items():
        tool = target_named(target).tool
        for number, verdict in verdicts.items():
            case = cases[number]
            result.verdicts[VerdictKey(version, target, case.pattern, verdict.kind)] += 1
            if verdict.is_undecided:
                result.reasons[f"{target}: {verdict.detail[:_REASON_LENGTH]}"] += 1
            if _needed_a_proof(tool, verdict, has_output=number in found.outputs) and not has_loop(case.function):
                result.proofs[ProofCount.UNPROVED if verdict.is_undecided else ProofCount.PROVED] += 1


def _needed_a_proof(tool: Tool, verdict: Verdict, *, has_output: bool) -> bool:
    """Whether an optimizer changed the function, and no fault was found in the change."""
    if tool is Tool.LLC or verdict.unchanged or verdict.is_fault:
        return False
    return tool is Tool.REFERENCE or has_output or verdict.kind is Kind.UNKNOWN
