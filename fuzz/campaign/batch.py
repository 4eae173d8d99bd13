"""The task that makes cases and tries them. It returns counts and failures as plain data."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fuzz.generate.cases import Case, Recipe, generate
from oracles.cpu_time import stage
from oracles.llvm.setup import QUICK, REFERENCE, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.pipeline import BatchVerdicts, Failure, run_oracles, run_reference
from reference.ir.control_flow import has_loop
from triage.group.repeats import Known, recognise
from triage.group.signature import route, signature_of_symptom
from triage.investigate import Unreduced
from triage.reduce.interestingness import lacks
from triage.store.pending import Pending

_CPU_SECONDS, _CPU_SECONDS_A_TRY = 20, 0.02


@dataclass
class BatchResult:
    """`verdicts` counts (LLVM version, target, pattern, verdict), and `repeats` (finding, LLVM version)."""

    cases: Counter[str] = field(default_factory=Counter)
    instructions: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[tuple[str, str, str, str]] = field(default_factory=Counter)
    reasons: Counter[str] = field(default_factory=Counter)
    proofs: Counter[str] = field(default_factory=Counter)
    seconds: dict[str, float] = field(default_factory=dict)
    repeats: Counter[tuple[int, str]] = field(default_factory=Counter)
    failures: list[Pending] = field(default_factory=list)


class Batch(NamedTuple):
    recipe: Recipe
    setups: tuple[tuple[Setup, ...], ...]
    known: tuple[Known, ...] = ()
    baseline: Toolchain | None = None

    @property
    def cpu_limit(self) -> float:
        return _CPU_SECONDS + _CPU_SECONDS_A_TRY * self.recipe.count * sum(map(len, self.setups))

    def pieces(self) -> list["Batch"]:
        """To corner the case that broke it."""
        first, end = self.recipe.first, self.recipe.first + self.recipe.count
        size = -(-self.recipe.count // 4)
        starts = range(first, end, size)
        return [self._replace(recipe=self.recipe._replace(first=at, count=min(size, end - at))) for at in starts]

    def perform(self) -> BatchResult:
        with stage("generation"):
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
            failures += found.failures
        with stage("triage", whole=True):
            self._sort_out(failures, cases, result)
        return result

    def _sort_out(self, failures: list[Failure], cases: list[Case], result: BatchResult) -> None:
        waiting: dict[object, Pending] = {}
        failures = sorted(failures, key=lambda failure: failure.function.size)
        lacking = [lacks(self.baseline, failure) for failure in failures]
        for introduced in (False, True):
            alike = [failure for failure, flag in zip(failures, lacking, strict=True) if flag == introduced]
            for failure, repeat in zip(alike, recognise(alike, self.known, introduced=introduced), strict=True):
                setup, function, verdict, case = failure
                named = signature_of_symptom(setup, verdict)
                if repeat:
                    result.repeats[repeat, setup.toolchain.version] += 1
                elif (slot := (named or (setup.target, case), setup.toolchain, introduced)) in waiting:
                    waiting[slot].hits += 1
                else:
                    unreduced = Unreduced(setup, function, verdict.failing_input, cases[case].pattern, self.baseline)
                    look = named or f"{route(setup)}|{setup.oracle}|{verdict.symptom}"
                    waiting[slot] = Pending(unreduced, f"{verdict.kind}|{look}|{introduced}", bool(named))
        result.failures = list(waiting.values())


def _count(found: BatchVerdicts, cases: list[Case], version: str, result: BatchResult) -> None:
    for target, verdicts in found.verdicts.items():
        for number, verdict in verdicts.items():
            pattern, function = cases[number]
            result.verdicts[version, target, pattern, verdict.kind] += 1
            if verdict.kind in ("unknown", "unsupported"):
                result.reasons[f"{target}: {verdict.detail[:120]}"] += 1
            changed = verdict.detail != "unchanged" and (
                target == REFERENCE or number in found.outputs or verdict.kind == "unknown"
            )
            if target in ("opt", REFERENCE) and changed and not verdict.is_fault and not has_loop(function):
                result.proofs["unproved" if verdict.kind in ("unknown", "unsupported") else "proved"] += 1
