"""Floating-point cases: idioms and free-form expressions."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.floats import arithmetic, comparisons, conversions, lanes, signs, sums
from fuzz.generate.floats.expressions import FloatExpressions
from fuzz.generate.floats.operands import FloatOperands
from fuzz.generate.term import Term
from reference.ir.opcodes import FAST_MATH

SCALAR_IDIOMS = {**signs.IDIOMS, **comparisons.IDIOMS, **conversions.IDIOMS, **arithmetic.IDIOMS, **sums.IDIOMS}
_LANE_IDIOMS = {**lanes.IDIOMS, **sums.LANE_IDIOMS}
IDIOMS = {**SCALAR_IDIOMS, **_LANE_IDIOMS}
# Many folds want a flag on all of their instructions. The mutators then take it from one at a time.
_FLAGS_THROUGHOUT = (
    *[()] * 9,
    *(("nnan",), ("nsz",), ("ninf",), ("nnan", "nsz"), ("nnan", "nsz"), ("nnan", "ninf", "nsz")),
    FAST_MATH,
)
_IDIOM_SHARE = 0.8


def build(integers: Expressions, *, on_lanes: bool = False) -> Term:
    """With `on_lanes`, only the idioms about lanes are used."""
    expressions = FloatExpressions(integers.builder)
    choices = expressions.choices
    type_ = expressions.float_like(choices.pick(expressions.swarm.types))
    expressions.builder.fast_math = choices.pick(_FLAGS_THROUGHOUT)
    if not on_lanes and not choices.chance(_IDIOM_SHARE):
        return expressions.wrap(expressions.grow(type_, choices.between(1, 3)))
    name = choices.pick(list(_LANE_IDIOMS if on_lanes else IDIOMS if type_.lanes else SCALAR_IDIOMS))
    if name in _LANE_IDIOMS and type_.lanes < 2:
        type_ = type_.with_lanes(choices.one_of(2, 4, 128 // type_.bits))
    result = IDIOMS[name](FloatOperands(expressions, type_))
    return expressions.wrap(result) if choices.chance(0.15) else result
