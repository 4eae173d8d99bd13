"""Which upstream report in the corpus a finding looks like."""

import re
from functools import cache

import corpus
from reference.ir.function import Function
from reference.syntax.parser import parse_module
from triage.finding import Finding, version_key
from triage.group.matching import families, occurrences


@cache
def _reports() -> list[tuple[dict[str, str], Function]]:
    """The header and the function of each file of the corpus that has an upstream report."""
    reports = []
    for path in corpus.files():
        header = corpus.headers(path)
        if re.search(r"#\d+", header.get("upstream", "")):
            reports.append((header, parse_module(path.read_text(encoding="utf-8")).functions["f"]))
    return reports


def report_for(finding: Finding, function: Function) -> str:
    """A report of the same kind, target and release, where one function holds the other and little more."""
    release = str(version_key(finding.llvm)[0])
    for header, reported in _reports():
        if header["kind"] != finding.kind or header["target"] not in (finding.target, *finding.also_on):
            continue
        holds = occurrences(function, reported) or occurrences(reported, function)
        if release in header["bad"].split() and holds and len(families(function) ^ families(reported)) <= 1:
            return header["upstream"]
    return ""
