"""What a run is given, what it keeps track of, and what it leaves."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import ArrayBits
from reference.algebra.bits import Algebra, Bits
from reference.ir.function import Function
from reference.ir.types import Type
from reference.semantics.store import Regions, Store
from reference.semantics.values import Value


class Role(Enum):
    """Where a rule is in doubt, a source is taken to be less defined and a target to be more."""

    SOURCE = auto()
    TARGET = auto()
    # A source whose compiled code is run, at other addresses than ours.
    MACHINE = auto()


class World(NamedTuple):
    """Everything that a run is given but the arguments."""

    source: Function
    role: Role
    new_store: Callable[[], Store]
    # Whether there is memory that a caller can see.
    shares_memory: bool
    # A byte that stands for what unknown callees do. With 0 they write nothing and return zero.
    callees: Bits
    # The limit on visits to one block, if not the algebra's own, and the inputs that are worth running.
    visits: int = 0
    wanted: Bits | None = None


class Seen(NamedTuple):
    """The memory at a call: a snapshot, the objects that a callee can reach, and what each argument points to."""

    store: Store
    reachable: Regions
    pointees: dict[int, Value]


class Call(NamedTuple):
    reached: Bits
    position: Bits
    callee: str
    types: tuple[Type, ...]
    arguments: list[Value]
    undefined_before: Bits
    # What the call, the callee or the caller promises, such as `nounwind`.
    promises: frozenset[str]
    seen: Seen | None

    @property
    def may_not_return(self) -> bool:
        """A callee that unwinds keeps the promise of `willreturn` too."""
        return not {"willreturn", "nounwind"} <= self.promises


@dataclass
class Outcome:
    """What a run did.

    `undefined` is true where it had undefined behaviour, and `cut` where it went past a bound, so that nothing is
    known. `cuts` names the bounds that it may have gone past, and `assumed` those that it rests on in any case.
    `result_again` is a second use of the result, which may differ from the first if it is undef.
    """

    undefined: Bits
    cut: Bits
    call_count: Bits
    result: Value | None = None
    result_again: Value | None = None
    store: Store | None = None
    calls: list[Call] = field(default_factory=list)
    cuts: set[str] = field(default_factory=set)
    assumed: set[str] = field(default_factory=set)
    visits: int = 0


class State:
    """`reached` holds on the inputs that get to the instruction at hand."""

    def __init__(self, function: Function, algebra: Algebra, world: World) -> None:
        self.function, self.algebra, self.world = function, algebra, world
        no = algebra.truth(False)
        self.outcome = Outcome(no, no, algebra.constant(16, (0,)))
        self.reached = algebra.truth(True) if world.wanted is None else world.wanted

    def where_reached(self, condition: Bits) -> Bits:
        """The same, or plain false if it holds on no input that is reached. That spares a long loop much work."""
        if condition.fixed is None and isinstance(condition, ArrayBits) and condition.taint is None:
            reached: Any = self.reached
            if reached.taint is None and not np.count_nonzero(condition.data & reached.data):
                return self.algebra.truth(False)
        return condition

    def undefined_if(self, condition: Bits) -> None:
        if condition.fixed != 0 and self.where_reached(condition).fixed != 0:
            self.outcome.undefined |= self.reached & condition

    def cut_if(self, condition: Bits, bound: str) -> None:
        """`bound` completes the words "proved within"."""
        if condition.fixed != 0:
            self.outcome.cut |= self.reached & condition.any()
            self.outcome.cuts.add(bound)

    def reuse(self, value: Value) -> Value:
        """Another use of the value, in which each undef is chosen afresh."""
        bits, poison = self.algebra.reuse((value.bits, value.poison))
        return value if bits is value.bits and poison is value.poison else Value(bits, poison, value.origin)

    def undef_or_poison(self, value: Value) -> Bits:
        """Whether some lane is poison, or may differ between two uses."""
        if isinstance(value.bits, ArrayBits) and value.bits.taint is None:
            return value.poison.any()
        return (value.poison | value.bits.ne(self.reuse(value).bits)).any()

    def unsettled(self, value: Value) -> Bits:
        """For each lane, whether it may differ between two uses. A concrete run counts any choice, as it tries one."""
        bits = value.bits
        if not isinstance(bits, ArrayBits):
            return bits.ne(self.reuse(value).bits)
        if bits.taint is None:
            return self.algebra.truth(False)
        return ArrayBits(self.algebra, 1, (bits.taint & False).astype("uint64"), bits.taint)
