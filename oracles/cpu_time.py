"""CPU time by stage, tools included."""

import resource
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

_seconds: defaultdict[str, float] = defaultdict(float)
_open: list[tuple[str, bool]] = []


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@contextmanager
def stage(name: str, *, whole: bool = False) -> Iterator[None]:
    """Time in a stage within another counts for the inner one alone, unless the outer one is `whole`."""
    if _open and _open[-1][1]:
        yield
        return
    _open.append((name, whole))
    start = cpu_seconds()
    try:
        yield
    finally:
        spent = cpu_seconds() - start
        _seconds[_open.pop()[0]] += spent
        if _open:
            _seconds[_open[-1][0]] -= spent


def collect() -> dict[str, float]:
    """The times since the last call."""
    seconds = dict(_seconds)
    _seconds.clear()
    return seconds
