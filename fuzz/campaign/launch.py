"""`fuzz run`: set a campaign up, and end it on a signal."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fuzz.campaign import progress
from fuzz.campaign.coordinator import Coordinator
from fuzz.campaign.plan import Plan
from fuzz.campaign.statistics import Statistics
from fuzz.campaign.workers.dask import cluster_workers
from fuzz.campaign.workers.local import local_workers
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


def run_campaign(plan: Plan, path: Path, jobs: int, scheduler: str | None, command: str) -> Statistics:
    statistics = Statistics(plan)
    with _stopped_by_signals() as stop, opened(path, create=True, stop=stop) as database, progress.shown() as shown:
        versions = ", ".join(toolchain.version for toolchain in plan.toolchains)
        shown.say(f"fuzzing LLVM {versions} on {', '.join(plan.targets)} with seed {plan.seed}, into {path}")
        for warning in plan.warnings():
            shown.say(warning)
        with cluster_workers(scheduler, shown.say) if scheduler else local_workers(jobs) as workers:
            Coordinator(plan, database, workers, shown, statistics).run(command, stop)
    return statistics
