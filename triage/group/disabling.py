"""Turn off one function of LLVM, and see whether a fault goes with it."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from enum import Enum, auto

import numpy as np

from oracles.failure import Failure
from oracles.llvm.coverage.image import Image
from oracles.llvm.coverage.tracer import BYTES_TO_DISABLE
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


def entries_of(image: Image, functions: Iterable[int]) -> frozenset[int]:
    """A part that the compiler split off as cold is jumped to, and not called."""
    called = (each for each in functions if ".cold" not in image.symbol(each))
    return frozenset(int(image.starts[each]) for each in called if image.sizes[each] >= BYTES_TO_DISABLE)


def effects_of_disabling(entries: Collection[int], failures: Sequence[Failure]) -> Iterator[Effect]:
    """The failures have one setup, and `entries` are the addresses at which the function and its clones begin."""
    setup = failures[0].setup
    disabling = Disabling(setup.toolchain, setup.program, np.array(sorted(entries), np.uint32))
    inputs = {each.function: each.verdict.failing_input for each in failures}
    functions = [each.function for each in failures]
    options = CONCRETE.impatient_for(failures[0].verdict)._replace(hint=inputs.get, watch=disabling)
    verdicts = examine(setup, functions, options)
    for failure, verdict in zip(failures, verdicts, strict=True):
        if has_gone(failure.verdict, verdict):
            yield Effect.CURES
        elif (verdict.kind, verdict.symptom) == (failure.verdict.kind, failure.verdict.symptom):
            yield Effect.NONE
        else:
            yield Effect.UNCLEAR
