"""`fuzz review` on stock LLVM, on a real mutant of it, and on wrappers that stand for a patched build."""

import json
import os
import re
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest

from oracles.llvm.coverage.image import image_of
from tests.support import BIN, on_seeing, run, run_json, spoiling_input, wrapper

pytestmark = pytest.mark.slow

SELECT = "llvm/lib/Transforms/InstCombine/InstCombineSelect.cpp"
RUN = "; RUN: opt < %s -passes=instcombine -S | FileCheck %s\n"
GUARDED_FUNNEL = """define i16 @guarded(i16 %high, i16 %low, i16 %by) {
  %none = icmp eq i16 %by, 0
  %rest = sub i16 16, %by
  %left = shl i16 %high, %by
  %right = lshr i16 %low, %rest
  %both = or i16 %left, %right
  %r = select i1 %none, i16 %high, i16 %both
  ret i16 %r
}
"""
SHIFT = "define i8 @shift(i8 %a, i8 %b) {\n  %r = lshr i8 %a, %b\n  ret i8 %r\n}\n"
stripped = partial(wrapper, traced=False)


def patch_in(folder, function, *tests, file=SELECT):
    text = f"--- a/{file}\n+++ b/{file}\n@@ -40,0 +41 @@ static Value *{function}(Value *V) {{\n+  V = changed(V);\n"
    for number, test in enumerate(tests):
        lines = test.splitlines()
        text += f"--- /dev/null\n+++ b/llvm/test/Transforms/InstCombine/new{number}.ll\n@@ -0,0 +1,{len(lines)} @@\n"
        text += "".join(f"+{line}\n" for line in lines)
    (folder / "change.patch").write_text(text)
    return folder / "change.patch"


def words(folder, llvm, baseline, patch, minutes=0.1):
    (folder / "no-seeds").mkdir(exist_ok=True)
    fixed = ("--corpus", folder / "no-seeds", "--seed", 1, "--jobs", 1, "--cpu-minutes", minutes)
    return "fuzz", "review", "--llvm", llvm, "--baseline", baseline, "--patch", patch, *fixed


def mutant_of(llvm, mutant, folder):
    """A copy of the build with one jump fixed to a side."""
    stock, library = Path(llvm.opt).parent.parent, image_of(llvm.opt).path
    for name in ("bin", "lib"):
        (folder / name).mkdir(parents=True)
    for file in (stock / "bin" / "opt", stock / "bin" / "llc", library):
        shutil.copy(file, folder / file.parent.name)
    for file in (each for each in (stock / "lib").iterdir() if each.name != library.name):
        (folder / "lib" / file.name).symlink_to(library.name if file.resolve() == library else file)
    with (folder / "lib" / library.name).open("r+b") as copy:
        os.pwrite(copy.fileno(), bytes.fromhex(mutant["code"]), mutant["offset"])
    return folder / "bin"


def passes_lit(test, tools, folder):
    folder.mkdir()
    (folder / "test.ll").write_text(test)
    (folder / "lit.cfg.py").write_text(
        "import lit.formats\nconfig.name, config.suffixes, config.test_format = 'x', ['.ll'], lit.formats.ShTest()\n"
        f"config.environment['PATH'] = '{tools}:{BIN}'\nconfig.substitutions.append(('FileCheck', 'filecheck'))\n"
    )
    return "PASS: " in subprocess.run([BIN / "lit", "-a", folder], capture_output=True, text=True).stdout


def test_a_missing_test_fails_on_its_mutant_and_that_mutant_fails_a_review(unstripped, tmp_path):
    stock, patch = Path(unstripped.opt).parent, patch_in(tmp_path, "foldSelectFunnelShift", RUN + GUARDED_FUNNEL)
    outputs = ("--tests-out", tmp_path / "missing.ll", "--sarif", tmp_path / "r.sarif", "--markdown", tmp_path / "r.md")
    clean = run_json(*words(tmp_path, stock, stock, patch, 0.3), *outputs, "--db", tmp_path / "clean.db")
    assert (clean["caused"], clean["differing"], clean["not_tested"]) == ([], 0, [])
    assert run_json("triage", "list", "--all", "--db", tmp_path / "clean.db") == []
    mutants, tests = clean["mutants"], clean["missing_tests"]
    assert mutants["tried"] > mutants["wrong"] >= mutants["wrong_and_untested"] >= len(tests) > 0
    assert {test["function"] for test in tests} == {"foldSelectFunnelShift"}
    written = (tmp_path / "missing.ll").read_text()
    assert written.count("CHECK-LABEL") == len(tests) and passes_lit(written, stock, tmp_path / "whole")
    assert "the two are the same" in (tmp_path / "r.md").read_text()
    (sarif,) = json.loads((tmp_path / "r.sarif").read_text())["runs"]
    assert [each["ruleId"] for each in sarif["results"]] == ["missing-test"] * len(tests)

    mutant = tests[0]["mutants"][0]
    broken = mutant_of(unstripped, mutant, tmp_path / "mutant")
    assert passes_lit(tests[0]["ir"], stock, tmp_path / "stock") and not passes_lit(
        tests[0]["ir"], broken, tmp_path / "bad"
    )
    found = run_json(*words(tmp_path, broken, stock, patch, 0.2), status=1)
    assert found["caused"][0]["kind"] == "miscompile" and "select" in found["caused"][0]["ir"]

    patch = patch_in(tmp_path, "foldSelectFunnelShift", RUN + GUARDED_FUNNEL, written)
    again = run_json(*words(tmp_path, stock, stock, patch, 0.3))
    assert again["mutants"]["wrong"] > again["mutants"]["wrong_and_untested"]
    assert mutant not in [each for test in again["missing_tests"] for each in test["mutants"]]


def test_a_fault_beside_the_patchs_test_is_shown_in_every_form_with_no_database(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    new, old = (
        stripped(tmp_path / "new", opt=spoiling_input("s/= lshr exact i8 /= ashr i8 /")),
        stripped(tmp_path / "old"),
    )
    patch = patch_in(tmp_path, "visitLShr", RUN + SHIFT, file="llvm/lib/Transforms/InstCombine/InstCombine ``` <b>.cpp")
    said = run(*words(tmp_path, new, old, patch), "--markdown", "r.md", "--sarif", "r.sarif", status=1).stdout
    assert said.startswith("The patch causes 1 fault") and "lshr exact i8" in said and "; expect:" in said
    assert not list(tmp_path.glob("*.db"))
    outside_code = re.sub(r"(?ms)^(`{3,})\w+\n.*?^\1$", "", Path("r.md").read_text())
    assert outside_code.strip() == "### foldfuzz: " + said.partition(".")[0]
    result = json.loads(Path("r.sarif").read_text())["runs"][0]["results"][0]
    place = result["locations"][0]["physicalLocation"]
    assert (result["ruleId"], result["level"], place["region"]) == ("miscompile", "error", {"startLine": 41})
    assert place["artifactLocation"]["uri"].endswith("/InstCombine%20%60%60%60%20%3Cb%3E.cpp")


def test_a_failure_that_the_baseline_shares_is_counted_and_not_reduced(tmp_path):
    crash = "if grep -q 'lshr exact i8 ' $ir; then echo 'LLVM ERROR: old' >&2; kill -ABRT $$; fi"
    harmless = '$real "$@" <$ir | sed "s/= lshr i8 \\(.*\\)/= lshr i8 \\1 /"'
    new, old = stripped(tmp_path / "new", opt=f"{crash}; {harmless}"), stripped(tmp_path / "old", opt=f'{crash}; $real "$@" <$ir')  # fmt: skip
    found = run_json(
        *words(tmp_path, new, old, patch_in(tmp_path, "visitLShr", RUN + SHIFT)), "--db", tmp_path / "f.db"
    )
    assert found["old"] > 0 and found["differing"] > 0 and found["caused"] == []
    assert run_json("triage", "list", "--all", "--db", tmp_path / "f.db") == []


def test_a_new_crash_is_caused_again_on_a_kept_database(tmp_path):
    new = stripped(tmp_path / "new", opt=on_seeing("lshr exact i8 ", "echo 'LLVM ERROR: new' >&2; kill -ABRT $$"))
    review = words(tmp_path, new, stripped(tmp_path / "old"), patch_in(tmp_path, "visitLShr", RUN + SHIFT))
    for _ in range(2):
        caused = run_json(*review, "--db", tmp_path / "f.db", status=1)["caused"]
        assert (caused[0]["id"], caused[0]["kind"]) == (1, "crash")


def test_a_fault_that_could_not_be_reduced_is_shown_as_it_was_seen(tmp_path):
    alone = '[ "$(grep -c ^define $ir)" = 1 ] && grep -q "lshr exact i8 " $ir'
    new = stripped(tmp_path / "new", opt=f"if {alone}; then kill -9 $PPID; fi; {spoiling_input('s/= lshr exact i8 /= ashr i8 /')}")  # fmt: skip
    said = run(*words(tmp_path, new, 22, patch_in(tmp_path, "visitLShr", RUN + SHIFT)), status=1).stdout
    assert "(not reduced)" in said and "lshr exact i8" in said


def test_a_fold_that_the_patch_loses_is_reported(tmp_path):
    test = "define i8 @masked(i8 %a) {\n  %up = shl i8 %a, 3\n  %r = lshr i8 %up, 3\n  ret i8 %r\n}\n"
    idle = stripped(tmp_path / "new", opt='exec $real "${@/instcombine<no-verify-fixpoint>/instsimplify}" <$ir')
    found = run_json(*words(tmp_path, idle, 22, patch_in(tmp_path, "visitLShr", RUN + test)), status=1)
    assert {(each["kind"], each["oracle"]) for each in found["caused"]} == {("missed-fold", "regression")}


def test_a_patch_whose_outputs_cannot_be_judged_does_not_pass(tmp_path):
    opaque = "$real \"$@\" <$ir | sed -E '/= lshr exact i8 /a\\  fence seq_cst'"
    review = words(tmp_path, stripped(tmp_path / "new", opt=opaque), stripped(tmp_path / "old"), patch_in(tmp_path, "visitLShr", RUN + SHIFT))  # fmt: skip
    found = run_json(*review, status=3)
    assert found["differing"] > found["judged"] == 0 and "no case was judged on opt" in found["not_tested"][0]


def test_a_fault_on_one_rare_value_is_found_by_a_proof(tmp_path):
    test = SHIFT.replace("i8", "i32")
    rare = r"s/(%\w+) = lshr exact i32 (%\w+), (%\w+)$/%x1 = mul i32 \2, 7777\n%x2 = icmp eq i32 %x1, 123456789\n%x3 = lshr exact i32 \2, \3\n\1 = select i1 %x2, i32 5, i32 %x3/"
    new = stripped(tmp_path / "new", opt=spoiling_input(rare))
    found = run_json(*words(tmp_path, new, 22, patch_in(tmp_path, "visitLShr", RUN + test)), status=1)
    assert found["caused"][0]["kind"] == "miscompile"


def test_a_patch_that_no_case_runs_does_not_pass(unstripped, tmp_path):
    stock, file = unstripped.name, "llvm/lib/Transforms/InstCombine/InstructionCombining.cpp"
    patch = patch_in(tmp_path, "InstCombinerImpl::visitLandingPadInst", RUN + SHIFT, file=file)
    found = run_json(*words(tmp_path, stock, stock, patch, 0.15), status=2)
    assert "no case ran InstCombinerImpl::visitLandingPadInst of InstructionCombining.cpp" in found["not_tested"]
    patch = patch_in(tmp_path, "inlinedOrNeverBuilt", RUN + GUARDED_FUNNEL)
    said = run(*words(tmp_path, stock, stock, patch, 0.15), status=3).stdout
    assert "no case is seen to run inlinedOrNeverBuilt" in said


def test_bad_input_is_refused_before_any_time_is_spent(tmp_path):
    patch, review = patch_in(tmp_path, "visitLShr"), ("fuzz", "review", "--llvm", 22, "--baseline", 22)
    for options, message in (
        ((), "either --patch FILE or --since"),
        (("--patch", patch, "--since", "HEAD"), "either --patch FILE or --since"),
        (("--since", "HEAD"), "--since needs --checkout"),
        (("--patch", tmp_path / "none"), "No such file"),
        (("--patch", patch, "--cpu-minutes", 0), "some --cpu-minutes"),
        (("--patch", patch, "--sarif", tmp_path / "no" / "r.sarif"), "cannot write"),
        (("--patch", patch, "--tests-out", patch), "a file of their own"),
    ):
        assert message in run(*review, *options, status=2).stderr


def test_a_table_of_a_back_end_aims_at_that_back_end_and_a_foreign_one_is_refused(unstripped, tmp_path):
    table = patch_in(tmp_path, "pattern", file="llvm/lib/Target/WebAssembly/WebAssemblyInstrSIMD.td")
    found = run_json(*words(tmp_path, unstripped.name, unstripped.name, table), status=3)
    assert list(found["run"]["verdicts"]) == ["wasm32"] and "WebAssemblyInstrSIMD.td" in found["not_tested"][0]
    foreign = patch_in(tmp_path, "lower", file="llvm/lib/Target/AMDGPU/SIISelLowering.cpp")
    assert "is for amdgpu" in run(*words(tmp_path, 22, 22, foreign), status=2).stderr
