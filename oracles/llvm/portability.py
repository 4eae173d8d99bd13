"""Which functions a back end or a release can be given, and in what form."""

import re

from oracles.llvm.setup import Setup
from reference.ir.edit import name_callees_by_type, replace_lanes, without_cpu
from reference.ir.function import Function
from reference.ir.values import POISON, UNDEF
from reference.refinement.refine import refine
from reference.syntax.dialect import Dialect, features_of

_RVV_SINCE = 14
_RVV_LANES = (1, 8, 16, 32, 64)


def for_back_end(function: Function) -> Function:
    """Without the CPU that it was written for, which need not be this back end's."""
    return name_callees_by_type(without_cpu(function))


def refusal(setup: Setup, function: Function) -> str:
    """What the back end does not claim to handle. An abort on that would be no bug."""
    types = function.types()
    if any(type_.bits > 128 for type_ in types if type_.kind == "int") and any(
        each.type.bits > 128 and each.op in ("udiv", "sdiv", "urem", "srem") for each in function.instructions()
    ):
        return "division of more than 128 bits, on a back end"
    if not function.scalable:
        return ""
    if setup.target != "riscv64" or setup.toolchain.major < _RVV_SINCE or "+v" not in " ".join(setup.flags):
        return f"scalable vectors, which go only to opt and, from LLVM {_RVV_SINCE}, to riscv64 with +v"
    if any(t.scalable and (t.bits not in _RVV_LANES or t.lanes.bit_count() != 1) for t in types):
        return "a scalable vector type that RISC-V does not have"
    if any(each.op == "vector.reduce.mul" and each.operands[0].type.scalable for each in function.instructions()):
        return "vector.reduce.mul of a scalable vector, which RISC-V does not have"
    return ""


def opt_refusal(setup: Setup, function: Function) -> str:
    """Passes ask the triple's cost model, which need not know scalable vectors."""
    said = " ".join((*setup.flags, *function.attributes))
    unfit = "mtriple" in said and not re.search(r"\+(sve|sme|v\b|zve)", said) and function.scalable
    return "scalable vectors, with a triple and features that have none" if unfit else ""


def respelled(function: Function, dialect: Dialect) -> Function:
    """With undef for poison where a release has none and that provably means the same."""
    if "poison" not in features_of(function) - dialect:
        return function
    older = replace_lanes(function, POISON, UNDEF)
    return older if refine(older, function).verdict in ("correct", "tested") else function
