"""Turn off one function of LLVM, and see whether a fault goes with it."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import lru_cache

from oracles.failure import Failure
from oracles.llvm.coverage.image import NoCoverage
from oracles.llvm.coverage.watch import Editing
from oracles.registry import examine
from oracles.setup import CONCRETE, Setup
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from triage.locate.spectra import image_for

# `xor eax, eax; xor edx, edx; ret`, which is what a fold returns that finds no match.
_RETURN_NULL = bytes.fromhex("31c0 31d2 c3")


class Effect(Enum):
    CURES = auto()
    NONE = auto()
    # LLVM broke down without the function, as it does without most that are not folds.
    UNCLEAR = auto()


def has_gone(fault: Verdict, later: Verdict) -> bool:
    """An unknown verdict shows that a crash has gone, if the tool finished, but never that a wrong result has."""
    if fault.kind is Kind.MISSED_FOLD:
        return not later.is_fault
    return later.passed or (fault.is_breakdown and (later.not_run or later.unreadable_output))


@lru_cache(maxsize=4096)
def entries_of(setup: Setup, symbol: str) -> frozenset[int]:
    """Where a function and its clones begin, if this build has it and can be traced."""
    with suppress(NoCoverage):
        image = image_for(setup)
        # A part that the compiler split off as cold is jumped to, and not called.
        called = (each for each in image.clones_of(symbol) if ".cold" not in image.symbol(each))
        return frozenset(int(image.starts[each]) for each in called if image.sizes[each] >= len(_RETURN_NULL))
    return frozenset()


def disabling(setup: Setup, entries: Collection[int]) -> Editing:
    return Editing(setup.toolchain, setup.program, dict.fromkeys(entries, _RETURN_NULL))


def effects_of_disabling(entries: Collection[int], failures: Sequence[Failure]) -> Iterator[Effect]:
    """The failures have one setup, and `entries` are the addresses at which the function and its clones begin."""
    setup = failures[0].setup
    inputs = {each.function: each.verdict.failing_input for each in failures}
    functions = [each.function for each in failures]
    options = CONCRETE.impatient_for(failures[0].verdict)._replace(hint=inputs.get, watch=disabling(setup, entries))
    verdicts = examine(setup, functions, options)
    for failure, verdict in zip(failures, verdicts, strict=True):
        if has_gone(failure.verdict, verdict):
            yield Effect.CURES
        elif (verdict.kind, verdict.symptom) == (failure.verdict.kind, failure.verdict.symptom):
            yield Effect.NONE
        else:
            yield Effect.UNCLEAR
