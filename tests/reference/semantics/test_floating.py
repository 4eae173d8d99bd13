"""Floating point against LLVM's constant folder, against exact fractions, and Z3 against the evaluator."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest

from oracles.constant_folder import folded_result
from oracles.refinement import optimized
from oracles.registry import correctness_setup
from oracles.setup import THOROUGH
from reference.algebra import ieee
from reference.algebra.formats import BFLOAT, DOUBLE, FORMATS, HALF, SINGLE, Primitive
from reference.algebra.formulas import FLOAT_PREDICATES
from reference.algebra.smt import model_of
from reference.algebra.terms import Terms
from reference.ir.function import Block, Function, Instruction
from reference.ir.opcodes import OPCODES, Shape, converts
from reference.ir.types import I32, VOID, integer
from reference.ir.values import POISON, Const, Input, splat
from reference.refinement.float_samples import float_pool, rounding_edges, special_values
from reference.refinement.samples import Samples
from reference.semantics.langref import LangRef

LANES = 96
TYPES = [VOID.with_format(each).with_lanes(LANES) for each in FORMATS]
INTEGERS = [integer(bits, LANES) for bits in (1, 8, 25, 32, 64, 128)]


def returning(op, result, operands, **fields):
    call = Instruction("r", op, result, tuple(operands), **fields)
    return Function("f", (), result, (Block("entry", (call, Instruction("", "ret", VOID, (call.ref,)))),))


def edges(type_, seed):
    source = random.Random(seed)
    if type_.kind == "int":
        ties = [
            number
            for each in TYPES
            for number in rounding_edges(returning("sitofp", each, [splat(type_, 0)]), [0, 1, -1, 2, 200, -200], 64)
        ]
        return Const(type_, tuple(source.choice(ties) & type_.ones for _ in range(type_.count)))
    pool = float_pool(returning("fneg", type_, []), type_.format, 256).tolist()
    specials = [sign | bits for bits in special_values(type_.format) for sign in (0, type_.format.sign_bit)]
    return Const(type_, tuple(source.choice(source.choice((pool, specials))) for _ in range(type_.count)))


def cases(op):
    opcode = OPCODES[op]
    for given in TYPES if opcode.domain == "float" else INTEGERS:
        operands = [edges(given, f"{op} {place}") for place in range(opcode.arity)]
        if opcode.form is Shape.COMPARE:
            yield from (returning(op, given.with_bits(1), operands, predicate=each) for each in FLOAT_PREDICATES)
        elif opcode.form is Shape.CAST:
            yield from (returning(op, made, operands) for made in TYPES + INTEGERS if converts(op, given, made))
        else:
            yield returning(op, given, operands)


def disagreements(function, theirs):
    """The lanes in which LLVM's constant is not one that we allow, or is poison where ours is not, or the reverse."""
    result = Samples.of([Input(())]).run(function, LangRef()).result
    count = function.result.count
    bits, poison = result.bits.spread(count), result.poison.spread(count)
    rows = zip(*(array[:, 0].tolist() for array in (bits.data, bits.free_bits, poison.data)), theirs.lanes, strict=True)
    return [
        (lane, hex(ours), hex(their))
        for lane, (ours, free, is_poison, their) in enumerate(rows)
        if bool(is_poison) != (their == POISON) or (not is_poison and (ours ^ their) & ~free)
    ]


def assert_folds_alike(llvm, functions):
    setup = correctness_setup(llvm, "opt", ("-passes=scalarizer,instsimplify",))
    folded = [folded_result(each) for each in optimized(setup, functions, THOROUGH)]
    compared = [(function, theirs) for function, theirs in zip(functions, folded, strict=True) if theirs]
    assert compared
    for function, theirs in compared:
        assert disagreements(function, theirs) == [], function.blocks[0].instructions[0]


# The folder refuses some inputs of these, and with them a whole vector.
PARTLY_FOLDED = ("canonicalize", "sqrt", "minnum", "maxnum")
UNFOLDED = ("lrint", "llrint", "lround", "llround", *PARTLY_FOLDED)


@pytest.mark.slow
@pytest.mark.parametrize(
    "op", [op for op, row in OPCODES.items() if row.has_floats and row.form is not Shape.REDUCE and op not in UNFOLDED]
)
def test_each_opcode_agrees_with_the_constant_folder(llvm, op):
    assert_folds_alike(llvm, list(cases(op)))


@pytest.mark.parametrize("op", PARTLY_FOLDED)
def test_what_the_folder_knows_of_single_numbers_agrees(llvm, op):
    functions = []
    for type_ in TYPES:
        for row in zip(*(edges(type_, place).lanes for place in range(OPCODES[op].arity)), strict=True):
            functions.append(returning(op, type_.scalar, [splat(type_.scalar, lane) for lane in row]))
    assert_folds_alike(llvm, functions)


def test_ldexp_and_class_tests_agree_with_the_constant_folder(llvm):
    source = random.Random(1)
    exponents = (0, 1, -1, -10, -24, -25, -150, 16, 128, -1074, 2100, 1 << 16, (1 << 31) - 1, 1 << 31)
    scale = Const(integer(32, LANES), tuple(source.choice(exponents) & I32.ones for _ in range(LANES)))
    assert_folds_alike(llvm, [returning("ldexp", type_, [edges(type_, 0), scale]) for type_ in TYPES])
    tests = itertools.product(TYPES, (*(1 << bit for bit in range(10)), 3, 516, 1023, 411))
    assert_folds_alike(llvm, [returning("is.fpclass", t.with_bits(1), [edges(t, 0), splat(I32, c)]) for t, c in tests])


@pytest.mark.parametrize("format_", FORMATS, ids=lambda each: each.name)
def test_fma_rounds_once(format_):
    """The product is a tie, and an addend too small for a `double` to keep decides it."""
    tie = (1 + 2.0 ** (1 - format_.precision), 1.5)
    for addend in (1, format_.sign_bit | 1):
        operands = [np.array([each], np.uint64) for each in (*(ieee.bits_of(format_, x) for x in tie), addend)]
        fused = ieee.number_of(format_, int(ieee.compute(Primitive("fma", format_, format_), operands)[0]))
        half_a_place = Fraction(1, 2**format_.precision) * (1 if addend == 1 else -1)
        assert Fraction(fused) == Fraction(tie[0]) * Fraction(tie[1]) + half_a_place


@pytest.mark.slow
@pytest.mark.parametrize(
    ("op", "result", "source", "widths"),
    [
        *((op, each, each, (16, 16)) for op in ("add", "mul", "div") for each in (HALF, BFLOAT)),
        *((op, each, each, (16,)) for op in ("sqrt", "floor", "ceil", "trunc", "round", "roundeven") for each in (HALF, BFLOAT)),
        *(("fma", each, each, (16, 16, 16)) for each in (HALF, BFLOAT)),
        *(("ldexp", each, each, (each.width, 16)) for each in (HALF, SINGLE)),
        *(("convert", a, b, (b.width,)) for a, b in itertools.permutations(FORMATS, 2) if a.width != b.width),
        *(("from_unsigned", each, each, (bits,)) for each in (HALF, BFLOAT, DOUBLE) for bits in (2, 17, 64)),
    ],
)  # fmt: skip
@pytest.mark.parametrize("exact", [True, False])
def test_z3_computes_each_primitive_as_the_evaluator_does(op, result, source, widths, exact):
    """An index picks the operands from a table, so that Z3 has to compute. Uninterpreted, it must allow the results."""
    primitive, terms, rows = Primitive(op, result, source), Terms(), 32
    types = [integer(width, rows) if op == "from_unsigned" else VOID.with_format(source).with_lanes(rows) for width in widths]  # fmt: skip
    columns = [list(edges(type_, place).lanes) for place, type_ in enumerate(types)]
    if op == "ldexp":
        columns[1] = [random.Random(row).choice((-4096, -150, -24, -11, 0, 3, 15, 4096)) % 65536 for row in range(rows)]
    wanted = ieee.compute(primitive, [np.array(column, np.uint64) for column in columns]).tolist()
    index, wrong = terms.inputs(5, 1), terms.truth(False)

    def picked(width, column):
        value = terms.constant(width, (0,))
        for row, number in enumerate(column):
            value = index.eq(row).choose(terms.constant(width, (number,)), value)
        return value

    if exact:
        expected = picked(result.width, wanted)
        wrong = ~result.is_nan(expected) & terms.compute(primitive, list(map(picked, widths, columns))).ne(expected)
        assert model_of(terms, wrong.lanes[0], 20_000_000) is None
        return
    for row, number in enumerate(wanted):
        operands = [terms.inputs(width, 1) for width in widths]
        for operand, column in zip(operands, columns, strict=True):
            wrong |= operand.ne(column[row])
        if number != result.preferred_nan:
            wrong |= terms.compute(primitive, operands).ne(number)
    assert model_of(terms, (~wrong).lanes[0], 20_000_000, exact=False) is not None
