"""A run's counts, and its summary as JSON."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from fuzz.campaign.budget import Budget
from fuzz.campaign.checks import Checks
from fuzz.campaign.coverage import BlockCount
from fuzz.campaign.focus.aim import FocusReach
from fuzz.campaign.gate import Gate
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Routes
from fuzz.campaign.trial import Tried, VerdictKey
from fuzz.patches.patch import Changed
from fuzz.seeds.files import Use
from oracles.cpu_time import Stage
from oracles.symptom import UNDECIDED
from oracles.targets.opt import REFERENCE
from reference.refinement.judgement import Kind
from triage.commands.options import ExitCode
from triage.finding import Finding

_MAX_REASONS, _MAX_ERRORS = 200, 20


@dataclass
class Yield:
    """What a source or a mutator has cost and found. A source's CPU includes reducing its failures."""

    cases: int = 0
    cpu_seconds: float = 0
    new_blocks: int = 0
    findings: int = 0


@dataclass
class Statistics:
    request: Request
    routes: Routes
    budget: Budget
    total: Tried = field(default_factory=Tried)
    sources: defaultdict[str, Yield] = field(default_factory=lambda: defaultdict(Yield))
    mutators: defaultdict[str, Yield] = field(default_factory=lambda: defaultdict(Yield))
    pattern_seconds: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    seed_uses: Counter[Use] = field(default_factory=Counter)
    # The seed files that have been read, and all that the run may read.
    seed_files: tuple[int, int] = (0, 0)
    stages: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    new_findings: list[Finding] = field(default_factory=list)
    # For each of those, the CPU from its failure to its row.
    seconds_to_rows: list[float] = field(default_factory=list)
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
    not_followed_up: int = 0
    # The failures that resembled a finding and still had to be reduced, and those of them that had another cause.
    audit: Counter[str] = field(default_factory=lambda: Counter(audited=0, other_cause=0))
    blocks_reached: int = 0
    # These two are filled in when the run ends.
    blocks: list[BlockCount] = field(default_factory=list)
    focus: list[FocusReach] = field(default_factory=list)

    @property
    def cases(self) -> int:
        return self.total.cases.total()

    @property
    def verdicts(self) -> dict[Kind, int]:
        """The counts on all of LLVM's targets together."""
        return self._verdicts_by(lambda _: "all").get("all", {})

    @cached_property
    def gate(self) -> Gate:
        return Gate(self.request)

    @cached_property
    def checks(self) -> Checks:
        return Checks(self.request)

    @property
    def never_judged(self) -> list[str]:
        """Each target and version that the run was for, and on which every verdict is unknown or unsupported."""
        judged = {(key.target, key.llvm) for key in self.total.verdicts if key.kind not in UNDECIDED}
        # What both builds compile alike needs no verdict.
        compared = (x for x in self.total.compared if self.total.judged[x] or not self.total.differing[x])
        judged.update((target, version) for version, target in compared)
        setups = (setup for setup in self.routes.main_setups if setup.target.judges_values)
        asked = dict.fromkeys((setup.target.name, setup.toolchain.version) for setup in setups)
        return [f"{target} of LLVM {version}" for target, version in asked if (target, version) not in judged]

    @property
    def why_nothing_was_tested(self) -> str:
        """Empty if LLVM was tested, or if the run was only asked to reduce what was pending."""
        if not self.request.limits.allows_cases or set(self.verdicts) - {Kind.HANG, Kind.UNSUPPORTED}:
            return ""
        if self.new_findings and not self.cases:  # Seeds that are tried as they are do not count as cases.
            return ""
        if self.cases:
            return "every case hung or was unsupported"
        if self.error_count:
            return f"foldfuzz broke on every case, first with {self.errors[0]}"
        return "no worker finished a batch before the run ended"

    @property
    def why_the_gate_is_void(self) -> str:
        """Why a run that saw no new fault says nothing at all, if that is so."""
        if self.fatal_error:
            return self.fatal_error
        if not self.request.limits.allows_cases:
            return "nothing was tested: a gate needs some time and some cases"
        if cause := self.why_nothing_was_tested:
            return f"nothing was tested: {cause}"
        if self.lost_cases:
            return f"foldfuzz broke on some cases, first with {self.errors[0]}"
        if self._missed_the_focus:
            return (
                "no case was seen to enter the focus; run longer, give tests that reach it, or use a build with symbols"
            )
        return ""

    @property
    def exit_code(self) -> ExitCode:
        """That of a gate. It passes only if what was asked for was tested, and every failure is shown to be old."""
        if self.gate.new_faults and not self.fatal_error:
            return ExitCode.FAULT
        if self.why_the_gate_is_void:
            return ExitCode.USAGE
        return ExitCode.UNDECIDED if self.gate.doubts else ExitCode.CLEAN

    @property
    def _missed_the_focus(self) -> bool:
        """Two builds can be compared even where nothing shows which code ran, and that is only a doubt."""
        if not self.request.focus or self._shows_the_patch or any(each.is_entered for each in self.focus):
            return False
        is_shown = any(change.has_run is False for each in self.focus for change in each.changes)
        return is_shown or not self.request.compares_builds

    @property
    def _shows_the_patch(self) -> bool:
        """Whether some output changed, in builds that only the patch sets apart."""
        request = self.request
        return bool(self.total.differing) and not (
            request.baseline_is_of_another_version or request.baseline_is_the_same
        )

    def changes_not_seen_to_run(self) -> Iterator[str]:
        """A sentence for each. Ask once the run has ended."""
        has_run: dict[Changed, bool | None] = dict.fromkeys(self.request.focus.changed)
        has_run.update((change.changed, change.has_run) for each in self.focus for change in each.changes)
        for changed, answer in has_run.items():
            what = f"{changed.name} of {changed.file}" if changed.name else f"the change in {changed.file}"
            if answer is False:
                yield f"no case ran {what}"
            elif answer is None and not self._shows_the_patch:
                yield f"no case is seen to run {what}: the build has no symbol or line for it"

    def add_stages(self, stages: Mapping[Stage, float]) -> None:
        for name, seconds in stages.items():
            self.stages[name] += seconds
            self.budget.workers_cpu += seconds

    def yields(self, source: str, mutators: Iterable[str]) -> list[Yield]:
        """Those that a case of this lineage counts for."""
        return [self.sources[source], *(self.mutators[name] for name in set(mutators))]

    def add(self, source: str, tried: Tried, seconds: float, *, are_cases: bool) -> None:
        self.failures["repeats"] += tried.repeats.total()
        if tried.batch_crashes:
            self.failures["crashes of a whole batch"] += tried.batch_crashes
        self.sources[source].cpu_seconds += seconds
        total = self.total
        total.proofs += tried.proofs
        total.missed_folds |= tried.missed_folds
        total.compared += tried.compared
        total.differing += tried.differing
        total.judged += tried.judged
        if not are_cases:
            return
        self.sources[source].cases += tried.cases.total()
        for name, count in tried.by_mutator.items():
            self.mutators[name].cases += count
        for pattern, count in tried.cases.items():
            self.pattern_seconds[pattern] += seconds * count / tried.cases.total()
        total.cases += tried.cases
        total.verdicts += tried.verdicts
        total.reasons = Counter(dict((total.reasons + tried.reasons).most_common(_MAX_REASONS)))
        for target, own in tried.seconds.items():
            total.seconds[target] = total.seconds.get(target, 0) + own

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
        total, skipped = self.total, {use.value: n for use, n in self.seed_uses.items() if use is not Use.SEED}
        return {
            "cases": self.cases,
            "seed": self.request.seed,
            "new_findings": len(self.new_findings),
            "new_ids": [finding.id for finding in self.new_findings],
            "cpu_seconds_to_rows": [round(each, 2) for each in self.seconds_to_rows],
            "llvm": [toolchain.version for toolchain in self.request.toolchains],
            "seconds": round(self.budget.elapsed, 1),
            "cpu_seconds": round(self.budget.cpu_seconds, 1),
            "stopped_early": self.stopped_early,
            "verdicts": self._verdicts_by(lambda key: key.target),
            "verdicts_by_llvm": self._verdicts_by(lambda key: key.llvm),
            "verdicts_by_pattern": self._verdicts_by(lambda key: key.pattern),
            "reference": self._verdicts_by(lambda key: key.target, reference=True).get(REFERENCE.name, {}),
            "proofs": dict(total.proofs),
            "undecided": dict(total.reasons.most_common(10)),
            "failures": dict(self.failures),
            "pending": self.waiting,
            "not_followed_up": self.not_followed_up,
            "gate": self.gate.as_json(),
            "errors": self.error_count,
            "audit": dict(self.audit),
            "seeds": {"used": self.seed_uses[Use.SEED], "skipped": skipped},
            "sources": _listed(self.sources),
            "mutators": [{key: row[key] for key in row if key != "cpu_seconds"} for row in _listed(self.mutators)],
            "blocks": [each._asdict() for each in self.blocks],
            "reach": [{**row.as_json(), "llvm": each.llvm} for each in self.focus for row in each.functions],
            "not_in_build": [
                {"file": x.file, "name": x.name, "llvm": each.llvm} for each in self.focus for x in each.absent
            ],
            "cpu_by_stage": _rounded(self.stages),
            "cpu_by_target": _rounded(total.seconds),
            "cpu_by_pattern": _rounded(self.pattern_seconds),
        }


def _listed(yields: Mapping[str, Yield]) -> list[dict[str, object]]:
    ordered = sorted(yields.items(), key=lambda pair: (-pair[1].cpu_seconds, -pair[1].cases))
    return [{"name": name, **asdict(each), "cpu_seconds": round(each.cpu_seconds, 2)} for name, each in ordered]


def _rounded(seconds: Mapping[str, float]) -> dict[str, float]:
    return {name: round(seconds[name], 2) for name in sorted(seconds, key=lambda name: -seconds[name])}
