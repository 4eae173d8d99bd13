"""Run compiled code again on inputs that Z3 chooses. Wrong machine code often shows on one input in billions."""

from collections.abc import Iterator, Mapping

from oracles import execution
from oracles.compiler.assembly import Assembly, assemblies
from oracles.compiler.machine_form import on_machine
from oracles.cpu_time import Stage, stage
from oracles.setup import Options, Setup
from oracles.verdict import Verdict
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.ir.opcodes import OPCODES
from reference.ir.types import I32
from reference.ir.values import Input
from reference.refinement.edges import edge_inputs
from reference.refinement.samples import Layout

_QUERIES_IN_A_CAMPAIGN, _QUERIES_IN_A_CHECK = 10, 32
# Of a campaign's batch, this many cases are taken from its start, and as many for the numbers in their code.
_CASES_A_REASON = 4
_NUMBERS_A_FUNCTION = 2
# A number whose bits change less often than this is a mask or an offset, and near an edge that is tried anyway.
_LEAST_CHANGES = 8


def examine(setup: Setup, functions: Mapping[int, Function], options: Options) -> Iterator[tuple[int, Verdict]]:
    """New verdicts for some of the functions, or if thorough for all."""
    read = {key: each for key, each in functions.items() if options.thorough or _may_compare_with_a_number(each)}
    listings = zip(read, assemblies(setup, list(read.values()), options), strict=True)
    numbers = {key: _new_numbers(setup, read[key], code) for key, code in listings if isinstance(code, Assembly)}
    chosen = list(functions)
    if not options.thorough:
        straight = [key for key, function in functions.items() if not has_loop(function)]
        with_numbers = [key for key in numbers if numbers[key]]
        chosen = sorted({*straight[:_CASES_A_REASON], *with_numbers[:_CASES_A_REASON]})
    by_body = {on_machine(setup, functions[key]).blocks: numbers.get(key, []) for key in chosen}
    queries = _QUERIES_IN_A_CHECK if options.thorough else _QUERIES_IN_A_CAMPAIGN

    def further(function: Function, fixed: Function, layout: Layout) -> list[Input]:
        with stage(Stage.REFINEMENT):
            return edge_inputs(fixed, layout, queries, by_body.get(function.blocks, ()))

    # The drawn inputs have passed already.
    only_further = options.without_samples()._replace(further=further)
    verdicts = execution.examine(setup, [functions[key] for key in chosen], only_further)
    return zip(chosen, verdicts, strict=True)


def _may_compare_with_a_number(function: Function) -> bool:
    """The numbers of vector code are in memory, those of a wide type in pieces, and those of a division are factors."""
    divides = any(each.op in OPCODES and OPCODES[each.op].divides for each in function.instructions())
    widths = [type_.bits for type_ in function.types() if type_.kind == "int" and not type_.lanes]
    return 16 < max(widths, default=0) <= 64 and not divides and not has_loop(function)


def _new_numbers(setup: Setup, function: Function, listing: Assembly) -> list[int]:
    """The code may treat a value in a way of its own where it equals a number that `llc` has worked out."""
    lanes = {lane for constant in function.constants() for lane in constant.lanes}
    own = {(sign * lane + step) & I32.ones for lane in lanes for sign in (1, -1) for step in (-1, 0, 1)}
    new = [each for each in listing.numbers(setup.back_end.assembly) if _is_rare(each) and each & I32.ones not in own]
    # Code often compares by adding the negation.
    return [each for number in new[:_NUMBERS_A_FUNCTION] for each in (number, -number)]


def _is_rare(number: int) -> bool:
    """The masks with which bits are counted or reversed repeat a byte."""
    repeats = (number ^ number >> 8) & 0xFF00 == 0
    return (number ^ number >> 1).bit_count() >= _LEAST_CHANGES and not repeats
