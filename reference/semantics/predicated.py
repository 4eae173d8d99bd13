"""The `vp` intrinsics. A lane is enabled if its mask bit is set and it lies below the vector length."""

from collections.abc import Sequence

from reference.algebra.bits import Bits
from reference.ir.function import Instruction
from reference.ir.intrinsics import INTRINSICS, PREDICATED, immediate
from reference.ir.opcodes import OPCODES
from reference.ir.values import signed
from reference.semantics import floating
from reference.semantics.langref import LangRef
from reference.semantics.values import Value, choose
from reference.semantics.vectors import Rule, first_set_lane, lane_numbers, poisoned


def _count(call: Instruction) -> int:
    return max(operand.type.count for operand in call.operands)


def _below(length: Value, count: int) -> Bits:
    return lane_numbers(length.bits, count).ult(length.bits)


def enabled_lanes(call: Instruction, mask: Value, length: Value) -> Value:
    """It is poison where the mask is, below the length."""
    below = _below(length, _count(call))
    return Value(mask.bits & below, mask.poison & below)


def _only(enabled: Value, result: Value) -> Value:
    return poisoned(result, ~enabled.bits | enabled.poison)


def is_undefined(call: Instruction, operands: Sequence[Value]) -> Bits:
    """Whether a vector length is out of range."""
    lengths = operands[-2:] if call.op == "vp.splice" else operands[-1:]
    undefined = lengths[0].bits.algebra.truth(False)
    for length in lengths:
        undefined |= length.poison | ~length.bits.ult(_count(call) + 1)
    if call.op == "vp.splice":
        offset = signed(immediate(call, 2), 32)
        undefined |= lengths[0].bits.ult(offset + 1 if offset >= 0 else -offset)
    return undefined


def evaluate(call: Instruction, operands: Sequence[Value], langref: LangRef, plain: Rule) -> Value:
    """`plain` evaluates an instruction that has no mask."""
    if call.op in ("vp.select", "vp.merge"):
        return _select(call, operands, langref, plain)
    if call.op == "vp.splice":
        return _splice(call, operands)
    *given, mask, length = operands
    enabled, count = enabled_lanes(call, mask, length), _count(call)
    if call.op.startswith("vp.reduce."):
        return poisoned(_reduce(call, given, enabled.bits, langref), enabled.poison.any())
    if call.op == "vp.cttz.elts":
        zeros = Value(given[0].bits.like(0), mask.bits.algebra.truth(False))
        counted = poisoned(choose(enabled.bits, given[0], zeros), enabled.poison)
        return first_set_lane(call, counted, length.bits.resize(call.type.bits))
    if call.op == "vp.reverse":
        return _only(enabled, _gathered(given[0], count, length.bits - 1 - lane_numbers(length.bits, count)))
    instruction = call._replace(op=PREDICATED.get(call.op, "is.fpclass"), operands=call.operands[:-2])
    if call.op in PREDICATED and INTRINSICS[call.op].immediates:
        flags = (OPCODES[instruction.op].immediate_flag,) if immediate(call, 1) else ()
        instruction, given = instruction._replace(operands=call.operands[:1], flags=flags), given[:1]
    return _only(enabled, plain(instruction, given, langref))


def _select(call: Instruction, operands: Sequence[Value], langref: LangRef, plain: Rule) -> Value:
    condition, if_true, if_false, length = operands
    select = call._replace(op="select", operands=call.operands[:3])
    chosen = plain(select, [enabled_lanes(call, condition, length), if_true, if_false], langref)
    return chosen if call.op == "vp.merge" else poisoned(chosen, ~_below(length, _count(call)))


def _gathered(vector: Value, count: int, indices: Bits) -> Value:
    """Each lane of the result is the lane that its index names, or any if it names none."""
    result = vector.take([0])
    for lane in range(1, count):
        result = choose(indices.eq(lane), vector.take([lane]), result)
    return result


def _splice(call: Instruction, operands: Sequence[Value]) -> Value:
    first, second, offset, mask, first_length, length = operands
    count = _count(call)
    start = offset.bits.negative().choose(first_length.bits + offset.bits, offset.bits)
    indices = start + lane_numbers(start, count)
    from_first, from_second = _gathered(first, count, indices), _gathered(second, count, indices - first_length.bits)
    return _only(enabled_lanes(call, mask, length), choose(indices.ult(first_length.bits), from_first, from_second))


def _reduce(call: Instruction, operands: Sequence[Value], enabled: Bits, langref: LangRef) -> Value:
    op = PREDICATED[call.op]
    if call.type.kind == "float":
        return floating.reduce_in_order(call._replace(op=op, operands=call.operands[:2]), operands, langref, enabled)
    start, vector = operands
    total = start.bits
    for lane in range(_count(call)):
        total = enabled.take([lane]).choose(OPCODES[op].rule(total, vector.bits.take([lane])), total)
    return Value(total, start.poison | (vector.poison & enabled).any())
