import os
import shutil
import subprocess
from pathlib import Path

import pytest

from oracles.llvm.releases import toolchain
from tests.support import BIN, run, spoiling_input, wrapper

# No foldfuzz here: only the system's tools, and node wherever it is.
BARE = {"PATH": f"/usr/bin:/bin:{Path(shutil.which('node') or '').parent}"}


def script(folder, *words, **environment):
    return subprocess.run([folder / "repro.sh", *words], env=BARE | environment, capture_output=True, text=True)


def lit(folder, **environment):
    path = {"PATH": f"{BARE['PATH']}:{BIN}"}
    return subprocess.run([BIN / "lit", "-v", folder], env=path | environment, capture_output=True, text=True).stdout


def tools(release):
    return str(Path(toolchain(release).opt).parent)


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_script_shows_the_fault_and_the_lit_test_fails(db, tmp_path, number):
    folder = tmp_path / "out"
    run("triage", "export", number, "--out", folder, "--db", db)
    shown = script(folder)
    assert shown.returncode == 0 and "FAULT SHOWN" in shown.stdout, shown
    assert "FAIL: finding :: case.ll" in lit(folder)
    draft = (folder / "report.md").read_text()
    assert "define" in draft and "fuzzer" in draft and "`main` was not checked" in draft


@pytest.mark.parametrize(
    ("target", "tool"), [("aarch64", "llc"), ("x86-64", "llc"), ("riscv64", "llc"), ("wasm32", "llc"), ("opt", "opt")]
)
def test_both_pass_with_a_mended_llvm_and_llvm_reduce_can_use_the_script(tmp_path, target, tool):
    spoiled = wrapper(
        tmp_path / "llvm",
        **{
            tool: f'if [[ "$*" =~ -O2|instcombine ]]; then {spoiling_input("s/= ashr/= lshr/")}; else $real "$@" <$ir; fi'
        },
    )
    (tmp_path / "a.ll").write_text("define i32 @f(i32 %a) {\n%r = ashr i32 %a, 3\nret i32 %r\n}")
    db, out = tmp_path / "findings.db", tmp_path / "out"
    run("fuzz", "check", tmp_path / "a.ll", "--llvm", spoiled, "--target", target, "--db", db, status=1)
    run("triage", "export", 1, "--out", out, "--db", db)
    assert script(out).returncode == 0 and "FAIL:" in lit(out)
    assert script(out, LLVM_BIN=tools("22")).returncode == 1 and "PASS:" in lit(out, LLVM_BIN=tools("22"))
    if target in ("opt", "x86-64"):
        reduce = [
            Path(tools("22"), "llvm-reduce"),
            "--test",
            out / "repro.sh",
            out / "case.ll",
            "-o",
            out / "reduced.ll",
        ]
        assert subprocess.run(reduce, env=BARE, cwd=out, capture_output=True).returncode == 0
        assert " ashr " in (out / "reduced.ll").read_text()


def test_the_pair_for_alive2_is_a_miscompile(db, tmp_path):
    run("triage", "export", 2, "--out", tmp_path, "--db", db)
    run("fuzz", "verify", tmp_path / "alive2.ll", status=1)


def test_an_edited_draft_is_not_overwritten(db, tmp_path):
    run("triage", "export", 2, "--out", tmp_path, "--db", db)
    (tmp_path / "report.md").write_text("my words")
    assert "--force" in run("triage", "export", 2, "--out", tmp_path, "--db", db, status=2).stderr
    assert (tmp_path / "report.md").read_text() == "my words"


def test_a_tools_words_stay_text_in_the_script(tmp_path):
    (tmp_path / "words").write_text("LLVM ERROR: '$(touch pwned)' `touch pwned` ```\n")
    spoiled = wrapper(
        tmp_path / "llvm",
        opt=f'if grep -q udiv $ir && [[ "$*" =~ instcombine ]]; then cat {tmp_path}/words >&2; exit 1; fi; $real "$@" <$ir',
    )
    (tmp_path / "a.ll").write_text("define i32 @f(i32 %a) {\n%r = udiv i32 %a, 3\nret i32 %r\n}")
    run("fuzz", "check", tmp_path / "a.ll", "--llvm", spoiled, "--target", "opt", "--db", tmp_path / "f.db", status=1)
    run("triage", "export", 1, "--out", tmp_path / "out", "--db", tmp_path / "f.db")
    shown = subprocess.run(["./repro.sh"], cwd=tmp_path / "out", env=BARE, capture_output=True, text=True)
    assert "FAULT SHOWN" in shown.stdout and "pwned" not in os.listdir(tmp_path / "out")
