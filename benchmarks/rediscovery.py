"""Bisect the faults in the databases given, and say which known faults are among them.

A match has the same target, the same bad releases wherever both can be judged, and the known
fault's `key` operation or another of its family.
"""

import sys
from pathlib import Path

import corpus
from benchmarks.common import FAULTS, bisect_once, print_table
from oracles.oracle import Oracle
from oracles.targets.table import TARGETS
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_module
from triage import reproduce
from triage.finding import Finding
from triage.group.matching import families, family
from triage.reduce.weight import has_undef
from triage.store import findings
from triage.store.database import opened

KNOWN = {path.stem: header for path in corpus.files("known-bugs") if "needs" not in (header := corpus.headers(path))}


def resembles(name: str, finding: Finding) -> bool:
    """The finding needs no `undef` that the known fault lacks, and they share half of their families of operations."""
    theirs = parse_module((corpus.ROOT / "known-bugs" / f"{name}.ll").read_text(encoding="utf-8")).functions["f"]
    ours = reproduce.function_of(finding)
    if finding.needs_undef and not has_undef(theirs):
        return False
    return 2 * len(families(ours) & families(theirs)) >= len(families(ours) | families(theirs))


def candidates(finding: Finding) -> list[str]:
    targets = [finding.target, *finding.also_on]
    if "-O0" in finding.flags:
        targets.append(TARGETS[finding.target].target_at_o0)
    return [
        name
        for name, header in KNOWN.items()
        if header["target"] in targets
        and finding.llvm.partition(".")[0] in header["bad"].split()
        and (header["kind"] == Kind.MISCOMPILE) == (finding.kind is Kind.MISCOMPILE)
        and finding.oracle is not Oracle.WHOLE_MODULE
        and family(header["key"]) in families(reproduce.function_of(finding))
    ]


def matches(name: str, finding: Finding) -> bool:
    header, result = KNOWN[name], finding.bisection or {}
    bad, good = (set(map(int, header[line].split())) for line in ("bad", "good"))
    return not (bad & set(result["good"]) or good & set(result["bad"]))


if __name__ == "__main__":
    found: dict[str, str] = {}
    for path in map(Path, sys.argv[1:]):
        with opened(path) as database:
            for finding in findings.select(database, FAULTS):
                names = [name for name in candidates(finding) if name not in found]
                if names:
                    bisect_once(database, finding)
                found.update(
                    (name, f"{path.stem} {finding.id}: {finding.title}") for name in names if matches(name, finding)
                )
    print_table(("known fault", "found as"), ((name, found.get(name, "")) for name in KNOWN))
    print(f"\n{len(found)} of {len(KNOWN)}")
