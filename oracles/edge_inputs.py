"""Run compiled code again on inputs that Z3 chooses. Wrong machine code often shows on one input in billions."""

from collections.abc import Iterator, Sequence

from oracles import execution
from oracles.compiler.assembly import Assembly, assemblies
from oracles.compiler.machine_form import on_machine
from oracles.cpu_time import Stage, stage
from oracles.setup import Options, Setup
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.values import Input, signed
from reference.refinement.edges import edge_inputs
from reference.refinement.samples import Layout

_QUERIES_IN_A_CAMPAIGN, _QUERIES_IN_A_CHECK = 12, 32
_NUMBERS_A_FUNCTION = 2
# Smaller numbers are mostly offsets and shift amounts, and drawn inputs meet them anyway.
_LEAST_NUMBER = 1 << 12


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    queries = _QUERIES_IN_A_CHECK if options.thorough else _QUERIES_IN_A_CAMPAIGN
    numbers = {
        on_machine(setup, function).blocks: _new_numbers(setup, function, listing)
        for function, listing in zip(functions, assemblies(setup, functions, options), strict=True)
        if isinstance(listing, Assembly)
    }

    def further(function: Function, fixed: Function, layout: Layout) -> list[Input]:
        with stage(Stage.REFINEMENT):
            return edge_inputs(fixed, layout, queries, numbers.get(function.blocks, ()))

    return execution.examine(setup, functions, options._replace(further=further))


def _new_numbers(setup: Setup, function: Function, listing: Assembly) -> list[int]:
    """The code may treat a value in a way of its own where it equals a number that `llc` has worked out."""
    own = {signed(lane, each.type.bits) for each in function.constants() for lane in each.lanes}
    new = [each for each in listing.numbers(setup.back_end.assembly) if abs(each) >= _LEAST_NUMBER and each not in own]
    # Masks and powers of two are among the edges already.
    rarest = sorted(new, key=lambda number: -(number ^ number >> 1).bit_count())[:_NUMBERS_A_FUNCTION]
    # Code often compares by adding the negation.
    return [each for number in rarest for each in (number, -number)]
