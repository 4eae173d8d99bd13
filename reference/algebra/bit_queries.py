"""Decide a query about bits alone, by the cheapest means first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations

from reference.algebra.extents import any_value_within, extents
from reference.algebra.simulation import FEW_BITS, every_value, model_among, random_values, simulate
from reference.algebra.smt import QUADRATIC, GaveUp, easy_model_of, is_refuted, model_of
from reference.algebra.sweeping import swept
from reference.algebra.terms import Terms

Model = dict[int, int]

# Z3 gets this many units before the other means do. Multiplication and division are either trivial to it or very hard.
_EASY_UNITS, _EASY_UNITS_WITH_ARITHMETIC = 200_000, 25_000
# Each of the other means gets one part in this many of a query's units.
_PARTS = 40
# On a larger formula they would cost more than they save.
_MOST_NODES = 3000
_MOST_SPLITS = 2
_MOST_UNINTERPRETED = 40
_NARROW_BITS = 5


def decide(terms: Terms, goal: int, units: int, splits: int = _MOST_SPLITS) -> Model | None:
    """A model of the goal, or None. The goal has no primitive and no bound variable."""
    if (known := terms.value(goal)) is not None:
        return {} if known else None
    nodes = terms.below([goal])
    if len(nodes) > _MOST_NODES:
        return model_of(terms, goal, units)
    variables = [each for each in nodes if not terms.nodes[each].args and terms.value(each) is None]
    if sum(terms.nodes[each].width for each in variables) <= FEW_BITS:
        return model_among(simulate(terms, nodes, every_value(terms, variables)), goal, variables)
    conditions = {terms.nodes[each].args[0] for each in nodes if terms.nodes[each].op == "ite"}.intersection(variables)
    if 0 < len(conditions) <= splits:
        return _by_cases(terms, goal, min(conditions), units, splits - 1)
    has_arithmetic = bool(_arithmetic(terms, nodes))
    with suppress(GaveUp):
        return easy_model_of(terms, goal, min(units, _EASY_UNITS_WITH_ARITHMETIC if has_arithmetic else _EASY_UNITS))
    trials = simulate(terms, nodes, random_values(terms, variables))
    if (model := model_among(trials, goal, variables)) is not None:
        return model
    part = max(units // _PARTS, min(units, _EASY_UNITS_WITH_ARITHMETIC))
    if has_arithmetic and is_refuted(terms, _uninterpreted(terms, goal), part):
        return None
    if units <= _EASY_UNITS:
        return easy_model_of(terms, goal, units)
    if has_arithmetic:
        with suppress(GaveUp):
            if (model := _narrow_model(terms, goal, variables, part)) is not None:
                return model
    return model_of(terms, swept(terms, nodes, trials, part // 4), units)


def _by_cases(terms: Terms, goal: int, condition: int, units: int, splits: int) -> Model | None:
    """Where an optimizer has moved a `select` or a `freeze`, the two sides are often one term in each case."""
    undecided = None
    for value in (0, 1):
        try:
            model = decide(terms, terms.substitute(goal, {condition: terms.number(1, value)}), units, splits)
        except GaveUp as error:
            undecided, units = error, units // _PARTS + 1
        else:
            if model is not None:
                return {**model, condition: value}
    if undecided:
        raise undecided
    return None


def _arithmetic(terms: Terms, nodes: Sequence[int]) -> list[int]:
    return [each for each in nodes if terms.nodes[each].op in QUADRATIC]


def _uninterpreted(terms: Terms, goal: int) -> int:
    """The goal where a product or a quotient is any number of its size, though equal operands give equal results."""
    nodes = terms.below([goal])
    operations, sizes = _arithmetic(terms, nodes), extents(terms, nodes)
    results = {each: any_value_within(terms, terms.nodes[each].width, sizes[each]) for each in operations}
    for one, other in combinations(operations[:_MOST_UNINTERPRETED], 2):
        for same_operands in _congruences(terms, one, other):
            agree = terms.binary("or", terms.negate(same_operands), terms.binary("eq", one, other))
            goal = terms.binary("and", goal, agree)
    return terms.substitute(goal, results)


def _congruences(terms: Terms, one: int, other: int) -> Iterator[int]:
    first, second = terms.nodes[one], terms.nodes[other]
    if (first.op, first.width) == (second.op, second.width):
        for args in (second.args, second.args[::-1]) if first.op == "mul" else (second.args,):
            left, right = (terms.binary("eq", *pair) for pair in zip(first.args, args, strict=True))
            yield terms.binary("and", left, right)


def _narrow_model(terms: Terms, goal: int, variables: Sequence[int], units: int) -> Model | None:
    """A model in which each variable is a small number, of either sign. Wide arithmetic on those is easy."""
    wide = (each for each in variables if terms.nodes[each].width > _NARROW_BITS)
    narrow = {each: terms.inputs(_NARROW_BITS, 1).lanes[0] for each in wide}
    extended = {each: terms.sign_extend(small, terms.nodes[each].width) for each, small in narrow.items()}
    model = easy_model_of(terms, terms.substitute(goal, extended), units)
    if model is None:
        return None
    for each, small in narrow.items():
        number = terms.number(_NARROW_BITS, model.get(small, 0))
        model[each] = terms.nodes[terms.sign_extend(number, terms.nodes[each].width)].number
    return model
