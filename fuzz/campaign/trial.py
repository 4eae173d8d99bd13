"""Try cases in a worker, and sum up what happened as plain data: counts, failures and blocks reached."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from fuzz.campaign.backlog import sort_out
from fuzz.campaign.catalogue.watchlist import Harvest, Watchlist, harvest
from fuzz.generate.cases import Case
from oracles.compiler import batch_crashes
from oracles.cpu_time import Stage, stage
from oracles.failure import Failure, ModuleFailure
from oracles.llvm.toolchain import Toolchain
from oracles.pipeline import BatchVerdicts, run_oracles, run_reference
from oracles.setup import QUICK, Options, Setup
from oracles.targets.table import target_named
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.control_flow import has_loop
from reference.refinement.judgement import Kind
from triage.finding import Build
from triage.group.repeats import Known
from triage.store.pending import Pending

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
    # The sightings of known findings, by the finding's number and the build, and how many of them the baseline lacks.
    repeats: Counter[tuple[int, Build]] = field(default_factory=Counter)
    repeats_not_in_baseline: int = 0
    # How often a tool crashed on several functions together, and on none of them alone.
    batch_crashes: int = 0
    # A sentence for each of a patch's tests that got no verdict.
    not_judged: list[str] = field(default_factory=list)
    failures: list[Pending] = field(default_factory=list)
    # What each watched setup reached.
    harvests: list[Harvest] = field(default_factory=list)


class Trial:
    def __init__(self, watchlists: dict[Setup, Watchlist], baseline: Toolchain | None) -> None:
        self._watches = {setup: watchlist.watch(setup) for setup, watchlist in watchlists.items()}
        self._baseline = baseline
        self._result = BatchResult()
        self.failures: list[Failure] = []
        self.module_failures: list[ModuleFailure] = []

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Take the crashes of whole batches inside the block as failures too."""
        with batch_crashes.collected() as crashes:
            yield
        self._result.batch_crashes += len(crashes)
        self.module_failures += (replace(each, pattern="batch") for each in crashes)

    def watched(self, setup: Setup) -> Setup:
        return replace(setup, inject="", watch=self._watches.get(setup))

    def count(self, cases: Sequence[Case]) -> None:
        for case in cases:
            self._result.cases[case.pattern] += 1
            self._result.instructions[case.pattern] += case.function.size

    def run(
        self, setups: Sequence[Setup], cases: Sequence[Case], options: Options = QUICK, *, reference: bool = False
    ) -> BatchVerdicts:
        """The setups are one toolchain's. With `reference`, the reference optimizer is checked too."""
        functions = [case.function for case in cases]
        found = BatchVerdicts(seconds=self._result.seconds)
        if reference:
            run_reference(setups[0], functions, options, found)
        run_oracles([self.watched(setup) for setup in setups], functions, options, found)
        _count_verdicts(found, cases, setups[0].toolchain.version, self._result, with_proofs=options.effort.units > 0)
        for failure in found.failures:
            self.failures.append(replace(failure, pattern=cases[failure.case].pattern, baseline=self._baseline))
        return found

    def result(self, known: Sequence[Known]) -> BatchResult:
        with stage(Stage.TRIAGE):
            modules = [replace(failure, baseline=self._baseline) for failure in self.module_failures]
            repeats, not_in_baseline, entries = sort_out([*self.failures, *modules], known)
        self._result.repeats, self._result.repeats_not_in_baseline = repeats, not_in_baseline
        self._result.failures = entries
        self._result.harvests = [harvest(setup, watch) for setup, watch in self._watches.items() if watch]
        return self._result


def _count_verdicts(
    found: BatchVerdicts, cases: Sequence[Case], version: str, result: BatchResult, *, with_proofs: bool
) -> None:
    for target, verdicts in found.verdicts.items():
        tool = target_named(target).tool
        for number, verdict in verdicts.items():
            case = cases[number]
            result.verdicts[VerdictKey(version, target, case.pattern, verdict.kind)] += 1
            if verdict.is_undecided:
                result.reasons[f"{target}: {verdict.detail[:_REASON_LENGTH]}"] += 1
            asked_z3 = with_proofs and _needed_a_proof(tool, verdict, has_output=number in found.outputs)
            if asked_z3 and not has_loop(case.function):
                result.proofs[ProofCount.UNPROVED if verdict.is_undecided else ProofCount.PROVED] += 1


def _needed_a_proof(tool: Tool, verdict: Verdict, *, has_output: bool) -> bool:
    """Whether an optimizer changed the function, and no fault was found in the change."""
    if tool is Tool.LLC or verdict.unchanged or verdict.is_fault:
        return False
    return tool is Tool.REFERENCE or has_output or verdict.kind is Kind.UNKNOWN
