"""A draft of the upstream issue, in Markdown."""

import re
import shlex
from collections.abc import Iterator, Sequence

from oracles.harness.workload import TRIPS
from oracles.llvm.versions import LATEST, major_of
from oracles.oracle import Oracle
from oracles.symptom import Breakdown
from oracles.targets.flags import DEFAULT_LEVEL, without
from oracles.targets.table import BACK_ENDS
from oracles.targets.wasm32 import WASM32
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from triage.c_reproducer import CReproducer
from triage.finding import Finding, Listing
from triage.history import Presence
from triage.locate.frames import has_stack_dump
from triage.output import sections, shell
from triage.output.explanation import Explanation
from triage.output.export import headline
from triage.output.export.quoting import c_function_at
from triage.output.export.tools import TEMPLATES
from triage.output.wording import function_name, listed, spans

_PRINTED_LINES = 8
_FRAMES = 10
# A frame is a number, a file and an address, and then perhaps a function and an offset.
_FRAME = re.compile(r" *#?\d+ +(?:\S+ +)?0x[0-9a-f]+ *(?P<function>.*?)(?: \+ \d+| \(/.*\))?")
_NOISE = re.compile(r"Stack dump without symbol names|PrintStackTrace|SignalHandler|report_fatal_error")
# A function runs in a batch under a numbered name, which the draft's IR does not have.
_NUMBERED_NAME = re.compile(r"""(on function ['"]@?|In function: )f\d+\b""")
# These frames only run a pass, which the dump has named already.
_DRIVERS = re.compile(r"PassManager|PassAdaptor|runPassPipeline|FunctionPass::|SelectionDAGISel(Legacy)?::runOn")
_RELAXED_SIMD = re.compile(r"^\s*[if]\d+x\d+\.relaxed_", re.MULTILINE)


def _fenced(text: str, language: str = "") -> str:
    """The fence is longer than any run of backticks in the text."""
    longest_run = max(map(len, re.findall("`+", text)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}{language}\n{text.strip(chr(10))}\n{fence}"


def _listing(text: str, language: str) -> str:
    lines, block = len(text.splitlines()), _fenced(text, language)
    if lines <= sections.LISTING_LINES:
        return block
    return f"<details><summary>{lines:,} lines</summary>\n\n{block}\n\n</details>"


def _plain(text: str) -> str:
    return re.sub(r"[\\`*_<>\[\]&@]", lambda found: f"\\{found[0]}", " ".join(text.split()))


def _opening(finding: Finding) -> str:
    back_end, symptom = headline.back_end_of(finding), finding.symptom
    who = "`llc`" if back_end else _plain(headline.areas(finding)[0])
    if finding.oracle is Oracle.HARMFUL:
        return "InstCombine rewrites this function into a form for which `llc` makes worse code"
    if finding.oracle is Oracle.SEARCH:
        return "`opt -O2` makes this function no cheaper"
    if finding.oracle is Oracle.SINKING:
        return "Instruction selection does not see how the invariant operand of this loop is made"
    if finding.oracle is Oracle.REGRESSION and back_end:
        return f"The code for this function is slower than that of LLVM {_plain(finding.older_version)}"
    if finding.kind is Kind.MISSED_FOLD:
        return f"{who} could do better on this function"
    if symptom.never_finishes:
        growing = ", and its memory or output keeps growing" if finding.kind is Kind.CRASH else ""
        return f"{who} never finishes on this IR{growing}"
    if symptom.breakdown is Breakdown.INVALID_IR:
        return f"{who} turns this valid IR into invalid IR"
    if symptom.breakdown is Breakdown.INVALID_MODULE:
        return f"{who} compiles this IR to a module that does not validate"
    if symptom.breakdown is Breakdown.FOREIGN_INSTRUCTION:
        return f"For this IR {who} {_plain(str(symptom))}, so the code traps on the CPU that it is for"
    if finding.is_breakdown:
        return f"{who} crashes on this IR"
    return f"{who} miscompiles a call of this function" if symptom.in_call else f"{who} miscompiles this function"


def _listings(finding: Finding, function: Function | None) -> Iterator[Listing]:
    for each in sections.listings(finding):
        if finding.is_breakdown:
            log = _NUMBERED_NAME.sub(rf"\g<1>{function.name}", each.text) if function else each.text
            each = each._replace(text="\n".join(_telling_lines(log)))
        yield each


def _telling_lines(log: str) -> Iterator[str]:
    """A crash log with only the top frames that name a function of LLVM, and without their addresses."""
    frames = 0
    for line in log.splitlines():
        frame = _FRAME.fullmatch(line)
        if _NOISE.search(line):
            continue
        if not frame:
            yield line
        elif "::" in frame["function"] and not _DRIVERS.search(frame["function"]) and frames < _FRAMES:
            frames += 1
            yield f"  {frame['function']}"


def _suspect(finding: Finding) -> str:
    """A suspect that only coverage points to is too often a bystander, so it is left out."""
    cure = finding.suspects[0] if finding.cure and not finding.frames else ""
    # A back end's `visit` functions also put nodes into the form that a wrong pattern then matches.
    if cure and not (headline.back_end_of(finding) and "::visit" in _code_name(cure)):
        return f"The fault goes away if `{_code_name(cure)}` is made to return at once, so that may be where to look."
    top = _code_name(finding.suspects[0]) if finding.suspects else ""
    is_a_frame = finding.symptom.breakdown is Breakdown.SIGNAL and has_stack_dump(finding.output)
    # A static function has no name in the stack dump.
    if is_a_frame and top and top not in finding.output:
        return f"By the symbol table, the crash is in `{top}`."
    return ""


def _code_name(demangled: str) -> str:
    return function_name(demangled).replace("`", "")


def _summary(finding: Finding) -> str:
    """What is wrong, where neither values nor a log show it."""
    costs = finding.evidence
    if finding.oracle is Oracle.SEARCH:
        return _plain(f"{costs.get('holds', '')} Under it {costs['back_ends']}.")
    if "figures" in costs:
        return _plain(f"{_measured(finding)} {_where_to_look(finding)}")
    if finding.oracle is not Oracle.REGRESSION and {"cost", "witness_cost"} <= costs.keys():
        return f"That is {costs['cost']} instructions where {costs['witness_cost']} would do, not counting copies."
    # The names of our own folds would mean nothing to the reader.
    if finding.kind is Kind.MISCOMPILE or finding.symptom.fold or (finding.is_breakdown and finding.output):
        return ""
    return _plain(f"{finding.detail}.")


def _measured(finding: Finding) -> str:
    fuel = " The counts are wasmtime's fuel, which includes locals." if finding.target == WASM32.name else ""
    how = f"On one input, with {TRIPS} trips for a loop whose count is an argument"
    return f"{how}, the first code against the second: {finding.evidence['figures']}.{fuel}"


def _where_to_look(finding: Finding) -> str:
    if finding.oracle is Oracle.SINKING:
        return f"One remedy is for isProfitableToSinkOperands to sink the {finding.evidence['sinking']}."
    if not finding.blamed:
        return ""
    return f"Swapping the releases' IR points to {finding.blamed}, though an earlier pass may prepare the loss."


def _values(finding: Finding) -> str:
    rows = ((name, value) for name, value in sections.values(finding) if name != "input" or finding.input)
    return "\n".join(f"{name + ':':<8}{value}" for name, value in rows)


def _releases(finding: Finding) -> str:
    assertions = "with" if finding.assertions else "without"
    seen = f"Seen on LLVM {listed(finding.seen_on)}, built {assertions} assertions."
    history, builds = finding.history, finding.bisection["builds"] if finding.bisection else []
    if not finding.releases:
        return f"{seen} Other releases were not tried."
    otherwise = sorted({build["release"] for build in builds if build.get("other_error")})
    groups = {
        "It shows in": [each for each in history.releases(Presence.BAD) if each not in otherwise],
        "It fails with another error in": otherwise,
        "It does not show in": history.releases(Presence.GOOD),
        "It was not judged on": history.releases(Presence.UNKNOWN),
        "It was not tried on": history.untried,
    }
    tried = (f"{words} {spans(numbers)}." for words, numbers in groups.items() if numbers)
    return " ".join((seen, *tried))


def _on_main(finding: Finding) -> str:
    """A build of `main` says `git` in its version, or is past the last release."""
    seen = [(version, Presence.BAD) for version in finding.seen_on]
    if finding.bisection:
        seen += [(build["llvm"], Presence(build["outcome"])) for build in finding.bisection["builds"]]
    for version, presence in reversed(seen):
        is_main = "git" in version or major_of(version) > LATEST
        if is_main and presence is not Presence.UNKNOWN:
            return f"A build of `main` ({version}) {'has' if presence is Presence.BAD else 'does not have'} it."
    return "`main` was not checked."


def _other_targets(finding: Finding) -> list[str]:
    others = (BACK_ENDS[name] for name in finding.also_on if name in BACK_ENDS)
    return [f"`{shlex.join(without(each.flags, DEFAULT_LEVEL))}`" for each in others]


def c_session(found: CReproducer) -> str:
    """The commands that someone with a C library for the target would type, and what they print."""
    command = shlex.join(("clang", *found.build.flags))
    if not found.ending:
        return f"$ {command} -c case.c"
    printed = found.ending.printed.splitlines()
    if len(printed) > _PRINTED_LINES:
        printed[_PRINTED_LINES:] = ["..."]
    run = f"{found.build.setup.back_end.export_runner} ./a.out".strip()
    if not found.build.setup.back_end.linux:
        return "\n".join((f"$ {command} -c case.c  # then link it and run main", *printed))
    static = " -static" if found.build.setup.back_end.export_runner else ""
    return "\n".join((f"$ {command}{static} case.c && {run}", *printed))


def draft(
    finding: Finding,
    function: Function | None,
    commands: Sequence[shell.Stage],
    explanation: Explanation,
    in_c: CReproducer | None,
) -> str:
    is_miscompile = finding.kind is Kind.MISCOMPILE
    return TEMPLATES.get_template("report.md.j2").render(
        finding=finding,
        title=headline.title(finding, function, explanation.step),
        labels=headline.labels(finding),
        opening=_opening(finding),
        command=shell.pipeline(commands),
        listings=list(_listings(finding, function)),
        summary=_summary(finding),
        places=sections.places(finding),
        quoted_source=next(filter(None, map(c_function_at, finding.occurrences)), ""),
        values=_values(finding) if is_miscompile else "",
        got_is_open=is_miscompile and bool(re.search(r"\bundef\b", finding.got or "")),
        difference=sections.difference(finding) if is_miscompile else "",
        why=dict(explanation.rows()),
        step=explanation.listings(finding),
        in_c=in_c,
        c_session=c_session(in_c) if in_c else "",
        suspect=_suspect(finding),
        grounds=_plain("; ".join(finding.remarks)) if finding.oracle is Oracle.DIFFERENTIAL else "",
        is_relaxed=is_miscompile and bool(_RELAXED_SIMD.search(finding.output)),
        other_targets=_other_targets(finding),
        releases=_releases(finding),
        on_main=_on_main(finding),
        fenced=_fenced,
        listing=_listing,
        plain=_plain,
    )
