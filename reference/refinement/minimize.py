"""Make a failing input as simple as it can be."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from reference.ir.values import POISON, Const, Input, signed

StillFails = Callable[[Sequence[Input]], Sequence[bool]]
_Change = tuple[int, int, int]  # argument, lane, new value

# Each round runs two batches of inputs. Few inputs get any simpler after this many rounds.
_ROUNDS = 8
_CHANGES_A_ROUND = 400


def complexity(lane: int, bits: int) -> int:
    """Zero is simplest, then small numbers, then round ones. Poison is the last resort."""
    if lane == POISON:
        return 1 << 40
    number = signed(lane, bits)
    if abs(number) <= 16:
        return 2 * abs(number) - (number > 0)
    return 32 + abs(number).bit_length() + 8 * min(lane.bit_count(), bits - lane.bit_count())


def weight(candidate: Input) -> int:
    return sum(complexity(x, value.type.bits) for value in candidate.values for x in value.lanes if x)


def simplest(failing: Input, still_fails: StillFails) -> Input:
    """Tries each change alone, then keeps as many of those that work as work together."""
    for round_ in range(_ROUNDS):
        # The first round only tries to make lanes zero, which is cheap and clears most of them.
        changes = [
            (position, lane, simpler)
            for position, value in enumerate(failing.values)
            for lane, number in enumerate(value.lanes)
            if number
            for simpler in (_simpler(number, value.type.bits) if round_ else (0,))
        ][:_CHANGES_A_ROUND]
        if not changes:
            break
        best: dict[tuple[int, int], _Change] = {}
        results = still_fails([_changed(failing, change) for change in changes])
        for change, fails in zip(changes, results, strict=True):
            if fails:
                best.setdefault(change[:2], change)
        if not best and round_:
            break
        steps = [failing]
        for change in best.values():
            steps.append(_changed(steps[-1], change))
        # The first change is known to fail alone. Each later step adds one more change, and has to be tried.
        failing = steps[1] if best else failing
        if combined := steps[2:]:
            for step, fails in zip(combined, still_fails(combined), strict=True):
                if fails:
                    failing = step
    return failing


@lru_cache(maxsize=4096)
def _simpler(lane: int, bits: int) -> list[int]:
    ones = (1 << bits) - 1
    options = {0, 1, -1, 2, -2, 3, 4, 8}
    if lane != POISON:
        top = 1 << (lane.bit_length() - 1)
        half = signed(lane, bits) >> (bits // 4 or 1)
        options |= {top, top * 2 - 1, lane & -lane, lane ^ top, lane & (lane - 1), lane & 0xFF, half}
    ranked = sorted((complexity(option & ones, bits), option & ones) for option in options)
    return list(dict.fromkeys(option for rank, option in ranked if rank < complexity(lane, bits)))


def _changed(original: Input, change: _Change) -> Input:
    position, lane, number = change
    values = list(original.values)
    type_, lanes = values[position]
    values[position] = Const(type_, (*lanes[:lane], number, *lanes[lane + 1 :]))
    return Input(tuple(values), original.vscale, original.aliased)
