"""The machines' own intrinsics: each rule against its machine, and which tools are given them."""

import pytest

from fuzz.campaign.numbered import numbered_job
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Routes
from fuzz.generate.cases import Recipe, generate
from oracles.constant_folder import folded_result, with_constants
from oracles.llvm.releases import toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup, examine, examine_one
from oracles.setup import CONCRETE, QUICK, THOROUGH
from oracles.targets.table import BACK_ENDS, TARGETS
from reference.ir.target_intrinsics import BY_EXTENSION, EXTENSION_OF, lone_call, target_calls, with_needed_features
from reference.ir.target_intrinsics.row import Extension
from reference.ir.validate import is_valid
from reference.refinement.counterexample import Trace
from reference.refinement.samples import layout_of, sample
from reference.semantics.langref import LangRef
from reference.syntax.dialect import LATEST
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from tests.support import function, spoiling_input, wrapper

AVX2_SHIFT = function(
    "define <4 x i32> @f(<4 x i32> %a) {\n"
    "%r = call <4 x i32> @llvm.x86.avx2.psllv.d(<4 x i32> %a, <4 x i32> <i32 1, i32 2, i32 3, i32 40>)\n"
    "ret <4 x i32> %r\n}"
)
X86_INSTCOMBINE = ("-passes=instcombine", "-mtriple=x86_64-linux-gnu")


def lone_calls(extension):
    for op, row in BY_EXTENSION[extension].items():
        for form in row.forms:
            legal = row.immediates(form[-1].bits) if row.immediates else [None]
            for immediate in legal if op.endswith("ptrue") else {legal[0], legal[-1]}:
                yield with_needed_features(lone_call(op, form, immediate))


@pytest.mark.slow
@pytest.mark.parametrize("target", ["x86-64", "aarch64", "aarch64-sve", "arm", "wasm32"])
def test_each_rule_gives_what_the_machine_does(llvm, target):
    calls = list(lone_calls(BACK_ENDS[target].extensions[-1]))
    verdicts = zip(calls, examine(correctness_setup(llvm, target), calls, QUICK), strict=True)
    others = [(print_module([call]), each.detail) for call, each in verdicts if each.kind != "tested"]
    assert [each for each in others if "emulator that miscomputes" not in each[1]] == [] and len(others) < len(calls)


def test_avx512_rules_give_what_instcombine_folds_them_to(llvm):
    """Few hosts can run these. LLVM folds most of them."""
    calls = [each for each in lone_calls(Extension.X86) if "avx512" in target_calls(each)[0].op]
    runs = [(call, sample(call, layout_of(call), 8, with_poison=False).input(n)) for call in calls for n in range(8)]
    folded = optimized(correctness_setup(llvm, "opt", X86_INSTCOMBINE), [with_constants(*run) for run in runs], QUICK)
    results = [(Trace(*run, LangRef(), run[0]).result(), folded_result(f)) for run, f in zip(runs, folded, strict=True)]
    assert all(theirs in (None, ours) for ours, theirs in results)
    assert sum(theirs is not None for _, theirs in results) > 0.8 * len(runs)


def test_the_solver_follows_a_fold_and_refutes_a_wrong_one(llvm, tmp_path):
    shuffle = function(
        "define <16 x i8> @f(<16 x i8> %a) {\n"
        "%r = call <16 x i8> @llvm.x86.ssse3.pshuf.b.128(<16 x i8> %a, <16 x i8> splat (i8 19))\nret <16 x i8> %r\n}"
    )
    wrong = toolchain(str(wrapper(tmp_path, opt=spoiling_input("s/i8 19/i8 -109/"))))
    verdicts = [examine_one(correctness_setup(each, "opt", X86_INSTCOMBINE), shuffle, QUICK) for each in (llvm, wrong)]
    assert [each.kind for each in verdicts] == ["correct", "miscompile"] and not verdicts[0].unchanged


@pytest.mark.parametrize(
    ("target", "flags", "reason"),
    [
        ("aarch64", None, "aarch64 does not have"),
        ("x86-64", None, "without +avx2"),
        ("opt", ("-passes=vector-combine", "-mtriple=aarch64-linux-gnu"), "with a triple for aarch64"),
    ],
)
def test_an_intrinsic_goes_only_where_it_exists(llvm, target, flags, reason):
    verdict = examine_one(correctness_setup(llvm, target, flags), AVX2_SHIFT, QUICK)
    assert verdict.kind == "unsupported" and reason in verdict.detail


def test_a_cpu_brings_its_features(llvm):
    setup = correctness_setup(llvm, "x86-64", ("-mtriple=x86_64-linux-gnu", "-mcpu=haswell"))
    assert examine_one(setup, AVX2_SHIFT, QUICK).kind == ("unknown" if setup.obstacle() else "tested")


@pytest.mark.parametrize("amount", ["0", "9", "%n"])
def test_an_amount_that_no_instruction_encodes_is_unsupported(amount):
    call = f"call <8 x i8> @llvm.aarch64.neon.sqshrn.v8i8(<8 x i16> %a, i32 {amount})"
    module = parse_module(f"define <8 x i8> @f(<8 x i16> %a, i32 %n) {{\n%r = {call}\nret <8 x i8> %r\n}}")
    assert "cannot encode" in module.unsupported["f"]


@pytest.mark.slow
@pytest.mark.parametrize("extension", Extension)
def test_generated_cases_are_valid_and_have_every_group(extension):
    cases = [each.function for each in generate(Recipe(1, 0, 200, LATEST, ("target-intrinsics",), extension=extension))]
    rows = BY_EXTENSION[extension]
    assert all(map(is_valid, cases))
    assert {rows[call.op].group for case in cases for call in target_calls(case)} == {x.group for x in rows.values()}
    assert all(parse_module(print_module([case])).functions["f"].size == case.size for case in cases)


@pytest.mark.slow
def test_a_batch_goes_to_its_own_machine_and_to_opt_with_that_triple(llvm):
    request = Request((llvm,), ("opt", "x86-64", "arm", "s390x"), ("target-intrinsics",), seed=1)
    for job in (numbered_job(request, Routes(request), number, None) for number in range(6)):
        recipe = job.recipe
        case = next(each for each in generate(recipe._replace(count=12)) if target_calls(each.function))
        setups = [setup for setup in job.setups[0] if setup.oracle.judges_correctness]
        assert {EXTENSION_OF[call.op] for call in target_calls(case.function)} == {recipe.extension}
        assert setups[0].target is TARGETS["opt"] and "-mtriple" in setups[0].flags[1]
        assert all(examine_one(setup, case.function, CONCRETE).kind != "unsupported" for setup in setups)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoiled", "kind"),
    [("s/splat \\(i32 3\\)/splat (i32 4)/", "miscompile"), ("s/sve.asr/sve.lsr/", "unknown")],
)
def test_an_intrinsic_that_is_wrong_alone_may_be_the_emulators_fault(tmp_path, spoiled, kind):
    ints, mask = "<vscale x 4 x i32>", "<vscale x 4 x i1>"
    call = f"call {ints} @llvm.aarch64.sve.asr.nxv4i32({mask} %p, {ints} %a, {ints} splat (i32 3))"
    source = function(f"define {ints} @f({mask} %p, {ints} %a) {{\n%r = {call}\nret {ints} %r\n}}")
    setup = correctness_setup(toolchain(str(wrapper(tmp_path, llc=spoiling_input(spoiled)))), "aarch64-sve")
    verdict = examine_one(setup, source, THOROUGH)
    assert verdict.kind == kind and verdict.counterexample
