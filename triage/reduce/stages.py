"""The two stages of reduction, with the real LLVM as the judge. They take care not to slide into another fault."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from oracles.failure import Failure
from oracles.refinement import optimized
from oracles.registry import correctness_setup
from oracles.setup import QUICK, Setup
from oracles.targets.opt import OPT
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.ir.types import Type
from reference.ir.validate import is_valid
from triage.group.footprint import is_one_operation_at_a_machine_type
from triage.group.passing import passes_like
from triage.reduce import steps
from triage.reduce.hints import Hints
from triage.reduce.interestingness import InterestingnessTest
from triage.reduce.reducer import EVERYTHING, STRUCTURE, Reducer, Step
from triage.reduce.types import plainer_types

_SECONDS_A_STAGE = 12
# A fault that shows at this many other types is one fault. At fewer, those may be faults of their own.
_WIDESPREAD = 3


def reduce_roughly(failure: Failure, avoided: Sequence[Type] = ()) -> Failure:
    """Only remove code. The types and operations that stay are the case's own."""
    return _reduce(InterestingnessTest(failure, loosely=True, allows=partial(_passes_none_of, avoided)), STRUCTURE)


def reduce_fully(failure: Failure, avoided: Sequence[Type] = ()) -> Failure:
    """Make the types, operations and constants plainer too."""
    test, chosen = InterestingnessTest(failure, allows=partial(_passes_none_of, avoided)), list(EVERYTHING)
    # LLVM has separate code for each operation at each machine type, so a change to either may find another fault.
    if is_one_operation_at_a_machine_type(failure.function):
        chosen.remove(steps.plainer_operations)
        if not _is_widespread(test):
            chosen.remove(plainer_types)
    return _reduce(test, chosen)


def _reduce(test: InterestingnessTest, chosen: Sequence[Step]) -> Failure:
    setup = test.failure.setup
    reducer = Reducer(test, setup.toolchain.dialect, _SECONDS_A_STAGE)
    return reducer.reduce(test.failure, (*chosen, partial(_rewritten_by_opt, setup)))


def _passes_none_of(avoided: Sequence[Type], function: Function) -> bool:
    """The `avoided` types are known to be passed wrongly, so a function that passes one would fail for that."""
    return not any(passes_like(function, type_) for type_ in avoided)


def _is_widespread(test: InterestingnessTest) -> bool:
    function, hints = test.failure.function, Hints(test.failure)
    others = [each for each in dict.fromkeys(plainer_types(function, hints)) if each != function and is_valid(each)]
    return len(list(islice(test.failures(others, hints), _WIDESPREAD))) == _WIDESPREAD


def _rewritten_by_opt(setup: Setup, function: Function, _: Hints) -> Iterator[Function]:
    """What InstCombine makes of a function often fails too, and is the same for many ways to write it."""
    if setup.oracle.judges_correctness and setup.tool is not Tool.REFERENCE:
        (output,) = optimized(correctness_setup(setup.toolchain, OPT.name), [function], QUICK)
        if isinstance(output, Function):
            yield output
