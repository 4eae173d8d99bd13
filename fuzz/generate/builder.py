"""Assemble one function, an instruction at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from fuzz.generate import reals
from fuzz.generate.choices import Choices
from fuzz.generate.numbers import Numbers
from fuzz.generate.swarm import Swarm
from reference.ir.edit import mangled, remove_dead_code, remove_unused_params
from reference.ir.function import PLAIN, Attributes, Block, Function, Instruction, Param
from reference.ir.intrinsics import fast_math_flags
from reference.ir.opcodes import FAST_MATH, OPCODES, REWRITE_FLAGS
from reference.ir.types import VOID, Type
from reference.ir.values import Operand, Ref
from reference.syntax.dialect import VECTOR_RANGE, flags_of


def use_of(value: Operand) -> Instruction:
    """A call that LLVM cannot see into, which keeps a value alive."""
    return Instruction("", "call", VOID, (value,), callee=f"use.{mangled(value.type)}")


def draw_attributes(numbers: Numbers, type_: Type, *, metadata: bool) -> Attributes:
    """Draws `noundef` or a range for a value. `metadata` says whether the value can carry `!range`."""
    choices, dialect = numbers.choices, numbers.swarm.dialect
    words = ("noundef",) if "noundef" in dialect and choices.chance(0.35) else ()
    if type_.kind != "int" or (words and choices.chance(0.5)):
        return Attributes(words)
    if metadata and (not type_.lanes or VECTOR_RANGE in dialect) and choices.chance(0.5):
        return Attributes(range_metadata=(numbers.range(type_.bits),))
    return Attributes(words, numbers.range(type_.bits) if "range" in dialect else None)


class Builder:
    """`pool` holds the values that are in scope. Every instruction that can have the flags of `fast_math` gets them."""

    def __init__(self, choices: Choices, swarm: Swarm, prefix: str = "") -> None:
        self.choices, self.swarm, self._prefix = choices, swarm, prefix
        self.numbers = Numbers(choices, swarm)
        self.params: list[Param] = []
        self.blocks: dict[str, list[Instruction]] = {"entry": []}
        self.label = "entry"
        self.pool: list[Ref] = []
        self.fast_math: tuple[str, ...] = ()
        self.result_attributes = PLAIN
        self.size = 0
        self._names = 0

    def name(self, stem: str = "v") -> str:
        self._names += 1
        return f"{self._prefix}{stem}{self._names}"

    def param(self, type_: Type) -> Ref:
        has_attributes = type_.kind == "int" and self.choices.chance(self.swarm.attribute_rate / 2)
        attributes = draw_attributes(self.numbers, type_, metadata=False) if has_attributes else PLAIN
        if (
            type_.kind == "float"
            and "nofpclass" in self.swarm.dialect
            and self.choices.chance(self.swarm.attribute_rate)
        ):
            attributes = Attributes(nofpclass=reals.draw_classes(self.choices))
        self.params.append(Param(type_, self.name("a"), attributes))
        return self.params[-1].ref

    def add(self, op: str, type_: Type, *operands: Operand, **fields: Any) -> Ref:
        """Appends the instruction exactly as given."""
        instruction = Instruction("" if type_ == VOID else self.name(), op, type_, operands, **fields)
        self.blocks[self.label].append(instruction)
        self.size += 1
        if type_.kind in ("int", "float"):
            self.pool.append(instruction.ref)
        return instruction.ref

    def add_varied(self, op: str, type_: Type, *operands: Operand, flags: tuple[str, ...] = (), **fields: Any) -> Ref:
        """Appends the instruction, with poison flags, attributes and extra uses at the swarm's rates."""
        choices, swarm, opcode = self.choices, self.swarm, OPCODES.get(op)
        is_float = opcode.domain == "float" if opcode else type_.kind == "float"
        if is_float:
            flags = self._fast_math_for(Instruction("", op, type_), flags)
        elif opcode:
            rate = max(swarm.flag_rate, 0.4) if opcode.intrinsic else swarm.flag_rate
            flags = tuple(f for f in flags_of(swarm.dialect, op) if f in flags or choices.chance(rate))
            if opcode.commutative and isinstance(operands[1], Ref) and choices.chance(0.3):
                operands = operands[::-1]
            if opcode.intrinsic and type_.kind == "int" and choices.chance(swarm.attribute_rate):
                fields["attributes"] = draw_attributes(self.numbers, type_, metadata=True)
        result = self.add(op, type_, *operands, flags=flags, **fields)
        if type_.kind in ("int", "float") and not type_.scalable and choices.chance(swarm.use_rate):
            self.use(result)
        return result

    def _fast_math_for(self, instruction: Instruction, wanted: tuple[str, ...]) -> tuple[str, ...]:
        """A flag that allows a rewrite leaves most values unjudged, so it is never added by chance."""
        allowed = (
            flags_of(self.swarm.dialect, instruction.op) if instruction.op in OPCODES else fast_math_flags(instruction)
        )
        drawn = [flag for flag in FAST_MATH if flag not in REWRITE_FLAGS and self.choices.chance(self.swarm.flag_rate)]
        return tuple(flag for flag in allowed if flag in (*wanted, *self.fast_math, *drawn))

    def use(self, value: Operand) -> None:
        self.blocks[self.label].append(use_of(value))

    def start(self, label: str) -> None:
        self.blocks[label] = []
        self.label = label

    def branch(self, *labels: str, on: Operand | None = None) -> str:
        """End the block, and give its label."""
        operands = [on] if on else []
        self.add("br", VOID, *operands, labels=labels)
        return self.label

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Forgets the values that are made inside, for a block that does not dominate what follows it."""
        outside = len(self.pool)
        yield
        del self.pool[outside:]

    def finish(self, result: Operand | None) -> Function:
        operands = [result] if result else []
        self.add("ret", VOID, *operands)
        blocks = tuple(Block(label, tuple(body)) for label, body in self.blocks.items())
        # Functions of one signature share a caller, so a fixed order saves compiling.
        params = tuple(sorted(self.params, key=lambda param: param.type))
        type_ = result.type if result else VOID
        attributes = self.result_attributes if type_.kind == "float" else PLAIN
        return remove_unused_params(remove_dead_code(Function("f", params, type_, blocks, attributes)))
