"""The same code over other types."""

from collections.abc import Callable, Sequence

from reference.ir.edit import expand
from reference.ir.function import PLAIN, Attributes, Function, Instruction, Param
from reference.ir.intrinsics import with_scaled_index
from reference.ir.opcodes import OPCODES, Shape
from reference.ir.types import VOID, Type, unpadded
from reference.ir.values import POISON, Const, Operand, Ref, filled, signed

_LANEWISE = {"select", "freeze", "extractvalue", "ret", *(op for op in OPCODES if OPCODES[op].form is not Shape.REDUCE)}


def retype(
    function: Function,
    new_type: Callable[[Type], Type],
    new_constant: Callable[[Const, Type], Const],
    new_mask: Callable[[Instruction, Type], Sequence[int]] | None = None,
) -> Function:
    """The function over other types. Whether it is still well typed is the caller's concern."""

    def operand(old: Operand) -> Operand:
        type_ = new_type(old.type)
        if type_ == old.type:
            return old
        return Ref(type_, old.name) if isinstance(old, Ref) else new_constant(old, type_)

    def instruction(old: Instruction) -> tuple[Instruction]:
        type_, element = new_type(old.type), unpadded(old.element)
        new = Instruction(old.name, old.op, type_, tuple(map(operand, old.operands)), *old[4:])
        if element != VOID:
            new = new._replace(element=element if element.kind == "bytes" else unpadded(new_type(element)))
        if old.op == "shufflevector" and new_mask:
            new = new._replace(indices=tuple(new_mask(old, type_)))
        return (new,)

    return expand(function, instruction)._replace(
        params=tuple(Param(new_type(param.type), param.name, param.attributes) for param in function.params),
        result=new_type(function.result),
    )


def at_vscale(function: Function, vscale: int) -> Function:
    """The function over fixed vectors that means the same at this `vscale`. With 0 it stays as it is."""
    if not vscale:
        return function

    def fix(type_: Type) -> Type:
        return type_._replace(lanes=type_.lanes * vscale, scalable=False) if type_.scalable else type_

    def read_vscale(old: Instruction) -> tuple[Instruction]:
        if old.op != "vscale":
            return (old,)
        fits = vscale <= old.type.ones
        return (old._replace(op="bitcast", operands=(filled(old.type, vscale if fits else POISON),)),)

    fixed = retype(
        expand(function, lambda each: (with_scaled_index(each, vscale),)),
        fix,
        lambda constant, type_: filled(type_, constant.lanes[0]),
        lambda shuffle, type_: shuffle.indices * (type_.lanes // len(shuffle.indices)),
    )
    return expand(fixed, read_vscale)


def with_lanes(function: Function, lanes: int) -> Function:
    """Gives every type this many lanes. The function's constants must all be splats."""
    return retype(
        function,
        lambda type_: type_ if type_ == VOID else type_.with_lanes(lanes),
        lambda constant, type_: filled(type_, constant.lanes[0]),
    )


def one_lane(function: Function) -> Function | None:
    """The scalar function that each lane computes, where all lanes do the same and none sees another."""
    counts = {type_.lanes for type_ in function.types() if type_ != VOID}
    apart = all(each.op in _LANEWISE for each in function.instructions())
    if len(counts) != 1 or counts == {0} or not apart or any(each.splat is None for each in function.constants()):
        return None
    return with_lanes(function, 0)


def _rescaled(lane: int, old: int, new: int) -> int:
    """The number that plays the same part at another width: the sign bit stays the sign bit."""
    if lane < 0 or old == new:
        return lane
    old_sign, new_sign = 1 << (old - 1), 1 << (new - 1)
    parts = {old // 2: new // 2, old - 1: new - 1, old: new, old + 1: new + 1}
    parts |= {old_sign + step: new_sign + step for step in (-1, 0, 1)} | {0: 0, 1: 1, 2 * old_sign - 1: -1}
    return parts.get(lane, signed(lane, old)) % (2 * new_sign)


def refitted(constant: Const, type_: Type, start: int = 0) -> Const:
    """As much of a constant as another type holds. A shorter vector keeps lane `start`."""
    lanes, count = constant.lanes, 1 if type_.scalable else type_.count
    first = start // count * count if count < len(lanes) else 0
    kept = (lanes[(first + lane) % len(lanes)] for lane in range(count))
    return Const(type_, tuple(_rescaled(lane, constant.type.bits, type_.bits) for lane in kept))


def without_ranges(function: Function) -> Function:
    def bare(attributes: Attributes) -> Attributes:
        return attributes if attributes is PLAIN else attributes._replace(range=None, range_metadata=())

    def rewrite(old: Instruction) -> tuple[Instruction]:
        if old.attributes is PLAIN and not old.operand_attributes:
            return (old,)
        return (
            old._replace(attributes=bare(old.attributes), operand_attributes=tuple(map(bare, old.operand_attributes))),
        )

    return expand(function, rewrite)._replace(
        params=tuple(param._replace(attributes=bare(param.attributes)) for param in function.params),
        result_attributes=bare(function.result_attributes),
    )
