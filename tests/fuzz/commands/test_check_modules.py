"""`check` takes a user's file as it is: with what we cannot read, with its RUN lines, and among many others."""

import json
import subprocess

import psutil
import pytest

from tests.support import alive, on_seeing, run, run_json, start, wait_for, wrapper

THROWS = """target datalayout = "e-m:e-i64:64-n8:16:32:64-S128"
target triple = "x86_64-unknown-linux-gnu"
@counter = global i32 0
declare void @may_throw()
declare i32 @personality(...)
define i32 @plain(i32 %a) {
  %r = add i32 %a, 1
  ret i32 %r
}
define i32 @counts(i32 %a) personality ptr @personality {
  %twice = mul i32 %a, 2
  %old = atomicrmw add ptr @counter, i32 %twice seq_cst
  invoke void @may_throw() to label %done unwind label %failed
done:
  %r = xor i32 %old, 5
  ret i32 %r
failed:
  %pad = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %pad
}
"""
PLAIN = "define i8 @f(i8 %a) {\n  %r = add i8 %a, %a\n  ret i8 %r\n}\n"
ON_INVOKE_AND_ATOMICS = on_seeing("invoke", "grep -q atomicrmw $ir && kill -SEGV $$")


@pytest.mark.slow
def test_a_crash_on_ir_that_we_cannot_read_is_reduced_reproduced_and_exported(tmp_path):
    llvm, db = wrapper(tmp_path / "llvm", opt=ON_INVOKE_AND_ATOMICS), tmp_path / "f.db"
    results = run_json("fuzz", "check", "-", "--llvm", llvm, "--target", "opt", "--db", db, given=THROWS, status=1)
    assert {each["function"]: each["verdict"] for each in results} == {"plain": "correct", "counts": "crash"}

    (finding,) = run_json("triage", "list", "--db", db)
    assert finding["title"] == "instcombine crashes on atomicrmw, invoke, landingpad: SIGSEGV"
    assert all(kept in finding["ir"] for kept in ("@f(", "x86_64-unknown-linux-gnu", "invoke", "atomicrmw"))
    assert not any(gone in finding["ir"] for gone in ("@plain", "mul", "xor"))

    assert run_json("triage", "repro", 1, "--db", db, status=1)["verdict"] == "crash"
    assert run_json("triage", "repro", 1, "--db", db, "--llvm", 22)["outcome"] == "good"
    run("triage", "export", 1, "--db", db, "--out", tmp_path / "out")
    assert finding["ir"] in (tmp_path / "out" / "case.ll").read_text()


def test_a_function_that_we_can_read_is_also_tried_with_its_metadata(tmp_path):
    llvm = wrapper(tmp_path / "llvm", llc=on_seeing("!custom", "kill -SEGV $$"))
    text = PLAIN.replace("%a, %a", "%a, %a, !custom !0") + "!0 = !{}\n"
    (result,) = run_json("fuzz", "check", "-", "--llvm", llvm, "--target", "aarch64", given=text, status=1)
    assert result["verdict"] == "crash"


def test_a_module_that_only_compiles_is_not_called_correct():
    results = run_json("fuzz", "check", "-", "--llvm", 22, "--target", "opt", given=THROWS, status=3)
    assert results[1]["verdict"] == "unsupported" and "no crash" in results[1]["detail"]


@pytest.mark.slow
def test_run_lines_are_tried_unless_flags_are_given(tmp_path):
    spoiled = 'case "$*" in *gvn*) sed "s/= add/= mul/" $ir;; *) cat $ir;; esac | $real "$@"'
    llvm, made = wrapper(tmp_path / "llvm", opt=spoiled), tmp_path / "made"
    text = f"; RUN: opt -S -passes=gvn %s -o {made}; touch {made}\n; RUN: opt -passes=nonesuch %s\n" + PLAIN
    done = run("fuzz", "check", "-", "--llvm", llvm, "--target", "opt", "--json", given=text, status=1)
    (result,) = json.loads(done.stdout)
    assert (result["verdict"], result["flags"]) == ("miscompile", "-passes=gvn")
    assert result["tried"] == ["-passes=instcombine", "-passes=gvn"]
    assert "nonesuch" in done.stderr and not made.exists()
    (result,) = run_json("fuzz", "check", "-", "--llvm", llvm, "--flags=-passes=sccp", given=text)
    assert result["tried"] == ["-passes=sccp"]


@pytest.mark.slow
def test_a_run_line_adds_its_back_end_and_a_sanitizer_is_no_miscompile():
    text = "; RUN: llc -mtriple=riscv64 -O0 < %s\n; RUN: opt -passes=sancov-module -sanitizer-coverage-level=1 %s\n"
    results = json.loads(run_any_status("fuzz", "check", "-", "--llvm", 22, "--json", given=text + PLAIN))
    by_target = {each["target"]: each for each in results}
    assert by_target["opt"]["verdict"] == "tested" and len(by_target["opt"]["tried"]) == 2
    assert "-mtriple=riscv64 -O0" in by_target["riscv64"]["tried"]


def run_any_status(*words, given):
    """Whether RISC-V code can be run depends on the host."""
    return start(*words, stdin=subprocess.PIPE).communicate(given)[0]


@pytest.mark.slow
def test_many_files_give_progress_and_counts_and_a_bad_one_costs_only_itself(tmp_path):
    files = [tmp_path / name for name in ("a.ll", "b.ll", "c.ll")]
    for file, text in zip(files, (THROWS, "define nonsense", PLAIN), strict=True):
        file.write_text(text)
    done = run("fuzz", "check", *files, "--llvm", 22, "--target", "opt", "--jobs", 2, status=2)
    lines = done.stdout.splitlines()
    assert [line.partition(":")[0] for line in lines[:-1]] == [str(files[0]), str(files[0]), str(files[2])]
    assert lines[-1] == "1 unsupported, 2 correct"
    assert "b.ll:1:" in done.stderr and done.stderr.count("/3] ") == 2


@pytest.fixture
def stuck_check(tmp_path, empty):
    """A command that checks two files at once, and the two tools that it waits for."""
    stuck = wrapper(tmp_path / "llvm", opt=on_seeing("%stuck", f"touch {empty}/$$; exec sleep 60"))
    (file := tmp_path / "a.ll").write_text(PLAIN.replace("%r", "%stuck"))
    command = start("fuzz", "check", file, file, "--llvm", stuck, "--target", "opt", "--jobs", 2)
    wait_for(lambda: len(list(empty.iterdir())) >= 2)
    return command, [psutil.Process(int(each.name)) for each in empty.iterdir()]


def test_the_tools_end_with_the_command(stuck_check):
    command, tools = stuck_check
    command.terminate()
    assert "Traceback" not in command.communicate()[1]
    wait_for(lambda: not alive(tools), 20)


def test_a_worker_that_dies_does_not_leave_the_tools_of_the_others(stuck_check):
    command, (tool, other_tool) = stuck_check
    tool.parent().kill()
    tool.kill()
    assert "a worker process died" in command.communicate()[1]
    wait_for(lambda: not alive([other_tool]), 20)


@pytest.mark.slow
def test_a_crash_that_does_not_come_again_is_stored_as_such(tmp_path):
    # It takes two crashes to get that verdict. Triage then sees none.
    twice = f"(mkdir {tmp_path}/first || mkdir {tmp_path}/second) 2>/dev/null && kill -SEGV $$"
    llvm, db = wrapper(tmp_path / "llvm", opt=on_seeing("mul i8 .*, 77", twice)), tmp_path / "findings.db"
    source = "define i8 @f(i8 %a) {\n%r = mul i8 %a, 77\nret i8 %r\n}"
    done = run("fuzz", "check", "-", "--llvm", llvm, "--target", "opt", "--db", db, given=source, status=1)
    assert "(comes and goes)" in done.stderr
    assert "mul i8 %a, 77" in run_json("triage", "show", 1, "--db", db)["ir"]
