"""A fold's conditions on constants have boundaries, and a vector constant need not be a whole splat."""

from collections.abc import Callable, Iterable, Iterator

from fuzz.generate.hazards.types import widened
from reference.ir import edit
from reference.ir.function import UNUSED_LANE, Function, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.values import POISON, UNDEF, Const, filled, splat

# The largest and smallest immediates of the back ends' instructions, and the first numbers past them.
_IMMEDIATE_EDGES = (15, 16, -16, -17, 127, 128, 255, 256, 2047, -2048, 4095, 4096, 65535, 2**31, 2**32 - 1)

_Lanes = tuple[int, ...]


def _changing_constants(
    function: Function, at: Instruction, change: Callable[[Const], Iterable[_Lanes]], kinds: tuple[str, ...] = ("int",)
) -> Iterator[Function]:
    for place, operand in enumerate(edit.live_operands(at)):
        if isinstance(operand, Const) and operand.type.kind in kinds:
            for lanes in change(operand):
                yield edit.replace(function, at, edit.with_operand(at, place, Const(operand.type, lanes)))


def _changing_vector_constants(
    function: Function, at: Instruction, change: Callable[[Const], Iterable[_Lanes]]
) -> Iterator[Function]:
    """A scalar function is given two lanes first."""
    if vector := widened(function, 2):
        place = list(function.instructions()).index(at)
        function, at = vector, list(vector.instructions())[place]
    return _changing_constants(
        function, at, lambda constant: change(constant) if len(constant.lanes) > 1 else (), ("int", "float")
    )


def _edges(bits: int) -> tuple[int, ...]:
    sign = 1 << (bits - 1)
    return 0, 1, -1, sign, sign - 1, bits - 1, bits


def off_by_one(function: Function, at: Instruction) -> Iterator[Function]:
    def change(constant: Const) -> Iterator[_Lanes]:
        for step in (1, -1):
            yield tuple(lane if lane < 0 else (lane + step) & constant.type.ones for lane in constant.lanes)

    return _changing_constants(function, at, change)


def related_constant(function: Function, at: Instruction) -> Iterator[Function]:
    """The negation, the complement, the double and the half, and the function's other constants."""
    others = list(dict.fromkeys(each.lanes[0] for each in function.constants() if each.defined))[:3]

    def change(constant: Const) -> Iterator[_Lanes]:
        number = max(constant.lanes[0], 0)
        for related in (-number, ~number, number * 2, number // 2, *others):
            yield splat(constant.type, related).lanes

    return _changing_constants(function, at, change)


def edge_constant(function: Function, at: Instruction) -> Iterator[Function]:
    return _changing_constants(
        function, at, lambda old: (splat(old.type, each).lanes for each in _edges(old.type.bits))
    )


def immediate_edge(function: Function, at: Instruction) -> Iterator[Function]:
    def change(constant: Const) -> Iterator[_Lanes]:
        for number in _IMMEDIATE_EDGES:
            if abs(number) <= constant.type.ones:
                yield splat(constant.type, number).lanes

    return _changing_constants(function, at, change)


def other_immediate(function: Function, at: Instruction) -> Iterator[Function]:
    """An intrinsic's index, offset or scale is at an end of its range."""
    lanes = max(each.type.count for each in (at.ref, *at.operands))
    for place in INTRINSICS[at.op].immediates if at.op in INTRINSICS else ():
        for number in (0, lanes // 2, lanes - 1, lanes, -1, -lanes, at.type.bits - 1, at.type.bits):
            yield edit.replace(function, at, edit.with_operand(at, place, splat(at.operands[place].type, number)))


def constant_argument(function: Function) -> Iterator[Function]:
    """An argument becomes a constant, in all its uses."""
    for param in function.params:
        if param.type.kind == "int":
            for number in (*_edges(param.type.bits)[:4], 3):
                yield edit.substitute(function, {param.name: splat(param.type, number)})


def poison_lane(function: Function, at: Instruction) -> Iterator[Function]:
    return _changing_vector_constants(function, at, lambda old: [(*old.lanes[:-1], POISON), (POISON, *old.lanes[1:])])


def poison_operand(function: Function, at: Instruction) -> Iterator[Function]:
    """Poison passes for any constant in a matcher, and for a value that is never poison in some analyses."""
    for place, operand in enumerate(at.operands):
        if operand.type.kind in ("int", "float"):
            yield edit.replace(function, at, edit.with_operand(at, place, filled(operand.type, POISON)))


def undef_lane(function: Function, at: Instruction) -> Iterator[Function]:
    return _changing_vector_constants(function, at, lambda old: [(*old.lanes[:-1], UNDEF)])


def different_lane(function: Function, at: Instruction) -> Iterator[Function]:
    def change(constant: Const) -> Iterator[_Lanes]:
        bits, last = constant.type.bits, max(constant.lanes[-1], 0)
        for number in (0, last + 1, -1, bits, 1 << (bits - 1)):
            yield (*constant.lanes[:-1], number & constant.type.ones)

    return _changing_vector_constants(function, at, change)


def other_mask_lane(function: Function, at: Instruction) -> Iterator[Function]:
    """One lane of a shuffle is unused, or comes from the next lane, or from the other operand."""
    if at.op != "shufflevector" or at.type.scalable:
        return
    mask, lanes = at.indices, at.operands[0].type.lanes
    for place in {0, len(mask) // 2, len(mask) - 1}:
        for index in (UNUSED_LANE, (mask[place] + 1) % (2 * lanes), (mask[place] + lanes) % (2 * lanes)):
            yield edit.replace(function, at, at._replace(indices=(*mask[:place], index, *mask[place + 1 :])))


def index_out_of_range(function: Function, at: Instruction) -> Iterator[Function]:
    if at.op in ("extractelement", "insertelement"):
        lanes, index = at.operands[0].type.lanes, at.operands[-1]
        for number in (lanes - 1, lanes):
            yield edit.replace(function, at, edit.with_operand(at, len(at.operands) - 1, splat(index.type, number)))
