"""Prove that a target, on one input, stays in a loop for ever.

A run that is cut only shows a long loop. The proof finds bits of the loop's phis that every trip keeps, and shows that
no trip can leave while they hold, whatever the other bits and the memory are.
"""

from collections.abc import Iterator
from typing import Any

from reference.algebra.bits import Bits
from reference.algebra.solver import GaveUp, solve
from reference.algebra.terms import Terms, TooLarge
from reference.ir.accesses import MEMORY_OPS
from reference.ir.control_flow import Loop, execution_order, loops_of
from reference.ir.function import Function, Instruction
from reference.ir.types import VOID, Type
from reference.ir.values import Const, Input
from reference.refinement.counterexample import constant_of, holds
from reference.refinement.samples import Samples
from reference.semantics.interpreter import LOOP_BOUND, Path, Run
from reference.semantics.langref import LangRef
from reference.semantics.state import Role, World
from reference.semantics.values import Value

# Z3's resource limit for each query, which is about one trip. Not measured.
_UNITS = 400_000


def endless_loop(source: Function, target: Function, given: Input, langref: LangRef) -> str | None:
    """The header of a loop that the target never leaves on this input, if that can be proved."""
    values: dict[str, Const | None] = {}
    ran: list[Instruction] = []

    def observe(instruction: Instruction, value: Value | None, reached: Bits, _: Bits) -> None:
        if holds(reached):
            ran[:] = [instruction]
            if value and instruction.type.kind in ("int", "float"):
                values[instruction.name] = constant_of(value, instruction.type)

    outcome = Samples.of([given]).run(target, langref, source=source, observer=observe)
    cut: Any = outcome.cut
    if not ran or not ran[0].labels or not cut.certain().any() or outcome.cuts != {LOOP_BOUND}:
        return None
    values.update((param.name, value) for param, value in zip(target.params, given.values, strict=True))
    last = next(block.label for block in target.blocks if block.instructions[-1] is ran[0])
    for loop in loops_of(target):
        header = next(label for label in execution_order(target) if label in loop.blocks)
        if last in loop.blocks and _never_leaves(target, loop, header, values, langref):
            return header
    return None


def _never_leaves(target: Function, loop: Loop, header: str, values: dict[str, Const | None], langref: LangRef) -> bool:
    """It starts by taking every bit of every phi to be kept, and gives up each bit that some trip changes."""
    inside = [each for block in target.blocks if block.label in loop.blocks for each in block.instructions]
    if any(each.op == "call" for each in inside):
        return False
    first = next(block for block in target.blocks if block.label == header)
    phis = [each for each in first.instructions if each.op == "phi"]
    kept = {phi.name: phi.type.ones for phi in phis if _is_known(phi.type, values.get(phi.name))}
    try:
        while True:
            trip = _Trip(target, langref, values, kept | {phi.name: 0 for phi in phis if phi.name not in kept})
            leaves, after = trip.take(loop, header)
            if trip.model(leaves) is not None:
                return False
            changed = dict(trip.changed_bits(after, kept))
            if not changed:
                return True
            kept = {name: mask & ~changed.get(name, 0) for name, mask in kept.items()}
    except (GaveUp, TooLarge):
        return False


def _is_known(type_: Type, value: Const | None) -> bool:
    return type_.kind in ("int", "float") and value is not None and value.defined


class _Trip(Run):
    """One trip from the header, on terms. Memory and pointers may be anything, so nothing rests on them."""

    def __init__(
        self, function: Function, langref: LangRef, values: dict[str, Const | None], kept: dict[str, int]
    ) -> None:
        self.terms = terms = Terms()
        world = World(function, Role.TARGET, _no_store, False, terms.constant(8, (0,)))
        super().__init__(function, terms, langref, world, None)
        named = [param.ref for param in function.params] + [each.ref for each in function.instructions() if each.name]
        self._start = {name: self._value(type_, values.get(name), kept.get(name, type_.ones)) for type_, name in named}

    def _value(self, type_: Type, known: Const | None, mask: int) -> Value:
        """The known value in the bits of the mask, and anything in the others."""
        bits: Bits = self.terms.inputs(type_.bits + (type_.kind == "pair"), type_.count)
        if known and _is_known(type_, known):
            bits = bits & (type_.ones ^ mask) | self.terms.constant(type_.bits, known.lanes) & mask
        return Value(bits, self.terms.truth(False))

    def take(self, loop: Loop, header: str) -> tuple[Bits, list[Path]]:
        """Whether the trip goes anywhere but back to the header, and the paths that do go back."""
        self.waiting[header] = [Path(self.reached, dict(self._start))]
        for label in execution_order(self.function):
            if label in loop.blocks and label in self.waiting:
                self.visit_waiting(label)
        back = self.waiting.pop(header, [])
        leaves: Bits = self.terms.truth(False)
        for path in (path for paths in self.waiting.values() for path in paths):
            leaves |= path.reached
        return leaves, back

    def step(self, instruction: Instruction, label: str) -> Value | None:
        types = (instruction.type, *(operand.type for operand in instruction.operands))
        if instruction.op not in MEMORY_OPS and all(type_.kind != "ptr" for type_ in types):
            return super().step(instruction, label)
        return None if instruction.type == VOID else self._value(instruction.type, None, 0)

    def with_attributes(self, value: Value, *_: Any, **__: Any) -> Value:
        """Leaving them out only allows more trips."""
        return value

    def model(self, condition: Bits) -> dict[int, int] | None:
        """A trip with undefined behaviour is wrong as well, so it need not be looked at."""
        goal: Any = (condition & ~self.outcome.undefined).any()
        return solve(self.terms, goal.lanes[0], _UNITS)

    def changed_bits(self, back: list[Path], kept: dict[str, int]) -> Iterator[tuple[str, int]]:
        """For each phi, kept bits that a trip can change. A lane that can become poison keeps none."""
        for path in back:
            for name, mask in kept.items():
                before, after = self._start[name], path.values[name]
                differing = after.poison.choose(before.bits.like(mask), (before.bits ^ after.bits) & mask)
                if mask and (model := self.model(path.reached & differing.ne(0))) is not None:
                    yield name, self._bits_set(differing, model) or mask

    def _bits_set(self, bits: Any, model: dict[int, int]) -> int:
        found = 0
        for lane in bits.lanes:
            found |= self.terms.value_under(lane, model)
        return found


def _no_store() -> Any:
    raise AssertionError("a trip touches no memory")
