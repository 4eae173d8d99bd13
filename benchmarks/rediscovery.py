"""Which known faults of `opt` in LLVM 19 does a campaign find from that release's own tests?

Usage: DATABASE CPU_MINUTES TESTS. The faults' own files are no seeds here, and those that need `undef` are left out.
Afterwards each file is checked into a copy of the database, to see which row takes it for a repeat. Read each pair.
"""

import shutil
import sys
import tempfile
from pathlib import Path

import corpus
from benchmarks.common import campaign, command, faults, print_table
from reference.syntax.parser import parse_module
from triage.reduce.weight import has_undef


def known_faults() -> list[Path]:
    def is_wanted(path: Path) -> bool:
        header = corpus.headers(path)
        is_bad = header["target"] == "opt" and "19" in header["bad"].split()
        return is_bad and not has_undef(parse_module(path.read_text(encoding="utf-8")).functions["f"])

    return list(filter(is_wanted, corpus.files("known-bugs")))


def row_for(path: Path, database: Path) -> str:
    """The campaign's row that has the file's fault, if one does."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copy(database, scratch))
        before = {each["id"]: each["hits"] for each in faults(copy)}
        command("fuzz", "check", path, "--llvm", 19, f"--flags={corpus.headers(path)['flags']}", "--db", copy)
        hit = (each for each in faults(copy) if each["hits"] > before.get(each["id"], each["hits"]))
        return next((f"{each['id']}: {each['title']}" for each in hit), "")


if __name__ == "__main__":
    database, minutes, tests = Path(sys.argv[1]), *sys.argv[2:]
    if not database.exists():
        campaign(database, "--llvm", 19, "--target", "opt", "--cpu-minutes", minutes, "--seed", 19, corpus=tests)
    found = {path.stem: row_for(path, database) for path in known_faults()}
    print_table(("known fault", "found as"), found.items())
    print(f"\n{sum(map(bool, found.values()))} of {len(found)}")
