"""Constants that are tied to the width and to each other, as the constants in folds are."""

from fuzz.generate import reals
from fuzz.generate.choices import Choices
from fuzz.generate.swarm import Swarm
from reference.ir.function import Range
from reference.ir.types import Type
from reference.ir.values import Const, filled

_REPEATED_BYTES = (0x01, 0x0F, 0x33, 0x55, 0x7F, 0x80, 0xAA, 0xF0)


class Numbers:
    """Remembers what it gave, so that later numbers can be related to earlier ones."""

    def __init__(self, choices: Choices, swarm: Swarm) -> None:
        self.choices, self.swarm = choices, swarm
        self.given: list[int] = []
        self._reals: list[float] = []

    def any(self, bits: int) -> int:
        related = self.given and self.choices.chance(0.4)
        number = self.near(self.choices.pick(self.given), bits) if related else self._fresh(bits)
        self.given.append(number)
        return number & ((1 << bits) - 1)

    def _fresh(self, bits: int) -> int:
        choices, sign = self.choices, 1 << (bits - 1)
        kind = choices.below(16)
        if kind < 6:
            return choices.one_of(0, 0, 0, 1, 1, -1, -1, 2, -2, sign, sign - 1, sign + 1)
        if kind < 8:
            return choices.one_of(bits, bits - 1, bits - 1, bits // 2, bits + 1, bits - 2)
        if kind < 13:
            power = 1 << (choices.below(bits) if kind < 11 else choices.one_of(bits // 2, max(bits // 2 - 1, 0), 7, 8))
            return choices.one_of(
                power, power, power - 1, power - 1, -power, ~power, power - (1 << choices.below(bits))
            )
        if kind < 15:
            return choices.between(-8, 16)
        arbitrary = choices.below(1 << bits)
        one_in_each_byte = (1 << (bits + 7) // 8 * 8) // 255
        return choices.one_of(arbitrary, one_in_each_byte * choices.pick(_REPEATED_BYTES))

    def near(self, number: int, bits: int) -> int:
        sign, power = 1 << (bits - 1), 1 << number % bits
        close = (number, number, number + 1, number - 1, -number, ~number, bits - number, number ^ sign)
        derived = (power, power - 1, -power, number.bit_length() - 1, number >> 1, number << 1, (2 * sign - 1) // power)
        return self.choices.pick(close + derived) & (2 * sign - 1)

    def real(self, type_: Type) -> int:
        """The bits of a floating-point number."""
        related = self._reals and self.choices.chance(0.4)
        if related:
            lane = self.choices.pick(reals.related(reals.lane_of(self.choices.pick(self._reals), type_), type_))
        else:
            lane = reals.draw(self.choices, type_)
        self._reals.append(reals.value_of(lane, type_))
        return lane

    def _other_lane(self, number: int, type_: Type) -> int:
        if type_.kind == "float":
            return self.choices.one_of(number ^ type_.format.sign_bit, self.real(type_))
        return self.choices.one_of(0, self.near(number, type_.bits), self.any(type_.bits))

    def amount(self, bits: int) -> int:
        """A shift amount that is nearly always in range."""
        if self.choices.chance(0.15):
            number = self.any(bits)
            return number if self.choices.chance(0.2) else number % bits
        earlier = self.choices.pick(self.given or [1])
        number = self.choices.one_of(
            1, bits - 1, bits // 2, 8, earlier, bits - earlier, *self.choices.some(range(bits), 3)
        )
        self.given.append(number % bits)
        return number % bits

    def spread(self, type_: Type, number: int, *, below: int = 0) -> Const:
        """A splat of `number`, in which the swarm may change some lanes or make one undef or poison.

        If `below` is given, the changed lanes are less than it.
        """
        choices, number = self.choices, number & type_.ones
        if type_.scalable or type_.count == 1:
            undefined = choices.chance(self.swarm.undefined_lane_rate / 8)
            return filled(type_, self.swarm.undefined_lane if undefined else number)
        lanes = [number] * type_.lanes
        if choices.chance(self.swarm.uneven_rate):
            others = [self._other_lane(number, type_) for _ in range(2)]
            values = [number, *(other % below if below else other for other in others)]
            if choices.chance(0.4):
                lanes[choices.below(type_.lanes)] = values[1]
            else:
                period = choices.some(values, choices.one_of(2, 4, type_.lanes))
                lanes = [period[lane % len(period)] for lane in range(type_.lanes)]
        if choices.chance(self.swarm.undefined_lane_rate):
            lanes[choices.below(type_.lanes)] = self.swarm.undefined_lane
        return Const(type_, tuple(lanes))

    def constant(self, type_: Type) -> Const:
        if type_.bits == 1 and type_.lanes and not type_.scalable and self.choices.chance(0.5):
            options = [0, 1, 0, 1]
            if self.choices.chance(self.swarm.undefined_lane_rate):
                options.append(self.swarm.undefined_lane)
            return Const(type_, self.choices.some(options, type_.lanes))
        return self.spread(type_, self.real(type_) if type_.kind == "float" else self.any(type_.bits))

    def range(self, bits: int) -> Range:
        """Draws a range that is neither empty nor full, since LLVM refuses both."""
        low = self.choices.one_of(0, 0, 1, self.any(bits))
        high = self.choices.one_of(bits, bits + 1, self.any(bits)) % (1 << bits)
        return low, high if high != low else (low + 1) % (1 << bits)
