"""Shapes that programs are made of and that LLVM therefore has folds for."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms import arithmetic, bits, lanes, selects
from fuzz.generate.idioms.operands import Operands
from fuzz.generate.term import Term
from reference.ir.types import Type

SCALAR_IDIOMS = {**bits.IDIOMS, **arithmetic.IDIOMS, **selects.IDIOMS}
IDIOMS = {**SCALAR_IDIOMS, **lanes.IDIOMS}


def build_idiom(expressions: Expressions, name: str, type_: Type, first: Term | None = None) -> Term:
    """`first`, of the same type, is a value for the idiom to work on."""
    if name in lanes.IDIOMS and not type_.lanes:
        type_ = expressions.other_lanes(type_)
        first = first and first.splat(type_)
    return IDIOMS[name](Operands(expressions, type_, first))
