"""Pick out, among many pairs of functions, those whose target may not refine its source."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from reference.algebra.arrays import Array
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.bulk.graph import Arguments, Graph, Observed
from reference.refinement.bulk.patterns import has_plain_attributes
from reference.refinement.bulk.table import Table
from reference.semantics.langref import LangRef


class Screened(NamedTuple):
    """On how many inputs the source is defined and the target refines it, if there is no other input.

    With 0 the pair is for the full judge, which should try the `suspect` input first, unless it `is_never_defined`.
    """

    inputs_passed: int = 0
    suspect: Input | None = None
    # The source has undefined behaviour on every input, and makes no call that could be missed before it.
    is_never_defined: bool = False


NOT_SCREENED = Screened()


class _Pair(NamedTuple):
    place: int
    arguments: Arguments
    source: Observed
    target: Observed


def screen(pairs: Sequence[tuple[Function, Function]], langref: LangRef, inputs: int) -> list[Screened]:
    """An answer for each pair of a source and a target. It never says that a target is wrong."""
    screened = [NOT_SCREENED] * len(pairs)
    for big_endian in {target.layout.big_endian for _, target in pairs}:
        left = (place for place, (_, target) in enumerate(pairs) if target.layout.big_endian == big_endian)
        while True:
            graph = Graph(langref, inputs, with_poison=True, big_endian=big_endian)
            if not (added := list(_added(graph, pairs, left))):
                break
            for place, answer in _compared(graph.run(), added):
                screened[place] = answer
    return screened


def _added(graph: Graph, pairs: Sequence[tuple[Function, Function]], places: Iterator[int]) -> Iterator[_Pair]:
    """Adds pairs until the graph is full, and gives those that it can take."""
    # Many variants of a seed are optimized alike, and then share their very instructions.
    targets: dict[tuple[int, int], tuple[Arguments, Observed | None]] = {}
    for place in places:
        source, target = pairs[place]
        if _has_the_header_of(source, target) and (arguments := graph.arguments(source)):
            before, key = graph.add(source, arguments), (id(target.blocks[0].instructions), id(arguments))
            if before and key not in targets:
                targets[key] = arguments, graph.add(target, arguments)  # Holding them keeps their identity theirs.
            after = before and targets[key][1]
            if before and after and before.calls == after.calls:
                yield _Pair(place, arguments, before, after)
                if graph.is_full:
                    return


def _has_the_header_of(source: Function, target: Function) -> bool:
    if not has_plain_attributes(target):
        return False
    same_result = (source.result, source.result_attributes) == (target.result, target.result_attributes)
    return same_result and source.params == target.params and source.convention == target.convention


def _compared(table: Table, pairs: Sequence[_Pair]) -> Iterator[tuple[int, Screened]]:
    lanes = [
        (number, before + lane, after + lane)
        for number, pair in enumerate(pairs)
        for (before, count), (after, _) in zip(pair.source.values, pair.target.values, strict=True)
        if before != after
        for lane in range(count)
    ]
    owners, before_rows, after_rows = np.array(lanes, np.intp).reshape(-1, 3).T
    wrong = _for_each_pair(len(pairs), owners, _unrefined(table, before_rows, after_rows))
    wrong |= _undefined(table, [pair.target for pair in pairs])
    defined = ~_undefined(table, [pair.source for pair in pairs])
    wrong &= defined
    suspects = set(np.flatnonzero(wrong.any(axis=1)).tolist())
    for number, (pair, count) in enumerate(zip(pairs, defined.sum(axis=1).tolist(), strict=True)):
        if number in suspects:
            yield pair.place, Screened(suspect=pair.arguments.samples.input(int(wrong[number].argmax())))
        else:
            yield pair.place, Screened(count, None, not count and len(pair.source.calls) == 1 and table.is_whole)


def _unrefined(table: Table, before: Array, after: Array) -> Array:
    """For each lane and input, whether the target is or may be other than the source allows."""
    differing = table.bits[before] ^ table.bits[after]
    if len(vague := np.flatnonzero(table.vague[before] | table.vague[after])):
        differing[vague] = (differing[vague] | table.free_bits(after[vague])) & ~table.free_bits(before[vague])
    wrong: Array = (table.poison[before] == 0) & ((table.poison[after] != 0) | (differing != 0))
    return wrong


def _undefined(table: Table, functions: Sequence[Observed]) -> Array:
    hazards = [(number, row) for number, function in enumerate(functions) for row in function.hazards]
    owners, rows = np.array(hazards, np.intp).reshape(-1, 2).T
    return _for_each_pair(len(functions), owners, table.undefined[rows])


def _for_each_pair(count: int, owners: Array, conditions: Array) -> Array:
    """For each pair and input, whether one of its conditions holds. `owners` are in order."""
    joined = np.zeros((count, conditions.shape[1]), bool)
    if len(owners):
        present, starts = np.unique(owners, return_index=True)
        joined[present] = np.logical_or.reduceat(conditions, starts)
    return joined
