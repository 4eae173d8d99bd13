"""The decisions from which a case is built. They come from Hypothesis, or from a seeded generator."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
_WIDE = 1 << 32


class Choices:
    """`below` gives a number from 0 up to its limit. The lowest ones give the simplest case, which shrinking needs."""

    def __init__(self, below: Callable[[int], int]) -> None:
        self.below = below

    def between(self, low: int, high: int) -> int:
        return low + self.below(max(high - low, 0) + 1)

    def chance(self, probability: float) -> bool:
        return probability > 0 and self.below(256) >= 256 * (1 - probability)

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def one_of(self, *options: T) -> T:
        return options[self.below(len(options))]

    def some(self, options: Sequence[T], count: int) -> tuple[T, ...]:
        """Picks `count` options, which may repeat."""
        return tuple(self.pick(options) for _ in range(count))

    def shuffled(self, options: Sequence[T]) -> list[T]:
        left = list(options)
        return [left.pop(self.below(len(left))) for _ in options]


def seeded(seed: str) -> Choices:
    """The same choices for the same seed, in any process."""
    source = random.Random(seed)
    # `randrange` takes four times as long, and only it has the bits for a wide number.
    return Choices(lambda limit: int(source.random() * limit) if limit < _WIDE else source.randrange(limit))
