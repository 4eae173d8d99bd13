"""Cases around a machine's own intrinsics, with the operands and users that LLVM's folds of them look for."""

from collections import defaultdict
from functools import cache

from fuzz.generate.builder import Builder
from fuzz.generate.choices import Choices
from fuzz.generate.expressions import PREDICATES, Expressions
from fuzz.generate.scalable import scalable_code
from fuzz.generate.swarm import Swarm
from fuzz.generate.term import Term
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.ir.target_intrinsics import BY_EXTENSION, TARGET_INTRINSICS, with_needed_features
from reference.ir.target_intrinsics.row import Extension, Role, Signature, Wiring
from reference.ir.types import I32, Type, integer
from reference.ir.values import POISON, Const, splat
from reference.syntax.dialect import Dialect

PATTERN = "target-intrinsics"
_PTRUE, _ALL_LANES = "aarch64.sve.ptrue", 31
# Other batches have few scalable vectors, so this share of the cases for SVE has those and no intrinsic of its own.
_PLAIN_SCALABLE_SHARE = 0.6
# These take scalable vectors too.
_LANEWISE_STEPS = ("add", "sub", "and", "or", "xor", "shl", "lshr", "ashr", "smin", "umin", "smax", "umax", "select")
_Call = tuple[str, Signature]


@cache
def _calls_by_group(extension: Extension, dialect: Dialect) -> list[list[_Call]]:
    groups: defaultdict[tuple[str, Wiring], list[_Call]] = defaultdict(list)
    for op, row in BY_EXTENSION[extension].items():
        if op in dialect and row.wiring is not Wiring.PATTERN:
            # Few hosts can run AVX-512.
            times = 1 if "avx512" in row.features else 4
            groups[row.group, row.wiring] += [(op, form) for form in row.forms] * times
    return list(groups.values())


def has_intrinsics(extension: Extension, dialect: Dialect) -> bool:
    return bool(_calls_by_group(extension, dialect))


def around_intrinsics(choices: Choices, swarm: Swarm, extension: Extension | None) -> Function:
    """Without an extension, one is drawn."""
    extension = extension or choices.pick([each for each in Extension if has_intrinsics(each, swarm.dialect)])
    if (
        extension is Extension.SVE
        and choices.chance(_PLAIN_SCALABLE_SHARE)
        and (plain := scalable_code(choices, swarm))
    ):
        return plain
    groups = _calls_by_group(extension, swarm.dialect)
    # A large group is drawn more often, though not in proportion.
    op, form = choices.pick(max(choices.some(groups, choices.one_of(1, 1, 2)), key=len))
    swarm = swarm._replace(types=tuple(_as_integers(each) for each in form if each.bits > 1), size=swarm.size + 3)
    if extension is Extension.SVE:
        swarm = swarm._replace(steps=choices.some(_LANEWISE_STEPS, 4), undefined_lane_rate=0)
    elif swarm.undefined_lane != POISON:  # Nothing says what these intrinsics make of undef.
        swarm = swarm._replace(undefined_lane_rate=0)
    builder = Builder(choices, swarm._replace(use_rate=0))
    writer = _Writer(Expressions(builder), groups)
    result = writer.call(op, form, depth=2)
    for _ in range(choices.one_of(0, 1, 1, 1, 2, 2)):
        result = writer.user_of(result)
    return with_needed_features(tidy_names(builder.finish(result.operand)))


def _as_integers(type_: Type) -> Type:
    return type_.with_bits(type_.bits)


class _Writer:
    def __init__(self, expressions: Expressions, groups: list[list[_Call]]) -> None:
        self.expressions, self.groups = expressions, groups
        self.builder, self.choices, self.numbers = expressions.builder, expressions.choices, expressions.numbers

    def call(self, op: str, form: Signature, depth: int, data: Term | None = None) -> Term:
        """`data` becomes one of the operands. Floating-point lanes are made from integers, and turned back."""
        row, (*given, result) = TARGET_INTRINSICS[op], form
        places = [place for place, role in enumerate(row.roles) if role is Role.DATA]
        bits = given[places[0]].bits
        fitting = [place for place in places if data and given[place].total_bits == data.type.total_bits]
        data_place = self.choices.pick(fitting) if fitting else None
        operands = []
        for place, (role, type_) in enumerate(zip(row.roles, given, strict=True)):
            if data and place == data_place:
                operand = data
            elif role is Role.IMMEDIATE and row.immediates:
                legal = row.immediates(result.bits)
                operand = self._term(splat(type_, self.choices.one_of(legal[0], legal[-1], self.choices.pick(legal))))
            elif role is Role.AMOUNT and row.wiring is Wiring.LOW_COUNT and self.choices.chance(0.7):
                operand = self._amount(integer(64, 2), bits, signed=False)
            else:
                operand = self._operand(role, _as_integers(type_), bits, depth)
            operands.append(operand.bitcast(type_).operand)
        return self.expressions.term(self.builder.add(op, result, *operands)).bitcast(_as_integers(result))

    def _term(self, constant: Const) -> Term:
        return Term(self.builder, constant)

    def _operand(self, role: Role, type_: Type, bits: int, depth: int) -> Term:
        if role is Role.PREDICATE:
            return self._predicate(type_)
        if role is Role.DATA or self.choices.chance(0.12):
            return self._data(type_, depth)
        if role is Role.INDICES:
            return self._indices(type_)
        if role is Role.MASK:
            return self._mask(type_)
        return self._amount(type_, bits, signed=role is Role.SIGNED_AMOUNT)

    def _data(self, type_: Type, depth: int) -> Term:
        expressions, kind = self.expressions, self.choices.below(20)
        if kind < 7:
            return expressions.leaf(type_)
        if kind < 10:
            return expressions.constant(type_) if kind < 9 else self._listed(type_, self._edges(type_))
        if kind < 14:
            return self._partly_known(type_)
        if kind < 17 and depth and (calls := self._calls_with(type_, -1)):
            return self.call(*self.choices.pick(calls), depth - 1).bitcast(type_)
        if kind == 17 and type_.lanes > 1 and not type_.scalable:
            return expressions.leaf(type_).shuffle(expressions.operand(type_, 0) if self.choices.chance(0.5) else None)
        return expressions.value(type_, 2)

    def _calls_with(self, type_: Type, place: int) -> list[_Call]:
        """Those of one group that have a value of this size as their result, or as an operand."""
        size = (type_.total_bits, type_.scalable)
        return [
            (op, form)
            for op, form in self.choices.pick(self.groups)
            if (form[place].total_bits, form[place].scalable) == size and form[place].lanes
        ]

    def _edges(self, type_: Type) -> list[int]:
        """Numbers at which a lane, or one of half its width, saturates."""
        limits = (0, 1 << (type_.bits // 2 - 1), 1 << (type_.bits // 2), 1 << (type_.bits - 1))
        return [sign * limit + step for limit in limits for sign in (1, -1) for step in (0, -1, 1)]

    def _listed(self, type_: Type, numbers: list[int]) -> Term:
        """A constant with lanes from among the numbers."""
        choices = self.choices
        if type_.scalable or choices.chance(0.3):
            return self._term(self.numbers.spread(type_, choices.pick(numbers)))
        period = choices.some(numbers, choices.one_of(2, 4, type_.count, type_.count))
        return self._term(Const(type_, tuple(period[lane % len(period)] & type_.ones for lane in range(type_.count))))

    def _partly_known(self, type_: Type) -> Term:
        """A value whose known bits or sign bits may just be enough for a fold."""
        choices, value, half = self.choices, self.expressions.leaf(type_), type_.bits // 2
        kind = choices.below(6)
        if kind == 0:
            narrow = type_.with_bits(choices.one_of(half, half, 1) if half >= 8 else 1)
            return self.expressions.value(narrow, 1).resize(type_.bits, choices.one_of("zext", "sext"))
        if kind < 3:
            amount = choices.one_of(half, half - 1, half + 1, 1, type_.bits - 1, self.numbers.amount(type_.bits))
            return value.op(choices.one_of("lshr", "ashr", "ashr", "shl"), amount)
        op = choices.one_of("and", "and", "or", "smin", "smax", "umin")
        return value.op(op, self._listed(type_, self._edges(type_)))

    def _amount(self, type_: Type, bits: int, *, signed: bool) -> Term:
        choices = self.choices
        near = [0, 1, bits // 2, bits - 1, bits - 1, bits, bits + 1, *choices.some(range(bits), 4)]
        # Some instructions read only the low byte of an amount, and others all of it.
        far = [127, 128, 255, 256, 256 + choices.below(bits), 1 << (type_.bits - 1), (1 << 32) + 1, -1]
        numbers = near + far if choices.chance(0.25) else near
        if signed:
            numbers = numbers + [-number for number in numbers]
        kind = choices.below(10)
        if kind < 5:
            return self._listed(type_, numbers)
        shape = type_.scalar if kind < 7 else type_
        value = self.expressions.leaf(shape)
        if choices.chance(0.8):
            value = value.op(
                choices.one_of("and", "and", "umin", "or"), choices.one_of(bits - 1, bits - 1, bits, -bits)
            )
        if signed and choices.chance(0.4):
            value = -value
        if shape != type_ and not type_.scalable and choices.chance(0.3):
            return self._term(splat(type_, 0)).insert(value, 0)
        return value if shape == type_ else value.splat(type_)

    def _indices(self, type_: Type) -> Term:
        choices, count = self.choices, type_.count
        outside = [-1, 16, 32, 64, 127, 128, 143]
        if choices.chance(0.25):
            value = self.expressions.leaf(type_)
            return value.op(choices.one_of("and", "and", "or", "umin"), self._listed(type_, [0, 7, 15, 31, *outside]))
        # Whole elements of several bytes move together, as in the shuffles that have instructions of their own.
        size, limit = choices.one_of(1, 1, 2, 4, 8), choices.one_of(8, 16, 16, 16, 32, 64)
        start, stride = choices.below(limit), choices.one_of(0, 1, 1, 2, -1, 99)
        lanes: list[int] = []
        rate = choices.one_of(0.0, 0.1, 0.5)
        for element in range(count // size):
            first = (choices.below(limit) if stride == 99 else start + element * stride) * size % limit
            lanes += [choices.pick(outside) & 255] * size if choices.chance(rate) else range(first, first + size)
        return self._term(Const(type_, tuple(lanes)))

    def _mask(self, type_: Type) -> Term:
        choices = self.choices
        if choices.chance(0.3):
            return self._listed(type_, [0, -1, 0, -1, 1, 1 << (type_.bits - 1), type_.ones >> 1])
        bits = choices.one_of(type_.bits, type_.bits, 8, 16, 32, 64)
        cut = integer(bits, type_.total_bits // bits)
        mask = self._compared(cut).sext(bits).bitcast(type_)
        if choices.chance(0.3):
            return mask.op(choices.one_of("xor", "and", "or"), self._mask(type_) if choices.chance(0.5) else -1)
        return mask.shuffle() if choices.chance(0.15) else mask

    def _compared(self, type_: Type) -> Term:
        return self.expressions.leaf(type_).cmp(self.choices.pick(PREDICATES), self.expressions.operand(type_, 0))

    def _predicate(self, type_: Type) -> Term:
        choices, kind = self.choices, self.choices.below(10)
        if kind < 4 and _PTRUE in self.builder.swarm.dialect:
            pattern = choices.one_of(_ALL_LANES, _ALL_LANES, choices.below(12), choices.below(32))
            return self.expressions.term(self.builder.add(_PTRUE, type_, splat(I32, pattern)))
        if kind < 6:
            return self._term(splat(type_, choices.one_of(1, 1, 1, 0)))
        return self._compared(type_.with_bits(128 // type_.lanes))

    def user_of(self, value: Term) -> Term:
        """Most users demand only some bits or lanes, or ask what is known of them."""
        choices, type_, kind = self.choices, value.type, self.choices.below(12)
        if type_.kind != "int":
            return value
        if type_.bits < 8:
            return value if type_.scalable else self.expressions.wrap(value)
        place = 1 if type_.scalable else 0  # SVE's intrinsics take a predicate first.
        if kind < 4 and type_.lanes and (calls := self._calls_with(type_, place)):
            return self.call(*choices.pick(calls), 0, value)
        if kind < 6:
            all_lanes = [(1 << lanes) - 1 for lanes in (2, 4, 8, 16)] if not type_.lanes else []
            return value.cmp(choices.pick(PREDICATES), self._listed(type_, [0, 0, -1, *all_lanes, *self._edges(type_)]))
        if kind < 7:
            return value.op(choices.one_of("and", "or", "add", "umin", "smax"), self._listed(type_, self._edges(type_)))
        if kind < 8:
            return value.op(choices.one_of("lshr", "ashr", "shl"), self.numbers.amount(type_.bits))
        if kind < 9 and type_.bits > 8:
            return value.trunc(type_.bits // 2)
        if kind < 11 and type_.lanes and not type_.scalable:
            if choices.chance(0.4):
                return value.lane(choices.below(type_.lanes))
            other = self._data(type_, 1) if choices.chance(0.5) else None
            return value.shuffle(other, lanes=self.expressions.other_lanes(type_).lanes)
        if type_.scalable:
            return self.expressions.apply(choices.pick(_LANEWISE_STEPS[:-1]), value, 1)
        return self.expressions.wrap(value)
