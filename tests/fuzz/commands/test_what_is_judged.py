"""What `fuzz check` judges is what the user gave, and its verdict says what was left out."""

import subprocess

import pytest

from tests.support import run, run_json, spoiling_input, spoiling_output, wrapper
from triage.store.database import opened

LANE = "define i8 @f(i16 %a) {\n  %v = bitcast i16 %a to <2 x i8>\n  %r = extractelement <2 x i8> %v, i32 0\n  ret i8 %r\n}\n"
TAIL_CALL = """
define tailcc i64 @f(i64 %x) {
  %w = zext i64 %x to i256
  %r = musttail call tailcc i64 @g(i64 1, i64 2, i64 3, i64 4, i256 %w, i256 %w, i64 %x)
  ret i64 %r
}
declare tailcc i64 @g(i64, i64, i64, i64, i256, i256, i64)
"""


@pytest.fixture
def checked(tmp_path):
    def check(text, *options, llvm=22, status=0):
        (tmp_path / "a.ll").write_text(text)
        return run_json("fuzz", "check", tmp_path / "a.ll", "--llvm", llvm, *options, status=status)

    return check


def test_a_tail_call_is_compiled_as_written(checked):
    ours, foreign = checked(TAIL_CALL, "--target", "x86-64", "--target", "wasm32", status=1)
    assert (ours["verdict"], foreign["verdict"]) == ("miscompile", "unsupported")


@pytest.mark.slow
def test_fastcc_is_run_on_every_back_end(checked):
    text = "declare fastcc void @g(float, i64)\ndefine fastcc float @f(i64 %a, float %b) {\n  tail call fastcc void @g(float %b, i64 %a)\n  ret float %b\n}"
    assert {each["verdict"] for each in checked(text, "--target", "all")} == {"correct", "tested"}


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["-data-layout=E", "-mtriple=powerpc64-linux-gnu"])
def test_values_are_judged_under_a_run_line_that_sets_the_layout(checked, tmp_path, flag):
    text = f"; RUN: opt -passes=instcombine {flag}\n{LANE}"
    assert checked(text, "--target", "opt")[0]["verdict"] == "correct"
    wrong = wrapper(tmp_path / "llvm", opt=spoiling_output("s/= lshr i16 %a, 8/= lshr i16 %a, 7/"))
    (result,) = checked(text, "--target", "opt", llvm=wrong, status=1)
    assert result["verdict"] == "miscompile" and flag in result["flags"]


@pytest.mark.parametrize(
    ("text", "target", "said"),
    [
        (f"; RUN: opt -passes=asan\n{LANE}", "opt", "not judged under -passes=asan"),
        ("define float @f(float %a) {\n  %r = fadd reassoc float %a, 1.0\n  ret float %r\n}", "aarch64", "reassoc"),
        ("define void @f(ptr %p) {\n  store i8 0, ptr %p, !noalias !0\n  ret void\n}\n!0 = !{}", "opt", "alias metadata"),
    ],
    ids=["asan", "reassoc", "noalias"],
)  # fmt: skip
def test_tested_says_what_it_left_out(checked, text, target, said):
    (result,) = checked(text, "--target", target)
    assert result["verdict"] == "tested" and said in result["detail"]


def test_each_llvm_is_checked(checked, tmp_path, llvm):
    wrong = wrapper(tmp_path / "llvm", opt=spoiling_input("s/%v, i32 0/%v, i32 1/"))
    results = checked(LANE, "--target", "opt", "--llvm", 22, llvm=wrong, status=1)
    assert [(each["verdict"], each["llvm"]) for each in results] == [
        ("miscompile", llvm.version),
        ("correct", llvm.version),
    ]


def test_a_store_of_one_odd_lane_stays_inside_its_vector(checked):
    text = """define void @f(ptr %p, i24 %x) {
      %old = load <4 x i24>, ptr %p, align 1
      %new = insertelement <4 x i24> %old, i24 %x, i8 3
      store <4 x i24> %new, ptr %p, align 1
      ret void
    }"""
    assert checked(text, "--flags=-passes=vector-combine")[0]["verdict"] in ("correct", "tested")


@pytest.mark.slow
def test_a_step_vector_that_overflows_is_poison_for_a_release_that_says_so(checked):
    text = """define i8 @f() {
      %v = call <vscale x 512 x i8> @llvm.experimental.stepvector.nxv512i8()
      %r = extractelement <vscale x 512 x i8> %v, i64 256
      ret i8 %r
    }
    declare <vscale x 512 x i8> @llvm.experimental.stepvector.nxv512i8()"""
    assert checked(text, "--target", "opt", llvm=18)[0]["verdict"] == "tested"


def test_what_opt_prints_for_a_triple_without_a_layout_verifies(llvm, tmp_path):
    text = 'target triple = "armv7-linux-gnueabihf"\ndefine i64 @f(ptr %p) {\n  %q = getelementptr { i8, i64 }, ptr %p, i32 0, i32 1\n  %v = load i64, ptr %q\n  ret i64 %v\n}\n'
    (tmp_path / "a.ll").write_text(text)
    subprocess.run([llvm.opt, "-S", tmp_path / "a.ll", "-o", tmp_path / "b.ll"], check=True)
    assert run_json("fuzz", "verify", tmp_path / "a.ll", tmp_path / "b.ll")[0]["verdict"] == "correct"


def test_a_finding_and_its_draft_quote_opts_own_words(db, llvm, tmp_path):
    finding = run_json("triage", "show", 2, "--db", db)
    printed = subprocess.run(
        [llvm.opt, "-S", "-passes=instcombine"], input=finding["ir"], capture_output=True, text=True
    ).stdout
    assert finding["output"] in printed and "define" in finding["output"]
    # A row of an earlier format holds our print of the function.
    with opened(db) as database:
        database.execute("UPDATE findings SET build = '', output = 'our print'")
    assert "as foldfuzz read it" in run("triage", "show", 2, "--db", db).stdout
    run("triage", "export", 2, "--out", tmp_path / "out", "--db", db)
    assert finding["output"].strip() in (tmp_path / "out" / "report.md").read_text()


def test_a_miscompile_is_shown_in_opts_own_words(tmp_path):
    text = "define ptr @f(ptr %p) {\n  %q = getelementptr i8, ptr %p, i64 3\n  ret ptr %q\n}\n"
    wrong = wrapper(tmp_path / "llvm", opt=spoiling_output("s/i8, ptr %p, i64 3/{ i32, i32 }, ptr %p, i64 0, i32 1/"))
    (tmp_path / "a.ll").write_text(text)
    assert (
        "{ i32, i32 }" in run("fuzz", "check", tmp_path / "a.ll", "--llvm", wrong, "--target", "opt", status=1).stdout
    )


@pytest.mark.parametrize("stored", ["<2 x i16> <i16 258, i16 772>", "[2 x i16] [i16 258, i16 772]"])
def test_a_global_keeps_its_bytes_under_a_layout_that_pads_arrays(tmp_path, stored):
    (tmp_path / "a.ll").write_text(f"""target datalayout = "i16:32"
        @table = constant {stored}
        define i32 @f() {{
          %r = load i32, ptr @table, align 1
          ret i32 %r
        }}""")
    run("fuzz", "check", tmp_path / "a.ll", "--llvm", 22, "--target", "opt", "--flags=-passes=instcombine")


@pytest.mark.parametrize(("lanes", "verdict", "status"), [(1000, "unknown", 3), (999, "tested", 0)])
def test_a_limit_of_the_wasm_engine_is_no_fault_of_llvm(tmp_path, lanes, verdict, status):
    type_ = f"<{lanes} x i1>"
    (tmp_path / "a.ll").write_text(f"define {type_} @f({type_} %a) {{\n  ret {type_} %a\n}}")
    (result,) = run_json("fuzz", "check", tmp_path / "a.ll", "--llvm", 22, "--target", "wasm32", status=status)
    assert result["verdict"] == verdict
