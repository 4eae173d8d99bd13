"""The types that a C compiler gives LLVM every day."""

from reference.ir.function import Function
from reference.ir.types import Type
from triage.group.matching import Trait, body, traits

# These combine or carry conditions. Arithmetic on one bit is as odd as on three.
_ON_CONDITIONS = frozenset({"and", "or", "xor", "select", "phi", "freeze", "extractvalue", "call"})


def has_ordinary_types(function: Function) -> bool:
    takes_a_mask = any(param.type.bits == 1 and param.type.lanes for param in function.params)
    if takes_a_mask or not all(map(_is_ordinary, function.types())):
        return False
    for each in body(function):
        on_bits = all(value.type.bits == 1 for value in each.operands) and each.type.bits == 1
        if on_bits and each.op not in _ON_CONDITIONS and not each.op.startswith("vector.reduce"):
            return False
    return True


def _is_ordinary(type_: Type) -> bool:
    return not traits(type_) & {Trait.ODD_WIDTH, Trait.ODD_LENGTH} and not (type_.kind == "float" and type_.bits < 32)
