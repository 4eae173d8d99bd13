"""The generic intrinsics that move, count or sum lanes, and those for fixed point."""

from collections.abc import Callable, Sequence

from reference.algebra import fixed_point, formulas
from reference.algebra.bits import Algebra, Bits, Freedom
from reference.ir.function import Instruction
from reference.ir.intrinsics import INTRINSICS, immediate
from reference.ir.types import Type
from reference.ir.values import signed
from reference.semantics.langref import LangRef
from reference.semantics.values import Value, choose, join

Rule = Callable[[Instruction, Sequence[Value], LangRef], Value]


def poisoned(value: Value, where: Bits) -> Value:
    return Value(value.bits, value.poison | where)


def _all_poison(value: Value) -> Value:
    return poisoned(value.take([0]), value.bits.algebra.truth(True))


def lane_numbers(like: Bits, count: int) -> Bits:
    return like.algebra.constant(like.width, [lane & like.ones for lane in range(count)])


def step_vector(algebra: Algebra, type_: Type, langref: LangRef) -> Value:
    poison = algebra.truth(False)
    if langref.overflowing_step_is_poison and type_.count > type_.ones + 1:
        poison = algebra.constant(1, [int(lane > type_.ones) for lane in range(type_.count)])
    return Value(lane_numbers(algebra.constant(type_.bits, (0,)), type_.count), poison)


def _insert(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    count, size, start = call.type.count, call.operands[1].type.count, immediate(call, 2)
    if start + size > count:
        return _all_poison(operands[0])
    both = join([(operands[0], count), (operands[1], size)])
    return both.take([count + lane - start if start <= lane < start + size else lane for lane in range(count)])


def _extract(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    start = immediate(call, 1)
    if start + call.type.count > call.operands[0].type.count:
        return _all_poison(operands[0])
    return operands[0].take(range(start, start + call.type.count))


def _reverse(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    return operands[0].take(range(call.type.count)[::-1])


def _splice(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    count, offset = call.type.count, signed(immediate(call, 2), 32)
    start = count - offset if call.op == "vector.splice.right" else offset % count
    return join([(each, count) for each in operands[:2]]).take(range(start, start + count))


def _interleave(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    factor, count = len(operands), call.operands[0].type.count
    joined = join([(each, count) for each in operands])
    return joined.take([part * count + lane for lane in range(count) for part in range(factor)])


def _compress(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    vector, mask, result = operands
    count = call.type.count
    kept = mask.bits.algebra.constant(count.bit_length() + 1, (0,))
    places = lane_numbers(kept, count)
    for lane in range(count):
        selected = mask.bits.take([lane])
        result = choose(selected & places.eq(kept), vector.take([lane]), result)
        kept += selected.resize(kept.width)
    return poisoned(result, mask.poison.any())


def _extract_last_active(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    vector, mask, result = operands
    for lane in range(call.operands[0].type.count):
        result = choose(mask.bits.take([lane]), vector.take([lane]), result)
    return poisoned(result, mask.poison.any())


def _active_lane_mask(call: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    base, limit = operands
    wide = base.bits.resize(max(base.bits.width, call.type.count.bit_length()) + 1)
    poison = base.poison | limit.poison
    if langref.empty_lane_mask_is_poison:
        poison |= limit.bits.eq(0)
    return Value((wide + lane_numbers(wide, call.type.count)).ult(limit.bits.resize(wide.width)), poison)


def first_set_lane(call: Instruction, vector: Value, otherwise: Bits) -> Value:
    """The number of the first lane that is not zero. A poison lane spoils it, even one beyond that."""
    count, is_set = call.operands[0].type.count, vector.bits.ne(0)
    first = otherwise
    for lane in reversed(range(count)):
        first = is_set.take([lane]).choose(first.like(lane), first)
    return Value(first, vector.poison.any() | (~is_set.any() & immediate(call, 1)))


def _cttz_elts(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    count = call.operands[0].type.count & call.type.ones
    return first_set_lane(call, operands[0], operands[0].bits.algebra.constant(call.type.bits, (count,)))


def _partial_sum(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    """Only the sum of the result's lanes is promised, so any amount may move from the first lane to each other."""
    total, vector = operands[0].bits, operands[1].bits
    count, algebra = call.type.count, vector.algebra
    for start in range(0, call.operands[1].type.count, count):
        total += vector.take(range(start, start + count))
    moved = [algebra.choice(Freedom.ANY_VALUE, total.width, 1) for _lane in range(1, count)]
    balance = total.like(0)
    for amount in moved:
        balance -= amount
    return Value(total + algebra.join([balance, *moved]), operands[0].poison.any() | operands[1].poison.any())


def _clmul(_call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    a, b = operands
    return Value(formulas.clmul(a.bits, b.bits), a.poison | b.poison)


def _exact(call: Instruction, operands: Sequence[Value]) -> fixed_point.Exact:
    formula = fixed_point.product if "mul" in call.op else fixed_point.quotient
    return formula(operands[0].bits, operands[1].bits, immediate(call, 2), signed=call.op.startswith("s"))


def _fixed_point(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    width = call.type.bits
    down, up = (
        fixed_point.clamped(x, width, signed=call.op.startswith("s")).resize(width) for x in _exact(call, operands)
    )
    rounds_up = down.algebra.choice(Freedom.ROUNDING, 1, call.type.count)
    return Value(rounds_up.choose(up, down), operands[0].poison | operands[1].poison)


def is_undefined(call: Instruction, operands: Sequence[Value], *, in_target: bool) -> Bits:
    """The LangRef is silent on a poison operand of fixed point, which could stand for one that overflows.

    So a source that has one promises nothing, and a target that has one is not blamed for it.
    """
    too_narrow = call.op.endswith("cttz.elts") and call.operands[0].type.count > call.type.ones
    undefined = operands[0].bits.algebra.truth(too_narrow)
    if "div.fix" in call.op:
        undefined |= operands[1].poison | operands[1].bits.eq(0)
    if call.op.endswith(".fix"):
        for result in _exact(call, operands):
            overflows = fixed_point.clamped(result, call.type.bits, signed=call.op.startswith("s")).ne(result)
            poison = operands[0].poison | operands[1].poison
            undefined |= overflows & ~poison if in_target else overflows | poison
    return undefined.any()


RULES: dict[str, Rule] = {
    "vector.insert": _insert,
    "vector.extract": _extract,
    "vector.reverse": _reverse,
    **{op: _splice for op in INTRINSICS if op.startswith("vector.splice")},
    **{op: _interleave for op in INTRINSICS if op.startswith("vector.interleave")},
    "vector.compress": _compress,
    "vector.extract.last.active": _extract_last_active,
    "get.active.lane.mask": _active_lane_mask,
    "cttz.elts": _cttz_elts,
    "vector.partial.reduce.add": _partial_sum,
    "clmul": _clmul,
    **{op: _fixed_point for op in INTRINSICS if ".fix" in op},
}
