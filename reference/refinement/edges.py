"""Ask Z3 for inputs that put a function's inner values on their edges, where drawn inputs seldom put them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, NamedTuple

import numpy as np

from reference.algebra.arrays import Array, ArrayBits, Arrays
from reference.algebra.bits import Bits
from reference.algebra.simd import extended
from reference.algebra.solver import GaveUp, solve
from reference.algebra.terms import TooLarge
from reference.ir.control_flow import has_loop
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import SHIFTS
from reference.ir.values import Const, Input
from reference.refinement.proof import SymbolicArguments
from reference.refinement.samples import Layout, sample
from reference.semantics.langref import LangRef
from reference.semantics.state import Outcome
from reference.semantics.values import Value, constant_value

# An edge that one of this many drawn inputs is on needs no solver.
_DRAWN = 64
_UNITS = 10_000
# Drawn inputs soon give a narrower value each of its numbers.
_WIDE = 16
_SHIFTS = (*SHIFTS, "fshl", "fshr", "ushl.sat", "sshl.sat")
_EXACT: dict[str, Callable[[Bits, Bits], Bits]] = {"add": Bits.__add__, "sub": Bits.__sub__, "mul": Bits.__mul__}


class _Edge(NamedTuple):
    """Some lane of `bits` equals `number`, while `condition` holds there."""

    bits: Any
    number: int
    condition: Any

    @property
    def lanes(self) -> Any:
        return self.condition & self.bits.eq(self.number)

    def is_worth_asking(self, defined: Array) -> bool:
        """On drawn inputs: none is on the edge, and no bit or pair of bits that they never change rules it out."""
        if not defined.any():
            return True
        if (self.lanes.certain() & defined).any():
            return False
        seen, number = self.bits.data, self.number & self.bits.ones
        for lanes, wanted in ((seen, number), (seen ^ seen >> 1, number ^ number >> 1)):
            if int(np.bitwise_and.reduce(lanes ^ wanted, axis=None)):
                return False
        return True


def _near_overflow(op: str, a: Bits, b: Bits) -> Iterator[tuple[Bits, int]]:
    """The last exact result that fits, and the first that does not."""
    exact, width = _EXACT[op], (2 * a.width if op == "mul" else a.width) + 2
    for signed, limits in ((False, (0 if op == "sub" else a.ones + 1,)), (True, (-a.sign_bit, a.sign_bit))):
        result = exact(extended(a, width, signed=signed), extended(b, width, signed=signed))
        yield from ((result, limit + step) for limit in limits for step in (0, -1))


def _edges_of(op: str, operands: Sequence[Bits], result: Bits, live: Bits) -> Iterator[_Edge]:
    # The saturating and overflowing forms are named like `uadd.sat`.
    arithmetic = op[1:4] if op.endswith((".sat", ".with.overflow")) else op
    if op in ("icmp", "smin", "smax", "umin", "umax", "scmp", "ucmp"):
        yield from (_Edge(operands[0] - operands[1], step, live) for step in (0, 1, -1))
    elif op == "select":
        # A condition that no drawn input changes is the very thing to ask for, so it is not among the bits.
        differ = live & operands[1].ne(operands[2])
        yield from (_Edge(live.like(1), 1, differ & arm) for arm in (operands[0], ~operands[0]))
    elif op in _SHIFTS:
        yield from (_Edge(operands[-1], amount, live & operands[0].ne(0)) for amount in (result.width - 1, 0))
    elif arithmetic in _EXACT and len(operands) == 2:
        yield from (_Edge(bits, number, live) for bits, number in _near_overflow(arithmetic, *operands))
    if result.width >= _WIDE:
        yield from (_Edge(result, number, live) for number in (0, -1, result.sign_bit, result.sign_bit - 1))


class _Edges:
    """An observer that lists the edges of each instruction's first run, under the same keys in either algebra."""

    def __init__(self, function: Function, arguments: Sequence[Value], numbers: Sequence[int]) -> None:
        self._numbers = numbers
        self._values = {param.name: value for param, value in zip(function.params, arguments, strict=True)}
        # The keys are a value's name and a serial number.
        self.usual: dict[tuple[str, int], _Edge] = {}
        self.at_numbers: dict[tuple[str, int], _Edge] = {}
        for param, value in zip(function.params, arguments, strict=True):
            if param.type.kind == "int":
                self._note_numbers(param.name, value.bits, ~value.poison)

    def _note_numbers(self, name: str, bits: Bits, live: Bits) -> None:
        for serial, number in enumerate(self._numbers):
            if -bits.sign_bit <= number <= bits.ones:
                self.at_numbers[name, serial] = _Edge(bits, number, live)

    def __call__(self, instruction: Instruction, value: Value | None, reached: Bits, _: Bits) -> None:
        if value is None or instruction.name in self._values:
            return
        self._values[instruction.name] = value
        if any(each.type.kind not in ("int", "pair") for each in (instruction.ref, *instruction.operands)):
            return
        operands = [
            (constant_value(reached.algebra, each) if isinstance(each, Const) else self._values[each.name]).bits
            for each in (instruction.operands if instruction.op != "phi" else ())
        ]
        live = reached & ~value.poison
        for serial, edge in enumerate(_edges_of(instruction.op, operands, value.bits, live)):
            self.usual[instruction.name, serial] = edge
        self._note_numbers(instruction.name, value.bits, live)


def edge_inputs(function: Function, layout: Layout, queries: int, numbers: Sequence[int] = ()) -> list[Input]:
    """Defined inputs for at most `queries` edges. The first edges are where a value equals one of the `numbers`."""
    if function.has_pointers and has_loop(function):
        return []
    drawn, arrays = sample(function, layout, _DRAWN, with_poison=False), Arrays(mark_choices=True)
    pairs = zip(layout.types, drawn.lanes, strict=True)
    given = [Value(ArrayBits(arrays, type_.bits, lanes), arrays.truth(False)) for type_, lanes in pairs]
    concrete = _Edges(function, given, numbers)
    outcome: Any = drawn.run(function, LangRef(), observer=concrete)
    defined = np.broadcast_to(~(outcome.undefined | outcome.cut).possible()[0], _DRAWN)
    symbolic = SymbolicArguments(function, layout, with_poison=False)
    edges = _Edges(function, symbolic.values, numbers)
    source, goals = Random(function.size), []
    try:
        search = _Search(symbolic, symbolic.run(function, LangRef(), edges))
        for seen, due in ((concrete.at_numbers, edges.at_numbers), (concrete.usual, edges.usual)):
            asked = [edge for key, edge in due.items() if key not in seen or seen[key].is_worth_asking(defined)]
            goals += [source.choice(edge.lanes.lanes) for edge in source.sample(asked, len(asked))]
    except TooLarge:
        return []
    # The other lanes and arguments stay as they are in a drawn input that hides little of the result.
    hidden = outcome.result.poison.possible().sum(axis=0) if outcome.result else 0
    bases = sorted(source.sample(range(_DRAWN), _DRAWN), key=(hidden + ~defined * 1000).__getitem__)[: _DRAWN // 4]
    found = (search.input(goal, drawn.input(source.choice(bases))) for goal in list(dict.fromkeys(goals))[:queries])
    return list(dict.fromkeys(filter(None, found)))


class _Search:
    def __init__(self, symbolic: SymbolicArguments, outcome: Outcome) -> None:
        self._symbolic, self._terms = symbolic, symbolic.terms
        self._defined: Any = ~outcome.undefined & ~outcome.cut
        self._shown: Any = ~outcome.result.poison if outcome.result else self._defined

    def input(self, goal: int, base: Input) -> Input | None:
        """`base` with new numbers for the lanes that the goal depends on."""
        terms, free = self._terms, self._terms.variables(goal)
        kept = {
            variable: number
            for value, given in zip(self._symbolic.values, base.values, strict=True)
            for variable, number in zip(value.bits.lanes, given.lanes, strict=True)
            if variable not in free and given.type.kind != "ptr"
        }
        with suppress(GaveUp, TooLarge):
            pins = {variable: terms.number(terms.nodes[variable].width, number) for variable, number in kept.items()}
            for condition in dict.fromkeys([*self._defined.lanes, *self._shown.lanes]):
                pinned = terms.substitute(condition, pins)
                # A lane that is poison whatever the free ones are stays so.
                if terms.value(pinned) != 0 or condition in self._defined.lanes:
                    goal = terms.binary("and", goal, pinned)
            if (model := solve(terms, goal, _UNITS)) is not None:
                return self._symbolic.input(kept | model)
        return None
