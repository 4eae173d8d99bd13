"""Grow an expression in which floating-point numbers and integers meet."""

from fuzz.generate import reals
from fuzz.generate.expressions import Expressions
from fuzz.generate.swarm import MAX_VECTOR_BITS
from fuzz.generate.term import Term
from reference.algebra.formats import BFLOAT, DOUBLE, HALF, SINGLE
from reference.algebra.formulas import FLOAT_PREDICATES
from reference.ir.types import I32, Type
from reference.ir.values import splat
from reference.syntax.dialect import has_opcode

ARITHMETIC = ("fadd", "fadd", "fsub", "fsub", "fmul", "fmul", "fmul", "fdiv", "fdiv", "frem")
EXTREMES = ("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum")
ROUNDINGS = ("floor", "ceil", "ftrunc", "round", "roundeven", "rint", "nearbyint")
UNARY = (*("fneg", "fabs") * 5, "sqrt", "sqrt", "canonicalize", *ROUNDINGS)
BINARY = (*ARITHMETIC, *EXTREMES, "copysign", "copysign")
# `true` and `false` fold at once.
PREDICATES = (*FLOAT_PREDICATES[1:-1], "oeq", "une", "olt", "ogt")
_FORMATS = (*[SINGLE] * 9, *[DOUBLE] * 7, *[HALF] * 3, BFLOAT)
# Most machines take a vector of a narrow format apart, with calls for each lane.
_FORMATS_OF_VECTORS = (*_FORMATS, *[SINGLE, DOUBLE] * 10)
_MOST_NARROW_LANES = 8
_INTEGER_WIDTHS = (1, 8, 8, 16, 16, 32, 32, 32, 64, 64)


class FloatExpressions(Expressions):
    def float_like(self, type_: Type) -> Type:
        """A floating-point type with as many lanes, if that is not too wide."""
        made = self._any_format(type_)
        bits = self.choices.one_of(128, 128, 256, MAX_VECTOR_BITS)
        return made.with_lanes(min(made.lanes, _MOST_NARROW_LANES if made.bits == 16 else bits // made.bits))

    def _any_format(self, type_: Type) -> Type:
        format_ = self.choices.pick(_FORMATS_OF_VECTORS if type_.lanes else _FORMATS)
        return type_.with_format(HALF if format_ == BFLOAT and "bfloat" not in self.swarm.dialect else format_)

    def other_format(self, type_: Type) -> Type:
        """The same lanes, in a format of another width."""
        while (other := self._any_format(type_)).bits == type_.bits:
            pass
        return other

    def integer_like(self, type_: Type) -> Type:
        """The same lanes, as integers of a machine's width or of one near the format's precision."""
        near = type_.format.precision + self.choices.between(-1, 2)
        usual = self.choices.pick(_INTEGER_WIDTHS)
        return type_.with_bits(self.choices.one_of(usual, usual, usual, type_.bits, type_.bits, near))

    def grow(self, type_: Type, depth: int) -> Term:
        if type_.kind == "float":
            return self._grow_float(type_, depth - 1)
        if self.choices.chance(0.3):
            return super().grow(type_, depth)
        known = [each.type for each in self.builder.params if each.type.kind == "float"]
        known = [each for each in known if each.lanes == type_.lanes]
        value = self.value(self.choices.pick(known) if known else self._any_format(type_), depth - 1)
        return self.test(value, depth - 1) if type_.bits == 1 else self.to_integer(value, type_)

    def _grow_float(self, type_: Type, depth: int) -> Term:
        choices = self.choices
        kind = choices.below(16)
        if kind < 9:
            return self.arithmetic(self.value(type_, depth), depth)
        if kind < 11:
            return self._select(type_, depth)
        if kind < 13:
            return self.value(self.other_format(type_), depth).convert(type_)
        if kind < 14:
            return self.value(self.integer_like(type_), depth).convert(type_, signed=choices.chance(0.5))
        step = choices.one_of("shuffle", "insert", "shuffle", "freeze", "branch", "load")
        made = self._steps[step](type_, depth)
        return made or self.value(type_.with_bits(type_.bits), depth).bitcast(type_)

    def arithmetic(self, first: Term, depth: int) -> Term:
        """Any operation that keeps the type."""
        choices = self.choices
        kind = choices.below(12)
        if kind < 4:
            return first.op(choices.pick(UNARY))
        if kind < 10:
            left, right = choices.shuffled([first, self.operand(first.type, depth)])
            return left.op(choices.pick(BINARY), right)
        if kind < 11:
            return self.ldexp(first, self.operand(first.type.with_bits(32), depth))
        left, *rest = choices.shuffled([first, self.operand(first.type, depth), self.operand(first.type, depth)])
        return left.op(choices.one_of("fma", "fmuladd"), *rest)

    def ldexp(self, value: Term, exponent: Term) -> Term:
        if not has_opcode(self.swarm.dialect, "ldexp"):
            return value * exponent.convert(value.type)
        return self.term(self.builder.add_varied("ldexp", value.type, value.operand, exponent.operand))

    def is_in_classes(self, value: Term) -> Term:
        if not has_opcode(self.swarm.dialect, "is.fpclass"):
            return value.cmp(self.choices.one_of("ord", "uno"), 0)
        classes = splat(I32, reals.draw_classes(self.choices))
        return self.term(self.builder.add("is.fpclass", value.type.with_bits(1), value.operand, classes))

    def test(self, value: Term, depth: int = 0) -> Term:
        """A condition on the value."""
        kind = self.choices.below(10)
        if kind < 2:
            return self.is_in_classes(value)
        if kind < 3:
            return sign_test(value, negative=self.choices.chance(0.5))
        other = self.choices.one_of(0.0, 0.0, -0.0) if kind < 6 else self.operand(value.type, depth)
        return value.cmp(self.choices.pick(PREDICATES), other)

    def to_integer(self, value: Term, type_: Type) -> Term:
        kind = self.choices.below(10)
        if kind == 0 and type_.bits == value.type.bits:
            return value.bitcast(type_)
        # Only scalars of these types stand for a function of the C library.
        if kind == 1 and type_.bits == 64 and not type_.lanes and value.type.bits >= 32:
            return self.term(self.builder.add(self.choices.one_of("llrint", "llround"), type_, value.operand))
        return value.convert(type_, signed=self.choices.chance(0.5), saturating=kind >= 7)

    def wrap(self, inner: Term) -> Term:
        choices, type_ = self.choices, inner.type
        if type_.kind != "float":
            if choices.chance(0.5):
                return super().wrap(inner)
            data = self._any_format(type_)
            if type_.bits == 1 and choices.chance(0.7):
                return inner.select(self.operand(data, 1), self.operand(data, 1))
            return inner.convert(data, signed=choices.chance(0.5))
        kind = choices.below(12)
        if kind < 4:
            return self.test(inner)
        if kind < 5:
            return inner.convert(self.other_format(type_))
        if kind < 6:
            return self.to_integer(inner, self.integer_like(type_))
        if kind < 7:
            return self.test(inner).select(*choices.shuffled([inner, self.operand(type_, 1)]))
        if kind < 8 and type_.lanes:
            return inner.lane(self.index(type_)) if choices.chance(0.5) else inner.shuffle()
        return self.arithmetic(inner, 1)


def bits_of(value: Term) -> Term:
    return value.bitcast(value.type.with_bits(value.type.bits))


def sign_test(value: Term, *, negative: bool = True) -> Term:
    return bits_of(value).cmp("slt", 0) if negative else bits_of(value).cmp("sgt", -1)
