"""The parts that an idiom is written with."""

from collections.abc import Callable
from functools import cached_property
from typing import TypeVar, overload

from fuzz.strategies.grower import PREDICATES, Grower
from fuzz.strategies.term import Term
from reference.ir import Type

T = TypeVar("T")


class Kit:
    """`x`, `y`, `z` and `n` are values of the idiom's type, `b` and `e` conditions, `c` and `d`
    numbers, and `s` a shift amount. Each is made when it is first used. `w` is the width.
    """

    def __init__(self, grower: Grower, type_: Type, first: Term | None = None) -> None:
        self.grower, self.dice, self.type, self.w = grower, grower.dice, type_, type_.bits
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
        """The first is the textbook's. A fold needs every detail right, which even odds seldom give."""
        return options[0] if self.dice.chance(self.grower.swarm.textbook_rate) else self.dice.pick(options)

    def word(self, words: str) -> str:
        return self.pick(*words.split())

    def any_of(self, *options: Term | int) -> Term | int:
        """Where none is more usual than another."""
        return self.dice.pick(options)

    def any_word(self, words: str) -> str:
        return self.dice.pick(words.split())

    def either(self, *shapes: Callable[[], Term]) -> Term:
        return self.dice.pick(shapes)()

    def value(self, type_: Type) -> Term:
        if self.dice.chance(0.1):
            return self.partly_known(type_)
        return self.grower.grow(type_, 1) if self.dice.chance(0.12) else self.grower.param(type_)

    def partly_known(self, type_: Type) -> Term:
        """A value with bits that an analysis can see, on which many folds depend."""
        grower = self.grower
        narrow = type_.with_bits(self.pick(1, max(type_.bits // 2, 1), type_.bits, type_.bits))
        value = self.extend(grower.param(narrow), type_.bits)
        return value.op(
            self.any_word("and or or lshr shl"),
            grower.numbers.amount(type_.bits) if self.dice.chance(0.3) else grower.constant(type_),
        )

    def promised(self, op: str, first: Term, *others: Term | int) -> Term:
        """The operation with flags or attributes, which a fold that changes its operands has to drop."""
        builder = self.grower.builder
        builder.swarm = (usual := builder.swarm)._replace(attribute_rate=1, flag_rate=0.6)
        result = first.op(op, *others)
        builder.swarm = usual
        return result

    def number(self, number: int) -> Term:
        return Term(self.grower.builder, self.grower.numbers.spread(self.type, number))

    def anything(self) -> Term:
        return self.either(lambda: self.x, lambda: self.y, lambda: self.z, self.constant, self.constant)

    def constant(self) -> Term:
        return self.grower.constant(self.type)

    def binary(self) -> str:
        return self.any_word("add sub mul and or xor shl lshr ashr add sub and or xor udiv sdiv urem srem smin umax")

    def logic(self, left: Term, right: Term) -> Term:
        """Two conditions joined, in the form that stops poison or in the one that does not."""
        return self.either(
            lambda: left.op(self.word("and or and or xor"), right),
            lambda: left.select(right, 0),
            lambda: left.select(1, right),
        )

    def when(self, left: Term, predicate: str, right: Term | int, chosen: Term | int, otherwise: Term | int) -> Term:
        """A select, which is as often written with the opposite test."""
        chosen, otherwise = (side if isinstance(side, Term) else self.number(side) for side in (chosen, otherwise))
        if self.dice.chance(0.5):
            return left.cmp(predicate, right).select(chosen, otherwise)
        opposite = {"eq": "ne", "ne": "eq"}.get(predicate) or predicate[0] + _OPPOSITE[predicate[1:]]
        return left.cmp(opposite, right).select(otherwise, chosen)

    def predicate(self) -> str:
        return self.dice.pick(PREDICATES)

    def extend(self, term: Term, bits: int) -> Term:
        return term.resize(bits, "sext" if self.signed == "s" else "zext")

    def narrow(self) -> Term:
        """A narrower value, extended to the idiom's type."""
        return self.extend(self.value(self.type.with_bits(self.half)), self.w)

    # fmt: off
    @cached_property
    def x(self) -> Term: return self._first or self.value(self.type)
    @cached_property
    def y(self) -> Term: return self.constant() if self.dice.chance(0.2) else self.value(self.type)
    @cached_property
    def z(self) -> Term: return self.constant() if self.dice.chance(0.3) else self.value(self.type)
    @cached_property
    def n(self) -> Term: return self.value(self.type)
    @cached_property
    def b(self) -> Term: return self.grower.value(self.type.with_bits(1), 1)
    @cached_property
    def e(self) -> Term: return self.grower.value(self.type.with_bits(1), 1)
    @cached_property
    def c(self) -> int: return self.grower.numbers.any(self.w)
    @cached_property
    def d(self) -> int: return self.grower.numbers.any(self.w)
    @cached_property
    def s(self) -> int: return self.grower.numbers.amount(self.w) % self.w
    @cached_property
    def t(self) -> int: return self.grower.numbers.amount(self.w) % self.w
    @cached_property
    def signed(self) -> str: return self.dice.pick("us")
    @cached_property
    def half(self) -> int: return max(self.w // self.pick(2, 2, 2, 4), 1)
    @cached_property
    def wide(self) -> int: return min(self.pick(self.w * 2, self.w * 2, self.w * 2, self.w * 4, self.w + 1), 128)
    # fmt: on


_OPPOSITE = {"lt": "ge", "ge": "lt", "gt": "le", "le": "gt"}

Idiom = Callable[[Kit], Term]
