"""Grow an expression of a wanted type from the swarm's steps."""

from collections.abc import Callable

from fuzz.generate.builder import Builder, draw_attributes
from fuzz.generate.swarm import MAX_VECTOR_BITS
from fuzz.generate.term import Term
from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.ir.function import PLAIN
from reference.ir.opcodes import OPCODES, SHIFTS
from reference.ir.types import I1, I32, I64, PTR, VOID, Type, integer
from reference.ir.values import Ref, splat

PREDICATES = (*INTEGER_PREDICATES, "eq", "eq", "ne", "ult", "slt", "sgt")
REDUCTIONS = ("add", "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
_MAX_PARAMS = 5


class Expressions:
    """`depth` bounds the levels of an expression, and the swarm's size its instructions."""

    def __init__(self, builder: Builder) -> None:
        self.builder, self.choices, self.swarm, self.numbers = builder, builder.choices, builder.swarm, builder.numbers
        self._steps: dict[str, Callable[[Type, int], Term | None]] = {
            "select": self._select,
            "resize": self._resize,
            "bitcast": self._bitcast,
            "shuffle": self._shuffle,
            "insert": self._insert,
            "extract": self._extract,
            "reduce": self._reduce,
            "splat": lambda type_, depth: self.value(type_.scalar, depth).splat(type_),
            "overflow": self._overflow,
            "scmp": lambda type_, depth: self._three_way("scmp", type_, depth),
            "ucmp": lambda type_, depth: self._three_way("ucmp", type_, depth),
            "freeze": lambda type_, depth: self.value(type_, depth).op("freeze"),
            "not": lambda type_, depth: ~self.value(type_, depth),
            "negate": lambda type_, depth: -self.value(type_, depth),
            "branch": self._branch,
            "load": lambda type_, _: self.load(type_),
            "float": self._float,
        }

    def term(self, ref: Ref) -> Term:
        return Term(self.builder, ref)

    def constant(self, type_: Type) -> Term:
        return Term(self.builder, self.numbers.constant(type_))

    def param(self, type_: Type) -> Term:
        return self.term(self.builder.param(type_))

    def leaf(self, type_: Type) -> Term:
        params = self.builder.params
        alike = [param for param in params if param.type == type_]
        if alike and (len(params) >= _MAX_PARAMS or self.choices.below(len(alike) + 1)):
            return self.term(self.choices.pick(alike).ref)
        return self.param(type_)

    def value(self, type_: Type, depth: int) -> Term:
        alike = [ref for ref in self.builder.pool if ref.type == type_]
        if alike and self.choices.chance(0.3):
            return self.term(self.choices.pick(alike))
        if depth <= 0 or self.builder.size >= self.swarm.size or self.choices.chance(0.2):
            return self.leaf(type_)
        return self.grow(type_, depth)

    def operand(self, type_: Type, depth: int) -> Term:
        return self.constant(type_) if self.choices.chance(0.4) else self.value(type_, depth)

    def grow(self, type_: Type, depth: int) -> Term:
        """A value that ends in a new instruction."""
        if type_.bits == 1 and self.choices.chance(0.6):
            return self.compare(type_, depth - 1)
        for step in self.choices.some(self.swarm.steps, 3):
            special = self._steps.get(step)
            made = special(type_, depth - 1) if special else self.apply(step, self.value(type_, depth - 1), depth - 1)
            if made:
                return made
        return self.apply(self.choices.pick(SHIFTS), self.value(type_, depth - 1), depth - 1)

    def apply(self, op: str, first: Term, depth: int) -> Term:
        """The operation on `first`, and on whatever else it takes."""
        type_, arity = first.type, OPCODES[op].arity
        rest: list[Term | int] = [self.operand(type_, depth) for _ in range(arity - 1)]
        if op in (*SHIFTS, "fshl", "fshr", "ushl.sat", "sshl.sat") and self.choices.chance(0.55):
            rest[-1] = self.numbers.amount(type_.bits)
        elif arity == 2 and not OPCODES[op].commutative and self.choices.chance(0.25):
            return first.like(rest[0]).op(op, first)
        if arity == 3 and self.choices.chance(0.5):
            return self.choices.one_of(first.op(op, first, rest[1]), first.like(rest[0]).op(op, first, rest[1]))
        return first.op(op, *rest)

    def wrap(self, inner: Term) -> Term:
        """One more instruction, which uses `inner`."""
        choices, type_ = self.choices, inner.type
        step = choices.pick(self.swarm.steps)
        if type_.kind != "int":
            return inner
        if type_.bits == 1 and choices.chance(0.5):
            data = self.other_width(type_)
            if choices.chance(0.5):
                return inner.resize(data.bits, choices.one_of("zext", "sext"))
            return inner.select(self.operand(data, 1), self.operand(data, 1))
        if choices.chance(0.2):
            return inner.cmp(choices.pick(PREDICATES), self.operand(type_, 1))
        if step == "select":
            return self.value(type_.with_bits(1), 1).select(*choices.shuffled([inner, self.operand(type_, 1)]))
        if step in OPCODES and step not in self._steps:
            return self.apply(step, inner, 1)
        if step == "bitcast":
            return inner.bitcast(self.recut(type_))
        if type_.lanes and step in ("shuffle", "splat", "insert"):
            second = self.operand(type_, 1) if choices.chance(0.5) else None
            return inner.shuffle(second, lanes=self.other_lanes(type_).lanes)
        if type_.lanes and step in ("extract", "reduce"):
            return inner.lane(self.index(type_)) if step == "extract" else inner.reduce(choices.pick(REDUCTIONS))
        return inner.resize(self.other_width(type_).bits, choices.one_of("zext", "sext"))

    def other_width(self, type_: Type) -> Type:
        palette = [each.bits for each in self.swarm.types]
        near = (type_.bits * 2, type_.bits // 2, type_.bits * 4, type_.bits // 4, 1) if type_.bits > 1 else ()
        limit = min(128, 2 * MAX_VECTOR_BITS // type_.count)
        fitting = [bits for bits in (*near, *near[:2], *palette) if 0 < bits <= limit and bits != type_.bits]
        return type_.with_bits(self.choices.pick(fitting or [8]))

    def other_lanes(self, type_: Type) -> Type:
        """A vector of the same lanes, most often of the same length."""
        n = type_.lanes
        near = (n, n, n, n, n * 2, n // 2, n // 2, n + 1) if n else (2, 4, 128 // type_.bits)
        counts = (*near, *(each.lanes for each in self.swarm.types))
        limit = min(64, 2 * MAX_VECTOR_BITS // type_.bits)
        return type_.with_lanes(self.choices.pick([count for count in counts if 0 < count <= limit] or [type_.count]))

    def recut(self, type_: Type) -> Type:
        """Another way to cut the same bits into lanes."""
        total = type_.total_bits
        widths = {1, 8, 16, 32, 64, type_.bits * 2, type_.bits // 2 or 1, total} - {type_.bits}
        cuts = [integer(bits, total // bits) for bits in sorted(widths) if not total % bits and total <= 64 * bits]
        cuts = [cut.scalar if cut.lanes == 1 and self.choices.chance(0.8) else cut for cut in cuts if cut.bits <= 128]
        return self.choices.pick(cuts or [type_])

    def index(self, type_: Type) -> Term | int:
        choices = self.choices
        if choices.chance(0.8):
            out_of_range = choices.chance(0.03 + self.swarm.undefined_lane_rate / 2)
            return type_.lanes if out_of_range else choices.below(type_.lanes)
        index = self.value(choices.one_of(I32, I32, I64, integer(max(type_.bits, 8))), 1)
        return index & (type_.lanes - 1) if choices.chance(0.4) else index

    def compare(self, type_: Type, depth: int) -> Term:
        shape = (type_.lanes, type_.scalable)
        refs = (*self.builder.pool, *(param.ref for param in self.builder.params))
        known = [ref.type for ref in refs if (ref.type.lanes, ref.type.scalable) == shape]
        known = [each for each in known if each.kind == "int" and each.bits > 1]
        compared = self.choices.pick(known) if known and self.choices.chance(0.8) else self.other_width(type_)
        return self.value(compared, depth).cmp(self.choices.pick(PREDICATES), self.operand(compared, depth))

    def pointer(self) -> Ref:
        base = self.leaf(PTR).operand
        assert isinstance(base, Ref)
        if self.choices.chance(0.6):
            return base
        offset = splat(I64, self.choices.one_of(1, 2, 4, 8, 16))
        return self.builder.add("getelementptr", PTR, base, offset, element=Type("bytes", 8), flags=("inbounds",))

    def load(self, type_: Type, pointer: Ref | None = None) -> Term | None:
        if type_.bits % 8:
            return None
        has_range = self.choices.chance(self.swarm.attribute_rate)
        ranges = draw_attributes(self.numbers, type_, metadata=True).range_metadata if has_range else ()
        attributes = PLAIN._replace(align=1, range_metadata=ranges)
        return self.term(self.builder.add("load", type_, pointer or self.pointer(), attributes=attributes))

    def store(self, value: Term, pointer: Ref) -> None:
        if value.type.bits % 8 == 0:
            self.builder.add("store", VOID, value.operand, pointer, attributes=PLAIN._replace(align=1))

    def _select(self, type_: Type, depth: int) -> Term:
        arms = self.choices.shuffled([self.operand(type_, depth), self.operand(type_, depth)])
        condition = I1 if self.choices.chance(0.15) else type_.with_bits(1)
        fixed = condition.lanes and self.choices.chance(0.1)
        return (self.constant(condition) if fixed else self.value(condition, max(depth, 1))).select(*arms)

    def _resize(self, type_: Type, depth: int) -> Term:
        return self.value(self.other_width(type_), depth).resize(type_.bits, self.choices.one_of("zext", "sext"))

    def _bitcast(self, type_: Type, depth: int) -> Term:
        source = self.recut(type_)
        return (self.constant(source) if self.choices.chance(0.05) else self.value(source, depth)).bitcast(type_)

    def _shuffle(self, type_: Type, depth: int) -> Term | None:
        if not type_.lanes:
            return self._extract(type_, depth)
        source = self.other_lanes(type_)
        first = self.value(source, depth)
        return first.shuffle(self.operand(source, depth) if self.choices.chance(0.6) else None, lanes=type_.lanes)

    def _insert(self, type_: Type, depth: int) -> Term | None:
        if not type_.lanes:
            return None
        return self.operand(type_, depth).insert(self.operand(type_.scalar, depth), self.index(type_))

    def _extract(self, type_: Type, depth: int) -> Term | None:
        if type_.lanes:
            return self._insert(type_, depth)
        source = self.other_lanes(type_)
        return self.value(source, depth).lane(self.index(source))

    def _reduce(self, type_: Type, depth: int) -> Term | None:
        return None if type_.lanes else self.value(self.other_lanes(type_), depth).reduce(self.choices.pick(REDUCTIONS))

    def _overflow(self, type_: Type, depth: int) -> Term:
        op = self.choices.pick("us") + self.choices.one_of("add", "sub", "mul")
        data = self.other_width(type_) if type_.bits == 1 else type_
        result, overflowed = self.value(data, depth).overflowing(op, self.operand(data, depth))
        if type_.bits == 1:
            return overflowed
        return overflowed.select(self.operand(type_, depth), result) if self.choices.chance(0.7) else result

    def _three_way(self, op: str, type_: Type, depth: int) -> Term:
        data = self.choices.one_of(type_, self.other_width(type_))
        return self.value(data, depth).three_way(op, self.operand(data, depth), type_.bits)

    def _float(self, type_: Type, depth: int) -> Term | None:
        if type_.bits not in (32, 64):
            return None
        real = self.value(type_, depth).bitcast(type_._replace(kind="float"))
        if self.choices.chance(0.5):
            changed = self.builder.add(self.choices.one_of("fneg", "fabs"), real.type, real.operand)
            return Term(self.builder, changed).bitcast(type_)
        other = self.operand(type_, 0).bitcast(real.type)
        return real.cmp(self.choices.pick(list(FLOAT_PREDICATES)), other).sext(type_.bits)

    def _branch(self, type_: Type, depth: int) -> Term:
        """A diamond or a triangle, with a phi where it joins."""
        builder = self.builder
        condition = self.value(I1, 1).operand
        arms, join = [builder.name("arm") for _ in range(self.choices.between(1, 2))], builder.name("join")
        incoming = []
        if len(arms) == 2:
            builder.branch(*arms, on=condition)
        else:
            direct = self.operand(type_, 0).operand
            incoming.append((direct, builder.branch(arms[0], join, on=condition)))
        for label in arms:
            builder.start(label)
            with builder.scope():
                value = self.operand(type_, max(depth, 1)).operand
            incoming.append((value, builder.branch(join)))
        builder.start(join)
        values, labels = zip(*incoming, strict=True)
        return self.term(builder.add("phi", type_, *values, labels=labels))
