"""Run a campaign for the minutes given, and print its memory, pace and database at twelve points."""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import psutil

from benchmarks.common import BIN, command, print_table


def samples(minutes: float, database: Path) -> Iterator[tuple[object, ...]]:
    words = ["run", "--minutes", str(minutes), "--llvm", "22", "--db", str(database), *sys.argv[2:]]
    with subprocess.Popen([BIN / "fuzz", *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        coordinator, before = psutil.Process(run.pid), 0
        for step in range(1, 13):
            time.sleep(minutes * 5 - 1)
            (summary,) = json.loads(command("triage", "runs", "--json", "--db", database))
            sizes = [coordinator.memory_info().rss, max(each.memory_info().rss for each in coordinator.children())]
            pace, before = (summary["cases"] - before) / (minutes * 5), summary["cases"]
            megabytes = (f"{size / 2**20:.0f}" for size in (*sizes, database.stat().st_size))
            yield f"{step * minutes / 12:.0f}", f"{pace:.0f}", summary["new_findings"], *megabytes


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        headings = ("minute", "cases a second", "findings", "coordinator MB", "largest worker MB", "database MB")
        print_table(headings, samples(float(sys.argv[1]), Path(folder, "soak.db")))
