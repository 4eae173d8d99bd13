"""The single edits of LLVM's output that are tried as repairs, with the likeliest fixes of a fold first."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.ir.edit import fresh_name, replace, replace_lanes, swapped, with_op, with_operand, without_flag
from reference.ir.function import UNUSED_LANE, Attributes, Function, Instruction
from reference.ir.opcodes import OPCODES
from reference.ir.types import VOID
from reference.ir.values import POISON, UNDEF, Const, Ref
from reference.syntax.constants import format_lane

_SIBLINGS = (
    ("zext", "sext"),
    ("lshr", "ashr", "shl"),
    ("udiv", "sdiv"),
    ("urem", "srem"),
    ("add", "sub"),
    ("and", "or", "xor"),
    ("smin", "smax", "umin", "umax"),
    ("fshl", "fshr"),
    ("fadd", "fsub"),
    ("uitofp", "sitofp"),
    ("fptoui", "fptosi"),
    ("minnum", "maxnum", "minimum", "maximum"),
)
_PREDICATES = {"icmp": tuple(INTEGER_PREDICATES), "fcmp": FLOAT_PREDICATES}
_ABI_WORDS = ("zeroext", "signext")
_LANES_TO_TRY_ALONE = 4


class Change(StrEnum):
    DROP_FLAG = "drop a flag"
    DROP_ATTRIBUTE = "drop an attribute"
    DEFINE_LANES = "define poison or undef lanes"
    FREEZE = "freeze an operand"
    SWAP = "swap operands"
    OPCODE = "change an opcode or a predicate"
    CONSTANT = "change a constant"


class Edit(NamedTuple):
    """`advice` is a phrase such as "dropping `nsw` from `%v0 = add`"."""

    change: Change
    advice: str
    function: Function


def edits(output: Function, source: Function) -> Iterator[Edit]:
    yield from _dropped_signature_attributes(output)
    for kind in (_dropped_flags, _dropped_attributes, _defined_lanes, _frozen_operands, _other_operations):
        for each in output.instructions():
            yield from kind(output, each)
    # A constant that is used twice has to get the same number in both places.
    advice = "putting 0 in place of each `undef`"
    yield Edit(Change.DEFINE_LANES, advice, replace_lanes(output, UNDEF, 0))
    for each in output.instructions():
        yield from _other_constants(output, each, source)


def _named(each: Instruction) -> str:
    return f"`%{each.name} = {each.op}`" if each.name else f"the `{each.op}`"


def _dropped_flags(output: Function, each: Instruction) -> Iterator[Edit]:
    for flag in each.flags:
        if each.op in OPCODES and flag == OPCODES[each.op].immediate_flag:
            advice = f"passing `i1 false` to {_named(each)}"
        else:
            advice = f"dropping `{flag}` from {_named(each)}"
        yield Edit(Change.DROP_FLAG, advice, replace(output, each, without_flag(each, flag)))
    if len(each.flags) > 1:
        advice = f"dropping `{' '.join(each.flags)}` from {_named(each)}"
        yield Edit(Change.DROP_FLAG, advice, replace(output, each, each._replace(flags=())))


def _weaker(attributes: Attributes) -> Iterator[tuple[str, Attributes]]:
    for word in attributes.words:
        if word not in _ABI_WORDS:
            yield word, attributes._replace(words=tuple(other for other in attributes.words if other != word))
    if attributes.range:
        yield "range", attributes._replace(range=None)
    if attributes.range_metadata:
        yield "!range", attributes._replace(range_metadata=())
    if attributes.nofpclass:
        yield "nofpclass", attributes._replace(nofpclass=0)
    if attributes.dereferenceable:
        yield "dereferenceable", attributes._replace(dereferenceable=0)


def _dropped_signature_attributes(output: Function) -> Iterator[Edit]:
    for word, weaker in _weaker(output.result_attributes):
        advice = f"dropping `{word}` from the function's result"
        yield Edit(Change.DROP_ATTRIBUTE, advice, output._replace(result_attributes=weaker))
    for param in output.params:
        for word, weaker in _weaker(param.attributes):
            params = tuple(each._replace(attributes=weaker) if each is param else each for each in output.params)
            yield Edit(Change.DROP_ATTRIBUTE, f"dropping `{word}` from `%{param.name}`", output._replace(params=params))


def _dropped_attributes(output: Function, each: Instruction) -> Iterator[Edit]:
    for word, weaker in _weaker(each.attributes):
        changed = replace(output, each, each._replace(attributes=weaker))
        yield Edit(Change.DROP_ATTRIBUTE, f"dropping `{word}` from {_named(each)}", changed)
    for position, attributes in enumerate(each.operand_attributes):
        for word, weaker in _weaker(attributes):
            listed = (*each.operand_attributes[:position], weaker, *each.operand_attributes[position + 1 :])
            changed = replace(output, each, each._replace(operand_attributes=listed))
            yield Edit(Change.DROP_ATTRIBUTE, f"dropping `{word}` from operand {position} of {_named(each)}", changed)


def _defined_lanes(output: Function, each: Instruction) -> Iterator[Edit]:
    """This is what freezing a constant comes to, but for the choice of the number."""
    if UNUSED_LANE in each.indices:
        indices = tuple(max(index, 0) for index in each.indices)
        changed = replace(output, each, each._replace(indices=indices))
        yield Edit(Change.DEFINE_LANES, f"putting 0 in the unused lanes of the mask of {_named(each)}", changed)
    for position, operand in enumerate(each.operands):
        if not isinstance(operand, Const) or operand.defined:
            continue
        old = "poison" if POISON in operand.lanes else "undef"
        for number in dict.fromkeys((0, 1, operand.type.ones, UNDEF)):
            lanes = tuple(number if lane < 0 else lane for lane in operand.lanes)
            new = format_lane(number, operand.type)
            changed = replace(output, each, with_operand(each, position, Const(operand.type, lanes)))
            advice = f"putting `{new}` in place of `{old}` in operand {position} of {_named(each)}"
            yield Edit(Change.DEFINE_LANES, advice, changed)


def _frozen_operands(output: Function, each: Instruction) -> Iterator[Edit]:
    if each.op in ("phi", "freeze"):
        return
    for operand in dict.fromkeys(each.operands):
        if isinstance(operand, Ref) and operand.type != VOID:
            frozen = Instruction(fresh_name(output, f"{operand.name}.fr"), "freeze", operand.type, (operand,))
            user = each._replace(operands=tuple(frozen.ref if other == operand else other for other in each.operands))
            advice = f"freezing `%{operand.name}` where {_named(each)} uses it"
            yield Edit(Change.FREEZE, advice, replace(output, each, frozen, user))


def _other_operations(output: Function, each: Instruction) -> Iterator[Edit]:
    opcode = OPCODES.get(each.op)
    if opcode and opcode.arity > 1 and not opcode.commutative:
        yield Edit(Change.SWAP, f"swapping the operands of {_named(each)}", replace(output, each, swapped(each)))
    for op in (op for family in _SIBLINGS if each.op in family for op in family if op != each.op):
        changed = replace(output, each, with_op(each, op, ()))
        yield Edit(Change.OPCODE, f"using `{op}` for {_named(each)}", changed)
    for predicate in _PREDICATES.get(each.op, ()):
        changed = replace(output, each, each._replace(predicate=predicate))
        yield Edit(Change.OPCODE, f"using the predicate `{predicate}` in {_named(each)}", changed)


def _other_constants(output: Function, each: Instruction, source: Function) -> Iterator[Edit]:
    """A number is tried as its neighbours, its negation, all ones, and each number of the source."""
    # To return another constant would only repeat the expected value.
    if each.op == "ret":
        return
    own = sorted({lane for constant in source.constants() for lane in constant.lanes if lane >= 0})
    for position, operand in enumerate(each.operands):
        if not isinstance(operand, Const) or operand.type.kind not in ("int", "float"):
            continue
        type_ = operand.type
        for place, old, chosen in _lane_groups(operand):
            negated = old ^ type_.format.sign_bit if type_.kind == "float" else -old
            for new in dict.fromkeys(number & type_.ones for number in (old + 1, old - 1, negated, -1, 0, *own)):
                lanes = tuple(new if index in chosen else lane for index, lane in enumerate(operand.lanes))
                changed = replace(output, each, with_operand(each, position, Const(type_, lanes)))
                numbers = f"`{format_lane(new, type_)}` in place of `{format_lane(old, type_)}`"
                advice = f"putting {numbers} in {place}operand {position} of {_named(each)}"
                yield Edit(Change.CONSTANT, advice, changed)


def _lane_groups(constant: Const) -> Iterator[tuple[str, int, list[int]]]:
    """The lanes that hold each number, together and then alone, with the words that name them."""
    for number in (lane for lane in dict.fromkeys(constant.lanes) if lane >= 0):
        lanes = [index for index, lane in enumerate(constant.lanes) if lane == number]
        yield "", number, lanes
        if 1 < len(lanes) <= _LANES_TO_TRY_ALONE:
            yield from ((f"lane {lane} of ", number, [lane]) for lane in lanes)
