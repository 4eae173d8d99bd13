"""The key, the title and the row of a failure on a whole module."""

import shlex
from collections.abc import Iterable
from dataclasses import replace

from oracles.failure import ModuleFailure
from oracles.modules.outline import Outline
from oracles.pass_bisection import lone_pass
from oracles.targets.target import Tool
from reference.refinement.judgement import Kind
from triage.finding import Culprit, Finding, Title, Verb
from triage.group.repeats import Known
from triage.group.signature import effective_target, qualified, signature_of_symptom

# Nearly any reduced module has some of these, whatever its fault.
_PLUMBING = frozenset({"ret", "br", "unreachable", "call", "phi", "getelementptr", "extractvalue", "freeze"})
_OPS_IN_A_TITLE = 5


def named_repeat(failure: ModuleFailure, known: Iterable[Known]) -> int | None:
    """The finding with the cause that the failure names. Any other repeat shows only by its key, once it is reduced."""
    named = signature_of_symptom(failure)
    key = named and qualified(named, not_in_baseline=failure.baseline is not None)
    return next((each.id for each in known if each.key == key), None)


def module_finding(failure: ModuleFailure, original: str) -> Finding:
    setup, verdict, toolchain = failure.setup, failure.verdict, failure.setup.toolchain
    outline = Outline(failure.text)
    operations = [each for each in outline.operations() if each not in _PLUMBING]
    blamed = lone_pass(setup) or verdict.pass_name
    return Finding(
        key=qualified(_key(failure, blamed, operations), not_in_baseline=failure.baseline is not None),
        kind=verdict.kind,
        culprit=Culprit.LLVM,
        target=setup.target.name,
        flags=shlex.join(setup.flags),
        llvm=toolchain.version,
        toolchain=toolchain.name,
        pattern=failure.pattern,
        oracle=setup.oracle,
        title=str(_title(failure, blamed, operations)),
        ir=failure.text,
        command=shlex.join([*setup.text_command, "case.ll", "-o", "-"]),
        size=outline.size,
        detail=verdict.detail,
        symptom=verdict.symptom,
        blamed=blamed,
        output=verdict.output,
        assertions=toolchain.assertions,
        not_in_baseline=failure.baseline.version if failure.baseline else "",
        original=original,
        seen_on=[toolchain.version],
        build=toolchain.build,
        builds=[toolchain.build],
    )


def intermittent_finding(failure: ModuleFailure) -> Finding:
    """A crash that comes and goes is not reduced, so its operations say nothing of it."""
    finding = module_finding(failure, original=failure.text)
    key = f"{_key(failure, finding.blamed, [])}|comes and goes"
    title = _title(failure, finding.blamed, [])
    return replace(
        finding, key=qualified(key, not_in_baseline=failure.baseline is not None), title=f"{title} (comes and goes)"
    )


def _key(failure: ModuleFailure, blamed: str, operations: list[str]) -> str:
    """A crash that names its cause has the key that it would have on a lone function."""
    if named := signature_of_symptom(failure):
        return named
    symptom = failure.verdict.symptom
    kind = Kind.HANG if symptom.never_finishes else Kind.CRASH
    return f"{kind}|{effective_target(failure.setup)}|{blamed}|{symptom}|module {' '.join(sorted(operations))}"


def _title(failure: ModuleFailure, blamed: str, operations: list[str]) -> Title:
    symptom = failure.verdict.symptom
    who = blamed if blamed and failure.setup.tool is Tool.OPT else failure.setup.target.name
    what = ", ".join(operations[:_OPS_IN_A_TITLE]) or "a module"
    if symptom.never_finishes:
        return Title(who, Verb.NEVER_FINISHES, what)
    return Title(who, Verb.CRASHES_ON, f"{what}: {symptom}")
