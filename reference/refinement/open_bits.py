"""Show a value of which some bits are open, such as the sign of a NaN, as one constant that it may be."""

from typing import Any

from reference.ir.values import UNDEF, Const


def _open_lanes(value: Any, shown: Const) -> dict[int, tuple[int, int]]:
    """By lane, one possible number and its free bits. A lane that is wholly open stays `undef`."""
    bits = value.bits.spread(shown.type.count)
    if bits.loose is None:
        return {}
    rows = enumerate(zip(shown.lanes, bits.data[:, 0].tolist(), bits.loose[:, 0].tolist(), strict=True))
    return {lane: (number, free) for lane, (was, number, free) in rows if was == UNDEF and free != shown.type.ones}


def _with(shown: Const, lanes: dict[int, int]) -> Const:
    return Const(shown.type, tuple(lanes.get(lane, number) for lane, number in enumerate(shown.lanes)))


def example(value: Any, shown: Const) -> Const:
    """`shown` is the value on the first input of a concrete run, with `undef` for each lane that has open bits."""
    return _with(shown, {lane: number for lane, (number, _) in _open_lanes(value, shown).items()})


def nearest(value: Any, shown: Const, got: Const) -> Const:
    """An example that equals `got` in each lane that differs from it only in open bits."""
    lanes = {}
    for lane, (number, free) in _open_lanes(value, shown).items():
        seen = got.lanes[lane]
        lanes[lane] = seen if seen >= 0 and not (seen ^ number) & ~free else number
    return _with(shown, lanes)


def contrasted(wanted: Any, expect: Const, made: Any, got: Const) -> tuple[Const, Const]:
    """Examples of a source's and a target's value, which differ wherever the target's open bits let them."""
    allowed, lanes = _open_lanes(wanted, expect), {}
    for lane, (number, free) in _open_lanes(made, got).items():
        right, right_free = allowed.get(lane, (expect.lanes[lane], 0))
        only_here = free & ~right_free
        agrees = right >= 0 and not (right ^ number) & ~right_free
        lanes[lane] = number ^ (1 << (only_here.bit_length() - 1)) if agrees and only_here else number
    got = _with(got, lanes)
    return nearest(wanted, expect, got), got
