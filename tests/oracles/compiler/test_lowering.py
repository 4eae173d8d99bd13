import pytest

from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from tests.support import straight

BFLOAT = straight("bfloat %a", "%r = fadd bfloat %a, 1.0", "bfloat")
REVERSE = straight(
    "<2 x i64> %a",
    "%r = call <2 x i64> @llvm.experimental.vp.reverse.v2i64(<2 x i64> %a, <2 x i1> splat (i1 true), i32 2)",
    "<2 x i64>",
)
TRUNCATION = straight("<4 x float> %a", "%r = fptosi <4 x float> %a to <4 x i32>", "<4 x i32>")


@pytest.mark.parametrize(
    ("source", "target", "kind"),
    [(BFLOAT, "wasm32", "unsupported"), (BFLOAT, "aarch64", "tested"), (REVERSE, "aarch64", "unsupported"), (REVERSE, "riscv64", "tested")],
)  # fmt: skip
def test_only_what_a_back_end_lacks_altogether_is_unsupported(llvm, source, target, kind):
    verdict = examine_one(correctness_setup(llvm, target), source, QUICK)
    assert verdict.kind == kind and ("does not implement" in verdict.detail) == (kind == "unsupported")


def test_a_back_end_gets_ldexp_only_with_the_exponent_of_the_c_library(llvm):
    source = straight("float %a, i64 %n", "%r = call float @llvm.ldexp.f32.i64(float %a, i64 %n)", "float")
    assert examine_one(correctness_setup(llvm, "wasm32"), source, QUICK).kind == "unsupported"


@pytest.mark.parametrize("target", ["riscv64", "ppc64le"])
def test_llvm_is_not_blamed_for_a_qemu_that_miscomputes_conversions(llvm, target):
    verdict = examine_one(correctness_setup(llvm, target), TRUNCATION, QUICK)
    assert verdict.kind == "tested" or "this qemu miscomputes" in verdict.detail


def test_the_helpers_for_half_take_their_arguments_as_arm_passes_them(llvm):
    source = straight("half %a, float %b", "%n = fptrunc float %b to half", "%r = fcmp ule half %n, %a", "i1")
    assert examine_one(correctness_setup(llvm, "arm"), source, QUICK).kind == "tested"


def test_an_abort_that_the_flags_ask_for_is_no_crash(llvm):
    flags = ("-mtriple=wasm32-unknown-unknown", "-fast-isel", "-fast-isel-abort=1")
    source = straight("<2 x i8> %v, i8 %i", "%r = extractelement <2 x i8> %v, i8 %i", "i8")
    assert examine_one(correctness_setup(llvm, "wasm32", flags), source, QUICK).kind == "unsupported"


@pytest.mark.parametrize("target", ["riscv64", "aarch64-sve"])
def test_no_back_end_gets_the_remainder_of_a_scalable_vector(llvm, target):
    vector = "<vscale x 4 x float>"
    source = straight(f"{vector} %a, {vector} %b", f"%r = frem {vector} %a, %b", vector)
    assert examine_one(correctness_setup(llvm, target), source, QUICK).kind == "unsupported"
