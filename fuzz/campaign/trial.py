"""Try cases in a worker, and sum up what happened as plain data: counts, failures and blocks reached."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import NamedTuple

from fuzz.campaign import differences
from fuzz.campaign.backlog import sort_out
from fuzz.campaign.costly_cases import worth_judging
from fuzz.campaign.module_cases import ModuleCases
from fuzz.campaign.mutants import MutantPlan, MutantResult, try_mutants
from fuzz.campaign.watchlist import Harvest, Watchlist, harvest
from fuzz.generate.mutators.variants import Case
from oracles.compiler import batch_crashes
from oracles.cpu_time import Stage, cpu_seconds, stage
from oracles.differential.judge import judge_all
from oracles.failure import AnyFailure, Failure, Lineage
from oracles.llvm.toolchain import Toolchain
from oracles.modules.examine import SURVIVED, try_module
from oracles.oracle import Oracle
from oracles.pipeline import BatchVerdicts, run_oracles, run_reference
from oracles.setup import QUICK, Options, Setup
from oracles.targets.table import target_named
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from triage.finding import Build
from triage.group.known import Known
from triage.history import Presence
from triage.reduce.weight import has_undef
from triage.store.catalogue import Code, Seed
from triage.store.pending import Pending

_REASON_LENGTH = 120
# Of the cases in a batch that two builds compile differently, this many become seeds. Not measured.
_DIFFERING_SEEDS = 8


class Context(NamedTuple):
    """What a task needs to know of its campaign."""

    known: tuple[Known, ...] = ()
    baseline: Toolchain | None = None
    watchlists: tuple[tuple[Setup, Watchlist], ...] = ()
    # Whether only the cases that the baseline compiles otherwise are judged.
    compares_builds: bool = False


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
class Tried:
    # The cases by pattern, and by each mutator that had a part in them.
    cases: Counter[str] = field(default_factory=Counter)
    by_mutator: Counter[str] = field(default_factory=Counter)
    verdicts: Counter[VerdictKey] = field(default_factory=Counter)
    # Why verdicts were unknown or unsupported.
    reasons: Counter[str] = field(default_factory=Counter)
    proofs: Counter[ProofCount] = field(default_factory=Counter)
    # Each target that missed one of the five folds, with that fold.
    missed_folds: set[tuple[str, str]] = field(default_factory=set)
    # The CPU seconds of each target.
    seconds: dict[str, float] = field(default_factory=dict)
    # The sightings of known findings, by the finding's number and the build, and how many of them the baseline lacks.
    repeats: Counter[tuple[int, Build]] = field(default_factory=Counter)
    repeats_not_in_baseline: int = 0
    # The failures that the baseline shares, where those are only counted.
    old_failures: int = 0
    # Where builds are compared: by version and target the cases, those that differed, and those that were then judged.
    compared: Counter[tuple[str, str]] = field(default_factory=Counter)
    differing: Counter[tuple[str, str]] = field(default_factory=Counter)
    judged: Counter[tuple[str, str]] = field(default_factory=Counter)
    differing_seeds: list[Seed] = field(default_factory=list)
    mutants: list[MutantResult] = field(default_factory=list)
    # How often a tool crashed on several functions together, and on none of them alone.
    batch_crashes: int = 0
    # A sentence for each of a patch's tests that got no verdict.
    not_judged: list[str] = field(default_factory=list)
    # The names of the seeds that failed with no mutation.
    failing_seeds: set[str] = field(default_factory=set)
    failures: list[Pending] = field(default_factory=list)
    harvests: list[Harvest] = field(default_factory=list)


class Trial:
    def __init__(self, source: str, context: Context) -> None:
        self._source, self._context, self._tried = source, context, Tried()
        # Where builds are compared, the cases are watched then, and not again when some of them are judged.
        self._watchlists = () if context.compares_builds else context.watchlists
        self.failures: list[AnyFailure] = []
        self._outside_the_focus: set[Function] = set()

    @contextmanager
    def collecting(self) -> Iterator[None]:
        """Take the crashes of whole batches inside the block as failures too."""
        with batch_crashes.collected() as crashes:
            yield
        self._tried.batch_crashes += len(crashes)
        self.failures += (replace(each, pattern="batch", lineage=Lineage(self._source)) for each in crashes)

    def count(self, cases: Sequence[Case]) -> None:
        self._tried.cases.update(case.pattern for case in cases)
        for mutators, count in Counter(case.mutators for case in cases).items():
            self._tried.by_mutator.update(dict.fromkeys(mutators, count))

    def differing(
        self, setup: Setup, cases: Sequence[Case], options: Options, plan: MutantPlan | None = None
    ) -> list[Case]:
        """The cases that have to be judged, since the baseline compiles them otherwise. It also tries the mutants."""
        tried, baseline, functions = self._tried, self._context.baseline, [case.function for case in cases]
        assert baseline
        watchlist = dict(self._context.watchlists).get(setup)
        watch = watchlist.watch(setup) if watchlist else None
        only_in_focus = bool(watchlist and watchlist.only_in_focus)
        own, places, old = differences.compared(
            setup, baseline, functions, options._replace(watch=watch), only_in_focus=only_in_focus
        )
        self._note_comparison(setup, cases, places)
        tried.old_failures += old
        paths = {int(each.function.name.removeprefix("f")): each.blocks for each in watch.paths} if watch else {}
        if watch:
            broken = {place for place, listing in enumerate(own) if isinstance(listing, Verdict)}
            tried.harvests.append(harvest(setup, watch, cases, broken))
        for place in differences.smallest_of_each_path(functions, places, paths)[:_DIFFERING_SEEDS]:
            pattern, function, origin, *_ = cases[place]
            tried.differing_seeds.append(Seed(Code.of(function), setup.target.name, setup.flags, pattern, origin))
        for failure in differences.slowdowns(setup, baseline, [functions[place] for place in places]):
            self._keep(failure, cases[places[failure.case]])
        if plan:
            with stage(Stage.MUTANTS):
                tried.mutants += try_mutants(plan, setup, functions, own, paths)
        return [cases[place] for place in places]

    def _note_comparison(self, setup: Setup, cases: Sequence[Case], differing: list[int]) -> None:
        """A case that is not judged is `unknown`, since both builds may get it wrong."""
        tried, where = self._tried, (setup.toolchain.version, setup.target.name)
        alike = Counter(case.pattern for case in cases) - Counter(cases[place].pattern for place in differing)
        tried.verdicts.update({VerdictKey(*where, pattern, Kind.UNKNOWN): count for pattern, count in alike.items()})
        tried.reasons[f"{setup.target.name}: not judged, since the patch makes no difference to it"] += alike.total()
        tried.compared[where] += len(cases)
        tried.differing[where] += len(differing)

    def run(
        self, setups: Sequence[Setup], cases: Sequence[Case], options: Options, *, reference: bool = False
    ) -> BatchVerdicts:
        """The setups are one toolchain's. With `reference`, the reference optimizer is checked too."""
        functions, found = [case.function for case in cases], BatchVerdicts(seconds=self._tried.seconds)
        watchlists = [(setup, each) for setup, each in self._watchlists if setup in setups]
        watches = {setup: watch for setup, each in watchlists if (watch := each.watch(setup))}
        real = [number for number, case in enumerate(cases) if case.occurrences]
        if reference:
            run_reference(setups[0], functions, options, found)
        run_oracles(setups, functions, options, found, watches, with_folded=reference, real=real)
        self._note(found, cases, setups[0].toolchain.version, with_proofs=options.effort.units > 0)
        failed = {failure.case for failure in found.failures}
        self._tried.harvests += (harvest(setup, watch, cases, failed) for setup, watch in watches.items())
        entered = {name for watch in watches.values() for name in watch.entering}
        wrong = (each for each in found.failures if each.verdict.kind is Kind.MISCOMPILE and each.setup in watches)
        self._outside_the_focus.update(each.function for each in wrong if f"f{each.case}" not in entered)
        return found

    def run_module(self, setup: Setup, module: ModuleCases, *, counts: bool) -> None:
        """Try it for crashes, and compare the builds of each function that has none."""
        tried, target, start = self._tried, setup.target.name, cpu_seconds()
        whole = try_module(setup, module.text)
        names = [name for name in module.names if name in whole.verdicts and whole.verdicts[name].passed]
        judged = judge_all(setup, module.text, names, thorough=False) if names and setup.target.judges_values else {}
        for name in module.names:
            verdict = judged[name].verdict if name in judged else _unjudged(whole.verdicts.get(name, SURVIVED))
            tried.verdicts[VerdictKey(setup.toolchain.version, target, module.pattern, verdict.kind)] += 1
            tried.reasons.update([f"{target}: {verdict.detail[:_REASON_LENGTH]}"] * verdict.is_undecided)
            tried.cases[module.pattern] += counts
        wrong = {name: each.failure for name, each in judged.items()}
        for name, failure in (whole.failures | wrong).items():
            lineage = Lineage(self._source, f"{module.origin}:@{name}")
            self.failures += [replace(failure, pattern=module.pattern, lineage=lineage)] if failure else []
        tried.seconds[target] = tried.seconds.get(target, 0) + cpu_seconds() - start

    def prove(self, setup: Setup, cases: Sequence[Case]) -> None:
        """Ask Z3 about cases that have their verdict already, so that only a failure counts."""
        found = BatchVerdicts(seconds=self._tried.seconds)
        if cases:
            run_oracles([setup], [case.function for case in cases], QUICK, found, with_folded=False)
        for failure in found.failures:
            self._keep(failure, cases[failure.case])

    def run_some(self, setup: Setup, cases: Sequence[Case], options: Options, seed: str) -> list[Case]:
        """For cases that are costly to judge. All are compiled, and it gives those that were judged too."""
        watch = next((each.watch(own) for own, each in self._watchlists if own == setup), None)
        places = worth_judging(setup, [case.function for case in cases], watch, seed)
        judged, found = [cases[place] for place in places], BatchVerdicts(seconds=self._tried.seconds)
        run_oracles([setup], [case.function for case in judged], options, found, with_folded=False)
        self._note(found, judged, setup.toolchain.version, with_proofs=False)
        if watch:
            self._tried.harvests.append(harvest(setup, watch, cases, {places[each.case] for each in found.failures}))
        return judged

    def _note(self, found: BatchVerdicts, cases: Sequence[Case], version: str, *, with_proofs: bool) -> None:
        tried = self._tried
        for target, verdicts in found.verdicts.items():
            kinds = Counter((cases[number].pattern, verdict.kind) for number, verdict in verdicts.items())
            tried.verdicts.update({VerdictKey(version, target, *key): count for key, count in kinds.items()})
            tried.judged[version, target] += sum(not verdict.is_undecided for verdict in verdicts.values())
            tried.reasons.update(f"{target}: {x.detail[:_REASON_LENGTH]}" for x in verdicts.values() if x.is_undecided)
            for number, verdict in verdicts.items() if with_proofs else ():
                needed = _needed_a_proof(target_named(target).tool, verdict, has_output=number in found.outputs)
                if needed and not has_loop(cases[number].function):
                    tried.proofs[ProofCount.UNPROVED if verdict.is_undecided else ProofCount.PROVED] += 1
        # Variants of one seed that fail in one way nearly always have one cause. A baseline may have only some.
        kinds_seen = set()
        for failure in found.failures:
            case, symptom = cases[failure.case], failure.verdict.symptom
            if symptom.fold and failure.setup.oracle is Oracle.REFERENCE:
                tried.missed_folds.add((failure.setup.target.name, symptom.fold))
            if not case.mutators and failure.setup.oracle.judges_correctness:
                tried.failing_seeds.add(case.seed)
            kind = (case.parent, failure.setup, symptom, has_undef(failure.function))
            if case.parent is None or kind not in kinds_seen or self._context.baseline:
                kinds_seen.add(kind)
                self._keep(failure, case)

    def _keep(self, failure: Failure, case: Case) -> None:
        lineage = Lineage(self._source, case.seed, case.mutators, case.occurrences)
        self.failures.append(replace(failure, pattern=case.pattern, lineage=lineage))

    def result(self) -> Tried:
        tried, (known, baseline, _, compares_builds) = self._tried, self._context
        with stage(Stage.TRIAGE):
            failures = [replace(failure, baseline=baseline) for failure in self.failures]
            if baseline and compares_builds:
                failures, old = differences.without_the_old(baseline, failures)
                tried.old_failures += old
            tried.repeats, tried.repeats_not_in_baseline, old, tried.failures = sort_out(
                failures, known, only_counting_the_old=compares_builds
            )
            tried.old_failures += old
        for entry in tried.failures if any(len(each.focus) for _, each in self._watchlists) else ():
            is_outside = isinstance(entry.failure, Failure) and entry.failure.function in self._outside_the_focus
            entry.is_beside_the_point = entry.presence is Presence.BAD if baseline else is_outside
        return tried


def _unjudged(verdict: Verdict) -> Verdict:
    """That a function compiles says nothing of its values."""
    return replace(verdict, kind=Kind.UNKNOWN) if verdict.passed else verdict


def _needed_a_proof(tool: Tool, verdict: Verdict, *, has_output: bool) -> bool:
    """Whether an optimizer changed the function, and no fault was found in the change."""
    if tool is Tool.LLC or verdict.unchanged or verdict.is_fault:
        return False
    return tool is Tool.REFERENCE or has_output or verdict.kind is Kind.UNKNOWN
