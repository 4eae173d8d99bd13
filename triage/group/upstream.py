"""Which file of the built-in corpus has the same fault as a finding, and so which upstream report it has."""

import re
from collections.abc import Set
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import corpus
from oracles.failure import Failure
from oracles.registry import examine, examine_one
from oracles.setup import QUICK, Setup
from oracles.symptom import BREAKDOWNS
from oracles.targets.flags import values_of
from oracles.targets.target import Tool
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_input, parse_module
from triage.group.matching import families, occurrences
from triage.group.repeats import Known, recognise
from triage.group.signature import effective_target

# A file is near a finding if they differ in at most this many families of operations.
_NEAR = 2


class KnownAs(NamedTuple):
    file: str = ""
    report: str = ""


class _Reproducer(NamedTuple):
    name: KnownAs
    header: dict[str, str]
    function: Function


@cache
def _reproducers() -> list[_Reproducer]:
    """The files of the corpus that show a fault. Those with a report come first."""
    found = []
    for path in corpus.files():
        header = corpus.headers(path)
        if "upstream" in header and "bad" in header:
            report = header["upstream"] if re.search(r"#\d+", header["upstream"]) else ""
            if function := parse_module(path.read_text(encoding="utf-8")).functions.get("f"):
                found.append(_Reproducer(KnownAs(str(path.relative_to(corpus.ROOT)), report), header, function))
    return sorted(found, key=lambda each: not each.name.report)


def known_as(setup: Setup, finding: Known, original: Function) -> KnownAs:
    """A file has the finding's fault if it fails on the same toolchain, and would be taken for a repeat."""
    if not setup.oracle.judges_correctness:
        return KnownAs()
    reduced = finding.reproducers[0]
    failing = _failing(setup, finding.targets, families(reduced) | families(original), finding.kind in BREAKDOWNS)
    repeats = recognise([failure for _, failure in failing], [finding])
    distances: dict[KnownAs, int] = {}
    for (name, failure), repeat in zip(failing, repeats, strict=True):
        function = failure.function
        is_the_case = tidy_names(function) == tidy_names(original)
        distance = len(families(function) ^ families(reduced))
        is_part = distance <= 1 and occurrences(function, reduced)
        # A message such as "Do not know how to widen this" is the same for unrelated operations.
        is_related = not finding.symptom.names_its_cause or not families(function).isdisjoint(families(reduced))
        if (repeat and is_related) or is_the_case or (is_part and finding.could_be(failure)):
            distances[name] = 0 if is_the_case else distance
    # A large file may also fail by a commoner fault, so the nearest wins. Among near ones, one with a report does.
    return min(distances, key=lambda name: max(distances[name], _NEAR), default=KnownAs())


def reduced_already(failure: Failure) -> Failure | None:
    """The failure of the corpus's own reproducer, if that explains this one as a finding's reproducer would."""
    setup, verdict, present = failure.setup, failure.verdict, families(failure.function)
    for each in _reproducers() if setup.oracle.judges_correctness else ():
        header, function = each.header, each.function
        is_for_it = header["kind"] == verdict.kind and header["target"] == setup.target.name
        if not (is_for_it and families(function) <= present and occurrences(function, failure.function)):
            continue
        first = parse_input(header["input"], function) if header.get("input") else None
        own = failure.seen_again(examine_one(setup, function, QUICK._replace(first=first)), function)
        if _is_its_own(each, own) and own.verdict.symptom == verdict.symptom:
            known = Known(1, "", verdict.kind, (setup.target.name,), setup.oracle, verdict.symptom, 1, (function,))
            if verdict.symptom.names_its_cause or recognise([failure], [known])[0]:
                return own
    return None


def _failing(
    setup: Setup, targets: tuple[str, ...], operations: Set[str], is_breakdown: bool
) -> list[tuple[KnownAs, Failure]]:
    """The files that fail here, of those that have one of these families of operations, or that only pass a value."""
    chosen = [
        each
        for each in _reproducers()
        if (each.header["kind"] in BREAKDOWNS) == is_breakdown and _is_meant_for(each.header, setup, targets)
        if not (operations and families(each.function)) or not operations.isdisjoint(families(each.function))
    ]
    inputs = {
        each.function: parse_input(each.header["input"], each.function) for each in chosen if each.header.get("input")
    }
    verdicts = examine(setup, [each.function for each in chosen], QUICK._replace(hint=inputs.get)) if chosen else ()
    failures = [Failure(setup, each.function, verdict) for each, verdict in zip(chosen, verdicts, strict=True)]
    if setup.tool is Tool.OPT and is_breakdown:
        failures = list(map(_or_under_its_own_flags, failures, chosen))
    return [(each.name, failure) for each, failure in zip(chosen, failures, strict=True) if _is_its_own(each, failure)]


def _is_its_own(reproducer: _Reproducer, failure: Failure) -> bool:
    """Whether the file fails as its header says. A build with a new fault in the same operation may fail it by that."""
    found, stated = failure.verdict.counterexample, reproducer.header.get("got", "")
    if failure.setup.tool is not Tool.OPT or not found or reproducer.header["target"] != failure.setup.target.name:
        return failure.verdict.is_fault
    return failure.verdict.is_fault and ("poison" in found.got) == ("poison" in stated)


def _or_under_its_own_flags(failure: Failure, reproducer: _Reproducer) -> Failure:
    """A file may need a triple's costs to reach the code on which the finding crashes without one."""
    own = replace(failure.setup, flags=tuple(reproducer.header["flags"].split()))
    may_need_them = reproducer.header["kind"] == Kind.CRASH and _has_the_passes_of(reproducer.header, failure.setup)
    if failure.verdict.is_fault or not may_need_them or own == failure.setup or own.refusal():
        return failure
    return Failure(own, failure.function, examine_one(own, failure.function, QUICK))


def _is_meant_for(header: dict[str, str], setup: Setup, targets: tuple[str, ...]) -> bool:
    """A file that hangs costs a timeout, so only those of the finding's targets or pass are tried."""
    if setup.tool is Tool.OPT and header["kind"] == Kind.HANG:
        return _has_the_passes_of(header, setup)
    return header["target"] in (*targets, effective_target(setup))


def _has_the_passes_of(header: dict[str, str], setup: Setup) -> bool:
    return values_of(tuple(header["flags"].split()), "passes") == values_of(setup.flags, "passes")
