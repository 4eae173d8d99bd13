"""The record of a unit, its inputs, and the IR that passes them in and notes what comes out."""

import random
import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from oracles.differential.prototypes import Passed, Prototype, members_of, plain_type
from oracles.differential.routines import OBJECT_ALIGNMENT
from oracles.differential.units import Logger, Unit
from oracles.harness.callers import Body, pointer_to
from oracles.harness.slots import Slot, as_bytes, stored_bits, unpack
from oracles.machines.base import Job
from oracles.targets.target import BackEnd, VariableArguments
from reference.ir.types import I8, PTR, Type, format_type
from reference.refinement.counterexample import wrong_lanes
from reference.refinement.judgement import Aspect
from reference.syntax.constants import format_constant
from reference.syntax.dialect import Dialect

# A driver leaves the address of its record here, for the loggers and the guards.
RECORD = "@the.record"
# A record begins with a byte for each lane of the widest vector. A guard sets one if the input is not to be judged.
ALARM_BYTES = 1024
# A pointer points this far into its window, and no address may come nearer than this to the end of the last one.
_WINDOW_BYTES, MARGIN = 1024, 256
# Half of the inputs are small numbers, which suit shifts, indices and counts of trips. Not measured.
_INPUTS_OF_A_KIND = 12
_BYTES_SHOWN = 16
# A unit that runs for longer has been given a large count of trips.
_SECONDS = 0.5
_STRUCT_CODES = {"half": "e", "float": "f", "double": "d", "bfloat": "f"}


class Field(NamedTuple):
    """A scalar or a vector of a value, with the path that `extractvalue` takes for it."""

    path: str
    slot: Slot


class _Fields(NamedTuple):
    """The places of a call's arguments and of its result. A logger also counts its calls."""

    arguments: list[list[Field]]
    result: list[Field]
    count: Slot  # type: ignore[assignment]


class Difference(NamedTuple):
    aspect: Aspect
    expect: str
    got: str
    lanes: tuple[int, ...] = ()


class Bench:
    """`prefix` is the name of the unit's entry in a program."""

    def __init__(self, unit: Unit, prefix: str, back_end: BackEnd, vscale: int) -> None:
        self.unit, self.prefix, self.vscale, self._back_end = unit, prefix, vscale, back_end
        self._end = ALARM_BYTES
        self._own = self._fields_of(unit.entry.prototype)
        self._logged = [self._fields_of(logger.prototype) for logger in unit.loggers]
        start = self._end + -self._end % OBJECT_ALIGNMENT
        pointers = [place for place, fields in enumerate(self._own.arguments) if not fields and self._is_pointer(place)]
        self._windows = {place: start + number * _WINDOW_BYTES for number, place in enumerate(pointers)}
        # All windows together are one object, so a pointer may step from one into another.
        self.memory = range(start, start + len(pointers) * _WINDOW_BYTES)
        self.stride = self.memory.stop

    def _is_pointer(self, place: int) -> bool:
        members = members_of(self.unit.entry.prototype.params[place].type, self.unit.named_types)
        return [member.type for member in members] == [PTR]

    def _slot(self, type_: Type) -> Slot:
        held = type_._replace(lanes=type_.lanes * self.vscale, scalable=False) if type_.scalable else type_
        start = self._end + -self._end % 16
        slot = Slot(type_, "", held, stored_bits(type_, garbage=False), start, self._back_end.big_endian)
        self._end = slot.end
        return slot

    def _fields_of(self, prototype: Prototype) -> _Fields:
        """An address is neither an input nor a result."""

        def fields(passed: Passed) -> list[Field]:
            members = members_of(passed.type, self.unit.named_types)
            return [Field(path, self._slot(type_)) for path, type_ in members if type_ != PTR]

        return _Fields(list(map(fields, prototype.params)), fields(prototype.result), self._slot(I8))

    @property
    def _inputs(self) -> list[Slot]:
        given = [*self._own.arguments, *(each.result for each in self._logged)]
        return [field.slot for fields in given for field in fields]

    def records(self) -> list[list[bytes]]:
        """The inputs, in groups that each run as one job. A loop gets only small numbers."""
        kinds = (True,) if self.unit.has_loop else (True, False)
        return [[self._record(row, small=small) for row in range(_INPUTS_OF_A_KIND)] for small in kinds]

    def _record(self, row: int, *, small: bool) -> bytes:
        record, draws = bytearray(self.stride), random.Random(f"{row} {small}")
        for slot in self._inputs:
            lanes = [[_lane(slot.held, draws, small=small)] for _ in range(slot.held.count)]
            record[slot.offset : slot.end] = as_bytes(np.array(lanes, object), slot).tobytes()
        contents = np.frombuffer(draws.randbytes(len(self.memory)), np.uint16)
        if row % 2:  # Read as any format of floating point, these are ordinary numbers.
            contents = (contents & 0x83FF | 0x4000).astype(">u2" if self._back_end.big_endian else "<u2")
        record[self.memory.start :] = contents.tobytes()
        return bytes(record)

    def job(self, case: int, records: list[bytes]) -> Job:
        return Job(case, self.stride, b"".join(records), self._back_end.big_endian, _SECONDS)

    def driver(self, dialect: Dialect) -> str:
        return _Glue(dialect, by_lane=False).driver(self, self._own, self._windows)

    def loggers(self, dialect: Dialect, *, inlined: bool) -> Iterator[str]:
        """Those that are to be `inlined` take all their arguments by name."""
        for logger, fields in zip(self.unit.loggers, self._logged, strict=True):
            is_named = inlined or self._back_end.variable_arguments is VariableArguments.AS_NAMED
            glue = _Glue(dialect, by_lane=False)
            yield glue.logger(self.prefix, logger, fields, reads_a_list=not is_named, inlined=inlined)

    def arguments(self, record: bytes) -> str:
        """The input as text. Of memory it shows the first bytes."""
        shown = []
        for place, fields in enumerate(self._own.arguments):
            if place in self._windows:
                shown.append(f"ptr to {_shown(record, [self._bytes_at(self._windows[place] + MARGIN)])} and more")
            else:
                shown.append(_shown(record, [field.slot for field in fields]))
        for logger, logged in zip(self.unit.loggers, self._logged, strict=True):
            if logged.result:
                shown.append(f"@f{logger.suffix} returns {_shown(record, [field.slot for field in logged.result])}")
        return ", ".join(shown)

    def _bytes_at(self, offset: int) -> Slot:
        return Slot(I8, "", I8.with_lanes(_BYTES_SHOWN), 8, offset)

    def difference(self, expected: bytes, got: bytes) -> Difference:
        """The first of the calls, the result and the memory that differs."""
        for logger, fields in zip(self.unit.loggers, self._logged, strict=True):
            slots = [_telling(field.slot, expected, got) for each in fields.arguments for field in each]
            right, seen = (
                f"@f{logger.suffix}({_shown(record, slots)}) is the last of {record[fields.count.offset]} calls"
                for record in (expected, got)
            )
            if right != seen:
                return Difference(Aspect.CALL, right, seen)
        slots = [_telling(field.slot, expected, got) for field in self._own.result]
        right, seen = _shown(expected, slots), _shown(got, slots)
        if right != seen:
            values = [unpack(slots[0], np.frombuffer(record, np.uint8)) for record in (expected, got)]
            has_lanes = len(slots) == 1 and slots[0].held.lanes
            return Difference(Aspect.VALUE, right, seen, wrong_lanes(*values) if has_lanes else ())
        first = next(at for at, pair in enumerate(zip(expected, got, strict=True)) if pair[0] != pair[1])
        start = first - first % _BYTES_SHOWN
        starts = [(window, place) for place, window in self._windows.items() if window <= start]
        where = f" at byte {start - starts[-1][0] - MARGIN} of argument {starts[-1][1]}" if starts else " elsewhere"
        right, seen = (f"ptr to {_shown(record, [self._bytes_at(start)])}{where}" for record in (expected, got))
        return Difference(Aspect.MEMORY, right, seen)

    def result(self, record: bytes) -> str:
        return _shown(record, [field.slot for field in self._own.result]) or "it returns"


def _telling(slot: Slot, expected: bytes, got: bytes) -> Slot:
    """The slot at its stored width if only the spare bits differ, as when an `i1` is extended in the wrong way."""
    place = slice(slot.offset, slot.end)
    only_spare_bits_differ = expected[place] != got[place] and _shown(expected, [slot]) == _shown(got, [slot])
    return slot._replace(held=slot.held.with_bits(slot.bits)) if only_spare_bits_differ else slot


def _shown(record: bytes, slots: list[Slot]) -> str:
    return ", ".join(format_constant(unpack(slot, np.frombuffer(record, np.uint8))) for slot in slots)


def _lane(type_: Type, draws: random.Random, *, small: bool) -> int:
    if type_.kind == "float":
        number = draws.randint(1, 8) if small else draws.randint(-4000, 4000) / draws.choice((1, 8, 64, 100))
        bits = int.from_bytes(struct.pack(f">{_STRUCT_CODES[type_.format.name]}", number), "big")
        return bits >> 16 if type_.bfloat else bits
    if small:
        return draws.choice((0, 1, 1, 2, 3, 4, 5, 7, 8, 16)) & type_.ones
    sign, anything = 1 << (type_.bits - 1), draws.getrandbits(type_.bits)
    return draws.choice((0, type_.ones, sign, sign - 1, *[anything] * 6))


class _Glue(Body):
    def _loaded(self, passed: Passed, fields: list[Field]) -> str:
        value = "zeroinitializer"
        for path, slot in fields:
            member = self._load(slot.type, slot.bits, slot.offset)
            inserted = f"insertvalue {passed.type} {value}, {format_type(slot.type)} {member}{path}"
            value = self._emit(inserted) if path else member
        return value

    def _note(self, passed: Passed, fields: list[Field], value: str) -> None:
        for path, slot in fields:
            self._store_slot(slot, self._emit(f"extractvalue {passed.type} {value}{path}") if path else value)

    def _definition(self, header: str, attributes: tuple[str, ...]) -> str:
        return "\n  ".join((f"define {header} {' '.join(('nounwind', *attributes))} {{", *self.lines)) + "\n}"

    def driver(self, bench: Bench, fields: _Fields, windows: dict[int, int]) -> str:
        prototype = bench.unit.entry.prototype
        self.lines.append(f"store {self.bytes} %record, {pointer_to(self.bytes, self.dialect)} {RECORD}")
        values = []
        for place, (passed, own) in enumerate(zip(prototype.params, fields.arguments, strict=True)):
            if place in windows:
                values.append(
                    self._emit(f"bitcast {self.bytes} {self._address(windows[place] + MARGIN)} to {passed.type}")
                )
            else:
                values.append(self._loaded(passed, own))
        call = prototype.call(bench.prefix, tuple(values))
        if fields.result:
            self._note(prototype.result, fields.result, self._emit(call))
        else:
            self.lines.append(call if prototype.result.type == "void" else f"%unused = {call}")
        self.lines.append("ret void")
        header = f"void @{bench.prefix}.driver({self.bytes} %function, {self.bytes} %record)"
        declaration = f"declare {prototype.opening} @{bench.prefix}({prototype.listed()})"
        return f"{declaration}\n{self._definition(header, bench.unit.entry.passing)}"

    def _read_from_the_list(self, name: str, type_text: str) -> None:
        """A vector is read as the words that it has in memory, as a front end does. `va_arg` may widen its lanes."""
        argument = f"va_arg {pointer_to(self.bytes, self.dialect)} %list"
        if not type_text.startswith("<"):
            self.lines.append(f"{name} = {argument}, {type_text}")
            return
        count = plain_type(type_text).total_bits // 64
        words = "zeroinitializer"
        for place in range(count):
            word = self._emit(f"{argument}, i64")
            words = self._emit(f"insertelement <{count} x i64> {words}, i64 {word}, i32 {place}")
        self.lines.append(f"{name} = bitcast <{count} x i64> {words} to {type_text}")

    def logger(self, prefix: str, logger: Logger, fields: _Fields, *, reads_a_list: bool, inlined: bool) -> str:
        prototype = logger.prototype
        named = prototype.params[: prototype.named] if reads_a_list else prototype.params
        self.lines.append(f"%record = load {self.bytes}, {pointer_to(self.bytes, self.dialect)} {RECORD}")
        if len(named) < len(prototype.params):
            self.lines.append(f"%list = alloca {self.bytes}")
            start = self._emit(f"bitcast {pointer_to(self.bytes, self.dialect)} %list to {self.bytes}")
            self.lines.append(f"call void @llvm.va_start({self.bytes} {start})")
        for place, (passed, own) in enumerate(zip(prototype.params, fields.arguments, strict=True)):
            if place >= len(named):
                self._read_from_the_list(f"%a{place}", passed.type)
            self._note(passed, own, f"%a{place}")
        self._store_slot(fields.count, self._emit(f"add i8 {self._load(I8, 8, fields.count.offset)}, 1"))
        result = prototype.result
        self.lines.append(
            "ret void" if result.type == "void" else f"ret {result.type} {self._loaded(result, fields.result)}"
        )
        params = [f"{passed} %a{place}" for place, passed in enumerate(named)]
        listed = ", ".join(params if inlined or prototype.named is None else (*params, "..."))
        header = f"{'internal ' if inlined else ''}{prototype.opening} @{prefix}{logger.suffix}({listed})"
        return self._definition(header, ("alwaysinline", *logger.passing) if inlined else logger.passing)


def harness_of(benches: list[Bench], dialect: Dialect, type_definitions: list[str]) -> str:
    """The drivers and the loggers, with the table `@cases` that the runtime calls."""
    byte_pointer = pointer_to("i8", dialect)
    driver_type = pointer_to(f"void ({byte_pointer}, {byte_pointer})", dialect)
    entries = (
        f"{byte_pointer} bitcast ({driver_type} @{bench.prefix}.driver to {byte_pointer}), {byte_pointer} null"
        for bench in benches
    )
    lines = [
        *type_definitions,
        f"{RECORD} = global {byte_pointer} null",
        f"declare void @llvm.va_start({byte_pointer})",
        *(bench.driver(dialect) for bench in benches),
        *(text for bench in benches for text in bench.loggers(dialect, inlined=False)),
        f"@cases = constant [{2 * len(benches)} x {byte_pointer}] [{', '.join(entries)}]",
    ]
    return "\n".join(lines) + "\n"
