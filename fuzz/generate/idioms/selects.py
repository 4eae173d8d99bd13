"""Selects, and conditions that say something about each other."""

from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.term import Term
from reference.ir.opcodes import OPCODES
from reference.ir.types import VOID


def _arm(ops: Operands) -> Term:
    return ops.either(
        ops.anything,
        lambda: ops.x,
        lambda: ops.x.op(ops.binary(), ops.anything()),
        lambda: ops.anything().op(ops.binary(), ops.x),
        lambda: -ops.pick(ops.x, ops.y),
        lambda: wrapped if (wrapped := ops.expressions.wrap(ops.x)).type == ops.type else ops.y,
    )


def _test(ops: Operands) -> Term:
    return ops.either(lambda: ops.x, lambda: ops.x, lambda: _arm(ops)).cmp(ops.predicate(), ops.anything())


def equal_in_arm(ops: Operands) -> Term:
    """Where a select tests for equality, folds put one side for the other."""
    known = ops.either(lambda: ops.y, ops.constant, lambda: ops.number(0))
    arm = _arm(ops)
    if ops.type.lanes and ops.choices.chance(0.5):
        cut = ops.expressions.recut(ops.type)
        arm = ops.either(
            lambda: ops.x.shuffle(),
            lambda: ops.expressions.apply(ops.binary(), ops.x.bitcast(cut), 0).bitcast(ops.type),
        )
    return ops.when(ops.x, "eq", known, *ops.choices.shuffled([arm, _arm(ops)]))


def nested_selects(ops: Operands) -> Term:
    first, second = ops.either(lambda: _test(ops), lambda: ops.b), ops.either(lambda: _test(ops), lambda: ops.e)
    inner = first.select(ops.anything(), ops.anything())
    outer = ops.either(
        lambda: second,
        lambda: ops.logic(first, second),
        lambda: ~first,
        lambda: inner.cmp(ops.word("eq ne slt"), ops.anything()),
    )
    return outer.select(
        *ops.choices.shuffled([inner, ops.either(ops.anything, lambda: second.select(ops.anything(), ops.y))])
    )


def twin_arms(ops: Operands) -> Term:
    op = ops.binary()
    twins = [
        ops.x.op(op, ops.y),
        ops.either(lambda: ops.x.op(op, ops.y), lambda: ops.x.op(op, ops.z), lambda: ops.z.op(op, ops.y)),
    ]
    return ops.either(lambda: ops.b.select(*twins), lambda: twins[0].op(ops.binary(), twins[1]))


def flags_in_one_arm(ops: Operands) -> Term:
    """A fold that merges the two arms must drop the poison flags that only one of them has."""
    op = ops.any_word("add sub mul shl lshr or")
    chosen = ops.b.select(*ops.choices.shuffled([ops.x.op(op, ops.y), ops.with_poison_flags(op, ops.x, ops.y)]))
    return ops.either(
        lambda: chosen.cmp(ops.predicate(), ops.pick(0, ops.x, ops.c)), lambda: ops.expressions.wrap(chosen)
    )


def operate_on_select(ops: Operands) -> Term:
    chosen = ops.either(lambda: _test(ops), lambda: ops.b).select(_arm(ops), _arm(ops))
    return ops.either(
        lambda: ops.expressions.wrap(chosen),
        lambda: ops.pick(0, ops.c, ops.y) - chosen,
        lambda: ops.anything().op(ops.binary(), chosen),
        lambda: chosen.op(ops.any_word("abs ctlz cttz ctpop freeze")),
        lambda: chosen.op(ops.binary(), ops.b.select(ops.anything(), ops.anything())),
    )


def flags_over_select(ops: Operands) -> Term:
    """A fold that moves the operation into the arms runs it where the source did not."""
    chosen = ops.b.select(*ops.choices.shuffled([ops.either(ops.constant, lambda: _arm(ops)), ops.x]))
    op = ops.any_word("smin smax umin umax uadd.sat ssub.sat abs ctlz add sub mul shl udiv srem")
    return ops.with_poison_flags(op, chosen, *[ops.either(ops.constant, ops.anything)] * (OPCODES[op].arity - 1))


def conditional_change(ops: Operands) -> Term:
    """A value or its negation, complement or neighbour, inside more of the same."""
    changed = ops.either(
        lambda: ops.with_poison_flags("sub", ops.number(0), ops.x),
        lambda: ~ops.x,
        lambda: ops.with_poison_flags("add", ops.x, ops.pick(1, -1, ops.y)),
    )
    chosen = ops.either(lambda: ops.b, lambda: _test(ops)).select(*ops.choices.shuffled([ops.x, changed]))
    return ops.either(lambda: ops.anything() - chosen, lambda: ~chosen, lambda: chosen.op(ops.binary(), ops.anything()))


def three_way(ops: Operands) -> Term:
    less, equal = ops.x.cmp(f"{ops.signed}lt", ops.y), ops.x.cmp(ops.word("eq ne"), ops.y)
    order = ops.either(
        lambda: equal.select(0, less.select(ops.number(-1), 1)),
        lambda: less.select(-1, equal.zext(ops.w)),
        lambda: ops.x.three_way(f"{ops.signed}cmp", ops.y, ops.pick(ops.w, 2, 8)),
    )
    return ops.either(lambda: order, lambda: order.cmp(ops.predicate(), ops.pick(0, 1, -1)), lambda: -order)


def compare_alike(ops: Operands) -> Term:
    op = ops.binary()
    return ops.either(
        lambda: ops.x.op(op, ops.z).cmp(ops.predicate(), ops.y.op(op, ops.z)),
        lambda: ops.x.op(op, ops.c).cmp(ops.predicate(), ops.pick(ops.d, ops.x, ops.y.op(op, ops.d))),
        lambda: ops.narrow().cmp(ops.predicate(), ops.either(ops.narrow, ops.constant)),
        lambda: ops.x.trunc(ops.half).cmp(ops.predicate(), ops.pick(ops.c, ops.y.trunc(ops.half))),
        lambda: ops.extend(ops.x.trunc(ops.half), ops.w).cmp(ops.predicate(), ops.x),
    )


def assumed(ops: Operands) -> Term:
    before = _arm(ops)
    ops.expressions.builder.add("assume", VOID, _test(ops).reduce("and").operand)
    return before.op(ops.binary(), _arm(ops))


IDIOMS: dict[str, Idiom] = {
    **{
        idiom.__name__: idiom
        for idiom in (
            equal_in_arm,
            nested_selects,
            twin_arms,
            flags_in_one_arm,
            operate_on_select,
            flags_over_select,
            conditional_change,
            three_way,
            compare_alike,
            assumed,
        )
    },
    "select_on_test": lambda ops: _test(ops).select(_arm(ops), _arm(ops)),
    "two_tests": lambda ops: ops.logic(_test(ops), _test(ops)),
    "three_conditions": lambda ops: ops.logic(
        *ops.choices.shuffled([ops.logic(ops.b, _test(ops)), ops.pick(ops.b, ops.e, _test(ops))])
    ),
    "in_range": lambda ops: ops.logic(
        (ops.x + ops.c).cmp(ops.predicate(), ops.d), ops.x.cmp(ops.predicate(), ops.anything())
    ),
    "frozen": lambda ops: (frozen := _arm(ops).op("freeze")).op(ops.binary(), ops.pick(frozen, ops.x)),
}
