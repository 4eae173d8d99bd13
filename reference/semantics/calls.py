"""Calls of functions of which nothing is known.

A callee may do anything with the memory that it can reach. We try some of what it may do: nothing, or setting every
byte to one value. So a fault that we see is real, but a proof with such a callee has a bound.
"""

from reference.algebra.bits import Bits
from reference.ir.addresses import FIRST_ALLOCA
from reference.ir.function import Instruction
from reference.ir.opcodes import MUSTTAIL, TAIL
from reference.ir.types import VOID, Type
from reference.semantics.memory import Memory
from reference.semantics.pointers import is_private
from reference.semantics.state import Call, Role, Seen, State
from reference.semantics.store import region
from reference.semantics.values import Value, choose

SIMPLE_CALLEES = "callees that behave in one of 256 ways"
# So much of an alloca or a constant is compared, from the address that a callee gets.
BYTES_SEEN = 64
# Among a call's pointees, this is the place of the alloca that an earlier callee has kept.
_KEPT = -1
# A function may have one of these attributes only if everything that it calls behaves so too.
_PROMISES_ABOUT_CALLEES = frozenset({"nounwind", "willreturn", "nofree", "nosync", "norecurse"})


def call(state: State, memory: Memory | None, instruction: Instruction, operands: list[Value]) -> Value | None:
    outcome = state.outcome
    # It differs from call to call, unless callees do nothing.
    byte = state.world.callees
    if memory or instruction.type != VOID:
        byte *= outcome.call_count.resize(8) * 2 + 1
    seen = _Reach(state, memory, instruction, operands).visit(byte) if memory else None
    types = tuple(operand.type for operand in instruction.operands)
    promises = _PROMISES_ABOUT_CALLEES.intersection((*instruction.flags, *state.function.attributes))
    position = outcome.call_count
    outcome.calls.append(
        Call(state.reached, position, instruction.callee, types, operands, outcome.undefined, promises, seen)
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
    # A product with an odd number keeps the lowest bit, so the higher ones are mixed into it.
    for distance in (1, 2, 4):
        lanes ^= lanes.lshr(distance)
    if type_.kind == "float":
        return lanes.resize(type_.bits) << (type_.bits - 9)
    return lanes.sext(type_.bits) if type_.bits > 8 else lanes.resize(type_.bits)


def _words_at(instruction: Instruction, place: int) -> tuple[str, ...]:
    attributes = instruction.operand_attributes
    return attributes[place].words if 0 <= place < len(attributes) else ()


class _Reach:
    """A callee reaches what it is given, the allocas that earlier callees were given, and every object of the caller's
    but those of `noalias` arguments.

    What any call of the source promises of a callee holds wherever it is called, so a target may drop the promise.
    """

    def __init__(self, state: State, memory: Memory, instruction: Instruction, operands: list[Value]) -> None:
        self.state, self.memory, self.store, self.instruction = state, memory, memory.store, instruction
        self.in_source = [each for each in state.world.source.instructions() if each.callee == instruction.callee]
        self.is_tail = any(TAIL in each.flags or MUSTTAIL in each.flags for each in (instruction, *self.in_source))
        self.pointers = {place: operand for place, operand in enumerate(operands) if operand.origin is not None}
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
            place: self._pointee(pointer, place)
            for place, pointer in self.pointers.items()
            if not self._is_promised(place, "writeonly")
        }
        if self.memory.kept:
            pointees[_KEPT] = self._pointee(self.memory.kept, _KEPT)
        seen = Seen(self.store.snapshot(), self._is_public, pointees)
        writes, escaped = state.reached & byte.ne(0), dict(self.memory.escaped)
        self.store.fill(lambda regions: writes & (self._is_public(regions) | self._is_given(regions, escaped)), byte)
        self._keep_allocas()
        return seen

    def _is_promised(self, place: int, word: str) -> bool:
        """Whether the source promises `word`, which is `readonly` or `writeonly`, of this argument."""
        return any({word, "readnone"}.intersection(_words_at(each, place)) for each in self.in_source)

    def _is_public(self, regions: Bits) -> Bits:
        public = ~is_private(regions)
        for own, _ in self.noalias:
            public &= regions.ne(own)
        return public

    def _is_given(self, regions: Bits, escaped: dict[int, Bits]) -> Bits:
        given = regions.algebra.truth(False)
        for place, pointer in self.pointers.items():
            is_readonly = {"readonly", "readnone"}.intersection(_words_at(self.instruction, place))
            if not is_readonly and not self._is_promised(place, "readonly"):
                given |= regions.eq(region(pointer)) & ~pointer.poison
        for number, has_escaped in escaped.items():
            given |= regions.eq(number) & has_escaped
        for own, writable in self.noalias:
            if not writable:
                given &= regions.ne(own)
        if self.is_tail:
            return given & ~is_private(regions)
        return given & ~(is_private(regions) & regions.ult(FIRST_ALLOCA))

    def _keep_allocas(self) -> None:
        """Later callees may write every alloca that this one is given, and they look at the last of those."""
        memory = self.memory
        for place, pointer in self.pointers.items():
            is_alloca = self.state.reached & ~pointer.poison & ~region(pointer).ult(FIRST_ALLOCA)
            is_limited = self._is_promised(place, "readonly") or self._is_promised(place, "writeonly")
            if is_limited or self.state.algebra.never(is_alloca):
                continue
            for number in memory.alloca_regions:
                escapes = is_alloca & region(pointer).eq(number)
                memory.escaped[number] = escapes | memory.escaped.get(number, escapes)
            nothing = pointer._replace(poison=self.state.algebra.truth(True))
            memory.kept = choose(is_alloca, pointer, memory.kept or nothing)

    def _pointee(self, pointer: Value, place: int) -> Value:
        """The first bytes behind a pointer to an alloca or a constant. Any others are poison."""
        algebra = self.state.algebra
        private = is_private(region(pointer)) & ~pointer.poison & ~self.memory.is_dead(pointer)
        if self.is_tail:
            private &= region(pointer).ult(FIRST_ALLOCA)
        if algebra.never(private) or {"writeonly", "readnone"}.intersection(_words_at(self.instruction, place)):
            return Value(algebra.constant(8, (0,)), algebra.truth(True))
        each = pointer._replace(bits=pointer.bits + algebra.constant(pointer.bits.width, range(BYTES_SEEN)))
        inside = private & ~self.store.outside(each, 1, private)
        found = self.store.read(each, 1, inside)
        if found.origin is not None:
            inside &= ~is_private(region(found))
        return Value(found.bits, found.poison | ~inside)
