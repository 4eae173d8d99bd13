import pytest

from oracles.harness import testbench
from oracles.harness.program import library_needed
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine, examine_one
from oracles.setup import QUICK, THOROUGH
from reference.syntax.parser import parse_input
from tests.support import spoiling_input, straight, wrapper

REMAINDER = straight("double %a, double %b", "%r = frem double %a, %b", "double")
HALF = straight("half %a, half %b", "%r = fmul half %a, %b", "half")
EVEN = straight("float %a", "%r = call float @llvm.roundeven.f32(float %a)", "float")


@pytest.mark.parametrize("target", ["x86-64", "wasm32", "arm"])
def test_code_that_calls_the_library_runs(llvm, target):
    verdicts = examine(correctness_setup(llvm, target), [REMAINDER, HALF, EVEN], QUICK)
    assert [verdict.kind for verdict in verdicts] == ["tested"] * 3


def test_a_helper_that_the_library_lacks_costs_only_its_caller(llvm):
    wide = straight("i128 %a", "%r = sitofp i128 %a to float", "float")
    missing, other = examine(correctness_setup(llvm, "arm"), [wide, REMAINDER], QUICK)
    assert (missing.kind, other.kind) == ("unknown", "tested") and "__floattisf" in missing.detail


@pytest.mark.parametrize(
    ("release", "target", "flags", "source"),
    [("14", "x86-64", None, HALF), ("22", "arm", ("-mtriple=armv7a-linux-gnueabi",), REMAINDER)],
)
def test_a_library_with_another_abi_makes_no_finding(release, target, flags, source):
    assert examine_one(correctness_setup(toolchain(release), target, flags), source, QUICK).kind == "unknown"


def test_a_number_in_place_of_a_nan_is_a_miscompile(tmp_path):
    spoiled = toolchain(str(wrapper(tmp_path, llc=spoiling_input("s/fdiv double/fadd double/"))))
    source = straight("", "%r = fdiv double 0.0, 0.0", "double")
    assert examine_one(correctness_setup(spoiled, "x86-64"), source, QUICK).kind == "miscompile"


def test_llvm_is_not_blamed_for_a_qemu_that_rounds_twice(llvm):
    scalar = straight("i64 %a", "%r = sitofp i64 %a to float", "float")
    tie = THOROUGH._replace(first=parse_input(f"i64 {2**62 + 2**38 + 1}", scalar))
    verdict = examine_one(correctness_setup(llvm, "ppc64le"), scalar, tie)
    assert verdict.kind == "tested" or "an emulator that miscomputes" in verdict.detail


@pytest.mark.parametrize(
    ("source", "needed"), [(REMAINDER, True), (straight("float %a", "%r = fneg float %a", "float"), False)]
)
def test_only_code_with_calls_needs_the_library(llvm, source, needed):
    signature = testbench.testbench_for(source, QUICK).signature
    assert (library_needed(correctness_setup(llvm, "x86-64"), source, signature) is not None) == needed


@pytest.mark.parametrize("helper", ["memcpy", "memmove"])
@pytest.mark.parametrize(
    ("target", "flags"), [("arm", ("-mtriple=armebv8a-linux-gnueabihf", "-O2")), ("aarch64-be", ()), ("aarch64", ())]
)
def test_a_long_copy_between_unlike_alignments_is_right_in_either_byte_order(llvm, target, flags, helper):
    # The length is no constant, so that the helper is called. From 32 bytes on, it shifts whole words into place.
    lines = (
        "%few = and i32 %n, 3",
        "%length = add i32 %few, 40",
        "%from = getelementptr i8, ptr %q, i32 1",
        f"call void @llvm.{helper}.p0.p0.i32(ptr %p, ptr %from, i32 %length, i1 false)",
        "%r = add i32 %few, 1",
    )
    source = straight("ptr align 4 %p, ptr align 4 %q, i32 %n", *lines, "i32")
    setup = correctness_setup(llvm, target, flags) if flags else correctness_setup(llvm, target)
    assert examine_one(setup, source, THOROUGH).kind == "tested"
