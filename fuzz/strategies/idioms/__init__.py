"""Shapes that programs are made of and that LLVM therefore has folds for."""

from fuzz.strategies.grower import Grower
from fuzz.strategies.idioms import arithmetic, bits, choices, lanes
from fuzz.strategies.idioms.kit import Kit
from fuzz.strategies.term import Term
from reference.ir import Type

SCALAR_IDIOMS = {**bits.IDIOMS, **arithmetic.IDIOMS, **choices.IDIOMS}
IDIOMS = {**SCALAR_IDIOMS, **lanes.IDIOMS}


def build_idiom(grower: Grower, name: str, type_: Type, first: Term | None = None) -> Term:
    """`first`, of the same type, is a value for the idiom to work on."""
    if name in lanes.IDIOMS and not type_.lanes:
        type_ = grower.other_lanes(type_)
        first = first and first.splat(type_)
    return IDIOMS[name](Kit(grower, type_, first))
