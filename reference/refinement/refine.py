"""Does a target refine its source? Concrete inputs and Z3 both look for a counterexample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import Array
from reference.algebra.solver import GaveUp
from reference.errors import Unsupported
from reference.ir.extents import extents
from reference.ir.function import ALIAS_METADATA, Function
from reference.ir.retyping import at_vscale, one_lane
from reference.ir.values import POISON, Input, filled
from reference.refinement.counterexample import Counterexample, explain
from reference.refinement.judgement import Aspect, Kind
from reference.refinement.minimize import simplest, weight
from reference.refinement.mismatch import mismatches, unconstrained
from reference.refinement.proof import Proof, prove
from reference.refinement.samples import Layout, Samples, layout_of, sample
from reference.semantics.langref import LangRef, distinct

VSCALES = (1, 2, 4)
_CALLEE_PROMISES = {"nounwind", "willreturn", "nofree", "nosync", "norecurse", "nocallback"}


class Effort(NamedTuple):
    """How hard to look: concrete inputs, Z3's resource units a question, and polish of a failure.

    With `proof_first`, inputs run only where the proof fails. That pays when nearly all pairs are right.
    """

    samples: int = 128
    units: int = 20_000_000
    polish: bool = True
    proof_first: bool = False


@dataclass(frozen=True)
class Judgement:
    """`always_undefined` says that the source is undefined on every input, so that any target refines it."""

    verdict: Kind
    detail: str = ""
    counterexample: Counterexample | None = None
    always_undefined: bool = False


def refine(
    source: Function,
    target: Function,
    effort: Effort = Effort(),  # noqa: B008 (immutable)
    langrefs: Sequence[LangRef] = (LangRef(),),
    first: Input | None = None,
) -> Judgement:
    """A miscompile is one under every reading. `first` is tried before any other input."""
    if (source.result, [p.type for p in source.params]) != (target.result, [p.type for p in target.params]):
        return Judgement(Kind.UNSUPPORTED, "the two functions have different signatures")
    failures = []
    for langref in distinct(langrefs, source, target):
        try:
            judgement = _refine_under(source, target, effort, langref, first)
        except Unsupported as error:
            return Judgement(Kind.UNSUPPORTED, str(error))
        if not judgement.counterexample:
            return judgement
        failures.append(judgement)
        effort, first = effort._replace(polish=False), judgement.counterexample.input
    if ALIAS_METADATA in source.attributes:
        return Judgement(Kind.UNKNOWN, f"alias metadata may make this input undefined: {failures[0].detail}")
    return failures[0]


def _refine_under(
    source: Function, target: Function, effort: Effort, langref: LangRef, first: Input | None
) -> Judgement:
    pairs = list(_scenarios(source, target, effort, langref))
    for pair in pairs:
        if first and first[1:] == pair.layout[1:] and pair.failures(Samples.of([first]))[0]:
            return pair.report(first)
    if not effort.proof_first and (found := _searched(pairs)):
        return found
    proofs = []
    for pair in pairs:
        try:
            answer = pair.prove()
        except GaveUp as error:
            unknown = Judgement(Kind.UNKNOWN, f"no fault on {effort.samples} inputs, but Z3 gave up ({error})")
            return (_searched(pairs) if effort.proof_first else None) or unknown
        if isinstance(answer, Input):
            return pair.report(pair.polish(pair.search() or answer))
        proofs.append(answer)
    return _proved(source, target, proofs, pairs)


def _searched(pairs: list["_Pair"]) -> Judgement | None:
    return next((pair.report(pair.polish(failing)) for pair in pairs if (failing := pair.search())), None)


def _proved(source: Function, target: Function, proofs: list[Proof], pairs: list["_Pair"]) -> Judgement:
    touches_memory = any(p.type.kind == "ptr" for p in source.params)
    calls = any(each.op == "call" for each in source.instructions())
    promises = (set(target.attributes) - set(source.attributes)) & _CALLEE_PROMISES
    bounds = [
        text
        for text, applies in (
            ("vscale 1, 2 and 4", pairs[0].layout.vscale),
            ("the loop bound", any(proof.loops_cut for proof in proofs)),
            ("memory in blocks that are disjoint or the same", touches_memory),
            ("calls that return", any(p.undefined_before_call for p in proofs) or (calls and promises)),
        )
        if applies
    ]
    if all(proof.always_undefined for proof in proofs):
        if bounds:
            return Judgement(Kind.UNKNOWN, f"the source is always undefined within {' and '.join(bounds)}")
        return Judgement(
            Kind.CORRECT, "the source is always undefined, so any target refines it", always_undefined=True
        )
    if all(proof.never_finishes for proof in proofs):
        return Judgement(Kind.UNKNOWN, "no input finishes within the loop bound")
    return Judgement(Kind.TESTED, f"proved within {' and '.join(bounds)}") if bounds else Judgement(Kind.CORRECT)


def _scenarios(source: Function, target: Function, effort: Effort, langref: LangRef) -> Iterator["_Pair"]:
    may_alias = tuple(
        position
        for position, param in enumerate(source.params)
        if param.type.kind == "ptr" and "noalias" not in param.attributes.words and not param.attributes.initializes
    )
    aliasings = [(), may_alias] if len(may_alias) > 1 and ALIAS_METADATA not in source.attributes else [()]
    vscales = VSCALES if source.scalable or target.scalable else (0,)
    for vscale, aliased in product(vscales, aliasings):
        before, after = at_vscale(source, vscale), at_vscale(target, vscale)
        extents(after)  # refuses pointers that the model cannot follow
        yield _Pair(before, after, layout_of(before, vscale, aliased), effort, langref)


@dataclass(frozen=True)
class _Pair:
    """A source and a target at one `vscale` and one way for their pointers to alias."""

    source: Function
    target: Function
    layout: Layout
    effort: Effort
    langref: LangRef

    def _aspects(self, samples: Samples, *, certain: bool) -> Iterator[tuple[Aspect, Array]]:
        """For each aspect, the inputs that are wrong in it: for certain, or for some choice of undef."""
        before = samples.run(self.source, self.langref)
        after = samples.run(self.target, self.langref, mark_choices=not certain, source=self.source)
        counts = ~unconstrained(before, after)
        for aspect, lanes in mismatches(before, after):
            if lanes.fixed != 0:
                wrong: Any = counts & lanes
                yield aspect, (wrong.certain() if certain else wrong.possible()).any(axis=0)

    def failures(self, samples: Samples) -> Array:
        failed = np.zeros(samples.count, bool)
        for _, columns in self._aspects(samples, certain=True):
            failed |= columns
        return failed

    def search(self) -> Input | None:
        samples = sample(self.source, self.layout, self.effort.samples, with_poison=True)
        columns = np.flatnonzero(self.failures(samples))[:4]
        return min(map(samples.input, columns), key=weight, default=None)

    def prove(self, *, with_poison: bool = True) -> Proof | Input:
        units = self.effort.units if with_poison else self.effort.units // 20
        source, target = one_lane(self.source), one_lane(self.target)
        if not (source and target):
            return prove(self.source, self.target, self.layout, self.langref, units, with_poison=with_poison)
        answer = prove(source, target, layout_of(source), self.langref, units, with_poison=with_poison)
        if isinstance(answer, Proof):
            return answer
        values = (filled(type_, value.lanes[0]) for type_, value in zip(self.layout.types, answer.values, strict=True))
        return Input(tuple(values), self.layout.vscale)

    def polish(self, failing: Input) -> Input:
        if not self.effort.polish:
            return failing
        failing = self._simplest(failing)
        if any(POISON in value.lanes for value in failing.values):
            with suppress(GaveUp):
                if isinstance(cleaner := self.prove(with_poison=False), Input):
                    return self._simplest(cleaner)
        return failing

    def _simplest(self, failing: Input) -> Input:
        return simplest(failing, lambda inputs: self.failures(Samples.of(inputs)).tolist())

    def report(self, failing: Input) -> Judgement:
        """Replays the input, so that no report rests on Z3 alone."""
        samples = Samples.of([failing])
        aspects = (
            aspect
            for certain in (True, False)
            for aspect, columns in self._aspects(samples, certain=certain)
            if columns[0]
        )
        aspect = next(aspects, None)
        if aspect is None:
            return Judgement(Kind.UNKNOWN, "Z3 found a counterexample that the evaluator does not confirm")
        counterexample = explain(self.source, self.target, failing, aspect, self.langref)
        return Judgement(Kind.MISCOMPILE, counterexample.summary(), counterexample)
