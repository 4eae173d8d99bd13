"""Merge the terms of a goal that are always equal, from the leaves up, as equivalence checkers for circuits do.

An optimizer changes a few instructions, and source and target then go on alike. Once the changed terms are proved
equal, all that is built on them is one term, and Z3 never has to look inside a multiplication that both sides share.
"""

from collections.abc import Sequence

import numpy as np

from reference.algebra.arrays import Array
from reference.algebra.simulation import Trials
from reference.algebra.smt import is_refuted
from reference.algebra.terms import Terms

# Trials make rare conditions look alike, so a sweep stops trying after this many pairs that it could not merge.
_MOST_FAILURES = 12


def swept(terms: Terms, nodes: Sequence[int], trials: Trials, units: int) -> int:
    """A term that equals the last of the nodes, which come operands first. Each query gets `units`."""
    merged: dict[int, int] = {}
    first_with: dict[object, int] = {}
    failures = 0
    for index in nodes:
        node, values = terms.nodes[index], trials[index]
        rebuilt = merged[index] = terms.rebuild(node, merged) if node.args else index
        if values.min() == values.max():
            # Most such conditions are merely rare, so only wider terms are worth a query.
            twin = terms.number(node.width, int(values[0])) if node.width > 1 else rebuilt
        else:
            twin = first_with.setdefault((node.width, _key(values)), rebuilt)
        if twin != rebuilt and failures < _MOST_FAILURES:
            if _always_equal(terms, twin, rebuilt, units):
                merged[index] = twin
            else:
                failures += 1
    return merged[nodes[-1]]


def _key(values: Array) -> object:
    return values.tobytes() if values.dtype == np.uint64 else tuple(values)


def _always_equal(terms: Terms, one: int, other: int, units: int) -> bool:
    differ = terms.negate(terms.binary("eq", one, other))
    shared = set(terms.below([one])).intersection(terms.below([other]))
    return any(is_refuted(terms, each, units) for each in dict.fromkeys((_without(terms, differ, shared), differ)))


def _without(terms: Terms, goal: int, opaque: set[int]) -> int:
    """The goal with a new variable for each of some terms. If that has no model, then the goal has none."""
    computed = (each for each in sorted(opaque) if terms.nodes[each].args)
    return terms.substitute(goal, {each: terms.inputs(terms.nodes[each].width, 1).lanes[0] for each in computed})
