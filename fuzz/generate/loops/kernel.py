"""One function for the vectorizers while it is built: its arguments, arrays, blocks and results."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from fuzz.generate.choices import Choices
from reference.ir.edit import remove_dead_code, remove_unused_params
from reference.ir.function import PLAIN, Attributes, Block, Function, Instruction, Param
from reference.ir.opcodes import FAST_MATH, OPCODES
from reference.ir.types import I8, I32, I64, PTR, VOID, Type, integer, real
from reference.ir.values import POISON, UNDEF, Const, Operand, Ref, filled, splat
from reference.syntax.dialect import Dialect, flags_of

I16, HALF, FLOAT, DOUBLE = integer(16), real(16), real(32), real(64)
_INTEGERS = (I8, I8, I16, I16, I32, I32, I32, I64, I64)
_FLOATS = (FLOAT, FLOAT, FLOAT, DOUBLE, DOUBLE, HALF)
_STRUCT_CODES = {16: "e", 32: "f", 64: "d"}
_REALS = (0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, 3.0, 100.0, float("inf"), float("-inf"))
_FAST_MATH_SETS = ((), (), (), FAST_MATH, FAST_MATH, ("nnan", "nsz"), ("nsz", "reassoc"), ("reassoc",), ("contract",))
_MOST_ARRAYS, _MOST_ARGUMENTS = 5, 8


class Kernel:
    """Each function has a style of its own, since one operation that a vectorizer refuses spoils the whole.

    A block gets its phis and its terminator whenever those are known, so blocks may be filled in any order.
    """

    def __init__(self, choices: Choices, dialect: Dialect) -> None:
        self.choices, self.dialect = choices, dialect
        self.types = choices.some(_INTEGERS, choices.one_of(1, 1, 2, 3))
        if choices.chance(0.3):
            self.types = (*choices.some(_FLOATS, choices.one_of(1, 1, 2)), *self.types[: choices.below(2)])
        self._flag_rate = choices.one_of(0.0, 0.0, 0.15, 0.4)
        self._fast_math = choices.pick(_FAST_MATH_SETS)
        self._address_flags = choices.one_of((), ("inbounds",), ("inbounds",), ("inbounds",))
        self._is_aligned = choices.chance(0.85)
        self.noalias_rate = choices.one_of(0.0, 0.0, 0.5, 1.0, 1.0)
        # Each array is promised to hold this many elements, which lets LLVM load them without a mask.
        self.promised_elements = 0
        self.attributes: tuple[str, ...] = ()
        self.label = "entry"
        # The numbers that were computed so far and are still in scope.
        self.values: list[Ref] = []
        self.hidden: set[Ref] = set()
        self._params: list[Param] = []
        self._arrays: dict[Type, list[Ref]] = {}
        self._phis: dict[str, list[Instruction]] = {"entry": []}
        self._bodies: dict[str, list[Instruction]] = {"entry": []}
        self._terminators: dict[str, Instruction] = {}
        self._serials = count()

    def name(self) -> str:
        return f"k{next(self._serials)}"

    def add(self, op: str, type_: Type, *operands: Operand, **fields: Any) -> Ref:
        instruction = Instruction("" if type_ == VOID else self.name(), op, type_, operands, **fields)
        self._bodies[self.label].append(instruction)
        if type_.kind in ("int", "float"):
            self.values.append(instruction.ref)
        return instruction.ref

    def flags_for(self, op: str) -> tuple[str, ...]:
        """Poison flags at the function's rate, or its one set of fast-math flags."""
        possible = flags_of(self.dialect, op)
        if op in OPCODES and OPCODES[op].domain == "float":
            return tuple(flag for flag in possible if flag in self._fast_math)
        return tuple(flag for flag in possible if self.choices.chance(self._flag_rate))

    def allow_fast_math(self) -> None:
        """From here on, operations have the flags without which most floating-point reductions stay scalar."""
        self._fast_math = self.choices.one_of(FAST_MATH, ("nnan", "nsz", "reassoc"))

    def op(self, op: str, first: Operand, *others: Operand | int, flags: tuple[str, ...] = ()) -> Ref:
        """An operation whose operands and result have one type."""
        operands = (like(first, other) for other in others)
        return self.add(op, first.type, first, *operands, flags=flags)

    def compare(self, predicate: str, left: Operand, right: Operand | int) -> Ref:
        op = "fcmp" if left.type.kind == "float" else "icmp"
        flags = self.flags_for(op) if op == "fcmp" else ()
        return self.add(op, left.type.with_bits(1), left, like(left, right), predicate=predicate, flags=flags)

    def select(self, condition: Operand, chosen: Operand, otherwise: Operand) -> Ref:
        flags = self._fast_math if chosen.type.kind == "float" else ()
        return self.add("select", chosen.type, condition, chosen, otherwise, flags=flags)

    def convert(self, value: Operand, type_: Type, *, signed: bool = False) -> Operand:
        if value.type == type_:
            return value
        return self.add(cast_between(value.type, type_, signed=signed), type_, value)

    def constant(self, type_: Type) -> Const:
        choices = self.choices
        if type_.kind == "float":
            return real_constant(type_, choices.pick(_REALS))
        sign, power = 1 << (type_.bits - 1), 1 << choices.below(type_.bits)
        small = choices.between(-4, 12)
        return splat(type_, choices.one_of(0, 1, 1, -1, 2, small, small, small, 255, power, power - 1, sign, sign - 1))

    def placeholder(self, type_: Type) -> Const:
        return filled(type_, POISON if "poison" in self.dialect else UNDEF)

    def new_argument(self, type_: Type, attributes: Attributes = PLAIN) -> Ref:
        self._params.append(Param(type_, self.name(), attributes))
        return self._params[-1].ref

    def argument(self, type_: Type) -> Ref:
        alike = [param.ref for param in self._params if param.type == type_]
        if alike and (len(self._params) >= _MOST_ARGUMENTS or self.choices.chance(0.3)):
            return self.choices.pick(alike)
        return self.new_argument(type_)

    def invariant(self, type_: Type) -> Operand:
        return self.constant(type_) if self.choices.chance(0.5) else self.argument(type_)

    def array(self, element: Type, *, reuse: float = 0.15) -> Ref:
        """A pointer argument. With the probability `reuse` it is one that already holds such elements."""
        alike = self._arrays.setdefault(element, [])
        if alike and (self.choices.chance(reuse) or sum(map(len, self._arrays.values())) >= _MOST_ARRAYS):
            return self.choices.pick(alike)
        attributes = Attributes(("noalias",)) if self.choices.chance(self.noalias_rate) else PLAIN
        if self.promised_elements:
            size = element.total_bits // 8
            attributes = attributes._replace(align=element.bits // 8, dereferenceable=size * self.promised_elements)
        alike.append(self.new_argument(PTR, attributes))
        return alike[-1]

    def address(self, base: Ref, element: Type, index: Operand | int) -> Ref:
        if index == 0:
            return base
        offset = splat(I64, index) if isinstance(index, int) else index
        return self.add("getelementptr", PTR, base, offset, element=element, flags=self._address_flags)

    def load(self, type_: Type, pointer: Operand) -> Ref:
        return self.add("load", type_, pointer, attributes=self._alignment(type_))

    def store(self, value: Operand, pointer: Operand) -> None:
        self.add("store", VOID, value, pointer, attributes=self._alignment(value.type))

    def _alignment(self, type_: Type) -> Attributes:
        return Attributes(align=type_.bits // 8 if self._is_aligned else 1)

    def start(self, label: str) -> None:
        self._phis[label], self._bodies[label] = [], []
        self.label = label

    def branch(self, *labels: str, on: Operand | None = None) -> str:
        """Ends the block, and gives its label."""
        self._terminators[self.label] = Instruction("", "br", VOID, (on,) if on else (), labels=labels)
        return self.label

    def switch(self, on: Operand, default: str, cases: dict[int, str]) -> None:
        operands = (on, *(splat(on.type, number) for number in cases))
        self._terminators[self.label] = Instruction("", "switch", VOID, operands, labels=(default, *cases.values()))

    def phi(self, incoming: list[tuple[Operand, str]], name: str = "") -> Ref:
        """`name` is for a phi that was used before its operands were known."""
        values, labels = zip(*incoming, strict=True)
        phi = Instruction(name or self.name(), "phi", values[0].type, values, labels=labels)
        self._phis[self.label].append(phi)
        if not name and phi.type.kind != "ptr":
            self.values.append(phi.ref)
        return phi.ref

    @contextmanager
    def within(self, label: str) -> Iterator[None]:
        """Goes back to an earlier block, to add to its end."""
        current, self.label = self.label, label
        yield
        self.label = current

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Forgets the values that are made inside, for a block that does not dominate what follows it."""
        outside = len(self.values)
        yield
        del self.values[outside:]

    def hide_users_of(self, value: Ref) -> None:
        """Keeps everything that depends on the value from being drawn as an operand."""
        hidden = {value}
        for label, body in self._bodies.items():
            for each in (*self._phis[label], *body):
                if not hidden.isdisjoint(each.operands):
                    hidden.add(each.ref)
        self.hidden |= hidden

    def finish(self, results: list[Operand]) -> Function:
        """The first result is returned, and the others are stored."""
        if results[1:]:
            out = self.new_argument(PTR, Attributes(("noalias",)))
            offset = 0
            for result in sorted(results[1:], key=lambda each: -each.type.bits):
                whole_bytes = result if result.type.bits in (8, 16, 32, 64) else self._widened(result)
                offset += -offset % (whole_bytes.type.bits // 8)
                self.store(whole_bytes, self.address(out, I8, offset))
                offset += whole_bytes.type.total_bits // 8
        self._terminators[self.label] = Instruction("", "ret", VOID, tuple(results[:1]))
        blocks = tuple(
            Block(label, (*self._phis[label], *body, self._terminators[label])) for label, body in self._bodies.items()
        )
        params = tuple(sorted(self._params, key=lambda param: param.type))
        function = Function("f", params, results[0].type if results else VOID, blocks, attributes=self.attributes)
        return remove_unused_params(remove_dead_code(function))

    def _widened(self, value: Operand) -> Operand:
        return self.convert(value, value.type.with_bits(8 if value.type.bits < 8 else 64))


def like(model: Operand, value: Operand | int) -> Operand:
    if not isinstance(value, int):
        return value
    return real_constant(model.type, value) if model.type.kind == "float" else splat(model.type, value)


def real_constant(type_: Type, number: float) -> Const:
    return filled(type_, int.from_bytes(struct.pack(f">{_STRUCT_CODES[type_.bits]}", number), "big"))


def cast_between(given: Type, wanted: Type, *, signed: bool) -> str:
    match given.kind, wanted.kind:
        case "int", "float":
            return "sitofp" if signed else "uitofp"
        case "float", "int":
            return "fptosi" if signed else "fptoui"
        case "float", "float":
            return "fpext" if given.bits < wanted.bits else "fptrunc"
    if given.bits > wanted.bits:
        return "trunc"
    return "sext" if signed else "zext"
