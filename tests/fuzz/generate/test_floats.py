import pytest

from fuzz.generate import intrinsics
from fuzz.generate.cases import Recipe, generate
from oracles.compiler.batch import numbered
from oracles.llvm import process
from oracles.llvm.releases import toolchain
from reference.ir.intrinsics import PREDICATED, fast_math_flags
from reference.ir.opcodes import DEINTERLEAVE, FAST_MATH, OPCODES
from reference.ir.validate import first_problem
from reference.syntax.dialect import LATEST, features_of
from reference.syntax.printer import print_module
from tests.support import straight


def functions(dialect, pattern, count):
    return [case.function for case in generate(Recipe(1, 0, count, dialect, (pattern,)))]


@pytest.mark.slow
def test_float_cases_are_valid_and_reach_every_opcode_flag_and_format():
    made = functions(LATEST, "float", 3000)
    assert [each for each in made if first_problem(each)] == []
    body = [each for function in made for each in function.instructions()]
    wanted = {op for op, opcode in OPCODES.items() if opcode.has_floats} | {"ldexp", "is.fpclass", "vector.reduce.fadd"}
    assert wanted - {each.op for each in body} == {"lrint", "lround"}  # The width of `long` is the machine's.
    assert {flag for each in body if fast_math_flags(each) for flag in each.flags} == set(FAST_MATH)
    assert len({each.type.scalar for each in body if each.type.kind == "float"}) == 4
    assert any(each.result_attributes.nofpclass for each in made)


def test_intrinsic_cases_are_valid_and_reach_every_intrinsic():
    made = functions(LATEST, "intrinsic", 1500)
    assert [each for each in made if first_problem(each)] == []
    used = {each.op for function in made for each in function.instructions()}
    listed = {op for group in intrinsics.GROUPS for op in group}
    assert (listed | {DEINTERLEAVE}) - used <= {*PREDICATED} and len(used & {*PREDICATED}) > 0.9 * len(PREDICATED)


@pytest.mark.slow
@pytest.mark.parametrize("release", ["14", "22"])
def test_each_release_accepts_the_cases_made_for_it(release):
    llvm = toolchain(release)
    made = functions(llvm.dialect, "float", 250) + functions(llvm.dialect, "intrinsic", 250)
    assert [each for each in made if not features_of(each) <= llvm.dialect] == []
    finished = process.run([llvm.opt, "-disable-output"], print_module(numbered(made), llvm.dialect).encode())
    assert finished.ok, finished.log


@pytest.mark.slow
@pytest.mark.parametrize("release", ["14", "19", "22"])
@pytest.mark.parametrize("op", ["lrint", "llround"])
def test_rounding_a_vector_is_in_the_dialect_of_just_the_releases_that_take_it(release, op):
    llvm = toolchain(release)
    case = straight("<4 x float> %a", f"%r = call <4 x i64> @llvm.{op}.v4i64.v4f32(<4 x float> %a)", "<4 x i64>")
    finished = process.run([llvm.opt, "-disable-output"], print_module([case], llvm.dialect).encode())
    assert finished.ok == (features_of(case) <= llvm.dialect)
