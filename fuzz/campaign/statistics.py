"""A run's counts, and its summary as JSON."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fuzz.campaign.audit import Audit
from fuzz.campaign.catalogue.shelves import BlockCount, FocusReach
from fuzz.campaign.gate import Gate
from fuzz.campaign.plan import Plan
from fuzz.campaign.trial import BatchResult, VerdictKey
from oracles.cpu_time import Stage
from oracles.symptom import UNDECIDED
from oracles.targets.opt import REFERENCE
from reference.refinement.judgement import Kind
from triage.finding import Finding

_MAX_REASONS, _MAX_ERRORS = 200, 20


@dataclass
class Statistics:
    plan: Plan
    started: float = field(default_factory=time.monotonic)
    total: BatchResult = field(default_factory=BatchResult)
    stages: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    new_findings: list[Finding] = field(default_factory=list)
    # The failures that gave no new finding, by what became of them.
    failures: Counter[str] = field(default_factory=Counter)
    errors: list[str] = field(default_factory=list)
    error_count: int = 0
    # Some error cost cases, and not just the reduction of a failure that stays stored.
    lost_cases: bool = False
    waiting: int = 0
    stopped_early: bool = False
    # The message of the error that ended the run, if one did.
    fatal_error: str = ""
    audit: Audit = field(default_factory=Audit)
    blocks_reached: int = 0
    # These two are filled in when the run ends.
    blocks: list[BlockCount] = field(default_factory=list)
    focus: list[FocusReach] = field(default_factory=list)

    @property
    def cases(self) -> int:
        return self.total.cases.total()

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def verdicts(self) -> dict[Kind, int]:
        """The counts on all of LLVM's targets together."""
        return self._verdicts_by(lambda _: "all").get("all", {})

    @cached_property
    def gate(self) -> Gate:
        return Gate(self.plan)

    @property
    def never_judged(self) -> list[str]:
        """Each target and version that the run was for, and on which every verdict is unknown or unsupported."""
        judged = {(key.target, key.llvm) for key in self.total.verdicts if key.kind not in UNDECIDED}
        asked = dict.fromkeys((setup.target.name, setup.toolchain.version) for setup in self.plan.main_setups())
        return [f"{target} of LLVM {version}" for target, version in asked if (target, version) not in judged]

    @property
    def why_nothing_was_tested(self) -> str:
        """Empty if LLVM was tested, or if the run was only asked to reduce what was pending."""
        if not self.plan.tries_cases or set(self.verdicts) - {Kind.HANG, Kind.UNSUPPORTED}:
            return ""
        if self.cases:
            return "every case hung or was unsupported"
        if self.error_count:
            return f"foldfuzz broke on every case, first with {self.errors[0]}"
        return "no worker finished a batch before the run ended"

    @property
    def entered_the_focus(self) -> bool:
        return any(len(function.reached) for each in self.focus for function in each.functions)

    def add_stages(self, stages: Mapping[Stage, float]) -> None:
        for name, seconds in stages.items():
            self.stages[name] += seconds

    def add(self, result: BatchResult, *, are_seeds: bool = False) -> None:
        """Seeds that are tried as they are do not count as cases, so that `--cases` is exact."""
        self.failures["repeats"] += result.repeats.total()
        if result.batch_crashes:
            self.failures["crashes of a whole batch"] += result.batch_crashes
        if are_seeds:
            return
        total = self.total
        total.cases += result.cases
        total.instructions += result.instructions
        total.verdicts += result.verdicts
        total.proofs += result.proofs
        total.reasons = Counter(dict((total.reasons + result.reasons).most_common(_MAX_REASONS)))
        for target, seconds in result.seconds.items():
            total.seconds[target] = total.seconds.get(target, 0) + seconds

    def add_error(self, message: str, *, lost_cases: bool) -> None:
        self.lost_cases |= lost_cases
        self.error_count += 1
        self.errors = [*self.errors, message][:_MAX_ERRORS]

    def _verdicts_by(
        self, heading: Callable[[VerdictKey], str], *, reference: bool = False
    ) -> dict[str, dict[Kind, int]]:
        """The count of each kind under each heading, either for LLVM or for the reference optimizer."""
        table: dict[str, Counter[Kind]] = defaultdict(Counter)
        for key, count in self.total.verdicts.items():
            if (key.target == REFERENCE.name) == reference:
                table[heading(key)][key.kind] += count
        return {name: {kind: counts[kind] for kind in Kind if counts[kind]} for name, counts in table.items()}

    def summary(self) -> dict[str, Any]:
        """A batch's patterns go through a tool together, so their time is shared out by instructions."""
        total = self.total
        per_instruction = sum(total.seconds.values()) / (total.instructions.total() or 1)
        return {
            "cases": self.cases,
            "seed": self.plan.seed,
            "new_findings": len(self.new_findings),
            "new_ids": [finding.id for finding in self.new_findings],
            "llvm": [toolchain.version for toolchain in self.plan.toolchains],
            "seconds": round(self.elapsed, 1),
            "stopped_early": self.stopped_early,
            "verdicts": self._verdicts_by(lambda key: key.target),
            "verdicts_by_llvm": self._verdicts_by(lambda key: key.llvm),
            "verdicts_by_pattern": self._verdicts_by(lambda key: key.pattern),
            "reference": self._verdicts_by(lambda key: key.target, reference=True).get(REFERENCE.name, {}),
            "proofs": dict(total.proofs),
            "undecided": dict(total.reasons.most_common(10)),
            "failures": dict(self.failures),
            "pending": self.waiting,
            "gate": self.gate.as_json(),
            "errors": self.error_count,
            "audit": self.audit.as_json(),
            "seeds": self.plan.seeds.counts(len(self.plan.usable_seeds)),
            "blocks": [each._asdict() for each in self.blocks],
            "reach": [{**row.as_json(), "llvm": each.llvm} for each in self.focus for row in each.functions],
            "not_in_build": [{**row._asdict(), "llvm": each.llvm} for each in self.focus for row in each.absent],
            "cpu_by_stage": _rounded(self.stages),
            "cpu_by_target": _rounded(total.seconds),
            "cpu_by_pattern": _rounded({name: count * per_instruction for name, count in total.instructions.items()}),
        }


def _rounded(seconds: Mapping[str, float]) -> dict[str, float]:
    return {name: round(seconds[name], 2) for name in sorted(seconds, key=lambda name: -seconds[name])}
