"""Notice what LLVM does for the first time, from its output alone."""

import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from fuzz.cases import Case
from oracles.listing import Listing, listings
from oracles.portability import for_back_end, refusal
from oracles.survey import Survey
from oracles.verdict import QUICK, Setup
from reference.ir import Function
from triage.shapes import body, family

# A larger case owes its news to its size, and is a poor seed.
_LARGEST_SEED = 8
# Assembly costs one more `llc`, so only every so many batches list one back end's.
_CASES_A_LISTING = 600


class News(NamedTuple):
    case: Case
    behaviours: frozenset[int]


def news_of(cases: Sequence[Case], found: Survey, setups: Sequence[Setup], first: int) -> list[News]:
    """The coordinator knows which of these behaviours are new."""
    failed = {failure.case for failure in found.failures}
    small = [
        number for number, case in enumerate(cases) if case.function.size <= _LARGEST_SEED and number not in failed
    ]
    seen = {number: set(_rewrites(cases[number].function, found.outputs.get(number))) for number in small}
    back_ends = [setup for setup in setups if setup.oracle == "execution"]
    if back_ends and first % _CASES_A_LISTING == 0:
        setup = back_ends[first // _CASES_A_LISTING % len(back_ends)]
        small = [number for number in small if not refusal(setup, cases[number].function)]
        functions = [for_back_end(cases[number].function) for number in small]
        for number, listing in zip(small, listings(setup, functions, QUICK), strict=True):
            if isinstance(listing, Listing):
                seen[number].update(f"{setup.target} {each}" for each in _opcodes(listing))
    return [
        News(cases[number], frozenset(zlib.crc32(each.encode()) for each in own)) for number, own in seen.items() if own
    ]


def _rewrites(source: Function, output: Function | None) -> Iterator[str]:
    """Which kinds of operation went, and which came."""
    if output:
        before, after = (Counter(family(each.op) for each in body(function)) for function in (source, output))
        if len(gone := before - after) <= 3:
            yield f"{sorted(gone)} {sorted(after - before)}"


def _opcodes(listing: Listing) -> Iterator[str]:
    words = (line.split()[0] for line in listing.text.splitlines() if line[:1].isspace() and line.strip())
    opcodes = [word for word in words if word[0].isalpha()]
    yield from opcodes
    yield from map(" ".join, pairwise(opcodes))
