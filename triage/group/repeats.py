"""Recognise a failure as one more sighting of a finding, without reducing it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oracles.llvm.crash import NEVER_FINISHES
from oracles.llvm.setup import QUICK, Setup
from oracles.pipeline import Failure
from oracles.registry import examine
from oracles.targets.table import TARGETS
from reference.ir import edit
from reference.ir.function import Function, Instruction, Param
from triage.group.matching import occurrences
from triage.group.signature import route, signature_of_symptom

NOT_IN_BASELINE = "|not in baseline"


class Known(NamedTuple):
    """What a worker needs of a finding. `forms` are reduced functions that showed it."""

    id: int
    key: str
    kind: str
    targets: tuple[str, ...]
    oracle: str
    symptom: str
    hits: int
    forms: tuple[Function, ...]

    def sites(self, function: Function) -> list[Instruction]:
        return [site for form in self.forms for site in occurrences(form, function)]

    def could_be(self, failure: Failure) -> bool:
        setup, verdict = failure.setup, failure.verdict
        fallback = TARGETS[setup.target].fallback if setup.target in TARGETS else ""
        if not {setup.target, fallback, route(setup)} & set(self.targets) or setup.oracle != self.oracle:
            return False
        if NEVER_FINISHES in (self.symptom, verdict.symptom) or verdict.kind == "crash":
            return self.symptom == verdict.symptom
        return self.kind == verdict.kind


def recognise(failures: Sequence[Failure], known: Iterable[Known], *, introduced: bool = False) -> list[int | None]:
    """For each failure the finding that explains it: its form is there, and without that all is well.

    `introduced` failures are those that the baseline lacks, and they are never taken for older ones.
    """
    suffix = NOT_IN_BASELINE * introduced
    by_key = {each.key: each for each in known if each.key.endswith(NOT_IN_BASELINE) == introduced}
    found: list[int | None] = [None] * len(failures)
    doubts: dict[Setup, list[tuple[int, Function]]] = defaultdict(list)
    for place, failure in enumerate(failures):
        if named := signature_of_symptom(failure.setup, failure.verdict):
            found[place] = by_key[named + suffix].id if named + suffix in by_key else None
            continue
        for each in by_key.values():
            if each.could_be(failure) and (sites := each.sites(failure.function)):
                found[place] = each.id
                if sites[0].op != "ret":
                    doubts[failure.setup].append((place, _without(failure.function, sites)))
                break
    for setup, neutral in doubts.items():
        left = [(place, function) for place, function in neutral if function.size]
        for (place, _), verdict in zip(left, examine(setup, [function for _, function in left], QUICK), strict=True):
            if verdict.is_fault:
                found[place] = None
    return found


def _without(function: Function, sites: list[Instruction]) -> Function:
    """With an argument for what each site computes."""
    gone = list({site.name: site for site in sites if site.name and site.type.kind != "pair"}.values())
    rest = edit.expand(function, lambda each: () if each in gone or (each in sites and not each.name) else (each,))
    rest = rest._replace(params=(*rest.params, *(Param(site.type, site.name) for site in gone)))
    return edit.remove_unused_params(edit.remove_dead_code(rest))
