"""Comparisons, the selects and extremes made of them, and what an analysis knows of a value's class."""

from fuzz.generate import reals
from fuzz.generate.floats.expressions import ROUNDINGS
from fuzz.generate.floats.operands import FloatOperands, by_name
from fuzz.generate.term import Term
from reference.ir.function import Attributes
from reference.ir.types import VOID


def _arm(ops: FloatOperands) -> Term:
    return ops.either(
        ops.anything,
        ops.zero,
        lambda: ops.x,
        lambda: ops.resigned(ops.x),
        lambda: ops.in_any_order(ops.binary(), ops.x, ops.anything()),
        lambda: ops.x.op(ops.unary()),
    )


def _test(ops: FloatOperands) -> Term:
    tested = ops.either(lambda: ops.x, lambda: ops.x, lambda: ops.resigned(ops.x))
    return ops.either(
        lambda: ops.expressions.test(tested),
        lambda: tested.cmp(ops.predicate(), ops.anything()),
        lambda: tested.cmp(ops.predicate(), ops.real(float("inf"), float("-inf"), 0.0)),
    )


def _of_known_class(ops: FloatOperands) -> Term:
    """An argument that lacks some classes, or a value of which that is easy to see."""
    builder = ops.expressions.builder
    if "nofpclass" not in builder.swarm.dialect or ops.choices.chance(0.3):
        return ops.either(lambda: ops.n.op("fabs"), ops.from_integer, ops.constant, lambda: ops.resigned(ops.x))
    value = ops.expressions.param(ops.type)
    builder.params[-1] = builder.params[-1]._replace(attributes=Attributes(nofpclass=reals.draw_classes(ops.choices)))
    return value


def _computed_from_known(ops: FloatOperands) -> Term:
    first = _of_known_class(ops)
    return ops.either(
        lambda: first.op(ops.binary(), _of_known_class(ops)),
        lambda: first.op(ops.binary(), _of_known_class(ops)),
        lambda: first.op(ops.arithmetic(), first),
        lambda: first.op(ops.any_word("fma fmuladd"), ops.pick(first, _of_known_class(ops)), _of_known_class(ops)),
        lambda: ops.expressions.arithmetic(first, 0),
        lambda: first.convert(ops.other),
        lambda: ops.select(ops.expressions.test(first), first, _of_known_class(ops)),
    )


def known_class(ops: FloatOperands) -> Term:
    return ops.expressions.test(_computed_from_known(ops))


def use_of_known_class(ops: FloatOperands) -> Term:
    """These fold away if the operand is never negative, a zero of one sign, or a NaN."""
    value = _computed_from_known(ops)
    return ops.either(
        lambda: value.op("fabs"),
        lambda: value + 0.0,
        lambda: value * 0.0,
        lambda: value.like(1.0).op("copysign", value),
        lambda: ops.expressions.wrap(value),
    )


def demanded_classes(ops: FloatOperands) -> Term:
    """A result that may not be of some classes lets its operands be simplified."""
    value = ops.either(
        lambda: _computed_from_known(ops),
        lambda: ops.expressions.arithmetic(ops.select(ops.b, ops.x, ops.k), 0),
        lambda: ops.resigned(ops.select(ops.b, _arm(ops), _of_known_class(ops))),
    )
    if "nofpclass" in ops.expressions.swarm.dialect:
        ops.expressions.builder.result_attributes = Attributes(nofpclass=reals.draw_classes(ops.choices))
    return value


def compare_operation(ops: FloatOperands) -> Term:
    value = ops.either(
        lambda: ops.x.op(ops.unary()),
        lambda: ops.in_any_order(ops.binary(), ops.x, ops.k),
        lambda: ops.x - ops.y,
        lambda: ops.select(ops.b, ops.k, ops.anything()),
    )
    return value.cmp(ops.predicate(), ops.either(ops.zero, ops.constant, lambda: ops.k, lambda: ops.x))


def compare_alike(ops: FloatOperands) -> Term:
    op = ops.unary()
    return ops.either(
        lambda: ops.x.op(op).cmp(ops.predicate(), ops.y.op(op)),
        lambda: ops.resigned(ops.x).cmp(ops.predicate(), ops.resigned(ops.x)),
        lambda: ops.x.op(ops.choices.pick(ROUNDINGS)).cmp(ops.predicate(), ops.x),
    )


def two_tests(ops: FloatOperands) -> Term:
    ordered, order = ops.any_word("ord uno"), ops.ordering()
    return ops.either(
        lambda: ops.logic(_test(ops), _test(ops)),
        lambda: ops.logic(ops.x.cmp(ops.predicate(), ops.y), ops.x.cmp(ops.predicate(), ops.y)),
        lambda: ops.logic(ops.x.cmp(ordered, 0.0), ops.n.cmp(ordered, 0.0)),
        lambda: ops.logic(*ops.choices.shuffled([ops.x.cmp(ordered, 0.0), _test(ops)])),
        lambda: ops.logic(ops.x.cmp(order, 2.0), ops.x.cmp(ops.ordering(), -2.0)),
        lambda: ops.logic(ops.x.cmp(order, ops.z), ops.n.cmp(order, ops.z)),
    )


def select_on_test(ops: FloatOperands) -> Term:
    chosen = _test(ops).select(_arm(ops), _arm(ops))
    return ops.either(lambda: chosen, lambda: chosen, lambda: ops.expressions.wrap(chosen))


def equal_in_arm(ops: FloatOperands) -> Term:
    """Two numbers that compare equal may be zeros of different signs."""
    known = ops.either(lambda: ops.y, ops.zero, lambda: ops.real(1.0, 2.0, float("inf")))
    arm = ops.either(lambda: ops.in_any_order(ops.arithmetic(), ops.x, ops.n), lambda: ops.x, lambda: _arm(ops))
    return ops.select(ops.x.cmp(ops.word("oeq une ueq one"), known), arm, ops.pick(known, ops.n, ops.x))


def operation_in_one_arm(ops: FloatOperands) -> Term:
    op = ops.binary()
    condition = ops.either(lambda: ops.b, lambda: _test(ops))
    other = ops.either(lambda: ops.x, lambda: ops.y, lambda: ops.in_any_order(op, ops.x, ops.z))
    return ops.select(condition, ops.in_any_order(op, ops.x, ops.y), other)


def operate_on_select(ops: FloatOperands) -> Term:
    condition = ops.either(lambda: ops.b, lambda: _test(ops))
    chosen = ops.select(condition, ops.either(ops.constant, lambda: ops.real(0.0, 1.0, -0.0)), _arm(ops))
    return ops.either(
        lambda: ops.expressions.wrap(chosen),
        lambda: ops.in_any_order(ops.binary(), chosen, ops.anything()),
        lambda: chosen.op(ops.binary(), ops.select(condition, ops.anything(), ops.anything())),
    )


def _extreme(ops: FloatOperands, first: Term, second: Term) -> Term:
    if ops.choices.chance(0.5):
        return ops.in_any_order(ops.extreme(), first, second)
    return ops.select(first.cmp(ops.ordering(), second), first, second)


def extreme_by_select(ops: FloatOperands) -> Term:
    return ops.either(
        lambda: ops.select(ops.x.cmp(ops.ordering(), ops.y), ops.x, ops.y),
        lambda: ops.select(ops.x.cmp(ops.ordering(), ops.zero()), ops.x, ops.zero()),
        lambda: ops.select(ops.x.cmp(ops.ordering(), ops.y), -ops.x, -ops.y),
        lambda: ops.select(
            ops.x.cmp(ops.any_word("uno ord"), 0.0), ops.pick(ops.y, ops.x), _extreme(ops, ops.x, ops.y)
        ),
    )


def nested_extremes(ops: FloatOperands) -> Term:
    inner = _extreme(ops, ops.x, ops.pick(ops.k, ops.y))
    return ops.either(
        lambda: _extreme(ops, inner, ops.anything()),
        lambda: ops.select(ops.x.cmp(ops.ordering(), limit := ops.constant()), limit, inner),
        lambda: inner.op(ops.binary(), _extreme(ops, ops.x, ops.y)),
        lambda: ops.expressions.wrap(inner),
    )


def guarded(ops: FloatOperands) -> Term:
    """An assumption or a branch says something of the value's class."""
    builder, condition = ops.expressions.builder, _test(ops).reduce("and").operand
    if ops.choices.chance(0.5):
        builder.add("assume", VOID, condition)
        return ops.expressions.wrap(ops.x)
    inside, join = builder.name("arm"), builder.name("join")
    before = builder.branch(*ops.choices.shuffled([inside, join]), on=condition)
    builder.start(inside)
    with builder.scope():
        value = ops.expressions.wrap(ops.x)
    last = builder.branch(join)
    builder.start(join)
    otherwise = ops.expressions.constant(value.type).operand
    return ops.expressions.term(builder.add("phi", value.type, value.operand, otherwise, labels=(last, before)))


IDIOMS = by_name(
    known_class,
    use_of_known_class,
    demanded_classes,
    compare_operation,
    compare_alike,
    two_tests,
    select_on_test,
    equal_in_arm,
    operation_in_one_arm,
    operate_on_select,
    extreme_by_select,
    nested_extremes,
    guarded,
)
