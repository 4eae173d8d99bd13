"""A finding's command as someone else would type it: tools by their bare names, and the case on standard input."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from oracles.llvm.versions import major_of
from oracles.oracle import Oracle
from oracles.targets.table import BACK_ENDS
from triage.finding import Culprit, Finding

Stage = tuple[str, ...]
CASE = "case.ll"
NO_FIXPOINT_CHECK = "<no-verify-fixpoint>"
_FIXPOINT_CHECK_SINCE = 18


def stages(finding: Finding) -> list[Stage]:
    """The commands of a pipeline that shows the fault."""
    tool, *arguments = shlex.split(finding.command)
    if finding.culprit is Culprit.REFERENCE:
        return [(tool, *("-" if each == CASE else each for each in arguments))]
    own = (Path(tool).name, *arguments[: arguments.index(CASE)])
    if finding.oracle is Oracle.HARMFUL:
        # The fold is harmful only to the code that `llc` makes of InstCombine's output.
        options = NO_FIXPOINT_CHECK if major_of(finding.llvm) >= _FIXPOINT_CHECK_SINCE else ""
        return [("opt", f"-passes=instcombine{options}", "-S"), own]
    if "opt_flags" in finding.evidence:
        return [("opt", *shlex.split(finding.evidence["opt_flags"]), "-S"), own]
    if finding.symptom.escaped_verifier:
        return [own, ("opt", "-disable-output")]
    # The fault was seen while an object was written, and unless an earlier pass is named it may lie in that.
    may_be_in_emission = finding.oracle is not Oracle.INSTRUCTIONS and (
        not finding.blamed or "Printer" in finding.blamed
    )
    if finding.is_breakdown and finding.target in BACK_ENDS and may_be_in_emission:
        return [(*own, "-filetype=obj", "-o", "case.o")]
    return [own]


def pipeline(commands: Sequence[Stage], redirection: str = f"< {CASE}") -> str:
    first, *rest = map(shlex.join, commands)
    return " | ".join((f"{first} {redirection}".rstrip(), *rest))


def with_source(commands: Sequence[Stage], ir: str) -> str:
    """The command with the case as a here-document, so that it needs no file."""
    marker = "EOF"
    while marker in ir:
        marker += "_"
    redirection = f"<<'{marker}'"
    return f"{pipeline(commands, redirection)}\n{ir.rstrip()}\n{marker}\n"
