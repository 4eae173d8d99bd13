"""The order that reduction descends. It is also what makes two sightings of one fault end as the same function."""

from typing import NamedTuple

from reference.ir.control_flow import has_loop
from reference.ir.edit import live_operands
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import OPCODES
from reference.ir.types import I64
from reference.ir.validate import has_narrow_index
from reference.ir.values import POISON, UNDEF, Const, Ref
from triage.oddness import oddness, type_weight
from triage.reduce import floats

_OP_RANKS = {op: rank for rank, op in enumerate(("ret", "br", *OPCODES))}
# From the plainest on. A predicate that is not here weighs more than all that are.
PREDICATES = {
    "icmp": ("eq", "ne", "ult", "slt", "ugt", "sgt", "ule", "sle", "uge", "sge"),
    "fcmp": ("oeq", "une", "olt", "ogt"),
}


class Weight(NamedTuple):
    """Weights compare field by field, so each field matters more than all that follow it."""

    has_undef: bool
    has_narrow_index: bool
    # A loop that counts in a few bits is shorter, but nobody would know it for the loop that it was.
    has_tiny_counter: bool
    # A smaller case on odd types would hide that ordinary code fails.
    oddness: int
    instructions: int
    flags_and_attributes: int
    types: int
    opcodes: int
    # An argument weighs less than a constant or a second use, so the fault needs those that are left.
    constants_and_second_uses: int
    predicates: int
    constant_values: int
    indices: int
    parameters: int


def has_undef(function: Function) -> bool:
    operands = (operand for each in function.instructions() for operand in live_operands(each))
    return any(isinstance(operand, Const) and UNDEF in operand.lanes for operand in operands)


def weight(function: Function) -> Weight:
    body = list(function.instructions())
    operands = [operand for each in body for operand in live_operands(each)]
    names = [operand.name for operand in operands if isinstance(operand, Ref)]
    constants = [operand for operand in operands if isinstance(operand, Const)]
    return Weight(
        has_undef=has_undef(function),
        has_narrow_index=has_narrow_index(function),
        has_tiny_counter=_has_tiny_counter(function, body),
        oddness=oddness(function),
        instructions=function.size,
        flags_and_attributes=_count_flags_and_attributes(function, body),
        types=sum(map(_types_weight, body)),
        opcodes=sum(_OP_RANKS.get(each.op, len(_OP_RANKS)) for each in body),
        constants_and_second_uses=len(constants) + len(names) - len(set(names)),
        predicates=sum(_rank(each.predicate, PREDICATES[each.op]) for each in body if each.op in PREDICATES),
        constant_values=sum(map(_constant_weight, constants)),
        indices=sum(_index_weight(lane, index) for each in body for lane, index in enumerate(each.indices)),
        parameters=len(function.params),
    )


def _has_tiny_counter(function: Function, body: list[Instruction]) -> bool:
    tiny = {each.ref for each in body if each.op == "phi" and each.type.bits < 8}
    steps = (each for each in body if each.op in ("add", "sub"))
    return bool(tiny) and any(not tiny.isdisjoint(each.operands) for each in steps) and has_loop(function)


def _types_weight(instruction: Instruction) -> int:
    """A constant index of an address reads best as the `i64` that compilers write."""
    operands = live_operands(instruction)
    weights = [type_weight(each.type) for each in (instruction, *operands)]
    if instruction.op == "getelementptr" and isinstance(operands[-1], Const):
        weights[-1] = int(operands[-1].type != I64)
    return sum(weights)


def _rank(item: object, plainest_first: tuple[object, ...]) -> int:
    return plainest_first.index(item) if item in plainest_first else len(plainest_first)


def _count_flags_and_attributes(function: Function, body: list[Instruction]) -> int:
    attribute_sets = [function.result_attributes, *(param.attributes for param in function.params)]
    # Every load and store has an alignment, so that does not count.
    attribute_sets += [each.attributes._replace(align=0) for each in body]
    on_values = sum(bool(attribute) for attributes in attribute_sets for attribute in attributes)
    on_instructions = sum(len(each.flags) + len(each.operand_attributes) for each in body)
    return on_values + on_instructions + len(function.attributes)


def _constant_weight(constant: Const) -> int:
    """A splat weighs less than lanes that differ, and a number weighs less the nearer it is to 0 or to -1."""

    def lane_weight(lane: int) -> int:
        if lane in (POISON, UNDEF):
            return 3
        if constant.type.kind == "float":
            return _rank(lane, floats.plain_lanes(constant.type))
        as_positive = 2 * lane.bit_length()
        as_negative = 2 * (constant.type.ones - lane).bit_length() + 3
        return min(as_positive, as_negative)

    distinct = set(constant.lanes)
    for_poison = 100 if POISON in distinct else 0
    return 200 * (len(distinct) - 1) + for_poison + sum(map(lane_weight, constant.lanes))


def _index_weight(lane: int, index: int) -> int:
    """In a shuffle mask, a lane that stays in its place is the lightest, and an unused one the heaviest."""
    if index < 0:
        return 2
    return 0 if index == lane else 1
