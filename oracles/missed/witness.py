"""What makes a function a witness, and what makes a case worth a maintainer's time."""

from dataclasses import replace

from oracles.cpu_time import stage
from oracles.llvm.assembly import Assembly
from oracles.llvm.setup import Options, Setup
from oracles.verdict import Verdict
from reference.ir.edit import expand, live_operands, with_operand
from reference.ir.function import UNUSED_LANE, Block, Function, Instruction, Param
from reference.ir.types import VOID, Type
from reference.ir.values import POISON, Const, Operand, Ref, filled
from reference.refinement.refine import refine
from reference.semantics.langref import distinct


def is_witness(witness: Function, source: Function, setup: Setup, options: Options) -> bool:
    """Proved to refine a source that is defined and not poison somewhere, under each reading of the release."""
    effort = options.effort._replace(polish=False)
    with stage("refinement"):
        langrefs = distinct(setup.toolchain.langrefs, source, witness)
        judgements = (refine(source, witness, effort, [langref]) for langref in langrefs)
        if not all(j.verdict in ("correct", "tested") and not j.always_undefined for j in judgements):
            return False
    return source.result == VOID or _gives_a_value(source, setup, options)


def _gives_a_value(function: Function, setup: Setup, options: Options) -> bool:
    """Whether it is defined and not poison on some input, so that returning poison would be wrong."""
    poisoned = expand(function, _returning_poison)
    with stage("refinement"):
        judgement = refine(function, poisoned, options.effort._replace(polish=False), setup.toolchain.langrefs)
    return judgement.verdict == "miscompile"


def _returning_poison(instruction: Instruction) -> tuple[Instruction]:
    if instruction.op == "ret" and instruction.operands:
        return (with_operand(instruction, 0, filled(instruction.operands[0].type, POISON)),)
    return (instruction,)


def has_one_value(instruction: Instruction, setup: Setup, options: Options) -> bool:
    """Whether its flags leave it only 0 or a constant operand, as in `sub nuw 0, %x`. Compilers do not emit that."""
    params = tuple(dict.fromkeys(Param(each.type, each.name) for each in instruction.operands if isinstance(each, Ref)))
    alone = _returning(instruction.ref, params, instruction)
    constants = [each for each in instruction.operands if isinstance(each, Const) and each.type == instruction.type]
    values = (filled(instruction.type, 0), *constants)
    return any(is_witness(_returning(each, params), alone, setup, options) for each in values)


def has_poisoned_step(function: Function, setup: Setup, options: Options) -> bool:
    """Whether a step of straight-line code is poison on every input, as a shift by the width is."""
    steps = tuple(function.instructions())
    prefixes = (
        _returning(each.ref, function.params, *steps[: index + 1])
        for index, each in enumerate(steps)
        if each.type.kind == "int"
    )
    return not all(_gives_a_value(prefix, setup, options) for prefix in prefixes)


def _returning(value: Operand, params: tuple[Param, ...], *steps: Instruction) -> Function:
    block = Block("entry", (*steps, Instruction("", "ret", VOID, (value,))))
    return Function(name="f", params=params, result=value.type, blocks=(block,))


def has_everyday_types(function: Function, *, scalable: bool = False) -> bool:
    """Those that compilers emit, in whole registers. A mask may be computed, but not passed."""
    passed = (function.result, *(param.type for param in function.params))
    return not any(type_.bits == 1 and type_.lanes for type_ in passed) and all(
        _is_everyday_type(type_) and (scalable or not type_.scalable) for type_ in function.types()
    )


def _is_everyday_type(type_: Type) -> bool:
    whole_registers = type_.bits == 1 or not type_.lanes or type_.total_bits in (64, 128, 256, 512)
    return type_.bits in (0, 1, 8, 16, 32, 64) and whole_registers and type_.lanes != 1


def is_everyday(function: Function) -> bool:
    """Straight-line integer code on everyday types, with no undef or poison lane and no step on constants alone."""
    for each in function.instructions():
        constants = [operand for operand in live_operands(each) if isinstance(operand, Const)]
        undefined_lanes = UNUSED_LANE in each.indices or not all(constant.defined for constant in constants)
        if (
            undefined_lanes
            or each.op in ("call", "freeze", "assume")
            or (each.name and len(constants) == len(live_operands(each)))
        ):
            return False
    integers = not any(type_.kind in ("ptr", "float") for type_ in function.types())
    return len(function.blocks) == 1 and integers and has_everyday_types(function)


def with_assembly(verdict: Verdict, got: Assembly, better: Assembly) -> Verdict:
    evidence = {"cost": str(got.cost), "witness_cost": str(better.cost), "witness_output": better.text}
    return replace(verdict, output=got.text, evidence=evidence)
