"""CPU time by stage, tools included."""

import resource
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

_seconds: defaultdict[str, float] = defaultdict(float)
_open: list[str] = []


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Time in a stage within another counts for the inner one alone."""
    _open.append(name)
    start = cpu_seconds()
    try:
        yield
    finally:
        spent = cpu_seconds() - start
        _seconds[_open.pop()] += spent
        if _open:
            _seconds[_open[-1]] -= spent


def collect() -> dict[str, float]:
    """The times since the last call."""
    seconds = dict(_seconds)
    _seconds.clear()
    return seconds
