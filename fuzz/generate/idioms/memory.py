"""Addresses, loads and stores, stack slots, tables and masked accesses, outside of loops.

No idiom makes a pointer of an integer, since LLVM has not settled what such a pointer may reach.
"""

from collections.abc import Callable

from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms.pointers import Pointers
from fuzz.generate.term import Term
from reference.ir.types import I8, I32, I64, PTR, VOID, integer
from reference.ir.values import Const, Operand

_MOST_BYTES = 32
_NULL: Operand = Const(PTR, (0,))


def compared_pointers(ops: Pointers) -> Term:
    left = ops.derived(ops.p)
    shape = ops.any_word("same same same other null")
    right = _NULL if shape == "null" else ops.derived(ops.p if shape == "same" else ops.q)
    if ops.choices.chance(0.2):
        address = ops.address(left)
        return address.cmp(ops.predicate(), ops.address(right).zext(address.type.bits))
    test = ops.compare(*ops.choices.shuffled([left, right]))
    return ops.logic(test, ops.compare(ops.p, ops.choices.one_of(_NULL, right))) if ops.choices.chance(0.2) else test


def pointer_difference(ops: Pointers) -> Term:
    end = ops.address(ops.derived(ops.p))
    start = ops.address(ops.derived(ops.p, 1)).zext(end.type.bits)
    return ops.either(lambda: end - start, lambda: (end - start).ashr(2), lambda: end & ops.pick(7, -8, 1))


def nested_addresses(ops: Pointers) -> Term:
    return ops.load(ops.at(ops.derived(ops.p), ops.index()))


def store_then_load(ops: Pointers) -> Term:
    first = ops.derived(ops.p, 1)
    ops.store(ops.either(lambda: ops.x, ops.constant, lambda: ops.load(first)), first)
    if ops.choices.chance(0.5):
        ops.store(ops.value(ops.part()), ops.choices.one_of(first, ops.derived(first, 1), ops.q))
    return ops.load(ops.pick(first, ops.derived(first, 1)), ops.part())


def change_in_place(ops: Pointers) -> Term:
    place = ops.derived(ops.p, 1)
    old = ops.load(place)
    new = ops.either(
        lambda: old.op(ops.binary(), ops.anything()),
        lambda: old.flat() if ops.size <= 16 else old,
        lambda: old.insert(ops.value(ops.type.scalar), ops.expressions.index(ops.type)) if ops.type.lanes else ~old,
        lambda: ops.b.select(old, ops.y),
    )
    ops.store(new, ops.pick(place, ops.q))
    return ops.pick(ops.x, old)


def part_of_a_load(ops: Pointers) -> Term:
    pointer = ops.pick(ops.p, ops.chosen(ops.p, ops.choices.one_of(ops.q, _NULL)))
    return ops.expressions.wrap(ops.expressions.wrap(ops.load(pointer)))


def stack_slot(ops: Pointers) -> Term:
    """The slot is filled first, since what it holds until then is `undef`."""
    slot, whole = ops.slot(), ops.fixed(I64, 2 * ops.size).operand
    has_lifetime = ops.choices.chance(0.3)
    if has_lifetime:
        ops.add("lifetime.start", VOID, slot)
    if ops.choices.chance(0.4):
        ops.add("memset", VOID, slot, ops.expressions.operand(I8, 0).operand, whole)
    else:
        ops.add("memcpy", VOID, slot, ops.table(I8, 2 * ops.size) if ops.choices.chance(0.6) else ops.p, whole)
    if ops.choices.chance(0.4):
        ops.store(ops.x, ops.at(slot, ops.choices.below(ops.size + 1), I8))
    offset = ops.either(lambda: ops.fixed(I64, ops.choices.below(ops.size + 1)), lambda: ops.i & 1)
    place = ops.at(slot, offset, I8)
    result = ops.either(
        lambda: ops.load(place, ops.part()),
        lambda: ops.load(ops.chosen(slot, place), ops.part()),
        lambda: ops.x,
        lambda: ops.compare(place, ops.choices.one_of(slot, _NULL)),
    )
    if has_lifetime:
        ops.add("lifetime.end", VOID, slot)
    return result


def table_lookup(ops: Pointers) -> Term:
    element = ops.choices.one_of(I8, integer(16), I32, I64)
    table = ops.table(element, ops.choices.one_of(2, 4, 5, 8, 16))
    entry = ops.load(ops.at(table, ops.i, ops.pick(element, I8)), ops.pick(element, ops.type))
    return ops.either(lambda: entry, lambda: entry & ops.c, lambda: entry).cmp(ops.predicate(), ops.any_of(0, 1, ops.d))


def bulk_copy(ops: Pointers) -> Term:
    """Few copies have a register's size. LLVM makes such a copy one load, which always spreads a poison byte."""
    length = ops.either(lambda: ops.fixed(I64, ops.choices.one_of(0, 1, 3, 7, 12, 16, 33)), lambda: ops.i.zext(64) & 15)
    op, destination = ops.any_word("memset memset memcpy memmove"), ops.derived(ops.p, 1)
    if op == "memset":
        length = ops.pick(length, ops.fixed(I64, ops.choices.one_of(1, 2, 4, 8)))
        ops.add(op, VOID, destination, ops.expressions.operand(I8, 0).operand, length.operand)
    else:
        source = ops.choices.one_of(ops.q, ops.q, destination, ops.table(I8, 33))
        ops.add(op, VOID, destination, source, length.operand)
    return ops.pick(ops.x, ops.load(destination, ops.part()))


def _mask(ops: Pointers) -> Operand:
    lanes = ops.type.with_bits(1)
    every, constant = ops.fixed(lanes, ops.choices.below(2)), ops.expressions.constant(lanes)
    return ops.either(lambda: ops.b, lambda: ops.b, lambda: constant, lambda: every).operand


def _addresses(ops: Pointers) -> Operand:
    lanes = ops.type.with_bits(ops.choices.one_of(64, 32, 8))
    ramp = Term(ops.expressions.builder, Const(lanes, tuple(range(lanes.lanes))))
    indices = ops.either(
        lambda: ramp,
        lambda: ops.fixed(lanes, 1),
        lambda: ops.value(lanes) & 7,
        lambda: ops.value(lanes.scalar).splat(lanes),
    )
    return ops.at(ops.p, indices, ops.type.scalar)


def masked_load(ops: Pointers) -> Term:
    op, mask = ops.any_word("masked.load masked.load masked.gather masked.expandload"), _mask(ops)
    pointer = _addresses(ops) if op == "masked.gather" else ops.p
    otherwise = ops.either(lambda: ops.y, lambda: ops.number(0), ops.constant)
    loaded = ops.term(op, ops.type, pointer, mask, otherwise.operand)
    chosen = Term(loaded.builder, mask)
    return ops.either(lambda: loaded, lambda: chosen.select(loaded, ops.z), lambda: ops.expressions.wrap(loaded))


def masked_store(ops: Pointers) -> Term:
    op, mask = ops.any_word("masked.store masked.store masked.scatter masked.compressstore"), _mask(ops)
    value = ops.either(
        lambda: ops.x,
        lambda: ops.value(ops.type.scalar).splat(ops.type),
        lambda: ops.x.insert(ops.value(ops.type.scalar), 0),
        lambda: ops.value(ops.type.with_bits(ops.wide)).trunc(ops.w),
    )
    ops.add(op, VOID, value.operand, _addresses(ops) if op == "masked.scatter" else ops.p, mask)
    return ops.pick(ops.x, ops.term("masked.load", ops.type, ops.p, mask, ops.y.operand))


def lane_of_addresses(ops: Pointers) -> Term:
    addresses = _addresses(ops)
    if ops.choices.chance(0.3):
        return ops.compare(addresses, _addresses(ops))
    lane = ops.fixed(I32, ops.choices.below(ops.type.lanes))
    return ops.load(ops.add("extractelement", PTR, addresses, lane.operand))


Idiom = Callable[[Pointers], Term]
_ANY_TYPE: tuple[Idiom, ...] = (
    *[compared_pointers] * 3,
    *(pointer_difference, nested_addresses, store_then_load, change_in_place, part_of_a_load),
    *(stack_slot, stack_slot, table_lookup, bulk_copy),
)
_ON_LANES: tuple[Idiom, ...] = (masked_load, masked_store, masked_load, masked_store, lane_of_addresses)


def pointers_for(expressions: Expressions) -> Pointers:
    drawn = expressions.choices.pick(expressions.swarm.types)
    bits = drawn.bits if drawn.bits in (8, 16, 32, 64) else expressions.choices.one_of(8, 16, 32, 64)
    return Pointers(expressions, integer(bits, min(drawn.lanes, 8 * _MOST_BYTES // bits)))


def build(expressions: Expressions) -> Term:
    ops = pointers_for(expressions)
    return ops.choices.pick((*_ANY_TYPE, *_ON_LANES * 2) if ops.type.lanes else _ANY_TYPE)(ops)
