"""The floating-point formats and the generic intrinsics that a back end does not implement at all.

An abort on the plainest use of one shows a missing feature. An abort on only some uses is still a finding.
"""

from dataclasses import replace
from functools import lru_cache

from oracles.compiler.batch import numbered, run_batch
from oracles.setup import QUICK, Setup
from oracles.symptom import Breakdown
from oracles.targets.flags import abi_flags
from oracles.verdict import Verdict
from reference.algebra.formats import BFLOAT, HALF
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.intrinsics import INTRINSICS, PREDICATED
from reference.ir.opcodes import OPCODES
from reference.ir.target_intrinsics import TARGET_INTRINSICS
from reference.ir.types import VOID, Type, real
from reference.ir.values import splat
from reference.syntax.parser import parse_module

_GIVES_UP = (Breakdown.CANNOT_SELECT, Breakdown.FATAL_ERROR)
_NARROW = {format_.name: VOID.with_format(format_) for format_ in (HALF, BFLOAT)}
_LATE_OPCODES = ("canonicalize", "minimum", "maximum", "minimumnum", "maximumnum")
_MEMORY = "a plain pointer"
_DOUBTED = (_MEMORY, *_NARROW, *_LATE_OPCODES, *(op for op in INTRINSICS if op not in TARGET_INTRINSICS))
# Each feature is probed alone, but for the many `vp` forms, which are seldom lacking and so share one run of `llc`.
_GROUP_OF = {feature: (feature,) for feature in _DOUBTED} | dict.fromkeys(PREDICATED, tuple(PREDICATED))
_PREDICATES = {"vp.icmp": "eq", "vp.fcmp": "oeq"}
# A back end gives up at once, even in a debug build. Some probes hang, and every worker has to wait for those.
_SECONDS = 2
_INT_BITS = 32


def not_lowered(setup: Setup, function: Function) -> str:
    """Names what the function uses and the back end lacks."""
    if any(each.op == "ldexp" and each.operands[1].type.bits != _INT_BITS for each in function.instructions()):
        return "llvm.ldexp with another exponent than the C library's int, on a back end"
    # A GPU may have no memory in the default address space.
    memory = [_MEMORY] if function.has_pointers and not setup.target.judges_values else []
    for feature in (*_features(function), *memory):
        # A CPU's features only add to what is lowered, so most answers hold for all flags.
        own = Setup(setup.toolchain, setup.target, abi_flags(setup.flags), setup.oracle)
        plain = replace(own, flags=abi_flags(setup.target.flags)) if setup.target.judges_values else own
        if feature in _lacking(plain, _GROUP_OF[feature]) and _lacking(own, (feature,)):
            what = feature if feature in (*_NARROW, _MEMORY) else f"llvm.{feature}"
            back_end = setup.target.working_name(own.flags)
            return f"{what}, which {back_end} does not implement in LLVM {setup.toolchain.version}"
    return ""


def _features(function: Function) -> list[str]:
    """A back end may have an intrinsic for scalable vectors alone, so those calls are not doubted."""
    formats = {type_.format.name for type_ in function.types() if type_.kind == "float" and type_.bits == 16}
    return sorted(
        formats | {each.op for each in function.instructions() if each.op in _GROUP_OF and not _is_scalable(each)}
    )


@lru_cache(maxsize=1024)
def _lacking(setup: Setup, features: tuple[str, ...]) -> frozenset[str]:
    """Any other failure than giving up is left to be reported."""
    probes = numbered([_probe(each) for each in features])
    feature_of = dict(zip(probes, features, strict=True))
    return frozenset(
        feature_of[functions[0]]
        for functions, result, _ in run_batch(setup, probes, (), QUICK._replace(timeout=_SECONDS))
        if isinstance(result, Verdict) and result.symptom.breakdown in _GIVES_UP
    )


def _probe(feature: str) -> Function:
    if feature == _MEMORY:
        return parse_module("define void @f(ptr %p) { store i8 1, ptr %p  ret void }").functions["f"]
    if feature in _NARROW:
        return _lone("fadd", (_NARROW[feature],) * 3)
    if feature in _LATE_OPCODES:
        return _lone(feature, (real(32),) * (OPCODES[feature].arity + 1))
    return _lone(feature, INTRINSICS[feature].signature(*INTRINSICS[feature].example))


def _is_scalable(instruction: Instruction) -> bool:
    return instruction.type.scalable or any(operand.type.scalable for operand in instruction.operands)


def _lone(op: str, signature: tuple[Type, ...]) -> Function:
    *types, result = signature
    immediates = INTRINSICS[op].immediates if op in INTRINSICS else ()
    params = {place: Param(type_, f"a{place}") for place, type_ in enumerate(types) if place not in immediates}
    operands = tuple(params[place].ref if place in params else splat(each, 0) for place, each in enumerate(types))
    call = Instruction("r", op, result, operands, predicate=_PREDICATES.get(op, ""))
    body = Block("entry", (call, Instruction("", "ret", VOID, (call.ref,))))
    return Function("f", tuple(params.values()), result, (body,))
