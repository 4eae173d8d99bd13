"""What `make run` does in its two minutes, and whether a run of one minute lists the planted `fshr` swap."""

import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.common import BIN, command, print_table
from fuzz.campaign.sources import FOLD_NAMES


def has_blocks_or_verdicts(database: Path) -> bool:
    """The summary is saved only now and then, but with each finding. The catalogue grows with each job."""
    query = "SELECT 1 FROM catalogue UNION SELECT 1 FROM pending UNION SELECT 1 FROM runs WHERE summary ->> 'cases' > 0"
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{database}?mode=ro", uri=True)) as opened:
        return any(opened.execute(query))
    return False


def rows(folder: Path) -> Iterator[tuple[str, object]]:
    database, start = folder / "run.db", time.monotonic()
    words = [BIN / "fuzz", "run", "--minutes", "2", "--llvm", "latest", "--db", database, "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=sys.stderr) as run:
        while run.poll() is None and not has_blocks_or_verdicts(database):
            time.sleep(0.05)
        yield "Seconds until the result of a case is stored", f"{time.monotonic() - start:.1f}"
        summary = json.loads(run.communicate()[0])
    yield "Cases", f"{summary['cases']:,}"
    core = sum(each["cpu_seconds"] for each in summary["sources"] if each["name"] in (*FOLD_NAMES, "vector-shift"))
    yield "CPU for the five folds and `vector-shift`", f"{core / summary['cpu_seconds']:.0%}"
    listed = json.loads(command("triage", "list", "--json", "--db", database))
    wrong = [each["target"] for each in listed if each["kind"] == "miscompile"]
    yield "Miscompiles of `opt`; of wasm32 or AArch64", f"{wrong.count('opt')}; {len(wrong) - wrong.count('opt')}"
    kinds = [each["kind"] for each in listed]
    yield (
        "Missed folds; crashes and hangs",
        f"{kinds.count('missed-fold')}; {kinds.count('crash') + kinds.count('hang')}",
    )
    yield "Failures left to reduce", summary["pending"]
    command("fuzz", "run", "--inject", "fshr-swap", "--minutes", 1, "--llvm", "latest", "--db", folder / "swap.db")
    listed = json.loads(command("triage", "list", "--json", "--db", folder / "swap.db"))
    yield "Rows for the swap after a minute with `--inject fshr-swap`", sum(x["culprit"] == "reference" for x in listed)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(("measure", "figure"), rows(Path(scratch)))
