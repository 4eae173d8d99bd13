"""Shuffle masks with the structure that back ends and folds look for."""

from collections.abc import Callable

from fuzz.generate.choices import Choices
from reference.ir.function import UNUSED_LANE


def draw_mask(
    choices: Choices, source_lanes: int, lanes: int, *, operands: int, undefined_lane_rate: float
) -> tuple[int, ...]:
    n, total = source_lanes, source_lanes * operands
    start, group, odd = choices.below(total), choices.one_of(2, 2, 4, 8), choices.below(2)
    pattern = choices.some(range(total), group)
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
        lambda i: i % n + n * choices.below(2),                 # blend
        lambda i: start if i == pattern[0] % lanes else i,   # move one lane
        lambda i: pattern[i % group] % group + i - i % group,
        lambda i: pattern[i % group],
        lambda i: choices.below(total),
        lambda i: choices.below(total),
    )
    # fmt: on
    shape = choices.pick(shapes)
    mask = [shape(lane) % total for lane in range(lanes)]
    if choices.chance(0.1):
        mask[choices.below(lanes)] = choices.below(total)
    if choices.chance(undefined_lane_rate + 0.05):
        first = choices.below(lanes)
        for lane in choices.one_of(range(first, first + 1), range(first, lanes), range(first % 2, lanes, 2)):
            mask[lane] = UNUSED_LANE
    return tuple(mask)
