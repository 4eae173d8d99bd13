"""Greedy descent: take the lightest candidate that still fails, until none does."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from oracles.cpu_time import cpu_seconds
from oracles.verdict import Verdict
from reference.ir import edit
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.syntax.dialect import Dialect, features_of
from triage.reduce import steps
from triage.reduce.hints import Hints
from triage.reduce.types import plainer_types
from triage.reduce.weight import weight


class Failing(NamedTuple):
    function: Function
    verdict: Verdict


Step = Callable[[Function, Hints], Iterable[Function]]
# Gives the first candidate that fails in the same way.
Oracle = Callable[[Sequence[Function], Hints], Failing | None]

# A tool that hangs in its sleep uses no CPU.
_WALL_FACTOR = 10

STRUCTURE: tuple[Step, ...] = (steps.less_code, steps.fewer_flags_and_attributes)
EVERYTHING = (*STRUCTURE, plainer_types, steps.plainer_operations, steps.free_operands, steps.plainer_constants)


class Reducer:
    """It never asks about a function twice, and gives what it has after `seconds` of CPU, whatever the load."""

    def __init__(self, oracle: Oracle, dialect: Dialect, seconds: float) -> None:
        self._oracle, self._dialect = oracle, dialect
        self._cpu_end, self._wall_end = cpu_seconds() + seconds, time.monotonic() + _WALL_FACTOR * seconds
        self._passed: set[Function] = set()

    def reduce(self, failing: Failing, kinds: Sequence[Step]) -> Failing:
        improved = True
        while improved:
            improved = False
            for kind in kinds:
                while self._has_time() and (lighter := self._try(failing, kind)):
                    failing, improved = lighter, True
        return failing

    def _has_time(self) -> bool:
        return cpu_seconds() < self._cpu_end and time.monotonic() < self._wall_end

    def _try(self, failing: Failing, kind: Step) -> Failing | None:
        hints = Hints(*failing)
        weights = dict(self._lighter(kind(failing.function, hints), weight(failing.function)))
        candidates = sorted(weights, key=weights.__getitem__)
        found = self._oracle(candidates, hints) if candidates else None
        self._passed.update(candidates[: candidates.index(found.function)] if found else candidates)
        return found

    def _lighter(
        self, candidates: Iterable[Function], limit: tuple[int, ...]
    ) -> Iterator[tuple[Function, tuple[int, ...]]]:
        for candidate in map(_cleaned, candidates):
            usable = candidate not in self._passed and (own := weight(candidate)) < limit
            if usable and is_valid(candidate) and features_of(candidate) <= self._dialect:
                yield candidate, own


def _cleaned(function: Function) -> Function:
    if len(function.blocks) > 1:
        function = edit.remove_dead_blocks(function)
    return edit.remove_unused_params(edit.remove_dead_code(function))
