"""Run every target of LLVM 22 with the added seeds, and print memory, pace and database at twelve points.

The arguments are the minutes and a new database.
"""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.common import BIN, command, print_table


def samples(minutes: float, database: Path) -> Iterator[tuple[object, ...]]:
    words = ["run", "--minutes", minutes, "--llvm", 22, "--target", "all", "--db", database]
    with subprocess.Popen([BIN / "fuzz", *map(str, words)], stdout=sys.stderr) as run:
        coordinator, cases, seconds = psutil.Process(run.pid), 0, 0.0
        for step in range(1, 13):
            time.sleep(minutes * 5 - 1)
            (summary,) = json.loads(command("triage", "runs", "--json", "--db", database))
            sizes = [coordinator.memory_info().rss, max(each.memory_info().rss for each in coordinator.children())]
            used = sum(summary["cpu_by_stage"].values())
            pace, cases, seconds = (summary["cases"] - cases) / (used - seconds), summary["cases"], used
            megabytes = (f"{size / 2**20:.0f}" for size in (*sizes, database.stat().st_size))
            yield f"{step * minutes / 12:.0f}", f"{pace:.0f}", summary["new_findings"], *megabytes


if __name__ == "__main__":
    headings = ("minute", "cases a CPU-second", "findings", "coordinator MB", "largest worker MB", "database MB")
    print_table(headings, samples(float(sys.argv[1]), Path(sys.argv[2])))
