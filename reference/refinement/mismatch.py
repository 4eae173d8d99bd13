"""The ways in which one outcome can fail to refine another, asked in order."""

from collections.abc import Iterator
from typing import NamedTuple

from reference.algebra.bits import Bits
from reference.refinement.judgement import Aspect
from reference.semantics.interpreter import Outcome
from reference.semantics.values import Value


class Mismatch(NamedTuple):
    """`lanes` is true where the target differs from the source in the way that `aspect` names."""

    aspect: Aspect
    lanes: Bits


def unconstrained(source: Outcome, target: Outcome) -> Bits:
    """True where the source has undefined behaviour, or where either function ran past the loop bound."""
    return source.undefined | source.cut | target.cut


def mismatches(source: Outcome, target: Outcome) -> Iterator[Mismatch]:
    yield Mismatch(Aspect.UNDEFINED_BEHAVIOUR, target.undefined)
    if source.result and target.result:
        yield Mismatch(Aspect.POISON, _more_poisonous(source.result, target.result))
        yield Mismatch(Aspect.VALUE, _different(source.result, target.result))
    if source.result_again and target.result_again and target.result_again is not target.result:
        # Two uses of an undef may differ, so a second use shows a target that is undef where the source is not.
        yield Mismatch(Aspect.VALUE, _different(source.result_again, target.result_again))
    for block, memory in source.memory.items():
        yield Mismatch(Aspect.MEMORY, _unrefined(memory.bytes, target.memory[block].bytes))
    yield Mismatch(Aspect.CALL, source.call_count.ne(target.call_count))
    for wanted in source.calls:
        for made in target.calls:
            paired = wanted.reached & made.reached & wanted.position.eq(made.position)
            if paired.algebra.never(paired):
                continue
            if (wanted.callee, wanted.types) != (made.callee, made.types):
                yield Mismatch(Aspect.CALL, paired)
                continue
            for before, after in zip(wanted.arguments, made.arguments, strict=True):
                yield Mismatch(Aspect.CALL, paired & _unrefined(before, after))


def _more_poisonous(source: Value, target: Value) -> Bits:
    return ~source.poison & target.poison


def _different(source: Value, target: Value) -> Bits:
    return ~source.poison & source.bits.ne(target.bits)


def _unrefined(source: Value, target: Value) -> Bits:
    return _more_poisonous(source, target) | _different(source, target)
