"""Run a tool in an empty folder of its own, under limits on time, memory and output."""

import errno
import math
import os
import resource
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import IO, NamedTuple

import psutil

from oracles.errors import ToolError

MEMORY_LIMIT = 768 * 1024 * 1024
OUTPUT_LIMIT = 256 * 1024 * 1024
_LOG_LIMIT = 4 * 1024 * 1024
_POLL_SECONDS = 0.1
# How long a tool gets to print where it is, once it has been told to abort.
_TRACE_SECONDS = 1.0
_TRACE_POLL_SECONDS, _SILENT_CPU_SECONDS = 0.04, 0.1
_NOT_RUNNING = (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP, psutil.STATUS_ZOMBIE)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_ROOM_TO_SPARE = 16 * 1024
_ENVIRONMENT = {"LLVM_DISABLE_SYMBOLIZATION": "1", "LLVM_DISABLE_CRASH_REPORT": "1"}


class Limit(StrEnum):
    TIME = "time"
    MEMORY = "memory"
    OUTPUT = "output"


class Finished(NamedTuple):
    """`output` is the tool's standard output and `log` its standard error. `exceeded` is why we stopped it."""

    status: int
    output: bytes
    log: str
    exceeded: Limit | None = None

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.exceeded

    @property
    def killed_by(self) -> signal.Signals | None:
        # A shell wrapper reports a signal as 128 more than its number.
        number = -self.status if self.status < 0 else self.status - 128
        return signal.Signals(number) if 0 < number < 32 else None

    @property
    def ending(self) -> str:
        return self.killed_by.name if self.killed_by else f"exit status {self.status}"

    @property
    def complaint(self) -> str:
        """The first line of the log, or how the tool ended if it said nothing."""
        return self.log.strip().partition("\n")[0] or self.ending


class _Launch(NamedTuple):
    command: Sequence[str]
    environment: Mapping[str, str]
    folder: str


def run(
    command: Sequence[str], given: bytes = b"", seconds: float = 60, environment: Mapping[str, str] | None = None
) -> Finished:
    """`seconds` counts CPU time and sleep but not waiting for a core, so a busy machine causes no false hang."""
    try:
        # Whatever files its flags make a tool write, none can be the user's.
        with tempfile.TemporaryDirectory(prefix="foldfuzz-tool-", ignore_cleanup_errors=True) as folder:
            return _run(_Launch(command, environment or {}, folder), given, seconds)
    except OSError as error:
        if error.errno not in _NO_ROOM:
            raise
        folder = tempfile.gettempdir()
        raise ToolError(
            f"no room in {folder} ({error.strerror}); free some, or set TMPDIR to another folder"
        ) from error


def _run(launch: _Launch, given: bytes, seconds: float) -> Finished:
    with tempfile.TemporaryFile() as stdin, tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as log:
        stdin.write(given)
        stdin.seek(0)
        # The pipe closes when the tool ends, which wakes us at once.
        ended, held = os.pipe()
        try:
            tool = _start(launch, stdin, out, log, held)
            try:
                exceeded = _watch(tool, ended, seconds, (out, log))
                if exceeded:
                    _signal(tool, signal.SIGABRT)
                    _wait_for_trace(tool, ended, log)
            finally:
                _signal(tool, signal.SIGKILL)
                tool.wait()
        finally:
            os.close(ended)
        out.seek(0)
        log.seek(max(log.seek(0, os.SEEK_END) - _LOG_LIMIT, 0))
        output = b"" if exceeded is Limit.OUTPUT else out.read(OUTPUT_LIMIT)
        finished = Finished(tool.returncode, output, log.read().decode(errors="replace"), exceeded)
        if not finished.ok:
            _require_room(finished, out)
        return finished


def _require_room(finished: Finished, out: IO[bytes]) -> None:
    """LLVM aborts when it cannot write its output, and there may not even be room for it to say so."""
    os.pwrite(out.fileno(), bytes(_ROOM_TO_SPARE), os.fstat(out.fileno()).st_size)
    # A wrapper's own files may be gone by now, and with them the lack of room.
    for number in _NO_ROOM:
        if f": {os.strerror(number)}\n" in finished.log:
            raise OSError(number, os.strerror(number))


def _start(launch: _Launch, stdin: IO[bytes], out: IO[bytes], log: IO[bytes], held: int) -> subprocess.Popen[bytes]:
    command, environment, folder = launch
    # A relative PATH gives a relative program, which must not be looked for in the tool's folder.
    program = os.path.abspath(command[0]) if os.sep in command[0] else command[0]
    resource.setrlimit(resource.RLIMIT_CORE, (0, resource.getrlimit(resource.RLIMIT_CORE)[1]))
    try:
        # A group can be signalled whole. A session would too, but Linux schedules those apart, past any `nice`.
        return subprocess.Popen(
            [program, *command[1:]], stdin=stdin, stdout=out, stderr=log, pass_fds=[held], cwd=folder,
            env={**os.environ, **_ENVIRONMENT, **environment}, process_group=0,
        )  # fmt: skip
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from error
    finally:
        os.close(held)


def _signal(tool: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(tool.pid, number)


def _watch(tool: subprocess.Popen[bytes], ended: int, seconds: float, files: Sequence[IO[bytes]]) -> Limit | None:
    """Wait until the tool ends or passes a limit."""
    asleep, pipe_closed = 0.0, False
    while True:
        if pipe_closed:
            with suppress(subprocess.TimeoutExpired):
                tool.wait(_POLL_SECONDS)
        elif select.select([ended], [], [], _POLL_SECONDS)[0]:
            pipe_closed = True
            continue
        if tool.poll() is not None:
            return None
        cpu, memory, running = _usage(tool.pid)
        if not running:
            asleep += _POLL_SECONDS
        if any(os.fstat(file.fileno()).st_size > OUTPUT_LIMIT for file in files):
            return Limit.OUTPUT
        if memory > MEMORY_LIMIT:
            return Limit.MEMORY
        if cpu + asleep > seconds:
            return Limit.TIME


def _wait_for_trace(tool: subprocess.Popen[bytes], ended: int, log: IO[bytes]) -> None:
    """Older releases print their stack and then go on with the endless loop, so a trace may end in silence."""
    deadline = time.monotonic() + _TRACE_SECONDS
    size, cpu_at_last_output = os.fstat(log.fileno()).st_size, math.inf
    while time.monotonic() < deadline and not select.select([ended], [], [], _TRACE_POLL_SECONDS)[0]:
        cpu, _, _ = _usage(tool.pid)
        if (grown := os.fstat(log.fileno()).st_size) > size:
            size, cpu_at_last_output = grown, cpu
        elif cpu > cpu_at_last_output + _SILENT_CPU_SECONDS:
            return


def _usage(pid: int) -> tuple[float, int, bool]:
    """The CPU seconds and private memory of a tool and its children, and whether any of them wants to run."""
    cpu, memory, running = 0.0, 0, False
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        # Finding children reads all of /proc. Only a wrapper has any, and it sleeps while they work.
        children = root.children(recursive=True) if root.status() in _NOT_RUNNING else []
        for process in (root, *children):
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                used = process.memory_info()
                memory += used.rss - getattr(used, "shared", 0)
                running |= process.status() not in _NOT_RUNNING
    return cpu, memory, running
