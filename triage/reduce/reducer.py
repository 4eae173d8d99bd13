"""Greedy descent: take the lightest candidate that still fails, until none does."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence

from oracles.cpu_time import cpu_seconds
from oracles.failure import Failure
from reference.ir import edit
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.syntax.dialect import Dialect, features_of
from triage.reduce import steps
from triage.reduce.hints import Hints
from triage.reduce.types import plainer_types
from triage.reduce.weight import Weight, weight

# A step proposes candidates. They need not be valid or smaller, since the reducer checks both.
Step = Callable[[Function, Hints], Iterable[Function]]
# A test gives the failure of the first candidate that fails in the same way.
Test = Callable[[Sequence[Function], Hints], Failure | None]

# A tool that hangs in its sleep uses no CPU, so there is a limit on the wall clock too.
_WALL_FACTOR = 10

STRUCTURE: tuple[Step, ...] = (steps.less_code, steps.fewer_flags_and_attributes)
EVERYTHING = (*STRUCTURE, plainer_types, steps.plainer_operations, steps.free_operands, steps.plainer_constants)


class Reducer:
    """It never asks about a function twice, and gives what it has after `seconds` of CPU, whatever the load."""

    def __init__(self, test: Test, dialect: Dialect, seconds: float) -> None:
        self._test, self._dialect = test, dialect
        self._cpu_end = cpu_seconds() + seconds
        self._wall_end = time.monotonic() + _WALL_FACTOR * seconds
        self._passed: set[Function] = set()

    def reduce(self, failure: Failure, chosen: Sequence[Step]) -> Failure:
        improved = True
        while improved:
            improved = False
            for step in chosen:
                while self._has_time() and (lighter := self._try(failure, step)):
                    failure, improved = lighter, True
        return failure

    def _has_time(self) -> bool:
        return cpu_seconds() < self._cpu_end and time.monotonic() < self._wall_end

    def _try(self, failure: Failure, step: Step) -> Failure | None:
        hints = Hints(failure)
        weights = dict(self._lighter(step(failure.function, hints), weight(failure.function)))
        candidates = sorted(weights, key=weights.__getitem__)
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


def cleaned(function: Function) -> Function:
    if len(function.blocks) > 1:
        function = edit.remove_dead_blocks(function)
    return edit.remove_unused_params(edit.remove_dead_code(function))
