"""Exit code 0 means that LLVM was tested, and 1 that it is wrong. Anything else that goes amiss is 2."""

import json
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.support import NARROW_LSHR, ROOT, dask_cluster, on_seeing, run, start, wrapper

PAIR = ROOT / "docs" / "example.ll"


@pytest.mark.slow
@pytest.mark.parametrize(("tool", "target"), [("opt", "opt"), ("llc", "aarch64")])
def test_a_tool_that_breaks_on_every_function_fails_the_self_test(tmp_path, empty, tool, target):
    broken = wrapper(tmp_path / "llvm", **{tool: on_seeing("define i32 @f0", "kill -SEGV $$")})
    options = ("--llvm", broken, "--target", target, "--corpus", empty, "--db", tmp_path / "f.db")
    done = run("fuzz", "run", "--cases", 5, "--fail-on-new", "--json", *options, status=2)
    assert "missed a planted fault" in done.stderr and "SIGSEGV" in done.stderr
    assert json.loads(done.stdout)["cases"] == 0


@pytest.mark.slow
def test_a_cluster_without_a_worker_does_not_pass_the_gate(tmp_path, empty, monkeypatch):
    monkeypatch.setattr("fuzz.campaign.coordinator._GRACE", 1)
    with dask_cluster(tmp_path) as (address, _):
        options = ("--llvm", 22, "--scheduler", address, "--corpus", empty, "--db", tmp_path / "f.db")
        done = run("fuzz", "run", "--minutes", 0.01, "--fail-on-new", *options, status=2)
    assert "nothing was tested: no worker" in done.stderr


def test_a_corpus_without_a_usable_function_is_refused(tmp_path, empty):
    (empty / "notes.ll").write_text("this is not IR")
    done = run("fuzz", "run", "--cases", 5, "--llvm", 22, "--corpus", empty, "--db", tmp_path / "f.db", status=2)
    assert "no function of --corpus" in done.stderr


def test_output_that_cannot_be_written_is_not_a_fault():
    with open("/dev/full", "w") as full:
        command = start("fuzz", "verify", PAIR, stdout=full)
        _, errors = command.communicate()
    assert command.returncode == 2 and "No space left" in errors and "Traceback" not in errors


def test_standard_input_cannot_be_both_files():
    assert "only one" in run("fuzz", "verify", "-", "-", given=PAIR.read_text(), status=2).stderr


def test_the_home_of_an_unknown_user_is_a_missing_folder():
    assert "no opt and llc" in run("fuzz", "llvm", "path", "~no-such-user/x", status=2).stderr


def test_an_error_of_ours_is_not_a_fault():
    code = "from triage.commands.entry import run_as_process; app = lambda: 1 / 0; run_as_process('__main__')"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=ROOT)
    assert done.returncode == 2 and "ZeroDivisionError" in done.stderr


def test_a_note_is_safe_on_any_terminal(db):
    run("triage", "mark", 1, "reported", "--note", "a\x1b[2Jb \u2192", "--db", db)
    listed = run("triage", "list", "--csv", "--db", db, PYTHONIOENCODING="latin-1").stdout
    assert r"a\x1b[2Jb \u2192" in listed


@pytest.mark.slow
def test_a_percent_sign_in_the_temporary_folder_changes_nothing(tmp_path):
    (folder := tmp_path / "100%").mkdir()
    done = run("fuzz", "check", NARROW_LSHR, "--llvm", 22, "--json", status=1, TMPDIR=str(folder))
    verdicts = {each["target"]: each["verdict"] for each in json.loads(done.stdout)}
    assert verdicts == dict.fromkeys(verdicts, "tested") | {"opt": "correct", "wasm32": "miscompile"}


def test_terminating_check_ends_its_tool(tmp_path):
    started = tmp_path / "pid"
    stuck = wrapper(
        tmp_path / "llvm", opt=on_seeing("lshr", f"echo $$ >{started}.new; mv {started}.new {started}; exec sleep 60")
    )
    command = start("fuzz", "check", NARROW_LSHR, "--llvm", stuck, "--target", "opt")
    while not started.exists():
        assert command.poll() is None
        time.sleep(0.05)
    os.kill(command.pid, signal.SIGTERM)
    command.communicate()
    assert not psutil.pid_exists(int(started.read_text()))
