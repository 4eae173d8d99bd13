"""Which functions a back end or a release can be given, and in what form."""

import re
from collections.abc import Sequence

from oracles.compiler.extensions import back_end_lacks, foreign_to_triple
from oracles.compiler.float_flags import loosening_flag
from oracles.compiler.lowering import not_lowered
from oracles.setup import Setup
from oracles.symptom import PASSING
from oracles.targets.table import BACK_ENDS
from oracles.verdict import Verdict
from reference.ir.accesses import HISTOGRAM
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.edit import name_callees_by_type, name_globals_by_definition, replace_lanes, without_cpu
from reference.ir.function import Function
from reference.ir.values import POISON, UNDEF
from reference.refinement.judgement import Kind
from reference.refinement.refine import refine
from reference.semantics.readings import flushes_subnormals
from reference.syntax.dialect import Dialect, features_of

_DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_SCALABLE_FEATURE = re.compile(r"\+(sve|sme|v\b|zve)")


def for_back_end(function: Function) -> Function:
    """The function without the CPU and the layout that it was written for, which need not be this back end's."""
    return name_globals_by_definition(name_callees_by_type(without_cpu(function)))._replace(layout=DEFAULT_LAYOUT)


def refused_by_back_end(setup: Setup, functions: Sequence[Function]) -> dict[str, Verdict]:
    """By name, the functions that the back end does not claim to handle. An abort on one of those is no bug."""
    reasons = {function.name: _back_end_refusal(setup, function) for function in functions}
    return {name: Verdict(Kind.UNSUPPORTED, reason) for name, reason in reasons.items() if reason}


def _back_end_refusal(setup: Setup, function: Function) -> str:
    if any(each.op in _DIVISIONS and each.type.bits > 128 for each in function.instructions()):
        return "division of more than 128 bits, on a back end"
    if flushes_subnormals(function) and any(type_.kind == "float" for type_ in function.types()):
        return "denormal-fp-math, on a back end"
    if flag := loosening_flag(setup.flags, function):
        return f"floating point under {flag}"
    conventions = {function.convention, *(each.convention for each in function.instructions())}
    if foreign := conventions - {"", *setup.back_end.conventions}:
        return f"the calling convention {min(foreign)}, on {setup.target.name}"
    ops = {each.op for each in function.instructions()}
    if HISTOGRAM in ops or (any(op.startswith("vp.strided.") for op in ops) and not function.scalable):
        return "a histogram or a strided access of fixed vectors, which most back ends do not lower"
    return _scalable_refusal(setup, function) or back_end_lacks(setup, function) or not_lowered(setup, function)


def _scalable_refusal(setup: Setup, function: Function) -> str:
    if not function.scalable:
        return ""
    if any(each.op in ("frem", "vp.frem") and each.type.scalable for each in function.instructions()):
        return "frem of a scalable vector, which would take a library call for each lane"
    scalable = setup.back_end.scalable_vectors
    if scalable and setup.toolchain.major >= scalable.since and scalable.feature in " ".join(setup.flags):
        return scalable.refusal(function)
    takers = (
        f"from LLVM {each.scalable_vectors.since}, to {each.name} with {each.scalable_vectors.feature}"
        for each in BACK_ENDS.values()
        if each.scalable_vectors
    )
    return f"scalable vectors, which go only to opt and, {' and, '.join(takers)}"


def opt_refusal(setup: Setup, function: Function) -> str:
    """Passes ask the triple's cost model, which need not know scalable vectors."""
    words = " ".join((*setup.flags, *function.attributes))
    if "mtriple" in words and not _SCALABLE_FEATURE.search(words) and function.scalable:
        return "scalable vectors, with a triple and features that have none"
    return foreign_to_triple(setup, function)


def respelled(function: Function, dialect: Dialect) -> Function:
    """The function with undef for poison, if the release has no poison and that provably means the same."""
    if "poison" not in features_of(function) - dialect:
        return function
    older = replace_lanes(function, POISON, UNDEF)
    return older if refine(older, function).verdict in PASSING else function
