"""The meaning of the machines' own intrinsics: which lanes each rule is applied to.

The LangRef does not say how these treat poison. Here a lane is poison if one that it is computed from is.
"""

from collections.abc import Callable, Sequence
from functools import reduce

from reference.algebra.bits import Bits
from reference.ir.function import Instruction
from reference.ir.intrinsics import immediate
from reference.ir.target_intrinsics import TARGET_INTRINSICS
from reference.ir.target_intrinsics.row import Wiring
from reference.semantics.langref import LangRef
from reference.semantics.values import Value, choose, join, recut
from reference.semantics.vectors import Rule, poisoned

_BLOCK_BITS = 128


def _rule(call: Instruction) -> Callable[..., Bits]:
    rule = TARGET_INTRINSICS[call.op].rule
    assert rule
    return rule


def _lanes(call: Instruction, operands: Sequence[Value]) -> Value:
    poison = reduce(Bits.__or__, (each.poison for each in operands))
    return Value(_rule(call)(*(each.bits for each in operands)), poison)


def _low_count(call: Instruction, operands: Sequence[Value]) -> Value:
    return _lanes(call, [operands[0], recut(operands[1], call.operands[1].type.count, 64).take([0])])


def _pack(call: Instruction, operands: Sequence[Value]) -> Value:
    given = call.operands[0].type
    count, block = given.count, _BLOCK_BITS // given.bits
    starts = (start + offset for start in range(0, count, block) for offset in (0, count))
    order = [start + lane for start in starts for lane in range(block)]
    return _lanes(call, [join([(each, count) for each in operands]).take(order)])


def _pairs(call: Instruction, operands: Sequence[Value]) -> Value:
    count = call.operands[0].type.count
    return _lanes(call, [each.take(range(parity, count, 2)) for parity in (0, 1) for each in operands])


def _zero(like: Value) -> Value:
    return Value(like.bits.like(0), like.bits.algebra.truth(False))


def _byte_shuffle(call: Instruction, operands: Sequence[Value]) -> Value:
    table, indices = operands
    result, wanted = _zero(table), indices.bits & 0x8F
    for index in range(16):
        result = choose(wanted.eq(index), table.take([lane & ~15 | index for lane in range(call.type.count)]), result)
    return poisoned(result, indices.poison)


def _look_up(call: Instruction, tables: Sequence[Value], indices: Value, result: Value) -> Value:
    length = call.operands[-2].type.count
    for index in range(length * len(tables)):
        result = choose(indices.bits.eq(index), tables[index // length].take([index % length]), result)
    return poisoned(result, indices.poison)


def _table(call: Instruction, operands: Sequence[Value]) -> Value:
    return _look_up(call, operands[:-1], operands[-1], _zero(operands[0]))


def _table_extension(call: Instruction, operands: Sequence[Value]) -> Value:
    return _look_up(call, operands[1:-1], operands[-1], operands[0])


def _blend(_: Instruction, operands: Sequence[Value]) -> Value:
    """InstCombine makes this a `select` of wider lanes, so no lane is relied on beside a poison one."""
    if_positive, if_negative, mask = operands
    poison = reduce(Bits.__or__, (each.poison.any() for each in operands))
    return Value(mask.bits.negative().choose(if_negative.bits, if_positive.bits), poison)


def _sign_mask(call: Instruction, operands: Sequence[Value]) -> Value:
    count = call.operands[0].type.count
    signs = operands[0].bits.negative().spread(count).regroup(count)
    return Value(signs.resize(call.type.bits), operands[0].poison.any())


def _test(call: Instruction, operands: Sequence[Value]) -> Value:
    return Value(_rule(call)(operands[0].bits).resize(call.type.bits), operands[0].poison.any())


def _predicated(call: Instruction, operands: Sequence[Value], inactive: Value) -> Value:
    predicate, data, amount = operands
    # A wide amount serves all the lanes that lie beside it.
    lanes_an_amount = call.type.count // call.operands[2].type.count
    amount = amount.take([lane // lanes_an_amount for lane in range(call.type.count)])
    return poisoned(choose(predicate.bits, _lanes(call, [data, amount]), inactive), predicate.poison)


def _merging(call: Instruction, operands: Sequence[Value]) -> Value:
    return _predicated(call, operands, operands[1])


def _undefined_inactive(call: Instruction, operands: Sequence[Value]) -> Value:
    """InstCombine may put an operand's lane in an inactive one, so that is poison if either of those is."""
    predicate, data, amount = operands
    if predicate.bits.fixed == 1:
        return _merging(call, operands)
    undef = data.bits.algebra.undef(call.type.bits, call.type.count)
    return _predicated(call, operands, Value(undef, data.poison | amount.poison))


def _active_lanes(call: Instruction, operands: Sequence[Value]) -> Value:
    predicate, vector = operands
    poison = predicate.poison | (predicate.bits & vector.poison)
    return Value(_rule(call)(vector.bits, predicate.bits, call.operands[1].type.count), poison.any())


def _pattern(call: Instruction, operands: Sequence[Value]) -> Value:
    """A pattern names a fixed number of lanes, or the most of some kind. One that does not fit gives none."""
    count, algebra = call.type.count, operands[0].bits.algebra
    fixed = dict(enumerate((1, 2, 3, 4, 5, 6, 7, 8, 16, 32, 64, 128, 256), 1))
    most = {0: 1 << (count.bit_length() - 1), 29: count - count % 4, 30: count - count % 3, 31: count}
    active = (fixed | most).get(immediate(call, 0), 0)
    return Value(algebra.constant(1, [int(lane < active <= count) for lane in range(count)]), algebra.truth(False))


_WIRINGS: dict[Wiring, Callable[[Instruction, Sequence[Value]], Value]] = {
    Wiring.LANES: _lanes,
    Wiring.LOW_COUNT: _low_count,
    Wiring.PACK: _pack,
    Wiring.PAIRS: _pairs,
    Wiring.BYTE_SHUFFLE: _byte_shuffle,
    Wiring.TABLE: _table,
    Wiring.TABLE_EXTENSION: _table_extension,
    Wiring.BLEND: _blend,
    Wiring.SIGN_MASK: _sign_mask,
    Wiring.TEST: _test,
    Wiring.MERGING: _merging,
    Wiring.UNDEFINED_INACTIVE: _undefined_inactive,
    Wiring.ACTIVE_LANES: _active_lanes,
    Wiring.PATTERN: _pattern,
}


def _evaluate(call: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    return _WIRINGS[TARGET_INTRINSICS[call.op].wiring](call, operands)


RULES: dict[str, Rule] = dict.fromkeys(TARGET_INTRINSICS, _evaluate)
