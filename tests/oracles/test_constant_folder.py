import pytest

from oracles.constant_folder import cross_checked
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import THOROUGH
from oracles.verdict import Verdict
from reference.ir.data_layout import DataLayout
from reference.refinement.refine import refine
from tests.support import spoiling_input, straight, wrapper


@pytest.mark.parametrize(
    ("params", "source", "target", "said"),
    [
        ("i8 %a", "add i8 %a, 1", "add i8 %a, 2", "the source was cross-checked"),
        ("i8 %a", "add i8 %a, 1", "udiv i8 1, %a", "the output was not cross-checked"),
        ("ptr %p", "load i8, ptr %p", "add i8 1, 2", "the source was cross-checked with an emulator"),
        ("ptr %p", "add i8 1, 2", "load i8, ptr %p", "the output was not cross-checked"),
    ],
)
def test_a_miscompile_says_whether_it_was_cross_checked(llvm, params, source, target, said):
    source, target = (straight(params, f"%r = {each}", "i8") for each in (source, target))
    judgement = refine(source, target)
    verdict = Verdict(judgement.verdict, counterexample=judgement.counterexample, witness=target)
    assert said in cross_checked(correctness_setup(llvm, "opt"), source, verdict).detail


def test_a_finding_with_memory_is_held_back_if_both_emulators_contradict_us(tmp_path):
    source, target = (straight("ptr %p", "%v = load i8, ptr %p", f"%r = add i8 %v, {n}", "i8") for n in (41, 42))
    verdict = Verdict.of(refine(source, target))
    contrary = toolchain(str(wrapper(tmp_path, llc=spoiling_input("s/%v, 41/%v, 43/"))))
    held = cross_checked(correctness_setup(contrary, "opt"), source, verdict)
    assert verdict.kind == "miscompile" and held.kind == "unknown" and held.symptom.held_back


@pytest.mark.parametrize(("layout", "flags"), [("E", ()), ("", ("-mtriple=aarch64_be-linux-gnu",))])
def test_opt_is_judged_in_the_byte_order_that_it_used(llvm, layout, flags):
    source = straight("i32 %a", "%v = bitcast i32 %a to <4 x i8>", "%r = extractelement <4 x i8> %v, i32 3", "i8")
    setup = correctness_setup(llvm, "opt", ("-passes=instcombine", *flags))
    assert examine_one(setup, source._replace(layout=DataLayout.of(layout)), THOROUGH).kind == "correct"
