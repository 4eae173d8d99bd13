"""Values with operators, so that a shape can be written as an expression."""

from __future__ import annotations

from fuzz.generate import reals
from fuzz.generate.builder import Builder
from fuzz.generate.masks import draw_mask
from reference.algebra.formats import SINGLE
from reference.ir.opcodes import SHIFTS
from reference.ir.types import I32, Type, integer
from reference.ir.values import POISON, UNDEF, Const, Operand, filled, splat
from reference.syntax.dialect import has_opcode

_PICKS_FIRST = {"smin": "slt", "smax": "sgt", "umin": "ult", "umax": "ugt"}
# The floating-point opcodes that the operators stand for, and the nearest ones to those that some release lacks.
_FLOAT_OPS = {"add": "fadd", "sub": "fsub", "mul": "fmul"}
_OLDER_OPS = {"roundeven": "rint", "minimumnum": "minnum", "maximumnum": "maxnum"}
_MIRRORED = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le"}


class Term:
    """A number beside a term becomes a constant of its type. `>>` is `lshr`."""

    __slots__ = ("builder", "operand", "type")

    def __init__(self, builder: Builder, operand: Operand) -> None:
        self.builder, self.operand, self.type = builder, operand, operand.type

    def _make(
        self, op: str, type_: Type, *operands: Operand, **fields: tuple[str, ...] | tuple[int, ...] | str
    ) -> Term:
        return Term(self.builder, self.builder.add_varied(op, type_, *operands, **fields))  # type: ignore[arg-type]

    def like(self, other: Term | float, *, below: int = 0) -> Term:
        if isinstance(other, Term):
            return other
        lane = reals.lane_of(other, self.type) if self.type.kind == "float" else int(other)
        return Term(self.builder, self.builder.numbers.spread(self.type, lane, below=below))

    def op(self, op: str, *others: Term | float, flags: str = "") -> Term:
        """An operation whose operands and result have one type, spelled as the dialect allows."""
        choices, known = self.builder.choices, has_opcode(self.builder.swarm.dialect, op)
        rest = [self.like(other, below=self.type.bits if op in SHIFTS else 0) for other in others]
        if op in _PICKS_FIRST and (not known or choices.chance(0.2)):
            return self.cmp(_PICKS_FIRST[op], rest[0]).select(self, rest[0])
        if op == "abs" and (not known or choices.chance(0.2)):
            return self.cmp("slt", 0).select(-self, self)
        if op == "bswap" and self.type.bits % 16:
            op = "bitreverse"
        operands = (self.operand, *(each.operand for each in rest))
        if self.type.kind == "float":
            op = _FLOAT_OPS.get(op, op)
        return self._make(op if known else _OLDER_OPS.get(op, "shl"), self.type, *operands, flags=tuple(flags.split()))

    # fmt: off
    def __add__(self, other: Term | float) -> Term: return self.op("add", other)
    def __sub__(self, other: Term | float) -> Term: return self.op("sub", other)
    def __mul__(self, other: Term | float) -> Term: return self.op("mul", other)
    def __truediv__(self, other: Term | float) -> Term: return self.op("fdiv", other)
    def __and__(self, other: Term | int) -> Term: return self.op("and", other)
    def __or__(self, other: Term | int) -> Term: return self.op("or", other)
    def __xor__(self, other: Term | int) -> Term: return self.op("xor", other)
    def __lshift__(self, other: Term | int) -> Term: return self.op("shl", other)
    def __rshift__(self, other: Term | int) -> Term: return self.op("lshr", other)
    def __rsub__(self, number: int) -> Term: return self.like(number) - self
    def __rlshift__(self, number: int) -> Term: return self.like(number) << self
    def __rrshift__(self, number: int) -> Term: return self.like(number) >> self
    def __invert__(self) -> Term: return self ^ -1
    def __neg__(self) -> Term: return self.op("fneg") if self.type.kind == "float" else 0 - self
    # fmt: on

    def ashr(self, amount: Term | int) -> Term:
        return self.op("ashr", amount)

    def cmp(self, predicate: str, other: Term | float) -> Term:
        left, right = self.operand, self.like(other).operand
        if self.type.kind == "float":
            return self._make("fcmp", self.type.with_bits(1), left, right, predicate=predicate)
        if isinstance(other, Term) and self.builder.choices.chance(0.25):
            left, right = right, left
            predicate = predicate[0] + _MIRRORED.get(predicate[1:], predicate[1:])
        return self._make("icmp", self.type.with_bits(1), left, right, predicate=predicate)

    def three_way(self, op: str, other: Term, bits: int) -> Term:
        if has_opcode(self.builder.swarm.dialect, op) and bits > 1:
            return self._make(op, self.type.with_bits(bits), self.operand, other.operand)
        return self.cmp(f"{op[0]}gt", other).zext(bits) - self.cmp(f"{op[0]}lt", other).zext(bits)

    def overflowing(self, op: str, other: Term | int) -> tuple[Term, Term]:
        """The result and the overflow bit. `op` is such as `uadd`."""
        pair = self._make(
            f"{op}.with.overflow", self.type._replace(kind="pair"), self.operand, self.like(other).operand
        )
        result = self._make("extractvalue", self.type, pair.operand, indices=(0,))
        return result, self._make("extractvalue", self.type.with_bits(1), pair.operand, indices=(1,))

    def select(self, chosen: Term | float, otherwise: Term | float) -> Term:
        """At least one side is a term."""
        model = next(side for side in (chosen, otherwise) if isinstance(side, Term))
        return self._make("select", model.type, self.operand, model.like(chosen).operand, model.like(otherwise).operand)

    def resize(self, bits: int, extension: str) -> Term:
        if bits == self.type.bits:
            return self
        return self._make("trunc" if bits < self.type.bits else extension, self.type.with_bits(bits), self.operand)

    def zext(self, bits: int) -> Term:
        return self.resize(bits, "zext")

    def sext(self, bits: int) -> Term:
        return self.resize(bits, "sext")

    trunc = zext

    def convert(self, type_: Type, *, signed: bool = True, saturating: bool = False) -> Term:
        """To, from or between floating-point types. No cast joins `half` and `bfloat`, so those go through `float`."""
        sign = "s" if signed else "u"
        if type_ == self.type:
            return self
        if self.type.kind == "int":
            return self._make(f"{sign}itofp", type_, self.operand)
        if type_.kind == "int":
            saturates = saturating and has_opcode(self.builder.swarm.dialect, "fptosi.sat")
            return self._make(f"fpto{sign}i.sat" if saturates else f"fpto{sign}i", type_, self.operand)
        if type_.bits == self.type.bits:
            return self.convert(type_.with_format(SINGLE)).convert(type_)
        return self._make("fptrunc" if type_.bits < self.type.bits else "fpext", type_, self.operand)

    def bitcast(self, type_: Type) -> Term:
        return self if type_ == self.type else self._make("bitcast", type_, self.operand)

    def flat(self) -> Term:
        """All lanes as one integer."""
        return self.bitcast(integer(self.type.total_bits))

    def placeholder(self, type_: Type) -> Const:
        """An undef or poison constant, for an operand whose lanes are not read."""
        swarm = self.builder.swarm
        return filled(type_, UNDEF if swarm.undefined_lane == UNDEF else POISON)

    def shuffle(self, other: Term | None = None, mask: tuple[int, ...] = (), lanes: int = 0) -> Term:
        """With no mask, one is drawn."""
        builder, count = self.builder, self.type.lanes
        mask = mask or draw_mask(
            builder.choices,
            count,
            lanes or count,
            operands=2 if other else 1,
            undefined_lane_rate=builder.swarm.undefined_lane_rate,
        )
        second = other.operand if other else self.placeholder(self.type)
        return self._make("shufflevector", self.type.with_lanes(len(mask)), self.operand, second, indices=mask)

    def lane(self, index: Term | int) -> Term:
        return self._make("extractelement", self.type.scalar, self.operand, _index(index))

    def insert(self, value: Term, index: Term | int) -> Term:
        return self._make("insertelement", self.type, self.operand, value.operand, _index(index))

    def splat(self, type_: Type) -> Term:
        if not type_.lanes:
            return self
        return Term(self.builder, self.placeholder(type_)).insert(self, 0).shuffle(mask=(0,) * type_.lanes)

    def reduce(self, op: str) -> Term:
        return self._make(f"vector.reduce.{op}", self.type.scalar, self.operand) if self.type.lanes else self


def _index(index: Term | int) -> Operand:
    return index.operand if isinstance(index, Term) else splat(I32, index)
