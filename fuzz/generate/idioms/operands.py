"""The parts that an idiom is written with."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar, overload

from fuzz.generate.expressions import PREDICATES, Expressions
from fuzz.generate.term import Term
from reference.ir.types import Type

T = TypeVar("T")


class Operands:
    """The operands that an idiom is written with, which the idioms call `ops`.

    They have one-letter names so that an idiom reads like the formula in a comment of InstCombine. Each is drawn when
    it is first used, and stays the same after that.

    - `x`, `y`, `z` and `n` are values of the idiom's type. `y` and `z` are sometimes constants.
    - `b` and `e` are conditions.
    - `c` and `d` are numbers, and `s` and `t` are shift amounts that are in range.
    - `w` is the width of a lane in bits.
    """

    def __init__(self, expressions: Expressions, type_: Type, first: Term | None = None) -> None:
        self.expressions, self.choices, self.type, self.w = expressions, expressions.choices, type_, type_.bits
        self.sign = 1 << (self.w - 1)
        self._first = first

    @overload
    def pick(self, *options: Term) -> Term: ...
    @overload
    def pick(self, *options: int) -> int: ...
    @overload
    def pick(self, *options: Term | int) -> Term | int: ...
    @overload
    def pick(self, *options: T) -> T: ...
    def pick(self, *options: object) -> object:
        """Favours the first option, which is the usual one, since a fold fires only if every detail is right."""
        return options[0] if self.choices.chance(self.expressions.swarm.textbook_rate) else self.choices.pick(options)

    def word(self, words: str) -> str:
        return self.pick(*words.split())

    def any_of(self, *options: Term | int) -> Term | int:
        """Picks with even odds, for options of which none is more usual than another."""
        return self.choices.pick(options)

    def any_word(self, words: str) -> str:
        return self.choices.pick(words.split())

    def either(self, *shapes: Callable[[], Term]) -> Term:
        return self.choices.pick(shapes)()

    def value(self, type_: Type) -> Term:
        if self.choices.chance(0.1):
            return self.partly_known(type_)
        return self.expressions.grow(type_, 1) if self.choices.chance(0.12) else self.expressions.param(type_)

    def partly_known(self, type_: Type) -> Term:
        """A value with bits that an analysis can see, on which many folds depend."""
        expressions = self.expressions
        narrow = type_.with_bits(self.pick(1, max(type_.bits // 2, 1), type_.bits, type_.bits))
        value = self.extend(expressions.param(narrow), type_.bits)
        return value.op(
            self.any_word("and or or lshr shl"),
            expressions.numbers.amount(type_.bits) if self.choices.chance(0.3) else expressions.constant(type_),
        )

    def with_poison_flags(self, op: str, first: Term, *others: Term | int) -> Term:
        """Builds the operation with poison flags or attributes, which a fold that changes its operands must drop."""
        builder = self.expressions.builder
        usual = builder.swarm
        builder.swarm = usual._replace(attribute_rate=1, flag_rate=0.6)
        result = first.op(op, *others)
        builder.swarm = usual
        return result

    def number(self, number: int) -> Term:
        return Term(self.expressions.builder, self.expressions.numbers.spread(self.type, number))

    def anything(self) -> Term:
        return self.either(lambda: self.x, lambda: self.y, lambda: self.z, self.constant, self.constant)

    def constant(self) -> Term:
        return self.expressions.constant(self.type)

    def binary(self) -> str:
        return self.any_word("add sub mul and or xor shl lshr ashr add sub and or xor udiv sdiv urem srem smin umax")

    def logic(self, left: Term, right: Term) -> Term:
        """Joins two conditions, either with a select, which stops poison, or with a bitwise operation."""
        return self.either(
            lambda: left.op(self.word("and or and or xor"), right),
            lambda: left.select(right, 0),
            lambda: left.select(1, right),
        )

    def when(self, left: Term, predicate: str, right: Term | int, chosen: Term | int, otherwise: Term | int) -> Term:
        """A select, which is as often written with the opposite test."""
        chosen, otherwise = (side if isinstance(side, Term) else self.number(side) for side in (chosen, otherwise))
        if self.choices.chance(0.5):
            return left.cmp(predicate, right).select(chosen, otherwise)
        opposite = {"eq": "ne", "ne": "eq"}.get(predicate) or predicate[0] + _OPPOSITE[predicate[1:]]
        return left.cmp(opposite, right).select(otherwise, chosen)

    def predicate(self) -> str:
        return self.choices.pick(PREDICATES)

    def extend(self, term: Term, bits: int) -> Term:
        return term.resize(bits, "sext" if self.signed == "s" else "zext")

    def narrow(self) -> Term:
        """A narrower value, extended to the idiom's type."""
        return self.extend(self.value(self.type.with_bits(self.half)), self.w)

    # fmt: off
    @cached_property
    def x(self) -> Term: return self._first or self.value(self.type)
    @cached_property
    def y(self) -> Term: return self.constant() if self.choices.chance(0.2) else self.value(self.type)
    @cached_property
    def z(self) -> Term: return self.constant() if self.choices.chance(0.3) else self.value(self.type)
    @cached_property
    def n(self) -> Term: return self.value(self.type)
    @cached_property
    def b(self) -> Term: return self.expressions.value(self.type.with_bits(1), 1)
    @cached_property
    def e(self) -> Term: return self.expressions.value(self.type.with_bits(1), 1)
    @cached_property
    def c(self) -> int: return self.expressions.numbers.any(self.w)
    @cached_property
    def d(self) -> int: return self.expressions.numbers.any(self.w)
    @cached_property
    def s(self) -> int: return self.expressions.numbers.amount(self.w) % self.w
    @cached_property
    def t(self) -> int: return self.expressions.numbers.amount(self.w) % self.w
    @cached_property
    def signed(self) -> str: return self.choices.pick("us")
    @cached_property
    def half(self) -> int: return max(self.w // self.pick(2, 2, 2, 4), 1)
    @cached_property
    def wide(self) -> int: return min(self.pick(self.w * 2, self.w * 2, self.w * 2, self.w * 4, self.w + 1), 128)
    # fmt: on


_OPPOSITE = {"lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}

Idiom = Callable[[Operands], Term]
