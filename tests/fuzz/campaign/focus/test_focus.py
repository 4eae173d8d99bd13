import pytest

from tests.support import run, run_json

PATCH = """--- a/llvm/lib/Transforms/InstCombine/InstCombineCalls.cpp
+++ b/llvm/lib/Transforms/InstCombine/InstCombineCalls.cpp
@@ -10,0 +11 @@
+static Value *brandNewHelper(Value *V) { return V; }
@@ -20,0 +22 @@ Instruction *InstCombinerImpl::visitCallInst(CallInst &CI) {
+  brandNewHelper(&CI);
--- /dev/null
+++ b/llvm/test/Transforms/InstCombine/funnel.ll
@@ -0,0 +1,4 @@
+define i8 @added(i8 %a) {
+  %r = call i8 @llvm.fshl.i8(i8 0, i8 %a, i8 3)
+  ret i8 %r
+}
"""


@pytest.mark.slow
def test_a_run_aimed_at_a_patch_finds_the_fault_beside_its_test(unstripped, tmp_path, empty):
    (tmp_path / "patch").write_text(PATCH)
    options = ("--llvm", unstripped.name, "--corpus", empty, "--seed", 1, "--jobs", 1, "--db", tmp_path / "f.db")
    summary = run_json(
        "fuzz", "run", "--patch", tmp_path / "patch", "--cases", 900, "--fail-on-new", *options, status=1
    )
    assert summary["cases"] == 900 and list(summary["verdicts"]) == ["opt"] and summary["seeds"]["used"] == 1
    assert all("visitCallInst(" in each["function"] for each in summary["reach"])
    assert sum(each["reached"] for each in summary["reach"]) > 60
    assert [each["name"] for each in summary["not_in_build"]] == ["brandNewHelper"]
    assert any("@llvm.fshl" in each["ir"] for each in run_json("triage", "list", "--db", tmp_path / "f.db"))


@pytest.mark.slow
def test_a_gate_does_not_pass_when_nothing_entered_the_focus(unstripped, tmp_path, empty):
    options = ("--llvm", unstripped.name, "--corpus", empty, "--seed", 1, "--cases", 5, "--db", tmp_path / "f.db")
    options += ("--target", "opt", "--flags=-passes=instcombine")
    done = run("fuzz", "run", "--focus", "InstCombinerImpl::visitLandingPadInst(", "--fail-on-new", *options, status=2)
    assert "never entered: llvm::InstCombinerImpl::visitLandingPadInst" in done.stdout
    assert "enter the focus" in done.stderr


@pytest.mark.slow
def test_a_focus_or_a_patch_that_names_nothing_is_refused(unstripped, tmp_path):
    options = ("--llvm", unstripped.name, "--cases", 5, "--db", tmp_path / "f.db")
    assert "matches no function" in run("fuzz", "run", "--focus", "noSuchFold", *options, status=2).stderr
    (tmp_path / "notes").write_text("This is no diff.\n")
    assert "is not a unified diff" in run("fuzz", "run", "--patch", tmp_path / "notes", *options, status=2).stderr
