"""What the benchmarks share. Run each from the project's folder, as `python -m benchmarks.NAME`."""

import compileall
import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

import psutil

from reference.refinement.judgement import Kind
from triage import reproduce
from triage.finding import Finding
from triage.store import findings
from triage.store.database import Database

FAULTS = findings.Query((Kind.MISCOMPILE, Kind.CRASH, Kind.HANG), everything=True, order="id")
T = TypeVar("T")
BIN = Path(sys.executable).parent
FIRST_RELEASE = "56fc98e"


def command(*words: object) -> str:
    done = subprocess.run([str(BIN / str(words[0])), *map(str, words[1:])], capture_output=True, text=True)
    if done.returncode == 2:
        sys.exit(done.stderr)
    return done.stdout


def first_release_in(folder: Path) -> list[object]:
    """Unpacks it from the git history, and gives the words that run its `fuzz` in this environment."""
    older = folder / FIRST_RELEASE
    older.mkdir()
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], capture_output=True, check=True).stdout
    subprocess.run(["tar", "-x", "-C", older], input=archive, check=True)
    compileall.compile_dir(older, quiet=1)
    return ["env", f"--chdir={older}", sys.executable, "-c", "from fuzz.cli import app; app()"]


def campaign(database: Path, *options: object) -> Any:
    """Run a campaign from an empty corpus, and give its summary."""
    with tempfile.TemporaryDirectory() as empty:
        return json.loads(command("fuzz", "run", "--corpus", empty, "--db", database, "--json", *options))


def campaign_for_cpu(database: Path, seconds: float, *options: object, until: Callable[[], bool] = bool) -> Any:
    """The same, but stopped once it has had this much CPU, whatever else the machine does, or once `until` holds."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as output:
        words = [BIN / "fuzz", "run", "--corpus", empty, "--db", database, "--json", *options]
        with psutil.Popen(list(map(str, words)), stdout=output) as run:
            while run.poll() is None and (spent := cpu_of_tree(run)) < seconds and not until():
                time.sleep(1)
            if run.poll() is not None:
                sys.exit(f"the run ended by itself, with status {run.returncode}")
            run.terminate()
        output.seek(0)
        return {**json.load(output), "cpu_seconds": spent}


def cpu_of_tree(root: psutil.Process) -> float:
    """Its own seconds, its workers', and those of the tools that have ended."""
    seconds = 0.0
    for each in (root, *root.children(recursive=True)):
        with suppress(psutil.Error):
            seconds += sum(each.cpu_times()[:4])
    return seconds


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
