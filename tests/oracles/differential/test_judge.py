"""The differential oracle reports planted faults, and nothing that the IR leaves open."""

import pytest

from fuzz.campaign.module_cases import generated_calls
from fuzz.generate.cases import Recipe
from oracles.differential.judge import judge_all
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup
from oracles.targets.table import BACK_ENDS
from tests.support import spoiling_input, wrapper

PAIR = """
%pair = type { i32, <4 x i16> }
define %pair @f(i32 %a, <4 x i16> %v, ptr %p) {
  %sum = add nsw i32 %a, 12345
  %old = load i32, ptr %p
  %new = xor i32 %old, 54321
  %next = getelementptr inbounds i32, ptr %p, i64 1
  store i32 %new, ptr %next
  %got = call i32 (i32, ...) @g(i32 %a, i64 77777)
  %all = add i32 %sum, %got
  %half = insertvalue %pair undef, i32 %all, 0
  %both = insertvalue %pair %half, <4 x i16> %v, 1
  ret %pair %both
}
declare i32 @g(i32, ...)
"""


def judged(llvm, text, target="aarch64", flags=None, thorough=False):
    return judge_all(correctness_setup(llvm, target, flags), text, ["f"], thorough=thorough)["f"]


def spoiled_at(level, tmp_path, rule):
    script = f'case " $* " in *" {level} "*) {spoiling_input(rule)};; *) $real "$@" <$ir;; esac'
    return toolchain(str(wrapper(tmp_path, llc=script)))


@pytest.mark.parametrize("target", BACK_ENDS)
def test_structs_memory_and_variable_arguments_run_on_each_machine(llvm, target):
    verdict = judged(llvm, PAIR, target).verdict
    assert verdict.kind == "tested" and "on 24 inputs" in verdict.detail


@pytest.mark.parametrize(
    ("rule", "aspect"),
    [("s/12345/12346/", "value"), ("s/54321/54320/", "memory"), ("s/77777/77778/", "call")],
)
def test_a_fault_at_one_level_is_reported_with_its_grounds(tmp_path, rule, aspect):
    found = judged(spoiled_at("-O2", tmp_path, rule), PAIR)
    assert found.verdict.kind == "miscompile" and found.verdict.symptom.aspect == aspect
    assert "-O0" in found.verdict.detail and "rests on" in found.verdict.detail
    assert "nsw" not in found.failure.text and "undef" not in found.failure.text


def test_a_truth_value_that_is_neither_0_nor_1_is_shown_as_its_byte(tmp_path):
    text = "define zeroext i1 @f(i8 %a) {\n  %r = icmp ne i8 %a, 99\n  ret i1 %r\n}"
    rule = r"s/zeroext i1 @f([0-9]*)\(i8 %/signext i1 @f\1(i8 %/"
    found = judged(spoiled_at("-O2", tmp_path, rule), text, "riscv64").verdict
    assert found.symptom.aspect == "value" and "i8 1" in found.detail and "i8 -1" in found.detail


def test_another_release_tells_which_level_is_the_wrong_one(tmp_path):
    found = judged(spoiled_at("-O0", tmp_path, "s/12345/12346/"), PAIR)
    assert found.verdict.kind == "miscompile" and "-O0" in found.failure.setup.flags


def test_a_release_that_is_wrong_at_both_levels_is_doubted_but_not_blamed(tmp_path):
    spoiled = toolchain(str(wrapper(tmp_path, llc=spoiling_input("s/12345/12346/"))))
    assert judged(spoiled, PAIR).verdict.kind == "tested"
    verdict = judged(spoiled, PAIR, thorough=True).verdict
    assert verdict.kind == "unknown" and "another release" in verdict.detail


def test_a_fault_of_opt_is_told_from_one_of_llc(tmp_path):
    script = f'case "$*" in *instcombine*) {spoiling_input("s/12345/12346/")};; *) $real "$@" <$ir;; esac'
    found = judged(toolchain(str(wrapper(tmp_path, opt=script))), PAIR, "opt")
    assert found.verdict.kind == "miscompile" and found.failure.setup.target.name == "opt"


@pytest.mark.parametrize(
    "body",
    [
        "%big = or i32 %a, 32\n%r = shl i32 %a, %big",
        "%far = or i32 %a, 4\n%r = extractelement <4 x i32> splat (i32 1), i32 %far",
        "%zero = fsub float %x, %x\n%nan = fdiv float %zero, %zero\n%r = bitcast float %nan to i32",
        "%q = getelementptr i8, ptr %p, i32 -300\n%r = load i32, ptr %q",
    ],
)
def test_no_input_counts_on_which_the_result_is_open(tmp_path, body):
    text = f"define i32 @f(i32 %a, float %x, ptr %p) {{\n{body}\n%s = add i32 %r, 12345\nret i32 %s\n}}"
    verdict = judged(spoiled_at("-O2", tmp_path, "s/12345/12346/"), text).verdict
    assert verdict.kind == "unknown" and "no input" in verdict.detail


@pytest.mark.parametrize(
    ("body", "rest", "cause"),
    [
        ("%p = alloca i32\n%r = load i32, ptr %p", "", "alloca"),
        ("%r = load i32, ptr @g", "@g = global i32 0", "a global"),
        ("%r = call i32 @f(i32 %a)", "", "recursion"),
        ("%r = call i32 @llvm.x86.rdpid()", "declare i32 @llvm.x86.rdpid()", "more than one right result"),
        ("%r = call fastcc i32 @g(i32 %a)", "define i32 @g(i32 %a) { ret i32 %a }", "differs from its definition"),
        (
            "%r = call i32 @g(<8 x i32> zeroinitializer)",
            'define i32 @g(<8 x i32> %v) "target-features"="+avx2" { ret i32 1 }',
            "other features",
        ),
    ],
)
def test_what_no_guard_can_see_is_refused(llvm, body, rest, cause):
    verdict = judged(llvm, f"define i32 @f(i32 %a) {{\n{body}\nret i32 %r\n}}\n{rest}", "x86-64").verdict
    assert verdict.kind == "unsupported" and cause in verdict.detail


def test_a_function_that_does_not_compile_costs_only_itself(llvm):
    foreign = "define i32 @g(i32 %a) {\n%r = call i32 @llvm.x86.bmi.pext.32(i32 %a, i32 %a)\nret i32 %r\n}"
    text = PAIR.replace("@g", "@h") + foreign
    found = judge_all(correctness_setup(llvm, "x86-64"), text, ["f", "g"], thorough=False)
    assert [each.verdict.kind for each in found.values()] == ["tested", "unknown"]


@pytest.mark.parametrize("target", ["aarch64", "wasm32", "s390x"])
def test_generated_calls_are_valid_and_defined(llvm, target):
    setup = correctness_setup(llvm, target)
    module = generated_calls(Recipe(1, 0, 30, llvm.dialect, ("calls",)), setup)
    found = judge_all(setup, module.text, module.names, thorough=False)
    assert {each.verdict.kind for each in found.values()} == {"tested"}
    assert all(word in module.text for word in ("tail call", "...", "insertvalue", "internal", "%memory"))
