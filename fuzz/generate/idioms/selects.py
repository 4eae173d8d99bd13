"""Selects, and conditions that say something about each other."""

from fuzz.generate.idioms.operands import Idiom, Operands
from fuzz.generate.term import Term
from reference.ir.opcodes import OPCODES
from reference.ir.types import VOID


def _arm(k: Operands) -> Term:
    return k.either(
        k.anything,
        lambda: k.x,
        lambda: k.x.op(k.binary(), k.anything()),
        lambda: k.anything().op(k.binary(), k.x),
        lambda: -k.pick(k.x, k.y),
        lambda: wrapped if (wrapped := k.expressions.wrap(k.x)).type == k.type else k.y,
    )


def _test(k: Operands) -> Term:
    return k.either(lambda: k.x, lambda: k.x, lambda: _arm(k)).cmp(k.predicate(), k.anything())


def equal_in_arm(k: Operands) -> Term:
    """Where a select tests for equality, folds put one side for the other."""
    known = k.either(lambda: k.y, k.constant, lambda: k.number(0))
    arm = _arm(k)
    if k.type.lanes and k.choices.chance(0.5):
        cut = k.expressions.recut(k.type)
        arm = k.either(
            lambda: k.x.shuffle(), lambda: k.expressions.apply(k.binary(), k.x.bitcast(cut), 0).bitcast(k.type)
        )
    return k.when(k.x, "eq", known, *k.choices.shuffled([arm, _arm(k)]))


def nested_selects(k: Operands) -> Term:
    first, second = k.either(lambda: _test(k), lambda: k.b), k.either(lambda: _test(k), lambda: k.e)
    inner = first.select(k.anything(), k.anything())
    outer = k.either(
        lambda: second,
        lambda: k.logic(first, second),
        lambda: ~first,
        lambda: inner.cmp(k.word("eq ne slt"), k.anything()),
    )
    return outer.select(*k.choices.shuffled([inner, k.either(k.anything, lambda: second.select(k.anything(), k.y))]))


def twin_arms(k: Operands) -> Term:
    op = k.binary()
    twins = [k.x.op(op, k.y), k.either(lambda: k.x.op(op, k.y), lambda: k.x.op(op, k.z), lambda: k.z.op(op, k.y))]
    return k.either(lambda: k.b.select(*twins), lambda: twins[0].op(k.binary(), twins[1]))


def promise_in_one_arm(k: Operands) -> Term:
    """Merging the twins must not give the promise to both."""
    op = k.any_word("add sub mul shl lshr or")
    chosen = k.b.select(*k.choices.shuffled([k.x.op(op, k.y), k.promised(op, k.x, k.y)]))
    return k.either(lambda: chosen.cmp(k.predicate(), k.pick(0, k.x, k.c)), lambda: k.expressions.wrap(chosen))


def operate_on_select(k: Operands) -> Term:
    chosen = k.either(lambda: _test(k), lambda: k.b).select(_arm(k), _arm(k))
    return k.either(
        lambda: k.expressions.wrap(chosen),
        lambda: k.pick(0, k.c, k.y) - chosen,
        lambda: k.anything().op(k.binary(), chosen),
        lambda: chosen.op(k.any_word("abs ctlz cttz ctpop freeze")),
        lambda: chosen.op(k.binary(), k.b.select(k.anything(), k.anything())),
    )


def promise_over_select(k: Operands) -> Term:
    """A fold that moves the operation into the arms runs it where the source did not."""
    chosen = k.b.select(*k.choices.shuffled([k.either(k.constant, lambda: _arm(k)), k.x]))
    op = k.any_word("smin smax umin umax uadd.sat ssub.sat abs ctlz add sub mul shl udiv srem")
    return k.promised(op, chosen, *[k.either(k.constant, k.anything)] * (OPCODES[op].arity - 1))


def conditional_change(k: Operands) -> Term:
    """A value or its negation, complement or neighbour, inside more of the same."""
    changed = k.either(
        lambda: k.promised("sub", k.number(0), k.x), lambda: ~k.x, lambda: k.promised("add", k.x, k.pick(1, -1, k.y))
    )
    chosen = k.either(lambda: k.b, lambda: _test(k)).select(*k.choices.shuffled([k.x, changed]))
    return k.either(lambda: k.anything() - chosen, lambda: ~chosen, lambda: chosen.op(k.binary(), k.anything()))


def three_way(k: Operands) -> Term:
    less, equal = k.x.cmp(f"{k.signed}lt", k.y), k.x.cmp(k.word("eq ne"), k.y)
    order = k.either(
        lambda: equal.select(0, less.select(k.number(-1), 1)),
        lambda: less.select(-1, equal.zext(k.w)),
        lambda: k.x.three_way(f"{k.signed}cmp", k.y, k.pick(k.w, 2, 8)),
    )
    return k.either(lambda: order, lambda: order.cmp(k.predicate(), k.pick(0, 1, -1)), lambda: -order)


def compare_alike(k: Operands) -> Term:
    op = k.binary()
    return k.either(
        lambda: k.x.op(op, k.z).cmp(k.predicate(), k.y.op(op, k.z)),
        lambda: k.x.op(op, k.c).cmp(k.predicate(), k.pick(k.d, k.x, k.y.op(op, k.d))),
        lambda: k.narrow().cmp(k.predicate(), k.either(k.narrow, k.constant)),
        lambda: k.x.trunc(k.half).cmp(k.predicate(), k.pick(k.c, k.y.trunc(k.half))),
        lambda: k.extend(k.x.trunc(k.half), k.w).cmp(k.predicate(), k.x),
    )


def assumed(k: Operands) -> Term:
    before = _arm(k)
    k.expressions.builder.add("assume", VOID, _test(k).reduce("and").operand)
    return before.op(k.binary(), _arm(k))


IDIOMS: dict[str, Idiom] = {
    **{
        idiom.__name__: idiom
        for idiom in (
            equal_in_arm,
            nested_selects,
            twin_arms,
            promise_in_one_arm,
            operate_on_select,
            promise_over_select,
            conditional_change,
            three_way,
            compare_alike,
            assumed,
        )
    },
    "select_on_test": lambda k: _test(k).select(_arm(k), _arm(k)),
    "two_tests": lambda k: k.logic(_test(k), _test(k)),
    "three_conditions": lambda k: k.logic(*k.choices.shuffled([k.logic(k.b, _test(k)), k.pick(k.b, k.e, _test(k))])),
    "in_range": lambda k: k.logic((k.x + k.c).cmp(k.predicate(), k.d), k.x.cmp(k.predicate(), k.anything())),
    "frozen": lambda k: (frozen := _arm(k).op("freeze")).op(k.binary(), k.pick(frozen, k.x)),
}
