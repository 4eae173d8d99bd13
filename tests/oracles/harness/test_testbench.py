"""What a run on a machine observes beyond the result."""

import pytest

from oracles.harness import testbench
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, THOROUGH
from oracles.targets.table import BACK_ENDS
from reference.ir.retyping import refitted, retype
from reference.ir.types import integer
from reference.refinement.judgement import Aspect
from tests.support import function, spoiling_input, straight, wrapper

LOAD = straight("ptr %p", "%r = load i8, ptr %p, align 1", "i8")
CALLS = function(
    "define void @f(<3 x i16> %a, i1 %c) {\nentry:\nbr i1 %c, label %one, label %two\none:\n"
    "call void @use(<3 x i16> zeroinitializer)\nbr label %two\ntwo:\n%s = ashr <3 x i16> %a, splat (i16 3)\n"
    "call void @use(<3 x i16> %s)\nret void\n}"
)


def spoiled(tmp_path, target, rule):
    return correctness_setup(toolchain(str(wrapper(tmp_path, llc=spoiling_input(rule)))), target)


@pytest.fixture(scope="module")
def reading_too_far(tmp_path_factory):
    rule = r"s/%r = load i8, ptr %p, align 1/%wide = load volatile i16, ptr %p, align 1  &/"
    return toolchain(str(wrapper(tmp_path_factory.mktemp("far"), llc=spoiling_input(rule))))


@pytest.mark.parametrize("target", [name for name, each in BACK_ENDS.items() if each.linux and not each.fallback])
def test_a_read_past_an_object_traps(reading_too_far, target):
    assert examine_one(correctness_setup(reading_too_far, target), LOAD, QUICK).symptom.traps


def test_a_read_that_alignment_makes_safe_does_not(tmp_path):
    setup = spoiled(tmp_path, "x86-64", r"s/%r = load i8, ptr %p, align 2/%wide = load volatile i16, ptr %p  &/")
    assert examine_one(setup, straight("ptr %p", "%r = load i8, ptr %p, align 2", "i8"), QUICK).kind == "tested"


@pytest.mark.slow
@pytest.mark.parametrize("target", ["wasm32", "s390x"])
def test_a_callee_must_get_the_right_arguments(tmp_path, llvm, target):
    assert examine_one(correctness_setup(llvm, target), CALLS, QUICK).kind == "tested"
    verdict = examine_one(spoiled(tmp_path, target, "s/ashr <3 x i16>/lshr <3 x i16>/"), CALLS, THOROUGH)
    assert verdict.kind == "miscompile" and verdict.symptom.aspect is Aspect.CALL
    assert verdict.counterexample.expect != verdict.counterexample.got


def test_a_call_that_is_dropped_is_seen(tmp_path):
    verdict = examine_one(spoiled(tmp_path, "x86-64", r"/call void @use.*%s\)/d"), CALLS, QUICK)
    assert verdict.counterexample.got == "no such call"


@pytest.mark.parametrize(
    ("step", "settled"),
    [
        ("and i32 %b, 65535", True),
        ("and i32 %b, 65536", False),
        ("or i32 %b, -65536", True),
        ("or i32 %b, 65535", False),
        ("shl i32 %b, 16", True),
        ("lshr i32 %b, 16", False),
        ("xor i32 %b, -65536", False),
    ],
)
def test_undef_is_followed_bit_by_bit(step, settled):
    lines = ("%v = insertelement <2 x i16> undef, i16 %x, i32 0", "%b = bitcast <2 x i16> %v to i32", f"%r = {step}")
    bench = testbench.testbench_for(straight("i16 %x", *lines, "i32"), QUICK)
    result = bench.signature.result
    assert set(bench.matters[:, result.offset : result.end].any(axis=1)) == {settled}


@pytest.mark.parametrize("type_", [integer(24), integer(32, 3), integer(48)])
def test_a_step_over_a_padded_type_is_the_same_on_the_machine(llvm, type_):
    plain = straight("ptr %p", "%q = getelementptr i16, ptr %p, i8 2", "%r = load i16, ptr %q, align 1", "i16")
    padded = retype(plain, lambda old: type_ if old == integer(16) else old, refitted)
    assert examine_one(correctness_setup(llvm, "x86-64"), padded, QUICK).kind == "tested"


def test_the_pair_of_an_overflow_on_bits_is_not_taken_for_a_condition():
    lines = (
        "%p = call {<16 x i1>, <16 x i1>} @llvm.uadd.with.overflow.v16i1(<16 x i1> %a, <16 x i1> %b)",
        "%r = extractvalue {<16 x i1>, <16 x i1>} %p, 1",
    )
    assert len(testbench.testbench_for(straight("<16 x i1> %a, <16 x i1> %b", *lines, "<16 x i1>"), THOROUGH).columns)


def test_large_testbenches_do_not_pile_up():
    def reading(offset):
        lines = (f"%q = getelementptr i8, ptr %p, i64 {offset}", "%a = load i8, ptr %p", "%b = load i8, ptr %q")
        return straight("ptr %p", *lines, "%r = add i8 %a, %b", "i8")

    first = testbench.testbench_for(reading(8000), QUICK)
    assert testbench.testbench_for(reading(8000), QUICK) is first
    made = sum(testbench.testbench_for(reading(offset), QUICK).bytes_held for offset in range(7960, 8000))
    assert made > 100 << 20 and testbench.testbench_for(reading(8000), QUICK) is not first
