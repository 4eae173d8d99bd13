"""The order that reduction descends. It is also what makes two sightings of one fault end alike."""

from reference.ir.edit import live_operands
from reference.ir.function import Function
from reference.ir.opcodes import OPCODES
from reference.ir.types import Type
from reference.ir.validate import has_narrow_index
from reference.ir.values import POISON, UNDEF, Const, Ref

_OPS = {op: rank for rank, op in enumerate(("ret", "br", *OPCODES))}
PREDICATES = ("eq", "ne", "ult", "slt", "ugt", "sgt", "ule", "sle", "uge", "sge")
_USUAL_BITS = (1, 8, 16, 32, 64)


def has_undef(function: Function) -> bool:
    operands = (operand for each in function.instructions() for operand in live_operands(each))
    return any(isinstance(operand, Const) and UNDEF in operand.lanes for operand in operands)


def type_weight(type_: Type) -> int:
    """Scalars before vectors, and whatever a machine has before what it does not."""
    odd_lanes = type_.lanes == 1 or type_.count.bit_count() > 1
    return (
        20_000 * type_.scalable
        + 5_000 * bool(type_.lanes)
        + 2_000 * (type_.bits not in _USUAL_BITS)
        + 1_000 * odd_lanes
        + type_.total_bits
        + type_.count
    )


def _constant_weight(constant: Const) -> int:
    def lane_weight(lane: int) -> int:
        return 3 if lane < 0 else min(2 * lane.bit_length(), 2 * (constant.type.ones - lane).bit_length() + 3)

    lanes = set(constant.lanes)
    return 200 * (len(lanes) - 1) + 100 * (POISON in lanes) + sum(map(lane_weight, constant.lanes))


def weight(function: Function) -> tuple[int, ...]:
    """An argument weighs less than a constant or a second use, so what is left of those is needed."""
    body = list(function.instructions())
    operands = [operand for each in body for operand in live_operands(each)]
    names = [operand.name for operand in operands if isinstance(operand, Ref)]
    promises = [function.result_attributes, *(param.attributes for param in function.params)]
    promises += [each.attributes._replace(align=0) for each in body]
    constants = [operand for operand in operands if isinstance(operand, Const)]
    return (
        has_undef(function),
        has_narrow_index(function),
        function.size,
        sum(len(each.flags) + len(each.operand_attributes) for each in body)
        + sum(bool(part) for promise in promises for part in promise)
        + len(function.attributes),
        sum(type_weight(each.type) for each in body) + sum(type_weight(operand.type) for operand in operands),
        sum(_OPS.get(each.op, len(_OPS)) for each in body),
        len(constants) + len(names) - len(set(names)),
        sum(PREDICATES.index(each.predicate) for each in body if each.op == "icmp"),
        sum(map(_constant_weight, constants)),
        sum(2 if index < 0 else int(index != lane) for each in body for lane, index in enumerate(each.indices)),
    )
