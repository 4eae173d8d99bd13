"""Sums under the flags that let LLVM reorder them. They are judged on the inputs on which every order is exact."""

from collections.abc import Sequence

from fuzz.generate.floats.operands import FloatOperands, by_name
from fuzz.generate.term import Term
from reference.ir.opcodes import FAST_MATH
from reference.syntax.dialect import has_opcode

_FLAG_SETS = (FAST_MATH, FAST_MATH, FAST_MATH, ("reassoc", "nsz"), ("reassoc", "contract"), ("reassoc",), ("contract",))

# A term of a sum, and whether it is subtracted.
_Signed = tuple[Term, bool]


def _allow_reordering(ops: FloatOperands) -> None:
    ops.expressions.builder.fast_math = ops.choices.pick(_FLAG_SETS)


def _total(ops: FloatOperands, terms: Sequence[_Signed]) -> Term:
    """The terms in their order, mostly as a chain and else in any grouping."""

    def grouped(some: Sequence[_Signed]) -> _Signed:
        if len(some) == 1:
            return some[0]
        cut = len(some) - 1 if ops.choices.chance(0.7) else ops.choices.between(1, len(some) - 1)
        (left, left_negative), (right, right_negative) = grouped(some[:cut]), grouped(some[cut:])
        if left_negative == right_negative:
            return left + right, left_negative
        return (right - left if left_negative else left - right), False

    total, negative = grouped(terms)
    return -total if negative else total


def _some_terms(ops: FloatOperands, values: Sequence[Term]) -> list[_Signed]:
    """Values come several times, so that terms cancel, double and share factors."""
    choices = ops.choices

    def term() -> Term:
        value = choices.pick(values)
        if choices.chance(0.7):
            return value
        return value * (choices.pick(values) if choices.chance(0.6) else choices.one_of(2.0, 3.0, -1.0, 0.5))

    return [(term(), choices.chance(0.35)) for _ in range(choices.between(2, 5))]


def reordered_sum(ops: FloatOperands) -> Term:
    _allow_reordering(ops)
    return _total(ops, _some_terms(ops, (ops.x, ops.x, ops.y, ops.y, ops.z, ops.real(1.0, 2.0, -3.0, 0.5))))


def sum_of_shuffles(ops: FloatOperands) -> Term:
    _allow_reordering(ops)
    total = _total(ops, _some_terms(ops, (ops.x, ops.x.shuffle(), ops.x.shuffle(ops.y), ops.y.shuffle())))
    builder = ops.expressions.builder
    if ops.choices.chance(0.6) or not has_opcode(builder.swarm.dialect, "vector.reduce.fadd"):
        return total
    start = ops.value(ops.type.scalar).operand
    return ops.expressions.term(builder.add_varied("vector.reduce.fadd", ops.type.scalar, start, total.operand))


def complex_sum(ops: FloatOperands) -> Term:
    """Complex numbers in alternate lanes: a sum of some and of their products, each perhaps rotated or conjugated."""
    _allow_reordering(ops)
    choices, type_ = ops.choices, ops.type
    count = choices.one_of(type_.lanes + type_.lanes % 2, 128 // type_.bits, 256 // type_.bits)
    vectors = [ops.expressions.param(type_.with_lanes(count)) for _ in range(choices.between(2, 3))]
    numbers = [[each.shuffle(mask=tuple(range(start, count, 2))) for start in (0, 1)] for each in vectors]
    real: list[_Signed] = []
    imaginary: list[_Signed] = []
    for _ in range(choices.between(2, 4)):
        (a, b), (c, d) = choices.pick(numbers), choices.pick(numbers)
        first, second = [(a, False)], [(b, False)]
        if choices.chance(0.35):
            first, second = [(a * c, False), (b * d, True)], [(a * d, False), (b * c, False)]
        for _turn in range(choices.one_of(0, 0, 0, 1, 2, 3)):
            first, second = _negated(second), first
        real += first
        imaginary += _negated(second) if choices.chance(0.1) else second
    if choices.chance(0.3):
        imaginary = list(choices.shuffled(imaginary))
    interleaved = tuple(lane // 2 + lane % 2 * (count // 2) for lane in range(count))
    return _total(ops, real).shuffle(_total(ops, imaginary), interleaved)


def _negated(terms: Sequence[_Signed]) -> list[_Signed]:
    return [(term, not negative) for term, negative in terms]


IDIOMS = by_name(reordered_sum)
LANE_IDIOMS = by_name(sum_of_shuffles, complex_sum)
