"""Read the log of a tool that failed: what broke, in which pass and in which function."""

import re

from oracles.llvm.process import Finished, Limit
from oracles.symptom import Breakdown, Symptom
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind

_RUNNING = re.compile(r"""Running pass ['"](.+?)['"] on (?:function|loop|basic block) ['"]@?(.+?)['"]$""", re.MULTILINE)
_NAMED = re.compile(r"(?:In function:|- function: |in function:?) +'?([\w.]+)")
_FRAME = re.compile(r"^ *#?\d+ .*?0x[0-9a-f]+ +(llvm::[^(\n]+|_ZN\w+)", re.MULTILINE)
_HANDLERS = re.compile("PrintStackTrace|RunSignalHandlers|report_fatal_error|CleanupOnSignal")
_PARSE_ERROR = re.compile(r"<stdin>:\d+:\d+: error: (.*)|(input module (?:cannot be verified|is broken))")
_GISEL_GIVES_UP = re.compile(r"LLVM ERROR: (unable to (?:legalize|translate|lower|map)\b[\w ]*|cannot select)")
# `-fast-isel-abort` asks for these in place of the usual fallback.
_FAST_ISEL_GIVES_UP = re.compile(r"LLVM ERROR: FastISel (?:missed|didn't lower)")
_BROKEN = re.compile(r"\A(.*)\n(?s:.*)LLVM ERROR: Broken (?:module|function)")
_MESSAGES = (
    re.compile(r"(Assertion .*? failed)"),
    re.compile(r"^(.*)\nUNREACHABLE executed", re.MULTILINE),
    re.compile(r"(UNREACHABLE executed at .*?):\d+"),
    re.compile(r"\*\*\* (Bad machine code: .*?) \*\*\*"),
    re.compile(r"LLVM ERROR: (.*)"),
    re.compile(r"\berror: (.*)"),
)
# An assertion is one pass's own unless it stands in a header or in a library that all passes use, or is a cast's.
_IN_A_HELPER = re.compile(
    r"(?:\.h|/(?:Support|IR)/\w+\.cpp|SelectionDAG\.cpp|c\+\+/[\w/.]+):\d+: .*Assertion |Assertion .*(?:cast|isa)<"
)
_CANNOT_SELECT = re.compile(r"Cannot select: (\S+ = )?(intrinsic %[\w.]+|[\w:]+)")
_NODE_NUMBER = re.compile(r"(0x[0-9a-f]+|\bt\d+): ")
DIAGNOSTIC = re.compile(r"^(?:.*: )?error: (.*)", re.MULTILINE)
_FATAL_ERROR = re.compile(r"^LLVM ERROR: (.*)", re.MULTILINE)
# From this release on, a fatal error aborts if it is a bug, and exits if it is the user's mistake.
_ABORTS_ON_BUGS = 11
# These are the words in which LLVM says that it was asked for something that it does not do.
_DECLINES = re.compile(
    r"unsupported|not (yet )?(supported|implemented|available)|(does not|doesn't|don't) support|only support"
    r"|hasn't implemented|unimplemented|require(s|ments)|must reserve|disabled|fixpoint",
    re.IGNORECASE,
)
_LOG_LINES, _LOG_COLUMNS = 40, 300


def crashing_function(log: str) -> str:
    """The function that the tool was in, if the log says."""
    if running := _RUNNING.findall(log):
        return str(running[-1][1])
    named = _NAMED.search(log)
    return named[1] if named else ""


def read_crash(tool: str, finished: Finished, flags: tuple[str, ...]) -> Verdict:
    log = finished.log
    if refused := _PARSE_ERROR.search(log):
        return Verdict(Kind.UNSUPPORTED, f"{tool} rejects the IR: {refused[1] or log.strip().splitlines()[0]}")
    if any("global-isel" in flag for flag in flags) and (gave_up := _GISEL_GIVES_UP.search(log)):
        return Verdict(Kind.UNSUPPORTED, f"GlobalISel does not handle it: {gave_up[1]}")
    if _FAST_ISEL_GIVES_UP.search(log):
        return Verdict(Kind.UNSUPPORTED, "FastISel does not handle it")
    kind, symptom = Kind.CRASH, Symptom(Breakdown.NEVER_FINISHES)
    if finished.exceeded is Limit.TIME:
        kind, message = Kind.HANG, f"{tool} does not finish"
    elif finished.exceeded:
        message = f"{tool} does not finish, and its {finished.exceeded} grows without bound"
    else:
        message, symptom = _message_and_symptom(finished)
    pass_name = _running_pass(log)
    if pass_name:
        message += f" (in {pass_name})"
    return Verdict(kind, message, symptom, pass_name=pass_name, output=_excerpt(log))


def declined(finished: Finished, verdict: Verdict, major: int) -> str:
    """The message of a tool that reported an error in its input. What it does after that says nothing."""
    if diagnostic := DIAGNOSTIC.search(finished.log):
        return diagnostic[1]
    fatal = _FATAL_ERROR.search(finished.log)
    exited = not finished.killed_by and not finished.exceeded and major >= _ABORTS_ON_BUGS
    return fatal[1] if fatal and exited and verdict.symptom.breakdown is Breakdown.FATAL_ERROR else ""


def diagnosed_as_unsupported(finished: Finished) -> str:
    """The diagnostic, if the tool said that the CPU cannot do what the function asks. It may crash after that."""
    diagnostic = DIAGNOSTIC.search(finished.log)
    return diagnostic[1].rpartition(": ")[2] if diagnostic and _DECLINES.search(diagnostic[1]) else ""


def says_it_is_unsupported(verdict: Verdict) -> bool:
    message = verdict.symptom.message if verdict.symptom.breakdown is Breakdown.FATAL_ERROR else ""
    return bool(_DECLINES.search(message)) and not message.startswith("Bad machine code")


def _running_pass(log: str) -> str:
    """The innermost pass of the stack dump, without its parameters."""
    running = _RUNNING.findall(log)
    return re.sub(r"<.*>", "", running[-1][0]) if running else ""


def _excerpt(log: str) -> str:
    lines = [line for line in log.splitlines() if "Program arguments" not in line and "PLEASE" not in line]
    text = "\n".join(line[:_LOG_COLUMNS] for line in lines)
    return "\n".join(text.splitlines()[:_LOG_LINES])


def _message_and_symptom(finished: Finished) -> tuple[str, Symptom]:
    if broken := _BROKEN.search(finished.log):
        # The verifier names the user of a bad value and not its cause, so its message is no part of the symptom.
        return f"invalid IR: {broken[1].strip()[:200]}", Symptom(Breakdown.INVALID_IR)
    if message := _error_message(finished.log):
        if selecting := _CANNOT_SELECT.match(message):
            return selecting[0], Symptom(Breakdown.CANNOT_SELECT, selecting[2])
        if message.startswith("Assertion"):
            is_in_a_helper = _IN_A_HELPER.search(finished.log)
            return message, Symptom(Breakdown.HELPER_ASSERTION if is_in_a_helper else Breakdown.ASSERTION, message)
        return message, Symptom(Breakdown.FATAL_ERROR, without_particulars(message))
    message = finished.ending
    frames = [frame for frame in _FRAME.findall(finished.log) if not _HANDLERS.search(frame)]
    if frames:
        message += f" in {frames[0].strip()[:100]}"
    return message, Symptom(Breakdown.SIGNAL if finished.killed_by else Breakdown.EXIT_STATUS, message)


def _error_message(log: str) -> str:
    for pattern in _MESSAGES:
        found = pattern.search(log)
        if found and found[1].strip():
            return _NODE_NUMBER.sub("", found[1].strip())[:200]
    return ""


def without_particulars(message: str) -> str:
    """The message without names, and with N for each number, so that it is the same for every case."""
    nameless = re.sub(r"[%@$][\w.]+|\(in function.*", "", message)
    return re.sub(r"0x[0-9a-f]+|\d+", "N", nameless)[:100].strip()
