"""How far the types of a function are from those that a C compiler gives LLVM every day."""

from enum import StrEnum
from functools import lru_cache

from reference.ir.accesses import BULK
from reference.ir.function import Function, Instruction
from reference.ir.intrinsics import INTRINSICS, overloaded_types
from reference.ir.opcodes import OPCODES
from reference.ir.target_intrinsics import TARGET_INTRINSICS
from reference.ir.types import Type, format_type

_USUAL_BITS = (1, 8, 16, 32, 64)
_LEAST_BITS_OF_A_LENGTH = 32
# These make, combine or widen conditions. Other arithmetic on one bit is as odd as on three.
_ON_CONDITIONS = frozenset({"and", "or", "xor", "zext", "sext", "trunc", "uitofp", "sitofp"})
_INDEXED = ("extractelement", "insertelement")


class Trait(StrEnum):
    """The ways in which a type differs from a machine's scalar."""

    VECTOR = "vector"
    SCALABLE = "scalable"
    ODD_WIDTH = "odd width"
    ODD_LENGTH = "odd length"
    SHORT_FLOAT = "short float"


_ODD_TRAITS = frozenset({Trait.ODD_WIDTH, Trait.ODD_LENGTH, Trait.SHORT_FLOAT})
_WEIGHTS = {
    Trait.SCALABLE: 20_000,
    Trait.VECTOR: 5_000,
    Trait.ODD_WIDTH: 2_000,
    Trait.SHORT_FLOAT: 2_000,
    Trait.ODD_LENGTH: 1_000,
}


@lru_cache(maxsize=4096)
def traits(type_: Type) -> frozenset[Trait]:
    holds = {
        Trait.VECTOR: type_.lanes > 0,
        Trait.SCALABLE: type_.scalable,
        Trait.ODD_WIDTH: type_.kind in ("int", "pair") and type_.bits not in _USUAL_BITS,
        Trait.ODD_LENGTH: type_.lanes == 1 or type_.count.bit_count() > 1,
        Trait.SHORT_FLOAT: type_.kind == "float" and type_.bits < 32,
    }
    return frozenset(trait for trait in holds if holds[trait])


def traits_of(function: Function) -> frozenset[Trait]:
    return frozenset(trait for type_ in function.types() for trait in traits(type_))


@lru_cache(maxsize=4096)
def type_weight(type_: Type) -> int:
    """Scalars weigh less than vectors, and a type that machines have weighs less than one that they lack."""
    return type_.total_bits + type_.count + sum(_WEIGHTS[trait] for trait in traits(type_))


def type_class(type_: Type) -> str:
    """A machine's own types each have their own code in LLVM, while the others share what legalizes them."""
    found = traits(type_)
    if type_.lanes and type_.bits == 1:
        return "vector of bits"
    if type_.lanes and Trait.SHORT_FLOAT in found:
        return f"vector of {type_.format.name}"
    if Trait.ODD_WIDTH in found:
        return "vector of odd width" if type_.lanes else "odd width"
    if type_.lanes and (Trait.ODD_LENGTH in found or type_.total_bits < 64):
        return "irregular vector"
    return format_type(type_)


def main_type(function: Function) -> Type:
    """The heaviest type of the values that the function works on. An index, scale or length is no such value."""
    types: set[Type] = set()
    for each in function.instructions():
        if each.op == "getelementptr":
            continue
        if each.op in INTRINSICS and each.op not in TARGET_INTRINSICS:
            types.update(overloaded_types(each))
            continue
        values = each.operands[:-1] if each.op in _INDEXED else each.operands
        types.update((each.type, *(value.type for value in values)))
    return max(types, key=lambda type_: (type_.kind in ("int", "float"), type_.bits > 1, type_weight(type_), type_))


def takes_a_bit_as_a_number(each: Instruction) -> bool:
    if each.op in BULK:
        return each.operands[-1].type.bits == 1
    if each.op in INTRINSICS and each.op not in TARGET_INTRINSICS:
        # Most intrinsics only move their lanes, so a vector of bits is a mask there.
        return any(type_.bits == 1 and (not type_.lanes or ".fix" in each.op) for type_ in overloaded_types(each))
    if each.op not in OPCODES or each.op in _ON_CONDITIONS or each.op.startswith("vector.reduce"):
        return False
    return each.operands[0].type.bits == 1 or (each.type.bits == 1 and not each.predicate)


def oddness(function: Function) -> int:
    """How many things about its types a front end would not emit. It is 0 for ordinary code."""
    count = sum(len(traits(type_) & _ODD_TRAITS) for type_ in function.types())
    for each in function.instructions():
        count += takes_a_bit_as_a_number(each)
        count += each.op in BULK and each.operands[-1].type.bits < _LEAST_BITS_OF_A_LENGTH
    # A mask as an argument is the least odd, and it takes an instruction to be rid of it.
    takes_a_mask = any(param.type.bits == 1 and param.type.lanes for param in function.params)
    return 2 * count or int(takes_a_mask)
