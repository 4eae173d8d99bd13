"""Numbers, constants and names as a person would write them."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from triage.history import runs_of

_VECTOR = re.compile(r"(<(?:vscale x )?\d+ x \w+>) <([^<>]+)>")
_ZEROS = ("0", "false")
# A vector of up to this many lanes is easier to read in full.
_SHORT_VECTOR = 4
_ODD_LANES_TO_NAME = 4
_SCOPES = re.compile(r"\(anonymous namespace\)::|\bllvm::")


def listed(words: Iterable[str], conjunction: str = "and") -> str:
    *most, last = words
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def spans(numbers: Sequence[int]) -> str:
    """Such as `0, 2 and 16 to 63`."""
    words: list[str] = []
    for run in runs_of(numbers):
        words += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    return listed(words)


def lanes_of(constant: str | None) -> list[str]:
    """Each lane of a vector constant, without its type."""
    vector = _VECTOR.fullmatch((constant or "").removeprefix("ptr to "))
    return [lane.split()[-1] for lane in vector[2].split(", ")] if vector else []


def compact(text: str) -> str:
    """The text with each long vector whose lanes are nearly all alike written as that lane and the exceptions."""
    return _VECTOR.sub(_compact_vector, text)


def _compact_vector(vector: re.Match[str]) -> str:
    lanes = vector[2].split(", ")
    ((usual, count),) = Counter(lanes).most_common(1)
    odd = [f"lane {index} = {lane.split()[-1]}" for index, lane in enumerate(lanes) if lane != usual]
    if len(lanes) <= _SHORT_VECTOR or len(odd) > _ODD_LANES_TO_NAME or count < len(lanes) * 3 // 4:
        return vector[0]
    filled = "zeroinitializer" if usual.split()[-1] in _ZEROS else f"splat ({usual})"
    return f"{vector[1]} {filled} (but {', '.join(odd)})" if odd else f"{vector[1]} {filled}"


def function_name(demangled: str) -> str:
    """A C++ function without its parameters and its usual namespaces."""
    return _SCOPES.sub("", demangled).partition("(")[0]


def upstream_url(reference: str) -> str:
    """The address of a reference such as `llvm/llvm-project#1`, or nothing for other text."""
    found = re.fullmatch(r"([\w.-]+/[\w.-]+)#(\d+)", reference)
    return f"https://github.com/{found[1]}/issues/{found[2]}" if found else ""
