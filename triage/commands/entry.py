"""Run either command as a process. Exit code 1 means that a fault was seen, so no error of ours may end with it."""

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import FrameType
from typing import NoReturn

# The allocations between two collections, and the collections between two of the next generation. With Python's own
# numbers for the last two, walking the caches took a tenth of a campaign's time.
_GC_THRESHOLDS = (50_000, 30, 100)


def collect_garbage_rarely() -> None:
    """IR is many small tuples with no cycles, which Python would otherwise walk after every 700 allocations."""
    gc.freeze()
    gc.set_threshold(*_GC_THRESHOLDS)


@contextmanager
def interrupts_held() -> Iterator[None]:
    """Ctrl-C waits until the block ends. A process that is started in it never gets one, even while it imports."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def run_as_process(module: str) -> None:
    """Run the `app` of a module. It is imported only here, so that Ctrl-C is quiet from the start."""
    try:
        _run(module)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(module: str) -> None:
    with interrupts_held():
        from triage.commands.options import ExitCode
        from triage.output.terminal import tell

        command = import_module(module).app
    collect_garbage_rarely()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    signal.signal(signal.SIGTERM, _unwind)
    try:
        try:
            command()
        finally:
            # Python would flush on exit, when it is too late to choose the exit code.
            print(end="", flush=True)
    except OSError as error:
        if not isinstance(error, BrokenPipeError):
            tell(f"error: {error}")
        # What could not be written is still buffered, and would fail again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        sys.exit(ExitCode.USAGE)
    except Exception:
        tell(f"{traceback.format_exc()}error: this is a fault of foldfuzz, and says nothing about LLVM")
        sys.exit(ExitCode.USAGE)


def _unwind(number: int, _: FrameType | None) -> NoReturn:
    """A tool has a process group of its own, so it is stopped only if the code that waits for it gets to clean up."""
    sys.exit(128 + number)
