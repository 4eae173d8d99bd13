"""Check a user's files on every core, and say how far that has got."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from fuzz.check import Checked, Request, check, store
from fuzz.commands.ir_files import located
from fuzz.commands.verdicts import counted
from fuzz.result import Result
from oracles.errors import ToolError
from oracles.modules.source import read_text, source_of
from reference.errors import InvalidIR
from triage.commands.entry import interrupts_held
from triage.output.terminal import tell
from triage.store.database import Database


class _File(NamedTuple):
    path: Path
    # A worker has no standard input, and could not open a pipe such as /dev/fd/63, so those are read beforehand.
    text: str | None

    def checked(self, requests: Sequence[Request]) -> Checked:
        """There is a request for each toolchain. The newest reads bitcode, since it can read the most."""
        try:
            text = read_text(self.path, _newest(requests)) if self.text is None else self.text
            sources = [source_of(text, request.toolchain) for request in requests]
        except InvalidIR as error:
            return Checked([], [], error)
        each = list(map(check, sources, requests))
        results = [result for checked in each for result in checked.results]
        warnings = dict.fromkeys(warning for checked in each for warning in checked.warnings)
        return Checked(results, list(warnings), next((checked.error for checked in each if checked.error), None))


def _newest(requests: Sequence[Request]) -> str:
    return max((request.toolchain for request in requests), key=lambda toolchain: toolchain.major).name


def check_files(
    paths: Sequence[Path], requests: Sequence[Request], jobs: int | None, database: Database | None
) -> tuple[list[Result], list[Path]]:
    """The results in the order of the files, and the files that are not IR. One of those does not stop the others."""
    jobs = min(jobs or len(os.sched_getaffinity(0)), len(paths))
    files = [_file(path, requests, in_this_process=jobs == 1) for path in paths]
    by_place: dict[int, list[Result]] = {}
    bad_files = []
    with closing(_in_any_order(files, requests, jobs)) as finished:
        for place, checked in finished:
            path = paths[place]
            by_place[place] = [result._replace(file=str(path)) for result in checked.results]
            for warning in checked.warnings:
                tell(f"{path}: {warning}")
            if checked.error:
                bad_files.append(path)
                tell(f"error: {located(path, checked.error)}")
            elif len(paths) > 1:
                tell(f"[{len(by_place)}/{len(paths)}] {path}: {counted(checked.results)}")
            if database:
                _store(database, checked.results)
    return [result for place in sorted(by_place) for result in by_place[place]], bad_files


def _file(path: Path, requests: Sequence[Request], *, in_this_process: bool) -> _File:
    if str(path) != "-":
        path.stat()  # A name that is mistyped should not wait for its turn.
    if in_this_process or (path.is_file() and not path.is_relative_to("/dev")):
        return _File(path, None)
    try:
        return _File(path, read_text(path, _newest(requests)))
    except InvalidIR as error:
        raise ToolError(located(path, error)) from error


def _store(database: Database, results: Sequence[Result]) -> None:
    for failure in (failure for result in results for failure in result.failures):
        if news := store(database, failure):
            tell(news)


def _in_any_order(
    files: Sequence[_File], requests: Sequence[Request], jobs: int
) -> Generator[tuple[int, Checked], None, None]:
    if jobs == 1:
        yield from enumerate(file.checked(requests) for file in files)
        return
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker) as pool:
        try:
            with interrupts_held():
                places = {pool.submit(file.checked, requests): place for place, file in enumerate(files)}
            for future in as_completed(places):
                yield places[future], future.result()
        except BrokenProcessPool as error:
            raise ToolError("a worker process died; give --jobs 1 to see on which file") from error
        except BaseException:
            for worker in multiprocessing.active_children():
                _kill_with_tools(worker.pid)
            raise


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command decides when all stop.
    # Once one worker is dead, the pool terminates the others.
    signal.signal(signal.SIGTERM, lambda *_: _kill_with_tools(os.getpid()))
    threading.Thread(target=_end_with_the_command, daemon=True).start()


def _end_with_the_command() -> None:
    if command := multiprocessing.parent_process():
        command.join()
        _kill_with_tools(os.getpid())


def _kill_with_tools(pid: int | None) -> None:
    """Each tool has a process group of its own, so no signal to the worker reaches it."""
    with suppress(psutil.Error):
        worker = psutil.Process(pid)
        if pid != os.getpid():
            worker.suspend()  # Otherwise it would start the next tool.
        for each in (*worker.children(recursive=True), worker):
            with suppress(psutil.Error):
                each.kill()
