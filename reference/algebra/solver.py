"""Ask Z3 whether a term can be true.

Z3 does badly on floating point under a quantifier, and on arithmetic that a proof has no need of. So for such terms the
quantifier is replaced by a growing set of instances, and the arithmetic stays uninterpreted for as long as it can.
"""

from collections.abc import Collection, Mapping
from functools import partial, reduce

from reference.algebra.bit_queries import decide
from reference.algebra.smt import GaveUp, model_of
from reference.algebra.terms import Terms

__all__ = ["GaveUp", "solve"]

_MAX_INSTANCES = 48
# A choice this wide is seldom settled by trying constants, and a value that a term shares with it is no accident.
_WIDE_CHOICE = 4
# With fewer units than this, exact arithmetic takes a third of the time and settles few queries.
_LEAST_UNITS_FOR_ARITHMETIC = 200_000


def solve(terms: Terms, goal: int, units: int, for_all: Collection[int] = ()) -> dict[int, int] | None:
    """Values of the variables that make `goal` true whatever those in `for_all` are, or None."""
    nodes = terms.below([goal])
    if any(terms.nodes[node].op == "primitive" or (node in terms.freedoms and node in for_all) for node in nodes):
        return _Search(terms, goal, units, for_all).model()
    if any(node in for_all for node in nodes):
        return model_of(terms, goal, units, for_all)
    return decide(terms, goal, units)


class _Search:
    """Each model that fails for some values of the bound variables gives one more instance, which rules it out."""

    def __init__(self, terms: Terms, goal: int, units: int, for_all: Collection[int]) -> None:
        self.terms, self.goal, self.units = terms, goal, units
        variables = sorted(terms.variables(goal))
        self.bound = [each for each in variables if each in for_all]
        self.free = [each for each in variables if each not in for_all]
        self.twins = self._twins()

    def _twins(self) -> dict[int, int]:
        """For each bound choice, the free choice of the same kind and rank, or else zero."""
        terms, choices = self.terms, set(self.terms.choices)

        def kind(choice: int) -> object:
            return terms.freedoms.get(choice), terms.nodes[choice].width

        # The last choices are matched first, since they are nearest to the result.
        spare = [each for each in reversed(self.free) if each in choices]
        twins = {}
        for choice in reversed(self.bound):
            twin = next((each for each in spare if kind(each) == kind(choice)), None)
            twins[choice] = self._constant(choice, 0) if twin is None else spare.pop(spare.index(twin))
        return twins

    def model(self) -> dict[int, int] | None:
        terms, exact = self.terms, False
        instances = [terms.substitute(self.goal, self.twins)]
        while len(instances) <= _MAX_INSTANCES:
            every = reduce(partial(terms.binary, "and"), instances)
            model = model_of(terms, every, self.units, exact=exact)
            if model is None:
                return None
            pinned = {each: self._constant(each, model.get(each, 0)) for each in self.free}
            holds = terms.value(terms.substitute(every, pinned))
            if not holds:
                # The model rests on wrong arithmetic. An instance may rule it out all the same, and at less cost.
                pinned |= {node: self._constant(node, number) for node, number in model.items()}
            instance = self._instance_against(pinned)
            if instance is None and holds:
                return model
            if instance is not None and instance not in instances:
                instances.append(instance)
            elif exact:
                raise GaveUp("its model does not hold in exact arithmetic")
            elif self.units < _LEAST_UNITS_FOR_ARITHMETIC:
                raise GaveUp("it needs exact floating-point arithmetic")
            else:
                exact = True
        raise GaveUp("too many choices")

    def _instance_against(self, pinned: dict[int, int]) -> int | None:
        """The goal with values for its bound variables that make it false where the others are pinned."""
        if not self.bound:
            return None
        terms = self.terms
        values = terms.substituted([self.goal], pinned)
        escape = solve(terms, terms.negate(values.get(self.goal, self.goal)), self.units)
        if escape is None:
            return None
        chosen = {each: self._generalised(each, escape.get(each, 0), values) for each in self.bound}
        return terms.substitute(self.goal, chosen)

    def _generalised(self, choice: int, number: int, values: Mapping[int, int]) -> int:
        """A term that has this value under the model, so that the instance rules out other models too."""
        constant, twin = self._constant(choice, number), self.twins[choice]
        if values.get(twin) == constant:
            return twin
        if self.terms.nodes[choice].width < _WIDE_CHOICE:
            return constant
        equal = (node for node in sorted(values, reverse=True) if values[node] == constant)
        return next((node for node in equal if self.terms.variables(node).isdisjoint(self.bound)), constant)

    def _constant(self, variable: int, number: int) -> int:
        return self.terms.number(self.terms.nodes[variable].width, number)
