"""Moving, packing, gathering and reducing lanes. These idioms are given a vector type."""

import functools

from fuzz.generate.expressions import REDUCTIONS
from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.masks import draw_mask
from fuzz.generate.term import Term
from reference.ir.types import I32, integer


def _lanewise(k: Operands, op: str, left: Term, right: Term) -> Term:
    if op == "compare":
        return left.cmp(k.predicate(), right)
    if op == "extend":
        return k.extend(left, k.wide)
    if op == "select":
        return left.cmp("slt", right).select(right, k.expressions.operand(left.type, 0))
    return left.op(op) if op in ("abs", "ctlz") else left.op(op, right)


def _operation(k: Operands) -> str:
    return k.choices.one_of(k.binary(), k.binary(), k.binary(), k.any_word("compare extend select abs ctlz"))


def shuffle_of_operations(k: Operands) -> Term:
    op = _operation(k)
    first = _lanewise(k, op, k.x, k.anything())
    second = _lanewise(k, k.pick(op, op, k.binary()) if first.type == k.type else op, k.anything(), k.anything())
    return first.shuffle(k.pick(second, second, None), lanes=k.expressions.other_lanes(k.type).lanes)


def operation_on_shuffles(k: Operands) -> Term:
    operands, lanes = k.pick(1, 1, 2), k.expressions.other_lanes(k.type).lanes
    masks = [draw_mask(k.choices, k.type.lanes, lanes, operands=operands, undefined_lane_rate=0.1) for _ in range(2)]
    left = k.x.shuffle(k.y if operands == 2 else None, masks[0])
    right = k.pick(k.x, k.y).shuffle(k.anything() if operands == 2 else None, k.choices.pick(masks))
    right = k.pick(right, right, k.expressions.constant(left.type))
    result = _lanewise(k, _operation(k), *k.choices.shuffled([left, right]))
    return k.either(lambda: result, lambda: result.shuffle(lanes=k.pick(lanes, k.type.lanes)))


def permuted_and_restored(k: Operands) -> Term:
    """Lanes are moved, worked on and moved back, so that the shuffles may all go."""
    mask = draw_mask(k.choices, k.type.lanes, k.type.lanes, operands=1, undefined_lane_rate=0)
    left = k.x.shuffle(mask=mask)
    splat = (k.choices.below(k.type.lanes),) * k.type.lanes
    right = k.either(
        lambda: k.y.shuffle(mask=mask), lambda: k.choices.one_of(left, k.x, k.y).shuffle(mask=splat), k.constant
    )
    back = tuple(mask.index(lane) if lane in mask else -1 for lane in range(k.type.lanes))
    return _lanewise(k, _operation(k), *k.choices.shuffled([left, right])).shuffle(mask=back)


def shuffle_chain(k: Operands) -> Term:
    inner = k.x.shuffle(k.pick(None, k.anything()), lanes=k.expressions.other_lanes(k.type).lanes)
    if k.choices.chance(0.4) and (cut := k.expressions.recut(inner.type)).lanes:
        inner = inner.bitcast(cut)
    other = k.pick(None, inner.shuffle(), k.expressions.operand(inner.type, 0))
    return inner.shuffle(other, lanes=k.expressions.other_lanes(inner.type).lanes)


def _condition(k: Operands) -> Term:
    return k.either(
        lambda: k.x.cmp(k.predicate(), k.anything()),
        lambda: k.x.cmp("slt", 0),
        lambda: k.x.trunc(1),
        lambda: k.logic(k.x.cmp(k.predicate(), k.anything()), k.b),
        lambda: k.expressions.operand(k.type.with_bits(1), 1),
    )


def movemask(k: Operands) -> Term:
    condition = _condition(k)
    mask = k.either(lambda: condition, lambda: condition, lambda: condition.shuffle(k.pick(None, k.e))).flat()
    return k.either(
        lambda: mask,
        lambda: mask.cmp(k.word("eq ne"), k.pick(0, -1, k.c)),
        lambda: mask.op(k.word("ctpop cttz ctlz")),
        lambda: k.expressions.wrap(mask.zext(k.pick(32, 64))),
    )


def mask_from_integer(k: Operands) -> Term:
    mask = k.expressions.operand(integer(k.type.lanes), 1).bitcast(k.type.with_bits(1))
    return k.either(lambda: mask.select(k.x, k.anything()), lambda: k.extend(mask, k.w))


def lane_masks(k: Operands) -> Term:
    cut = k.choices.one_of(k.type, k.expressions.recut(k.type))
    other = k.choices.one_of(k, Operands(k.expressions, cut))
    first = _condition(k).sext(k.w).bitcast(cut)
    second = k.either(lambda: _condition(other).sext(other.w), other.constant).bitcast(cut)
    mixed = first.shuffle(second) if cut.lanes and k.choices.chance(0.7) else first.op(k.word("and or xor"), second)
    data = k.expressions.leaf(cut)
    return k.either(
        lambda: k.expressions.wrap(mixed),
        lambda: (data & mixed) | (k.expressions.operand(cut, 0) & ~mixed),
        lambda: mixed.bitcast(k.type).cmp("slt", 0).select(k.y, k.z),
    )


def reduction(k: Operands) -> Term:
    reduced = k.either(
        lambda: k.x,
        lambda: k.extend(_condition(k), k.w),
        lambda: _condition(k),
        lambda: k.extend(k.x, k.wide),
        lambda: k.extend(k.x, k.wide) * k.y.resize(k.wide, k.word("zext sext")),
        lambda: (k.extend(k.x, k.wide) - k.extend(k.y, k.wide)).op("abs"),
        lambda: k.x.shuffle(k.pick(None, k.y)),
        lambda: k.x.op(k.word("lshr ashr"), k.w - 1),
        lambda: k.value(k.type.scalar).splat(k.type),
    )
    result = reduced.reduce(op := k.choices.pick(REDUCTIONS))
    return k.either(
        lambda: result,
        lambda: result.cmp(k.predicate(), k.pick(0, 0, -1, 1, k.type.lanes, -k.type.lanes)),
        lambda: result.op(k.pick(op, "sub"), k.expressions.leaf(reduced.type).reduce(op)),
    )


def reduction_by_halves(k: Operands) -> Term:
    op, value, step = k.choices.pick(REDUCTIONS), k.x, min(k.type.lanes, 8) // 2
    while step:
        mask = tuple(lane + step if lane < step else -1 for lane in range(k.type.lanes))
        value, step = value.op(op, value.shuffle(mask=mask)), step // 2
    return value.lane(0)


def _some_lanes(k: Operands) -> list[int]:
    count = min(k.type.lanes, k.pick(2, 4, 4, 8))
    return k.pick(list(range(count)), list(range(count)), list(k.choices.some(range(k.type.lanes), count)))


def chain_over_lanes(k: Operands) -> Term:
    """Scalar code that a vectorizer turns into a reduction."""
    source, op, predicate = k.pick(k.x, k.x, k.x.cmp("slt", k.y)), k.choices.pick(REDUCTIONS), k.predicate()
    parts = [source.lane(lane) for lane in _some_lanes(k)]
    if k.choices.chance(0.5):
        parts = [part.cmp(k.pick(predicate, predicate, k.predicate()), k.pick(k.c, k.c, k.d)) for part in parts]
    if k.choices.chance(0.4):
        parts = k.choices.shuffled([*parts, k.choices.one_of(k.expressions.leaf(parts[0].type), k.choices.pick(parts))])
    if parts[0].type.bits == 1 and k.choices.chance(0.7):
        either = k.choices.chance(0.5)
        return functools.reduce(lambda a, b: a.select(1, b) if either else a.select(b, 0), parts)
    return functools.reduce(lambda a, b: a.op(op, b), parts)


def build_from_lanes(k: Operands) -> Term:
    """Scalar code that a vectorizer turns into one or two vector operations."""
    ops = k.pick([k.binary()], [k.binary(), k.binary()], [k.binary(), k.binary(), ""], [""])
    source = k.pick(k.x, k.x, k.value(k.type.with_bits(k.half)))
    result = k.pick(k.y, Term(k.expressions.builder, k.x.nothing(k.type)))
    constants = k.choices.chance(0.6)
    for place, lane in enumerate(_some_lanes(k)[:4]):
        value = k.extend(source.lane(lane), k.w)
        if op := k.choices.pick(ops):
            value = value.op(op, k.expressions.constant(value.type) if constants else k.n.lane(lane))
        result = result.insert(value, place)
    return result


def pack(k: Operands) -> Term:
    count = k.pick(2, 2, 4) if k.w <= 32 else 2
    bits = min(k.w * count, 128)
    sources = (lambda: k.expressions.operand(k.type.scalar, 1), lambda: k.x.lane(k.expressions.index(k.type)))
    parts = [k.either(*sources) for _ in range(count)]
    placed = [part.zext(bits) << k.w * place % bits if place else part.zext(bits) for place, part in enumerate(parts)]
    packed = functools.reduce(lambda a, b: a | b, placed)
    packed = k.either(lambda: packed, lambda: packed, lambda: packed.op(k.word("shl lshr"), k.w % bits))
    return packed.bitcast(
        k.pick(k.expressions.recut(packed.type), integer(k.w, bits // k.w) if bits % k.w == 0 else packed.type)
    )


def unpack(k: Operands) -> Term:
    cut = k.x.bitcast(k.expressions.recut(k.type))
    piece = cut.lane(k.expressions.index(cut.type)) if cut.type.lanes else cut
    bits = piece.type.bits
    return (piece >> k.pick(k.w, k.half, 8) % bits).trunc(k.pick(k.w, k.half, 8))


def guarded_lane(k: Operands) -> Term:
    """An index that may be poison or too large, where a select hides the result."""
    number = k.expressions.leaf(I32)
    parts = k.choices.shuffled([number, number.like(k.choices.below(k.type.lanes + 1))])
    index = k.choices.one_of(k.expressions.grow(I32, 1), number, k.promised(k.any_word("add sub sub shl umin"), *parts))
    guard = k.pick(index.cmp("ult", k.type.lanes), k.expressions.value(integer(1), 1))
    return k.either(
        lambda: guard.select(k.x.lane(index), k.expressions.operand(k.type.scalar, 0)),
        lambda: guard.select(k.x.insert(k.expressions.operand(k.type.scalar, 0), index), k.anything()),
        lambda: k.x.op(k.binary(), k.anything()).lane(guard.select(index, k.choices.below(k.type.lanes))),
    )


def one_lane_changed(k: Operands) -> Term:
    def changed() -> Term:
        base = k.either(k.anything, k.anything, lambda: Term(k.expressions.builder, k.x.nothing(k.type)))
        return base.insert(k.expressions.operand(k.type.scalar, 1), k.expressions.index(k.type))

    result = _lanewise(k, _operation(k), *k.choices.shuffled([changed(), k.either(changed, k.anything)]))
    return k.either(lambda: result, lambda: result.lane(k.expressions.index(k.type)), result.shuffle)


def two_lanes(k: Operands) -> Term:
    left, right = (k.pick(k.x, k.x, k.y).lane(k.expressions.index(k.type)) for _ in range(2))
    return k.either(
        lambda: left.op(k.binary(), right),
        lambda: k.z.insert(left.op(k.binary(), right), k.expressions.index(k.type)),
        lambda: left.cmp(predicate := k.predicate(), k.c).op(k.binary(), right.cmp(predicate, k.d)),
    )


def lanes_of_operation(k: Operands) -> Term:
    """Only lanes are taken from it, so it can be done on scalars."""
    vector = _lanewise(k, k.pick("extend", "extend", _operation(k)), k.x, k.anything())
    lanes = [vector.lane(lane) for lane in _some_lanes(k)[:4]]
    return functools.reduce(lambda a, b: a.op(k.word("add xor or sub"), b), lanes)


def operation_on_casts(k: Operands) -> Term:
    def cast() -> Term:
        return k.value(source).bitcast(k.type) if source.lanes != k.type.lanes else k.extend(k.value(source), k.w)

    source = k.pick(k.expressions.recut(k.type), k.expressions.recut(k.type), k.expressions.other_width(k.type))
    result = cast().op(k.word("and or xor and or xor add lshr shl"), k.either(cast, k.constant, k.constant))
    return k.either(lambda: result, lambda: result, lambda: result.bitcast(k.expressions.recut(k.type)))


def pairwise(k: Operands) -> Term:
    lanes, op = k.type.lanes, k.word("add add sub smax umin")
    even, odd = (k.x.shuffle(k.y, tuple(range(first, 2 * lanes, 2))) for first in (0, 1))
    return k.either(lambda: even.op(op, odd), lambda: k.extend(even, k.wide).op(op, k.extend(odd, k.wide)))


def half_extended(k: Operands) -> Term:
    count = max(k.type.lanes // 2, 1)
    left, right = (k.extend(each.shuffle(lanes=count), k.wide) for each in (k.x, k.y))
    return left.op(k.binary(), k.pick(right, right, k.expressions.constant(left.type)))


def through_memory(k: Operands) -> Term:
    expressions, pointer = k.expressions, k.expressions.pointer()
    loaded = expressions.load(k.type, pointer) or k.x
    changed = k.either(
        lambda: loaded.insert(expressions.operand(k.type.scalar, 0), expressions.index(k.type)),
        lambda: expressions.wrap(loaded),
        lambda: k.b.select(k.y, loaded),
        k.anything,
    )
    expressions.store(changed, k.pick(pointer, expressions.pointer()))
    return k.either(
        lambda: loaded.lane(expressions.index(k.type)), lambda: expressions.wrap(expressions.load(k.type) or loaded)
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
    "with_splat": lambda k: _lanewise(k, _operation(k), k.x, k.value(k.type.scalar).splat(k.type)),
    "fixed_blend": lambda k: k.expressions.constant(k.type.with_bits(1)).select(k.x.op(k.binary(), k.y), k.anything()),
    "narrow_and_join": lambda k: k.x.trunc(k.half).shuffle(k.y.trunc(k.half), lanes=min(2 * k.type.lanes, 64)),
}
