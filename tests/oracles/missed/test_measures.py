from dataclasses import replace

import pytest

from oracles.harness.workload import TRIPS
from oracles.llvm.releases import toolchain
from oracles.missed.code import codes_of, optimizer_for
from oracles.missed.measures import NARROW, WIDE, contests, runs_of
from oracles.registry import correctness_setup
from oracles.setup import QUICK
from oracles.targets.table import BACK_ENDS
from tests.support import function


def loop(*steps, type_="<4 x i32>", step=1):
    """It stores `%r`, which the steps make of the `%x` that it loads."""
    return function(f"""define void @f(ptr noalias %p, ptr noalias %q, i32 %n) {{
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %loop ]
  %from = getelementptr i32, ptr %p, i32 %i
  %to = getelementptr i32, ptr %q, i32 %i
  %x = load {type_}, ptr %from, align 4
  {" ".join(steps).replace("T", type_)}
  store {type_} %r, ptr %to, align 4
  %j = add nuw nsw i32 %i, {step}
  %done = icmp eq i32 %j, %n
  br i1 %done, label %exit, label %loop
exit:
  ret void
}}""")


SQUARE = "%r = mul T %x, %x"


def contest_of(setup, got, other):
    return contests({got: (*codes_of(setup, [got], QUICK), *codes_of(setup, [other], QUICK))})[got]


@pytest.mark.parametrize("target", [name for name in BACK_ENDS if name != "wasm32"])
def test_the_count_is_the_body_times_the_trips(llvm, target):
    (run,) = runs_of(codes_of(correctness_setup(llvm, target), [loop(SQUARE, step=4)], QUICK))
    cost = run.code.listing.cost
    assert not run.obstacle
    assert abs(run.executed - cost.in_loops * TRIPS // 4) <= cost.total - cost.in_loops + 3


@pytest.mark.parametrize("target", ["wasm32", "aarch64", "x86-64", "s390x"])
def test_a_longer_body_that_takes_more_lanes_is_cheaper(llvm, target):
    setup = correctness_setup(llvm, target)
    steps = ("%s = lshr T %x, splat (i32 3)", "%r = xor T %s, %x")
    narrow = loop(*(each.replace("splat (i32 3)", "3") for each in steps), type_="i32")
    contest = contest_of(setup, narrow, loop(*steps, type_="<16 x i32>", step=16))
    assert contest.other.code.listing.cost.in_loops > contest.got.code.listing.cost.in_loops
    assert not contest.obstacle and contest.is_lost(setup, WIDE) and not contest.turned.is_lost(setup, WIDE)
    assert ("llvm-mca" in contest.figures(setup)) == (target != "wasm32")


def test_fewer_instructions_that_take_longer_are_not_cheaper(llvm):
    setup = correctness_setup(llvm, "aarch64")
    quick = loop("%a = add T %x, 1", "%b = xor T %a, 7", "%r = sub T %b, %x", type_="i32")
    contest = contest_of(setup, quick, loop("%r = udiv T %n, %x", type_="i32"))
    assert contest.other.executed < 0.9 * contest.got.executed and not contest.is_lost(setup, NARROW)


def test_forms_with_other_results_are_not_compared(llvm):
    contest = contest_of(correctness_setup(llvm, "wasm32"), loop(SQUARE, step=4), loop("%r = add T %x, %x", step=4))
    assert "other results" in contest.obstacle


def test_a_loop_that_the_input_ends_at_once_is_not_measured(llvm):
    search = function("""define i32 @f(i32 %x) {
entry:
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %j, %next ]
  %s = lshr i32 %x, %i
  %bit = trunc i32 %s to i1
  br i1 %bit, label %exit, label %next
next:
  %j = add i32 %i, 1
  %done = icmp eq i32 %j, 32
  br i1 %done, label %exit, label %loop
exit:
  ret i32 %i
}""")
    assert "too soon" in contest_of(correctness_setup(llvm, "wasm32"), search, search).obstacle


def test_a_loop_that_never_ends_or_cannot_run_here_has_an_obstacle(llvm):
    setup = correctness_setup(llvm, "x86-64")
    (endless,) = runs_of(codes_of(setup, [loop(SQUARE, step=5)], QUICK))
    (foreign,) = runs_of(codes_of(replace(setup, flags=("-mtriple=x86_64-linux-gnux32",)), [loop(SQUARE)], QUICK))
    assert "returns" in endless.obstacle and "x32" in foreign.obstacle and not endless.executed


@pytest.mark.parametrize("release", [pytest.param("16", marks=pytest.mark.slow), "22"])
def test_opt_knows_the_machines_layout_in_each_release(release):
    setup = correctness_setup(toolchain(release), "wasm32")
    (code,) = codes_of(setup, [loop(SQUARE)], QUICK, optimizing=True)
    assert "n32:64" in code.module
    assert any("data-layout" in flag for flag in optimizer_for(setup).flags) == (release == "16")


@pytest.mark.parametrize("target", ["x86-64", "aarch64", "arm", "s390x"])
def test_code_that_loads_another_constant_is_not_the_same(llvm, target):
    loops = [loop(f"%r = xor T %x, <i32 {first}, i32 70001, i32 5, i32 901>") for first in (123457, 123457, 123459)]
    one, again, other = (code.listing for code in codes_of(correctness_setup(llvm, target), loops, QUICK))
    assert one.is_same_as(again) and not one.is_same_as(other)


def test_wasm_with_no_branch_is_counted_as_a_loop_is(llvm):
    """Fuel takes in locals and the caller, and a listing does not."""
    setup = correctness_setup(llvm, "wasm32")
    once = loop(SQUARE, step=TRIPS)
    straight = function("define void @f(ptr %p, ptr %q, i32 %n) { %x = load <4 x i32>, ptr %p, align 4 "
                        "%r = mul <4 x i32> %x, %x store <4 x i32> %r, ptr %q, align 4 ret void }")  # fmt: skip
    contest = contest_of(setup, once, straight)
    assert contest.counts and contest.excess < 2
