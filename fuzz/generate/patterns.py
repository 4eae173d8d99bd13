"""The patterns: for each name that `--pattern` takes, what builds one of its functions."""

from collections.abc import Callable

from fuzz.generate import floats, intrinsics, random_code
from fuzz.generate.builder import Builder
from fuzz.generate.choices import Choices
from fuzz.generate.expressions import Expressions
from fuzz.generate.folds import extract_bitcast_splat, funnel_shift, sink_bitselect, sink_splat_shift, splat_compare
from fuzz.generate.idioms import IDIOMS, SCALAR_IDIOMS, branches, memory
from fuzz.generate.swarm import Palette, Swarm, draw_swarm
from fuzz.generate.term import Term
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.syntax.dialect import Dialect

VECTOR_SHIFT, IDIOM, RANDOM, MUTATE = "vector-shift", "idioms", "random", "mutate"

# These are Hypothesis strategies. A draw costs as much as building an instruction, so the others use plain choices.
SHRINKABLE: dict[str, Callable[[Expressions], Term]] = {
    "funnel-shift": funnel_shift.build,
    "splat-compare": splat_compare.build,
    "extract-bitcast-splat": extract_bitcast_splat.build,
    "sink-splat-shift": sink_splat_shift.build,
    "sink-bitselect": sink_bitselect.build,
    VECTOR_SHIFT: random_code.build,
}
BUILDERS: dict[str, Callable[[Expressions], Term]] = {
    **SHRINKABLE,
    RANDOM: random_code.build,
    IDIOM: random_code.lone_idiom,
    "float": floats.build,
    "intrinsic": intrinsics.build,
    "memory": memory.build,
    "branches": branches.build,
}


def swarm_for(choices: Choices, dialect: Dialect, palette: Palette) -> Swarm:
    return draw_swarm(choices, dialect, tuple(SCALAR_IDIOMS if palette == "scalar" else IDIOMS), palette)


def built(choices: Choices, swarm: Swarm, pattern: str) -> Function:
    """A function of the pattern. It may have no instruction."""
    if pattern == IDIOM:
        # The mutators add odd lanes, attributes and extra uses later. Here they would only stop a fold.
        swarm = swarm.plain()._replace(flag_rate=swarm.flag_rate, textbook_rate=choices.one_of(0.4, 0.7, 0.9), size=4)
    elif pattern != RANDOM and not choices.chance(0.5):
        swarm = swarm.plain()
    builder = Builder(choices, swarm)
    return builder.finish(BUILDERS[pattern](Expressions(builder)).operand)


def shrinkable_case(choices: Choices, pattern: str, dialect: Dialect, palette: Palette) -> Function:
    """The same with a swarm of its own, so that the whole case follows from the choices."""
    swarm = swarm_for(choices, dialect, palette)
    if pattern == VECTOR_SHIFT:
        swarm = random_code.on_vectors_and_shifts(choices, swarm)
    return tidy_names(built(choices, swarm, pattern))
