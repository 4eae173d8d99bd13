"""The cases of a campaign. Each follows from the seed, its number and its batch's recipe."""

from collections.abc import Callable
from typing import NamedTuple

from fuzz.strategies import (
    extract_bitcast_splat,
    funnel_shift,
    random_code,
    sink_bitselect,
    sink_splat_shift,
    splat_compare,
    sweep,
)
from fuzz.strategies.builder import Builder
from fuzz.strategies.dice import Dice, sampler
from fuzz.strategies.grower import Grower
from fuzz.strategies.idioms import IDIOMS, SCALAR_IDIOMS
from fuzz.strategies.mutation import mutated
from fuzz.strategies.swarm import Palette, Swarm, draw_swarm
from fuzz.strategies.term import Term
from reference.edit import tidy_names
from reference.ir import Function
from reference.syntax.dialect import Dialect
from triage.shapes import families, occurrences

STRATEGIES: dict[str, Callable[[Grower], Term]] = {
    "funnel-shift": funnel_shift.build,
    "splat-compare": splat_compare.build,
    "extract-bitcast-splat": extract_bitcast_splat.build,
    "sink-splat-shift": sink_splat_shift.build,
    "sink-bitselect": sink_bitselect.build,
    "random": random_code.build,
}
# A swarm lasts this many cases. Fewer would mean more signatures, and each needs a caller compiled.
_SWARM_CASES = 50
_ATTEMPTS = 4
# A campaign opens with the sweep, in one case of this many.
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
    # Forms of known faults, each with the n such that only one case in n may hold it.
    avoided: tuple[tuple[Function, int], ...] = ()


def generate(recipe: Recipe) -> list[Case]:
    idioms = tuple(SCALAR_IDIOMS if recipe.palette == "scalar" else IDIOMS)
    swarms = sampler(lambda dice: draw_swarm(dice, recipe.dialect, idioms, recipe.palette))
    avoided = [(families(form), form, rarity) for form, rarity in recipe.avoided]
    numbers = range(recipe.first, recipe.first + recipe.count)
    swarm = {group: swarms(f"{recipe.seed} swarm {group}") for group in {number // _SWARM_CASES for number in numbers}}
    cases: list[Case] = []
    draw = sampler(lambda dice: _case(dice, swarm[(at := numbers[len(cases)]) // _SWARM_CASES], recipe, at))
    for number in numbers:
        for attempt in range(_ATTEMPTS):
            case = draw(f"{recipe.seed} case {number} {attempt}")
            held = families(case.function) if avoided else frozenset()
            possible = (form for needed, form, rarity in avoided if needed <= held and number % rarity)
            if not any(occurrences(form, case.function) for form in possible):
                break
        cases.append(case)
    return cases


def _case(dice: Dice, swarm: Swarm, recipe: Recipe, number: int) -> Case:
    stop, offset = divmod(number, _SWEEP_STRIDE)
    if "random" in recipe.patterns and number < SWEEP_END and offset == _SWEEP_STRIDE - 1:
        builder = Builder(dice, swarm.plain())
        if (swept := builder.finish(sweep.at_stop(Grower(builder), stop).operand)).size:
            return Case("random", tidy_names(swept))
    pattern = dice.pick(recipe.patterns)
    if pattern == "mutate":
        seeds = recipe.seeds or (_built(dice, swarm, "random"), _built(dice, swarm, "random"))
        function = mutated(dice, swarm, dice.pick(seeds), dice.one_of(1, 1, 1, 2, 2, 3, 4), seeds)
    else:
        function = _built(dice, swarm, pattern)
        if dice.chance(swarm.disturbance_rate * (1 if pattern == "random" else 0.4)):
            function = mutated(dice, swarm, function, dice.one_of(1, 1, 2))
    return Case(pattern, tidy_names(function))


def _built(dice: Dice, swarm: Swarm, pattern: str) -> Function:
    if pattern != "random" and dice.chance(0.5):  # Half of a fold's cases are in its textbook form.
        swarm = swarm.plain()
    while True:
        builder = Builder(dice, swarm)
        function = builder.finish(STRATEGIES[pattern](Grower(builder)).operand)
        if function.size:
            return function
