"""The meaning of instructions that allocate, read and write memory."""

from collections.abc import Iterable, Sequence

from reference.algebra.bits import Bits
from reference.errors import Unsupported
from reference.ir import addresses
from reference.ir.accesses import ACCESSES, BULK, HISTOGRAM, LIFETIMES, alignment_of, marked_allocas, pointer_place
from reference.ir.function import ALIAS_METADATA, Function, Instruction, Range
from reference.ir.opcodes import TAIL
from reference.ir.types import Type, unpadded
from reference.semantics.initialized import UNSEEN_STORES, Initialized
from reference.semantics.pointers import OWN_OBJECTS, Pointers, is_private
from reference.semantics.promises import Promises
from reference.semantics.state import Role, State
from reference.semantics.store import ORIGIN_BITS, region, tag
from reference.semantics.values import Value, choose, recut

ADDRESSES_ONLY = "pointers that are told apart by their addresses alone"
# Each byte of a range of `initializes` is a store of its own on return. With 16,000, one check took ten times as long.
_MOST_LEFT_BYTES = 256


class Memory:
    def __init__(self, state: State) -> None:
        function = state.function
        if not function.layout.has_plain_pointers:
            raise Unsupported("pointers that are not plain addresses of 32 or 64 bits")
        self.state, self.algebra, self.layout = state, state.algebra, function.layout
        self.store = state.outcome.store = state.world.new_store()
        self.pointers, self.promises = Pointers(state, self.store), Promises(state)
        self.arguments: dict[str, Value] = {}
        self._allocas, self._marked = addresses.alloca_regions(function), marked_allocas(function)
        # The allocas that callees were given, each with the inputs on which it was, and the last such pointer.
        self.escaped: dict[int, Bits] = {}
        self.kept: Value | None = None
        self._initialized = Initialized(state) if _may_forbid_loads(function) else None
        # For a target, the pointers whose `initializes` makes a load poison until there is a store.
        self._uninitialized: list[tuple[Value, Range]] = []
        self._is_tail_call = False
        started = (each.operands[0] for each in function.instructions() if each.op == "lifetime.start")
        self._dead = {self._allocas[self._marked[each]]: self.algebra.truth(True) for each in started}
        self._globals = addresses.global_regions(state.world.source) | addresses.constant_regions(function)
        self._starts: dict[str, int] = {}
        for variable in addresses.variables_of(function):
            if variable.name not in self._globals:
                raise Unsupported(f"the global variable @{variable.name}, which the source does not use")
            number = self._globals[variable.name]
            contents = variable.bytes(self.layout.big_endian) if variable.constant else ()
            # A constant is no better aligned than it has to be.
            self._starts[variable.name] = self._anchor(number) + (variable.align if variable.constant else 0)
            self.store.allocate(number, self._starts[variable.name], variable.size, contents)
            if not variable.constant:
                state.outcome.assumed.add("global variables at fixed addresses")

    @property
    def alloca_regions(self) -> Iterable[int]:
        return self._allocas.values()

    def _anchor(self, number: int) -> int:
        return addresses.anchor(number, self.layout.pointer_bits)

    def _pointer(self, number: int, address: int) -> Value:
        constant = self.algebra.constant
        bits = constant(self.layout.pointer_bits, (address,))
        return Value(bits, self.algebra.truth(False), constant(ORIGIN_BITS, (number,)))

    def bind(self, given: Sequence[Value]) -> None:
        """Gives the pointer arguments their origins, and starts what their attributes promise."""
        function = self.state.function
        regions = addresses.argument_regions(function)
        for param, value in zip(function.params, given, strict=True):
            if param.name in regions:
                pointer = self.store.argument(regions[param.name], value)
                assert pointer.origin is not None
                self.arguments[param.name] = pointer._replace(origin=pointer.origin | regions[param.name] << 8)
                self.pointers.note_argument(self.arguments[param.name])
        for param in function.params:
            if param.name not in regions:
                continue
            attributes, pointer = param.attributes, self.arguments[param.name]
            if self.state.world.role is Role.TARGET:
                self._must_initialize(pointer, attributes.initializes)
            elif "noalias" in attributes.words or attributes.initializes or ALIAS_METADATA in function.attributes:
                self.state.cut_if(self.store.shares_object(regions[param.name]), OWN_OBJECTS)
                self.pointers.promised_alone.append(region(pointer).take([0]))
                self._forget(pointer, attributes.initializes)

    def _forget(self, pointer: Value, ranges: Sequence[Range]) -> None:
        """Makes poison of what a source's `initializes` covers. No other pointer reaches that object."""
        yes = self.algebra.truth(True)
        for start, end in ranges:
            first, size = pointer._replace(bits=pointer.bits + start), end - start
            valid = ~pointer.poison & ~self.store.outside(first, size, ~pointer.poison)
            self.state.undefined_if(~valid)
            self.store.write(first, size, Value(self.algebra.constant(8, (0,)), yes), yes, valid)

    def _must_initialize(self, pointer: Value, ranges: Sequence[Range]) -> None:
        """Notes what a target's `initializes` covers. The bytes stay, since other pointers may still read them."""
        if ranges and any(each.op == "call" for each in self.state.function.instructions()):
            self.state.outcome.assumed.add(UNSEEN_STORES)
        else:
            self._uninitialized += [(pointer, each) for each in ranges]

    def leave(self) -> None:
        """Makes undef, as a target returns, of each byte that `initializes` covers and that was not written."""
        if not self._initialized:
            return
        for pointer, (start, end) in self._uninitialized:
            size = min(end - start, _MOST_LEFT_BYTES)
            if size < end - start:
                self.state.outcome.assumed.add(f"stores to the first {size} bytes of a range of `initializes`")
            offsets = self.algebra.constant(pointer.bits.width, range(size))
            places = pointer._replace(bits=pointer.bits + start + offsets)
            live = self._initialized.surely_unwritten(places.bits, self.state.reached & ~pointer.poison)
            live &= ~self.store.outside(places, 1, live)
            nothing = Value(self.algebra.undef(8, size), self.algebra.truth(False))
            self.store.write(places, 1, nothing, live, live)

    def step(self, instruction: Instruction, operands: list[Value]) -> Value | None:
        """Evaluates an instruction of `MEMORY_OPS`."""
        op = instruction.op
        self._is_tail_call = TAIL in instruction.flags
        if op == "getelementptr":
            return self.pointers.step(instruction, *operands)
        if op in ACCESSES:
            return self._access(instruction, dict(zip(ACCESSES[op], operands, strict=True)))
        if op in BULK:
            self._bulk(op, *operands)
        elif op == HISTOGRAM:
            self._histogram(instruction, *operands)
        elif op in LIFETIMES:
            self._mark(self._allocas[self._marked[instruction.operands[0]]], alive=op == "lifetime.start")
        elif op == "inttoptr":
            return self.pointers.from_address(operands[0], self.algebra.truth(True))
        elif op == "ptrtoint":
            self.pointers.expose(operands[0], self.algebra.truth(True))
            return Value(operands[0].bits.resize(instruction.type.bits), operands[0].poison)
        elif instruction.variable:
            name = instruction.variable.name
            return self._pointer(self._globals[name], self._starts[name])
        else:
            # It is no better aligned than it has to be.
            number = self._allocas[instruction.name]
            address = self._anchor(number) + instruction.attributes.align
            self.store.allocate(number, address, self.layout.store_size(unpadded(instruction.element)))
            return self._pointer(number, address)
        return None

    def _mark(self, number: int, *, alive: bool) -> None:
        reached = self.state.reached
        dead = self._dead.get(number, self.algebra.truth(False))
        self._dead[number] = dead & ~reached if alive else dead | reached
        if alive:
            self.store.fill(lambda regions: regions.eq(number) & reached, None)

    def is_dead(self, pointer: Value) -> Bits:
        found = self.algebra.truth(False)
        for number, dead in self._dead.items():
            found |= dead & region(pointer).eq(number)
        return found

    def _access(self, instruction: Instruction, given: dict[str, Value]) -> Value | None:
        type_ = instruction.access_type
        lane_size = self.layout.lane_bits(type_) // 8
        if "mask" in given:
            enabled = self._enabled(given, type_.count)
            pointer, size = self._lane_addresses(instruction.op, given, enabled, type_.count, lane_size), lane_size
            if "stride" in given:
                pointer = self.pointers.aligned(pointer, self._lane_alignment(instruction, lane_size))
            if instruction.op in ("masked.load", "masked.store"):
                self._require_aligned_base(instruction, given["pointer"])
        else:
            enabled, size = self.algebra.truth(True), lane_size * type_.count
            pointer = self.pointers.aligned(given["pointer"], instruction.attributes.align)
        if "value" in given:
            self._write(pointer, size, self._as_bytes(given["value"], type_), enabled)
            return None
        loaded = self._from_bytes(self._read(pointer, size, enabled), type_, enabled)
        if "passthru" in given:
            return choose(enabled, loaded, given["passthru"])
        return Value(loaded.bits, loaded.poison | ~enabled, loaded.origin)

    def _require_aligned_base(self, masked: Instruction, base: Value) -> None:
        """The LangRef equates it with a plain access, whose alignment must hold even if no lane is enabled."""
        align = alignment_of(masked, pointer_place(masked.op))
        if align > 1 and self.state.world.role is not Role.TARGET:
            self.state.undefined_if((base.bits & (align - 1)).ne(0))

    def _lane_alignment(self, strided: Instruction, lane_size: int) -> int:
        """It is a gather, so each lane needs the alignment. Whether that goes past a lane's own size is not said."""
        stated = alignment_of(strided, pointer_place(strided.op))
        return min(stated, lane_size & -lane_size) if self.state.world.role is Role.TARGET else stated

    def _enabled(self, given: dict[str, Value], count: int) -> Bits:
        state, mask = self.state, given["mask"]
        below = self.algebra.truth(True)
        if length := given.get("length"):
            state.undefined_if(length.poison | state.unsettled(length) | ~length.bits.ult(count + 1))
            below = self.algebra.constant(32, range(count)).ult(length.bits)
        # The LangRef does not say what a lane does whose mask is poison.
        state.cut_if(below & (mask.poison | state.unsettled(mask)), "masks that are neither poison nor undef")
        return mask.bits & below

    def _lane_addresses(self, op: str, given: dict[str, Value], enabled: Bits, count: int, size: int) -> Value:
        if "pointers" in given:
            return given["pointers"].spread(count)
        base, width = given["pointer"], self.layout.pointer_bits
        places, poison = self.algebra.constant(width, range(count)), base.poison
        if op in ("masked.expandload", "masked.compressstore"):
            taken = [base.bits.like(0)]
            for lane in range(count - 1):
                taken.append(taken[-1] + enabled.take([lane]).resize(width))
            places = self.algebra.join(taken)
        step = base.bits.like(size)
        if stride := given.get("stride"):
            step = stride.bits.sext(width) if stride.bits.width < width else stride.bits.resize(width)
            poison |= stride.poison
        return Value((base.bits + places * step).spread(count), poison, base.origin)

    def _as_bytes(self, value: Value, type_: Type) -> Value:
        cut = recut(value, type_.count, 8, self.layout.big_endian)
        if value.origin is None:
            return cut
        return cut._replace(origin=_each_byte(value.origin, type_.count, value.bits.width // 8))

    def _from_bytes(self, found: Value, type_: Type, enabled: Bits) -> Value:
        size = self.layout.lane_bits(type_) // 8
        value = recut(
            Value(found.bits, self.state.where_reached(found.poison)),
            type_.count * size,
            size * 8,
            self.layout.big_endian,
        )
        if found.origin is None:
            return self.pointers.from_address(value, enabled) if type_.kind == "ptr" else value
        if type_.kind != "ptr":
            self.pointers.expose(found, _each_byte(enabled, type_.count, size))
            return value
        origin = found.origin.take(range(0, type_.count * size, size))
        is_whole = ~found.origin.ne(_each_byte(origin, type_.count, size)).any(size) & origin.ne(0)
        self.pointers.expose(found, _each_byte(enabled & ~is_whole, type_.count, size))
        return choose(is_whole, value._replace(origin=origin), self.pointers.from_address(value, enabled & ~is_whole))

    def _valid(self, pointer: Value, size: int, enabled: Bits, forbidden: Bits, *, writes: bool) -> Bits:
        """Notes the undefined behaviour of an access, and gives the lanes that happen without any."""
        state = self.state
        live = state.reached & enabled
        bad = pointer.poison | state.unsettled(pointer) | forbidden
        if self._is_tail_call:
            bad |= ~region(pointer).ult(addresses.FIRST_ALLOCA) & region(pointer).ne(addresses.UNKNOWN)
        bad = state.where_reached(bad | self.store.outside(pointer, size, live & ~bad))
        state.undefined_if((enabled & bad).any())
        self.promises.check_noalias(pointer, size, live, writes=writes)
        return live & ~bad

    def _read(self, pointer: Value, size: int, enabled: Bits) -> Value:
        forbidden = self.promises.forbids(pointer, "readnone")
        count = pointer.bits.count
        # Such a load gives poison today, and was undefined behaviour in older releases.
        blind = _each_byte(self.is_dead(pointer), count, size) | self._unwritten(pointer, size, enabled)
        if self.state.world.role is not Role.TARGET:
            self.state.cut_if(blind & _each_byte(enabled, count, size), "runs that load nothing dead or writeonly")
        found = self.store.read(pointer, size, self._valid(pointer, size, enabled, forbidden, writes=False))
        if blind.fixed == 0:
            return found
        return found._replace(poison=found.poison | blind)

    def _unwritten(self, pointer: Value, size: int, enabled: Bits) -> Bits:
        """For each byte of a load, whether it may be read only after a store, and there has been none."""
        count, width = pointer.bits.count, pointer.bits.width
        asked = _each_byte(self.promises.forbids(pointer, "writeonly"), count, size)
        if not self._initialized or (asked.fixed == 0 and not self._uninitialized):
            return asked
        places = _each_byte(pointer.bits, count, size) + self.algebra.constant(width, [*range(size)] * count)
        for base, (start, end) in self._uninitialized:
            is_based = _each_byte(tag(pointer).eq(tag(base)), count, size)
            asked |= is_based & (places - base.bits - start).ult(end - start)
        return self._initialized.unwritten(places, asked & _each_byte(enabled, count, size))

    def _write(self, pointer: Value, size: int, written: Value, enabled: Bits) -> None:
        forbids = self.promises.forbids
        forbidden = forbids(pointer, "readnone") | forbids(pointer, "readonly") | self.is_dead(pointer)
        valid = self._valid(pointer, size, enabled, forbidden, writes=True)
        if written.origin is not None:
            self.escape(written, _each_byte(enabled & ~is_private(region(pointer)), pointer.bits.count, size))
        self.store.write(pointer, size, written, self.state.reached & enabled, valid)
        if self._initialized:
            self._initialized.note(pointer, size, self.state.reached & enabled)

    def escape(self, pointer: Value, live: Bits) -> None:
        """A pointer gets to the caller."""
        self.pointers.expose(pointer, live)
        if live.fixed != 0:
            self.state.outcome.assumed.add(ADDRESSES_ONLY)

    def _histogram(self, instruction: Instruction, pointers: Value, amount: Value, mask: Value) -> None:
        """The lanes go one after another, since several may have one address."""
        count, type_ = instruction.operands[0].type.count, instruction.operands[1].type
        enabled, size = self._enabled({"mask": mask}, count), type_.bits // 8
        for lane in range(count):
            pointer, live = pointers.take([lane]), enabled.take([lane])
            old = self._from_bytes(self._read(pointer, size, live), type_, live)
            new = Value(old.bits + amount.bits, old.poison | amount.poison)
            self._write(pointer, size, self._as_bytes(new, type_), live)

    def _bulk(self, op: str, destination: Value, source: Value, length: Value) -> None:
        state, width = self.state, self.layout.pointer_bits
        state.undefined_if(length.poison | state.unsettled(length))
        wanted = length.bits.resize(max(length.bits.width, 64))
        count = self.store.longest(wanted, state.reached)
        state.cut_if(~wanted.ult(count + 1), f"{count} bytes of a {op}")
        if not count:
            return
        size, offsets, enabled = count, destination.bits.like(0), self.algebra.truth(True)
        if wanted.fixed != count:
            size, offsets = 1, self.algebra.constant(width, range(count))
            enabled = offsets.resize(wanted.width).ult(wanted) & wanted.ult(count + 1)
        if op == "memcpy":
            distance, extent = destination.bits - source.bits, wanted.resize(width)
            state.undefined_if(distance.ne(0) & (distance.ult(extent) | (-distance).ult(extent)))
        if op != "memset":
            source = self._read(source._replace(bits=source.bits + offsets), size, enabled)
        self._write(destination._replace(bits=destination.bits + offsets), size, source, enabled)


def _may_forbid_loads(function: Function) -> bool:
    attributes = [param.attributes for param in function.params]
    words = [*function.attributes, *(word for each in attributes for word in each.words)]
    return any(word.endswith("writeonly") for word in words) or any(each.initializes for each in attributes)


def _each_byte(lanes: Bits, count: int, size: int) -> Bits:
    """Repeats each of `count` lanes for each of its bytes."""
    return lanes if lanes.count == 1 else lanes.take([lane for lane in range(count) for _ in range(size)])
