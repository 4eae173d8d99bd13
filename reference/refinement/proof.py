"""Ask Z3 for inputs: one on which a target is wrong, or ones that take a function down each path."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import Any, NamedTuple

from reference.algebra.bits import Bits
from reference.algebra.solver import GaveUp, solve
from reference.algebra.terms import Terms, TooLarge
from reference.ir.addresses import argument_regions, reach, widened
from reference.ir.control_flow import has_loop
from reference.ir.function import Function, Instruction
from reference.ir.types import PTR, Type
from reference.ir.values import POISON, Const, Input
from reference.refinement.assumptions import WRITABLE_BOUND
from reference.refinement.memory.symbolic_store import SymbolicInputs, SymbolicStore
from reference.refinement.mismatch import lost_calls, mismatches, new_promises, unconstrained
from reference.refinement.samples import Layout
from reference.semantics.interpreter import Observer, execute
from reference.semantics.langref import LangRef
from reference.semantics.state import Outcome, Role, World
from reference.semantics.values import Value

# Inputs are sought for only this many of a function's conditions.
_MAX_COVERED_CONDITIONS = 24
# Z3's resource limit for a query that is not part of the refinement proof itself.
_SIDE_QUERY_UNITS = 200_000
# A guess at the source's choices gets one part in this many of a query's units.
_GUESS_PARTS = 2
# Objects are first sought with sizes of this many bits.
_SMALL_SPAN = 10
# A proof compares at most this many pairs of addresses.
_LEAST_WORK, _MOST_WORK = 4000, 60_000


class Proof(NamedTuple):
    """Z3 found that no counterexample exists. The fields say what that leaves unchecked."""

    bounds: tuple[str, ...]
    always_undefined: bool
    never_finishes: bool


class SymbolicArguments:
    """A variable for each lane of each argument, and one that says whether the lane is poison.

    `span` and `work` are for `SymbolicInputs`. A model gives an input only with a span, or with no pointer argument.
    """

    def __init__(
        self, function: Function, layout: Layout, *, with_poison: bool, span: int = _SMALL_SPAN, work: int = _LEAST_WORK
    ) -> None:
        self.terms = terms = Terms()
        self.function, self.layout, self.with_poison = function, layout, with_poison
        self._span, self._work = span, work
        self._shares_memory = function.has_pointers
        self.values: list[Any] = []
        regions = argument_regions(function)
        for param, type_ in zip(function.params, layout.types, strict=True):
            is_pointer = type_ == PTR
            bits = self.memory.pointer(regions[param.name]) if is_pointer else terms.inputs(type_.bits, type_.count)
            may_be_poison = with_poison and "noundef" not in param.attributes.words
            poison = terms.inputs(1, type_.count) if may_be_poison else terms.truth(False)
            self.values.append(Value(bits, poison))
        # Compiled code is run with callees that do nothing, and its inputs have no poison.
        self._callees = terms.inputs(8, 1) if with_poison else terms.constant(8, (0,))

    @cached_property
    def memory(self) -> SymbolicInputs:
        return SymbolicInputs(self.terms, self.function, self._span, self._work, with_poison=self.with_poison)

    def run(self, function: Function, langref: LangRef, observer: Observer | None = None) -> Outcome:
        """Any function but the one that the arguments were made for is run as its target."""
        if any(type_.kind == "ptr" and type_.lanes for type_ in self.layout.types):
            raise TooLarge
        role = Role.SOURCE if function is self.function else Role.TARGET
        world = World(self.function, role, lambda: SymbolicStore(self.memory), self._shares_memory, self._callees)
        return execute(function, self.values, self.terms, langref, world, observer)

    def frozen_as_given(self, roots: Sequence[int], choices: Sequence[int]) -> dict[int, int]:
        """For one `freeze` of each lane of an argument, its choice and that lane's variable.

        The bits of a poison lane mean nothing, so they can stand for the choice, and the `freeze` then drops out.
        """
        lanes = {
            (poison, lane)
            for value, type_ in zip(self.values, self.layout.types, strict=True)
            if type_.kind == "int"
            for poison, lane in value.poison.rows(value.bits)
        }
        replacements = {}
        for poison, choice, lane in _freezes(self.terms, roots, choices):
            if (poison, lane) in lanes and choice not in replacements:
                lanes.remove((poison, lane))
                replacements[choice] = lane
        return replacements

    def input(self, model: dict[int, int]) -> Input:
        def lanes(value: Any, type_: Type) -> tuple[int, ...]:
            numbers = [model.get(lane, 0) for lane in value.bits.lanes]
            if type_ == PTR:
                numbers = [widened(self.terms.value_under(value.bits.lanes[0], model), value.bits.width)]
            pairs = zip(numbers, value.poison.spread(type_.count).lanes, strict=True)
            return tuple(POISON if model.get(poison) else number for number, poison in pairs)

        typed = zip(self.layout.types, self.values, strict=True)
        values = tuple(Const(type_, lanes(value, type_)) for type_, value in typed)
        memory = self.memory.allocations(model) if self._shares_memory else ()
        return Input(values, self.layout.vscale, memory, model.get(self._callees.lanes[0], 0))


def _freezes(terms: Terms, roots: Sequence[int], choices: Iterable[int]) -> list[tuple[int, ...]]:
    """Each `freeze` below the roots that makes one of the choices: its operand's poison, the choice, and the bits."""
    wanted, nodes = set(choices), (terms.nodes[index] for index in terms.below(roots))
    settled = (node.args for node in nodes if node.op == "ite" and node.args[1] in wanted)
    return [args for args in settled if terms.nodes[args[1]].op == "frozen" and args[1] not in terms.freedoms]


def _in_any_lane(condition: Any) -> int:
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
    """Gives a proof or a failing input. Raises `GaveUp` if a query takes Z3 more than `units`."""
    work = min(max(units // 10, _LEAST_WORK), _MOST_WORK)

    def attempt(span: int) -> Proof | Input:
        return _prove(
            SymbolicArguments(source, layout, with_poison=with_poison, span=span, work=work), target, langref, units
        )

    if PTR not in layout.types:
        return attempt(_SMALL_SPAN)
    with suppress(_NoInput):
        return attempt(0)
    widest = reach(source.layout.pointer_bits).bit_length() - 3
    if isinstance(answer := attempt(_SMALL_SPAN), Input) or isinstance(answer := attempt(widest), Input):
        return answer
    return answer._replace(bounds=(*answer.bounds, f"objects of up to 2^{widest} bytes, at some addresses"))


class _NoInput(Exception):
    """There is a model, but its objects may lie in a way that no run can have."""


def _used_again(
    terms: Terms, source_choices: list[int], target_choices: list[int], before: Value, after: Value
) -> tuple[Value, Value] | None:
    """A second use of both values, if the target's has an undef. The new choices join those of their side."""

    def reused(value: Value, choices: list[int]) -> Value:
        made = len(terms.choices)
        bits, poison = terms.reuse((value.bits, value.poison))
        choices += terms.choices[made:]
        return Value(bits, poison)

    second = reused(after, target_choices)
    return None if second.bits is after.bits else (reused(before, source_choices), second)


def _prove(symbolic: SymbolicArguments, target: Function, langref: LangRef, units: int) -> Proof | Input:
    source = symbolic.function
    try:
        terms = symbolic.terms
        before = symbolic.run(source, langref)
        source_choices = list(terms.choices)
        after = symbolic.run(target, langref)
        target_choices = terms.choices[len(source_choices) :]
        again = partial(_used_again, terms, source_choices, target_choices)
        goals = [lane for each in mismatches(before, after, again) for lane in _lanes(each.lanes)]
        free = _in_any_lane(unconstrained(before, after))
        if target_choices and (own_bits := symbolic.frozen_as_given([free, *goals], target_choices)):
            free, *goals = terms.substitute_all([free, *goals], own_bits)
        queries = _Queries(terms, free, source_choices, target_choices, units)
        goals = terms.judged(goals, target_choices)
        model = queries.refute(goals)
        is_spread = model is not None and (alike := terms.choosing_alike(goals, target_choices)) != goals
        if is_spread and (model := queries.refute(alike)) is None:
            raise GaveUp("the two differ only if the target settles one freedom, such as a NaN's sign, in two ways")
        if model is None and before.calls:
            early = _Queries(terms, terms.number(1, 0), source_choices, target_choices, units)
            model = early.refute(terms.judged(list(map(_in_any_lane, lost_calls(before, after))), target_choices))
        beyond = terms.number(1, 0)
        if model is None and isinstance(before.store, SymbolicStore) and isinstance(after.store, SymbolicStore):
            beyond = terms.binary("and", after.store.writes_beyond(before.store), _in_any_lane(~before.undefined))
    except TooLarge:
        raise GaveUp("the formula is too large") from None
    if model is not None:
        if before.store and not symbolic.memory.span:
            raise _NoInput
        return symbolic.input(model)
    bounds = before.assumed | after.assumed
    cut = before.cut | after.cut
    # An access that the store cannot follow also counts as undefined, and a call before undefined behaviour counts.
    if queries.may_hold(_in_any_lane(cut if before.store or before.calls else cut & ~before.undefined)):
        bounds |= before.cuts | after.cuts
    if queries.may_hold(beyond):
        bounds.add(WRITABLE_BOUND)
    if any(queries.may_hold(_in_any_lane(paired)) for paired in new_promises(before, after)):
        bounds.add("calls that return")
    if before.store and symbolic.memory.depends_on_choices:
        bounds.add("addresses that do not depend on undef")
    return Proof(
        bounds=tuple(sorted(bounds)),
        always_undefined=not queries.may_hold(_in_any_lane(~before.undefined)),
        never_finishes=not queries.may_hold(_in_any_lane(~unconstrained(before, after))),
    )


class _Queries:
    """Splits the refinement check into small queries, most of them about a single lane.

    A goal is a term that holds where the target is wrong. A choice is a variable that stands for a nondeterministic
    value, such as an undef. The target is wrong only if a goal holds for every choice that the source could make.
    """

    def __init__(
        self, terms: Terms, unconstrained: int, source_choices: list[int], target_choices: list[int], units: int
    ) -> None:
        self.terms, self.unconstrained, self.units = terms, unconstrained, units
        self.source_choices, self.target_choices = set(source_choices), target_choices
        self.unconstrained_parts = [(each, terms.variables(each)) for each in self._disjuncts(unconstrained)]

    def refute(self, goals: Sequence[int]) -> dict[int, int] | None:
        """Finds a model of any goal. Once a goal has proved too hard, the rest get a small resource limit."""
        undecided = None
        possible = [goal for goal in dict.fromkeys(goals) if self.terms.value(goal) != 0]
        for goal in self._independent(possible):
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
            return solve(self.terms, condition, _SIDE_QUERY_UNITS) is not None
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
        # First assume away only the undefined behaviour that shares a variable with this goal. Assuming less is sound
        # for a proof, and it makes the queries of similar lanes identical, so that Z3 answers them once.
        mentioned = terms.variables(goal)
        related = terms.either(each for each, variables in self.unconstrained_parts if variables & mentioned)
        local = terms.binary("and", goal, terms.negate(related))
        whole = terms.binary("and", goal, terms.negate(self.unconstrained))
        if self._refuted_by_instantiation(local, units):
            return None
        model = solve(terms, local, units, self.source_choices)
        if model is not None and whole != local:
            model = solve(terms, whole, units, self.source_choices)
        return model

    def _refuted_by_instantiation(self, goal: int, units: int) -> bool:
        """Tries to avoid the quantifier, by guessing what the source should choose."""
        if not self.source_choices or self.source_choices.isdisjoint(self.terms.variables(goal)):
            return False
        instances = (self._as_unfrozen(goal), self._as_target_froze(goal), goal)
        for instance in dict.fromkeys(map(self._as_target_chose, instances)):
            with suppress(GaveUp):
                if solve(self.terms, instance, units // _GUESS_PARTS + 1) is None:
                    return True
        return False

    def _as_unfrozen(self, goal: int) -> int:
        """Each `freeze` of the source keeps its operand's bits, unless the target freezes the same poison."""
        terms = self.terms
        kept = {poison: choice for poison, choice, _ in _freezes(terms, [goal], self.target_choices)}
        replacements: dict[int, int] = {}
        for poison, choice, bits in _freezes(terms, [goal], self.source_choices):
            twin = kept.get(poison, bits)
            if terms.nodes[twin].width != terms.nodes[choice].width:
                twin = bits
            replacements.setdefault(choice, terms.substitute(twin, replacements))
        return terms.substitute(goal, replacements)

    def _as_target_froze(self, goal: int) -> int:
        """Each `freeze` of the source gives what its twin does, which may have poison on fewer inputs."""
        terms = self.terms
        own, twins = (_freezes(terms, [goal], choices) for choices in (self.source_choices, self.target_choices))
        replacements = {
            choice: terms.ite(*twin)
            for (_, choice, _), twin in zip(own, twins, strict=False)
            if terms.nodes[choice].width == terms.nodes[twin[1]].width
        }
        return terms.substitute(goal, replacements)

    def _as_target_chose(self, goal: int) -> int:
        nodes, variables = self.terms.nodes, self.terms.variables(goal)
        open_choices = sorted(variables & self.source_choices)
        spare = [choice for choice in self.target_choices if choice in variables]
        guess = {}
        for choice in open_choices:
            width = nodes[choice].width
            twin = next((each for each in spare if nodes[each].width == width), None)
            guess[choice] = self.terms.number(width, 0) if twin is None else spare.pop(spare.index(twin))
        return self.terms.substitute(goal, guess)


def steering_inputs(function: Function, layout: Layout, *, both_ways: bool) -> Iterator[Input]:
    """Yields an input free of undefined behaviour and, with `both_ways`, inputs that set each condition each way."""
    conditions: list[tuple[Bits, Bits]] = []

    if function.has_pointers and has_loop(function):
        return

    def observe(instruction: Instruction, value: Value | None, reached: Bits, _: Bits) -> None:
        if value and value.bits.width == 1:
            conditions.append((reached & ~value.poison, value.bits))

    symbolic = SymbolicArguments(function, layout, with_poison=False)
    conditions += [(~value.poison, value.bits) for value in symbolic.values if value.bits.width == 1]
    try:
        outcome = symbolic.run(function, LangRef(), observe)
    except TooLarge:
        return
    defined = ~outcome.undefined & ~outcome.cut
    visible = ~outcome.result.poison if outcome.result else defined
    outcomes = (live & side for live, bits in conditions[:_MAX_COVERED_CONDITIONS] for side in (bits, ~bits))
    for wanted in chain([defined], outcomes if both_ways else ()):
        in_every_lane = defined & ~(~wanted).any() & ~(~visible).any()
        in_some_lane = defined & wanted.any() & visible.any()
        for goal in (in_every_lane, in_some_lane):
            with suppress(GaveUp):
                if (model := solve(symbolic.terms, _in_any_lane(goal), _SIDE_QUERY_UNITS)) is not None:
                    yield symbolic.input(model)
                    break
