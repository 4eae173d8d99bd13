"""Branches, switches and phis, and what a condition says about the code that it guards."""

from collections.abc import Callable, Sequence

from fuzz.generate.expressions import Expressions
from fuzz.generate.idioms.memory import pointers_for
from fuzz.generate.idioms.operands import Operands
from fuzz.generate.idioms.pointers import Pointers
from fuzz.generate.term import Term
from reference.ir.types import I64, VOID
from reference.ir.values import Const, Operand, Ref, splat

Arm = Callable[[], Term]


def _scalar(ops: Operands) -> Term:
    return ops.value(ops.type.scalar) if ops.type.lanes else ops.x


def _test(ops: Operands, value: Term) -> Term:
    other = ops.either(lambda: ops.expressions.constant(value.type), lambda: ops.expressions.operand(value.type, 0))
    tested = ops.either(lambda: value, lambda: value, lambda: value.op(ops.any_word("and or add xor lshr"), ops.s))
    return tested.cmp(ops.predicate(), other)


def _merged(ops: Operands, labels: Sequence[str], arms: Sequence[Arm]) -> Term:
    """Fills the blocks, which the current one has just branched to, and joins their values in a phi."""
    builder = ops.expressions.builder
    join, incoming = builder.name("join"), []
    for label, arm in zip(labels, arms, strict=True):
        builder.start(label)
        with builder.scope():
            value = arm().operand
        incoming.append((value, builder.branch(join)))
    builder.start(join)
    values, sources = zip(*incoming, strict=True)
    return ops.expressions.term(builder.add("phi", values[0].type, *values, labels=sources))


def _diamond(ops: Operands, condition: Term, first: Arm, second: Arm) -> Term:
    """What both arms use must have been drawn before."""
    builder = ops.expressions.builder
    labels = [builder.name("arm"), builder.name("arm")]
    builder.branch(*labels, on=condition.operand)
    return _merged(ops, labels, (first, second))


def _used(ops: Operands, value: Term) -> Term:
    if value.type.kind != "int" or ops.choices.chance(0.3):
        return value
    return ops.expressions.wrap(value)


def guarded(ops: Operands) -> Term:
    value = _scalar(ops)
    condition = ops.either(lambda: _test(ops, value), lambda: ops.logic(_test(ops, value), _test(ops, value)))
    width, op = value.type.bits, ops.any_word("abs ctpop cttz ctlz")
    arm = ops.choices.one_of(
        lambda: _test(ops, value).zext(width),
        lambda: ops.expressions.apply(ops.binary(), value, 0),
        lambda: value.op(op),
        lambda: condition.select(value, ops.expressions.constant(value.type)),
    )
    return _used(ops, _diamond(ops, condition, arm, ops.choices.one_of(arm, lambda: value.like(ops.any_of(0, -1, 1)))))


def alike_arms(ops: Operands) -> Term:
    """A fold moves an operation that both arms end in past the phi."""
    shared, op, predicate, signed = ops.anything(), ops.binary(), ops.predicate(), ops.any_word("zext sext")
    narrow, wide, fresh = ops.type.with_bits(ops.half), ops.type.with_bits(ops.wide), ops.expressions.param
    cut = ops.expressions.recut(ops.type)
    arm = ops.choices.one_of(
        lambda: fresh(ops.type).op(op, shared),
        lambda: shared.op(op, fresh(ops.type)),
        lambda: fresh(narrow).resize(ops.w, signed),
        lambda: fresh(wide).trunc(ops.w),
        lambda: fresh(ops.type).cmp(predicate, shared).zext(ops.w),
        lambda: fresh(cut).bitcast(ops.type),
        ops.constant,
    )
    return _used(ops, _diamond(ops, _test(ops, _scalar(ops)), arm, ops.pick(arm, ops.constant)))


def condition_again(ops: Operands) -> Term:
    """A phi of constants repeats the condition, and a select on it repeats the branch."""
    condition, first, second = _test(ops, _scalar(ops)), ops.x, ops.y
    truths = [Term(condition.builder, splat(condition.type, bit)) for bit in ops.pick((1, 0), (0, 1))]
    again = _diamond(ops, condition, lambda: truths[0], lambda: ops.pick(truths[1], condition))
    return ops.pick(again, condition).select(first, second) if ops.choices.chance(0.7) else ops.logic(again, condition)


def switch(ops: Operands) -> Term:
    builder, value = ops.expressions.builder, _scalar(ops)
    tested = ops.either(
        lambda: value,
        lambda: value.op(ops.any_word("add sub xor shl and or"), ops.s),
        lambda: ops.c - value,
        lambda: ops.extend(value, ops.wide),
        lambda: _test(ops, value).select(value, ops.c),
    )
    drawn = (ops.choices.between(-2, 8) & tested.type.ones for _ in range(ops.choices.between(1, 3)))
    cases = [Const(tested.type, (number,)) for number in dict.fromkeys(drawn)]
    labels = [builder.name("case") for _ in range(len(cases) + 1)]
    builder.add("switch", VOID, tested.operand, *cases, labels=tuple(labels))

    def arm_for(case: Const) -> Arm:
        return lambda: ops.pick(Term(builder, case), tested, ops.expressions.constant(tested.type))

    return _used(ops, _merged(ops, labels, [lambda: tested, *map(arm_for, cases)]))


def recurrence(ops: Operands) -> Term:
    """A short loop. Analyses know the bits and the sign of a phi from its start and its step."""
    builder = ops.expressions.builder
    start = ops.either(
        ops.constant, lambda: ops.partly_known(ops.type), lambda: ops.number(ops.choices.one_of(1, 4, ops.sign))
    )
    step = ops.either(ops.constant, lambda: ops.number(ops.s), lambda: ops.partly_known(ops.type))
    before, loop, after = builder.label, builder.name("loop"), builder.name("exit")
    builder.branch(loop)
    builder.start(loop)
    count, value = (ops.expressions.term(builder.add("phi", type_)) for type_ in (I64, ops.type))
    next_count = builder.add("add", I64, count.operand, splat(I64, 1))
    next_value = ops.with_poison_flags(ops.any_word("add sub mul shl lshr ashr and or xor udiv"), value, step)
    result = ops.either(
        lambda: value.cmp(ops.predicate(), ops.any_of(0, 0, -1, ops.c)),
        lambda: ops.expressions.param(ops.type).op(ops.any_word("urem udiv and"), value),
        lambda: ops.expressions.wrap(value),
    )
    again = ops.expressions.term(next_count).cmp("ult", ops.choices.between(2, 4))
    builder.branch(loop, after, on=again.operand)
    incoming = ((splat(I64, 0), next_count), (start.operand, next_value.operand))
    for place, operands in enumerate(incoming):
        builder.blocks[loop][place] = builder.blocks[loop][place]._replace(operands=operands, labels=(before, loop))
    builder.start(after)
    return result


def memory_in_arms(ops: Pointers) -> Term:
    first, second, index, value = ops.p, ops.pick(ops.q, ops.p), ops.i, ops.x
    condition = ops.pick(ops.condition(), ops.compare(first, second))

    def stored(pointer: Operand) -> Term:
        ops.store(ops.expressions.operand(ops.type, 0), ops.pick(first, pointer))
        return value

    def address(pointer: Ref) -> Term:
        return ops.expressions.term(ops.at(ops.pick(first, pointer), ops.pick(index, ops.expressions.param(I64))))

    arm: Callable[[Ref], Term] = ops.choices.one_of(ops.load, stored, address, address)
    merged = _diamond(ops, condition, lambda: arm(first), lambda: arm(second))
    if arm is not address:
        return merged
    place = ops.pick(merged.operand, ops.at(merged.operand, 1))
    return ops.either(lambda: ops.load(place), lambda: ops.compare(place, first))


_IDIOMS = (guarded, guarded, alike_arms, alike_arms, condition_again, switch, recurrence)


def build(expressions: Expressions) -> Term:
    choices = expressions.choices
    if choices.chance(0.15):
        return memory_in_arms(pointers_for(expressions))
    return choices.pick(_IDIOMS)(Operands(expressions, choices.pick(expressions.swarm.types)))
