"""The frame of a counted loop: its counter, the values that it carries, and its exits."""

from typing import NamedTuple

from fuzz.generate.loops.kernel import I16, Kernel, like
from reference.ir.types import I8, I32, I64, Type, integer
from reference.ir.values import Const, Operand, Ref, splat

# Most lie around a multiple of a likely vector step. Short loops are quicker to judge, so they come more often.
TRIP_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 8, 9, 12, 15, 16, 16, 17, 20, 24, 31, 32, 33, 40, 63, 64, 65, 100, 127)
_ODD_COUNTERS = (integer(12), integer(33), integer(128))
_INVERSES = {"ne": "eq", "ult": "uge", "slt": "sge", "ule": "ugt", "sle": "sgt", "ugt": "ule", "sgt": "sle"}


class _Exit(NamedTuple):
    label: str
    # The values that are in scope on this way out.
    values: frozenset[Ref]


class Loop:
    """Making one ends the current block and starts the loop's header. `close` goes on after the loop.

    With `trips` the loop runs from 0 for exactly that many iterations, unless it leaves early.
    """

    def __init__(self, kernel: Kernel, trips: int = 0) -> None:
        self._kernel, self._choices = kernel, kernel.choices
        choices = kernel.choices
        self._header, self._after = kernel.name(), kernel.name()
        self._exits: list[_Exit] = []
        self._carried: dict[Ref, list[Operand]] = {}
        # These are wanted after the loop.
        self.live_outs: list[Operand] = []
        self._narrowed: dict[Operand, Type] = {}
        type_ = choices.one_of(I64, I64, I64, I64, I64, I32, I32, I32, I16, I8, choices.one_of(I64, *_ODD_COUNTERS))
        self._is_signed = choices.chance(0.5)
        self._counts_down = not trips and choices.chance(0.12)
        self._tests_first = not trips and choices.chance(0.08)
        self._wrap_flags = choices.one_of((), ("nsw",), ("nuw",), ("nuw", "nsw"), ("nuw", "nsw"))
        self.limit = splat(type_, trips) if trips else self._draw_limit(type_)
        is_plain = bool(trips) or self._counts_down or choices.chance(0.7)
        self._start = splat(type_, 0) if is_plain else self._draw_start(type_)
        self._step = splat(type_, 1) if is_plain else self._draw_step(type_)
        self._stops_exactly = is_plain and choices.chance(0.7)
        self._outside = len(kernel.values)
        if not isinstance(self.limit, Const) and choices.chance(0.6):
            self._guard()
        self.preheader = kernel.branch(self._header)
        kernel.start(self._header)
        self._phi = self.carried(self.limit if self._counts_down else self._start)
        self._next: Ref | None = None
        self.counter: Ref = self._advanced() if self._counts_down else self._phi
        if self._tests_first:
            self._leave_unless(self._goes_on(self._phi))
        self.index = kernel.convert(self.counter, I64, signed=self._is_signed)

    def _draw_limit(self, type_: Type) -> Operand:
        kernel, choices = self._kernel, self._choices
        match choices.below(10):
            case 0 | 1 | 2:
                return splat(type_, choices.pick(TRIP_COUNTS))
            case 3:
                return kernel.convert(kernel.new_argument(choices.one_of(I8, I32)), type_, signed=self._is_signed)
            case 4:
                return kernel.op("and", kernel.new_argument(type_), choices.one_of(3, 7, 15, 63, 127, 56, -4, -16))
            case 5:
                return kernel.op("add", kernel.op("and", kernel.new_argument(type_), choices.one_of(7, 31, 63)), 1)
            case 6:
                return self._computed_limit(type_)
        return kernel.new_argument(type_)

    def _computed_limit(self, type_: Type) -> Operand:
        """The vectorizer has to write this out again, for the trip count and for its checks."""
        kernel, choices = self._kernel, self._choices
        first = kernel.new_argument(type_)
        second = kernel.new_argument(type_) if choices.chance(0.5) else splat(type_, choices.one_of(2, 3, 4, 20))
        if choices.chance(0.4):
            return kernel.select(kernel.compare(choices.one_of("ult", "slt", "sgt"), first, second), first, second)
        return kernel.op(choices.one_of("add", "sub", "mul", "udiv", "urem"), first, second)

    def _draw_start(self, type_: Type) -> Operand:
        if self._choices.chance(0.7):
            return splat(type_, self._choices.one_of(0, 1, 1, 2, 3, 8))
        return self._kernel.op("and", self._kernel.new_argument(type_), 7)

    def _draw_step(self, type_: Type) -> Operand:
        kernel, choices = self._kernel, self._choices
        if choices.chance(0.8):
            return splat(type_, choices.one_of(1, 1, 1, 2, 2, 3, 4))
        # The trip count then needs a division, by a number that may be poison.
        op = choices.one_of("and", "lshr", "ctlz", "cttz")
        others = {"and": (3,), "lshr": (type_.bits - 2,)}.get(op, ())
        small = kernel.op(op, kernel.new_argument(type_), *others, flags=kernel.flags_for(op))
        return kernel.op("add", small, 1, flags=self._wrap_flags)

    def _guard(self) -> None:
        kernel, preheader = self._kernel, self._kernel.name()
        has_work = kernel.compare("sgt" if self._is_signed else "ugt", self.limit, self._start)
        self._exits.append(_Exit(kernel.branch(preheader, self._after, on=has_work), frozenset(kernel.values)))
        kernel.start(preheader)

    def _advanced(self) -> Ref:
        if not self._next:
            step = like(self._phi, -1) if self._counts_down else self._step
            flags = tuple(flag for flag in self._wrap_flags if flag == "nsw" or not self._counts_down)
            self._next = self._kernel.op("add", self._phi, step, flags=flags)
            self.carry(self._phi, self._next)
        return self._next

    def _goes_on(self, counter: Ref) -> tuple[str, Operand, Operand]:
        sign = "s" if self._is_signed else "u"
        if self._counts_down:
            return "ne" if self._stops_exactly else f"{sign}gt", counter, self._start
        if self._stops_exactly:
            return "ne", counter, self.limit
        is_inclusive = not isinstance(self.limit, Const) and self._choices.chance(0.15)
        return sign + ("le" if is_inclusive else "lt"), counter, self.limit

    @property
    def is_at_header(self) -> bool:
        return self._kernel.label == self._header

    def carried(self, start: Operand) -> Ref:
        """A phi of the header, which keeps its value unless `carry` gives it another."""
        phi = Ref(start.type, self._kernel.name())
        self._carried[phi] = [start, phi]
        return phi

    def carry(self, phi: Ref, following: Operand) -> None:
        self._carried[phi][1] = following

    def narrow_after(self, live_out: Operand, type_: Type) -> None:
        """Only the low bits of this value are used after the loop."""
        self._narrowed[live_out] = type_

    def leave_if(self, condition: Operand) -> None:
        rest = self._kernel.name()
        self._leave(condition, stay=rest, leaves_on=True)
        self._kernel.start(rest)

    def _leave_unless(self, test: tuple[str, Operand, Operand], stay: str = "") -> None:
        predicate, left, right = test
        is_inverted = self._choices.chance(0.7 if predicate == "ne" else 0.2)
        condition = self._kernel.compare(_INVERSES[predicate] if is_inverted else predicate, left, right)
        rest = stay or self._kernel.name()
        self._leave(condition, stay=rest, leaves_on=is_inverted)
        if not stay:
            self._kernel.start(rest)

    def _leave(self, condition: Operand, *, stay: str, leaves_on: bool) -> None:
        kernel = self._kernel
        out = kernel.name() if self._choices.chance(0.25) else self._after
        label = kernel.branch(*((out, stay) if leaves_on else (stay, out)), on=condition)
        if out != self._after:
            kernel.start(out)
            label = kernel.branch(self._after)
        self._exits.append(_Exit(label, frozenset((*kernel.values, *self._carried))))

    def close(self) -> list[Operand]:
        """Gives the values that `live_outs` have after the loop."""
        kernel, choices = self._kernel, self._choices
        following, latch = self._advanced(), kernel.label
        if choices.chance(0.12):
            self.live_outs.append(choices.one_of(self._phi, following))
        if self._tests_first:
            kernel.branch(self._header)
        elif self._stops_exactly and not self._counts_down and choices.chance(0.1):
            self._leave_unless(self._pointer_test(), self._header)
        else:
            self._leave_unless(self._goes_on(following), self._header)
        with kernel.within(self._header):
            for phi, (start, last) in self._carried.items():
                kernel.phi([(start, self.preheader), (last, latch)], phi.name)
        del kernel.values[self._outside :]
        kernel.start(self._after)
        results = []
        for each in self.live_outs:
            merged = kernel.phi([(self._seen(each, out), out.label) for out in self._exits])
            results.append(kernel.convert(merged, self._narrowed.get(each, each.type)))
        return results

    def _pointer_test(self) -> tuple[str, Operand, Operand]:
        """A loop over a range of iterators ends when a pointer meets another."""
        kernel = self._kernel
        element = self._choices.pick(kernel.types)
        base = kernel.array(element, reuse=1)
        with kernel.within(self.preheader):
            end = kernel.address(base, element, kernel.convert(self.limit, I64))
        pointer = self.carried(base)
        following = kernel.address(pointer, element, 1)
        self.carry(pointer, following)
        return "ne", following, end

    def _seen(self, value: Operand, out: _Exit) -> Operand:
        """An exit that comes before the value gives the phi that it is carried in, or a constant."""
        candidates = (value, *(phi for phi, (_, following) in self._carried.items() if following == value))
        return next((each for each in candidates if each in out.values), self._kernel.constant(value.type))
