"""Does a target refine its source? Concrete inputs and Z3 both look for a counterexample."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import Array
from reference.algebra.solver import GaveUp
from reference.errors import Unsupported
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.function import ALIAS_METADATA, PARTLY_CAPTURED, Function
from reference.ir.retyping import at_vscale, one_lane
from reference.ir.values import POISON, Input, filled
from reference.refinement.counterexample import Counterexample, explain
from reference.refinement.judgement import Aspect, Kind
from reference.refinement.memory.trips import Trips, plan_trips
from reference.refinement.minimize import is_cluttered, simplest, weight
from reference.refinement.mismatch import lost_calls, mismatches, unconstrained
from reference.refinement.proof import Proof, prove
from reference.refinement.samples import Layout, Samples, layout_of, may_have_poison, sample
from reference.semantics.langref import LangRef, distinct
from reference.semantics.readings import REWRITE_BOUND, may_be_rewritten, ways_to_choose, with_readings
from reference.semantics.state import Outcome

VSCALES = (1, 2, 4)
_NO_UNDEF = "arguments may be poison, but not undef"
# A function may have one of these attributes only if everything that it calls behaves so too.
_ATTRIBUTES_OF_CALLEES = {"nounwind", "willreturn", "nofree", "nosync", "norecurse", "nocallback"}


class Effort(NamedTuple):
    """How hard to look for a counterexample.

    `samples` is the number of concrete inputs, and `units` is Z3's resource limit for each query; with 0, Z3 is not
    asked at all. `polish` asks for a failing input to be minimized. With `proof_first`, concrete inputs run only if the
    proof fails or has bounds, which is quicker when nearly all pairs are correct. `most_visits`, unless it is 0, cuts
    long loops after that many visits to one block.
    """

    samples: int = 128
    units: int = 20_000_000
    polish: bool = True
    proof_first: bool = False
    most_visits: int = 0


INPUTS_ONLY = Effort(samples=128, units=0, polish=False)


@dataclass(frozen=True)
class Judgement:
    """`always_undefined` says that the source is undefined on every input, so that any target refines it.

    `has_bounded_proof` tells the `tested` that Z3 proved within bounds from the one that rests on inputs alone.
    """

    verdict: Kind
    detail: str = ""
    counterexample: Counterexample | None = None
    always_undefined: bool = False
    has_bounded_proof: bool = False


def refine(
    source: Function,
    target: Function,
    effort: Effort = Effort(),  # noqa: B008 (immutable)
    langrefs: Sequence[LangRef] = (LangRef(),),
    first: Input | None = None,
) -> Judgement:
    """Judges `target` against `source`. The input `first` is tried before any other.

    The target is a miscompile only if it is wrong under every one of `langrefs`.
    """
    same_params = [param.type for param in source.params] == [param.type for param in target.params]
    if source.result != target.result or not same_params:
        return Judgement(Kind.UNSUPPORTED, "the two functions have different signatures")
    if source.layout == DEFAULT_LAYOUT:
        # `opt` states the layout of its triple where the source has none.
        source = source._replace(layout=target.layout)
    if target.layout == DEFAULT_LAYOUT:
        target = target._replace(layout=source.layout)
    if source.layout[:2] != target.layout[:2]:
        return Judgement(Kind.UNSUPPORTED, "the two functions have different data layouts")
    failures = []
    for langref in with_readings(distinct(langrefs, source, target), source, target):
        try:
            judgement = _refine_under(source, target, effort, langref, first)
        except Unsupported as error:
            return Judgement(Kind.UNSUPPORTED, str(error))
        if not judgement.counterexample:
            return judgement
        failures.append(judgement)
        # Only the first failure is reported, and its input most likely fails under the next LangRef too.
        effort = effort._replace(polish=False)
        first = judgement.counterexample.input
    if ALIAS_METADATA in source.attributes:
        return Judgement(Kind.UNKNOWN, f"alias metadata may make this input undefined: {failures[0].detail}")
    return failures[0]


def _refine_under(
    source: Function, target: Function, effort: Effort, langref: LangRef, first: Input | None
) -> Judgement:
    pairs = list(_scenarios(source, target, effort, langref))
    for pair in pairs:
        if first and not source.scalable:
            first = first._replace(vscale=pair.layout.vscale)
        if first and pair.fails_on(first):
            return pair.report(pair.minimize(first) if is_cluttered(first) else first)
    has_memory = source.has_pointers or target.has_pointers
    is_long = bool(pairs[0].trips.visits)
    tests_first = not effort.proof_first or not effort.units or has_memory or is_long
    if tests_first and (found := _test_concretely(pairs)):
        return found
    # Z3 follows so few trips that it seldom even enters a vector loop.
    if not effort.units or (is_long and not effort.polish and any(pair.inputs_judged for pair in pairs)):
        return _judge_tests(pairs)
    proofs = []
    for pair in pairs:
        try:
            answer = pair.prove()
        except GaveUp as error:
            if not tests_first and (found := _test_concretely(pairs)):
                return found
            if has_memory or is_long:
                return _judge_tests(pairs, f", but Z3 gave up ({error})")
            return Judgement(Kind.UNKNOWN, f"no fault on {effort.samples} inputs, but Z3 gave up ({error})")
        if isinstance(answer, Input):
            # A sampled input is usually easier to read than Z3's.
            return pair.report(pair.minimize(pair.search() or answer))
        proofs.append(answer)
    bounds = _bounds(source, target, proofs, pairs)
    if bounds and not tests_first and (found := _test_concretely(pairs)):
        return found
    return _judge_proofs(proofs, bounds, pairs)


def _test_concretely(pairs: list["_Pair"]) -> Judgement | None:
    for pair in pairs:
        if failing := pair.search():
            return pair.report(pair.minimize(failing))
    return None


def _tests(pairs: list["_Pair"]) -> str:
    visits = pairs[0].trips.visits
    cut = f", with loops cut at {visits} trips" if visits else ""
    return f"no fault on {sum(pair.inputs_judged for pair in pairs)} inputs{cut}"


def _judge_tests(pairs: list["_Pair"], remark: str = "") -> Judgement:
    if any(pair.inputs_judged for pair in pairs):
        return Judgement(Kind.TESTED, f"{_tests(pairs)}{remark}; {_NO_UNDEF}")
    return Judgement(Kind.UNKNOWN, "no input was found on which the source is defined and both functions finish")


def _bounds(source: Function, target: Function, proofs: list[Proof], pairs: list["_Pair"]) -> list[str]:
    """Names each assumption that the proofs rest on."""
    bounds = []
    if pairs[0].layout.vscale:
        bounds.append("vscale 1, 2 and 4")
    bounds += dict.fromkeys(bound for proof in proofs for bound in proof.bounds)
    if ALIAS_METADATA in (*source.attributes, *target.attributes):
        bounds.append("alias metadata that is right")
    if _may_break_capture_promise(source, target):
        bounds.append("attributes about captures that are right")
    if may_be_rewritten(source, target):
        bounds.append(REWRITE_BOUND)
    if not _promises_about_callees(target) <= _promises_about_callees(source):
        bounds.append("calls that return")
    return bounds


def _promises_about_callees(function: Function) -> set[tuple[int, str]]:
    calls = (each for each in function.instructions() if each.op == "call")
    return {
        (place, word)
        for place, each in enumerate(calls)
        for word in _ATTRIBUTES_OF_CALLEES.intersection((*each.flags, *function.attributes))
    }


def _may_break_capture_promise(source: Function, target: Function) -> bool:
    """Whether the target may have a new promise, and does anything that could capture a pointer."""
    promises = any(
        PARTLY_CAPTURED in new.attributes.words or "nocapture" in set(new.attributes.words) - set(old.attributes.words)
        for old, new in zip(source.params, target.params, strict=True)
    )
    return promises and any(
        each.op in ("ptrtoint", "icmp") and each.operands[0].type.kind == "ptr" for each in target.instructions()
    )


def _judge_proofs(proofs: list[Proof], bounds: list[str], pairs: list["_Pair"]) -> Judgement:
    """A proof is `correct` only if it has no bounds, and is worth nothing if its bounds leave no input."""
    judged = sum(pair.inputs_judged for pair in pairs)
    if judged and all(proof.never_finishes for proof in proofs):
        return _judge_tests(pairs)
    if all(proof.always_undefined for proof in proofs):
        if bounds:
            return Judgement(Kind.UNKNOWN, f"the source is always undefined within {' and '.join(bounds)}")
        return Judgement(
            Kind.CORRECT, "the source is always undefined, so any target refines it", always_undefined=True
        )
    if all(proof.never_finishes for proof in proofs):
        return Judgement(Kind.UNKNOWN, "no input finishes within the loop bound")
    if bounds:
        detail = f"proved within {' and '.join(bounds)}; {_tests(pairs)}; {_NO_UNDEF}"
        return Judgement(Kind.TESTED, detail, has_bounded_proof=True)
    return Judgement(Kind.CORRECT, f"proved for every input; {_NO_UNDEF}")


# The inputs that were drawn for a source, and its run on them. A source that is not scalable needs only one.
_Drawn = dict[Function | None, tuple[Samples, Outcome]]


def _scenarios(source: Function, target: Function, effort: Effort, langref: LangRef) -> Iterator["_Pair"]:
    vscales = VSCALES if source.scalable or target.scalable else (0,)
    trips = plan_trips(at_vscale(source, vscales[-1]), at_vscale(target, vscales[-1]), thorough=effort.polish)
    if effort.most_visits:
        trips = trips.within(effort.most_visits)
    drawn: _Drawn = {}
    for vscale in vscales:
        before, after = at_vscale(source, vscale), at_vscale(target, vscale)
        # A function is run as a target only if it is not the very object that the source is.
        yield _Pair(before, after._replace(), layout_of(before, vscale), effort, langref, trips, drawn)


@dataclass
class _Pair:
    """A source and a target at one `vscale`."""

    source: Function
    target: Function
    layout: Layout
    effort: Effort
    langref: LangRef
    trips: Trips
    drawn: _Drawn
    # How many of the inputs that ran last were defined and finished.
    inputs_judged: int = 0

    @property
    def _replay_visits(self) -> int | None:
        """A given input may come from a more thorough search than this one."""
        return (self.effort.most_visits or None) if self.trips.visits else 0

    def _run_source(self, samples: Samples) -> tuple[Samples, Outcome]:
        before = samples.run(self.source, self.langref)
        return samples.fitted(before), before

    def _mismatches(self, samples: Samples, before: Outcome, *, certain: bool) -> Iterator[tuple[Aspect, Array]]:
        """Yields each kind of mismatch, with a mask of the inputs that show it.

        With `certain`, an input must show it whatever is chosen for undef. Otherwise one choice is enough.
        """
        wanted = None
        if certain and self.trips.visits:
            # A long loop need not wait for the inputs on which the source says nothing.
            wanted = ~before.cut if before.calls else ~before.cut & ~before.undefined
        for langref in ways_to_choose(self.langref, self.target):
            after = samples.run(self.target, langref, mark_choices=not certain, source=self.source, wanted=wanted)
            constrained: Any = ~unconstrained(before, after)
            self.inputs_judged = int(np.broadcast_to(constrained.possible(), (1, samples.count)).sum())
            found: list[tuple[Aspect, Any]] = [
                (aspect, constrained & lanes) for aspect, lanes in mismatches(before, after) if lanes.fixed != 0
            ]
            for aspect, wrong in found + [(Aspect.CALL, lost) for lost in lost_calls(before, after)]:
                yield aspect, (wrong.certain() if certain else wrong.possible()).any(axis=0)

    def _failures(self, samples: Samples, before: Outcome) -> Array:
        failed = np.zeros(samples.count, bool)
        for _, columns in self._mismatches(samples, before, certain=True):
            failed |= columns
        return failed

    def _fail(self, inputs: Sequence[Input], visits: int | None = None) -> list[bool]:
        return list(self._failures(*self._run_source(Samples.of(inputs, visits))))

    def fails_on(self, given: Input) -> bool:
        return given.vscale == self.layout.vscale and self._fail([given], self._replay_visits)[0]

    def search(self) -> Input | None:
        """Runs sampled inputs, and gives the simplest of the first few that fail."""
        key = self.source if self.layout.vscale else None
        if key not in self.drawn:
            drawn = sample(self.source, self.layout, self.effort.samples, with_poison=True, trips=self.trips)
            self.drawn[key] = self._run_source(drawn)
        samples, before = self.drawn[key]
        columns = np.flatnonzero(self._failures(samples, before))
        if samples.objects:
            # Small objects come first, but only after every input without poison.
            columns = columns[np.lexsort((samples.objects.sizes()[columns], may_have_poison(samples.count)[columns]))]
        found = (samples.input(column)._replace(vscale=self.layout.vscale) for column in columns[:4])
        return min(found, key=weight, default=None)

    def prove(self, *, with_poison: bool = True) -> Proof | Input:
        """Asks Z3. Where all lanes do the same and none sees another, it proves one lane for all."""
        units = self.effort.units if with_poison else self.effort.units // 20
        if self.source.has_pointers or self.target.has_pointers or self.trips.visits:
            # Such a formula is large and comes in many queries, and inputs have already been run.
            units = max(units // (100 if self.trips.visits and self.inputs_judged else 10), 1)
            return prove(self.source, self.target, self.layout, self.langref, units, with_poison=with_poison)
        source, target = one_lane(self.source), one_lane(self.target)
        if not (source and target):
            return prove(self.source, self.target, self.layout, self.langref, units, with_poison=with_poison)
        answer = prove(source, target, layout_of(source), self.langref, units, with_poison=with_poison)
        if isinstance(answer, Proof):
            return answer
        values = (filled(type_, value.lanes[0]) for type_, value in zip(self.layout.types, answer.values, strict=True))
        return Input(tuple(values), self.layout.vscale)

    def minimize(self, failing: Input) -> Input:
        """Simplifies the input, and looks for one without poison, which can be run on a machine."""
        if not self.effort.polish:
            return failing
        failing = self._simplest(failing)
        if self.effort.units and not self.trips.visits and any(POISON in value.lanes for value in failing.values):
            with suppress(GaveUp):
                if isinstance(cleaner := self.prove(with_poison=False), Input):
                    return self._simplest(cleaner)
        return failing

    def _simplest(self, failing: Input) -> Input:
        visits = 0
        if self.trips.visits:
            # No simpler input needs more trips than this one.
            samples = Samples.of([failing])
            runs = (samples.run(each, self.langref, source=self.source) for each in (self.source, self.target))
            visits = max(run.visits for run in runs) + 1
        if not failing.memory:
            return simplest(failing, lambda inputs: self._fail(inputs, visits))
        return self._shrunk(simplest(self._shrunk(failing), lambda inputs: self._fail(inputs, visits)))

    def _shrunk(self, failing: Input) -> Input:
        """Cuts each object down to what the source needs, if the input still fails so."""
        samples, before = self._run_source(Samples.of([failing]).opened(self.source))
        smaller = samples.input(0) if self._failures(samples, before)[0] else failing
        return smaller if self._fail([smaller])[0] else failing

    def report(self, failing: Input) -> Judgement:
        """Replays the input, so that no report rests on Z3 alone."""
        samples, before = self._run_source(Samples.of([failing], self._replay_visits))
        # A mismatch that holds for every choice of undef is preferred.
        shown = (
            aspect
            for certain in (True, False)
            for aspect, columns in self._mismatches(samples, before, certain=certain)
            if columns[0]
        )
        aspect = next(shown, None)
        if aspect is None:
            return Judgement(Kind.UNKNOWN, "Z3 found a counterexample that the evaluator does not confirm")
        counterexample = explain(self.source, self.target, failing, aspect, self.langref)
        return Judgement(Kind.MISCOMPILE, counterexample.summary(), counterexample)
