"""CPU time by stage, including the time of the tools that a stage runs."""

import resource
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import StrEnum


class Stage(StrEnum):
    """The values are the keys of `cpu_by_stage` in a run's summary."""

    GENERATION = "generation"
    PRINT_AND_PARSE = "print and parse"
    REFERENCE_OPTIMIZER = "reference optimizer"
    OPT = "opt"
    REFINEMENT = "refinement"
    LLC = "llc"
    LLC_FOR_CALLERS = "llc for callers"
    LINK = "link"
    EVALUATION = "evaluation"
    EMULATION = "emulation"
    COVERAGE = "coverage"
    MUTANTS = "mutants"
    TRIAGE = "triage"
    FOLLOW_UP = "follow-up"
    OTHER = "other"


@dataclass
class _Clock:
    seconds: defaultdict[Stage, float] = field(default_factory=lambda: defaultdict(float))
    open_stages: list[Stage] = field(default_factory=list)


_CLOCK: ContextVar[_Clock | None] = ContextVar("clock", default=None)


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


@contextmanager
def measured() -> Iterator[dict[Stage, float]]:
    """Time the stages inside the block. The dictionary is complete when the block ends."""
    clock, seconds = _Clock(), dict[Stage, float]()
    token = _CLOCK.set(clock)
    try:
        with stage(Stage.OTHER):
            yield seconds
    finally:
        _CLOCK.reset(token)
        seconds.update(clock.seconds)


@contextmanager
def stage(name: Stage) -> Iterator[None]:
    """Count the block's time for this stage and not for the one around it. Outside `measured` it does nothing.

    Triage, follow-up and mutants keep the time of all stages inside them, since each has its share as a whole.
    """
    clock = _CLOCK.get()
    if clock is None or not {Stage.TRIAGE, Stage.FOLLOW_UP, Stage.MUTANTS}.isdisjoint(clock.open_stages):
        yield
        return
    clock.open_stages.append(name)
    start = cpu_seconds()
    try:
        yield
    finally:
        spent = cpu_seconds() - start
        clock.open_stages.pop()
        clock.seconds[name] += spent
        if clock.open_stages:
            clock.seconds[clock.open_stages[-1]] -= spent
