"""The parts that a floating-point idiom is written with."""

from collections.abc import Callable
from functools import cached_property

from fuzz.generate.floats.expressions import ARITHMETIC, BINARY, EXTREMES, PREDICATES, UNARY, FloatExpressions
from fuzz.generate.idioms.operands import Operands
from fuzz.generate.term import Term
from reference.ir.types import Type


class FloatOperands(Operands):
    """As in `Operands`, `x`, `y`, `z` and `n` are values, and `b` and `e` are conditions. `k` is a constant."""

    expressions: FloatExpressions

    def value(self, type_: Type) -> Term:
        if type_.kind == "int":
            return super().value(type_)
        return self.expressions.grow(type_, 1) if self.choices.chance(0.12) else self.expressions.param(type_)

    def real(self, *values: float) -> Term:
        """One of these numbers, most often the first."""
        return self.x.like(self.pick(*values))

    def zero(self) -> Term:
        return self.x.like(self.choices.one_of(0.0, -0.0))

    def binary(self) -> str:
        return self.choices.pick(BINARY)

    def arithmetic(self) -> str:
        return self.choices.pick(ARITHMETIC)

    def extreme(self) -> str:
        return self.choices.pick(EXTREMES)

    def unary(self) -> str:
        return self.choices.pick(UNARY)

    def predicate(self) -> str:
        return self.choices.pick(PREDICATES)

    def ordering(self) -> str:
        return self.choices.pick("ou") + self.any_word("lt le gt ge")

    def in_any_order(self, op: str, *operands: Term) -> Term:
        first, *rest = self.choices.shuffled(operands)
        return first.op(op, *rest)

    def select(self, condition: Term, *arms: Term) -> Term:
        return condition.select(*self.choices.shuffled(arms))

    def negated(self, value: Term) -> Term:
        """In one of the ways that differ only for a zero or a NaN."""
        if self.choices.chance(0.7):
            return -value
        return self.either(lambda: value.like(-0.0) - value, lambda: value.like(0.0) - value, lambda: value * -1.0)

    def resigned(self, value: Term) -> Term:
        """The value, most often with another sign."""
        return self.either(
            lambda: value,
            lambda: self.negated(value),
            lambda: -value,
            lambda: value.op("fabs"),
            lambda: value.op("fabs"),
            lambda: -value.op("fabs"),
            lambda: value.op("copysign", self.expressions.operand(value.type, 0)),
        )

    def extended(self, source: Type) -> Term:
        return self.value(source).convert(self.type)

    def from_integer(self) -> Term:
        return self.value(self.integer).convert(self.type, signed=self.choices.chance(0.9) == (self.signed == "s"))

    @cached_property
    def k(self) -> Term:
        return self.constant()

    @cached_property
    def other(self) -> Type:
        """The same lanes in another format."""
        return self.expressions.other_format(self.type)

    @cached_property
    def integer(self) -> Type:
        return self.expressions.integer_like(self.type)


FloatIdiom = Callable[[FloatOperands], Term]


def by_name(*idioms: FloatIdiom) -> dict[str, FloatIdiom]:
    return {idiom.__name__: idiom for idiom in idioms}
