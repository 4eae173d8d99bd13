import pytest

from tests.support import on_seeing, run, run_json, wrapper

pytestmark = pytest.mark.slow

SEED = """; RUN: opt -passes=reassociate -S %s | FileCheck %s
target triple = "x86_64-unknown-linux-gnu"
define i8 @small(i8 %a, i8 %b) {
  %r = sub i8 %a, %b
  ret i8 %r
}
define void @nothing() {
  ret void
}
"""
ATOMIC = """define i32 @counter(ptr %p) {
  %r = atomicrmw add ptr %p, i32 1 seq_cst
  ret i32 %r
}
"""


def options(tmp_path, llvm):
    return "--corpus", tmp_path / "seeds", "--llvm", llvm, "--target", "opt", "--seed", 1, "--db", tmp_path / "f.db"


def test_a_seed_that_we_cannot_read_is_tried_for_crashes_and_counted(tmp_path):
    (tmp_path / "seeds").mkdir()
    for name, text in (("seed.ll", SEED), ("atomic.ll", ATOMIC), ("notes.ll", "These are notes.")):
        (tmp_path / "seeds" / name).write_text(text)
    llvm = wrapper(tmp_path / "llvm", opt=on_seeing("atomicrmw", '[[ "$*" = *instcombine* ]] && kill -SEGV $$'))
    summary = run_json("fuzz", "run", "--cases", 5, *options(tmp_path, llvm))
    assert summary["cases"] == 5 and summary["seeds"]["used"] == 1
    assert sorted(summary["seeds"]["skipped"].values()) == [1, 1, 1]
    (crash,) = run_json("triage", "list", "--kind", "crash", "--db", tmp_path / "f.db")
    assert "atomicrmw" in crash["ir"]


def test_mutants_keep_their_seeds_triple_and_flags(tmp_path):
    (tmp_path / "seeds").mkdir()
    (tmp_path / "seeds" / "seed.ll").write_text(SEED)
    log = tmp_path / "log"
    llvm = wrapper(tmp_path / "llvm", opt=f'echo "$(grep -c ^define $ir) $*" >>{log}; exec $real "$@" <$ir')
    run("fuzz", "run", "--cases", 20, "--pattern", "mutate", "--no-feedback", *options(tmp_path, llvm))
    assert "20 -passes=reassociate -mtriple=x86_64-unknown-linux-gnu -S" in log.read_text().splitlines()


def test_flags_replace_the_targets_own_and_need_one_target(tmp_path, empty):
    plain = ("--cases", 20, "--corpus", empty, "--llvm", 22, "--no-feedback", "--db", tmp_path / "f.db")
    assert list(run_json("fuzz", "run", "--flags=-passes=gvn", *plain)["verdicts"]) == ["opt"]
    assert "exactly one --target" in run("fuzz", "run", "--flags=-O1", *plain, status=2).stderr
    assert "no-such-pass" in run("fuzz", "run", "--flags=-passes=no-such-pass", *plain, status=2).stderr
