"""A fold must drop the poison flags and attributes of an instruction whose operands or meaning it changes."""

from collections.abc import Iterator

from reference.ir import edit
from reference.ir.function import Attributes, Function, Instruction, Range
from reference.ir.opcodes import OPCODES
from reference.ir.types import Type

_NOUNDEF = Attributes(words=("noundef",))


def _toggled(instruction: Instruction, flag: str) -> Instruction:
    wanted = {*instruction.flags} ^ {flag}
    return instruction._replace(flags=tuple(each for each in _flags_for(instruction) if each in wanted))


def _flags_for(instruction: Instruction) -> tuple[str, ...]:
    opcode = OPCODES.get(instruction.op)
    return tuple(opcode.flags) if opcode and opcode.domain == "int" else ()


def _ranges(type_: Type) -> list[Range]:
    """Not zero, not negative, negative, around zero, and the values that a count of bits can have."""
    sign = 1 << (type_.bits - 1)
    ranges = ((1, 0), (0, sign), (sign, 0), (-4, 2), (0, type_.bits))
    wrapped = ((low & type_.ones, high & type_.ones) for low, high in ranges)
    return [(low, high) for low, high in dict.fromkeys(wrapped) if low != high]


def toggle_flag(function: Function, at: Instruction) -> Iterator[Function]:
    for flag in _flags_for(at):
        yield edit.replace(function, at, _toggled(at, flag))


def twin_with_flag(function: Function, at: Instruction) -> Iterator[Function]:
    """Two instructions that differ only in a flag are not the same value."""
    uses = [
        (user, place) for user in function.instructions() for place, each in enumerate(user.operands) if each == at.ref
    ]
    if len(uses) < 2:
        return
    for flag in _flags_for(at):
        twin = _toggled(at, flag)._replace(name=edit.fresh_name(function, "twin"))
        for user, place in (uses[0], uses[-1]):
            rewired = edit.replace(function, user, edit.with_operand(user, place, twin.ref))
            yield edit.replace(rewired, at, at, twin)


def call_attribute(function: Function, at: Instruction) -> Iterator[Function]:
    if at.op not in OPCODES or not OPCODES[at.op].intrinsic or at.type.kind != "int":
        return
    yield edit.replace(function, at, at._replace(attributes=_NOUNDEF))
    yield edit.replace(function, at, at._replace(operand_attributes=(_NOUNDEF,) * len(at.operands)))
    for bounds in _ranges(at.type):
        yield edit.replace(function, at, at._replace(attributes=Attributes(range=bounds)))
        yield edit.replace(function, at, at._replace(attributes=Attributes(range_metadata=(bounds,))))


def flag_everywhere(function: Function) -> Iterator[Function]:
    """Some folds ask for a flag on two instructions at once."""

    def with_flag(flag: str) -> Function:
        return edit.expand(function, lambda each: (each if flag in each.flags else _toggled_if_known(each, flag),))

    yield from map(with_flag, ("nsw", "nuw", "exact"))


def _toggled_if_known(instruction: Instruction, flag: str) -> Instruction:
    return _toggled(instruction, flag) if flag in _flags_for(instruction) else instruction


def argument_attribute(function: Function) -> Iterator[Function]:
    yield function._replace(params=tuple(param._replace(attributes=_NOUNDEF) for param in function.params))
    for param in function.params:
        if param.type.kind != "int":
            continue
        for bounds in _ranges(param.type)[:3]:
            bounded = param._replace(attributes=Attributes(range=bounds))
            yield function._replace(params=tuple(bounded if each is param else each for each in function.params))
