"""A lane of a constant splat that was cut into other lanes."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.folds.context import embedded, exact
from fuzz.generate.term import Term
from reference.ir.types import integer


def build(expressions: Expressions) -> Term:
    choices = expressions.choices
    scalable = choices.chance(0.2)
    old, new = choices.some((8, 16, 32, 64) if scalable or choices.chance(0.8) else (1, 4, 8, 12, 16, 24, 48), 2)
    both_are_machine_widths = min(old, new) >= 8 and 64 % old == 0 and 64 % new == 0
    total = choices.one_of(64, 128, 128, 256) if both_are_machine_widths else old * new
    if total // min(old, new) > 64:
        total = max(old, new) * 2
    source, cut = integer(old, total // old, scalable), integer(new, total // new, scalable)
    number = choices.one_of(choices.below(1 << old), expressions.numbers.any(old))
    near_miss = choices.one_of("variable lane", "variable index", "far index") if choices.chance(0.25) else ""
    if near_miss == "variable lane":
        vector = expressions.param(source.scalar).splat(source)
    elif scalable or choices.chance(0.5):
        vector = exact(expressions, source.scalar, number).splat(source)
    else:
        vector = Term(expressions.builder, expressions.numbers.spread(source, number))
    index: Term | int = cut.lanes + choices.below(3) if near_miss == "far index" else choices.below(cut.lanes)
    if near_miss == "variable index":
        index = expressions.param(integer(32)) & (cut.lanes - 1)
    lane = expressions.term(expressions.builder.add("bitcast", cut, vector.operand)).lane(index)
    return lane if scalable else embedded(expressions, lane)
