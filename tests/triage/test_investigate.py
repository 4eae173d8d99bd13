import re

import pytest

import corpus
from oracles.failure import Failure, ModuleFailure
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from tests.shapes import failure_of
from tests.support import function, spoiling_input, straight, wrapper
from triage.describe.row import finding_of
from triage.impact import Factor
from triage.investigate import investigate
from triage.output import sections
from triage.output.export import headline


@pytest.mark.slow
def test_a_fault_is_new_if_the_baseline_fails_only_on_the_unreduced_case(tmp_path):
    build = toolchain(str(wrapper(tmp_path / "build", opt=spoiling_input("s/= ashr /= lshr /"))))
    baseline = toolchain(str(wrapper(tmp_path / "baseline", opt=spoiling_input("s/= mul /= add /"))))
    case = straight("i8 %a, i8 %b, i8 %c", "%s = ashr i8 %a, %b", "%r = mul i8 %s, %c", "i8")
    assert examine_one(correctness_setup(baseline, "opt"), case, QUICK).is_fault
    setup = correctness_setup(build, "opt")
    finding = investigate(Failure(setup, case, examine_one(setup, case, QUICK), baseline=baseline)).finding
    assert "mul" not in finding.ir and finding.not_in_baseline == baseline.version


def finding_for(llvm, target, source):
    return investigate(Failure(correctness_setup(llvm, target), source, Verdict(Kind.MISCOMPILE))).finding


@pytest.mark.slow
def test_the_case_that_is_kept_has_ordinary_types_though_it_is_larger(llvm):
    parts = ", ".join(f"<1 x i1> %a{number}" for number in range(7))
    interleaved = straight(parts, f"%r = call <7 x i1> @llvm.vector.interleave7.v7i1({parts})", "<7 x i1>")
    finding = finding_for(llvm, "riscv64", interleaved)
    assert Factor.ORDINARY_TYPES in finding.impact.factors and "i1" not in re.findall(r"i\d+", finding.ir)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "title"),
    [
        ("select-as-min-signalling", "ppc64le miscompiles fcmp, select on float: wrong value for a signalling NaN"),
        ("maxnum-of-signalling-constant", "instcombine miscompiles maxnum on float: wrong value for a signalling NaN"),
        ("wasm-pmin-zero-sign", "wasm32 miscompiles fcmp, select on <2 x float>: loses a zero's sign"),
        ("a64-select-of-nsz-compare", "aarch64 miscompiles fcmp nsz, select on float: loses a zero's sign"),
        # Its file shows it on a zero, but any number is wrong.
        ("armeb-copysign-of-fptrunc", "arm miscompiles fptrunc, copysign on double: wrong value"),
        ("x86-three-doubles-quiet", "x86-64 miscompiles a call that passes <3 x double>: quiets a signalling NaN"),
    ],
)
def test_a_title_says_what_goes_wrong(file, title):
    assert investigate(failure_of(corpus.ROOT / "found" / f"{file}.ll")).finding.title == title


@pytest.mark.slow
def test_a_function_that_only_branches_is_not_taken_for_a_call(llvm):
    source = function(
        """target datalayout = "e-n32"
        define i3 @f(i3 %a) {
          switch i3 %a, label %other [ i3 0, label %zero i3 1, label %one i3 3, label %three ]
        other: ret i3 0
        zero: ret i3 0
        one: ret i3 0
        three: ret i3 1
        }"""
    )
    setup = correctness_setup(llvm, "opt", ("-passes=simplifycfg", "-switch-to-lookup"))
    finding = investigate(Failure(setup, source, Verdict(Kind.MISCOMPILE))).finding
    assert finding.title == "simplifycfg miscompiles switch on i3: adds poison" and "passing" not in finding.shape
    assert "`switch` on `i3`" in headline.title(finding, source, None)


def test_a_module_that_only_calls_is_titled_as_a_call(llvm):
    text = "define void @f() {\n  call void @g()\n  ret void\n}\ndeclare void @g()\n"
    finding = finding_of(ModuleFailure(correctness_setup(llvm, "ppc64le"), text, Verdict(Kind.MISCOMPILE)), text)
    assert finding.title.startswith("ppc64le miscompiles a call:")


@pytest.mark.slow
def test_a_fault_in_the_caller_blames_no_operation_and_shows_the_callers_code(llvm):
    finding = finding_for(llvm, "ppc64le", straight("<5 x float> %a", "%r = freeze <5 x float> %a", "<5 x float>"))
    assert finding.title.startswith("ppc64le miscompiles a caller that loads and stores <5 x float>")
    listings = {each.heading: each.text for each in sections.listings(finding)}
    assert "blr" in listings["The code of @f, which may be right"] and "bctrl" in listings["The caller's code"]
