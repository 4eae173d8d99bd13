"""The task that works on entries of the catalogue: it shrinks them, or tries their near forms."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from fuzz.campaign.batch import CPU_SECONDS_A_WATCHLIST
from fuzz.campaign.catalogue.shrinking import compile_only, shrunk
from fuzz.campaign.catalogue.walk import Walk, Walker
from fuzz.campaign.catalogue.watchlist import Watchlist
from fuzz.campaign.costly_cases import worth_judging
from fuzz.campaign.feedback import avoided
from fuzz.campaign.trial import BatchResult, Trial
from fuzz.campaign.vectorizer_batches import patterns_for
from fuzz.generate.avoidance import KnownFaults
from fuzz.generate.cases import Case
from fuzz.generate.choices import Choices, sampler
from fuzz.generate.hazards.apply import FOR_BACK_ENDS, FOR_OPT, Hazards, in_turn, stacked
from fuzz.generate.idioms import IDIOMS, lanes
from fuzz.generate.loops import kernel_scouts
from fuzz.generate.mutation import mutated
from fuzz.generate.scouts import scouts
from fuzz.generate.swarm import Palette, Swarm, draw_swarm
from oracles.cpu_time import Stage, stage
from oracles.failure import Failure
from oracles.llvm.coverage.watch import Sighting
from oracles.llvm.toolchain import Toolchain
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.target import Tool
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.syntax.dialect import Dialect, features_of
from triage.group.repeats import Known
from triage.reduce.weight import has_undef
from triage.store.catalogue import SHRUNK, Entry

_CPU_SECONDS = 60
# A crash makes the rest of its batch run again, so a batch is not much larger than it must be.
_CASES_A_PROCESS = 400
_VARIANTS_AN_ENTRY = 16
# These passes have nothing to do on most idioms.
_ABOUT_LANES = ("vector-combine", "slp-vectorizer")
_SWARMS_OF_SCOUTS = {Tool.OPT: 100, Tool.LLC: 16}


class Method(StrEnum):
    """The values are the patterns that cases and findings are counted under."""

    REPLAY = "replay"
    SCOUT = "scout"
    SHRINK = "shrink"
    IN_TURN = "hazard"
    STACKED = "hazards"
    WALK = "walk"
    MUTATE = "catalogue-mutate"


class ExplorationResult(NamedTuple):
    tried: BatchResult
    # After shrinking, these take the place of the task's entries.
    shrunk: list[Entry]


class Exploration(NamedTuple):
    method: Method
    setup: Setup
    entries: tuple[Entry, ...]
    watchlist: Watchlist | None
    dialect: Dialect
    known: tuple[Known, ...]
    baseline: Toolchain | None
    seed: str
    most_cases: int
    cpu_limit: float = _CPU_SECONDS + CPU_SECONDS_A_WATCHLIST

    def pieces(self) -> list["Exploration"]:
        """The task in halves, in order to isolate an entry that broke it. A single entry has none."""
        middle = len(self.entries) // 2
        halves = (self.entries[:middle], self.entries[middle:]) if middle else ()
        return [self._replace(entries=half, most_cases=self.most_cases // 2) for half in halves]

    def perform(self) -> ExplorationResult:
        trial = Trial({self.setup: self.watchlist} if self.watchlist else {}, self.baseline)
        with trial.collecting():
            smaller = self._explore(trial)
        entries = [Entry.of(self.setup.target.name, self.setup.flags, *each, SHRUNK) for each in smaller]
        return ExplorationResult(trial.result(self.known), entries)

    def _explore(self, trial: Trial) -> list[Sighting]:
        """Gives the entries that were shrunk."""
        with stage(Stage.PRINT_AND_PARSE):
            parsed = [(entry, entry.function()) for entry in self.entries]
        parents = [(entry, each) for entry, each in parsed if each and features_of(each) <= self.dialect]
        smaller = []
        if self.method is Method.SHRINK and trial.watched(self.setup).watch:
            with stage(Stage.SHRINKING):
                smaller = shrunk(self.setup, [Sighting(function, entry.blocks) for entry, function in parents])
            families = [[each.function] for each in smaller]
        elif self.method is Method.WALK and trial.watched(self.setup).watch:
            families = self._walked(parents)
        else:
            with stage(Stage.GENERATION):
                families = self._families(parents)
        if self.method is Method.SCOUT and self.setup.tool is Tool.OPT:
            # Judging would take three times as long, and a scout that reaches something is judged once it is shrunk.
            by_size = sorted((function for (function,) in families), key=lambda each: each.size)
            families = [[function] for function in compile_only(trial.watched(self.setup), by_size)]
        self._try(trial, families)
        return smaller

    @property
    def _rounds(self) -> tuple[Hazards, ...]:
        return FOR_OPT if self.setup.tool is Tool.OPT else FOR_BACK_ENDS

    def _families(self, parents: list[tuple[Entry, Function]]) -> list[list[Function]]:
        """For each parent, the cases that come from it."""
        functions = [function for _, function in parents]
        if self.method is Method.SCOUT:
            return self._scouts()
        if self.method is Method.IN_TURN:
            return [in_turn(each, self._rounds[entry.stage - SHRUNK], self.dialect) for entry, each in parents]
        if self.method in (Method.STACKED, Method.WALK):
            return self._drawn(functions, lambda choices, each: stacked(choices, each, self._rounds, self.dialect))
        if self.method is Method.MUTATE:
            swarm = self._swarm()
            return self._drawn(
                functions, lambda choices, each: mutated(choices, swarm, each, choices.one_of(1, 2, 2, 3), functions)
            )
        return [[function] for function in functions]

    def _walked(self, parents: list[tuple[Entry, Function]]) -> list[list[Function]]:
        """Each entry has the one block that its walk keeps to."""
        walks = [Walk(int(entry.blocks[0]), [function]) for entry, function in parents if len(entry.blocks)]
        walker = Walker(self.setup, self._rounds, self._swarm(), KnownFaults(tuple(avoided(self.known))))
        walker.take_steps(walks, self.seed)
        return [walk.worth_judging for walk in walks]

    def _swarm(self) -> Swarm:
        return sampler(lambda choices: draw_swarm(choices, self.dialect, tuple(IDIOMS), "small"))(self.seed)

    def _scouts(self) -> list[list[Function]]:
        if patterns := patterns_for(self.setup):
            return [[function] for function in kernel_scouts(patterns[0], self.dialect, self.seed)]
        palettes: tuple[Palette, ...] = ("small",) if self.setup.tool is Tool.OPT else ("any", "scalar")
        idioms = tuple(IDIOMS)
        if self.setup.component.name in _ABOUT_LANES:
            palettes, idioms = ("any", "small"), tuple(lanes.IDIOMS)
        swarm_from = sampler(lambda choices: scouts(choices, self.dialect, choices.pick(palettes), idioms))
        swarms = range(_SWARMS_OF_SCOUTS[self.setup.tool])
        return [[function] for number in swarms for function in swarm_from(f"{self.seed} {number}")]

    def _drawn(self, parents: list[Function], vary: Callable[[Choices, Function], Function]) -> list[list[Function]]:
        families: list[list[Function]] = []

        def next_family(choices: Choices) -> list[Function]:
            return [tidy_names(vary(choices, parents[len(families)])) for _ in range(_VARIANTS_AN_ENTRY)]

        family_from = sampler(next_family)
        for number in range(len(parents)):
            families.append(family_from(f"{self.seed} {number}"))
        return families

    def _try(self, trial: Trial, families: list[list[Function]]) -> None:
        parent_of = {function: parent for parent, family in enumerate(families) for function in family}
        # Only what reached something new is worth a proof. It comes back here once it has been shrunk.
        is_new = self.method in (Method.REPLAY, Method.SHRINK)
        known_faults = KnownFaults(() if self.method is Method.REPLAY else tuple(avoided(self.known)))
        allowed = [each for number, each in enumerate(parent_of, 1) if known_faults.allow(each, number)]
        if not is_new:
            allowed = worth_judging(trial.watched(self.setup), allowed, self.seed)
        by_size = sorted(allowed[: self.most_cases], key=lambda each: each.size)
        failures: list[Failure] = []
        for start in range(0, len(by_size), _CASES_A_PROCESS):
            cases = [Case(self.method, function) for function in by_size[start : start + _CASES_A_PROCESS]]
            trial.count(cases)
            trial.run([self.setup], cases, QUICK if is_new else CONCRETE)
            failures += [replace(each, case=parent_of[cases[each.case].function]) for each in trial.failures]
            trial.failures = []
        trial.failures = list(_one_of_each_kind(failures))


def _one_of_each_kind(failures: list[Failure]) -> Iterator[Failure]:
    """Variants of one parent that fail in one way nearly always have one cause."""
    kinds: dict[object, Failure] = {}
    for failure in failures:
        kinds.setdefault((failure.case, failure.verdict.symptom, has_undef(failure.function)), failure)
    return (replace(failure, case=number) for number, failure in enumerate(kinds.values()))
