"""The meaning of instructions that compute with pointers, but do not follow them."""

from collections.abc import Sequence

from reference.algebra.bits import Bits
from reference.ir.addresses import FIRST_CONSTANT, NOWHERE, UNKNOWN
from reference.ir.function import Attributes, Instruction
from reference.ir.types import unpadded
from reference.semantics.langref import LangRef
from reference.semantics.operations import evaluate
from reference.semantics.state import Role, State
from reference.semantics.store import ANY_ARGUMENT, Store, region
from reference.semantics.values import Value

OWN_OBJECTS = "objects that no other pointer shares, where an attribute or metadata suggests so"
HIDDEN_ADDRESSES = "runs that do not depend on the address of an alloca or of a constant"


def is_private(regions: Bits) -> Bits:
    """Whether an object is the function's own, which no caller can see."""
    return ~regions.ult(FIRST_CONSTANT)


class Pointers:
    def __init__(self, state: State, store: Store) -> None:
        self.state, self.store = state, store
        self.layout = state.function.layout
        # The regions of a source's arguments that no other pointer may reach.
        self.promised_alone: list[Bits] = []
        self._arguments_outside: dict[tuple[Bits, Bits | None], Bits] = {}

    def note_argument(self, pointer: Value) -> None:
        """Most steps start from an argument, so it is asked only once whether that is in bounds."""
        self._arguments_outside[pointer.bits, pointer.origin] = self.store.outside(
            pointer, 0, self.state.algebra.truth(True)
        )

    def from_address(self, address: Value, live: Bits) -> Value:
        """A pointer to whatever is at the address."""
        bits = address.bits.resize(self.layout.pointer_bits)
        regions = self.store.region_at(bits)
        pointer = Value(bits, address.poison, regions | ANY_ARGUMENT << 8)
        self.expose(pointer, live)
        for each in self.promised_alone:
            self.state.cut_if(live & regions.eq(each) & regions.ne(NOWHERE), OWN_OBJECTS)
        return pointer

    def step(self, instruction: Instruction, pointer: Value, index: Value) -> Value:
        """Evaluates a `getelementptr`."""
        if count := instruction.type.lanes:
            pointer, index = (self._splat(each, count) for each in (pointer, index))
        width, flags, given = self.layout.pointer_bits, instruction.flags, index.bits
        stride = self.layout.store_size(unpadded(instruction.element))
        steps = given.sext(width) if given.width < width else given.resize(width)
        offset = steps if stride == 1 else steps * stride
        poison = self.state.where_reached(pointer.poison | index.poison)
        moved = Value(pointer.bits + offset, poison, pointer.origin)
        if "inbounds" in flags or "nusw" in flags:
            if given.width > width:
                poison |= steps.sext(given.width).ne(given)
            if stride > 1 and given.width + stride.bit_length() > width:
                poison |= steps.slt(-(steps.sign_bit // stride)) | steps.like((steps.sign_bit - 1) // stride).slt(steps)
        if "nuw" in flags:
            if given.width > width:
                poison |= given.lshr(width).ne(0)
            poison |= moved.bits.ult(pointer.bits) | steps.like(steps.ones // max(stride, 1)).ult(steps)
        if "inbounds" in flags:
            # No object wraps around the address space or fills half of it, so this covers the sum's own `nusw`.
            moves = steps.ne(0)
            live = self.state.reached & moves & ~poison
            outside = self._arguments_outside.get((pointer.bits, pointer.origin)) or self.store.outside(
                pointer, 0, live
            )
            poison |= moves & self.state.where_reached(outside | self.store.outside(moved, 0, live))
        elif "nusw" in flags:
            poison |= offset.negative() ^ moved.bits.ult(pointer.bits)
        return Value(moved.bits, poison, moved.origin)

    def _splat(self, value: Value, count: int) -> Value:
        """Each lane is a use of its own of a scalar operand, so an undef may differ between lanes."""
        if value.bits.count > 1 or self.state.reuse(value) is value:
            return value
        return Value(*self.state.algebra.reuse(value.spread(count)[:2], by_lane=True), value.origin)

    def moved(self, instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
        """A `select`, a shuffle or the like takes each origin where it takes its address."""
        if instruction.op == "bitcast":
            return operands[0]
        result = evaluate(instruction, operands, langref)
        if instruction.op == "freeze":
            return result._replace(origin=operands[0].origin)
        origins = [each if each.origin is None else Value(each.origin, each.poison) for each in operands]
        return result._replace(origin=evaluate(instruction, origins, langref).bits)

    def aligned(self, pointer: Value, align: int) -> Value:
        """The pointer, which is poison unless it has the alignment."""
        if align <= 1:
            return pointer
        misaligned = self.state.where_reached(pointer.bits.like(0).ult(pointer.bits & (align - 1)))
        return Value(pointer.bits, pointer.poison | misaligned, pointer.origin)

    def with_attributes(self, pointer: Value, attributes: Attributes, *, aligned: bool = True) -> Value:
        """Without `aligned`, the alignment is that of a load, and says nothing of the pointer that it gives."""
        if "nonnull" in attributes.words:
            pointer = pointer._replace(poison=pointer.poison | pointer.bits.eq(0))
        if aligned:
            pointer = self.aligned(pointer, attributes.align)
        if attributes.dereferenceable:
            self._require(pointer, attributes.dereferenceable, self.state.algebra.truth(True))
        if attributes.dereferenceable_or_null:
            self._require(pointer, attributes.dereferenceable_or_null, pointer.bits.ne(0))
        return pointer

    def _require(self, pointer: Value, size: int, wanted: Bits) -> None:
        state = self.state
        outside = self.store.outside(pointer, size, state.reached & wanted & ~pointer.poison)
        state.undefined_if((pointer.poison | state.unsettled(pointer) | (wanted & outside)).any())

    def _is_hidden(self, regions: Bits) -> Bits:
        if self.state.world.role is Role.MACHINE:
            return regions.ne(NOWHERE)
        return is_private(regions) & regions.ne(UNKNOWN)

    def expose(self, pointer: Value, live: Bits) -> None:
        """The address of a pointer, or a byte of it, becomes visible."""
        self._depends_on_address(self._is_hidden(region(pointer)) & ~pointer.poison & live)

    def _depends_on_address(self, condition: Bits) -> None:
        """Our address is one that a target may choose. A source would have to be run at every address."""
        state = self.state
        if state.world.role is not Role.TARGET:
            state.cut_if(condition, HIDDEN_ADDRESSES)
        elif condition.fixed != 0:
            state.outcome.assumed.add(HIDDEN_ADDRESSES)

    def compare(self, instruction: Instruction, left: Value, right: Value) -> None:
        """Notes where an `icmp` would give another answer at other addresses."""
        first, second = region(left), region(right)
        hidden = (self._is_hidden(first) | self._is_hidden(second)) & ~left.poison & ~right.poison
        if self.state.algebra.never(hidden):
            return
        live, same = self.state.reached & hidden, first.eq(second)
        if instruction.predicate[0] == "s" or instruction.flags:
            known = self.state.algebra.truth(False)
        elif instruction.predicate[0] == "u":
            known = same & ~self.store.outside(left, 0, live & same) & ~self.store.outside(right, 0, live & same)
        else:
            # Two allocas may share a place if their lifetimes allow it, and two constants may be merged.
            apart = ~(is_private(first) & is_private(second))
            for each in (left, right):
                is_null = each.bits.eq(0) & region(each).eq(0)
                apart &= is_null | ~self.store.outside(each, 1, live & ~same & ~is_null)
            known = same | apart
        self._depends_on_address(hidden & ~known)
