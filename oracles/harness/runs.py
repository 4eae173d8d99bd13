"""Run a linked function on its inputs, and pick out those on which it is wrong."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oracles.harness.testbench import Testbench
from oracles.machines.base import TIMEOUT, Runner, Trap
from oracles.symptom import Symptom
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.judgement import Kind
from reference.refinement.minimize import simplest, weight
from reference.refinement.samples import Samples

# The simplest of this many wrong inputs is the one that is reported.
_WRONG_INPUTS_TO_COMPARE = 4


class WrongRun(NamedTuple):
    """One row of a testbench, with the wrong record or the trap that it gave."""

    testbench: Testbench
    row: int
    after: bytes | Trap

    def verdict(self) -> Verdict:
        found = self.testbench.counterexample(self.row, self.after)
        symptom = Symptom(aspect=found.aspect, endless=self.after == TIMEOUT)
        return Verdict(Kind.MISCOMPILE, found.summary(), symptom, found)


def wrong_run_among(runner: Runner, case: int, testbench: Testbench, after: bytes | Trap) -> WrongRun | None:
    """`after` is what the job with all of the testbench's records gave."""
    if isinstance(after, Trap):
        return next(_wrong_runs_alone(runner, case, testbench), None)
    rows = testbench.wrong_rows(after)[:_WRONG_INPUTS_TO_COMPARE]
    if not len(rows):
        return None
    row = min(rows, key=lambda row: weight(testbench.input(row)))
    stride = testbench.signature.stride
    return WrongRun(testbench, row, after[row * stride : (row + 1) * stride])


def _wrong_runs_alone(runner: Runner, case: int, testbench: Testbench) -> Iterator[WrongRun]:
    """Each input gets a job of its own, since a trap does not say which record caused it."""
    rows = [slice(row, row + 1) for row in range(len(testbench.columns))]
    if not rows:
        return
    jobs = [testbench.job(case, row) for row in rows]
    for row, after in zip(rows, runner(jobs), strict=True):
        if isinstance(after, Trap) or len(testbench.wrong_rows(after, row)):
            yield WrongRun(testbench, row.start, after)


def wrong_run_in(runner: Runner, testbench: Testbench) -> WrongRun | None:
    """For a program of one function."""
    return next(_wrong_runs_alone(runner, 0, testbench), None)


def simplified(runner: Runner, function: Function, failing: Input, *, flushing: bool) -> Input:
    def still_fails(inputs: Sequence[Input]) -> list[bool]:
        testbench = Testbench.of(function, Samples.of(inputs, None if failing.memory else 0), flushing=flushing)
        failed = {testbench.columns[wrong.row] for wrong in _wrong_runs_alone(runner, 0, testbench)}
        return [column in failed for column in range(len(inputs))]

    return simplest(failing, still_fails)
