"""The cases of a campaign. Each follows from the seed, its number and its batch's recipe."""

from collections.abc import Callable
from typing import NamedTuple

from fuzz.generate import floats, intrinsics, random_code, sweep, target_intrinsics
from fuzz.generate.avoidance import Avoided, KnownFaults
from fuzz.generate.builder import Builder
from fuzz.generate.choices import Choices, sampler
from fuzz.generate.expressions import Expressions
from fuzz.generate.folds import extract_bitcast_splat, funnel_shift, sink_bitselect, sink_splat_shift, splat_compare
from fuzz.generate.idioms import IDIOMS, SCALAR_IDIOMS, branches, memory
from fuzz.generate.loops import KERNELS
from fuzz.generate.mutation import mutated
from fuzz.generate.swarm import Palette, Swarm, draw_swarm
from fuzz.generate.term import Term
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.ir.target_intrinsics.row import Extension
from reference.syntax.dialect import Dialect

STRATEGIES: dict[str, Callable[[Expressions], Term]] = {
    "funnel-shift": funnel_shift.build,
    "splat-compare": splat_compare.build,
    "extract-bitcast-splat": extract_bitcast_splat.build,
    "sink-splat-shift": sink_splat_shift.build,
    "sink-bitselect": sink_bitselect.build,
    "random": random_code.build,
    "float": floats.build,
    "intrinsic": intrinsics.build,
    "memory": memory.build,
    "branches": branches.build,
}
# A swarm lasts this many cases. Fewer would mean more signatures, and each needs a caller compiled.
_SWARM_CASES = 50
# A case that contains a known fault is drawn again, up to this many times in all.
_ATTEMPTS = 4
# This share of the loops and chains is mutated.
_MUTATED_KERNELS = 0.2
# A campaign opens with the sweep, which takes one case in this many until it is done.
_SWEEP_STRIDE = 3
SWEEP_END = _SWEEP_STRIDE * len(sweep.STOPS)


class Case(NamedTuple):
    pattern: str
    function: Function


class Recipe(NamedTuple):
    """Cases `first` up to `first + count`. A pattern's share is how often it stands in `patterns`."""

    seed: int
    first: int
    count: int  # type: ignore[assignment]
    dialect: Dialect
    patterns: tuple[str, ...]
    seeds: tuple[Function, ...] = ()
    palette: Palette = "any"
    avoided: Avoided = ()
    sweep: bool = True
    # Each case is judged under only one of its batch's setups, and compiled under all.
    judged_once: bool = False
    # Whose intrinsics the pattern `target-intrinsics` calls. Otherwise each case draws a machine.
    extension: Extension | None = None


def generate(recipe: Recipe) -> list[Case]:
    idioms = tuple(SCALAR_IDIOMS if recipe.palette == "scalar" else IDIOMS)
    swarm_from = sampler(lambda choices: draw_swarm(choices, recipe.dialect, idioms, recipe.palette))
    numbers = range(recipe.first, recipe.first + recipe.count)
    groups = {number // _SWARM_CASES for number in numbers}
    swarms = {group: swarm_from(f"{recipe.seed} swarm {group}") for group in groups}
    known_faults = KnownFaults(recipe.avoided)
    cases: list[Case] = []

    def next_case(choices: Choices) -> Case:
        number = numbers[len(cases)]
        return _case(choices, swarms[number // _SWARM_CASES], recipe, number)

    case_from = sampler(next_case)
    for number in numbers:
        for attempt in range(_ATTEMPTS):
            case = case_from(f"{recipe.seed} case {number} {attempt}")
            if known_faults.allow(case.function, number):
                break
        cases.append(case)
    return cases


def _case(choices: Choices, swarm: Swarm, recipe: Recipe, number: int) -> Case:
    stop, offset = divmod(number, _SWEEP_STRIDE)
    if recipe.sweep and "random" in recipe.patterns and number < SWEEP_END and offset == _SWEEP_STRIDE - 1:
        builder = Builder(choices, swarm.plain())
        result = sweep.at_stop(Expressions(builder), stop)
        swept = builder.finish(result.operand)
        if swept.size:
            return Case("random", tidy_names(swept))
    pattern = choices.pick(recipe.patterns)
    if pattern == target_intrinsics.PATTERN:
        return Case(pattern, target_intrinsics.around_intrinsics(choices, swarm, recipe.extension))
    if pattern == "mutate":
        seeds = recipe.seeds or (_built(choices, swarm, "random"), _built(choices, swarm, "random"))
        function = mutated(choices, swarm, choices.pick(seeds), choices.one_of(1, 1, 1, 2, 2, 3, 4), seeds)
    elif pattern in KERNELS:
        function = KERNELS[pattern](choices, swarm.dialect)
        if choices.chance(_MUTATED_KERNELS):
            function = mutated(choices, swarm, function, choices.one_of(1, 1, 2))
    else:
        function = _built(choices, swarm, pattern)
        if choices.chance(swarm.disturbance_rate * (1 if pattern == "random" else 0.4)):
            function = mutated(choices, swarm, function, choices.one_of(1, 1, 2))
    return Case(pattern, tidy_names(function))


def _built(choices: Choices, swarm: Swarm, pattern: str) -> Function:
    if pattern != "random" and choices.chance(0.5):
        # Half of a fold's cases have no flags, attributes or odd lanes that could stop it.
        swarm = swarm.plain()
    while True:
        builder = Builder(choices, swarm)
        function = builder.finish(STRATEGIES[pattern](Expressions(builder)).operand)
        if function.size:
            return function
