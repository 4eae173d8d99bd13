"""A crash that was seen, and did not come again when it was to be confirmed. The tool did crash, so it is a finding."""

from dataclasses import replace

from oracles.failure import AnyFailure, ModuleFailure
from oracles.llvm.toolchain import Toolchain
from oracles.modules.examine import examine_module
from oracles.oracle import Oracle
from oracles.setup import Setup
from triage.describe.row import finding_of, text_of
from triage.finding import Finding
from triage.history import Presence
from triage.reduce.modules import with_function_named_f

# A crash that comes one time in five shows in this many runs in nine cases of ten.
_RUNS = 10


def intermittent(failure: AnyFailure, baseline: Toolchain | None) -> tuple[Finding, Presence | None]:
    """The finding, which is not reduced, and whether the baseline has it."""
    setup = replace(failure.setup, oracle=Oracle.WHOLE_MODULE, older=None)
    text = text_of(failure)
    remark = f"it comes and goes: it crashed in {_crashes(setup, text)} of {_RUNS} further runs, so it is not reduced"
    verdict = replace(failure.verdict, remarks=(*failure.verdict.remarks, remark))
    presence = _presence(setup, text, baseline) if baseline else None
    lacking = baseline if presence is Presence.GOOD else None
    whole = with_function_named_f(ModuleFailure(setup, text, verdict, failure.pattern, lacking, failure.lineage))
    finding = finding_of(whole, whole.text)
    # Its operations say nothing of it, since it is not reduced.
    cause = f"{finding.blamed} | {finding.symptom} | comes and goes{' | not in baseline' if lacking else ''}"
    title = f"{finding.blamed or finding.target} crashes on a module: {finding.symptom} (comes and goes)"
    return replace(finding, cause=cause, title=title), presence


def _crashes(setup: Setup, text: str) -> int:
    return sum(examine_module(setup, text).is_breakdown for _ in range(_RUNS))


def _presence(setup: Setup, text: str, baseline: Toolchain) -> Presence:
    older = replace(setup, toolchain=baseline)
    if baseline.build == setup.toolchain.build or _crashes(older, text):
        return Presence.BAD
    return Presence.GOOD if examine_module(older, text).passed else Presence.UNKNOWN
