"""Calls of functions of which nothing is known.

A callee may do anything with the memory that it can reach. We try some of what it may do: nothing, or setting every
byte to one value. So a fault that we see is real, but a proof with such a callee has a bound.
"""

from reference.algebra.bits import Bits
from reference.ir.addresses import FIRST_ALLOCA
from reference.ir.function import PLAIN, Instruction
from reference.ir.types import VOID, Type
from reference.semantics.memory import Memory
from reference.semantics.pointers import is_private
from reference.semantics.state import Call, Role, Seen, State
from reference.semantics.store import region
from reference.semantics.values import Value

SIMPLE_CALLEES = "callees that behave in one of 256 ways"
# So much of an alloca or a constant is compared, from the address that a callee gets.
BYTES_SEEN = 64


def call(state: State, memory: Memory | None, instruction: Instruction, operands: list[Value]) -> Value | None:
    outcome = state.outcome
    # It differs from call to call, unless callees do nothing.
    byte = state.world.callees
    if memory or instruction.type != VOID:
        byte *= outcome.call_count.resize(8) * 2 + 1
    seen = _Reach(state, memory, instruction, operands).visit(byte) if memory else None
    types = tuple(operand.type for operand in instruction.operands)
    may_not_return = "willreturn" not in (*instruction.flags, *state.function.attributes)
    position = outcome.call_count
    outcome.calls.append(
        Call(state.reached, position, instruction.callee, types, operands, outcome.undefined, may_not_return, seen)
    )
    outcome.call_count += state.reached.resize(16)
    if "noreturn" in instruction.flags:
        state.undefined_if(state.algebra.truth(True))
    if instruction.type == VOID:
        return None
    outcome.assumed.add(SIMPLE_CALLEES)
    return Value(_result(byte, instruction.type), state.algebra.truth(False))


def _result(byte: Bits, type_: Type) -> Bits:
    lanes = byte * byte.algebra.constant(8, [(2 * lane + 1) % 256 for lane in range(type_.count)])
    if type_.kind == "float":
        return lanes.resize(type_.bits) << (type_.bits - 9)
    return lanes.sext(type_.bits) if type_.bits > 8 else lanes.resize(type_.bits)


class _Reach:
    """A callee reaches what it is given, and every object of the caller's but those of `noalias` arguments."""

    def __init__(self, state: State, memory: Memory, instruction: Instruction, operands: list[Value]) -> None:
        self.state, self.store = state, memory.store
        attributes = instruction.operand_attributes or (PLAIN,) * len(operands)
        given = enumerate(zip(operands, attributes, strict=True))
        self.pointers = {place: pair for place, pair in given if pair[0].origin is not None}
        # The source's promises say what callees may do, for its target too.
        self.noalias = [
            (region(memory.arguments[own.name]), {"readonly", "readnone"}.isdisjoint(param.attributes.words))
            for own, param in zip(state.function.params, state.world.source.params, strict=True)
            if own.name in memory.arguments and "noalias" in param.attributes.words and not own.type.lanes
        ]

    def visit(self, byte: Bits) -> Seen | None:
        state = self.state
        if state.world.role is Role.MACHINE:
            return None
        state.outcome.assumed.add(SIMPLE_CALLEES)
        pointees = {
            place: self._pointee(pointer)
            for place, (pointer, attributes) in self.pointers.items()
            if {"writeonly", "readnone"}.isdisjoint(attributes.words)
        }
        seen = Seen(self.store.snapshot(), self._is_public, pointees)
        writes = state.reached & byte.ne(0)
        self.store.fill(lambda regions: writes & (self._is_public(regions) | self._is_given(regions)), byte)
        return seen

    def _is_public(self, regions: Bits) -> Bits:
        public = ~is_private(regions)
        for own, _ in self.noalias:
            public &= regions.ne(own)
        return public

    def _is_given(self, regions: Bits) -> Bits:
        given = regions.algebra.truth(False)
        for pointer, attributes in self.pointers.values():
            if {"readonly", "readnone"}.isdisjoint(attributes.words):
                given |= regions.eq(region(pointer)) & ~pointer.poison
        for own, writable in self.noalias:
            if not writable:
                given &= regions.ne(own)
        return given & ~(is_private(regions) & regions.ult(FIRST_ALLOCA))

    def _pointee(self, pointer: Value) -> Value:
        """The first bytes behind a pointer to an alloca or a constant. Any others are poison."""
        algebra = self.state.algebra
        private = is_private(region(pointer)) & ~pointer.poison
        if algebra.never(private):
            return Value(algebra.constant(8, (0,)), algebra.truth(True))
        each = pointer._replace(bits=pointer.bits + algebra.constant(pointer.bits.width, range(BYTES_SEEN)))
        inside = private & ~self.store.outside(each, 1, private)
        found = self.store.read(each, 1, inside)
        if found.origin is not None:
            inside &= ~is_private(region(found))
        return Value(found.bits, found.poison | ~inside)
