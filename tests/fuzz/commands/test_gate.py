"""`fuzz run --fail-on-new` on builds that are broken on purpose. None may pass."""

import json
import signal
import sqlite3
from contextlib import closing, suppress
from functools import partial

import pytest

import corpus
from tests.support import on_seeing, run, run_json, spoiling_input, start, wait_for, wrapper

pytestmark = pytest.mark.slow

ASHR = "define i8 @f(i8 %a, i8 %b) {\n  %r = ashr i8 %a, %b\n  ret i8 %r\n}\n"
SUB = "define i16 @g(i16 %a, i16 %b) {\n  %r = sub i16 %a, %b\n  ret i16 %r\n}\n"
LOGICAL = spoiling_input("s/= ashr i8 /= lshr i8 /")
IS_ALONE = '[ "$(grep -c ^define $ir)" = 1 ]'
AGAINST_22 = ("--baseline", 22)
stripped = partial(wrapper, traced=False)


@pytest.fixture
def options(tmp_path):
    """Those of a short gate that tries the seeds, and one case that no wrapper here spoils."""

    def made(llvm, seeds, *further, target="opt"):
        (tmp_path / "seeds.ll").write_text(seeds)
        cases = () if "--minutes" in further else ("--cases", 1)
        chosen = ("--target", target) if target else ()
        fixed = ("--seed", 1, "--jobs", 1, "--pattern", "sink-bitselect", "--corpus", tmp_path / "seeds.ll")
        return (
            "fuzz",
            "run",
            "--fail-on-new",
            "--llvm",
            llvm,
            *fixed,
            *cases,
            *chosen,
            "--db",
            tmp_path / "f.db",
            *further,
        )

    return made


@pytest.fixture
def listed(tmp_path):
    return lambda: run_json("triage", "list", "--all", "--sort", "id", "--db", tmp_path / "f.db")


def waiting(db):
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(db)) as database:
        return database.execute("SELECT count(*) FROM pending").fetchone()[0]
    return 0


def patch_of(folder, path, test):
    added = "".join(f"+{line}\n" for line in test.splitlines())
    header = f"--- /dev/null\n+++ b/llvm/test/{path}\n@@ -0,0 +1,{added.count(chr(10))} @@\n"
    (folder / "change.patch").write_text(header + added)
    return folder / "change.patch"


def test_a_sound_build_passes(options, tmp_path):
    summary = run_json(*options(wrapper(tmp_path / "llvm"), ASHR, *AGAINST_22))
    assert summary["gate"] == {"new_faults": 0, "doubts": {}}


def test_a_failure_that_waits_at_a_signal_fails_the_gate_and_is_listed(options, tmp_path):
    stuck = stripped(tmp_path / "llvm", opt=f"if {IS_ALONE} && grep -q 'ashr i8' $ir && grep -q @f0 $ir; then kill -STOP $PPID; fi; {LOGICAL}")  # fmt: skip
    gate = start(*options(stuck, ASHR + SUB, *AGAINST_22, "--minutes", 5))
    wait_for(lambda: waiting(tmp_path / "f.db"))
    gate.send_signal(signal.SIGTERM)
    assert "that the baseline lacks" in gate.communicate(timeout=60)[1] and gate.returncode == 1
    said = run("triage", "list", "--db", tmp_path / "f.db").stdout
    assert "to be reduced; `fuzz run --cases 0" in said and "No findings" not in said


def test_a_failure_that_kills_its_workers_stays_stored_and_fails_the_gate(options, tmp_path):
    deadly = stripped(tmp_path / "llvm", opt=f"if {IS_ALONE} && grep -q 'ashr i8' $ir && grep -q @f0 $ir; then kill -9 $PPID; fi; {LOGICAL}")  # fmt: skip
    summary = run_json(*options(deadly, ASHR + SUB, *AGAINST_22), status=1)
    assert summary["errors"] == summary["pending"] == waiting(tmp_path / "f.db") == 1


def test_a_broken_build_fails_each_time_and_its_fault_comes_back_in_another(options, listed, tmp_path):
    broken = stripped(tmp_path / "llvm", opt=LOGICAL)
    assert run_json(*options(broken, ASHR, *AGAINST_22), status=1)["new_findings"] == 1
    assert run_json(*options(broken, ASHR, *AGAINST_22), status=1)["new_findings"] == 0
    run("triage", "mark", 1, "fixed", "--db", tmp_path / "f.db")
    rebuilt = stripped(tmp_path / "llvm", opt=f"{LOGICAL} # built again")
    run(*options(rebuilt, ASHR, *AGAINST_22), status=1)
    assert [(each["status"], len(each["builds"])) for each in listed()] == [("new", 2)]


@pytest.mark.parametrize("baseline", [(), AGAINST_22], ids=["alone", "with a baseline"])
def test_a_new_fault_in_the_instruction_of_an_old_one_gets_its_own_row(options, listed, tmp_path, baseline):
    old_fault = corpus.ROOT / "found" / "funnel-shift-zero-lane.ll"
    run("fuzz", "check", old_fault, "--llvm", 22, "--target", "opt", "--db", tmp_path / "f.db", status=1)
    (before,) = listed()
    swapped = wrapper(
        tmp_path / "llvm",
        opt=f'[[ $* =~ -passes ]] || exec $real "$@" <$ir; {spoiling_input("s/llvm.fshl.v2i8/llvm.fshr.v2i8/")}',
    )
    seed = """define <2 x i8> @f(<2 x i8> %a) {
      %r = call <2 x i8> @llvm.fshl.v2i8(<2 x i8> zeroinitializer, <2 x i8> %a, <2 x i8> <i8 1, i8 2>)
      ret <2 x i8> %r
    }
    declare <2 x i8> @llvm.fshl.v2i8(<2 x i8>, <2 x i8>, <2 x i8>)"""
    run(*options(swapped, seed, *baseline), status=1)
    old, new = listed()
    assert (old["ir"], old["hits"]) == (before["ir"], 1) and old["upstream"]
    assert "fshl" in new["ir"] and not new["upstream"] and not new["known_as"]


def test_two_crashes_in_one_helpers_assertion_are_two_rows(listed, tmp_path):
    (tmp_path / "log").write_text(
        "opt: llvm/Support/Casting.h:578: decltype(auto) llvm::cast(From*):"
        ' Assertion `isa<To>(Val) && "cast<Ty>() argument of incompatible type!"\' failed.\n'
    )
    llvm = stripped(tmp_path / "llvm", opt=f"[[ $* =~ instcombine ]] || exec $real \"$@\" <$ir; {on_seeing('= (ashr|sub) ', f'cat {tmp_path}/log >&2; kill -ABRT $$')}")  # fmt: skip
    (tmp_path / "a.ll").write_text(ASHR + SUB + ASHR.replace("@f", "@h"))
    run("fuzz", "check", tmp_path / "a.ll", "--llvm", llvm, "--target", "opt", "--db", tmp_path / "f.db", status=1)
    assert [("ashr" in each["ir"], each["hits"]) for each in listed()] == [(True, 2), (False, 1)]


def test_a_fold_that_a_quick_proof_cannot_settle_on_the_baseline_is_still_new(options, tmp_path):
    wrong = stripped(tmp_path / "llvm", opt='$real "$@" <$ir | sed -E "/fmul/s/2.500000e-01/5.000000e-01/"')
    seed = "define float @f(float %x) {\n  %r = fdiv float %x, 4.0\n  ret float %r\n}"
    run(*options(wrong, seed, *AGAINST_22), status=1)


def test_a_crash_under_an_option_that_the_baseline_lacks_cannot_be_told(options, tmp_path):
    crashes = "if [[ $* =~ -new-fold ]] && grep -q 'ashr i8' $ir; then kill -SEGV $$; fi"
    llvm = stripped(tmp_path / "llvm", opt=f'{crashes}; set -- "${{@/-new-fold/-S}}"; exec $real "$@" <$ir')
    done = run(*options(llvm, f"; RUN: opt -passes=instcombine -new-fold\n{ASHR}", *AGAINST_22), status=3)
    assert "the baseline cannot judge" in done.stderr


def test_a_crash_that_needs_two_functions_is_a_finding(options, listed, tmp_path):
    both = "if [[ $* =~ instcombine ]] && grep -q 'ashr i8' $ir && grep -q 'sub i16' $ir; then kill -SEGV $$; fi"
    llvm = stripped(tmp_path / "llvm", opt=f'{both}; exec $real "$@" <$ir')
    # In two files, they meet only in a batch.
    (tmp_path / "second.ll").write_text(SUB)
    summary = run_json(*options(llvm, ASHR, *AGAINST_22, "--corpus", tmp_path / "second.ll"), status=1)
    (finding,) = listed()
    assert summary["failures"]["crashes of a whole batch"] == 1
    assert finding["kind"] == "crash" and "ashr" in finding["ir"] and "sub" in finding["ir"]


def test_a_crash_that_never_comes_again_is_a_finding(options, listed, tmp_path):
    once = f"if grep -q 'ashr i8' $ir && grep -q @f0 $ir && mkdir {tmp_path}/crashed; then kill -SEGV $$; fi"
    llvm = stripped(tmp_path / "llvm", opt=f'{once} 2>/dev/null; exec $real "$@" <$ir')
    run(*options(llvm, ASHR, *AGAINST_22), status=1)
    (finding,) = listed()
    assert "comes and goes" in finding["title"] and "0 of 10" in finding["detail"] and finding["not_in_baseline"]


def test_a_miscompile_that_shows_only_in_a_batch_cannot_be_told(options, tmp_path):
    llvm = stripped(tmp_path / "llvm", opt=f'if {IS_ALONE}; then exec $real "$@" <$ir; fi; {LOGICAL}')
    assert "not confirmed" in run(*options(llvm, ASHR + SUB, *AGAINST_22), status=3).stderr


def test_a_target_with_no_verdict_cannot_be_told(options):
    done = run(*options(22, ASHR, "--flags=-mtriple=arm64-apple-macos", "--json", target="aarch64"), status=3)
    assert set(json.loads(done.stdout)["verdicts"]["aarch64"]) == {"unknown"}
    assert "no case was judged on aarch64" in done.stderr


def test_a_gate_of_no_time_tests_nothing(options):
    assert "nothing was tested" in run(*options(22, ASHR, "--minutes", 0), status=2).stderr


def test_a_patch_without_a_focus_or_with_a_test_that_gets_no_verdict_cannot_be_told(options, tmp_path):
    test = "define fp128 @wide(fp128 %a) {\n  %r = fneg fp128 %a\n  ret fp128 %r\n}\n"
    said = run(*options(22, ASHR, "--patch", patch_of(tmp_path, "CodeGen/AMDGPU/new.ll", test)), status=3).stderr
    assert "gives no focus" in said and "@wide of" in said and "is for amdgpu" in said


def test_a_patchs_long_test_is_judged_on_its_own_back_end(options, listed, tmp_path):
    steps = "".join(f"  %v{number + 1} = xor i8 %v{number}, %b\n" for number in range(42))
    test = f"; RUN: llc -mtriple=x86_64-linux-gnu < %s\ndefine i8 @f(i8 %v0, i8 %b) {{\n{steps}  %r = ashr i8 %v42, 3\n  ret i8 %r\n}}\n"
    dying = f"if {IS_ALONE} && grep -q 'ashr i8' $ir && ! mkdir {tmp_path}/seen; then kill -9 $PPID; fi 2>/dev/null"
    # The failure only has to be seen, so its reduction is cut short.
    llvm = wrapper(tmp_path / "llvm", llc=f"[[ $* =~ x86 ]] || exec $real \"$@\" <$ir; if grep -q @f0 $ir; then {dying}; fi; {LOGICAL}")  # fmt: skip
    patch = patch_of(tmp_path, "CodeGen/X86/new.ll", test)
    summary = run_json(*options(llvm, SUB, *AGAINST_22, "--patch", patch, target=None), status=1)
    assert "x86-64" in summary["verdicts"] and summary["gate"]["new_faults"]
