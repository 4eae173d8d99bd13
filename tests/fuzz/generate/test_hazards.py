import pytest

from fuzz.generate.cases import Recipe, generate
from fuzz.generate.choices import sampler
from fuzz.generate.hazards import apply, attributes, constants, floats, operations, types
from oracles.compiler.batch import numbered
from oracles.llvm import process
from reference.syntax.dialect import LATEST
from reference.syntax.printer import print_module
from tests.support import straight

ROUNDS = (*apply.FOR_OPT, *apply.FOR_BACK_ENDS)
SHIFT = straight("i8 %a", "%s = shl i8 %a, 3", "%r = call i8 @llvm.umin.i8(i8 %s, i8 %a)", "i8")
BOTH = straight("i1 %a, i1 %b", "%r = and i1 %a, %b", "i1")
SUM = straight("float %a", "%r = fadd float %a, 0.0", "float")
CLASS = straight("half %a", "%r = call i1 @llvm.is.fpclass.f16(half %a, i32 3)", "i1")
SIGN = straight("float %a", "%b = bitcast float %a to i32", "%r = and i32 %b, 2147483647", "i32")
SCALED = straight("i32 %a, i32 %b", "%r = call i32 @llvm.smul.fix.sat.i32(i32 %a, i32 %b, i32 2)", "i32")
TOTAL = straight("<4 x float> %a", "%r = call float @llvm.vector.reduce.fadd.v4f32(float 0.0, <4 x float> %a)", "float")


@pytest.fixture(scope="module")
def parents(llvm):
    cases = generate(Recipe(1, 5000, 150, llvm.dialect, ("random",)))
    return [SHIFT, BOTH, SUM, CLASS, SCALED, *(case.function for case in cases if case.function.size <= 5)][:50]


def only(hazard):
    is_of_function = any(hazard in each.of_function for each in ROUNDS)
    return apply.Hazards((), (hazard,)) if is_of_function else apply.Hazards((hazard,), ())


def test_every_hazard_gives_variants_and_llvm_accepts_them_all(llvm, parents):
    variants = []
    for hazard in {hazard for each in ROUNDS for hazard in (*each.of_instruction, *each.of_function)}:
        own = [variant for parent in parents for variant in apply.in_turn(parent, only(hazard), llvm.dialect)]
        assert own, hazard.__name__
        variants += own[:150]
    finished = process.run([llvm.opt, "-disable-output"], print_module(numbered(variants), llvm.dialect).encode())
    assert finished.ok, finished.log


@pytest.mark.parametrize(
    ("parent", "hazard", "text"),
    [
        (SHIFT, attributes.toggle_flag, "shl nsw i8"),
        (SHIFT, attributes.call_attribute, "call noundef i8"),
        (SHIFT, constants.poison_lane, "<i8 3, i8 poison>"),
        (SHIFT, constants.off_by_one, "shl i8 %a, 4"),
        (SHIFT, operations.sibling_opcode, "@llvm.smin.i8"),
        (SHIFT, operations.extra_use, "call void @use"),
        (SHIFT, types.odd_width, "shl i5 %a, 3"),
        (SHIFT, types.scalable_vector, "<vscale x 2 x i8>"),
        (BOTH, operations.logical_select, "select i1 %b, i1 %a, i1 false"),
        (SUM, floats.toggle_fast_math, "fadd nsz float"),
        (SUM, floats.other_sign, "%a, -0.0"),
        (SUM, floats.nofpclass, "float nofpclass(nzero) %a"),
        (SUM, floats.other_format, "fadd bfloat"),
        (SIGN, floats.other_format, "and i16 %b, 32767"),
        (CLASS, floats.other_classes, "i32 515"),
        (SCALED, types.odd_width, "i5 %b, i32 2)"),
        (SCALED, constants.other_immediate, "i32 31)"),
        (TOTAL, types.lane_count, "reduce.fadd.v3f32"),
    ],
)
def test_a_hazard_gives_the_form_that_it_names(parent, hazard, text):
    assert text in print_module(numbered(apply.in_turn(parent, only(hazard), LATEST)), LATEST)


def test_stacked_hazards_give_forms_that_no_single_one_does():
    single = {variant for each in apply.FOR_OPT for variant in apply.in_turn(SHIFT, each, LATEST)}
    draw = sampler(lambda choices: apply.stacked(choices, SHIFT, apply.FOR_OPT, LATEST))
    drawn = [draw(str(seed)) for seed in range(40)]
    assert len(set(drawn) - single) > 20 and drawn[0] == draw("0")
