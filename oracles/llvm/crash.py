"""Read a tool's last words: what broke, in which pass and in which function."""

import re

from oracles.llvm.process import Finished
from oracles.verdict import Verdict

NEVER_FINISHES = "does not finish"
_RUNNING = re.compile(r"""Running pass ['"](.+?)['"] on (?:function|loop|basic block) ['"]@?(.+?)['"]$""", re.MULTILINE)
_NAMED = re.compile(r"(?:In function:|- function: |in function:?) +'?([\w.]+)")
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ +(llvm::[^(\n]+|_ZN\w+)", re.MULTILINE)
_HANDLERS = re.compile("PrintStackTrace|RunSignalHandlers|report_fatal_error|CleanupOnSignal")
_PARSE_ERROR = re.compile(r"<stdin>:\d+:\d+: error: (.*)|(input module (?:cannot be verified|is broken))")
_GISEL_GIVES_UP = re.compile(r"LLVM ERROR: (unable to (?:legalize|translate|lower|map)\b[\w ]*|cannot select)")
_BROKEN = re.compile(r"\A(.*)\n(?s:.*)LLVM ERROR: Broken (?:module|function)")
_MESSAGES = (
    re.compile(r"(Assertion .*? failed)"),
    re.compile(r"^(.*)\nUNREACHABLE executed", re.MULTILINE),
    re.compile(r"(UNREACHABLE executed at .*?):\d+"),
    re.compile(r"\*\*\* (Bad machine code: .*?) \*\*\*"),
    re.compile(r"LLVM ERROR: (.*)"),
    re.compile(r"\berror: (.*)"),
)
_LOG_LINES = 40


def crashing_function(log: str) -> str:
    """The function that the tool was in."""
    running, named = _RUNNING.findall(log), _NAMED.search(log)
    return running[-1][1] if running else named[1] if named else ""


def read_crash(tool: str, finished: Finished, flags: tuple[str, ...]) -> Verdict:
    log = finished.log
    if refused := _PARSE_ERROR.search(log):
        return Verdict("unsupported", f"{tool} rejects the IR: {refused[1] or log.strip().splitlines()[0]}")
    if any("global-isel" in flag for flag in flags) and (gave_up := _GISEL_GIVES_UP.search(log)):
        return Verdict("unsupported", f"GlobalISel does not handle it: {gave_up[1]}")
    running = _RUNNING.findall(log)
    blamed = re.sub(r"<.*>", "", running[-1][0]) if running else ""
    kind, symptom = "crash", NEVER_FINISHES
    if finished.exceeded == "time":
        kind, said = "hang", f"{tool} {NEVER_FINISHES}"
    elif finished.exceeded:
        said = f"{tool} {NEVER_FINISHES}, and its {finished.exceeded} grows without bound"
    else:
        said, symptom = _message(finished)
    detail = f"{said} (in {blamed})" if blamed else said
    excerpt = "\n".join(
        line[:300] for line in log.splitlines() if "Program arguments" not in line and "PLEASE" not in line
    )
    return Verdict(kind, detail, symptom, blamed=blamed, output="\n".join(excerpt.splitlines()[:_LOG_LINES]))


def _message(finished: Finished) -> tuple[str, str]:
    """The message, and the same without what differs from case to case."""
    if broken := _BROKEN.search(finished.log):  # The verifier names the user of a bad value, not its cause.
        return f"invalid IR: {broken[1].strip()[:200]}", "invalid IR"
    for pattern in _MESSAGES:
        if (found := pattern.search(finished.log)) and found[1].strip():
            said = re.sub(r"(0x[0-9a-f]+|\bt\d+): ", "", found[1].strip())[:200]
            if selecting := re.match(r"Cannot select: (\S+ = )?(intrinsic %[\w.]+|[\w:]+)", said):
                return selecting[0], f"Cannot select {selecting[2]}"
            return said, said if said.startswith("Assertion") else without_particulars(said)
    frames = [frame for frame in _FRAME.findall(finished.log) if not _HANDLERS.search(frame)]
    where = f" in {frames[0].strip()[:100]}" if frames else ""
    return finished.ending + where, finished.ending + where


def without_particulars(message: str) -> str:
    return re.sub(r"0x[0-9a-f]+|\d+", "N", re.sub(r"[%@$][\w.]+|\(in function.*", "", message))[:100].strip()
