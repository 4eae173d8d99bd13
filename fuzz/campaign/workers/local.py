"""Worker processes on this machine. One that dies, hangs or uses too much memory is replaced."""

import multiprocessing
import os
import signal
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait

import psutil

from fuzz.campaign.tasks import Answer, Broken, Task, perform
from fuzz.campaign.workers.scratch import scratch_folder
from oracles.cpu_time import Stage, cpu_seconds
from oracles.llvm.fetch import Fetching, allowed
from oracles.llvm.timeouts import BatchTimeouts
from triage.commands.entry import collect_garbage_rarely, interrupts_held

# Z3 and the emulators run inside the worker, so these are their limits too.
MEMORY_LIMIT, _RETIRE_ABOVE = 1000 << 20, 600 << 20
# A task may wait this many times its CPU limit for tools and for a core.
_WALL_FACTOR = 20


def _kill_tools(process: psutil.Process) -> None:
    """Each tool has a process group of its own, so no signal to the worker reaches it."""
    with suppress(psutil.Error):
        for tool in process.children(recursive=True):
            with suppress(psutil.Error):
                tool.kill()


def _serve(connection: Connection, scratch: str, fetching: Fetching) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: None)  # The coordinator decides when all stop.
    tempfile.tempdir = scratch
    threading.Thread(target=_end_with_coordinator, daemon=True).start()
    collect_garbage_rarely()
    batch_timeouts, counted = BatchTimeouts(), 0.0
    with suppress(EOFError, ConnectionError):
        while True:
            answer = perform(connection.recv(), batch_timeouts, fetching)
            # Starting this process and passing messages cost CPU too.
            answer.stages[Stage.OTHER] += cpu_seconds() - counted - answer.cpu_seconds
            counted += answer.cpu_seconds
            connection.send(answer)


def _end_with_coordinator() -> None:
    if coordinator := multiprocessing.parent_process():
        coordinator.join()
        _kill_tools(psutil.Process())
        os._exit(1)


class _Worker:
    def __init__(self, scratch: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self.process = context.Process(target=_serve, args=(theirs, scratch, allowed()), daemon=True)
        # Starting this helper lets interrupts through again, so it comes first.
        resource_tracker.ensure_running()
        with interrupts_held():
            self.process.start()
        theirs.close()
        self.usage = psutil.Process(self.process.pid)
        self.task: Task | None = None
        self._since = (0.0, 0.0)

    def give(self, task: Task) -> None:
        self.task = task
        with suppress(ConnectionError, psutil.Error):  # `collect` will find it dead.
            self._since = (time.monotonic(), sum(self.usage.cpu_times()[:2]))
            self.connection.send(task)

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(self.usage.memory_info().rss)
        return 0

    def cpu_of_task(self) -> float:
        with suppress(psutil.Error):
            return float(sum(self.usage.cpu_times()[:2]) - self._since[1])
        return 0

    def excess(self, task: Task) -> str:
        """Which limit the worker has passed, if any."""
        if self.cpu_of_task() > task.cpu_limit or time.monotonic() - self._since[0] > _WALL_FACTOR * task.cpu_limit:
            return "the worker did not finish"
        return "the worker ran out of memory" if self.memory() > MEMORY_LIMIT else ""

    def stop(self) -> None:
        with suppress(psutil.Error):
            self.usage.suspend()  # Otherwise it would start the next tool.
        _kill_tools(self.usage)
        self.process.kill()
        self.process.join()
        self.connection.close()


class Pool:
    def __init__(self, jobs: int, scratch: str) -> None:
        self.capacity, self._scratch = jobs, scratch
        self._workers: list[_Worker] = []

    def submit(self, task: Task) -> None:
        worker = next((each for each in self._workers if each.task is None), None)
        if not worker:
            worker = _Worker(self._scratch)
            self._workers.append(worker)
        worker.give(task)

    def collect(self, seconds: float) -> list[tuple[Task, Answer]]:
        busy = [(worker, worker.task) for worker in self._workers if worker.task is not None]
        ready = wait([worker.connection for worker, _ in busy], seconds)
        done = []
        for worker, task in busy:
            if worker.connection in ready:
                done.append((task, self._receive(worker)))
            elif excess := worker.excess(task):
                done.append((task, Answer(Broken(excess), {Stage.OTHER: worker.cpu_of_task()})))
                self._dismiss(worker)
        return done

    def _receive(self, worker: _Worker) -> Answer:
        try:
            answer: Answer = worker.connection.recv()
        except (EOFError, OSError):
            self._dismiss(worker)
            return Answer(Broken(f"the worker died with status {worker.process.exitcode}"), {})
        worker.task = None
        if worker.memory() > _RETIRE_ABOVE:
            self._dismiss(worker)
        return answer

    def _dismiss(self, worker: _Worker) -> None:
        self._workers.remove(worker)
        worker.stop()

    def close(self) -> None:
        for worker in list(self._workers):
            self._dismiss(worker)


@contextmanager
def local_workers(jobs: int) -> Iterator[Pool]:
    with scratch_folder() as scratch:
        pool = Pool(jobs, scratch)
        try:
            yield pool
        finally:
            pool.close()
