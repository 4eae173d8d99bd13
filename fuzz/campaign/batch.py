"""The task that generates cases and tries them."""

import math
from typing import NamedTuple

from fuzz.campaign.catalogue.watchlist import Watchlist
from fuzz.campaign.costly_cases import run_shared_out
from fuzz.campaign.trial import BatchResult, Trial
from fuzz.generate.cases import Recipe, generate
from oracles.cpu_time import Stage, stage
from oracles.llvm.toolchain import Toolchain
from oracles.setup import QUICK, Options, Setup
from triage.group.repeats import Known

_CPU_SECONDS, _CPU_SECONDS_A_TRY = 20, 0.02
# The first task to watch a component has to decode its blocks.
CPU_SECONDS_A_WATCHLIST = 15


class Batch(NamedTuple):
    recipe: Recipe
    # There is one group of setups for each toolchain.
    setups: tuple[tuple[Setup, ...], ...]
    known: tuple[Known, ...] = ()
    baseline: Toolchain | None = None
    watchlists: tuple[tuple[Setup, Watchlist], ...] = ()
    # How hard to look for a miscompile by `opt`.
    options: Options = QUICK

    @property
    def cpu_limit(self) -> float:
        tries = self.recipe.count * sum(map(len, self.setups))
        return _CPU_SECONDS + _CPU_SECONDS_A_TRY * tries + CPU_SECONDS_A_WATCHLIST * len(self.watchlists)

    @property
    def most_cases(self) -> int:
        return self.recipe.count

    def pieces(self) -> list["Batch"]:
        """The batch in quarters, in order to isolate a case that broke it. A single case has none."""
        first, end = self.recipe.first, self.recipe.first + self.recipe.count
        size = math.ceil(self.recipe.count / 4)
        starts = range(first, end, size) if self.recipe.count > 1 else ()
        return [self._replace(recipe=self.recipe._replace(first=at, count=min(size, end - at))) for at in starts]

    def perform(self) -> BatchResult:
        with stage(Stage.GENERATION):
            # A block is credited to the first case that reaches it, which had best be the smallest.
            cases = sorted(generate(self.recipe), key=lambda case: case.function.size)
        trial = Trial(dict(self.watchlists), self.baseline)
        trial.count(cases)
        with trial.collecting():
            for setups in self.setups:
                if self.recipe.judged_once:
                    run_shared_out(trial, setups, cases, self.options)
                else:
                    trial.run(setups, cases, self.options, reference=setups is self.setups[0])
        return trial.result(self.known)
