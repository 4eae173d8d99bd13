"""The bit-vector algebra in which every opcode's meaning is written.

A `Bits` is a row of lanes of one width. One lane stands for any number of equal lanes, and a
condition is a `Bits` of width 1.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reference.algebra.formats import Format, Primitive


def _lshr(a: Any, b: Any, width: int, ones: int) -> Any:
    return (a >> (b % width)) * (b < width)


def _ashr(a: Any, b: Any, width: int, ones: int) -> Any:
    sign = (a >> (width - 1)) * ones
    return _lshr(a ^ sign, b, width, ones) ^ sign


# Free of branches, so that each works on Python integers and on NumPy arrays alike. What a
# division by zero gives does not matter, since it is undefined behaviour.
PRIMITIVES: dict[str, Callable[[Any, Any, int, int], Any]] = {
    "add": lambda a, b, width, ones: (a + b) & ones,
    "sub": lambda a, b, width, ones: (a - b) & ones,
    "mul": lambda a, b, width, ones: (a * b) & ones,
    "udiv": lambda a, b, width, ones: a // (b + (b == 0)),
    "urem": lambda a, b, width, ones: a % (b + (b == 0)),
    "and": lambda a, b, width, ones: a & b,
    "or": lambda a, b, width, ones: a | b,
    "xor": lambda a, b, width, ones: a ^ b,
    "shl": lambda a, b, width, ones: ((a << (b % width)) & ones) * (b < width),
    "lshr": _lshr,
    "ashr": _ashr,
    "eq": lambda a, b, width, ones: a == b,
    "ult": lambda a, b, width, ones: a < b,
    "slt": lambda a, b, width, ones: (a ^ (ones // 2 + 1)) < (b ^ (ones // 2 + 1)),
}
COMPARISONS = frozenset({"eq", "ult", "slt"})


class Freedom(Enum):
    """What the LangRef leaves open. A source's choice is most likely to match a target's choice of the same kind."""

    NAN_SIGN = auto()
    NAN_PROPAGATES = auto()
    NAN_OPERAND = auto()
    NAN_STAYS_SIGNALLING = auto()
    NAN_PAYLOAD = auto()
    ZERO_SIGN = auto()
    SIGNALLING_NAN_WINS = auto()
    FLUSH = auto()
    ROUNDING = auto()
    ANY_VALUE = auto()
    REWRITE = auto()  # The value rests on a flag such as `reassoc`, and nothing that depends on it is judged.


class Algebra(ABC):
    """Makes the values that depend on no other."""

    # Visits to one block. Where it depends on the input whether a visit happens, it costs more.
    visit_budget = 64
    undecided_visit_cost = 1

    @abstractmethod
    def constant(self, width: int, lanes: Sequence[int]) -> Bits: ...

    @abstractmethod
    def undef(self, width: int, count: int) -> Bits:
        """Lanes that may be anything, and may differ at each use."""

    @abstractmethod
    def join(self, parts: Sequence[Bits]) -> Bits:
        """The lanes of all parts, in order."""

    @abstractmethod
    def choice(self, freedom: Freedom, width: int, count: int) -> Bits:
        """Lanes that may be anything, but are the same at each use."""

    @abstractmethod
    def compute(self, primitive: Primitive, operands: Sequence[Any]) -> Bits: ...

    def with_nan(self, format_: Format, is_nan: Bits, nan: Bits, number: Bits) -> Bits:
        """`nan`, which is some NaN of the format, where `is_nan` holds, and `number` elsewhere."""
        return is_nan.choose(nan, number)

    def up_to_nan(self, format_: Format, bits: Any) -> Bits:
        """The same numbers, though a NaN may become another. The result depends on fewer choices."""
        same: Bits = bits
        return same

    def reuse(self, parts: tuple[Bits, Bits], *, by_lane: bool = False) -> tuple[Bits, Bits]:
        """A value and its poison as one more use sees them: with every undef chosen anew.

        With `by_lane`, each lane is a use of its own.
        """
        return parts

    def varying_with(self, choice: Bits, operands: Sequence[Bits]) -> Bits:
        """The choice of an operation, which is made anew at each use if one of its operands is undef."""
        return choice

    def settle(self, bits: Bits) -> Bits:
        """The same lanes with every undef chosen once and for all."""
        return bits

    def never(self, condition: Any) -> bool:
        """Whether a condition is plainly false for every input."""
        return bool(condition.fixed == 0)

    def truth(self, value: bool) -> Bits:
        return self.constant(1, (int(value),))


class Bits(ABC):
    """`fixed` is the number in every lane, where that is known without looking at an input."""

    __slots__ = ("algebra", "count", "fixed", "width")
    algebra: Algebra
    width: int
    count: int
    fixed: int | None

    @abstractmethod
    def _apply(self, op: str, other: Any) -> Bits: ...

    @abstractmethod
    def _choose(self, if_true: Any, if_false: Any) -> Bits: ...

    @abstractmethod
    def _resize(self, width: int) -> Bits: ...

    @abstractmethod
    def _take(self, indices: Sequence[int]) -> Bits: ...

    @abstractmethod
    def _any(self, group: int) -> Bits: ...

    @abstractmethod
    def regroup(self, width: int) -> Bits:
        """The same bits cut into lanes of another width, lane 0 lowest."""

    @property
    def ones(self) -> int:
        return (1 << self.width) - 1

    @property
    def sign_bit(self) -> int:
        return 1 << (self.width - 1)

    def like(self, value: Bits | int) -> Bits:
        if isinstance(value, int):
            return self.algebra.constant(self.width, (value & self.ones,))
        return value

    def apply(self, op: str, operand: Bits | int) -> Bits:
        other = self.like(operand) if isinstance(operand, int) else operand
        if self.fixed is not None and other.fixed is not None:
            number = int(PRIMITIVES[op](self.fixed, other.fixed, self.width, self.ones))
            return self.algebra.constant(1 if op in COMPARISONS else self.width, (number,))
        if op in ("and", "or"):
            absorbing = 0 if op == "and" else self.ones
            for one, another in ((self, other), (other, self)):
                if one.fixed == absorbing:
                    return one
                if one.fixed == absorbing ^ self.ones:
                    return another
        return self._apply(op, other)

    def choose(self, if_true: Bits, if_false: Bits) -> Bits:
        if self.fixed is not None:
            return if_true if self.fixed else if_false
        if if_true is if_false or (if_true.fixed is not None and if_true.fixed == if_false.fixed):
            return if_true
        return self._choose(if_true, if_false)

    def resize(self, width: int) -> Bits:
        """Truncated, or extended with zeros."""
        if self.fixed is not None:
            return self.algebra.constant(width, (self.fixed & ((1 << width) - 1),))
        return self if width == self.width else self._resize(width)

    def sext(self, width: int) -> Bits:
        wide = self.resize(width)
        return (wide ^ self.sign_bit) - self.sign_bit

    def take(self, indices: Sequence[int]) -> Bits:
        return self._take([0] * len(indices) if self.count == 1 else indices)

    def spread(self, count: int) -> Bits:
        return self if self.count == count else self.take(range(count))

    def any(self, group: int = 0) -> Bits:
        """Whether a condition holds in some lane: of all, or of each `group` adjacent ones."""
        return self if self.count == 1 or group == 1 else self._any(group or self.count)

    def negative(self) -> Bits:
        return self.slt(0)

    def eq(self, other: Bits | int) -> Bits:
        return self.apply("eq", other)

    def ne(self, other: Bits | int) -> Bits:
        return ~self.eq(other)

    def ult(self, other: Bits | int) -> Bits:
        return self.apply("ult", other)

    def slt(self, other: Bits | int) -> Bits:
        return self.apply("slt", other)

    def lshr(self, other: Bits | int) -> Bits:
        return self.apply("lshr", other)

    def ashr(self, other: Bits | int) -> Bits:
        return self.apply("ashr", other)

    def udiv(self, other: Bits | int) -> Bits:
        return self.apply("udiv", other)

    def urem(self, other: Bits | int) -> Bits:
        return self.apply("urem", other)

    def __add__(self, other: Bits | int) -> Bits:
        return self.apply("add", other)

    def __sub__(self, other: Bits | int) -> Bits:
        return self.apply("sub", other)

    def __mul__(self, other: Bits | int) -> Bits:
        return self.apply("mul", other)

    def __and__(self, other: Bits | int) -> Bits:
        if self.width == 1 and not isinstance(other, int) and other.fixed is not None:
            return self if other.fixed else other
        return self.apply("and", other)

    def __or__(self, other: Bits | int) -> Bits:
        # Most of these join poison, of which there is mostly none.
        if not isinstance(other, int) and other.fixed == 0:
            return self
        return self.apply("or", other)

    def __xor__(self, other: Bits | int) -> Bits:
        return self.apply("xor", other)

    def __lshift__(self, other: Bits | int) -> Bits:
        return self.apply("shl", other)

    def __invert__(self) -> Bits:
        if self.fixed is not None:
            return self.algebra.constant(self.width, (self.fixed ^ self.ones,))
        return self ^ -1

    def __neg__(self) -> Bits:
        return self.like(0) - self
