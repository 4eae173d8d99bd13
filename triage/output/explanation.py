"""Why a finding fails: the wrong step, other widths and a proved repair."""

import shlex
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from oracles.errors import ToolError
from oracles.execution import VSCALE_EVIDENCE
from oracles.llvm import releases
from oracles.llvm.versions import major_of
from oracles.oracle import Oracle
from oracles.setup import Setup
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from reference.semantics.langref import langrefs_of
from reference.syntax.parser import parse_module
from triage.c_reproducer import CReproducer, c_reproducer
from triage.case import function_of, input_of
from triage.explain.garbage import needs_garbage
from triage.explain.repairs import FULL_UNITS, Repair, proved_repair
from triage.explain.step import Step, wrong_step
from triage.explain.widths import Widths, widths_of
from triage.finding import Culprit, Finding, Listing
from triage.output.wording import listed
from triage.reproduce import setup_of


class Explanation(NamedTuple):
    repair: Repair | None = None
    step: Step | None = None
    widths: Widths | None = None
    needs_garbage: bool = False

    def rows(self) -> list[tuple[str, str]]:
        """A name and a sentence for each thing that is known. Code is in backticks."""
        rows = []
        if self.needs_garbage:
            garbage = "It needs garbage in the spare high bits of an argument's register, which a caller may leave"
            rows.append(("garbage", f"{garbage}. With zeros there, the result is right."))
        if self.step:
            rows.append(("step", f"With `{self.step.flag}` the pass stops just after the step that goes wrong."))
        if self.widths:
            rows.append(("widths", _widths_sentence(self.widths)))
        if self.repair:
            proof = f"Z3 {self.repair.bounds}" if self.repair.bounds else "proved with Z3"
            rows.append(("repair", f"The output is right after {self.repair.edit.advice} ({proof})."))
        return rows

    def listings(self, finding: Finding) -> list[Listing]:
        """The step, unless it is just the source and the output again."""
        step = self.step
        if not step or (_same_code(step.before, function_of(finding)) and _same_code(step.after, _output(finding))):
            return []
        return [
            Listing("Before the wrong step", "llvm", step.texts[0].rstrip()),
            Listing("After the wrong step", "llvm", step.texts[1].rstrip()),
        ]


def _same_code(one: Function, other: Function) -> bool:
    return [each.op for each in one.instructions()] == [each.op for each in other.instructions()]


def _widths_sentence(widths: Widths) -> str:
    bad = [f"`i{bits}`" for bits in widths.bad if bits != widths.own]
    good = [f"`i{bits}`" for bits in widths.good]
    clauses = []
    if bad:
        clauses.append(f"also fails at {listed(bad)}")
    if good:
        clauses.append(f"does not fail at {listed(good, 'or')}")
    return f"With another width in place of `i{widths.own}`, and constants to match, it {', but '.join(clauses)}."


def _output(finding: Finding) -> Function:
    return parse_module(finding.witness).functions["f"]


def _is_explainable(finding: Finding) -> bool:
    """A module that was kept whole may be beyond our parser."""
    is_modelled = finding.oracle in (Oracle.REFINEMENT, Oracle.EXECUTION)
    return is_modelled and finding.culprit is Culprit.LLVM and not finding.is_held_back


def setup_at_hand(finding: Finding) -> Setup | None:
    """The setup, if the very LLVM that the finding was seen on is still here. Showing a finding fetches nothing."""
    if _is_explainable(finding) and Path(shlex.split(finding.command)[0]).is_file():
        with suppress(ToolError):
            toolchain = releases.toolchain(finding.toolchain)
            if toolchain.version == finding.llvm:
                return setup_of(finding, toolchain)
    return None


def repair_of(finding: Finding, units: int = FULL_UNITS) -> Repair | None:
    if not _is_explainable(finding) or finding.kind is not Kind.MISCOMPILE or not finding.witness:
        return None
    langrefs = langrefs_of(major_of(finding.llvm))
    return proved_repair(function_of(finding), _output(finding), langrefs, input_of(finding), units)


def explanation_of(finding: Finding, setup: Setup | None, units: int = FULL_UNITS) -> Explanation:
    """Without a setup there is only the repair, which needs no LLVM. `units` limits Z3 on that."""
    repair = repair_of(finding, units)
    if setup and _is_explainable(finding):
        # What is stored can be shown even if a tool has gone since.
        with suppress(ToolError):
            return _from_llvm(finding, setup)._replace(repair=repair)
    return Explanation(repair)


def _from_llvm(finding: Finding, setup: Setup) -> Explanation:
    if setup.refusal():
        return Explanation()
    function, given = function_of(finding), input_of(finding)
    widths = widths_of(setup, function, finding.symptom)
    if finding.kind is not Kind.MISCOMPILE:
        return Explanation(widths=widths)
    if finding.oracle is Oracle.EXECUTION:
        vscale = int(finding.evidence.get(VSCALE_EVIDENCE, 0))
        return Explanation(widths=widths, needs_garbage=bool(given and needs_garbage(setup, function, given, vscale)))
    return Explanation(step=wrong_step(setup, function, finding.blamed, given), widths=widths)


def c_reproducer_of(finding: Finding, setup: Setup | None) -> CReproducer | None:
    if not setup or not _is_explainable(finding):
        return None
    original = parse_module(finding.original).functions.get("f")
    return c_reproducer(setup, function_of(finding), input_of(finding), finding.symptom, original)
