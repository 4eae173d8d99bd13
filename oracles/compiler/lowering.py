"""The floating-point formats and the generic intrinsics that a back end does not implement at all.

An abort on the plainest use of one shows a missing feature. An abort on only some uses is still a finding.
"""

from functools import lru_cache

from oracles.llvm import process
from oracles.llvm.crash import read_crash
from oracles.setup import Setup
from oracles.symptom import Breakdown
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import OPCODES
from reference.ir.target_intrinsics import TARGET_INTRINSICS
from reference.ir.types import VOID, Type, real
from reference.ir.values import splat
from reference.syntax.dialect import features_of
from reference.syntax.printer import print_module

_GIVES_UP = (Breakdown.CANNOT_SELECT, Breakdown.FATAL_ERROR)
_LATE_OPCODES = ("canonicalize", "minimum", "maximum", "minimumnum", "maximumnum")
_PREDICATES = {"vp.icmp": "eq", "vp.fcmp": "oeq"}
_SECONDS = 10


def not_lowered(setup: Setup, function: Function) -> str:
    """Names what the function uses and the back end lacks."""
    # Optional features only add to what is lowered, and leaving them out saves most of the probes.
    plain = Setup(setup.toolchain, setup.target, setup.target.flags, setup.oracle)
    for what, probe in _probes(function).items():
        if not _compiles(plain, probe) and not _compiles(setup.unwatched, probe):
            return f"{what}, which {setup.target.name} does not implement in LLVM {setup.toolchain.version}"
    return ""


def _probes(function: Function) -> dict[str, Function]:
    narrow = sorted({type_.scalar for type_ in function.types() if type_.kind == "float" and type_.bits == 16})
    probes = {type_.format.name: _lone("fadd", (type_, type_, type_)) for type_ in narrow}
    # A back end may have an intrinsic for scalable vectors alone.
    for op in dict.fromkeys(each.op for each in function.instructions() if not _is_scalable(each)):
        if op in _LATE_OPCODES:
            probes[f"llvm.{op}"] = _lone(op, (real(32),) * (OPCODES[op].arity + 1))
        elif op in INTRINSICS and op not in TARGET_INTRINSICS:
            probes[f"llvm.{op}"] = _lone(op, INTRINSICS[op].signature(*INTRINSICS[op].example))
    return probes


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


@lru_cache(maxsize=4096)
def _compiles(setup: Setup, probe: Function) -> bool:
    """Any other failure than giving up is left to be reported."""
    dialect = setup.toolchain.dialect
    if not features_of(probe) <= dialect:
        return True
    finished = process.run(setup.command, print_module([probe], dialect).encode(), _SECONDS)
    return finished.ok or read_crash("llc", finished, setup.flags).symptom.breakdown not in _GIVES_UP
