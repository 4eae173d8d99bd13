"""Small cases whose purpose is to reach a fold: one idiom, or a few operations, with nothing around it."""

from fuzz.generate import floats, intrinsics
from fuzz.generate.builder import Builder
from fuzz.generate.choices import Choices
from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms import branches, build_idiom, lanes, long_forms, memory
from fuzz.generate.swarm import Palette, Swarm, draw_swarm
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.syntax.dialect import Dialect

_CASES_A_SWARM = 12
_IDIOM_SHARE = 0.7
_FLOAT_SHARE, _INTRINSIC_SHARE = 0.25, 0.05
_FURTHER_SHARE = 0.25
_FURTHER_SHAPES = (memory.build, memory.build, branches.build, branches.build, long_forms.build)


def scouts(choices: Choices, dialect: Dialect, palette: Palette, idioms: tuple[str, ...]) -> list[Function]:
    """The cases of one swarm. The hazards add odd lanes, attributes and extra uses later, which would stop a fold."""
    swarm = draw_swarm(choices, dialect, idioms, palette)
    swarm = swarm.plain()._replace(flag_rate=swarm.flag_rate, textbook_rate=choices.one_of(0.4, 0.7, 0.9), size=4)
    functions = (_scout(choices, swarm, idioms) for _ in range(_CASES_A_SWARM))
    return [tidy_names(function) for function in functions if function.size]


def _scout(choices: Choices, swarm: Swarm, idioms: tuple[str, ...]) -> Function:
    builder = Builder(choices, swarm)
    expressions, type_ = Expressions(builder), choices.pick(swarm.types)
    on_lanes = all(name in lanes.IDIOMS for name in idioms)
    if choices.chance(_FURTHER_SHARE):
        result = (memory.build if on_lanes else choices.pick(_FURTHER_SHAPES))(expressions)
    elif choices.chance(_FLOAT_SHARE):
        result = floats.build(expressions, on_lanes=on_lanes)
    elif choices.chance(_INTRINSIC_SHARE):
        result = intrinsics.build(expressions)
    elif choices.chance(_IDIOM_SHARE):
        result = build_idiom(expressions, choices.pick(idioms), type_)
    else:
        result = expressions.wrap(expressions.grow(type_, 2))
    return builder.finish(result.operand)
