import subprocess

import pytest

from tests.support import run, run_json

SOURCE = "llvm/lib/Transforms/InstCombine/InstCombineCalls.cpp"
TEST = "llvm/test/Transforms/InstCombine/funnel.ll"
FILLER = "".join(f"  step({number});\n" for number in range(9))
BEFORE = f"""#include "Header.h"
STATISTIC(NumSteps, "Steps");

static bool untouched(Value *V) {{
{FILLER}}}

Instruction *InstCombinerImpl::visitCallInst(CallInst &CI) {{
{FILLER}  one();
{FILLER}}}

static std::optional<APInt>
nameOnItsOwnLine(Value *V,
                 unsigned Depth) {{
{FILLER}  two();
}}

static void onlyItsCommentChanges() {{
  // three
}}
"""
AFTER = (
    BEFORE.replace("one()", "uno()").replace("two()", "dos()").replace("three", "tres")
    + "\nstatic Value *brandNewHelper(Value *V) {\n  return V;\n}\n"
)
OLD_TEST = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n\n" + "".join(
    f"define i8 @old{number}(i8 %a) {{\n  ret i8 %a\n}}\n\n" for number in range(3)
)
NEW_TEST = """define i8 @added(i8 %a) {
; CHECK-LABEL: @added(
  %r = call i8 @llvm.fshl.i8(i8 0, i8 %a, i8 3)
  call void @use(i8 %r)
  ret i8 %r
}
"""


@pytest.fixture(scope="module")
def git(tmp_path_factory):
    folder = tmp_path_factory.mktemp("llvm-project")

    def git(*words):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        return subprocess.run(["git", *identity, *words], cwd=folder, capture_output=True, check=True).stdout

    git("init")
    for source, test in ((BEFORE, OLD_TEST), (AFTER, OLD_TEST + NEW_TEST)):
        for name, text in ((SOURCE, source), (TEST, test)):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text)
        git("add", ".")
        git("commit", "-m", "Fold more\n\n--- a line of the message\n+ and another")
    return git


@pytest.mark.slow
def test_a_run_aimed_at_a_patch_finds_the_fault_beside_its_test(git, unstripped, tmp_path, empty):
    (tmp_path / "patch").write_bytes(git("show"))
    options = ("--llvm", unstripped.name, "--corpus", empty, "--seed", 1, "--jobs", 1, "--db", tmp_path / "f.db")
    summary = run_json(
        "fuzz", "run", "--patch", tmp_path / "patch", "--cases", 900, "--fail-on-new", *options, status=1
    )
    assert summary["cases"] == 900 and list(summary["verdicts"]) == ["opt"] and summary["seeds"]["used"] == 1
    assert all("visitCallInst(" in each["function"] for each in summary["reach"])
    assert sum(each["reached"] for each in summary["reach"]) > 60
    assert [each["name"] for each in summary["not_in_build"]] == ["nameOnItsOwnLine", "brandNewHelper"]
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
