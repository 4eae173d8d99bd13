"""The database of four findings that most tests start from. `python -m tests.frozen` makes it anew."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import corpus
from oracles.llvm.releases import toolchain
from tests.support import NARROW_LSHR, ROOT, run
from triage.store.database import APPLICATION_ID, MIGRATIONS

FROZEN = ROOT / "tests" / "data" / "four-findings.sql"
POISONED = """
define <2 x i1> @poisoned(<2 x i1> %a) {
  %r = call <2 x i1> @llvm.fshl.v2i1(<2 x i1> zeroinitializer, <2 x i1> %a, <2 x i1> <i1 false, i1 poison>)
  ret <2 x i1> %r
}
"""
CRASHING = """
define i32 @f(<32 x i16> %a, <32 x i16> %b) {
  %c = icmp eq <32 x i16> %a, %b
  %r = bitcast <32 x i1> %c to i32
  ret i32 %r
}
"""


def _particulars(llvm):
    """What differs from machine to machine, by the word that stands for it in the file."""
    return {"LLVM_FOLDER": str(Path(llvm.opt).parent.parent), "LLVM_VERSION": llvm.version, "LLVM_BUILD": llvm.build}


def triaged(folder):
    """The database as real triage makes it."""
    (folder / "opt.ll").write_text(POISONED)
    (folder / "crash.ll").write_text(CRASHING)
    for file, target in (
        (NARROW_LSHR, "wasm32"),
        (folder / "opt.ll", "opt"),
        (folder / "crash.ll", "wasm32"),
        (corpus.ROOT / "patterns" / "extract-bitcast-splat.ll", "opt"),
    ):
        run("fuzz", "check", file, "--llvm", 22, "--target", target, "--db", folder / "findings.db", status=1)
    return folder / "findings.db"


def thawed(path, llvm):
    script = FROZEN.read_text()
    for word, value in _particulars(llvm).items():
        script = script.replace(word, value)
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)
    return path


def freeze():
    with tempfile.TemporaryDirectory() as folder, closing(sqlite3.connect(triaged(Path(folder)))) as database:
        script = "\n".join(database.iterdump())
    for word, value in _particulars(toolchain("22")).items():
        script = script.replace(value, word)
    FROZEN.write_text(
        f"PRAGMA application_id = {APPLICATION_ID};\nPRAGMA user_version = {len(MIGRATIONS)};\n{script}\n"
    )


if __name__ == "__main__":
    freeze()
