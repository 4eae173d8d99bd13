"""Turn off one function of LLVM, and see whether a fault goes with it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from oracles.failure import Failure
from oracles.llvm.coverage.watch import Disabling
from oracles.registry import examine
from oracles.setup import CONCRETE
from oracles.verdict import Verdict


class Effect(Enum):
    CURES = auto()
    NONE = auto()
    # LLVM broke down without the function, as it does without most that are not folds.
    UNCLEAR = auto()


def has_gone(fault: Verdict, later: Verdict) -> bool:
    """An unknown verdict shows that a crash has gone, if the tool finished, but never that a wrong result has."""
    return later.passed or (fault.is_breakdown and (later.not_run or later.unreadable_output))


def effects_of_disabling(entries: Collection[int], failures: Sequence[Failure]) -> Iterator[Effect]:
    """The failures have one setup, and `entries` are the addresses at which the function and its clones begin."""
    setup = failures[0].setup
    disabling = Disabling(setup.toolchain, setup.program, np.array(sorted(entries), np.uint32))
    inputs = {each.function: each.verdict.failing_input for each in failures}
    functions = [each.function for each in failures]
    verdicts = examine(replace(setup, watch=disabling), functions, CONCRETE._replace(hint=inputs.get))
    for failure, verdict in zip(failures, verdicts, strict=True):
        if has_gone(failure.verdict, verdict):
            yield Effect.CURES
        elif (verdict.kind, verdict.symptom) == (failure.verdict.kind, failure.verdict.symptom):
            yield Effect.NONE
        else:
            yield Effect.UNCLEAR
