"""For each known `opt` fault: does `--focus` on its first suspect find it again, from an empty corpus and catalogue?

Usage: FOLDER SECONDS [NAME...]. The databases go to the folder, and each run gets at most this many seconds of CPU.
A finding counts if it resembles the known fault, and has that suspect among its own first three.
"""

import sqlite3
import sys
from contextlib import suppress
from pathlib import Path

import corpus
from benchmarks.common import FAULTS, campaign_for_cpu, command, faults, print_table
from benchmarks.rediscovery import KNOWN, candidates, resembles
from triage.finding import Finding
from triage.store import findings
from triage.store.database import StoreError, opened


def first_suspect(name: str, release: str, database: Path) -> str:
    header, file = KNOWN[name], corpus.ROOT / "known-bugs" / f"{name}.ll"
    llvm = command("fuzz", "llvm", "path", release).strip()
    command("fuzz", "check", file, "--llvm", llvm, f"--flags={header['flags']}", "--db", database)
    return next((suspect for each in faults(database) for suspect in each["suspects"]), "")


def found_again(name: str, suspect: str, database: Path) -> Finding | None:
    with suppress(StoreError, sqlite3.Error), opened(database) as opened_database:
        for finding in findings.select(opened_database, FAULTS):
            if name in candidates(finding) and suspect in finding.suspects[:3] and resembles(name, finding):
                return finding
    return None


def row(name: str, folder: Path, seconds: float) -> tuple[object, ...]:
    release, database = KNOWN[name]["bad"].split()[-1], folder / f"{name}.db"
    suspect = first_suspect(name, release, folder / f"{name}-check.db")
    if not suspect:
        return name, release, "none", "", ""
    options = ("--llvm", release, "--target", "opt", "--focus", suspect, "--seed", 1, "--jobs", 1)
    summary = campaign_for_cpu(database, seconds, *options, until=lambda: bool(found_again(name, suspect, database)))
    finding = found_again(name, suspect, database)
    short_name = suspect.replace("(anonymous namespace)::", "").partition("(")[0]
    return name, release, short_name, f"{summary['cpu_seconds']:.0f}", finding.title if finding else "not found"


if __name__ == "__main__":
    names = sys.argv[3:] or [name for name, header in KNOWN.items() if header["target"] == "opt"]
    rows = (row(name, Path(sys.argv[1]), float(sys.argv[2])) for name in names)
    print_table(("known fault", "LLVM", "first suspect", "CPU seconds", "found as"), rows)
