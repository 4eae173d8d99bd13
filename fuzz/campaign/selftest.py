"""Before a run, each oracle has to catch a planted fault. One that cannot would pass anything."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from oracles import execution, refinement
from oracles.harness.program import obstacle
from oracles.llvm.assembly import Assembly, assemblies
from oracles.llvm.setup import QUICK, REFERENCE, Setup
from oracles.missed.variants import cheaper_ir
from oracles.registry import examine_one
from reference.syntax.parser import parse_module

_PLANTED = """
define i32 @right(i32 %a, i32 %b) {
  %r = xor i32 %a, %b
  ret i32 %r
}
define i32 @wrong(i32 %a, i32 %b) {
  %r = or i32 %a, %b
  ret i32 %r
}
define i32 @slow(i32 %a, i32 %b) {
  %either = or i32 %a, %b
  %both = and i32 %a, %b
  %r = sub i32 %either, %both
  ret i32 %r
}
define i32 @long(i32 %a, i32 %b) {
  %product = mul i32 %a, %b
  %quotient = udiv i32 %product, %b
  %shifted = lshr i32 %quotient, %a
  %r = sub i32 %shifted, %product
  ret i32 %r
}
define i32 @rotate(i32 %a, i32 %b) {
  %high = shl i32 %a, 5
  %low = lshr i32 %b, 27
  %r = or i32 %high, %low
  ret i32 %r
}
"""
_LONG_TIMEOUT = QUICK._replace(timeout=10)


class SelfTest(NamedTuple):
    """`setups` are one toolchain's, one for each target."""

    setups: tuple[Setup, ...]
    cpu_limit: float = 120

    def perform(self) -> list[str]:
        """What is blind, if anything is."""
        return [
            f"the {oracle} oracle missed a planted fault on {setup.target} with LLVM {setup.toolchain.version}"
            for setup in self.setups
            for oracle, caught in _trials(setup)
            if not caught
        ]


def _trials(setup: Setup) -> Iterator[tuple[str, bool]]:
    right, wrong, slow, long, rotate = (each.renamed("f") for each in parse_module(_PLANTED).functions.values())
    if setup.target == "opt":
        (output,) = refinement.optimized(setup, [wrong], _LONG_TIMEOUT)
        yield "refinement", refinement.judge(setup, right, output, _LONG_TIMEOUT).is_fault
        # An `opt` that does nothing misses every fold.
        idle = replace(setup, flags=("-passes=verify",), oracle=REFERENCE)
        yield "missed-fold", examine_one(idle, rotate, _LONG_TIMEOUT).is_fault
        yield "IR cost", bool(cheaper_ir(idle, slow, slow, right, "", _LONG_TIMEOUT))
        return
    if not obstacle(setup):
        yield "execution", execution.examine_as(setup, wrong, right, _LONG_TIMEOUT).is_fault
    short, longer = assemblies(setup, [right, long], _LONG_TIMEOUT)
    yield "code size", not (isinstance(short, Assembly) and isinstance(longer, Assembly)) or short.beats(longer)
