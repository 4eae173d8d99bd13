"""Campaigns on InstCombine of LLVM 19, two at a time, with the rows that tell its miscompiles of integer code apart.

Usage: FOLDER CPU_MINUTES [TESTS]. The databases stay in the folder. TESTS is what `--corpus` takes, and without it the
campaigns have no seeds.
"""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.common import campaign, faults, print_table
from triage.locate.spectra import bare_name

SEEDS = (1, 2, 3)


def is_integer_miscompile(finding: Any) -> bool:
    has_other_types = re.search(r"\b(ptr|half|bfloat|float|double)\b", finding["ir"])
    return finding["kind"] == "miscompile" and not finding["needs_undef"] and not has_other_types


def report(folder: Path, seed: int, summary: Any) -> None:
    rows = faults(folder / f"{seed}.db")
    integer = [each for each in rows if is_integer_miscompile(each)]
    pace = summary["cases"] / summary["cpu_seconds"]
    print(
        f"\nSeed {seed}: {pace:,.0f} cases a CPU-second, {len(rows) - len(integer)} rows of other kinds, and these:\n"
    )
    seconds, repeats = summary["cpu_seconds_to_rows"], summary["failures"]["repeats"]
    for_a_repeat = (summary["cpu_by_stage"]["triage"] - sum(seconds)) / repeats
    print(f"CPU-seconds: {mean(seconds):.2f} a row and {for_a_repeat:.2f} a repeat. {summary['pending']} pending.\n")
    cells = ((x["id"], x["title"], bare_name(next(iter(x["suspects"]), "")), x["origin"]["mutators"]) for x in integer)
    print_table(("row", "fault", "first suspect", "mutators"), cells)


if __name__ == "__main__":
    folder, minutes, *tests = Path(sys.argv[1]), *sys.argv[2:]
    folder.mkdir(exist_ok=True)
    options = ("--llvm", 19, "--flags=-passes=instcombine", "--cpu-minutes", minutes, "--jobs", 1)

    def run(seed: int) -> Any:
        return campaign(folder / f"{seed}.db", *options, "--seed", seed, corpus=tests[0] if tests else None)

    with ThreadPoolExecutor(2) as threads:
        for seed, summary in zip(SEEDS, threads.map(run, SEEDS), strict=True):
            report(folder, seed, summary)
