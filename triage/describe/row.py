"""The row of a reduced failure."""

import shlex
from dataclasses import replace

from oracles.failure import AnyFailure, Failure, ModuleFailure
from oracles.missed.code import optimizer_for
from oracles.modules.outline import Outline
from oracles.oracle import Oracle
from oracles.pass_bisection import lone_pass
from oracles.setup import Setup
from oracles.targets.opt import OPT
from oracles.targets.target import Tool
from reference.refinement.judgement import Kind
from reference.syntax.printer import print_module
from triage.case import Case
from triage.describe.title import title_of
from triage.describe.weighing import impact_of
from triage.finding import Culprit, Finding
from triage.group.cause import cause_of, cure_is_enough, shape_of
from triage.group.needs import Hazard, hazards_of
from triage.history import Presence
from triage.impact import of_saving
from triage.locate.suspects import NO_SUSPICION, Suspicion


def finding_of(failure: AnyFailure, original: str, suspicion: Suspicion = NO_SUSPICION) -> Finding:
    """`original` is the case before it was reduced."""
    finding = _columns(failure, original)
    if isinstance(failure, Failure):
        case = Case(finding, failure.function, failure.verdict.failing_input)
    else:
        case = Case(finding, None, None)
    finding.impact = impact_of(case).with_factors(*of_saving(failure.verdict.excess))
    finding.title, finding.shape, finding.cause = title_of(case), shape_of(case), cause_of(case, suspicion)
    finding.suspects, finding.cure, finding.frames = suspicion.suspects, suspicion.cure, suspicion.frames
    finding.cure_is_enough = cure_is_enough(case, suspicion)
    return finding.with_occurrences(failure.lineage.occurrences)


def _columns(failure: AnyFailure, original: str) -> Finding:
    setup, verdict, baseline = failure.setup, failure.verdict, failure.baseline
    toolchain, ours = setup.toolchain, setup.tool is Tool.REFERENCE
    source, seed, mutators, _ = failure.lineage
    finding = Finding(
        kind=Kind.HANG if verdict.symptom.never_finishes else verdict.kind,
        culprit=Culprit.REFERENCE if ours else Culprit.LLVM,
        target=OPT.name if ours else setup.target.name,
        flags=shlex.join(setup.flags),
        llvm=toolchain.version,
        toolchain=toolchain.name,
        pattern=verdict.symptom.fold if setup.oracle in (Oracle.REFERENCE, Oracle.HARMFUL) else failure.pattern,
        oracle=setup.oracle,
        ir=text_of(failure),
        command=_command(setup),
        size=Outline(failure.text).size if isinstance(failure, ModuleFailure) else failure.function.size,
        detail=verdict.detail,
        symptom=verdict.symptom,
        blamed=lone_pass(setup) or verdict.pass_name,
        output=verdict.output,
        witness=print_module([verdict.witness], toolchain.dialect) if verdict.witness else "",
        older=setup.older.name if setup.older else "",
        inject=setup.inject,
        assertions=toolchain.assertions,
        not_in_baseline=baseline.version if baseline else "",
        original=original,
        evidence=verdict.evidence | _optimizer(setup),
        seen_on=[toolchain.version],
        other_releases={each.version: Presence.GOOD for each in (baseline, setup.older) if each},
        build=toolchain.build,
        builds=[toolchain.build],
        origin={"source": source, "seed": seed, "mutators": mutators} if source else None,
    )
    if not (found := verdict.counterexample):
        return finding
    has_undef = isinstance(failure, Failure) and Hazard.UNDEF in hazards_of(failure.function)
    return replace(
        finding,
        input=found.arguments,
        expect=found.expect,
        got=found.got,
        lanes=list(found.lanes),
        remarks=list(filter(None, (found.origin, *verdict.remarks))),
        needs_undef=verdict.kind is Kind.MISCOMPILE and not ours and has_undef,
    )


def text_of(failure: AnyFailure) -> str:
    if isinstance(failure, ModuleFailure):
        return failure.text
    return print_module([failure.function.renamed("f")], failure.setup.toolchain.dialect)


def _optimizer(setup: Setup) -> dict[str, str]:
    """The flags of the `opt` that runs before `llc`, where a slowdown needs one."""
    is_pipeline = setup.oracle is Oracle.REGRESSION and setup.tool is Tool.LLC
    return {"opt_flags": shlex.join(optimizer_for(setup).flags)} if is_pipeline else {}


def _command(setup: Setup) -> str:
    """The command that turns the reduced case, saved as `case.ll`, into the output."""
    if setup.tool is Tool.REFERENCE:
        return "fuzz fold case.ll" + (f" --inject {setup.inject}" if setup.inject else "")
    return shlex.join([*setup.text_command, "case.ll", "-o", "-"])
