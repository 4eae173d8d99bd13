"""Set a campaign up, and end it on a signal."""

import os
import shlex
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fuzz.campaign import progress
from fuzz.campaign.budget import Budget
from fuzz.campaign.coordinator import Coordinator
from fuzz.campaign.request import Request
from fuzz.campaign.routes import Routes
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.workers.dask import cluster_workers
from fuzz.campaign.workers.local import local_workers
from triage.output.terminal import printable
from triage.store.database import opened


@contextmanager
def _stopped_by_signals() -> Iterator[threading.Event]:
    stop = threading.Event()
    before = {number: signal.signal(number, lambda *_: stop.set()) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def run_campaign(
    request: Request, path: Path, jobs: int | None, scheduler: str | None, *, is_kept: bool = True
) -> Statistics:
    """A database that is not `is_kept` is not named to the user."""
    command = printable(shlex.join(["fuzz", *sys.argv[1:]]))
    jobs = jobs or len(os.sched_getaffinity(0))
    statistics = Statistics(request, Routes(request), Budget(request.limits))
    with _stopped_by_signals() as stop, opened(path, create=True, stop=stop) as database, progress.shown() as shown:
        versions = ", ".join(toolchain.version for toolchain in request.toolchains)
        into = f", into {path}" if is_kept else ""
        shown.say(f"fuzzing LLVM {versions} on {', '.join(statistics.routes.targets)} with seed {request.seed}{into}")
        for warning in statistics.routes.warnings():
            shown.say(warning)
        with cluster_workers(scheduler, shown.say) if scheduler else local_workers(jobs) as workers:
            Coordinator(database, workers, shown, statistics).run(command, stop)
    return statistics
