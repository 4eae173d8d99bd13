"""The guarded form of a unit, from which the expected values come.

It sounds an alarm wherever an input gives poison, undefined behaviour or a choice. And it is made to be inlined whole,
so that no calling convention has a part in what it computes.
"""

import re
from collections.abc import Iterator
from itertools import count

from oracles.differential.bench import MARGIN, RECORD, Bench
from oracles.differential.prototypes import plain_type, split
from oracles.differential.routines import CALL, INSTRUCTION, Call, Routine
from oracles.differential.units import definition
from oracles.harness.callers import pointer_to
from reference.errors import Unsupported
from reference.ir.types import I64, Type, format_type
from reference.syntax.dialect import Dialect

_SHIFTS, _DIVISIONS = ("shl", "lshr", "ashr"), ("udiv", "urem", "sdiv", "srem")
_FLOAT_TYPE = re.compile(r"(<(vscale x )?\d+ x )?(half|bfloat|float|double)>?")
# This is 2^-60. No product of two larger floats is subnormal, so it does not matter which unit would flush one.
_LEAST_FLOAT = 0x2180_0000


def guarded(bench: Bench, dialect: Dialect, *, flushing: bool) -> Iterator[str]:
    """The definitions of the unit's functions and of its loggers. Raises `Unsupported`."""
    for suffix, routine in bench.unit.routines.items():
        lines = _Guards(bench, dialect, flushing).around(routine)
        steering = ("alwaysinline",) if suffix else ()
        yield definition(bench.prefix, suffix, routine._replace(lines=lines, is_internal=True, steering=steering))
    yield from bench.loggers(dialect, inlined=True)


class _Guards:
    def __init__(self, bench: Bench, dialect: Dialect, flushing: bool) -> None:
        self._bench, self._dialect, self._flushing = bench, dialect, flushing
        self._bytes = pointer_to("i8", dialect)
        self._lines: list[str | Call] = []
        self._serials = count()

    def around(self, routine: Routine) -> tuple[str | Call, ...]:
        for line in routine.lines:
            if isinstance(line, Call):
                before = re.sub(r"\w*tail $", "", line.before)
                self._lines.append(line._replace(before=before, prototype=line.prototype._replace(named=None)))
                continue
            self._lines.append(line)
            if (found := INSTRUCTION.fullmatch(line)) and found["name"]:
                self._guard(found["name"], found["opcode"], found["rest"].removeprefix("volatile "))
        return tuple(self._lines)

    def _guard(self, name: str, opcode: str, rest: str) -> None:
        operands = split(rest, ",")
        first = split(operands[0], " ")[0]
        if opcode in _SHIFTS:
            self._unless_below(first, operands[1], plain_type(first).bits)
        elif opcode in _DIVISIONS:
            type_ = plain_type(first)
            for divisor in (0, -1) if opcode.startswith("s") else (0,):
                self._alarm_if(f"icmp eq {first} {operands[1]}, {self._splat(type_, divisor)}", type_)
        elif opcode in ("extractelement", "insertelement"):
            index_type, _, index = operands[-1].partition(" ")
            self._unless_below(index_type, index, plain_type(first).lanes)
        elif opcode == "getelementptr":
            self._unless_in_memory(name)
        elif _FLOAT_TYPE.fullmatch(result := _computed_type(opcode, rest)):
            self._unless_ordinary(name, plain_type(result))

    def _emit(self, text: str) -> str:
        name = f"%guard.{next(self._serials)}"
        self._lines.append(f"  {name} = {text}")
        return name

    def _splat(self, type_: Type, number: object) -> str:
        lane = f"{format_type(type_.scalar)} {number}"
        if not type_.scalable:
            return f"<{', '.join([lane] * type_.lanes)}>" if type_.lanes else str(number)
        whole, mask = format_type(type_), format_type(type_.with_bits(32))
        first = self._emit(f"insertelement {whole} undef, {lane}, i32 0")
        return self._emit(f"shufflevector {whole} {first}, {whole} undef, {mask} zeroinitializer")

    def _record(self) -> str:
        return self._emit(f"load {self._bytes}, {pointer_to(self._bytes, self._dialect)} {RECORD}")

    def _alarm_if(self, comparison: str, operand_type: Type) -> None:
        bits, bytes_ = (format_type(operand_type.with_bits(width)) for width in (1, 8))
        pointer = pointer_to(bytes_, self._dialect)
        sounding = self._emit(f"zext {bits} {self._emit(comparison)} to {bytes_}")
        alarms = self._emit(f"bitcast {self._bytes} {self._record()} to {pointer}")
        so_far = self._emit(f"load {bytes_}, {pointer} {alarms}, align 1")
        both = self._emit(f"or {bytes_} {so_far}, {sounding}")
        self._lines.append(f"  store {bytes_} {both}, {pointer} {alarms}, align 1")

    def _unless_below(self, type_text: str, value: str, limit: int) -> None:
        type_ = plain_type(type_text)
        if limit <= type_.ones and not (value.isdigit() and int(value) < limit):
            self._alarm_if(f"icmp uge {type_text} {value}, {self._splat(type_, limit)}", type_)

    def _unless_in_memory(self, pointer: str) -> None:
        if "opaque pointers" not in self._dialect:
            raise Unsupported("getelementptr, with typed pointers")
        memory = self._bench.memory
        address, base = (self._emit(f"ptrtoint ptr {each} to i64") for each in (pointer, self._record()))
        offset = self._emit(f"sub i64 {self._emit(f'sub i64 {address}, {base}')}, {memory.start}")
        self._alarm_if(f"icmp uge i64 {offset}, {max(len(memory) - MARGIN, 0)}", I64)

    def _unless_ordinary(self, value: str, type_: Type) -> None:
        """The bits of a NaN are a choice."""
        text = format_type(type_)
        self._alarm_if(f"fcmp uno {text} {value}, {value}", type_)
        if self._flushing and type_.bits == 32:
            whole = type_.with_bits(32)
            as_bits, one = format_type(whole), self._splat(whole, 1)
            bits = self._emit(f"bitcast {text} {value} to {as_bits}")
            # Without its sign and less one, a zero is the largest of all.
            size = self._emit(f"sub {as_bits} {self._emit(f'shl {as_bits} {bits}, {one}')}, {one}")
            self._alarm_if(f"icmp ult {as_bits} {size}, {self._splat(whole, _LEAST_FLOAT << 1)}", whole)


def _computed_type(opcode: str, rest: str) -> str:
    """The type of an instruction that may give a number which none of its operands held."""
    if opcode in ("bitcast", "fpext", "fptrunc"):
        return rest.rpartition(" to ")[2]
    if opcode == "call" and (call := CALL.fullmatch(rest)):
        return split(call["opening"], " ")[-1]
    is_computed = opcode in ("load", "fadd", "fsub", "fmul", "fdiv", "frem")
    return split(split(rest, ",")[0], " ")[0] if is_computed else ""
