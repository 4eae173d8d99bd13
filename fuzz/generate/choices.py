"""Choices, drawn from Hypothesis."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

T = TypeVar("T")

# A draw costs about 20 microseconds whatever its size, and a case needs hundreds of choices.
# So one wide number is drawn, and spent a few bits at a time.
_WIDE = 1 << 1024
_WIDE_NUMBERS = st.integers(0, _WIDE - 1)
_BUFFER_BYTES = 4096


class Choices:
    """The source of every random decision. The same draws in the same order give the same case."""

    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw
        self._number, self._range = 0, 1

    def below(self, limit: int) -> int:
        # Keeping 16 bits to spare makes the bias of the remainder negligible.
        while self._range < limit << 16:
            self._number = self._number * _WIDE + self._draw(_WIDE_NUMBERS)
            self._range *= _WIDE
        self._number, choice = divmod(self._number, limit)
        self._range //= limit
        return choice

    def between(self, low: int, high: int) -> int:
        return low + self.below(max(high - low, 0) + 1)

    def chance(self, probability: float) -> bool:
        return probability > 0 and self.below(256) >= 256 * (1 - probability)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_of(self, *options: T) -> T:
        return self.pick(options)

    def some(self, options: Sequence[T], count: int) -> tuple[T, ...]:
        """Picks `count` options, which may repeat."""
        return tuple(self.pick(options) for _ in range(count))

    def shuffled(self, options: Sequence[T]) -> list[T]:
        left = list(options)
        return [left.pop(self.below(len(left))) for _ in options]


@st.composite
def built_from_choices(draw: st.DrawFn, make: Callable[[Choices], Any]) -> Any:
    """The strategy for whatever `make` builds from its choices."""
    return make(Choices(draw))


def sampler(make: Callable[[Choices], T]) -> Callable[[str], T]:
    """A function from a seed to one value. The same seed gives the same value in any process."""
    made: list[T] = []

    @settings(database=None, deadline=None, suppress_health_check=list(HealthCheck))
    @given(built_from_choices(make))
    def keep(value: T) -> None:
        made.append(value)

    feed = keep.hypothesis.fuzz_one_input  # type: ignore[attr-defined]

    def sample(seed: str) -> T:
        source = random.Random(seed)
        while not made:
            feed(source.randbytes(_BUFFER_BYTES))
        return made.pop()

    return sample
