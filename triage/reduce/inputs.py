"""Find the most ordinary input that fails, so that a zero or a NaN in a finding's input is one that it needs."""

from collections.abc import Callable

from oracles.failure import Failure
from oracles.refinement import judge
from oracles.registry import examine_one
from oracles.setup import CONCRETE, Options
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.algebra.formats import Format
from reference.algebra.ieee import bits_of
from reference.ir.values import Const, Input
from reference.refinement.judgement import Aspect
from triage.comparison import same_fault

# Each gives another magnitude for a float's, given an ordinary one.
_Change = Callable[[Format, int, int], int]


def _without_specials(format_: Format, magnitude: int, ordinary: int) -> int:
    return magnitude if 0 < magnitude < format_.infinity else ordinary


def _without_zeros(_: Format, magnitude: int, ordinary: int) -> int:
    return magnitude or ordinary


def _without_nans(format_: Format, magnitude: int, ordinary: int) -> int:
    return ordinary if magnitude > format_.infinity else magnitude


def _quieted(format_: Format, magnitude: int, _: int) -> int:
    return magnitude | format_.quiet_bit if magnitude > format_.infinity else magnitude


def with_ordinary_input(failure: Failure) -> Failure:
    failure = _with_a_wrong_value(failure)
    tried: set[Input] = set()
    for change in (_without_specials, _without_nans, _without_zeros, _quieted):
        if not (given := failure.verdict.failing_input):
            break
        tried.add(given)
        if (plainer := _changed(given, change)) not in tried:
            tried.add(plainer)
            verdict = _judged(failure, CONCRETE.without_samples()._replace(first=plainer))
            if same_fault(failure.verdict, verdict):
                failure = failure.seen_again(verdict)
    return failure


def _with_a_wrong_value(failure: Failure) -> Failure:
    """A fold that is plainly wrong often adds poison too, and which of the two an input shows is chance."""
    if failure.setup.tool is Tool.LLC or failure.verdict.symptom.aspect is not Aspect.POISON:
        return failure
    verdict = _judged(failure, CONCRETE)
    return failure.seen_again(verdict) if verdict.symptom.aspect is Aspect.VALUE else failure


def _judged(failure: Failure, options: Options) -> Verdict:
    """An optimizer's output does not depend on the input, so it need not run again."""
    if output := failure.verdict.witness:
        return judge(failure.setup, failure.function, output, options)
    return examine_one(failure.setup, failure.function, options)


def _changed(given: Input, change: _Change) -> Input:
    def constant(old: Const, place: int) -> Const:
        if old.type.kind != "float":
            return old
        format_ = old.type.format
        ordinary, sign = bits_of(format_, 1.5 + place), format_.sign_bit
        lanes = (x if x < 0 else x & sign | change(format_, x % sign, ordinary) for x in old.lanes)
        return Const(old.type, tuple(lanes))

    memory = (
        each._replace(parts=tuple(constant(part, 0) if isinstance(part, Const) else part for part in each.parts))
        for each in given.memory
    )
    values = (constant(value, place) for place, value in enumerate(given.values))
    return given._replace(values=tuple(values), memory=tuple(memory))
