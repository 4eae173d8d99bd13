"""The one step of a pass that goes wrong, found with LLVM's debug counters."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from oracles.refinement import optimized, quoted_output
from oracles.setup import THOROUGH, Setup
from reference.ir.edit import without_cpu
from reference.ir.function import Function, Instruction
from reference.ir.values import Input
from reference.refinement.refine import Effort, refine

# The counter that each of these passes asks before it takes a step.
_COUNTERS = {"instcombine": "instcombine-visit", "early-cse": "early-cse", "slp-vectorizer": "slp-vectorized"}
_MOST_STEPS = 1024
_EFFORT = Effort(samples=64, units=2_000_000, polish=False)


class Step(NamedTuple):
    """The function before the step, which is still right, and after it. `flag` makes the pass stop after the step.

    `texts` are the two as `opt` prints them.
    """

    before: Function
    after: Function
    flag: str
    texts: tuple[str, str] = ("", "")

    @property
    def rewritten(self) -> list[Instruction]:
        """The instructions that the step replaced."""
        kept = {(each.name, each.op) for each in self.after.instructions()}
        return [each for each in self.before.instructions() if (each.name, each.op) not in kept]


def wrong_step(setup: Setup, source: Function, pass_name: str, failing: Input | None) -> Step | None:
    """There is none if the pass has no counter, or if this build ignores it, as release builds before 22 do."""
    if pass_name not in _COUNTERS:
        return None

    def flag(steps: int) -> str:
        # The counter cannot be given an empty range, but it can be given one that is never reached.
        chosen = {0: str(2**31), 1: "0"}.get(steps, f"0-{steps - 1}")
        return f"-debug-counter={_COUNTERS[pass_name]}={chosen}"

    def limited(steps: int) -> Setup:
        return replace(setup, flags=(*setup.flags, flag(steps)))

    @cache
    def after(steps: int) -> Function | None:
        if limited(steps).refusal():
            return None
        (output,) = optimized(limited(steps), [source], THOROUGH)
        return without_cpu(output) if isinstance(output, Function) else None

    def is_wrong(before: Function | None, output: Function | None) -> bool:
        if not before or not output:
            return False
        return bool(refine(before, output, _EFFORT, setup.toolchain.langrefs, failing).counterexample)

    original = without_cpu(source)
    if not after(0) or is_wrong(original, after(0)):
        return None
    right, wrong = 0, 1
    while not is_wrong(original, after(wrong)):
        if wrong >= _MOST_STEPS:
            return None
        right, wrong = wrong, wrong * 2
    while wrong - right > 1:
        middle = (right + wrong) // 2
        if is_wrong(original, after(middle)):
            wrong = middle
        else:
            right = middle
    last_right, first_wrong = after(right), after(wrong)
    if last_right and first_wrong and is_wrong(last_right, first_wrong):
        texts = quoted_output(limited(right), source, THOROUGH), quoted_output(limited(wrong), source, THOROUGH)
        return Step(last_right, first_wrong, flag(wrong), texts)
    return None
