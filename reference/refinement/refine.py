"""Does a target refine its source? Concrete inputs and Z3 both look for a counterexample."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import Array
from reference.algebra.bits import Algebra, Bits
from reference.algebra.solver import GaveUp
from reference.errors import Unsupported
from reference.ir.control_flow import has_loop
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.function import Function
from reference.ir.retyping import at_vscale, one_lane
from reference.ir.values import POISON, Input, filled
from reference.ir.vscale import judged_vscales
from reference.refinement.assumptions import excuse, incomparable, unchecked
from reference.refinement.counterexample import Counterexample, explain, explain_endless
from reference.refinement.judgement import Aspect, Kind
from reference.refinement.memory.trips import Trips, plan_trips
from reference.refinement.minimize import is_cluttered, simplest, weight
from reference.refinement.mismatch import lost_calls, mismatches, unconstrained
from reference.refinement.proof import Proof, prove
from reference.refinement.samples import Layout, Samples, layout_of, may_have_poison, sample
from reference.refinement.termination import endless_loop
from reference.semantics.interpreter import LOOP_BOUND
from reference.semantics.langref import LangRef, distinct
from reference.semantics.readings import dynamic_modes, in_mode, ways_to_choose, with_readings
from reference.semantics.state import Outcome

_NO_UNDEF = "arguments may be poison, but not undef"
# Of the inputs on which only the target is cut, this many are tried for a proof that it never ends. Not measured.
_INPUTS_TO_PROVE_ENDLESS = 3


class Effort(NamedTuple):
    """How hard to look for a counterexample.

    `samples` is the number of concrete inputs; with 0, only a given one is tried. `units` is Z3's resource limit for
    each query; with 0, Z3 is not asked at all. `polish` asks for a failing input to be minimized. With `proof_first`,
    concrete inputs run only if the proof fails or has bounds, which is quicker when nearly all pairs are correct.
    `most_visits`, unless it is 0, cuts long loops after that many visits to one block.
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


NO_INPUT = Judgement(Kind.UNKNOWN, "no input was found on which the source is defined and both functions finish")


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
    if reason := incomparable(source, target):
        return Judgement(Kind.UNSUPPORTED, reason)
    if modes := dynamic_modes(source):
        pairs = {mode.value: (in_mode(source, mode), in_mode(target, mode)) for mode in modes}
        return _in_each_mode({mode: refine(*pair, effort, langrefs, first) for mode, pair in pairs.items()})
    if source.layout == DEFAULT_LAYOUT:
        # `opt` states the layout of its triple where the source has none.
        source = source._replace(layout=target.layout)
    if target.layout == DEFAULT_LAYOUT:
        target = target._replace(layout=source.layout)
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
    if reason := excuse(source):
        return Judgement(Kind.UNKNOWN, f"{reason}: {failures[0].detail}")
    return failures[0]


def _in_each_mode(judgements: dict[str, Judgement]) -> Judgement:
    """The gravest judgement. A caller may also set results and operands, or two types, to different modes."""
    mode, gravest = min(judgements.items(), key=lambda pair: pair[1].verdict.rank)
    if gravest.verdict is Kind.CORRECT:
        detail = f"proved within one mode for all that denormal-fp-math leaves dynamic; {_NO_UNDEF}"
        return Judgement(Kind.TESTED, detail, has_bounded_proof=True)
    return replace(gravest, detail=f"{gravest.detail}; where the caller has set the denormal mode {mode}")


def _refine_under(
    source: Function, target: Function, effort: Effort, langref: LangRef, first: Input | None
) -> Judgement:
    pairs = list(_scenarios(source, target, effort, langref))
    for pair in pairs:
        if first and not source.scalable:
            first = first._replace(vscale=pair.layout.vscale)
        if first and pair.fails_on(first):
            return pair.report(pair.minimize(first) if is_cluttered(first) else first)
        if first and (found := pair.report_endless([first])):
            return found
    if not effort.samples:
        return _judge_tests(pairs)
    has_memory = source.has_pointers or target.has_pointers
    is_long = pairs[0].is_long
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
    bounds = _bounds(proofs, pairs)
    if bounds and not tests_first and (found := _test_concretely(pairs)):
        return found
    return _judge_proofs(proofs, bounds, pairs)


def _test_concretely(pairs: list["_Pair"]) -> Judgement | None:
    for pair in pairs:
        if failing := pair.search():
            return pair.report(pair.minimize(failing))
        if found := pair.report_endless(pair.unfinished[:_INPUTS_TO_PROVE_ENDLESS]):
            return found
    return None


def _tests(pairs: list["_Pair"]) -> str:
    text = f"no fault on {sum(pair.inputs_judged for pair in pairs)} inputs"
    if has_loop(pairs[0].source) or has_loop(pairs[0].target):
        text += f", with loops cut at {pairs[0].trips.visits or Algebra.visit_budget} trips"
    if any(pair.unfinished for pair in pairs):
        text += ", leaving out some on which only the source was seen to finish"
    return text


def _judge_tests(pairs: list["_Pair"], remark: str = "") -> Judgement:
    if any(pair.inputs_judged for pair in pairs):
        bounds = _bounds([], pairs)
        within = f"; within {' and '.join(bounds)}" if bounds else ""
        return Judgement(Kind.TESTED, f"{_tests(pairs)}{remark}{within}; {_NO_UNDEF}")
    return NO_INPUT


def _bounds(proofs: list[Proof], pairs: list["_Pair"]) -> list[str]:
    """Names each assumption that the verdict rests on."""
    *smaller, largest = (str(pair.layout.vscale) for pair in pairs)
    vscales = f"{', '.join(smaller)} and {largest}" if smaller else largest
    bounds = [f"vscale {vscales}"] if pairs[0].layout.vscale else []
    bounds += (bound for proof in proofs for bound in proof.bounds)
    return list(dict.fromkeys([*bounds, *unchecked(pairs[0].source, pairs[0].target)]))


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
    # A function keeps its `vscale_range` only if it has scalable vectors.
    scalable = next((each for each in (source, target) if each.scalable), None)
    vscales = judged_vscales(scalable.attributes) if scalable else (0,)
    trips = plan_trips(at_vscale(source, vscales[-1]), at_vscale(target, vscales[-1]), thorough=effort.polish)
    if effort.most_visits:
        trips = trips.within(effort.most_visits)
    drawn: _Drawn = {}
    for vscale in vscales:
        before, after = at_vscale(source, vscale), at_vscale(target, vscale)
        # A function is run as a target only if it is not the very object that the source is.
        yield _Pair(before, after._replace(), layout_of(before, vscale), effort, langref, trips, drawn)


def _any_of(samples: Samples, masks: Iterable[Array]) -> Array:
    joined = np.zeros(samples.count, bool)
    for mask in masks:
        joined |= mask
    return joined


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
    # The simplest of the sampled inputs on which the source finished and the target was cut.
    unfinished: Sequence[Input] = ()
    _target_cut: Bits | None = None

    @property
    def is_long(self) -> bool:
        """Whether it has a loop of which Z3 can say little."""
        return bool(self.trips.visits) and not self.trips.plain

    @property
    def _replay_visits(self) -> int | None:
        """A given input may come from a more thorough search than this one."""
        return self.effort.most_visits or None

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
            silent: Any = before.cut if before.calls else before.cut | before.undefined
            wanted = None if silent.fixed == 0 else ~silent.possible()
        for langref in ways_to_choose(self.langref, self.target):
            after = samples.run(self.target, langref, mark_choices=not certain, source=self.source, wanted=wanted)
            self._target_cut = after.cut if after.cuts == {LOOP_BOUND} else None
            constrained: Any = ~unconstrained(before, after)
            self.inputs_judged = int(np.broadcast_to(constrained.possible(), (1, samples.count)).sum())
            found: list[tuple[Aspect, Any]] = [
                (aspect, constrained & lanes) for aspect, lanes in mismatches(before, after) if lanes.fixed != 0
            ]
            for aspect, wrong in found + [(Aspect.CALL, lost) for lost in lost_calls(before, after)]:
                yield aspect, (wrong.certain() if certain else wrong.possible()).any(axis=0)

    def _failures(self, samples: Samples, before: Outcome) -> Array:
        return _any_of(samples, (columns for _, columns in self._mismatches(samples, before, certain=True)))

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
        found = list(self._mismatches(samples, before, certain=True))
        wrong_values = _any_of(samples, (columns for aspect, columns in found if aspect is Aspect.VALUE))
        others = _any_of(samples, (columns for aspect, columns in found if aspect is not Aspect.VALUE))
        # A wrong value that comes with no new poison says the most, since it shows on any machine.
        only_values = wrong_values & ~others
        columns = np.flatnonzero(only_values if only_values.any() else wrong_values | others)
        if samples.objects:
            # Small objects come first, but only after every input without poison.
            columns = columns[np.lexsort((samples.objects.sizes()[columns], may_have_poison(samples.count)[columns]))]
        self.unfinished = sorted(self._inputs(samples, self._only_target_is_cut(samples, before)), key=weight)
        return min(self._inputs(samples, columns), key=weight, default=None)

    def _inputs(self, samples: Samples, columns: Array) -> list[Input]:
        return [samples.input(column)._replace(vscale=self.layout.vscale) for column in columns[:4]]

    def _only_target_is_cut(self, samples: Samples, before: Outcome) -> Array:
        """The columns of the inputs on which that was so when the target last ran."""
        alone: Any = self._target_cut & ~before.cut & ~before.undefined if self._target_cut else None
        return np.flatnonzero(np.broadcast_to(alone.certain(), (1, samples.count)) if alone else ())

    def report_endless(self, inputs: Sequence[Input]) -> Judgement | None:
        """A miscompile, if on one of the inputs the source finishes and the target is proved never to."""
        for given in inputs if has_loop(self.target) else ():
            samples, before = self._run_source(Samples.of([given], self._replay_visits))
            self._failures(samples, before)
            is_suspect = given.vscale == self.layout.vscale and len(self._only_target_is_cut(samples, before))
            if is_suspect and (header := endless_loop(self.source, self.target, given, self.langref)):
                counterexample = explain_endless(self.source, given, header, self.langref)
                return Judgement(Kind.MISCOMPILE, counterexample.summary(), counterexample)
        return None

    def prove(self, *, with_poison: bool = True) -> Proof | Input:
        """Asks Z3. Where all lanes do the same and none sees another, it proves one lane for all."""
        units = self.effort.units if with_poison else self.effort.units // 20
        if self.source.has_pointers or self.target.has_pointers or self.is_long:
            # Such a formula is large and comes in many queries, and inputs have already been run.
            units = max(units // (100 if self.is_long and self.inputs_judged else 10), 1)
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
        if self.effort.units and not self.is_long and any(POISON in value.lanes for value in failing.values):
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
