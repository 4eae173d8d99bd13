"""Does a candidate fail as the case did? This is the reducer's oracle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from oracles.execution import IN_THE_CALL
from oracles.llvm.batch import refusal_of
from oracles.llvm.crash import NEVER_FINISHES
from oracles.llvm.setup import QUICK, REFERENCE, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.pipeline import Failure
from oracles.registry import examine, examine_one
from oracles.verdict import Verdict
from reference.ir.function import Function
from triage.reduce.hints import Hints
from triage.reduce.reducer import Failing

# Ten times what a tool needs for one small function. The end result must then outlast THOROUGH.
_TIMEOUT_WHILE_REDUCING = 0.3
# The failing input is passed down, so Z3 is needed only where that input no longer fits.
REDUCING = QUICK._replace(effort=QUICK.effort._replace(samples=128, units=20_000, proof_first=False))
# Running code has a fixed cost of three processes, which this many candidates about equal.
_CANDIDATES_A_BATCH = 24
_WRONG_RESULTS = ("value", "poison", "memory", "call", IN_THE_CALL)


def same_fault(first: Verdict, second: Verdict) -> bool:
    if NEVER_FINISHES in (first.symptom, second.symptom):
        return first.symptom == second.symptom
    if first.kind == "miscompile" == second.kind:
        # A trap often follows from a wrong value, but undefined behaviour is a fault of its own kind.
        wrong_result = second.symptom in _WRONG_RESULTS and first.symptom in (*_WRONG_RESULTS, "trap")
        return wrong_result or first.symptom == second.symptom
    return (first.kind, first.symptom, first.blamed) == (second.kind, second.symptom, second.blamed)


def lacks(baseline: Toolchain | None, failure: Failure) -> bool:
    """Whether the baseline is seen to get the function right. One that it cannot try shows nothing."""
    setup, function, verdict, _ = failure
    if (
        not baseline
        or setup.target == REFERENCE
        or refusal_of(tuple((setup := replace(setup, toolchain=baseline)).command))
    ):
        return False
    return examine_one(setup, function, QUICK.starting_from(verdict)).kind in ("correct", "tested")


@dataclass(frozen=True)
class InterestingnessTest:
    """With a `baseline`, a candidate also has to be right there."""

    setup: Setup
    verdict: Verdict
    baseline: Toolchain | None = None
    loosely: bool = False

    def __call__(self, candidates: Sequence[Function], hints: Hints) -> Failing | None:
        return next(self.failing(candidates, hints), None)

    def failing(self, candidates: Sequence[Function], hints: Hints) -> Iterator[Failing]:
        options = REDUCING._replace(hint=hints.input_for)
        if self.verdict.kind == "missed-fold":
            options = QUICK
        elif self.verdict.symptom == NEVER_FINISHES:
            options = options._replace(timeout=_TIMEOUT_WHILE_REDUCING)
        # Each crash in a batch makes it start again.
        size = 1 if self.verdict.kind in ("crash", "hang") else _CANDIDATES_A_BATCH
        for start in range(0, len(candidates), size):
            batch = candidates[start : start + size]
            for function, verdict in zip(batch, examine(self.setup, batch, options), strict=True):
                if self._is_alike(verdict) and self._is_new(function, verdict):
                    yield Failing(function, verdict)

    def _is_alike(self, verdict: Verdict) -> bool:
        # The message names whichever node the selector meets first, often only a user of the faulty one.
        unselected = all(each.symptom.startswith("Cannot select") for each in (self.verdict, verdict))
        return same_fault(self.verdict, verdict) or (self.loosely and unselected)

    def _is_new(self, function: Function, verdict: Verdict) -> bool:
        return not self.baseline or lacks(self.baseline, Failure(self.setup, function, verdict))
