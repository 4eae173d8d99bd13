"""Run `llvm-reduce` with a Python function as its test."""

import os
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from oracles.cpu_time import cpu_seconds
from oracles.errors import ToolError
from oracles.llvm import process

# A tool that hangs in its sleep uses no CPU, so there is a limit on the wall clock too.
_WALL_FACTOR = 10
# It takes `llvm-reduce` far less than this many seconds to make a candidate, unless it has met a bug itself.
_LONGEST_SILENCE = 20
# The test that `llvm-reduce` starts only names the candidate through one pipe, and reads its status from another.
_TEST = 'echo "$1" >/dev/fd/{asking}; read -r status </dev/fd/{hearing}; exit "${{status:-1}}"\n'


def llvm_reduce(program: str, text: str, is_interesting: Callable[[str], bool], seconds: float) -> str:
    """The last candidate that passed the test, once the reduction has ended, broken or used `seconds` of CPU."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "case.ll").write_text(text, encoding="utf-8")
        questions, asking = os.pipe()
        hearing, answers = os.pipe()
        with open(questions, "rb", buffering=0) as asked, open(answers, "wb", buffering=0) as answered:
            reducer = _start(program, folder, asking, hearing)
            cpu_end, wall_end = cpu_seconds() + seconds, time.monotonic() + _WALL_FACTOR * seconds
            judged: dict[int, bool] = {}
            try:
                while cpu_seconds() < cpu_end and time.monotonic() < wall_end:
                    if not select.select([asked], [], [], _LONGEST_SILENCE)[0]:
                        break
                    if not (line := asked.readline()):
                        break
                    candidate = (folder / os.fsdecode(line.strip())).read_text(encoding="utf-8", errors="replace")
                    # The first lines name the file, and most candidates come up again in a later round.
                    key = hash(candidate.partition("\n")[2])
                    if key not in judged:
                        judged[key] = is_interesting(candidate)
                    if judged[key]:
                        text = candidate
                    with suppress(BrokenPipeError):
                        answered.write(b"0\n" if judged[key] else b"1\n")
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(reducer.pid, signal.SIGKILL)
                reducer.wait()
    return text


def _start(program: str, folder: Path, asking: int, hearing: int) -> subprocess.Popen[bytes]:
    try:
        (folder / "test.sh").write_text(_TEST.format(asking=asking, hearing=hearing))
        # LLVM puts a random digit for each % in the path of a temporary file, so that path must not hold the folder's.
        return subprocess.Popen(
            [program, *_without_optimizing(program), "--test=/bin/sh", "--test-arg=test.sh", "case.ll"],
            cwd=folder, env={**os.environ, "TMPDIR": "."}, pass_fds=[asking, hearing], process_group=0,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )  # fmt: skip
    except OSError as error:
        raise ToolError(f"cannot run {program}: {error.strerror}") from error
    finally:
        os.close(asking)
        os.close(hearing)


def _without_optimizing(program: str) -> list[str]:
    """Newer releases run InstCombine and others on the case, and would break on the very fault at hand."""
    runs_passes = b"--ir-passes" in process.run([program, "--help-hidden"]).output
    return ["--ir-passes=no-op-module"] if runs_passes else []
