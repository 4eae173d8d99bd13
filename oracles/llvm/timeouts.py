"""How long to wait for a batch. Stopping one too soon costs a second try, and never a verdict."""

from collections.abc import Sequence
from functools import lru_cache

from oracles.cpu_time import cpu_seconds
from oracles.llvm import process

_SLACK_SECONDS, _MARGIN = 0.15, 2.5
# Less work than this says more about starting the tool than about its speed.
_TELLING_WORK = 0.1


class Pace:
    """One command's speed, as it is learnt. `work` is in seconds that a slow release build would need."""

    def __init__(self, starting: float) -> None:
        self._starting, self._rate = starting, 0.4

    def run(self, command: Sequence[str], text: bytes, work: float) -> process.Finished:
        before = cpu_seconds()
        finished = process.run(command, text, _SLACK_SECONDS + _MARGIN * (self._starting + self._rate * work))
        if finished.exceeded == "time":
            self._rate *= 1.2  # It may be a debug build, and no hang.
        elif finished.ok and work > _TELLING_WORK:
            self._rate = (self._rate + max(cpu_seconds() - before - self._starting, 0) / work) / 2
        return finished


@lru_cache(maxsize=1024)
def pace_of(command: tuple[str, ...]) -> Pace:
    return Pace(_starting(command[0]))


@lru_cache(maxsize=64)
def _starting(tool: str) -> float:
    before = cpu_seconds()
    process.run([tool, "--version"])
    return cpu_seconds() - before
