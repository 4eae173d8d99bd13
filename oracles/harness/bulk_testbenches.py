"""The testbenches of many straight-line functions, whose expected values are worked out together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from oracles.cpu_time import Stage, stage
from oracles.harness.testbench import FEW_INPUTS, LANGREF, Testbench
from oracles.setup import Options
from reference.ir.function import Block, Function, Param
from reference.ir.types import VOID
from reference.ir.values import UNDEF
from reference.refinement.bulk.graph import Arguments, Graph, Observed
from reference.refinement.bulk.patterns import is_straight

# Fewer functions share too little to repay a graph. Not measured.
_LEAST_FOR_BULK = 32
# This many functions with the same arguments share their inputs, of which some lie near each one's constants.
_FUNCTIONS_A_DRAW = 6


def testbenches_in_bulk(functions: Sequence[Function], options: Options, *, flushing: bool) -> dict[str, Testbench]:
    """By name, for those that bulk evaluation can take. They must have one byte order."""
    if len(functions) < _LEAST_FOR_BULK or options.thorough or options.first or options.hint or options.further:
        return {}
    by_params: defaultdict[tuple[Param, ...], list[Function]] = defaultdict(list)
    with stage(Stage.EVALUATION):
        for function in filter(_can_be_taken, functions):
            by_params[function.params].append(function)
        size = _FUNCTIONS_A_DRAW
        groups = (alike[start : start + size] for alike in by_params.values() for start in range(0, len(alike), size))
        found: dict[str, Testbench] = {}
        while added := dict(_next_graph(groups, options, big_endian=functions[0].layout.big_endian, flushing=flushing)):
            found |= added
    least = FEW_INPUTS if options.effort.units else 0
    return {name: testbench for name, testbench in found.items() if len(testbench.columns) >= least}


def _can_be_taken(function: Function) -> bool:
    """A graph takes each `undef` to be chosen once, and keeps no log of calls."""
    if (
        not is_straight(function)
        or function.result == VOID
        or any(each.op == "call" for each in function.instructions())
    ):
        return False
    return not any(UNDEF in constant.lanes for constant in function.constants())


def _next_graph(
    groups: Iterator[list[Function]], options: Options, *, big_endian: bool, flushing: bool
) -> Iterator[tuple[str, Testbench]]:
    """The testbenches of as many groups as fill a graph."""
    graph = Graph(LANGREF, options.effort.samples, with_poison=False, big_endian=big_endian)
    added: list[tuple[Function, Arguments, Observed]] = []
    for group in groups:
        together = Block("", tuple(each for function in group for each in function.instructions()))
        if arguments := graph.arguments(group[0]._replace(blocks=(together,))):
            added += ((each, arguments, observed) for each in group if (observed := graph.add(each, arguments)))
        if graph.is_full:
            break
    table = graph.run()
    for function, arguments, observed in added:
        outcome = table.outcome(observed.values[-1][0], function.result, observed.hazards)
        testbench = Testbench.after(function.renamed("f"), function, arguments.samples, outcome, flushing=flushing)
        yield function.name, testbench
