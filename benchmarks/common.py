"""What the benchmarks share. Run each from the project's folder, as `python -m benchmarks.NAME`."""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from reference.refinement.judgement import Kind
from triage import reproduce
from triage.finding import Finding
from triage.store import findings
from triage.store.database import Database

FAULTS = findings.Query((Kind.MISCOMPILE, Kind.CRASH, Kind.HANG), everything=True, order="id")
T = TypeVar("T")
BIN = Path(sys.executable).parent


def command(*words: object) -> str:
    done = subprocess.run([str(BIN / str(words[0])), *map(str, words[1:])], capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(done.stderr)
    return done.stdout


def campaign(database: Path, *options: object) -> Any:
    """Run a campaign from an empty corpus, and give its summary."""
    with tempfile.TemporaryDirectory() as empty:
        return json.loads(command("fuzz", "run", "--corpus", empty, "--db", database, "--json", *options))


def faults(database: Path) -> list[Any]:
    listed = json.loads(command("triage", "list", "--all", "--json", "--db", database))
    return [each for each in listed if each["kind"] in FAULTS.kinds]


def bisect_once(database: Database, finding: Finding) -> None:
    if not finding.bisection:
        finding.bisection = reproduce.bisection_of(reproduce.bisect(finding, [], lambda *_: None))
        findings.set_bisection(database, finding.id, finding.bisection)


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
