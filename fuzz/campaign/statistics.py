"""A run's counts, and its summary as JSON."""

import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fuzz.campaign.batch import BatchResult
from fuzz.campaign.plan import Plan
from oracles.llvm.setup import REFERENCE
from oracles.verdict import VERDICTS
from triage.finding import Finding

_MAX_REASONS, _MAX_ERRORS = 200, 20


@dataclass
class Statistics:
    plan: Plan
    started: float = field(default_factory=time.monotonic)
    total: BatchResult = field(default_factory=BatchResult)
    stages: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    news: list[Finding] = field(default_factory=list)
    failures: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    error_count: int = 0
    waiting: int = 0
    stopped_early: bool = False

    @property
    def cases(self) -> int:
        return self.total.cases.total()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def verdicts(self) -> dict[str, int]:
        """On all of LLVM's targets together."""
        by_target = self._verdicts_by(1).values()
        return {kind: total for kind in VERDICTS if (total := sum(each.get(kind, 0) for each in by_target))}

    def add_stages(self, stages: Mapping[str, float]) -> None:
        for name, seconds in stages.items():
            self.stages[name] += seconds

    def add(self, result: BatchResult) -> None:
        total = self.total
        total.cases += result.cases
        total.instructions += result.instructions
        total.verdicts += result.verdicts
        total.proofs += result.proofs
        total.reasons = Counter(dict((total.reasons + result.reasons).most_common(_MAX_REASONS)))
        for target, seconds in result.seconds.items():
            total.seconds[target] = total.seconds.get(target, 0) + seconds
        self.failures["repeats"] += result.repeats.total()

    def add_error(self, message: str) -> None:
        self.error_count += 1
        self.errors = [*self.errors, message][:_MAX_ERRORS]

    def _verdicts_by(self, place: int, *, reference: bool = False) -> dict[str, dict[str, int]]:
        table: dict[str, Counter[str]] = defaultdict(Counter)
        for row, count in self.total.verdicts.items():
            if (row[1] == REFERENCE) == reference:
                table[row[place]][row[3]] += count
        return {name: {kind: counts[kind] for kind in VERDICTS if counts[kind]} for name, counts in table.items()}

    def summary(self) -> dict[str, Any]:
        """A batch's patterns go through a tool together, so their time is shared out by instructions."""
        total = self.total
        per_instruction = sum(total.seconds.values()) / (total.instructions.total() or 1)
        return {
            "cases": self.cases,
            "seed": self.plan.seed,
            "new_findings": len(self.news),
            "new_ids": [finding.id for finding in self.news],
            "llvm": [toolchain.version for toolchain in self.plan.toolchains],
            "seconds": round(self.elapsed, 1),
            "stopped_early": self.stopped_early,
            "verdicts": self._verdicts_by(1),
            "verdicts_by_llvm": self._verdicts_by(0),
            "verdicts_by_pattern": self._verdicts_by(2),
            "reference": self._verdicts_by(1, reference=True).get(REFERENCE, {}),
            "proofs": dict(total.proofs),
            "undecided": dict(total.reasons.most_common(10)),
            "failures": dict(self.failures),
            "pending": self.waiting,
            "errors": self.error_count,
            "cpu_by_stage": _rounded(self.stages),
            "cpu_by_target": _rounded(total.seconds),
            "cpu_by_pattern": _rounded({name: count * per_instruction for name, count in total.instructions.items()}),
        }


def _rounded(seconds: Mapping[str, float]) -> dict[str, float]:
    return {name: round(seconds[name], 2) for name in sorted(seconds, key=lambda name: -seconds[name])}
