"""Floating point across lanes. These idioms are given a vector type."""

from fuzz.generate.floats.operands import FloatOperands, by_name
from fuzz.generate.masks import draw_mask
from fuzz.generate.term import Term
from reference.ir.opcodes import OPCODES
from reference.syntax.dialect import has_opcode

_MOST_SCALARS = 4


def _operation(ops: FloatOperands) -> str:
    return ops.choices.one_of(ops.binary(), ops.binary(), ops.unary(), ops.any_word("compare convert fma ldexp"))


def _lanewise(ops: FloatOperands, op: str, left: Term, right: Term) -> Term:
    if op == "compare":
        return left.cmp(ops.word("olt oeq uge"), right)
    if op == "convert":
        return left.convert(left.type.with_format(ops.other.format))
    if op == "ldexp":
        return ops.expressions.ldexp(left, ops.expressions.leaf(left.type.with_bits(32)))
    return left.op(op, *[right, left][: OPCODES[op].arity - 1])


def shuffle_of_operations(ops: FloatOperands) -> Term:
    op = _operation(ops)
    first = _lanewise(ops, op, ops.x, ops.anything())
    if first.type != ops.type:
        return first.shuffle(_lanewise(ops, op, ops.y, ops.anything()))
    second = ops.either(
        lambda: _lanewise(ops, op, ops.pick(ops.x, ops.y), ops.anything()),
        lambda: ops.x.op(ops.arithmetic(), ops.anything()),
        lambda: ops.x,
    )
    lanes = ops.type.lanes
    blend = tuple(lane + lanes * ops.choices.below(2) for lane in range(lanes))
    return first.shuffle(second, ops.choices.one_of(blend, ()))


def operation_on_shuffles(ops: FloatOperands) -> Term:
    lanes = ops.pick(ops.type.lanes, ops.expressions.other_lanes(ops.type).lanes)
    mask = draw_mask(ops.choices, ops.type.lanes, lanes, operands=1, undefined_lane_rate=0.1)
    left = ops.x.shuffle(mask=mask)
    right = ops.either(lambda: ops.y.shuffle(mask=mask), lambda: ops.expressions.constant(left.type))
    result = _lanewise(ops, _operation(ops), left, right)
    return ops.pick(result, result.shuffle(lanes=ops.type.lanes))


def horizontal(ops: FloatOperands) -> Term:
    """The horizontal and the alternating sums of x86 and AArch64."""
    count = ops.type.lanes
    even, odd = (tuple(range(start, 2 * count, 2)) for start in (0, 1))
    alternating = tuple(lane + count * (lane % 2) for lane in range(count))
    first = ops.either(lambda: ops.x, lambda: ops.x * ops.n)
    return ops.either(
        lambda: ops.in_any_order(ops.word("fadd fsub maxnum"), ops.x.shuffle(ops.y, even), ops.x.shuffle(ops.y, odd)),
        lambda: (first - ops.y).shuffle(ops.in_any_order("fadd", first, ops.y), alternating),
    )


def reduction(ops: FloatOperands) -> Term:
    builder = ops.expressions.builder
    op = f"vector.reduce.{ops.any_word('fadd fadd fmul fmin fmax fminimum fmaximum')}"
    if not has_opcode(builder.swarm.dialect, op):
        return chain_over_lanes(ops)

    def reduced(vector: Term) -> Term:
        start = [ops.expressions.operand(ops.type.scalar, 0).operand] if op.endswith(("fadd", "fmul")) else []
        return ops.expressions.term(builder.add_varied(op, ops.type.scalar, *start, vector.operand))

    total = reduced(ops.either(lambda: ops.x, ops.x.shuffle, lambda: ops.resigned(ops.x), ops.constant))
    return ops.either(
        lambda: total, lambda: total.op(ops.binary(), reduced(ops.n)), lambda: ops.expressions.wrap(total)
    )


def chain_over_lanes(ops: FloatOperands) -> Term:
    op, by_select, order = ops.binary(), ops.choices.chance(0.2), ops.ordering()
    total = ops.x.lane(0)
    for index in range(1, min(ops.type.lanes, _MOST_SCALARS)):
        lane = ops.x.lane(index)
        total = total.cmp(order, lane).select(total, lane) if by_select else total.op(op, lane)
    return total


def build_from_lanes(ops: FloatOperands) -> Term:
    """Scalar code for SLP, in which some lanes do another operation or none."""
    usual, vector = ops.binary(), Term(ops.expressions.builder, ops.x.placeholder(ops.type))
    for index in range(min(ops.type.lanes, _MOST_SCALARS)):
        lane = ops.x.lane(index)
        other = ops.either(lambda: ops.n.lane(index), lambda: ops.expressions.constant(lane.type))  # noqa: B023
        op = ops.pick(usual, usual, ops.arithmetic(), "fneg", "")
        vector = vector.insert(_lanewise(ops, op, lane, other) if op else lane, index)
    return vector


def one_lane_changed(ops: FloatOperands) -> Term:
    index = ops.choices.below(ops.type.lanes)
    lane = ops.x.lane(index)
    changed = ops.either(lambda: -lane, lambda: ops.expressions.arithmetic(lane, 0))
    return ops.pick(ops.x, ops.y).insert(changed, ops.pick(index, ops.choices.below(ops.type.lanes)))


def one_lane_of_operation(ops: FloatOperands) -> Term:
    def inserted() -> Term:
        return ops.constant().insert(ops.value(ops.type.scalar), index)

    index, op = ops.choices.below(ops.type.lanes), _operation(ops)
    return ops.either(
        lambda: _lanewise(ops, op, ops.x, ops.anything()).lane(index),
        lambda: _lanewise(ops, op, inserted(), ops.either(inserted, ops.constant)),
        lambda: _lanewise(ops, op, ops.x.lane(index), ops.pick(ops.x, ops.n).lane(ops.expressions.index(ops.type))),
        lambda: _lanewise(ops, op, ops.value(ops.type.scalar).splat(ops.type), ops.anything()),
    )


IDIOMS = by_name(
    shuffle_of_operations,
    operation_on_shuffles,
    horizontal,
    reduction,
    chain_over_lanes,
    build_from_lanes,
    one_lane_changed,
    one_lane_of_operation,
)
