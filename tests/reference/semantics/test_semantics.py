"""The evaluator against LLVM's constant folder. Each input is one lane of a constant vector."""

import itertools
import random

import pytest

from oracles.constant_folder import folded_result
from oracles.refinement import optimized
from oracles.registry import correctness_setup
from oracles.setup import THOROUGH
from reference.algebra.formulas import INTEGER_PREDICATES
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.opcodes import OPCODES, Shape
from reference.ir.types import VOID, Type, integer
from reference.ir.values import POISON, Const, Input, signed, splat
from reference.refinement.counterexample import Trace
from reference.refinement.refine import refine
from reference.semantics.langref import LangRef

WIDTHS = (1, 2, 3, 4, 16, 33, 64, 128)
INTEGER_OPCODES = {op: opcode for op, opcode in OPCODES.items() if not opcode.has_floats}


class Code:
    def __init__(self):
        self.body = []

    def __call__(self, op, *operands, type_=None, **fields):
        compared = operands[0].type.with_bits(1) if op == "icmp" else None
        self.body.append(
            Instruction(f"v{len(self.body)}", op, type_ or compared or operands[-1].type, operands, **fields)
        )
        return self.body[-1].ref

    def differs(self, a, b):
        return self("icmp", a, b, predicate="ne")

    def negative(self, a):
        return self("icmp", a, splat(a.type, 0), predicate="slt")

    def overflows(self, op, a, b):
        pair = self(f"{op}.with.overflow", a, b, type_=a.type._replace(kind="pair"))
        return self("extractvalue", pair, type_=a.type.with_bits(1), indices=(1,))

    def returning(self, value):
        return Function("f", (), value.type, (Block("entry", (*self.body, Instruction("", "ret", VOID, (value,)))),))


def flag_is_violated(code, op, flag, result, a, b=None):
    """The folder ignores most flags, so each is put in other operations, which it does fold."""
    if op in ("add", "sub", "mul"):
        return code.overflows(flag[1] + op, a, b)
    if op in ("shl", "lshr", "ashr"):
        return code.differs(code({"nuw": "lshr", "nsw": "ashr", "exact": "shl"}[flag], result, b), a)
    if op == "trunc":
        return code.differs(code("zext" if flag == "nuw" else "sext", result, type_=a.type), a)
    return {
        "exact": lambda: code.differs(code("mul", result, b), a),
        "disjoint": lambda: code.differs(code("and", a, b), splat(a.type, 0)),
        "nneg": lambda: code.negative(a),
        "samesign": lambda: code.differs(code.negative(a), code.negative(b)),
        "min_poison": lambda: code("icmp", a, splat(a.type, 1 << a.type.bits - 1), predicate="eq"),
        "zero_poison": lambda: code("icmp", a, splat(a.type, 0), predicate="eq"),
    }[flag]()


def saturating_shift(code, op, a, b):
    """The folder does not know these two, so they are spelled as LangRef defines them."""
    shifted, top = code("shl", a, b), 1 << a.type.bits - 1
    limit = (
        splat(a.type, -1)
        if op == "ushl.sat"
        else code("select", code.negative(a), splat(a.type, top), splat(a.type, top - 1))
    )
    return code("select", code.differs(code("lshr" if op == "ushl.sat" else "ashr", shifted, b), a), limit, shifted)


def inputs(op, bits, arity):
    source = random.Random(f"{op} {bits}")
    edges = (0, 1, bits - 1, bits, (1 << bits) - 1, 1 << bits - 1, (1 << bits - 1) - 1)
    numbers = (
        range(1 << bits) if bits <= 4 else [*edges, *(source.getrandbits(source.randint(1, bits)) for _ in range(9))]
    )
    rows = list(itertools.product(numbers, repeat=arity))
    rows = rows if bits <= 4 else source.sample(rows, min(len(rows), 256))
    if OPCODES[op].divides:
        overflow = (1 << bits - 1, (1 << bits) - 1) if OPCODES[op].divides == "signed" else None
        rows = [row for row in rows if row[1] and row != overflow]
    return [rows[start : start + 256] for start in range(0, len(rows), 256)]


def shapes(op, bits):
    """The fields that complete an instruction, in each way that it can be."""
    opcode = OPCODES[op]
    if opcode.form is Shape.COMPARE:
        return [{"predicate": each} for each in INTEGER_PREDICATES]
    if opcode.form is Shape.CAST:
        widths = range(1, bits) if op == "trunc" else (bits + 1, 2 * bits + 3)
        return [{"bits": each} for each in list(widths)[-3:]]
    return [{"field": 0}, {"field": 1}] if opcode.form is Shape.PAIR else [{}]


def apply(code, op, operands, flags, bits=0, field=None, predicate=""):
    type_ = operands[0].type
    if field is not None:
        pair = code(op, *operands, type_=type_._replace(kind="pair"))
        return code("extractvalue", pair, type_=type_.with_bits(1) if field else type_, indices=(field,))
    return code(op, *operands, type_=type_.with_bits(bits) if bits else None, flags=flags, predicate=predicate)


def pairs(op):
    """Ours with a flag, and what LLVM is asked to fold in its place."""
    opcode = OPCODES[op]
    widths = [bits for bits in WIDTHS if op != "bswap" or bits % 16 == 0]
    for bits, flag in itertools.product(widths, ("", *opcode.flags)):
        for rows, shape in itertools.product(inputs(op, bits, opcode.arity), shapes(op, bits)):
            operands = [Const(Type(opcode.domain, bits, len(rows)), column) for column in zip(*rows, strict=True)]
            ours, theirs = Code(), Code()
            result = (
                saturating_shift(theirs, op, *operands) if "shl.sat" in op else apply(theirs, op, operands, (), **shape)
            )
            if flag:
                poison = Const(result.type, (POISON,) * len(rows))
                result = theirs("select", flag_is_violated(theirs, op, flag, result, *operands), poison, result)
            yield ours.returning(apply(ours, op, operands, (flag,) * bool(flag), **shape)), theirs.returning(result)


def evaluated(function):
    return Trace(function, Input(()), LangRef(), function).result()


def folded(llvm, functions, passes="scalarizer,instsimplify"):
    setup = correctness_setup(llvm, "opt", (f"-passes={passes}",))
    return [folded_result(each) for each in optimized(setup, functions, THOROUGH)]


@pytest.mark.slow
@pytest.mark.parametrize("op", [op for op, opcode in INTEGER_OPCODES.items() if opcode.form is not Shape.REDUCE])
def test_each_opcode_and_flag_agrees_with_the_constant_folder(llvm, op):
    ours, theirs = zip(*pairs(op), strict=True)
    for function, expected in zip(ours, folded(llvm, theirs), strict=True):
        assert expected is not None and evaluated(function) == expected, function.blocks[0].instructions[0]


@pytest.mark.slow
@pytest.mark.parametrize("op", [op for op, opcode in INTEGER_OPCODES.items() if opcode.form is Shape.REDUCE])
def test_each_reduction_agrees_with_the_constant_folder(llvm, op):
    functions = []
    for bits, lanes in itertools.product(WIDTHS, (2, 3)):
        for row in inputs(op, bits, lanes)[-1]:
            code = Code()
            functions.append(code.returning(code(op, Const(integer(bits, lanes), row), type_=integer(bits))))
    assert [evaluated(function) for function in functions] == folded(llvm, functions)


@pytest.mark.parametrize("op", [op for op, opcode in OPCODES.items() if opcode.divides])
def test_division_is_undefined_just_where_the_folder_gives_poison(llvm, op):
    functions = []
    for a, b in itertools.product(range(8), repeat=2):
        code = Code()
        functions.append(code.returning(code(op, splat(integer(3), a), splat(integer(3), b))))
    undefined = [Trace(each, Input(()), LangRef(), each).undefined_at is not None for each in functions]
    assert undefined == [result.lanes == (POISON,) for result in folded(llvm, functions)]


def test_bitcasts_put_lane_zero_in_the_low_bits(llvm):
    source = random.Random(1)
    functions = []
    for old, new in itertools.permutations((1, 4, 8, 16, 64), 2):
        code, lanes = Code(), tuple(source.getrandbits(old) for _ in range(128 // old))
        functions.append(
            code.returning(code("bitcast", Const(integer(old, len(lanes)), lanes), type_=integer(new, 128 // new)))
        )
    # The scalarizer would leave a constant expression in each lane.
    assert [evaluated(function) for function in functions] == folded(llvm, functions, "instsimplify")


@pytest.mark.parametrize(
    "op", [op for op, each in OPCODES.items() if each.form is Shape.SAME and each.domain == "int" and op != "bswap"]
)
def test_z3_and_the_evaluator_agree(op):
    """With arguments that only an `assume` pins down, the proof has to go through Z3."""
    type_, arity = integer(5), OPCODES[op].arity
    for row in random.Random(op).sample(inputs(op, 5, arity)[0], 6):
        constant, pinned = Code(), Code()
        params = tuple(Param(type_, f"a{place}") for place in range(arity))
        for param, number in zip(params, row, strict=True):
            test = pinned("icmp", param.ref, splat(type_, signed(number, 5)), predicate="eq")
            pinned.body.append(Instruction("", "assume", VOID, (test,)))
        source = pinned.returning(pinned(op, *(param.ref for param in params)))._replace(params=params)
        value = evaluated(constant.returning(constant(op, *(splat(type_, number) for number in row))))
        assert refine(source, Code().returning(value)._replace(params=params)).verdict == "correct"
