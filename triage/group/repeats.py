"""Recognise a failure as one more sighting of a finding, without reducing it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from oracles.failure import AnyFailure, Failure
from oracles.oracle import Oracle
from oracles.registry import examine
from oracles.setup import QUICK, Setup
from oracles.symptom import Symptom
from reference.ir import edit
from reference.ir.function import Function, Instruction, Param
from reference.refinement.judgement import Kind
from triage.group.matching import occurrences
from triage.group.signature import effective_target, qualified, signature_of_symptom


class Known(NamedTuple):
    """What a worker needs to know of a finding."""

    id: int
    key: str
    kind: Kind
    targets: tuple[str, ...]
    oracle: Oracle
    symptom: Symptom
    hits: int
    # Reduced functions that showed the fault. The first is the finding's own.
    reproducers: tuple[Function, ...]
    not_in_baseline: bool = False

    def sites(self, function: Function) -> list[Instruction]:
        """The instructions of the function at which one of the reproducers occurs."""
        return [site for reproducer in self.reproducers for site in occurrences(reproducer, function)]

    def could_be(self, failure: Failure) -> bool:
        setup, verdict = failure.setup, failure.verdict
        involved = {setup.target.name, setup.target.fallback, effective_target(setup)}
        if involved.isdisjoint(self.targets) or setup.oracle is not self.oracle:
            return False
        if verdict.is_breakdown or self.symptom.never_finishes:
            return self.symptom == verdict.symptom
        return self.kind is verdict.kind


class Cluster(NamedTuple):
    """Failures that look alike before they are reduced. The backlog learns what a finding costs in each cluster."""

    kind: Kind
    # The failures' signature if they are `named`, and otherwise their target, oracle and symptom.
    label: str
    not_in_baseline: bool = False
    # The symptom names its cause, so that all failures of the cluster belong to one finding.
    named: bool = False

    @staticmethod
    def of(failure: AnyFailure, *, not_in_baseline: bool) -> "Cluster":
        setup, verdict = failure.setup, failure.verdict
        signature = signature_of_symptom(failure)
        label = signature or f"{effective_target(setup)}|{setup.oracle}|{verdict.symptom}"
        return Cluster(verdict.kind, label, not_in_baseline, named=signature is not None)


def recognise(
    failures: Sequence[Failure], known: Iterable[Known], *, not_in_baseline: bool = False
) -> list[int | None]:
    """For each failure, the number of the finding that explains it, if one does.

    A finding explains a failure if its reproducer occurs in the function, and the function passes without that part.
    Failures that are `not_in_baseline` are compared only with findings of which the same is true, and vice versa.
    """
    by_key = {each.key: each for each in known if each.not_in_baseline == not_in_baseline}
    found: list[int | None] = [None] * len(failures)
    to_check: dict[Setup, dict[int, Function]] = defaultdict(dict)
    for place, failure in enumerate(failures):
        if signature := signature_of_symptom(failure):
            same = by_key.get(qualified(signature, not_in_baseline=not_in_baseline))
            found[place] = same.id if same else None
            continue
        for finding in by_key.values():
            if finding.could_be(failure) and (sites := finding.sites(failure.function)):
                found[place] = finding.id
                # A fault in returning a value cannot be cut out.
                if sites[0].op != "ret" and (rest := _without(failure.function, sites)).size:
                    to_check[failure.setup][place] = rest
                break
    for setup, rests in to_check.items():
        for place, verdict in zip(rests, examine(setup, list(rests.values()), QUICK), strict=True):
            if verdict.is_fault:
                found[place] = None
    return found


def _without(function: Function, sites: list[Instruction]) -> Function:
    """The function without the sites, and with an argument for the value of each."""
    # A site that gives a pair stays, since a pair cannot be an argument.
    values = list({site.name: site for site in sites if site.name and site.type.kind != "pair"}.values())
    gone = values + [site for site in sites if not site.name]
    rest = edit.expand(function, lambda each: () if each in gone else (each,))
    rest = rest._replace(params=(*rest.params, *(Param(site.type, site.name) for site in values)))
    return edit.remove_unused_params(edit.remove_dead_code(rest))
