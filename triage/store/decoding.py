"""Turn the text of a stored row back into typed data.

Format 1 keeps a symptom, a title, a verdict's remarks and a cluster only as text. This is the one place that reads
such text, and all other code decides on what it gives.
"""

import re

from oracles.machines.base import TIMEOUT
from oracles.symptom import BREAKDOWNS, HELD_BACK_TEXT, IN_CALL_TEXT, Breakdown, Symptom
from reference.refinement.judgement import Aspect, Kind
from triage.finding import Title, Verb

# Each of these may be followed by the top frame of the stack.
_SIGNAL = re.compile(r"SIG[A-Z0-9]+( in .*)?")
_EXIT_STATUS = re.compile(r"exit status -?\d+( in .*)?")
_TITLE = re.compile(rf"(.*?) ({'|'.join(Verb)}) (.*)", re.DOTALL)


def symptom_of(kind: Kind, text: str) -> Symptom:
    """The inverse of `str(symptom)`."""
    if kind in BREAKDOWNS:
        return _breakdown(text)
    if kind is Kind.MISSED_FOLD:
        return Symptom(fold=text)
    if text == HELD_BACK_TEXT:
        return Symptom(held_back=True)
    if text == IN_CALL_TEXT:
        return Symptom(in_call=True)
    return Symptom(aspect=Aspect(text))


def _breakdown(text: str) -> Symptom:
    if text in (Breakdown.NEVER_FINISHES, Breakdown.INVALID_IR):
        return Symptom(Breakdown(text))
    for breakdown, separator in ((Breakdown.CANNOT_SELECT, " "), (Breakdown.INVALID_MODULE, ": ")):
        prefix = breakdown + separator
        if text.startswith(prefix):
            return Symptom(breakdown, text.removeprefix(prefix))
    if text.startswith("Assertion") and text.endswith(suffix := f" {Breakdown.HELPER_ASSERTION}"):
        return Symptom(Breakdown.HELPER_ASSERTION, text.removesuffix(suffix))
    if _SIGNAL.fullmatch(text):
        return Symptom(Breakdown.SIGNAL, text)
    if _EXIT_STATUS.fullmatch(text):
        return Symptom(Breakdown.EXIT_STATUS, text)
    return Symptom(Breakdown.ASSERTION if text.startswith("Assertion") else Breakdown.FATAL_ERROR, text)


def escaped_verifier(detail: str) -> bool:
    """Whether `opt` printed invalid IR and ended well. Only a row's detail says so."""
    return detail.startswith("opt emits invalid IR")


def is_endless(got: str | None) -> bool:
    """Whether compiled code ran on and on. Only what a row says that the code gave tells that from another trap."""
    return got is not None and got.startswith(TIMEOUT.name)


def remarks_of(detail: str, got: str | None) -> tuple[str, ...]:
    """The clauses of a verdict's detail that follow the value which the code gave."""
    if got is None:
        return ()
    rest = detail.partition(f"got: {got}")[2].removeprefix("; ")
    return tuple(rest.split("; ")) if rest else ()


def title_of(text: str) -> Title:
    """The inverse of `str(title)`."""
    found = _TITLE.fullmatch(text)
    return Title(found[1], Verb(found[2]), found[3]) if found else Title("", None, text)


def cluster_of(text: str) -> tuple[Kind, str, bool]:
    """The kind, the label and `not_in_baseline` of a pending failure's cluster."""
    kind, _, rest = text.partition("|")
    label, _, not_in_baseline = rest.rpartition("|")
    return Kind(kind), label, not_in_baseline == "True"
