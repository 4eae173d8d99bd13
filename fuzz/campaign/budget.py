"""How much of its time, its CPU and its cases a run has used."""

import time
from collections.abc import Callable

from fuzz.campaign.request import Limits


class Budget:
    """`own_cpu` gives the CPU seconds of the coordinator. Those of the workers are added as they answer."""

    def __init__(
        self,
        limits: Limits,
        clock: Callable[[], float] = time.monotonic,
        own_cpu: Callable[[], float] = time.process_time,
    ) -> None:
        self.limits, self._clock, self._own_cpu = limits, clock, own_cpu
        self._started, self._own_cpu_before = clock(), own_cpu()
        self._cpu_ran_out: float | None = None
        self.workers_cpu = 0.0
        # Those that jobs have tried, and those that the jobs in hand may yet try.
        self.cases_taken = 0

    @property
    def elapsed(self) -> float:
        return self._clock() - self._started

    @property
    def cpu_seconds(self) -> float:
        return self.workers_cpu + self._own_cpu() - self._own_cpu_before

    @property
    def cases_left(self) -> int | None:
        return None if self.limits.cases is None else self.limits.cases - self.cases_taken

    @property
    def share_used(self) -> float:
        """Of the time or of the CPU, whichever is nearer to its end."""
        pairs = ((self.elapsed, self.limits.seconds), (self.cpu_seconds, self.limits.cpu_seconds))
        return max((used / limit if limit else 1 for used, limit in pairs if limit is not None), default=0)

    @property
    def cpu_overrun(self) -> float:
        """The CPU beyond the limit, as a share of that. It is negative until then."""
        return self.cpu_seconds / self.limits.cpu_seconds - 1 if self.limits.cpu_seconds else -1

    @property
    def overtime(self) -> float:
        """The seconds since the time or the CPU ran out. It is negative until then."""
        if self._cpu_ran_out is None and (self.cpu_overrun >= 0 or self.limits.cpu_seconds == 0):
            self._cpu_ran_out = self.elapsed
        ends = [end for end in (self.limits.seconds, self._cpu_ran_out) if end is not None]
        return self.elapsed - min(ends) if ends else -1
