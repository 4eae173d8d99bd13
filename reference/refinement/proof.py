"""Ask Z3 for inputs: one on which a target is wrong, or ones that steer a function."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple

from reference.algebra.bits import Bits
from reference.algebra.solver import GaveUp, solve
from reference.algebra.terms import Terms, TooLarge
from reference.ir.function import Function, Instruction
from reference.ir.values import POISON, Const, Input
from reference.refinement.mismatch import mismatches, unconstrained
from reference.refinement.samples import Layout
from reference.semantics.interpreter import Observer, Outcome, execute
from reference.semantics.langref import LangRef
from reference.semantics.values import Value

# A function with more conditions than this is steered by its first ones only.
_STEERED_CONDITIONS = 24
_STEERING_UNITS = 200_000


class Proof(NamedTuple):
    """No counterexample exists, apart from what the flags leave open."""

    loops_cut: bool
    always_undefined: bool
    never_finishes: bool
    undefined_before_call: bool


class _Unknowns:
    """Symbolic arguments."""

    def __init__(self, function: Function, layout: Layout, *, with_poison: bool) -> None:
        self.terms = terms = Terms()
        self.layout = layout
        self.values: list[Any] = [
            Value(
                terms.inputs(type_.bits, type_.count),
                terms.inputs(1, type_.count)
                if with_poison and (param.type.kind == "ptr" or "noundef" not in param.attributes.words)
                else terms.truth(False),
            )
            for param, type_ in zip(function.params, layout.types, strict=True)
        ]
        self.arguments = layout.arguments(function, self.values)

    def run(self, function: Function, langref: LangRef, observer: Observer | None = None) -> Outcome:
        return execute(function, self.arguments, self.terms, langref, observer)

    def input(self, model: dict[int, int]) -> Input:
        def lanes(value: Any, count: int) -> tuple[int, ...]:
            pairs = zip(value.bits.lanes, value.poison.spread(count).lanes, strict=True)
            return tuple(POISON if model.get(poison) else model.get(lane, 0) for lane, poison in pairs)

        typed = zip(self.layout.types, self.values, strict=True)
        values = tuple(Const(type_, lanes(value, type_.count)) for type_, value in typed)
        return Input(values, self.layout.vscale, self.layout.aliased)


def _node(condition: Any) -> int:
    return int(condition.any().lanes[0])


def _lanes(condition: Any) -> list[int]:
    return list(condition.lanes)


def prove(
    source: Function,
    target: Function,
    layout: Layout,
    langref: LangRef,
    units: int,
    *,
    with_poison: bool = True,
) -> Proof | Input:
    """Raises `GaveUp` where Z3 settles nothing within `units` a question."""
    try:
        unknowns = _Unknowns(source, layout, with_poison=with_poison)
        terms = unknowns.terms
        before = unknowns.run(source, langref)
        source_choices = list(terms.choices)
        after = unknowns.run(target, langref)
        target_choices = terms.choices[len(source_choices) :]
        goals = [lane for each in mismatches(before, after) for lane in _lanes(each.lanes)]
        questions = _Questions(terms, _node(unconstrained(before, after)), source_choices, target_choices, units)
        model = questions.refute(goals)
    except TooLarge:
        raise GaveUp("the formula is too large") from None
    if model is not None:
        return unknowns.input(model)
    return Proof(
        questions.may_hold(_node(~before.undefined & (before.cut | after.cut))),
        not questions.may_hold(_node(~before.undefined)),
        not questions.may_hold(_node(~unconstrained(before, after))),
        any(questions.may_hold(_node(call.reached & call.undefined_before)) for call in after.calls),
    )


class _Questions:
    """Splits one refinement question into small ones, most of them a single lane."""

    def __init__(
        self, terms: Terms, unconstrained: int, source_choices: list[int], target_choices: list[int], units: int
    ) -> None:
        self.terms, self.unconstrained, self.units = terms, unconstrained, units
        self.source_choices, self.target_choices = set(source_choices), target_choices
        self.unconstrained_parts = [(each, terms.variables(each)) for each in self._disjuncts(unconstrained)]

    def refute(self, goals: Sequence[int]) -> dict[int, int] | None:
        """A model of some goal. After one that is too hard, the rest get little time."""
        undecided = None
        for goal in self._independent([g for g in dict.fromkeys(goals) if self.terms.value(g) != 0]):
            try:
                model = self._model(goal, self.units // 20 if undecided else self.units)
            except GaveUp as error:
                if undecided:
                    break
                undecided = error
            else:
                if model is not None:
                    return model
        if undecided:
            raise undecided
        return None

    def may_hold(self, condition: int) -> bool:
        try:
            return solve(self.terms, condition, _STEERING_UNITS) is not None
        except GaveUp:
            return True

    def _disjuncts(self, root: int) -> list[int]:
        parts = self.terms.below([root], lambda index: self.terms.nodes[index].op == "or")
        leaves = [arg for part in parts for arg in self.terms.nodes[part].args if arg not in parts]
        return list(dict.fromkeys(leaves)) or [root]

    def _independent(self, goals: list[int]) -> list[int]:
        """Goals that share a choice of the source become one, since one choice must meet them all."""
        if not self.source_choices:
            return goals
        groups: list[tuple[set[int], list[int]]] = []
        for goal in goals:
            choices, members = self.terms.variables(goal) & self.source_choices, [goal]
            for group in [group for group in groups if group[0] & choices]:
                groups.remove(group)
                choices, members = choices | group[0], group[1] + members
            groups.append((choices, members))
        return [self.terms.either(members) for _, members in groups]

    def _model(self, goal: int, units: int) -> dict[int, int] | None:
        terms = self.terms
        # Fewer excuses only make a proof harder, and they let equal lanes share one.
        mentioned = terms.variables(goal)
        related = terms.either(each for each, variables in self.unconstrained_parts if variables & mentioned)
        near = terms.binary("and", goal, terms.negate(related))
        whole = terms.binary("and", goal, terms.negate(self.unconstrained))
        if self._met_by_a_guess(near, units):
            return None
        model = solve(terms, near, units, self.source_choices)
        if model is not None and whole != near:
            model = solve(terms, whole, units, self.source_choices)
        return model

    def _met_by_a_guess(self, goal: int, units: int) -> bool:
        """Spares Z3 the quantifier where the source can simply choose what the target chose."""
        nodes, variables = self.terms.nodes, self.terms.variables(goal)
        open_choices = sorted(variables & self.source_choices)
        if not open_choices:
            return False
        spare = [choice for choice in self.target_choices if choice in variables]
        guess = {}
        for choice in open_choices:
            width = nodes[choice].width
            twin = next((each for each in spare if nodes[each].width == width), None)
            guess[choice] = self.terms.number(width, 0) if twin is None else spare.pop(spare.index(twin))
        with suppress(GaveUp):
            return solve(self.terms, self.terms.substitute(goal, guess), units) is None
        return False


def steering_inputs(function: Function, layout: Layout, *, both_ways: bool) -> Iterator[Input]:
    """A defined input and, with `both_ways`, ones that make each condition true and false."""
    conditions: list[tuple[Bits, Bits]] = []

    def observe(instruction: Instruction, value: Value | None, reached: Bits, _: Bits) -> None:
        if value and instruction.type.bits == 1:
            conditions.append((reached & ~value.poison, value.bits))

    unknowns = _Unknowns(function, layout, with_poison=False)
    conditions += [(~value.poison, value.bits) for value in unknowns.values if value.bits.width == 1]
    try:
        outcome = unknowns.run(function, LangRef(), observe)
    except TooLarge:
        return
    defined = ~outcome.undefined & ~outcome.cut
    visible = ~outcome.result.poison if outcome.result else defined
    ways = (live & way for live, bits in conditions[:_STEERED_CONDITIONS] for way in (bits, ~bits))
    for way in chain([defined], ways if both_ways else ()):
        in_every_lane = defined & ~(~way).any() & ~(~visible).any()
        for goal in (in_every_lane, defined & way.any() & visible.any()):
            with suppress(GaveUp):
                if (model := solve(unknowns.terms, _node(goal), _STEERING_UNITS)) is not None:
                    yield unknowns.input(model)
                    break
