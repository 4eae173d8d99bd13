"""Shuffle masks with the structure that back ends and folds look for."""

from collections.abc import Callable

from fuzz.strategies.dice import Dice
from reference.ir import UNUSED_LANE


def draw_mask(dice: Dice, source_lanes: int, lanes: int, *, operands: int, hole_rate: float) -> tuple[int, ...]:
    n, total = source_lanes, source_lanes * operands
    start, group, odd = dice.below(total), dice.one_of(2, 2, 4, 8), dice.below(2)
    pattern = dice.some(range(total), group)
    # fmt: off
    shapes: tuple[Callable[[int], int], ...] = (
        lambda i: i,                                         # identity, widening, joining
        lambda i: start,                                     # splat
        lambda i: 0,
        lambda i: n - 1 - i,                                 # reverse
        lambda i: i ^ (group - 1),                           # reverse within groups
        lambda i: i ^ group,                                 # swap groups
        lambda i: i + start,                                 # slide
        lambda i: (i + start) % n,                           # rotate
        lambda i: i + odd * (n // 2),                        # a half
        lambda i: i // 2 + i % 2 * n + odd * (n // 2),       # interleave
        lambda i: i * group + start % group,                 # every so many
        lambda i: i - i % 2 + odd + i % 2 * n,               # transpose
        lambda i: i // group,                                # repeat each lane
        lambda i: i // group if i % group == 0 else n + i,   # spread, as an extension does
        lambda i: i % n + n * dice.below(2),                 # blend
        lambda i: start if i == pattern[0] % lanes else i,   # move one lane
        lambda i: pattern[i % group] % group + i - i % group,
        lambda i: pattern[i % group],
        lambda i: dice.below(total),
        lambda i: dice.below(total),
    )
    # fmt: on
    shape = dice.pick(shapes)
    mask = [shape(lane) % total for lane in range(lanes)]
    if dice.chance(0.1):
        mask[dice.below(lanes)] = dice.below(total)
    if dice.chance(hole_rate + 0.05):
        first = dice.below(lanes)
        for lane in dice.one_of(range(first, first + 1), range(first, lanes), range(first % 2, lanes, 2)):
            mask[lane] = UNUSED_LANE
    return tuple(mask)
