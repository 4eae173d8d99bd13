"""Before a run, each oracle has to catch a planted fault. One that cannot would pass anything."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from oracles import execution, refinement
from oracles.compiler.assembly import Assembly, assemblies
from oracles.differential.judge import sees_the_difference
from oracles.missed.variants import cheaper_ir
from oracles.oracle import Oracle
from oracles.registry import examine_one
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.target import Tool
from oracles.verdict import TESTED, Verdict
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module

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
_BATCH = refinement.LEAST_FOR_BULK


class SelfTestResult(NamedTuple):
    """It has a sentence if an oracle missed its planted fault."""

    problem: str = ""


class SelfTest(NamedTuple):
    setup: Setup
    # Whether the run has cases for the differential oracle, whose test takes as long as all the others.
    with_modules: bool = False
    cpu_limit: float = 120

    def perform(self) -> SelfTestResult:
        setup = self.setup
        # A tool that hangs would make each further check wait too, so only the first miss is reported.
        for oracle, verdict, expected in _planted_faults(setup, with_modules=self.with_modules):
            if verdict.kind is not expected:
                where = f"on {setup.target.name} with LLVM {setup.toolchain.version}"
                seen = f"{verdict.kind}: {verdict.detail}" if verdict.detail else verdict.kind
                return SelfTestResult(f"the {oracle} oracle missed a planted fault {where} ({seen})")
        return SelfTestResult()


def _planted_faults(setup: Setup, *, with_modules: bool) -> Iterator[tuple[str, Verdict, Kind]]:
    """The name of each check that applies to the setup, its verdict, and the kind that the verdict must have."""
    right, wrong, slow, long, rotate = (each.renamed("f") for each in parse_module(_PLANTED).functions.values())
    if setup.tool is Tool.OPT:
        (output,) = refinement.optimized(setup, [wrong], _LONG_TIMEOUT)
        yield "refinement", refinement.judge(setup, right, output, _LONG_TIMEOUT), Kind.MISCOMPILE
        in_bulk = refinement.judge_all(setup, [right] * _BATCH, [output] * _BATCH, CONCRETE)
        yield "bulk refinement", next(in_bulk), Kind.MISCOMPILE
        # An `opt` that does nothing misses every fold.
        idle = replace(setup, flags=("-passes=verify",), oracle=Oracle.REFERENCE)
        yield "missed-fold", examine_one(idle, rotate, _LONG_TIMEOUT), Kind.MISSED_FOLD
        yield "IR cost", cheaper_ir(idle, slow, slow, right, "", _LONG_TIMEOUT) or TESTED, Kind.MISSED_FOLD
        return
    if not setup.target.judges_values:
        return
    if not setup.obstacle():
        yield "execution", execution.examine_as(setup, wrong, right, _LONG_TIMEOUT), Kind.MISCOMPILE
    short, longer = assemblies(setup, [right, long], _LONG_TIMEOUT)
    if isinstance(short, Verdict):
        yield "code size", short, Kind.MISSED_FOLD
    elif isinstance(longer, Assembly):
        # A crash on the longer function alone is a finding for the run, and no reason to refuse it.
        yield "code size", Verdict(Kind.MISSED_FOLD) if short.beats(longer) else TESTED, Kind.MISSED_FOLD
    if with_modules and not setup.obstacle():
        texts = (print_module([each], setup.toolchain.dialect) for each in (wrong, right))
        verdict = Verdict(Kind.MISCOMPILE) if sees_the_difference(setup, *texts) else TESTED
        yield "differential", verdict, Kind.MISCOMPILE
