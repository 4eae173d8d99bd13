"""One line of what `fuzz check` and `fuzz verify` report."""

from typing import NamedTuple

from oracles.failure import Failure
from oracles.verdict import Verdict


class Result(NamedTuple):
    function: str
    verdict: Verdict
    # `fuzz verify` compares two given functions, so its results have neither a target nor a file.
    target: str | None = None
    file: str = ""
    # What to reduce and store, if the verdict is a fault of LLVM's.
    failure: Failure | None = None
