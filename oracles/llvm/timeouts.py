"""How long to wait for a batch. Stopping one too soon costs a second try, and never changes a verdict."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

from oracles.cpu_time import cpu_seconds
from oracles.llvm import process

_SLACK_SECONDS, _MARGIN = 0.15, 2.5
# The seconds that a unit of work is taken to need until a command has been timed.
_FIRST_RATE = 0.4
# A batch that timed out may have met a debug build and no hang, so the next one gets longer.
_GROWTH_AFTER_A_TIMEOUT = 1.2
# Less work than this says more about starting the tool than about its speed.
_LEAST_WORK_TO_LEARN_FROM = 0.1


class BatchTimeouts:
    """Learns the speed of each command from the batches that it runs."""

    def __init__(self) -> None:
        self._start_up_seconds: dict[str, float] = {}
        self._rates: dict[tuple[str, ...], float] = {}

    def run(
        self, command: tuple[str, ...], text: bytes, work: float, environment: Mapping[str, str] | None = None
    ) -> process.Finished:
        """`work` is the seconds that a slow release build would need for the batch."""
        start_up = self._start_up(command[0])
        rate = self._rates.get(command, _FIRST_RATE)
        before = cpu_seconds()
        finished = process.run(command, text, _SLACK_SECONDS + _MARGIN * (start_up + rate * work), environment)
        if finished.exceeded is process.Limit.TIME:
            self._rates[command] = rate * _GROWTH_AFTER_A_TIMEOUT
        elif finished.ok and work > _LEAST_WORK_TO_LEARN_FROM:
            working_seconds = max(cpu_seconds() - before - start_up, 0)
            self._rates[command] = (rate + working_seconds / work) / 2
        return finished

    def _start_up(self, tool: str) -> float:
        if tool not in self._start_up_seconds:
            before = cpu_seconds()
            process.run([tool, "--version"])
            self._start_up_seconds[tool] = cpu_seconds() - before
        return self._start_up_seconds[tool]


_IN_USE: ContextVar[BatchTimeouts | None] = ContextVar("timeouts", default=None)


@contextmanager
def using(timeouts: BatchTimeouts) -> Iterator[None]:
    """Let all batches inside the block learn together. A worker keeps one object for all of its tasks."""
    token = _IN_USE.set(timeouts)
    try:
        yield
    finally:
        _IN_USE.reset(token)


def current() -> BatchTimeouts:
    """The timeouts in use, or new ones outside `using`."""
    return _IN_USE.get() or BatchTimeouts()
