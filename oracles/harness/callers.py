"""IR that calls compiled functions. Odd types have no stable ABI, so the same `llc` compiles it."""

import math
from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple

from oracles.harness.call_log import MARK, callees_of, entry_for
from oracles.harness.record import Signature
from oracles.harness.slots import Slot
from oracles.machines.base import GUARDED_PAGES, PAGE_BYTES
from oracles.targets.flags import cpu_attributes
from reference.ir.function import Function, Instruction
from reference.ir.types import I32, PTR, VOID, Type, format_type
from reference.syntax.dialect import Dialect
from reference.syntax.printer import Printer, spaced


def pointer_to(pointee: str, dialect: Dialect) -> str:
    return "ptr" if "opaque pointers" in dialect else f"{pointee}*"


class CallerKind(NamedTuple):
    """Functions of one kind share a caller. Features decide which registers hold the arguments, so it has theirs."""

    signature: Signature
    cpu: tuple[str, ...]

    @staticmethod
    def of(function: Function, signature: Signature) -> "CallerKind":
        return CallerKind(signature, cpu_attributes(function.attributes))


def callers_module(
    cases: Sequence[tuple[Function, Signature]],
    dialect: Dialect,
    *,
    by_lane: bool,
    elsewhere: Mapping[CallerKind, str] | None = None,
) -> str:
    """A caller for each signature, and the table `@cases` of callers and functions, in pairs.

    With `by_lane`, vectors are put together and taken apart a lane at a time. `elsewhere` names the callers that
    `callers_alone` has given already, which are only declared.
    """
    byte_pointer = pointer_to("i8", dialect)
    caller_type = pointer_to(f"void ({byte_pointer}, {byte_pointer})", dialect)
    callers: dict[CallerKind, str] = {}
    declared: dict[str, str] = {}
    lines, entries = [], []
    for function, signature in cases:
        kind = CallerKind.of(function, signature)
        if kind not in callers and elsewhere:
            callers[kind] = elsewhere[kind]
            lines.append(f"declare void @{callers[kind]}({byte_pointer}, {byte_pointer})")
        elif kind not in callers:
            callers[kind] = f"caller{len(callers)}"
            lines.append(_Caller(signature, dialect, by_lane).text(callers[kind], kind.cpu))
        result, params = _function_type(signature, dialect)
        declared[function.name] = f"declare{spaced(function.convention)} {result} @{function.name}({params})"
        own_type = pointer_to(f"{result} ({params})", dialect)
        entries += [f"{caller_type} @{callers[kind]}", f"{own_type} @{function.name}"]
    lines += declared.values()
    lines += _support([function for function, _ in cases], dialect, "weak" if elsewhere else "internal")
    table = ",\n  ".join(f"{byte_pointer} bitcast ({entry} to {byte_pointer})" for entry in entries)
    return "\n".join([*lines, f"@cases = constant [{len(entries)} x {byte_pointer}] [\n  {table}]\n"])


def callers_alone(names: Mapping[CallerKind, str], dialect: Dialect) -> str:
    """Callers that many programs can be linked with."""
    callers = (_Caller(kind.signature, dialect, by_lane=False).text(name, kind.cpu) for kind, name in names.items())
    return "\n".join([*callers, *_support([], dialect, "weak")]) + "\n"


def inlined_module(function: Function, signature: Signature, dialect: Dialect) -> str:
    """The function with the table `@cases` and a caller that goes lane by lane, and is marked to inline it."""
    printer, byte_pointer = Printer(dialect), pointer_to("i8", dialect)
    inlined = function._replace(attributes=(*function.attributes, "alwaysinline"))
    definition = printer.function(inlined, " internal")
    own = callees_of(function)
    called = [line for name, line in printer.declarations.items() if name not in own] + _support([function], dialect)
    caller = _Caller(signature, dialect, by_lane=True).text(
        "caller", cpu_attributes(function.attributes), function.name
    )
    entry = f"{pointer_to(f'void ({byte_pointer}, {byte_pointer})', dialect)} @caller"
    table = f"[{byte_pointer} bitcast ({entry} to {byte_pointer}), {byte_pointer} null]"
    return "\n".join([definition, *called, caller, f"@cases = constant [2 x {byte_pointer}] {table}\n"])


def _support(functions: Sequence[Function], dialect: Dialect, linkage: str = "internal") -> list[str]:
    """What callers need of the runtime, and a body for each callee, which writes its arguments into the log."""
    byte_pointer = pointer_to("i8", dialect)
    lines = [
        f"declare {byte_pointer} @move_in(i32, {byte_pointer}, i32)",
        f"declare void @move_out(i32, {byte_pointer}, i32)",
        f"@log.next = {linkage} global {byte_pointer} null",
        f"@log.room = {linkage} global i32 0",
    ]
    calls = {each.callee: each for function in functions for each in function.instructions() if each.callee}
    return lines + [_Callee(dialect, by_lane=False).text(call) for call in calls.values()]


def _passed(slot: Slot, dialect: Dialect) -> str:
    return pointer_to("i8", dialect) if slot.type.kind == "ptr" else format_type(slot.type)


def _function_type(signature: Signature, dialect: Dialect) -> tuple[str, str]:
    result = format_type(signature.result.type) if signature.result else "void"
    return result, ", ".join(_passed(slot, dialect) for slot in signature.arguments)


class Body:
    """The instructions of a function that reads and writes slots, whose offsets count from `%record`."""

    def __init__(self, dialect: Dialect, by_lane: bool) -> None:
        self.dialect, self.by_lane = dialect, by_lane
        self.bytes = pointer_to("i8", dialect)
        self.lines: list[str] = []
        self.serials = count()

    def _emit(self, text: str) -> str:
        name = f"%t{next(self.serials)}"
        self.lines.append(f"{name} = {text}")
        return name

    def _cast(self, address: str, pointee: str) -> str:
        wanted = pointer_to(pointee, self.dialect)
        return address if wanted == self.bytes else self._emit(f"bitcast {self.bytes} {address} to {wanted}")

    def _address(self, offset: int) -> str:
        return self._emit(f"getelementptr i8, {self.bytes} %record, i32 {offset}")

    def _place(self, stored: Type, offset: int) -> str:
        pointee = format_type(stored)
        address = self._cast(self._address(offset), pointee)
        alignment = math.gcd(offset, 16)
        return f"{pointer_to(pointee, self.dialect)} {address}, align {alignment}"

    def _resize(self, op: str, value: str, old: Type, new: Type) -> str:
        return value if old == new else self._emit(f"{op} {format_type(old)} {value} to {format_type(new)}")

    def _load(self, type_: Type, bits: int, offset: int) -> str:
        stored = type_._replace(bits=bits)
        # The load is volatile, or llc would narrow it and drop the garbage in the high bits.
        wide = self._emit(f"load volatile {format_type(stored)}, {self._place(stored, offset)}")
        return self._resize("trunc", wide, stored, type_)

    def _store(self, value: str, type_: Type, bits: int, offset: int) -> None:
        stored = type_._replace(bits=bits)
        wide = self._resize("zext", value, type_, stored)
        self.lines.append(f"store {format_type(stored)} {wide}, {self._place(stored, offset)}")

    def _lanes(self, slot: Slot) -> list[tuple[int, int]]:
        """Each lane with its offset, where the slot is handled lane by lane."""
        lanes = slot.held.lanes if self.by_lane else 0
        return [(lane, slot.offset + lane * slot.bits // 8) for lane in range(lanes)]

    def _store_slot(self, slot: Slot, value: str) -> None:
        if not self._lanes(slot):
            self._store(value, slot.type, slot.bits, slot.offset)
        for lane, offset in self._lanes(slot):
            scalar = self._emit(f"extractelement {format_type(slot.type)} {value}, i32 {lane}")
            self._store(scalar, slot.type.scalar, slot.bits, offset)

    def _point_the_log_at(self, address: str, room: object) -> None:
        self.lines.append(f"store {self.bytes} {address}, {pointer_to(self.bytes, self.dialect)} @log.next")
        self.lines.append(f"store i32 {room}, {pointer_to('i32', self.dialect)} @log.room")


class _Callee(Body):
    def text(self, call: Instruction) -> str:
        """It has no attribute such as `zeroext`, since the functions that share it need not agree on those."""
        types, result = tuple(operand.type for operand in call.operands), call.type
        entry = entry_for(types, False)
        spelled = [self.bytes if type_ == PTR else format_type(type_) for type_ in types]
        params = ", ".join(f"{type_} %a{index}" for index, type_ in enumerate(spelled))
        self.lines += [
            f"%record = load {self.bytes}, {pointer_to(self.bytes, self.dialect)} @log.next",
            f"%room = load i32, {pointer_to('i32', self.dialect)} @log.room",
            f"%fits = icmp uge i32 %room, {entry.size}",
            "br i1 %fits, label %write, label %exit",
            "write:",
            f"store i8 {MARK}, {self.bytes} %record",
        ]
        for index, slot in enumerate(entry.slots):
            if slot:
                self._store_slot(slot, f"%a{index}")
        self._point_the_log_at(self._address(entry.size), self._emit(f"sub i32 %room, {entry.size}"))
        returned = "void" if result == VOID else f"{format_type(result)} zeroinitializer"
        body = "".join(f"  {line}\n" for line in (*self.lines, "br label %exit", "exit:", f"ret {returned}"))
        return f"define{spaced(call.convention)} {format_type(result)} @{call.callee}({params}) nounwind {{\n{body}}}"


class _Caller(Body):
    def __init__(self, signature: Signature, dialect: Dialect, by_lane: bool) -> None:
        super().__init__(dialect, by_lane)
        self.signature = signature
        # The blocks of memory that get a page of their own for the call.
        self.paged = [slot for slot in signature.arguments if 0 < len(slot.window) <= PAGE_BYTES][:GUARDED_PAGES]
        self.starts: dict[int, str] = {}

    def text(self, name: str, attributes: Sequence[str], direct: str = "") -> str:
        """The caller calls its first argument, or else the function that `direct` names."""
        slots, returned = self.signature.arguments, self.signature.result
        result, params = _function_type(self.signature, self.dialect)
        if self.signature.log:
            self._point_the_log_at(self._address(self.signature.log.start), len(self.signature.log))
        arguments = ", ".join(f"{_passed(slot, self.dialect)}{slot.abi} {self._argument(slot)}" for slot in slots)
        callee = f"@{direct}" if direct else self._cast("%function", f"{result} ({params})")
        call = f"call{spaced(self.signature.convention)}"
        if returned:
            self._store_slot(returned, self._emit(f"{call}{returned.abi} {result} {callee}({arguments})"))
        else:
            self.lines.append(f"{call} void {callee}({arguments})")
        for slot in self.paged:
            self.lines.append(f"call void @move_out({self._window(slot)})")
        body = "".join(f"  {line}\n" for line in self.lines)
        head = f"define void @{name}({self.bytes} %function, {self.bytes} %record)"
        return " ".join((head, "nounwind", *attributes, f"{{\n{body}  ret void\n}}"))

    def _window(self, slot: Slot) -> str:
        return f"i32 {self.paged.index(slot)}, {self.bytes} {self._address(slot.window.start)}, i32 {len(slot.window)}"

    def _pointer(self, slot: Slot) -> str:
        """It points into its own window or an earlier one, or is null."""
        if slot in self.paged:
            start = self._emit(f"call {self.bytes} @move_in({self._window(slot)})")
        else:
            start = self._address(slot.window.start)
        self.starts[self.signature.arguments.index(slot)] = start
        window, offset = (self._load(I32, 32, slot.offset + at) for at in (0, 4))
        base = "null"
        for position, start in self.starts.items():
            is_meant = self._emit(f"icmp eq i32 {window}, {position}")
            base = self._emit(f"select i1 {is_meant}, {self.bytes} {start}, {self.bytes} {base}")
        return self._emit(f"getelementptr i8, {self.bytes} {base}, i32 {offset}")

    def _argument(self, slot: Slot) -> str:
        type_ = slot.type
        if type_.kind == "ptr":
            return self._pointer(slot)
        if not self._lanes(slot):
            return self._load(type_, slot.bits, slot.offset)
        vector = "undef"
        for lane, offset in self._lanes(slot):
            scalar = f"{format_type(type_.scalar)} {self._load(type_.scalar, slot.bits, offset)}"
            vector = self._emit(f"insertelement {format_type(type_)} {vector}, {scalar}, i32 {lane}")
        return vector
