"""Ordinary code on scalable vectors, of the lane widths and counts that SVE has or can legalize."""

from fuzz.generate import random_code
from fuzz.generate.builder import Builder
from fuzz.generate.choices import Choices
from fuzz.generate.expressions import Expressions
from fuzz.generate.swarm import Swarm
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.ir.retyping import retype
from reference.ir.types import Type, integer
from reference.ir.validate import is_valid
from reference.ir.values import filled
from reference.syntax.dialect import features_of

_ATTEMPTS = 4


def _is_plain(type_: Type) -> bool:
    return not type_.lanes or (type_.bits in (1, 8, 16, 32, 64) and type_.lanes > 1 and type_.lanes.bit_count() == 1)


def scalable_code(choices: Choices, swarm: Swarm) -> Function | None:
    """It is drawn on fixed vectors, and drawn again if it has a step that only those have, such as a shuffle."""
    bits = choices.one_of(8, 16, 32, 64)
    lanes = max(choices.one_of(128, 128, 128, 64, 32, 256) // bits, 2)
    swarm = swarm._replace(types=(integer(bits, lanes),), uneven_rate=0, undefined_lane_rate=0, use_rate=0)
    for _ in range(_ATTEMPTS):
        builder = Builder(choices, swarm)
        fixed = builder.finish(random_code.build(Expressions(builder)).operand)
        if fixed.size and not fixed.has_pointers and all(map(_is_plain, fixed.types())):
            scalable = retype(
                fixed,
                lambda type_: type_._replace(scalable=type_.lanes > 0),
                lambda constant, type_: filled(type_, constant.lanes[0]),
            )
            if scalable.scalable and is_valid(scalable) and features_of(scalable) <= swarm.dialect:
                return tidy_names(scalable)
    return None
