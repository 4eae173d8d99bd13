"""The ways in which one outcome can fail to refine another, asked in order."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from reference.algebra.bits import Bits
from reference.refinement.judgement import Aspect
from reference.semantics.pointers import is_private
from reference.semantics.state import Call, Outcome
from reference.semantics.store import region
from reference.semantics.values import Value

# It gives a second use of a source's value and of a target's, unless that cannot differ from the first.
Again = Callable[[Value, Value], tuple[Value, Value] | None]


class Mismatch(NamedTuple):
    """`lanes` is true where the target differs from the source in the way that `aspect` names."""

    aspect: Aspect
    lanes: Bits


def unconstrained(source: Outcome, target: Outcome) -> Bits:
    """True where the source has undefined behaviour, or where either function ran past the loop bound."""
    return source.undefined | source.cut | target.cut


def mismatches(source: Outcome, target: Outcome, again: Again | None = None) -> Iterator[Mismatch]:
    """These count only where the outcomes are not `unconstrained`."""
    yield Mismatch(Aspect.UNDEFINED_BEHAVIOUR, target.undefined)
    if source.result and target.result:
        yield Mismatch(Aspect.POISON, _more_poisonous(source.result, target.result))
        yield Mismatch(Aspect.VALUE, _different(source.result, target.result))
    if source.result_again and target.result_again and target.result_again is not target.result:
        # Two uses of an undef may differ, so a second use shows a target that is undef where the source is not.
        yield Mismatch(Aspect.VALUE, _different(source.result_again, target.result_again))
    yield Mismatch(Aspect.CALL, source.call_count.ne(target.call_count))
    for wanted in source.calls:
        for made, paired in _counterparts(wanted, target):
            for lanes in _differences(wanted, made, again):
                yield Mismatch(Aspect.CALL, paired & lanes)
    if source.store and target.store:
        for _, before, after in source.store.written(target.store):
            yield Mismatch(Aspect.MEMORY, _unrefined(before, after, again).any())


def lost_calls(source: Outcome, target: Outcome) -> Iterator[Bits]:
    """A callee may never return, so a call that comes before the source's undefined behaviour must still be made."""
    if not source.calls or source.undefined.algebra.never(source.undefined):
        return
    for wanted in source.calls:
        lost = wanted.reached & ~wanted.undefined_before & source.undefined & ~source.cut & ~target.cut
        if not wanted.may_not_return or lost.algebra.never(lost):
            continue
        for made, paired in _counterparts(wanted, target):
            for lanes in _differences(wanted, made):
                paired &= ~lanes.any()
            lost &= ~paired | made.undefined_before
        yield lost


def new_promises(source: Outcome, target: Outcome) -> Iterator[Bits]:
    """Where the target promises more of a callee than the source does, such as that it does not unwind."""
    for wanted in source.calls:
        yield from (paired for made, paired in _counterparts(wanted, target) if made.promises - wanted.promises)


def _counterparts(wanted: Call, target: Outcome) -> Iterator[tuple[Call, Bits]]:
    """The target's calls that may have the same place in the order of calls, each with the inputs on which it does."""
    for made in target.calls:
        paired = wanted.position.eq(made.position)
        if not paired.algebra.never(paired) and not paired.algebra.never(
            paired := paired & wanted.reached & made.reached
        ):
            yield made, paired


def _differences(wanted: Call, made: Call, again: Again | None = None) -> Iterator[Bits]:
    if (wanted.callee, wanted.types) != (made.callee, made.types):
        yield wanted.reached
        return
    for before, after in zip(wanted.arguments, made.arguments, strict=True):
        if before.origin is None:
            yield _unrefined(before, after, again)
        else:
            # The compiler places an alloca as it likes, so only what it holds is compared.
            yield _more_poisonous(before, after) | (_different(before, after) & ~is_private(region(before)))
    if wanted.seen and made.seen:
        for regions, before, after in wanted.seen.store.written(made.seen.store):
            yield (wanted.seen.reachable(regions) & _unrefined(before, after, again)).any()
        for place in wanted.seen.pointees.keys() & made.seen.pointees.keys():
            yield _unrefined(wanted.seen.pointees[place], made.seen.pointees[place], again).any()


def _more_poisonous(source: Value, target: Value) -> Bits:
    return ~source.poison & target.poison


def _different(source: Value, target: Value) -> Bits:
    return ~source.poison & source.bits.ne(target.bits)


def _unrefined(source: Value, target: Value, again: Again | None) -> Bits:
    wrong = _more_poisonous(source, target) | _different(source, target)
    second_use = again(source, target) if again else None
    return wrong | _different(*second_use) if second_use else wrong
