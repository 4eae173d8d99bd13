"""Which file of the built-in corpus has a finding's fault, and so which upstream report does.

It is worked out from the files' headers whenever a finding is shown, so it follows the corpus.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import corpus
from oracles.llvm.versions import major_of

HEADERS = ("shape", "reduced-shape", "cause")


class Match(NamedTuple):
    file: str = ""
    # Such as `llvm/llvm-project#1`. It is empty if nobody is known to have reported the fault.
    report: str = ""

    @property
    def number(self) -> str:
        return self.report.rpartition("#")[2]

    @property
    def text(self) -> str:
        return f"reported upstream as #{self.number}" if self.report else ""


class _File(NamedTuple):
    match: Match
    target: str
    good: list[int]


@cache
def _files_by_key() -> dict[str, list[_File]]:
    found = defaultdict(list)
    for path in corpus.files():
        header = corpus.headers(path)
        for key in {header[name] for name in HEADERS if name in header}:
            match = Match(str(path.relative_to(corpus.ROOT)), header["upstream"] if "#" in header["upstream"] else "")
            found[key].append(_File(match, header["target"], list(map(int, header["good"].split()))))
    return dict(found)


def match_for(cause: str, shape: str, targets: list[str], version: str) -> Match:
    """A wrong report makes a user skip a new bug, so there is none where files of one shape have different reports."""

    def matches(key: str) -> list[Match]:
        files = _files_by_key().get(key, ())
        return [each.match for each in files if each.target in targets and major_of(version) not in each.good]

    if by_cause := matches(cause):
        return by_cause[0]
    by_shape = matches(shape)
    if len({each.report for each in by_shape} - {""}) > 1:
        return Match()
    return max(by_shape, key=lambda each: bool(each.report), default=Match())
