"""Evaluate terms on many values of their variables at once. That settles some queries, and hints at equal terms."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from random import Random

import numpy as np

from reference.algebra.arrays import Array, dtype_for
from reference.algebra.bits import PRIMITIVES
from reference.algebra.terms import Node, Terms

# For each node, its value in each trial.
Trials = dict[int, Array]

# Z3 takes about as long to start as it takes to try every value of this many bits.
FEW_BITS = 12
_RANDOM_TRIALS = 2048


def simulate(terms: Terms, nodes: Sequence[int], given: Mapping[int, Array]) -> Trials:
    """The nodes come operands first, and have no primitive. `given` has the values of their variables."""
    values = dict(given)
    for index in nodes:
        if index not in values:
            values[index] = _value(terms, terms.nodes[index], values)
    return values


def _value(terms: Terms, node: Node, values: Trials) -> Array:
    dtype, ones = dtype_for(node.width), (1 << node.width) - 1
    if node.op == "const":
        return np.array([node.number], dtype)
    args = [values[arg] for arg in node.args]
    width = terms.nodes[node.args[0]].width
    result: Array
    if node.op == "ite":
        result = np.where(args[0], args[1], args[2])
    elif node.op == "extract":
        result = (args[0] >> node.number) & ones
    elif node.op == "sext":
        sign = 1 << (width - 1)
        result = ((args[0].astype(dtype) ^ sign) - sign) & ones
    elif node.op == "concat":
        result, low = np.zeros(1, dtype), 0
        for part, arg in zip(args, node.args, strict=True):
            result = result | (part.astype(dtype) << low)
            low += terms.nodes[arg].width
    else:
        result = PRIMITIVES[node.op](args[0], args[1], width, (1 << width) - 1)
        if node.op in ("udiv", "urem"):
            # Z3 must agree with each trial, so a division by zero gives what SMT-LIB says.
            result = np.where(args[1] == 0, args[0] if node.op == "urem" else args[0] | ones, result)
    return result.astype(dtype, copy=False)


def every_value(terms: Terms, variables: Sequence[int]) -> Trials:
    """A trial for each way to set the variables, which have few bits in all."""
    widths = [terms.nodes[each].width for each in variables]
    counter: Array = np.arange(1 << sum(widths), dtype=np.uint64)
    values = {}
    for variable, width in zip(variables, widths, strict=True):
        values[variable] = counter & ((1 << width) - 1)
        counter = counter >> width
    return values


def random_values(terms: Terms, variables: Sequence[int]) -> Trials:
    source = np.random.default_rng(0)
    values = {}
    for variable in variables:
        pool = _pool(terms.nodes[variable].width)
        # In the last trials all lanes are alike, since a wide vector is seldom defined in each of its lanes by chance.
        values[variable] = np.concatenate([pool[source.integers(len(pool), size=_RANDOM_TRIALS)], pool])
    return values


@lru_cache(maxsize=64)
def _pool(width: int) -> Array:
    source, ones = Random(width), (1 << width) - 1
    numbers = []
    for _ in range(256):
        power = 1 << source.randrange(width)
        edges = (0, 1, -1, ones // 2, ones // 2 + 1, power, power - 1, -power, source.randrange(width + 1))
        scaled = source.getrandbits(source.randint(1, width)) * source.choice((1, -1))
        numbers += [source.choice(edges), scaled, source.getrandbits(width)]
    return np.array([number & ones for number in numbers], dtype_for(width))


def model_among(trials: Trials, goal: int, variables: Sequence[int]) -> dict[int, int] | None:
    """The first trial in which the goal holds."""
    found = np.flatnonzero(trials[goal])
    return {each: int(trials[each][found[0]]) for each in variables} if len(found) else None
