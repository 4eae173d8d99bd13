import re
from dataclasses import replace

import pytest

import corpus
from oracles.constant_folder import cross_checked
from oracles.harness import testbench
from oracles.llvm.releases import toolchain
from oracles.missed.witness import is_witness
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, cost_setups, examine_one
from oracles.setup import QUICK, THOROUGH, Setup
from oracles.targets.table import BACK_ENDS, TARGETS
from reference.ir.edit import tidy_names
from reference.ir.opcodes import OPCODES
from tests.support import function, spoiling_input, spoiling_output, straight, wrapper

SHIFT = straight("<4 x i32> %a", "%r = ashr <4 x i32> %a, splat (i32 3)", "<4 x i32>")


@pytest.mark.slow
@pytest.mark.parametrize("target", BACK_ENDS)
def test_each_machine_runs_code_and_sees_a_wrong_lane(tmp_path, llvm, target):
    assert examine_one(correctness_setup(llvm, target), SHIFT, THOROUGH).kind == "tested"
    spoiled = toolchain(str(wrapper(tmp_path, llc=spoiling_input("s/ashr <4 x i32>/lshr <4 x i32>/"))))
    verdict = examine_one(correctness_setup(spoiled, target), SHIFT, THOROUGH)
    assert verdict.kind == "miscompile" and len(verdict.counterexample.lanes) == 1 and verdict.output


@pytest.mark.slow
@pytest.mark.parametrize("target", BACK_ENDS)
@pytest.mark.parametrize("op", ["mul", "sdiv", "urem", "shl", "ashr"])
def test_the_runtime_has_the_helpers_for_wide_integers(llvm, target, op):
    wide = straight("i128 %a, i128 %b", f"%r = {op} i128 %a, %b", "i128")
    assert examine_one(correctness_setup(llvm, target), wide, QUICK).kind == "tested"


def test_a_fault_in_returning_a_type_is_not_laid_on_the_function(llvm):
    verdict = examine_one(
        correctness_setup(llvm, "x86-64"), function("define <10 x i12> @f() { ret <10 x i12> splat (i12 1) }"), THOROUGH
    )
    assert verdict.symptom.in_call and "define" in verdict.evidence["caller"]


def test_scalable_vectors_do_not_go_to_a_triple_that_has_none(llvm):
    type_ = "<vscale x 2 x i8>"
    source = straight(f"{type_} %a", f"%r = add {type_} %a, zeroinitializer", type_)
    flags = ("-passes=instcombine", "-mtriple=aarch64-linux-gnu")
    setups = (correctness_setup(llvm, "opt", each) for each in (flags, (*flags, "-mattr=+sve")))
    assert [examine_one(setup, source, QUICK).kind == "unsupported" for setup in setups] == [True, False]


def test_a_mistake_in_our_semantics_is_held_back(llvm, monkeypatch):
    monkeypatch.setitem(OPCODES, "umin", OPCODES["smin"])
    source = straight("i8 %a", "%r = call i8 @llvm.umin.i8(i8 %a, i8 0)", "i8")
    setup = correctness_setup(llvm, "opt")
    verdict = examine_one(setup, source, THOROUGH)
    assert (verdict.kind, cross_checked(setup, source, verdict).kind) == ("miscompile", "unknown")


def test_an_emulator_overrules_a_faulty_constant_folder(llvm):
    source = straight(
        "", "%c = bitcast <2 x i12> splat (i12 1) to <3 x i8>", "%r = extractelement <3 x i8> %c, i32 1", "i8"
    )
    setup = correctness_setup(llvm, "opt")
    assert cross_checked(setup, source, examine_one(setup, source, THOROUGH)).kind == "miscompile"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("oracle", "type_", "trigger"),
    [
        ("commute", "i32", "or i32 %a, %b"),
        ("flag", "i32", "sub nuw"),
        ("splat", "<4 x i32>", "<4 x i32>"),
        ("regression", "i32", "sub"),
    ],
)
def test_a_fold_that_is_lost_on_one_spelling_is_missed(tmp_path, llvm, oracle, type_, trigger):
    lines = (f"%o = or {type_} %a, %b", f"%n = and {type_} %b, %a", f"%r = sub nuw {type_} %o, %n")
    source = straight(f"{type_} %a, {type_} %b", *lines, type_)
    forgetful = toolchain(str(wrapper(tmp_path, opt=one_function_at_a_time(trigger))))
    setup = Setup(forgetful, TARGETS["opt"], TARGETS["opt"].flags, Oracle(oracle), llvm)
    verdict = examine_one(setup, source, THOROUGH)
    assert verdict.kind == "missed-fold" and verdict.witness.size == 1
    assert examine_one(replace(setup, toolchain=llvm), source, THOROUGH).kind == "tested"


@pytest.mark.parametrize(("first", "kind"), [("0", "tested"), ("%b", "missed-fold")])
def test_a_flag_that_leaves_one_value_is_no_missed_fold(tmp_path, first, kind):
    lines = (f"%d = sub nuw i32 {first}, %a", "%s = add i32 %d, %a", "%r = xor i32 %s, %b")
    forgetful = toolchain(str(wrapper(tmp_path, opt=one_function_at_a_time("sub nuw"))))
    setup = Setup(forgetful, TARGETS["opt"], TARGETS["opt"].flags, Oracle.FLAG)
    assert examine_one(setup, straight("i32 %a, i32 %b", *lines, "i32"), THOROUGH).kind == kind


@pytest.mark.slow
@pytest.mark.parametrize(("amount", "kind"), [(32, "tested"), (3, "missed-fold")])
@pytest.mark.parametrize(
    "use", ["xor i32 %s, %b", "call i32 @llvm.umin.i32(i32 %s, i32 %b)", "select i1 %c, i32 %s, i32 %b"]
)
def test_a_step_that_is_always_poison_makes_no_regression(tmp_path, llvm, use, amount, kind):
    shift = f"%s = call i32 @llvm.ushl.sat.i32(i32 %a, i32 {amount})"
    source = straight("i32 %a, i32 %b, i1 %c", shift, f"%r = {use}", "i32")
    slower = toolchain(str(wrapper(tmp_path, llc=spoiling_output(r"s/^\tret$/\tnop\n\tnop\n\tnop\n&/"))))
    setup = Setup(slower, TARGETS["aarch64"], TARGETS["aarch64"].flags, Oracle.REGRESSION, llvm)
    assert examine_one(setup, source, THOROUGH).kind == kind


def one_function_at_a_time(trigger):
    """An `opt` that leaves alone each function that holds the text."""
    marking = f"""awk '{{ if (/^define/) {{ head = $0; body = ""; inside = 1 }} else if (inside) body = body $0 "\\n"; else print
      if (inside && /^}}/) {{ if (index(head body, "{trigger}")) sub(/{{$/, "noinline optnone {{", head); printf "%s\\n%s", head, body; inside = 0 }} }}'"""
    return f"{marking} $ir | $real \"$@\" | sed 's/ #[0-9]* {{$/ {{/'"


def test_splat_compare_harms_avx512():
    source = function((corpus.ROOT / "patterns" / "splat-compare-avx512.ll").read_text())
    (harmful,) = (each for each in cost_setups(toolchain("14"), "x86-64", None, None) if each.oracle == "harmful")
    verdict = examine_one(harmful, source, THOROUGH)
    assert (verdict.kind, verdict.symptom.fold) == ("missed-fold", "splat-compare")
    assert len(verdict.output.splitlines()) > len(verdict.evidence["witness_output"].splitlines())


@pytest.mark.slow
@pytest.mark.parametrize(("type_", "missed"), [("<4 x i32>", True), ("<6 x i65>", False)])
def test_a_back_end_is_held_only_to_typical_types(type_, missed):
    text = (corpus.ROOT / "patterns" / "sink-bitselect.ll").read_text()
    text = re.sub(r"<i16 -1.*>", "splat (i16 -1)", text).replace("<8 x i16>", type_).replace("i16", type_[5:-1])
    setup = cost_setups(toolchain("16"), "aarch64", None, None)[0]
    assert (examine_one(setup, function(text), THOROUGH).kind == "missed-fold") == missed


@pytest.mark.parametrize(("mask", "worth_it"), [(111, False), (96, True)])
def test_a_source_that_is_always_poison_has_no_witness(llvm, mask, worth_it):
    source = straight("i8 %a", f"%o = or i8 %a, {mask}", "%s = lshr exact i8 %o, 4", "%r = lshr i8 %s, 4", "i8")
    zero = function("define i8 @f(i8 %a) { ret i8 0 }")
    assert is_witness(zero, source, correctness_setup(llvm, "opt"), THOROUGH) == worth_it


@pytest.mark.slow
@pytest.mark.parametrize("release", ["10", "22"])
def test_a_generated_function_that_opt_leaves_alone_needs_no_proof(release):
    setup = correctness_setup(toolchain(release), "opt")
    assert examine_one(setup, tidy_names(SHIFT), QUICK).unchanged


RANGED = (
    "define i8 @f(i8 %a) {\n%n = call i8 @llvm.ctlz.i8(i8 %a, i1 false), !range !0\n%zero = icmp eq i8 %a, 0\n"
    "%r = select i1 %zero, i8 8, i8 %n\nret i8 %r\n}\ndeclare i8 @llvm.ctlz.i8(i8, i1)\n!0 = !{i8 0, i8 8}"
)


@pytest.mark.slow
@pytest.mark.parametrize(("release", "kind"), [("15", "correct"), ("16", "miscompile")])
def test_a_broken_range_is_undefined_behaviour_up_to_15(release, kind):
    verdict = examine_one(correctness_setup(toolchain(release), "opt"), function(RANGED), THOROUGH)
    assert verdict.kind == kind and not verdict.unchanged


def test_no_back_end_runs_on_an_input_that_breaks_a_range():
    bench = testbench.testbench_for(function(RANGED), QUICK)
    assert {bench.input(row).values[0].lanes[0] > 0 for row in range(len(bench.columns))} == {True}
