"""Each generic intrinsic and floating-point opcode against a machine, and the intrinsics against the constant folder."""

import random

import pytest

from oracles.compiler.batch import numbered
from oracles.constant_folder import folded_result
from oracles.llvm.releases import toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup, examine
from oracles.setup import QUICK, THOROUGH
from oracles.targets.riscv64 import RISCV64
from reference.algebra.formats import DOUBLE, HALF, SINGLE
from reference.ir.function import Attributes, Block, Function, Instruction, Param
from reference.ir.intrinsics import INTRINSICS, PREDICATED, fits
from reference.ir.opcodes import DEINTERLEAVE, OPCODES, Shape, converts
from reference.ir.target_intrinsics import TARGET_INTRINSICS
from reference.ir.types import I32, I64, VOID, integer, real
from reference.ir.values import POISON, Const, filled, splat
from reference.refinement.float_samples import special_values
from reference.refinement.refine import INPUTS_ONLY, refine
from reference.syntax.parser import parse_module

GENERIC = [op for op in INTRINSICS if op not in TARGET_INTRINSICS and op != "get.vector.length"]
NAN_CLASSES = 0b11
PREDICATES = {"vp.icmp": "slt", "vp.fcmp": "ule", "fcmp": "ule"}


def lone(op, result, operands, **fields):
    """An operand is a constant, or a type for an argument."""
    params = {place: Param(each, f"a{place}") for place, each in enumerate(operands) if not isinstance(each, Const)}
    operands = tuple(params[place].ref if place in params else each for place, each in enumerate(operands))
    call = Instruction("r", op, result, operands, predicate=PREDICATES.get(op, ""), **fields)
    body = Block("entry", (call, Instruction("", "ret", VOID, (call.ref,))))
    return Function("f", tuple(params.values()), result, (body,))


def calls(op, operand_of=lambda type_: type_, example=None):
    """A call with each of a few immediates. A vector length leaves out the last lane."""
    row = INTRINSICS[op]
    *types, result = row.signature(*(example or row.example))
    for number in (0, 1, 2, -1) if row.immediates else (0,):
        operands = [splat(each, number) if place in row.immediates else operand_of(each) for place, each in enumerate(types)]  # fmt: skip
        if op.startswith("vp."):
            lengths = 2 if op == "vp.splice" else 1
            operands[-lengths:] = [splat(I32, 3)] * lengths
        function = lone(op, result, operands)
        if fits(function.blocks[0].instructions[0]):
            yield function


def float_operations():
    for op, row in OPCODES.items():
        for format_ in (HALF, SINGLE, DOUBLE) if row.has_floats else ():
            type_ = VOID.with_format(format_).with_lanes(2 if row.form is Shape.REDUCE else 0)
            if row.form is not Shape.CAST:
                result = type_.with_bits(1) if row.form is Shape.COMPARE else type_.scalar
                yield lone(op, result, [type_] * row.arity)
            elif row.domain == "int":
                yield lone(op, type_, [I64])
            else:
                yield from (lone(op, made, [type_]) for made in (I64, real(16), real(64)) if converts(op, type_, made))


@pytest.mark.slow
def test_each_operation_agrees_with_a_machine(llvm):
    """Each machine gets what the one before does not implement, or what LLVM miscompiles for it."""
    functions = [*float_operations(), *(call for op in GENERIC for call in calls(op))]
    functions += [lone(DEINTERLEAVE, integer(32, 2), [integer(32, 4)], indices=(place,)) for place in (0, 1)]
    # With longer registers, LLVM miscompiles an interleave whose factor is no power of two.
    shortest = correctness_setup(llvm, "riscv64", (*RISCV64.flags, "-riscv-v-vector-bits-max=128"))
    others = (correctness_setup(llvm, "x86-64"), correctness_setup(toolchain("21"), "aarch64"))
    for setup in (correctness_setup(llvm, "aarch64"), shortest, *others):
        verdicts = examine(setup, numbered(functions), QUICK)
        functions = [each for each, verdict in zip(functions, verdicts, strict=True) if verdict.kind != "tested"]
    assert {each.blocks[0].instructions[0].op for each in functions} == set()


def edge_values(source):
    def constant(type_):
        sign = 1 << (type_.bits - 1)
        if type_.kind == "float":
            numbers = [each | negative for each in special_values(type_.format) for negative in (0, sign)]
        else:
            numbers = [0, 1, 1, 2, 3, 7, -1, -5, sign, sign - 1]
        return Const(type_, tuple(source.choice(numbers) & type_.ones for _ in range(type_.count)))

    return constant


def test_each_intrinsic_that_the_constant_folder_knows_agrees_with_it(llvm):
    constant = edge_values(random.Random(1))
    functions = [call for op in GENERIC if op not in PREDICATED for _ in range(4) for call in calls(op, constant)]
    setup = correctness_setup(llvm, "opt", ("-passes=instsimplify",))
    folded = zip(functions, optimized(setup, numbered(functions), THOROUGH), strict=True)
    compared, wrong = set(), []
    for function, output in folded:
        if folded_result(output):
            compared.add(function.blocks[0].instructions[0].op)
            if refine(function, output, QUICK.effort).counterexample:
                wrong.append(function)
    assert wrong == []
    assert compared >= {
        "get.active.lane.mask",
        "smul.fix",
        "smul.fix.sat",
        "vector.extract",
        "vector.insert",
        "vector.interleave3",
    }


def test_a_value_in_place_of_a_poison_operand_is_always_a_refinement():
    accused = set()
    for target in (call for op in GENERIC for call in calls(op)):
        call, ret = target.blocks[0].instructions
        for param in target.params:
            poison = filled(param.type, POISON)
            poisoned = call._replace(operands=tuple(poison if each == param.ref else each for each in call.operands))
            source = target._replace(blocks=(Block("entry", (poisoned, ret)),))
            if refine(source, target, INPUTS_ONLY).verdict == "miscompile":
                accused.add(call.op)
    assert accused == set()


def test_no_intrinsic_with_nnan_gives_a_nan():
    tried, giving_nan = set(), set()
    for op in GENERIC:
        floats = [
            each if each.kind != "int" or each.bits != 32 else real(32, each.lanes) for each in INTRINSICS[op].example
        ]
        for function in (*calls(op), *calls(op, example=floats)):
            call, ret = function.blocks[0].instructions
            if call.type.kind == "float":
                source = function._replace(blocks=(Block("entry", (call._replace(flags=("nnan",)), ret)),))
                promising = source._replace(result_attributes=Attributes(nofpclass=NAN_CLASSES))
                tried.add(op)
                if refine(source, promising, INPUTS_ONLY).verdict == "miscompile":
                    giving_nan.add(op)
    assert {"vector.interleave2", "vector.reverse", "vp.splice", "ldexp"} <= tried and giving_nan == set()


def test_fast_math_flags_on_a_masked_load_are_not_dropped_in_silence():
    module = parse_module("""define <2 x float> @f(ptr %p, <2 x i1> %m, <2 x float> %a) {
      %r = call nnan <2 x float> @llvm.masked.load.v2f32.p0(ptr %p, i32 4, <2 x i1> %m, <2 x float> %a)
      ret <2 x float> %r
    }""")
    assert "fast-math flags" in module.unsupported["f"]
