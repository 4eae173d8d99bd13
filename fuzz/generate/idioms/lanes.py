"""Moving, packing, gathering and reducing lanes. These idioms are given a vector type."""

import functools

from fuzz.generate.expressions import REDUCTIONS
from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.masks import draw_mask
from fuzz.generate.term import Term
from reference.ir.types import I32, integer


def _lanewise(ops: Operands, op: str, left: Term, right: Term) -> Term:
    if op == "compare":
        return left.cmp(ops.predicate(), right)
    if op == "extend":
        return ops.extend(left, ops.wide)
    if op == "select":
        return left.cmp("slt", right).select(right, ops.expressions.operand(left.type, 0))
    return left.op(op) if op in ("abs", "ctlz") else left.op(op, right)


def _operation(ops: Operands) -> str:
    return ops.choices.one_of(ops.binary(), ops.binary(), ops.binary(), ops.any_word("compare extend select abs ctlz"))


def shuffle_of_operations(ops: Operands) -> Term:
    op = _operation(ops)
    first = _lanewise(ops, op, ops.x, ops.anything())
    second = _lanewise(
        ops, ops.pick(op, op, ops.binary()) if first.type == ops.type else op, ops.anything(), ops.anything()
    )
    return first.shuffle(ops.pick(second, second, None), lanes=ops.expressions.other_lanes(ops.type).lanes)


def operation_on_shuffles(ops: Operands) -> Term:
    operands, lanes = ops.pick(1, 1, 2), ops.expressions.other_lanes(ops.type).lanes
    masks = [
        draw_mask(ops.choices, ops.type.lanes, lanes, operands=operands, undefined_lane_rate=0.1) for _ in range(2)
    ]
    left = ops.x.shuffle(ops.y if operands == 2 else None, masks[0])
    right = ops.pick(ops.x, ops.y).shuffle(ops.anything() if operands == 2 else None, ops.choices.pick(masks))
    right = ops.pick(right, right, ops.expressions.constant(left.type))
    result = _lanewise(ops, _operation(ops), *ops.choices.shuffled([left, right]))
    return ops.either(lambda: result, lambda: result.shuffle(lanes=ops.pick(lanes, ops.type.lanes)))


def permuted_and_restored(ops: Operands) -> Term:
    """Lanes are moved, worked on and moved back, so that the shuffles may all go."""
    mask = draw_mask(ops.choices, ops.type.lanes, ops.type.lanes, operands=1, undefined_lane_rate=0)
    left = ops.x.shuffle(mask=mask)
    splat = (ops.choices.below(ops.type.lanes),) * ops.type.lanes
    right = ops.either(
        lambda: ops.y.shuffle(mask=mask),
        lambda: ops.choices.one_of(left, ops.x, ops.y).shuffle(mask=splat),
        ops.constant,
    )
    back = tuple(mask.index(lane) if lane in mask else -1 for lane in range(ops.type.lanes))
    return _lanewise(ops, _operation(ops), *ops.choices.shuffled([left, right])).shuffle(mask=back)


def shuffle_chain(ops: Operands) -> Term:
    inner = ops.x.shuffle(ops.pick(None, ops.anything()), lanes=ops.expressions.other_lanes(ops.type).lanes)
    if ops.choices.chance(0.4) and (cut := ops.expressions.recut(inner.type)).lanes:
        inner = inner.bitcast(cut)
    other = ops.pick(None, inner.shuffle(), ops.expressions.operand(inner.type, 0))
    return inner.shuffle(other, lanes=ops.expressions.other_lanes(inner.type).lanes)


def _condition(ops: Operands) -> Term:
    return ops.either(
        lambda: ops.x.cmp(ops.predicate(), ops.anything()),
        lambda: ops.x.cmp("slt", 0),
        lambda: ops.x.trunc(1),
        lambda: ops.logic(ops.x.cmp(ops.predicate(), ops.anything()), ops.b),
        lambda: ops.expressions.operand(ops.type.with_bits(1), 1),
    )


def movemask(ops: Operands) -> Term:
    condition = _condition(ops)
    mask = ops.either(lambda: condition, lambda: condition, lambda: condition.shuffle(ops.pick(None, ops.e))).flat()
    return ops.either(
        lambda: mask,
        lambda: mask.cmp(ops.word("eq ne"), ops.pick(0, -1, ops.c)),
        lambda: mask.op(ops.word("ctpop cttz ctlz")),
        lambda: ops.expressions.wrap(mask.zext(ops.pick(32, 64))),
    )


def mask_from_integer(ops: Operands) -> Term:
    mask = ops.expressions.operand(integer(ops.type.lanes), 1).bitcast(ops.type.with_bits(1))
    return ops.either(lambda: mask.select(ops.x, ops.anything()), lambda: ops.extend(mask, ops.w))


def lane_masks(ops: Operands) -> Term:
    cut = ops.choices.one_of(ops.type, ops.expressions.recut(ops.type))
    other = ops.choices.one_of(ops, Operands(ops.expressions, cut))
    first = _condition(ops).sext(ops.w).bitcast(cut)
    second = ops.either(lambda: _condition(other).sext(other.w), other.constant).bitcast(cut)
    mixed = first.shuffle(second) if cut.lanes and ops.choices.chance(0.7) else first.op(ops.word("and or xor"), second)
    data = ops.expressions.leaf(cut)
    return ops.either(
        lambda: ops.expressions.wrap(mixed),
        lambda: (data & mixed) | (ops.expressions.operand(cut, 0) & ~mixed),
        lambda: mixed.bitcast(ops.type).cmp("slt", 0).select(ops.y, ops.z),
    )


def reduction(ops: Operands) -> Term:
    reduced = ops.either(
        lambda: ops.x,
        lambda: ops.extend(_condition(ops), ops.w),
        lambda: _condition(ops),
        lambda: ops.extend(ops.x, ops.wide),
        lambda: ops.extend(ops.x, ops.wide) * ops.y.resize(ops.wide, ops.word("zext sext")),
        lambda: (ops.extend(ops.x, ops.wide) - ops.extend(ops.y, ops.wide)).op("abs"),
        lambda: ops.x.shuffle(ops.pick(None, ops.y)),
        lambda: ops.x.op(ops.word("lshr ashr"), ops.w - 1),
        lambda: ops.value(ops.type.scalar).splat(ops.type),
    )
    result = reduced.reduce(op := ops.choices.pick(REDUCTIONS))
    return ops.either(
        lambda: result,
        lambda: result.cmp(ops.predicate(), ops.pick(0, 0, -1, 1, ops.type.lanes, -ops.type.lanes)),
        lambda: result.op(ops.pick(op, "sub"), ops.expressions.leaf(reduced.type).reduce(op)),
    )


def reduction_by_halves(ops: Operands) -> Term:
    op, value, step = ops.choices.pick(REDUCTIONS), ops.x, min(ops.type.lanes, 8) // 2
    while step:
        mask = tuple(lane + step if lane < step else -1 for lane in range(ops.type.lanes))
        value, step = value.op(op, value.shuffle(mask=mask)), step // 2
    return value.lane(0)


def _some_lanes(ops: Operands) -> list[int]:
    count = min(ops.type.lanes, ops.pick(2, 4, 4, 8))
    return ops.pick(list(range(count)), list(range(count)), list(ops.choices.some(range(ops.type.lanes), count)))


def chain_over_lanes(ops: Operands) -> Term:
    """Scalar code that a vectorizer turns into a reduction."""
    source, op, predicate = (
        ops.pick(ops.x, ops.x, ops.x.cmp("slt", ops.y)),
        ops.choices.pick(REDUCTIONS),
        ops.predicate(),
    )
    parts = [source.lane(lane) for lane in _some_lanes(ops)]
    if ops.choices.chance(0.5):
        parts = [
            part.cmp(ops.pick(predicate, predicate, ops.predicate()), ops.pick(ops.c, ops.c, ops.d)) for part in parts
        ]
    if ops.choices.chance(0.4):
        parts = ops.choices.shuffled(
            [*parts, ops.choices.one_of(ops.expressions.leaf(parts[0].type), ops.choices.pick(parts))]
        )
    if parts[0].type.bits == 1 and ops.choices.chance(0.7):
        either = ops.choices.chance(0.5)
        return functools.reduce(lambda a, b: a.select(1, b) if either else a.select(b, 0), parts)
    return functools.reduce(lambda a, b: a.op(op, b), parts)


def build_from_lanes(ops: Operands) -> Term:
    """Scalar code that a vectorizer turns into one or two vector operations."""
    opcodes = ops.pick([ops.binary()], [ops.binary(), ops.binary()], [ops.binary(), ops.binary(), ""], [""])
    source = ops.pick(ops.x, ops.x, ops.value(ops.type.with_bits(ops.half)))
    result = ops.pick(ops.y, Term(ops.expressions.builder, ops.x.placeholder(ops.type)))
    constants = ops.choices.chance(0.6)
    for place, lane in enumerate(_some_lanes(ops)[:4]):
        value = ops.extend(source.lane(lane), ops.w)
        if op := ops.choices.pick(opcodes):
            value = value.op(op, ops.expressions.constant(value.type) if constants else ops.n.lane(lane))
        result = result.insert(value, place)
    return result


def pack(ops: Operands) -> Term:
    count = ops.pick(2, 2, 4) if ops.w <= 32 else 2
    bits = min(ops.w * count, 128)
    sources = (lambda: ops.expressions.operand(ops.type.scalar, 1), lambda: ops.x.lane(ops.expressions.index(ops.type)))
    parts = [ops.either(*sources) for _ in range(count)]
    placed = [part.zext(bits) << ops.w * place % bits if place else part.zext(bits) for place, part in enumerate(parts)]
    packed = functools.reduce(lambda a, b: a | b, placed)
    packed = ops.either(lambda: packed, lambda: packed, lambda: packed.op(ops.word("shl lshr"), ops.w % bits))
    return packed.bitcast(
        ops.pick(
            ops.expressions.recut(packed.type), integer(ops.w, bits // ops.w) if bits % ops.w == 0 else packed.type
        )
    )


def unpack(ops: Operands) -> Term:
    cut = ops.x.bitcast(ops.expressions.recut(ops.type))
    piece = cut.lane(ops.expressions.index(cut.type)) if cut.type.lanes else cut
    bits = piece.type.bits
    return (piece >> ops.pick(ops.w, ops.half, 8) % bits).trunc(ops.pick(ops.w, ops.half, 8))


def guarded_lane(ops: Operands) -> Term:
    """An index that may be poison or too large, where a select hides the result."""
    number = ops.expressions.leaf(I32)
    parts = ops.choices.shuffled([number, number.like(ops.choices.below(ops.type.lanes + 1))])
    index = ops.choices.one_of(
        ops.expressions.grow(I32, 1), number, ops.with_poison_flags(ops.any_word("add sub sub shl umin"), *parts)
    )
    guard = ops.pick(index.cmp("ult", ops.type.lanes), ops.expressions.value(integer(1), 1))
    return ops.either(
        lambda: guard.select(ops.x.lane(index), ops.expressions.operand(ops.type.scalar, 0)),
        lambda: guard.select(ops.x.insert(ops.expressions.operand(ops.type.scalar, 0), index), ops.anything()),
        lambda: ops.x.op(ops.binary(), ops.anything()).lane(guard.select(index, ops.choices.below(ops.type.lanes))),
    )


def one_lane_changed(ops: Operands) -> Term:
    def changed() -> Term:
        base = ops.either(
            ops.anything, ops.anything, lambda: Term(ops.expressions.builder, ops.x.placeholder(ops.type))
        )
        return base.insert(ops.expressions.operand(ops.type.scalar, 1), ops.expressions.index(ops.type))

    result = _lanewise(ops, _operation(ops), *ops.choices.shuffled([changed(), ops.either(changed, ops.anything)]))
    return ops.either(lambda: result, lambda: result.lane(ops.expressions.index(ops.type)), result.shuffle)


def two_lanes(ops: Operands) -> Term:
    left, right = (ops.pick(ops.x, ops.x, ops.y).lane(ops.expressions.index(ops.type)) for _ in range(2))
    return ops.either(
        lambda: left.op(ops.binary(), right),
        lambda: ops.z.insert(left.op(ops.binary(), right), ops.expressions.index(ops.type)),
        lambda: left.cmp(predicate := ops.predicate(), ops.c).op(ops.binary(), right.cmp(predicate, ops.d)),
    )


def lanes_of_operation(ops: Operands) -> Term:
    """Only lanes are taken from it, so it can be done on scalars."""
    vector = _lanewise(ops, ops.pick("extend", "extend", _operation(ops)), ops.x, ops.anything())
    lanes = [vector.lane(lane) for lane in _some_lanes(ops)[:4]]
    return functools.reduce(lambda a, b: a.op(ops.word("add xor or sub"), b), lanes)


def operation_on_casts(ops: Operands) -> Term:
    def cast() -> Term:
        return (
            ops.value(source).bitcast(ops.type)
            if source.lanes != ops.type.lanes
            else ops.extend(ops.value(source), ops.w)
        )

    source = ops.pick(
        ops.expressions.recut(ops.type), ops.expressions.recut(ops.type), ops.expressions.other_width(ops.type)
    )
    result = cast().op(ops.word("and or xor and or xor add lshr shl"), ops.either(cast, ops.constant, ops.constant))
    return ops.either(lambda: result, lambda: result, lambda: result.bitcast(ops.expressions.recut(ops.type)))


def pairwise(ops: Operands) -> Term:
    lanes, op = ops.type.lanes, ops.word("add add sub smax umin")
    even, odd = (ops.x.shuffle(ops.y, tuple(range(first, 2 * lanes, 2))) for first in (0, 1))
    return ops.either(lambda: even.op(op, odd), lambda: ops.extend(even, ops.wide).op(op, ops.extend(odd, ops.wide)))


def half_extended(ops: Operands) -> Term:
    count = max(ops.type.lanes // 2, 1)
    left, right = (ops.extend(each.shuffle(lanes=count), ops.wide) for each in (ops.x, ops.y))
    return left.op(ops.binary(), ops.pick(right, right, ops.expressions.constant(left.type)))


def through_memory(ops: Operands) -> Term:
    expressions, pointer = ops.expressions, ops.expressions.pointer()
    loaded = expressions.load(ops.type, pointer) or ops.x
    changed = ops.either(
        lambda: loaded.insert(expressions.operand(ops.type.scalar, 0), expressions.index(ops.type)),
        lambda: expressions.wrap(loaded),
        lambda: ops.b.select(ops.y, loaded),
        ops.anything,
    )
    expressions.store(changed, ops.pick(pointer, expressions.pointer()))
    return ops.either(
        lambda: loaded.lane(expressions.index(ops.type)), lambda: expressions.wrap(expressions.load(ops.type) or loaded)
    )


IDIOMS: dict[str, Idiom] = {
    **{
        idiom.__name__: idiom
        for idiom in (
            shuffle_of_operations,
            operation_on_shuffles,
            permuted_and_restored,
            shuffle_chain,
            movemask,
            mask_from_integer,
            lane_masks,
            reduction,
            reduction_by_halves,
            chain_over_lanes,
            build_from_lanes,
            pack,
            unpack,
            guarded_lane,
            one_lane_changed,
            two_lanes,
            lanes_of_operation,
            operation_on_casts,
            pairwise,
            half_extended,
            through_memory,
        )
    },
    "with_splat": lambda ops: _lanewise(ops, _operation(ops), ops.x, ops.value(ops.type.scalar).splat(ops.type)),
    "fixed_blend": lambda ops: ops.expressions.constant(ops.type.with_bits(1)).select(
        ops.x.op(ops.binary(), ops.y), ops.anything()
    ),
    "narrow_and_join": lambda ops: ops.x.trunc(ops.half).shuffle(
        ops.y.trunc(ops.half), lanes=min(2 * ops.type.lanes, 64)
    ),
}
