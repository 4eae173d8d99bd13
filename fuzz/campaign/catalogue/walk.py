"""Walk at random among the forms that one fold matches.

Most faults need two or three hazards at once, and most hazards stop the fold. So a step is kept only if a block of the
fold still runs, and each later form has all the oddities that the fold has let pass so far.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from fuzz.campaign.catalogue.shrinking import compile_only
from fuzz.generate.avoidance import KnownFaults
from fuzz.generate.choices import Choices, sampler
from fuzz.generate.hazards import types
from fuzz.generate.hazards.apply import Hazards, with_one_hazard
from fuzz.generate.mutation import mutated
from fuzz.generate.swarm import Swarm
from oracles.cpu_time import Stage, stage
from oracles.llvm.coverage.image import NO_BLOCKS
from oracles.llvm.coverage.watch import Watch
from oracles.setup import Setup
from reference.ir.edit import tidy_names
from reference.ir.function import Function

_STEPS, _DRAWS_A_STEP = 14, 4
_MUTATION_SHARE = 0.12
_WALKS_A_SAMPLE = 20


@dataclass
class Walk:
    block: int
    # Each of these but the first came from the one before, and ran the block.
    forms: list[Function]
    broke_the_tool: list[Function] = field(default_factory=list)

    @property
    def worth_judging(self) -> list[Function]:
        """A step seldom undoes what shows a fault, so every other form is enough."""
        return [*self.forms[:0:-2], *self.broke_the_tool]


class Walker:
    def __init__(self, setup: Setup, rounds: Sequence[Hazards], swarm: Swarm, known_faults: KnownFaults) -> None:
        self._setup, self._swarm, self._known_faults = setup, swarm, known_faults
        # Earlier rounds find more. An odd type rarely stops a fold, and goes with every other hazard.
        self._hazards = [each for place, each in enumerate(rounds) for _ in range(len(rounds) - place)]
        self._hazards.append(Hazards((), (types.odd_width, types.lane_count) * len(self._hazards)))

    def take_steps(self, walks: Sequence[Walk], seed: str) -> None:
        blocks = np.unique(np.array([walk.block for walk in walks], np.uint32))
        tried = {walk.forms[-1] for walk in walks}
        for step in range(_STEPS):
            with stage(Stage.GENERATION):
                proposed = zip(self._next_forms(walks, f"{seed} {step}"), walks, strict=True)
                new = {function: walk for function, walk in proposed if function and function not in tried}
                tried.update(new)
            watch = Watch(self._setup.toolchain, self._setup.program, NO_BLOCKS, blocks)
            for function in compile_only(replace(self._setup, watch=watch), list(new)):
                new[function].broke_the_tool.append(function)
            for numbered, reached in watch.paths:
                function = numbered.renamed("f")
                if new[function].block in reached:
                    new[function].forms.append(function)

    def _next_forms(self, walks: Sequence[Walk], seed: str) -> list[Function | None]:
        forms: list[Function | None] = []

        def next_few(choices: Choices) -> list[Function | None]:
            return [self._next_form(choices, walk.forms[-1]) for walk in walks[len(forms) :][:_WALKS_A_SAMPLE]]

        sample = sampler(next_few)
        while len(forms) < len(walks):
            forms += sample(f"{seed} {len(forms)}")
        return forms

    def _next_form(self, choices: Choices, function: Function) -> Function | None:
        """Most hazards have nothing to change in a given instruction, so several are drawn."""
        for _ in range(_DRAWS_A_STEP):
            if choices.chance(_MUTATION_SHARE):
                changed: Function | None = mutated(choices, self._swarm, function, 1)
            else:
                changed = with_one_hazard(choices, function, self._hazards, self._swarm.dialect)
            if changed and changed != function and self._known_faults.allow(changed, choices.below(1024)):
                return tidy_names(changed)
        return None
