"""Functions that differ a little from a reduced case, sorted by whether they fail too."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from oracles.failure import Failure
from reference.ir import edit, retyping
from reference.ir.function import Function
from reference.ir.validate import is_valid
from reference.syntax.dialect import features_of
from triage.reduce import steps
from triage.reduce.hints import Hints
from triage.reduce.interestingness import InterestingnessTest
from triage.reduce.reducer import cleaned
from triage.reduce.types import plainer_types

# This many come from each way to change the case. A crash costs a process, and a hang a timeout.
_OF_A_KIND, _OF_A_KIND_FOR_A_BREAKDOWN = 12, 3


class Neighbours(NamedTuple):
    failing: list[Function]
    # These pass, and have the case's operations. The faulty fold may well fire on them, and be right.
    alike: list[Function]
    # These pass, and have lost or changed an operation, so the faulty fold is unlikely to fire.
    unlike: list[Function]


def neighbours_of(failure: Failure, relatives: Sequence[Function] = ()) -> Neighbours:
    """`relatives` are further functions to try, such as the case before it was reduced."""
    function, hints = failure.function, Hints(failure)
    limit = _OF_A_KIND_FOR_A_BREAKDOWN if failure.verdict.is_breakdown else _OF_A_KIND

    def some(candidates: Iterable[Function], count: int) -> list[Function]:
        distinct = (each for each in dict.fromkeys(map(cleaned, candidates)) if each != function)
        usable = [each for each in distinct if is_valid(each) and features_of(each) <= failure.setup.toolchain.dialect]
        return list(islice(usable, 0, None, len(usable) // (count + 1) + 1))

    # The output shows what LLVM does with the instructions that the fold made.
    output = [failure.verdict.witness] if failure.verdict.witness else []
    candidates = [
        *some(steps.less_code(function, hints), 4 * limit),
        *some(steps.plainer_operations(function, hints), 2 * limit),
        *some(chain(plainer_types(function, hints), _vectorized(function)), limit),
        *some(chain(steps.free_operands(function, hints), steps.fewer_flags_and_attributes(function, hints)), limit),
        *some(steps.plainer_constants(function, hints), limit),
        *some(_commuted(function), limit),
        *some((*relatives, *output), limit),
    ]
    found = Neighbours([], [], [])
    test = InterestingnessTest(failure)
    for candidate, verdict in test.verdicts(list(dict.fromkeys(candidates)), hints):
        if test.is_alike(verdict):
            found.failing.append(candidate)
        elif verdict.passed and _operations(candidate) == _operations(function):
            found.alike.append(candidate)
        elif verdict.passed:
            found.unlike.append(candidate)
    return found


def _operations(function: Function) -> list[str]:
    return [each.op for each in function.instructions()]


def _vectorized(function: Function) -> Iterator[Function]:
    if not any(type_.lanes for type_ in function.types()):
        yield retyping.with_lanes(function, 2)


def _commuted(function: Function) -> Iterator[Function]:
    for each in function.instructions():
        if len(each.operands) >= 2:
            yield edit.replace(function, each, edit.swapped(each))
        if each.op == "select":
            condition, if_true, if_false = each.operands
            yield edit.replace(function, each, each._replace(operands=(condition, if_false, if_true)))
