"""The GitHub Action and its example workflow."""

import os
import shutil
import subprocess

import pytest
import yaml

from oracles.llvm.fetch import fetch
from tests.support import BIN, ROOT, spoiling_input, wrapper

pytestmark = pytest.mark.slow

WORKFLOW = (ROOT / "docs" / "review-workflow.yml").read_text()
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


def test_the_workflow_passes_actionlint_with_the_actions_own_inputs(tmp_path):
    (tmp_path / ".github" / "workflows").mkdir(parents=True)
    (tmp_path / ".git").mkdir()
    shutil.copy(ROOT / "action.yml", tmp_path)
    local = WORKFLOW.replace("OWNER/foldfuzz@COMMIT", "./")
    for text, is_valid in ((WORKFLOW, True), (local, True), (local.replace("baseline: $", "older: $"), False)):
        (tmp_path / ".github" / "workflows" / "foldfuzz.yml").write_text(text)
        done = subprocess.run([fetch("actionlint", 1, "") / "actionlint"], cwd=tmp_path, capture_output=True, text=True)
        assert (done.returncode == 0) == is_valid, done.stdout + done.stderr


def test_a_strangers_patch_gets_no_secret_and_no_write_access():
    workflow = yaml.safe_load(WORKFLOW)
    (job,) = workflow["jobs"].values()
    # YAML reads the key `on` as a boolean.
    assert set(workflow[True]) == {"pull_request", "push"}
    assert workflow["permissions"] == {"contents": "read"} and "permissions" not in job
    assert "secrets" not in WORKFLOW and job["steps"][0]["with"]["persist-credentials"] is False
    assert not [step for step in (*job["steps"], *ACTION["runs"]["steps"]) if "${{" in step.get("run", "")]


def test_the_actions_script_reviews_a_checkouts_last_commit(tmp_path):
    def git(*words):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        subprocess.run(["git", *identity, *words], cwd=checkout, capture_output=True, check=True)

    checkout = tmp_path / "llvm project"
    source = checkout / "llvm" / "lib" / "Transforms" / "InstCombine" / "InstCombineShifts.cpp"
    test = checkout / "llvm" / "test" / "Transforms" / "InstCombine" / "shift.ll"
    for file in (source, test):
        file.parent.mkdir(parents=True)
    git("init")
    for name, checked in (("before", "lshr"), ("after", "lshr i8")):
        source.write_text(f"Value *visitLShr(Value *V) {{\n  return {name}(V);\n}}\n")
        test.write_text(f"; RUN: opt -passes=instcombine\ndefine i8 @f(i8 %a, i8 %b) {{\n; CHECK: {checked}\n  %r = lshr i8 %a, %b\n  ret i8 %r\n}}\n")  # fmt: skip
        git("add", ".")
        git("commit", "-m", name)
    (tmp_path / "foldfuzz").symlink_to(BIN.parent)
    patched = wrapper(tmp_path / "new", opt=spoiling_input("s/= lshr exact i8 /= ashr i8 /"), traced=False)
    inputs = {name: each.get("default") for name, each in ACTION["inputs"].items()}
    inputs |= {"llvm": str(patched), "baseline": "22", "cpu-minutes": "0.1"}
    step = ACTION["runs"]["steps"][-1]
    given = {name: inputs[value.strip("${} ").removeprefix("inputs.")] for name, value in step["env"].items()}
    runner = {
        "RUNNER_TEMP": tmp_path,
        "GITHUB_OUTPUT": tmp_path / "output",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary",
    }
    shell = ["bash", "-eo", "pipefail", "-c", step["run"]]
    done = subprocess.run(shell, cwd=checkout, env=os.environ | given | runner, capture_output=True, text=True)
    assert done.returncode == 1 and (tmp_path / "output").read_text() == "exit-code=1\n", done.stdout + done.stderr
    assert "lshr exact" in (tmp_path / "summary").read_text()
    assert len(list((checkout / "foldfuzz-review").iterdir())) == 4
