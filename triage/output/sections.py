"""The parts of one finding that `triage show`, the HTML report and the draft of an issue all display."""

from typing import NamedTuple

from oracles.oracle import Oracle
from oracles.targets.table import TARGETS
from oracles.targets.target import Tool
from reference.refinement.judgement import Kind
from triage.finding import Culprit, Finding
from triage.output.terminal import plural

# A longer listing would push the case and its result out of sight.
LISTING_LINES = 60


class Listing(NamedTuple):
    heading: str
    language: str
    text: str


def status_line(finding: Finding) -> str:
    merged = f" of {finding.duplicate_of}" if finding.duplicate_of else ""
    return f"{finding.status}{merged}, seen {finding.hits:,} {plural(finding.hits, 'time')}"


def facts(finding: Finding) -> list[tuple[str, str]]:
    also = f", also {', '.join(finding.also_on)}" if finding.also_on else ""
    assertions = " with assertions" if finding.assertions else ""
    rows = [
        ("status", status_line(finding)),
        ("target", finding.target + also),
        ("LLVM", ", ".join(finding.seen_on) + assertions),
        ("releases", finding.releases),
        ("baseline", f"LLVM {finding.not_in_baseline} does not have it" if finding.not_in_baseline else ""),
        ("pass", finding.blamed),
        ("found by", f"{finding.pattern}, judged by the {finding.oracle} oracle"),
        ("class", "needs undef" if finding.needs_undef else ""),
        ("upstream", f"looks like {finding.upstream}" if finding.upstream else ""),
        ("link", finding.link),
        ("note", finding.note),
    ]
    return [(name, value) for name, value in rows if value]


def result_rows(finding: Finding) -> list[tuple[str, str]]:
    if finding.input is None or finding.is_held_back:
        return [("problem", finding.detail)]
    rows = [("input", finding.input or "(none)"), ("expect", finding.expect or ""), ("got", finding.got or "")]
    if finding.remarks:
        rows.append(("where", "; ".join(finding.remarks)))
    return rows


def listings(finding: Finding) -> list[Listing]:
    """The pieces of code that follow the source."""
    output = _output(finding)
    better_code = Listing("The better code", "asm", finding.evidence.get("witness_output", ""))
    witness = finding.witness if finding.kind is Kind.MISSED_FOLD and finding.witness != finding.ir else ""
    if finding.oracle is Oracle.HARMFUL:  # There the source gives the better code, and the fold the worse.
        parts = [
            better_code,
            Listing("The form after the fold", "llvm", witness),
            output._replace(heading="The code for that form"),
        ]
    else:
        parts = [
            output,
            Listing("The caller", "llvm", finding.evidence.get("caller", "")),
            Listing("The witness, proved to refine it", "llvm", witness),
            better_code,
        ]
    return [part._replace(text=part.text.strip("\n")) for part in parts if part.text.strip()]


def _output(finding: Finding) -> Listing:
    if finding.is_breakdown:
        return Listing("The tool's last words", "text", finding.output)
    whose = "The reference optimizer's" if finding.culprit is Culprit.REFERENCE else "LLVM's"
    language = "asm" if TARGETS[finding.target].tool is Tool.LLC else "llvm"
    return Listing(f"{whose} output", language, finding.output)
