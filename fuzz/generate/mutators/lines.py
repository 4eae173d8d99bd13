"""The mutators that change one instruction of integer code, and need to see nothing else."""

from collections.abc import Callable, Iterable, Iterator

from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.ir import edit
from reference.ir.function import UNUSED_LANE, Attributes, Instruction, Range
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import OPCODES
from reference.ir.types import Type
from reference.ir.values import POISON, UNDEF, Const, filled, splat

NOUNDEF = Attributes(words=("noundef",))
BINARY = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "srem", "umin", "smax")
_FLOAT_BINARY = ("fadd", "fsub", "fmul", "fdiv", "frem", "copysign", "minnum", "maximum")
_PREDICATES = {"icmp": tuple(INTEGER_PREDICATES), "fcmp": FLOAT_PREDICATES}
# The largest and smallest immediates of the back ends' instructions, and the first numbers past them.
_IMMEDIATE_EDGES = (15, 16, -16, -17, 127, 128, 255, 256, 2047, -2048, 4095, 4096, 65535, 2**31, 2**32 - 1)

Lanes = tuple[int, ...]


def poison_flags(at: Instruction) -> tuple[str, ...]:
    opcode = OPCODES.get(at.op)
    return tuple(opcode.flags) if opcode and opcode.domain == "int" else ()


def with_flags(at: Instruction, wanted: Iterable[str]) -> Instruction:
    """Those of the flags that the opcode has, in the order in which they are printed."""
    flags = set(wanted)
    return at._replace(flags=tuple(flag for flag in OPCODES[at.op].flags if flag in flags))


def ranges(type_: Type) -> list[Range]:
    """Not zero, not negative, negative, around zero, and the values that a count of bits can have."""
    sign = 1 << (type_.bits - 1)
    bounds = ((1, 0), (0, sign), (sign, 0), (-4, 2), (0, type_.bits), (1, type_.bits + 1))
    wrapped = ((low & type_.ones, high & type_.ones) for low, high in bounds)
    return [(low, high) for low, high in dict.fromkeys(wrapped) if low != high]


def edges(bits: int) -> tuple[int, ...]:
    sign = 1 << (bits - 1)
    return 0, 1, -1, sign, sign - 1, bits - 1, bits, 2, -2, sign + 1, sign - 3


def toggle_flag(at: Instruction) -> Iterator[Instruction]:
    """A fold must drop the poison flags of an instruction whose operands or meaning it changes."""
    return (with_flags(at, {*at.flags} ^ {flag}) for flag in poison_flags(at))


def call_attribute(at: Instruction) -> Iterator[Instruction]:
    if at.op in OPCODES and OPCODES[at.op].intrinsic and at.type.kind == "int":
        yield at._replace(attributes=NOUNDEF)
        yield at._replace(operand_attributes=(NOUNDEF,) * len(at.operands))
        yield from (at._replace(attributes=Attributes(range=bounds)) for bounds in ranges(at.type))


def range_metadata(at: Instruction) -> Iterator[Instruction]:
    if (at.op == "load" or (at.op in OPCODES and OPCODES[at.op].intrinsic)) and at.type.kind == "int":
        for bounds in ranges(at.type):
            yield at._replace(attributes=at.attributes._replace(range_metadata=(bounds,)))


def swap_operands(at: Instruction) -> Iterator[Instruction]:
    if at.op == "select":
        condition, if_true, if_false = at.operands
        yield at._replace(operands=(condition, if_false, if_true))
    elif len(at.operands) > 1 and at.operands[0].type == at.operands[1].type:
        yield edit.swapped(at)


def logical_select(at: Instruction) -> Iterator[Instruction]:
    """Unlike `and` and `or`, a `select` hides the poison of the operand that it does not need."""
    if at.op in ("and", "or") and at.type.bits == 1:
        for first, second in (at.operands, at.operands[::-1]):
            arms = (second, splat(at.type, 0)) if at.op == "and" else (splat(at.type, 1), second)
            yield Instruction(at.name, "select", at.type, (first, *arms))


def with_opcode(at: Instruction, op: str) -> Instruction:
    return with_flags(edit.with_op(at, op, ()), at.flags)


def other_binary_opcodes(at: Instruction) -> tuple[str, ...]:
    if at.op not in OPCODES or not OPCODES[at.op].siblings or len(at.operands) != 2:
        return ()
    return _FLOAT_BINARY if at.type.kind == "float" else BINARY


def sibling_opcode(at: Instruction) -> Iterator[Instruction]:
    """A fold's matcher often takes more than the one opcode that was tested."""
    return (with_opcode(at, op) for op in (OPCODES[at.op].siblings if at.op in OPCODES else ()))


def unrelated_opcode(at: Instruction) -> Iterator[Instruction]:
    """A fold for any binary operator may forget those that do not commute, or that can be undefined."""
    return (with_opcode(at, op) for op in other_binary_opcodes(at) if op not in OPCODES[at.op].siblings)


def other_predicate(at: Instruction) -> Iterator[Instruction]:
    return (at._replace(predicate=predicate) for predicate in _PREDICATES.get(at.op.removeprefix("vp."), ()))


def changing_constants(
    at: Instruction, change: Callable[[Const], Iterable[Lanes]], *kinds: str
) -> Iterator[Instruction]:
    """Each constant operand of one of the kinds takes, in turn, the lanes that `change` gives for it."""
    for place, operand in enumerate(edit.live_operands(at)):
        if isinstance(operand, Const) and operand.type.kind in kinds:
            yield from (edit.with_operand(at, place, Const(operand.type, lanes)) for lanes in change(operand))


def _other_splats(at: Instruction, numbers: Callable[[Const], Iterable[int]]) -> Iterator[Instruction]:
    return changing_constants(at, lambda old: (splat(old.type, number).lanes for number in numbers(old)), "int")


def _other_lanes(at: Instruction, change: Callable[[Const], Iterable[Lanes]]) -> Iterator[Instruction]:
    return changing_constants(at, lambda old: change(old) if len(old.lanes) > 1 else (), "int", "float")


def off_by_one(at: Instruction) -> Iterator[Instruction]:
    def change(old: Const) -> Iterator[Lanes]:
        return (tuple(lane if lane < 0 else (lane + step) & old.type.ones for lane in old.lanes) for step in (1, -1))

    return changing_constants(at, change, "int")


def edge_constant(at: Instruction) -> Iterator[Instruction]:
    return _other_splats(at, lambda old: edges(old.type.bits))


def related_constant(at: Instruction) -> Iterator[Instruction]:
    """The negation, the complement, the double, the half, and the same with the other sign bit."""

    def related(old: Const) -> tuple[int, ...]:
        number = max(old.lanes[0], 0)
        return -number, ~number, number * 2, number // 2, number ^ 1 << (old.type.bits - 1)

    return _other_splats(at, related)


def immediate_edge(at: Instruction) -> Iterator[Instruction]:
    return _other_splats(at, lambda old: (number for number in _IMMEDIATE_EDGES if abs(number) <= old.type.ones))


def other_immediate(at: Instruction) -> Iterator[Instruction]:
    """An intrinsic's index, offset or scale is at an end of its range."""
    lanes = max(each.type.count for each in (at.ref, *at.operands))
    for place in INTRINSICS[at.op].immediates if at.op in INTRINSICS else ():
        for number in (0, lanes // 2, lanes - 1, lanes, -1, -lanes, at.type.bits - 1, at.type.bits):
            yield edit.with_operand(at, place, splat(at.operands[place].type, number))


def poison_lane(at: Instruction) -> Iterator[Instruction]:
    """A vector constant need not be a whole splat."""
    return _other_lanes(at, lambda old: [(*old.lanes[:-1], POISON), (POISON, *old.lanes[1:])])


def undef_lane(at: Instruction) -> Iterator[Instruction]:
    return _other_lanes(at, lambda old: [(*old.lanes[:-1], UNDEF)])


def different_lane(at: Instruction) -> Iterator[Instruction]:
    def change(old: Const) -> Iterator[Lanes]:
        bits, last = old.type.bits, max(old.lanes[-1], 0)
        return ((*old.lanes[:-1], number & old.type.ones) for number in (0, last + 1, -1, bits, 1 << (bits - 1)))

    return _other_lanes(at, change)


def poison_operand(at: Instruction) -> Iterator[Instruction]:
    """Poison passes for any constant in a matcher, and for a value that is never poison in some analyses."""
    return changing_constants(at, lambda old: [filled(old.type, POISON).lanes], "int", "float")


def other_mask_lane(at: Instruction) -> Iterator[Instruction]:
    """One lane of a shuffle is unused, or comes from the next lane, or from the other operand."""
    if at.op == "shufflevector" and not at.type.scalable:
        mask, lanes = at.indices, at.operands[0].type.lanes
        for place in sorted({0, len(mask) // 2, len(mask) - 1}):
            for index in (UNUSED_LANE, (mask[place] + 1) % (2 * lanes), (mask[place] + lanes) % (2 * lanes)):
                yield at._replace(indices=(*mask[:place], index, *mask[place + 1 :]))


def other_index(at: Instruction) -> Iterator[Instruction]:
    """The first lane, the last one, and the one past it."""
    if at.op in ("extractelement", "insertelement"):
        lanes, index = at.operands[0].type.lanes, at.operands[-1]
        for number in (0, lanes - 1, lanes):
            yield edit.with_operand(at, len(at.operands) - 1, splat(index.type, number))
