"""What the benchmarks share. Run each from the project's folder, as `python -m benchmarks.NAME`."""

import json
import resource
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

from reference.refinement.judgement import Kind
from triage import reproduce
from triage.finding import Finding
from triage.store import findings, listing
from triage.store.database import Database

FAULTS = listing.Query((Kind.MISCOMPILE, Kind.CRASH, Kind.HANG), everything=True, order="id")
T = TypeVar("T")
BIN = Path(sys.executable).parent


def command(*words: object) -> str:
    done = subprocess.run([str(BIN / str(words[0])), *map(str, words[1:])], capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(done.stderr)
    return done.stdout


def campaign(database: Path, *options: object, corpus: object = None) -> Any:
    """Run a campaign, from an empty corpus unless one is given, and give its summary."""
    with tempfile.TemporaryDirectory() as empty:
        return json.loads(command("fuzz", "run", "--corpus", corpus or empty, "--db", database, "--json", *options))


def campaign_for_cpu(database: Path, seconds: float, *options: object, until: Callable[[], bool] = bool) -> Any:
    """The same from an empty corpus, for this much CPU or until `until` holds."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
        words = [BIN / "fuzz", "run", "--corpus", empty, "--db", database, "--json", "--cpu-minutes", seconds / 60]
        with subprocess.Popen(list(map(str, (*words, *options))), stdout=output) as run:
            while run.poll() is None and not until():
                time.sleep(0.2)
            run.terminate()
        output.seek(0)
        return json.load(output)


def has_the_fault(path: Path) -> bool:
    """Whether a miscompile is stored that the baseline lacks. Only a planted one is such."""
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        return any(database.execute("SELECT id FROM findings WHERE kind = 'miscompile' AND not_in_baseline != ''"))
    return False


def faults(database: Path) -> list[Any]:
    listed = json.loads(command("triage", "list", "--all", "--json", "--sort", "id", "--db", database))
    return [each for each in listed if each["kind"] in FAULTS.kinds]


def bisect_once(database: Database, finding: Finding) -> None:
    if not finding.bisection:
        builds = reproduce.bisect(finding, [], lambda *_: None)
        finding.bisection = findings.add_attempts(database, finding.id, builds).bisection


def with_cpu(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the CPU seconds of the processes that made it."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    result = work()
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return result, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (headings, ["---"] * len(headings)):
        print(f"| {' | '.join(row)} |")
    for cells in rows:
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
