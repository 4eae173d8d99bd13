"""The parts of one finding that `triage show`, the HTML report and the draft of an issue all display."""

from oracles.oracle import Oracle
from oracles.targets.table import TARGETS
from oracles.targets.target import Tool
from reference.refinement.judgement import Aspect, Kind
from triage.finding import Culprit, Finding, Listing
from triage.history import Presence
from triage.output.terminal import plural
from triage.output.wording import compact, function_name, listed, spans

# A longer listing would push the case and its result out of sight.
LISTING_LINES = 60
# What is wrong, for the result as a whole, for one lane and for several.
_DIFFERENCES: dict[Aspect | None, tuple[str, str, str]] = {
    Aspect.VALUE: ("the result has a wrong value", "lane {} has a wrong value", "lanes {} have wrong values"),
    Aspect.POISON: ("the result is now poison", "lane {} is now poison", "lanes {} are now poison"),
    Aspect.MEMORY: ("memory is wrong afterwards", "lane {} in memory is wrong", "lanes {} in memory are wrong"),
}
# What the output gives is shown as `undef` where it rests on a choice, such as that of a `freeze`.
_MAY_BE_POISON = tuple(
    f"{what} may now be poison, by what the output chooses" for what in ("the result", "lane {}", "lanes {}")
)
_PRESENCES = {Presence.BAD: "bad", Presence.GOOD: "good", Presence.UNKNOWN: "cannot be judged"}
_WHOLE_DIFFERENCES: dict[Aspect | None, str] = {
    Aspect.UNDEFINED_BEHAVIOUR: "the output has UB, and the source has none",
    Aspect.CALL: "the calls that are made differ",
    Aspect.TRAP: "the compiled code does not return, though the source has no UB",
    Aspect.TERMINATION: "the output never returns, and the source does",
}


def status_line(finding: Finding) -> str:
    merged = f" of {finding.duplicate_of}" if finding.duplicate_of else ""
    return f"{finding.status}{merged}, seen {finding.hits:,} {plural(finding.hits, 'time')}"


def facts(finding: Finding) -> list[tuple[str, str]]:
    also = f", also {', '.join(finding.also_on)}" if finding.also_on else ""
    assertions = " with assertions" if finding.assertions else ""
    rows = [
        ("status", status_line(finding)),
        ("impact", _impact(finding)),
        ("lower", "; ".join(finding.impact.reasons_against)),
        ("target", finding.target + also),
        ("LLVM", ", ".join(finding.seen_on) + assertions),
        ("releases", _releases(finding)),
        ("baseline", f"LLVM {finding.not_in_baseline} does not have it" if finding.not_in_baseline else ""),
        ("pass", finding.blamed),
        ("suspect", _suspects(finding)),
        ("found by", f"{finding.pattern}, judged by the {finding.oracle} oracle"),
        ("seen in", "; ".join(places(finding))),
        ("upstream", finding.match.text),
        ("similar", f"to finding {listed(map(str, finding.similar))}" if finding.similar else ""),
        ("link", finding.link),
        ("note", finding.note),
    ]
    return [(name, value) for name, value in rows if value]


def places(finding: Finding) -> list[str]:
    """Each real program that has the case, with its first file and function."""
    found = []
    for program, place, times in finding.occurrences:
        inside = place.partition(f"/{program}/")[2] or place.rpartition("/")[2]
        found.append(f"{program} ({inside}{f', at least {times:,} times' if times > 1 else ''})")
    return found


def _impact(finding: Finding) -> str:
    reasons = finding.impact.reasons_for
    return f"{finding.impact.score}: {'; '.join(reasons)}" if reasons else ""


def _releases(finding: Finding) -> str:
    history = finding.history
    groups = {words: history.releases(presence) for presence, words in _PRESENCES.items()}
    clauses = [
        f"{words} {spans(numbers)}" for words, numbers in (groups | {"not tried": history.untried}).items() if numbers
    ]
    return "; ".join(([f"since {history.since}"] if history.since else []) + clauses)


def _suspects(finding: Finding) -> str:
    if not finding.suspects:
        return ""
    first, *others = dict.fromkeys(map(function_name, finding.suspects))
    less_likely = f"; less likely: {', '.join(others)}" if others else ""
    return f"{first} (a suspect, not proved){less_likely}"


def difference(finding: Finding) -> str:
    """A clause that says what is wrong with a miscompile's result."""
    aspect, lanes = finding.symptom.aspect, finding.lanes
    if aspect in _WHOLE_DIFFERENCES:
        return _WHOLE_DIFFERENCES[aspect]
    is_open = aspect is Aspect.POISON and "poison" not in (finding.got or "")
    forms = _MAY_BE_POISON if is_open else _DIFFERENCES.get(aspect, _DIFFERENCES[Aspect.VALUE])
    return forms[min(len(lanes), 2)].format(spans(lanes) if lanes else "")


def values(finding: Finding) -> list[tuple[str, str]]:
    rows = (("input", finding.input or "(none)"), ("expect", finding.expect or ""), ("got", finding.got or ""))
    return [(name, compact(value)) for name, value in rows]


def result_rows(finding: Finding) -> list[tuple[str, str]]:
    if finding.input is None or finding.is_held_back:
        holds = [("holds", finding.evidence["holds"])] if "holds" in finding.evidence else []
        return [("problem", finding.detail), *holds]
    return [*values(finding), ("problem", "; ".join((difference(finding), *finding.remarks)))]


def listings(finding: Finding) -> list[Listing]:
    """The pieces of code that follow the source."""
    output = _output(finding)
    better_code = Listing("The better code", "asm", finding.evidence.get("witness_output", ""))
    witness = finding.witness if finding.kind is Kind.MISSED_FOLD and finding.witness != finding.ir else ""
    if finding.oracle is Oracle.HARMFUL:  # There the source gives the better code, and the fold the worse.
        parts = [
            better_code._replace(heading="The code without InstCombine"),
            Listing("The form after the fold", "llvm", witness),
            output._replace(heading="The code for that form"),
        ]
    elif finding.oracle is Oracle.REGRESSION and better_code.text:
        parts = [output, better_code._replace(heading=f"The code of LLVM {finding.older_version}")]
    elif finding.oracle is Oracle.SINKING:
        parts = [output, Listing("The same with the operand beside its use", "llvm", witness), better_code]
    elif finding.oracle is Oracle.SEARCH:
        machine = finding.evidence["back_end"]
        parts = [
            Listing("A better form, which Z3 proves to refine it", "llvm", witness),
            Listing("The general proof", "llvm", finding.evidence.get("proof", "")),
            Listing(f"The code for {machine}", "asm", finding.evidence["machine_output"]),
            better_code,
        ]
    else:
        parts = [
            output._replace(heading="The code of @f, which may be right") if finding.symptom.in_call else output,
            # The table after the caller is only for our harness.
            Listing("The caller", "llvm", finding.evidence.get("caller", "").partition("\n@cases = ")[0]),
            Listing("The caller's code", "asm", finding.evidence.get("caller_output", "")),
            Listing("A better form, which Z3 proves to refine it", "llvm", witness),
            better_code,
        ]
    return [part._replace(text=part.text.strip("\n")) for part in parts if part.text.strip()]


def _output(finding: Finding) -> Listing:
    if finding.is_breakdown and finding.oracle is not Oracle.INSTRUCTIONS:
        heading = "Where it was when it was stopped" if finding.symptom.never_finishes else "The error"
        return Listing(heading, "text", finding.output)
    whose = "The reference optimizer's" if finding.culprit is Culprit.REFERENCE else "LLVM's"
    language = "asm" if TARGETS[finding.target].tool is Tool.LLC else "llvm"
    caveat = ", as foldfuzz read it" if finding.has_reprinted_output else ""
    return Listing(f"{whose} output{caveat}", language, finding.output)
