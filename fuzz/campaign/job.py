"""The task that makes cases and tries them. Every source's cases go through `Job.perform`."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fuzz.campaign.costly_cases import is_costly
from fuzz.campaign.module_cases import ModuleCases, generated_calls
from fuzz.campaign.mutants import MutantPlan
from fuzz.campaign.scouting import entering
from fuzz.campaign.trial import Context, Trial, Tried
from fuzz.generate import calls
from fuzz.generate.cases import Recipe, generate
from fuzz.generate.choices import seeded
from fuzz.generate.mutators.variants import Case, Drawing, in_turn, mutated
from fuzz.generate.patterns import swarm_for
from oracles.cpu_time import Stage, stage
from oracles.setup import CONCRETE, Options, Setup
from oracles.targets.target import Tool
from reference.ir.edit import replace_lanes
from reference.ir.function import Function
from reference.ir.values import POISON, UNDEF
from reference.refinement.judgement import Kind
from reference.syntax.dialect import Dialect, expressible, features_of
from triage.group.known import Known
from triage.group.matching import families, occurrences
from triage.store.catalogue import Seed

_CPU_SECONDS, _CPU_SECONDS_A_RECIPES_TRY = 60, 0.02
# A tool's process holds its whole batch, and a crash makes the rest of it run again. Not measured.
MOST_CASES = {Tool.OPT: 6000, Tool.LLC: 600}
_MOST_COSTLY_CASES = 400
# Of the cases that two builds compile differently. A proof costs as much as a hundred other cases. Not measured.
_PROVED_A_JOB = 6
# A hang costs ten thousand cases' time, and a crash hundreds. So of the seeds that hold the reproducer of a known one,
# only one in this many is tried. Not measured.
_RARITY_OF_HANGS, _RARITY_OF_CRASHES = 128, 16


class Variation(NamedTuple):
    """What a job makes of each seed: every mutation of a `round`, some `drawn` ones, or with neither just itself."""

    round: int = 0
    drawn: int = 0
    # How many mutations each drawn variant has, one of these by chance, and whether they may only change lines.
    depths: tuple[int, ...] = (1, 1, 2)
    lines_only: bool = False
    # Whether the seed itself is tried before its drawn variants.
    with_seed: bool = True
    # Whether the rounds before that one are made too.
    from_the_first_round: bool = False


class Job(NamedTuple):
    source: str
    # There is one group of setups for each toolchain.
    setups: tuple[tuple[Setup, ...], ...]
    dialect: Dialect
    # The seeds are generated, or given, or both.
    recipe: Recipe | None = None
    seeds: tuple[Seed, ...] = ()
    # A module whose functions are tried as they are, in place of seeds.
    module: ModuleCases | None = None
    variation: Variation = Variation()
    # The variants that are drawn follow from this.
    key: str = ""
    options: Options = CONCRETE
    # Whether the reference optimizer is checked too, and its outputs go to the back ends.
    reference: bool = False
    # Whether it may leave out cases that would be slow: most loops, and those like a known crash or hang.
    is_sparing: bool = False
    # Seeds that are tried as they are do not count as cases, so that `--cases` is exact.
    counts: bool = True
    is_watched: bool = True
    # Whether it may leave out the seeds that do not enter the focus.
    is_scouting: bool = False
    # Whether its seeds get `optsize` or `minsize`.
    aims_at_size: bool = False
    most_cases: int | None = None
    # The mutants of LLVM to try on its cases.
    plan: MutantPlan | None = None
    context: Context = Context()

    def perform(self) -> Tried:
        trial = Trial(self.source, self.context)
        if self.module or (self.recipe and self.recipe.patterns == (calls.PATTERN,)):
            self._judge_modules(trial)
            return trial.result()
        with stage(Stage.GENERATION):
            cases = self.cases()
        with trial.collecting():
            if self.context.compares_builds:
                self._compare(trial, cases)
            else:
                trial.count(self._judge(trial, cases))
        return trial.result()

    def _judge_modules(self, trial: Trial) -> None:
        setups = [setup for group in self.setups for setup in group if setup.oracle.judges_correctness]
        for setup in setups:
            module = generated_calls(self.recipe, setup) if self.recipe else self.module
            assert module
            module = module._replace(names=module.names[: self.most_cases])
            trial.run_module(setup, module, counts=setup is setups[0])

    def _compare(self, trial: Trial, cases: Sequence[Case]) -> None:
        """Each mutant costs a run of the tool for each batch, so a job with mutants has only one."""
        draws = random.Random(self.key)
        if self.plan and len(cases) > self._batch_size:
            cases = [cases[place] for place in sorted(draws.sample(range(len(cases)), self._batch_size))]
        trial.count(cases)
        options = self.options._replace(spares_lookalikes=self.is_sparing)
        for setup in (setup for group in self.setups for setup in group if setup.oracle.judges_correctness):
            differing = [x for batch in self._batches(cases) for x in trial.differing(setup, batch, options, self.plan)]
            self._replace(setups=((setup,),), reference=False)._judge(trial, differing)
            # A fault that needs one rare value shows only to Z3.
            cheap = [case for case in differing if not is_costly(case.function)] if self.options == CONCRETE else []
            trial.prove(setup, draws.sample(cheap, min(len(cheap), _PROVED_A_JOB)))

    def _judge(self, trial: Trial, cases: Sequence[Case]) -> list[Case]:
        """It gives those that got a verdict, which of the costly ones may be a sample."""
        costly = [case for case in cases if is_costly(case.function)] if self._samples_costly_cases else []
        cheap = [case for case in cases if not is_costly(case.function)] if costly else cases
        options = self.options._replace(spares_lookalikes=self.is_sparing)
        for batch in self._batches(cheap):
            for setups in self.setups:
                trial.run(setups, batch, options, reference=self.reference and setups is self.setups[0])
        sampled: dict[Case, None] = {}
        for setup in (setup for group in self.setups for setup in group) if costly else ():
            sampled |= dict.fromkeys(trial.run_some(setup, costly[:_MOST_COSTLY_CASES], self.options, self.key))
        return [*cheap, *sampled]

    @property
    def _batch_size(self) -> int:
        return min(MOST_CASES[setup.tool] for setup in self.setups[0])

    def _batches(self, cases: Sequence[Case]) -> list[Sequence[Case]]:
        size = math.ceil(len(cases) / math.ceil(len(cases) / self._batch_size)) if cases else 1
        return [cases[start : start + size] for start in range(0, len(cases), size)]

    @property
    def _samples_costly_cases(self) -> bool:
        return self.is_sparing and self.most_cases is None and not self.options.effort.units

    def cases(self) -> list[Case]:
        """A block is credited to the first case that reaches it, so the smallest seeds come first."""
        seeds = generate(self.recipe) if self.recipe else []
        for seed in self._seeds_worth_parsing():
            function = seed.code.function()
            if function and features_of(function := expressible(function, self.dialect)) <= self.dialect:
                seeds.append(Case(seed.pattern, function, seed.origin, occurrences=seed.occurrences))
        if self.is_sparing:
            seeds = list(_seldom_breaking(seeds, self.context.known, self.key))
        if self.aims_at_size:
            seeds = [seed._replace(function=_for_size(seed.function, self.key)) for seed in seeds]
        seeds.sort(key=lambda seed: seed.function.size)
        return list(self._varied(seeds) if self.variation.round or self.variation.drawn else seeds)[: self.most_cases]

    def _seeds_worth_parsing(self) -> Sequence[Seed]:
        for setup, watchlist in self.context.watchlists if self.is_scouting else ():
            if setup.tool is Tool.OPT and len(watchlist.focus) and watchlist.holds_every_change:
                return entering(setup, watchlist, self.seeds)
        return self.seeds

    def _varied(self, seeds: Sequence[Case]) -> Iterator[Case]:
        variation, choices = self.variation, seeded(self.key)
        tool = self.setups[0][0].tool
        for number, seed in enumerate(seeds):
            # A fault that needs `undef` is unwelcome upstream, so only the mutator for it brings that in.
            function = replace_lanes(seed.function, UNDEF, POISON) if "poison" in self.dialect else seed.function
            parent = seed._replace(function=function, parent=number)
            if variation.round:
                for round_ in range(1 if variation.from_the_first_round else variation.round, variation.round + 1):
                    yield from in_turn(parent, round_, tool, self.dialect)
                continue
            swarm = swarm_for(choices, self.dialect, "small" if tool is Tool.OPT else "any").plain()
            drawing = Drawing(choices, swarm, [each.function for each in seeds])
            times = choices.some(variation.depths, variation.drawn)
            drawn = [mutated(parent, each, drawing, lines_only=variation.lines_only) for each in times]
            distinct = {case.function: case for case in drawn if case.function != function}
            yield from [parent] * variation.with_seed + list(distinct.values())

    @property
    def cpu_limit(self) -> float:
        tries = (self.recipe.count if self.recipe else 0) * sum(map(len, self.setups))
        return _CPU_SECONDS * len(self.setups) + _CPU_SECONDS_A_RECIPES_TRY * tries

    def pieces(self) -> list["Job"]:
        """The job in quarters, in order to isolate a seed that broke it. One with a single seed has none."""
        total = self.recipe.count if self.recipe else len(self.seeds)
        size = math.ceil(total / 4)
        pieces = []
        for start in range(0, total, size) if total > 1 else ():
            count = min(size, total - start)
            recipe = self.recipe and self.recipe._replace(first=self.recipe.first + start, count=count)
            most = self.most_cases and self.most_cases * (start + count) // total - self.most_cases * start // total
            pieces.append(self._replace(recipe=recipe, seeds=self.seeds[start : start + size], most_cases=most))
        return pieces


def _for_size(function: Function, key: str) -> Function:
    """The function as clang marks it under -Os or under -Oz."""
    words = seeded(f"{key} size").one_of(("optsize",), ("minsize", "optsize"))
    return function._replace(attributes=tuple(dict.fromkeys((*function.attributes, *words))))


def _seldom_breaking(seeds: Sequence[Case], known: Sequence[Known], key: str) -> Iterator[Case]:
    """Comparing the families of opcodes first is much cheaper than matching."""
    choices = seeded(f"{key} avoidance")
    avoided = [
        (reproducer, families(reproducer), _RARITY_OF_HANGS if finding.symptom.never_finishes else _RARITY_OF_CRASHES)
        for finding in known
        if finding.kind in (Kind.CRASH, Kind.HANG)
        for reproducer in finding.reproducers
    ]
    for seed in seeds:
        present = families(seed.function) if avoided else frozenset()
        rarities = (
            rarity for fault, needed, rarity in avoided if needed <= present and occurrences(fault, seed.function)
        )
        if not choices.below(max(rarities, default=1)):
            yield seed
