"""Recognise a failure as one more sighting of a finding, without reducing it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from oracles.failure import AnyFailure, Failure
from oracles.llvm.coverage.image import NoCoverage
from oracles.oracle import Oracle
from oracles.registry import examine
from oracles.setup import QUICK, Setup
from oracles.symptom import Symptom
from oracles.targets.opt import REFERENCE
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir import edit
from reference.ir.control_flow import has_loop
from reference.ir.function import Function, Instruction, Param
from reference.ir.types import Type
from reference.refinement.judgement import Kind
from triage.finding import Culprit, Finding
from triage.group.disabling import Effect, effects_of_disabling, has_gone
from triage.group.footprint import Footprint, hazards_of, without_hazards
from triage.group.frames import stack_footprint
from triage.group.matching import body, families, occurrences
from triage.group.passing import passes_like, with_plain_signature
from triage.group.signature import effective_target, qualified, signature_of_symptom
from triage.group.spectra import image_for, reached_by_each

# A repeat runs this share of a footprint's blocks. The others may belong to the form of the one case that gave it.
_SHARE_OF_BLOCKS, _SHARE_WITH_A_CURE = 0.75, 0.5
# A function with more instructions than this beyond a reproducer's may run its blocks and fail in another part.
_FURTHER_INSTRUCTIONS = 4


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
    footprints: tuple[Footprint, ...] = ()
    # The digests of the builds that it was seen on. A row of format 1 or 2 has none until it is seen again.
    builds: tuple[str, ...] = ()

    @staticmethod
    def of(finding: Finding, reproducers: tuple[Function, ...], footprints: tuple[Footprint, ...]) -> "Known":
        ours = finding.culprit is Culprit.REFERENCE
        return Known(
            id=finding.id,
            key=finding.key,
            kind=finding.kind,
            targets=(REFERENCE.name,) if ours else (finding.target, *finding.also_on),
            oracle=finding.oracle,
            symptom=finding.symptom,
            hits=finding.hits,
            reproducers=reproducers,
            not_in_baseline=bool(finding.not_in_baseline),
            footprints=footprints,
            builds=tuple(finding.builds),
        )

    def wrongly_passed(self, function: Function) -> list[Type]:
        """The function's signature has types like these, for which a reproducer that computes nothing fails."""
        types = (each.result for each in self.reproducers if not body(each))
        return [type_ for type_ in types if passes_like(function, type_)]

    def sites(self, function: Function) -> list[Instruction]:
        """The instructions of the function at which one of the reproducers occurs."""
        return [site for reproducer in self.reproducers for site in occurrences(reproducer, function)]

    def cure_in(self, setup: Setup) -> frozenset[int]:
        """The functions of the setup's build without which its sightings have gone."""
        cured = [each for each in self.footprints if each.cure]
        with suppress(NoCoverage):
            return frozenset(at for each in cured if each.image == image_for(setup).digest for at in each.cure)
        return frozenset()

    def resembles(self, function: Function) -> bool:
        """Whether the function has a reproducer's kinds of operation, and little else."""
        small_enough = (each for each in self.reproducers if function.size <= each.size + _FURTHER_INSTRUCTIONS)
        return any(body(each) and families(each) <= families(function) for each in small_enough)

    def could_be(self, failure: Failure) -> bool:
        setup, verdict = failure.setup, failure.verdict
        involved = {setup.target.name, setup.target.fallback, effective_target(setup)}
        if involved.isdisjoint(self.targets) or setup.oracle is not self.oracle:
            return False
        if verdict.is_breakdown or self.symptom.never_finishes:
            return self.symptom == verdict.symptom
        # A loop is known only by its constructs, and a wrong value must not pass for the poison that they also give.
        is_loop = any(map(has_loop, self.reproducers[:1]))
        return self.kind is verdict.kind and (not is_loop or self.symptom.aspect is verdict.symptom.aspect)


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
    """For each failure, the number of the finding that explains it, if one does. docs/architecture.md has the rules.

    Failures that are `not_in_baseline` are compared only with findings of which the same is true, and vice versa.
    """
    findings = [each for each in known if each.not_in_baseline == not_in_baseline]
    found = [_by_name_or_stack(failure, findings, not_in_baseline=not_in_baseline) for failure in failures]
    by_setup: dict[Setup, dict[int, Failure]] = defaultdict(dict)
    for place, failure in enumerate(failures):
        if not found[place] and not signature_of_symptom(failure):
            by_setup[failure.setup][place] = failure
    for setup, group in by_setup.items():
        claims = {place: claim for place, each in group.items() if (claim := _by_reproducer(each, findings))}
        upheld = _upheld(setup, group, claims)
        others = {place: each for place, each in group.items() if place not in upheld}
        by_blocks = _by_rare_blocks(setup, others, findings)
        # What still fails without a known part runs that part's blocks too, so only a cure can speak for it.
        upheld |= _upheld(setup, others, {at: each for at, each in by_blocks.items() if each.cure or at not in claims})
        for place, claim in upheld.items():
            found[place] = claim.finding
    return found


class _Claim(NamedTuple):
    """That a finding explains a failure, provided that a control passes or, if it `must_fail`, fails.

    If the finding has a `cure`, the failure must also go when that function of LLVM is turned off.
    """

    finding: int
    cure: frozenset[int]
    control: Function | None = None
    must_fail: bool = False

    def is_upheld(self, first: Verdict, control: Verdict) -> bool:
        if self.must_fail:
            return control.is_fault and control.symptom == first.symptom
        if first.kind is Kind.MISSED_FOLD:
            return not control.is_fault
        return has_gone(first, control)


def _upheld(setup: Setup, failures: dict[int, Failure], claims: dict[int, _Claim]) -> dict[int, _Claim]:
    controls = [claim.control for claim in claims.values() if claim.control]
    verdicts = iter(examine(setup, controls, QUICK) if controls else ())
    by_cure: dict[frozenset[int], list[int]] = defaultdict(list)
    for place, claim in claims.items():
        if not claim.control or claim.is_upheld(failures[place].verdict, next(verdicts)):
            by_cure[claim.cure].append(place)
    upheld = by_cure.pop(frozenset(), [])
    for cure, places in by_cure.items():
        effects = effects_of_disabling(cure, [failures[place] for place in places])
        upheld += [place for place, effect in zip(places, effects, strict=True) if effect is Effect.CURES]
    return {place: claims[place] for place in upheld}


def _by_name_or_stack(failure: Failure, findings: Sequence[Known], *, not_in_baseline: bool) -> int | None:
    if signature := signature_of_symptom(failure):
        key = qualified(signature, not_in_baseline=not_in_baseline)
        if same := next((each for each in findings if each.key == key), None):
            return same.id
    stack = stack_footprint(failure.setup, failure.verdict)
    return next((each.id for each in findings if stack in each.footprints), None)


def _by_reproducer(failure: Failure, findings: Sequence[Known]) -> _Claim | None:
    """The reproducer occurs in the function, which must pass without that part."""
    for finding in findings:
        if not finding.could_be(failure):
            continue
        if sites := finding.sites(failure.function):
            rest, cure = _without(failure.function, sites), finding.cure_in(failure.setup)
            # Two faults of `opt` may lie in one instruction. Without a cure, only how each is wrong tells them apart.
            if cure or failure.setup.tool is not Tool.OPT or finding.symptom.aspect is failure.verdict.symptom.aspect:
                return _Claim(finding.id, cure, rest if rest.size else None)
        if types := finding.wrongly_passed(failure.function):
            return _Claim(finding.id, frozenset(), with_plain_signature(failure.function, types))
    return None


def _by_rare_blocks(setup: Setup, failures: dict[int, Failure], findings: Sequence[Known]) -> dict[int, _Claim]:
    """The function runs a footprint's blocks, and must still fail without the hazards that the footprint lacks."""
    try:
        fitting = {place: found for place, each in failures.items() if (found := list(_fitting(each, findings)))}
        watched = {address for found in fitting.values() for _, each in found for address in each.addresses}
        blocks = np.array(sorted(watched), np.uint32)
        reached = reached_by_each(setup, [failures[place].function for place in fitting], blocks)
    except NoCoverage:
        return {}
    claims = {}
    for (place, found), ran in zip(fitting.items(), reached, strict=True):
        function = failures[place].function
        for finding, footprint in found:
            share = _SHARE_WITH_A_CURE if footprint.cure else _SHARE_OF_BLOCKS
            if len(footprint.addresses.intersection(ran.tolist())) >= share * len(footprint.addresses):
                further = hazards_of(function) - footprint.hazards
                control = without_hazards(function, further) if further else None
                claims[place] = _Claim(finding, footprint.cure, control, must_fail=True)
                break
    return claims


def _fitting(failure: Failure, findings: Sequence[Known]) -> Iterator[tuple[int, Footprint]]:
    """The footprints that the failure could have, with their findings. Those with the most hazards come first."""
    setup, symptom = failure.setup, str(failure.verdict.symptom)
    pairs = [(each, footprint) for each in findings if each.oracle is setup.oracle for footprint in each.footprints]
    for finding, footprint in sorted(pairs, key=lambda pair: -len(pair[1].hazards)):
        if footprint.on_stack:
            continue
        is_alike = bool(footprint.cure) or (footprint.symptom == symptom and finding.resembles(failure.function))
        if is_alike and footprint.fits(failure.function) and footprint.image == image_for(setup).digest:
            yield finding.id, footprint


def with_same_cause(footprint: Footprint | None, oracle: Oracle, known: Iterable[Known]) -> Known | None:
    """The finding that a reduced failure with this footprint belongs to."""
    if not footprint:
        return None
    same_oracle = (each for each in known if each.oracle is oracle)
    return next((each for each in same_oracle if any(map(footprint.shares_cause_with, each.footprints))), None)


def _without(function: Function, sites: list[Instruction]) -> Function:
    """The function without the sites, and with an argument for the value of each."""
    # A site that gives a pair stays, since a pair cannot be an argument.
    values = list({site.name: site for site in sites if site.name and site.type.kind != "pair"}.values())
    gone = values + [site for site in sites if not site.name]
    rest = edit.expand(function, lambda each: () if each in gone else (each,))
    rest = rest._replace(params=(*rest.params, *(Param(site.type, site.name) for site in values)))
    return edit.remove_unused_params(edit.remove_dead_code(rest))
