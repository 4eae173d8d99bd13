"""One line of what `fuzz check` and `fuzz verify` report."""

from typing import NamedTuple

from oracles.failure import AnyFailure
from oracles.targets.flags import Flags
from oracles.verdict import Verdict


class Result(NamedTuple):
    function: str
    verdict: Verdict
    # `fuzz verify` compares two given functions, so its results have none of the fields from here on.
    target: str | None = None
    file: str = ""
    llvm: str = ""
    # The flags that gave the verdict, and every set that was tried.
    flags: Flags = ()
    tried: tuple[Flags, ...] = ()
    # What to reduce and store: at most one failure for each set of flags.
    failures: tuple[AnyFailure, ...] = ()
