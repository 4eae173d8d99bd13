"""Greedy descent: take the lightest candidate that still fails, until none does.

A large function has too many candidates to weigh them all after each success, so it is swept from end to start.
"""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import cycle, islice

from oracles.cpu_time import cpu_seconds
from oracles.failure import Failure
from reference.ir import edit
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.syntax.dialect import Dialect, features_of
from triage.reduce.hints import Hints
from triage.reduce.weight import Weight, weight

# A step proposes candidates. They need not be valid or smaller, since the reducer checks both.
Step = Callable[[Function, Hints], Iterable[Function]]
# A test gives the failure of the first candidate that fails in the same way.
Test = Callable[[Sequence[Function], Hints], Failure | None]

# A tool that hangs in its sleep uses no CPU, so there is a limit on the wall clock too.
_WALL_FACTOR = 10
# A function of more instructions than this is swept, this many candidates at a time.
_LARGE, _CANDIDATES_AT_A_TIME = 10, 12


def together(*steps: Step) -> Step:
    return lambda function, hints: (candidate for step in steps for candidate in step(function, hints))


class Reducer:
    """It never asks about a function twice, and gives what it has after `seconds` of CPU, whatever the load."""

    def __init__(self, test: Test, dialect: Dialect, seconds: float) -> None:
        self._test, self._dialect = test, dialect
        self._cpu_end = cpu_seconds() + seconds
        self._wall_end = time.monotonic() + _WALL_FACTOR * seconds
        self._passed: set[Function] = set()

    def reduce(self, failure: Failure, chosen: Sequence[Step]) -> Failure:
        """The steps take turns, until each has had one since the last success."""
        idle = 0
        for step in cycle(chosen):
            if idle == len(chosen):
                break
            before = failure
            failure = self._sweep(failure, step)
            while not _is_large(failure) and self._has_time() and (lighter := self._try(failure, step)):
                failure = lighter
            # A sweep may leave what a later success of its own has made possible.
            idle = idle + 1 if failure is before else int(not _is_large(failure))
        return failure

    def _has_time(self) -> bool:
        return cpu_seconds() < self._cpu_end and time.monotonic() < self._wall_end

    def _sweep(self, failure: Failure, step: Step) -> Failure:
        """Goes once through the step's candidates, and after a success goes on from the same place."""
        place = 0
        while _is_large(failure) and self._has_time():
            hints = Hints(failure)
            found = self._first_from(place, step(failure.function, hints), failure.function, hints)
            if not found:
                break
            place, failure = found
        return failure

    def _first_from(
        self, start: int, candidates: Iterable[Function], function: Function, hints: Hints
    ) -> tuple[int, Failure] | None:
        limit = weight(function)
        numbered = islice(enumerate(candidates), start, None)
        usable = ((lighter, place) for place, each in numbered for lighter, _ in self._lighter([each], limit))
        while self._has_time() and (places := dict(islice(usable, _CANDIDATES_AT_A_TIME))):
            if found := self._ask(list(places), hints):
                return places[found.function], found
        return None

    def _try(self, failure: Failure, step: Step) -> Failure | None:
        hints = Hints(failure)
        weights = dict(self._lighter(step(failure.function, hints), weight(failure.function)))
        return self._ask(sorted(weights, key=weights.__getitem__), hints)

    def _ask(self, candidates: list[Function], hints: Hints) -> Failure | None:
        found = self._test(candidates, hints) if candidates else None
        passed = candidates[: candidates.index(found.function)] if found else candidates
        self._passed.update(passed)
        return found

    def _lighter(self, candidates: Iterable[Function], limit: Weight) -> Iterator[tuple[Function, Weight]]:
        for candidate in map(cleaned, candidates):
            if candidate in self._passed:
                continue
            own = weight(candidate)
            if own < limit and is_valid(candidate) and features_of(candidate) <= self._dialect:
                yield candidate, own


def _is_large(failure: Failure) -> bool:
    return failure.function.size > _LARGE


def cleaned(function: Function) -> Function:
    if len(function.blocks) > 1:
        function = edit.remove_dead_blocks(function)
    function = edit.remove_dead_code(function)
    # Where a value is only passed, the arguments before it decide whether it goes in a register.
    return edit.remove_unused_params(function) if function.size else function
