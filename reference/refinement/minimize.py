"""Make a failing input as simple as it can be."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache
from itertools import chain, groupby

from reference.ir.addresses import anchor, region_of
from reference.ir.values import POISON, Const, Input, signed

StillFails = Callable[[Sequence[Input]], Sequence[bool]]
_Change = tuple[int, int, int]  # argument or part of an object, lane, new value

# Each round runs two batches of inputs. Few inputs get any simpler after this many rounds.
_ROUNDS = 8
_CHANGES_A_ROUND = 400
_STRETCHES = 24
_FEW_LANES = 8


def complexity(lane: int, bits: int) -> int:
    """Zero is simplest, then small numbers, then round ones. Poison is the last resort."""
    if lane == POISON:
        return 1 << 40
    number = signed(lane, bits)
    if abs(number) <= 16:
        return 2 * abs(number) - (number > 0)
    return 32 + abs(number).bit_length() + 8 * min(lane.bit_count(), bits - lane.bit_count())


def weight(candidate: Input) -> int:
    return sum(complexity(x, value.type.bits) for value in _constants(candidate) for x in _lanes(value) if x)


def is_cluttered(given: Input) -> bool:
    """Whether its memory holds more than a person would write. Such an input is simplified even if it was given."""
    return sum(bool(lane) for part in _constants(given)[len(given.values) :] for lane in part.lanes) > _FEW_LANES


def _constants(given: Input) -> list[Const]:
    """The arguments, and then the parts of each object."""
    return [*given.values, *(part for each in given.memory for part in each.parts if isinstance(part, Const))]


def _lanes(constant: Const) -> tuple[int, ...]:
    """Those that may be changed. An address may not."""
    return tuple(min(lane, 0) for lane in constant.lanes) if constant.type.kind == "ptr" else constant.lanes


def _with_constants(given: Input, constants: list[Const]) -> Input:
    rest = iter(constants[len(given.values) :])
    memory = tuple(
        each._replace(parts=tuple(next(rest) if isinstance(part, Const) else part for part in each.parts))
        for each in given.memory
    )
    return given._replace(values=tuple(constants[: len(given.values)]), memory=memory)


def _first_failing(failing: Input, candidates: Sequence[Input], still_fails: StillFails) -> Input:
    results = still_fails(candidates) if candidates else ()
    return next((each for each, fails in zip(candidates, results, strict=True) if fails), failing)


def _moved(given: Input, regions: Collection[int]) -> Input:
    """Puts some objects at the addresses that need no mention."""
    distances = {region_of(each.address): anchor(region_of(each.address)) - each.address for each in given.memory}

    def move(address: int) -> int:
        return (
            address + distances.get(region_of(address), 0) if address > 0 and region_of(address) in regions else address
        )

    values = (Const(x.type, tuple(map(move, x.lanes))) if x.type.kind == "ptr" else x for x in given.values)
    return given._replace(values=tuple(values), memory=tuple(x._replace(address=move(x.address)) for x in given.memory))


def _with_plain_memory(failing: Input, still_fails: StillFails) -> Input:
    """Objects may be long, so whole stretches of them are made zero before any single lane is tried."""
    regions = [region_of(each.address) for each in failing.memory]
    failing = _first_failing(failing, [_moved(failing, some) for some in (regions, *zip(regions))], still_fails)
    for _ in range(_ROUNDS):
        constants = list(enumerate(_constants(failing)))[len(failing.values) :]
        changes = [(place, lane, 0) for place, each in constants for lane, number in enumerate(each.lanes) if number]
        if len(changes) <= _STRETCHES:
            break
        length = -(-len(changes) // _STRETCHES)
        stretches = [changes[start : start + length] for start in range(0, len(changes), length)]
        results = still_fails([_changed(failing, *each) for each in stretches])
        needless = [each for each, fails in zip(stretches, results, strict=True) if fails]
        together = [_changed(failing, *chain(*needless[:count])) for count in range(len(needless), 0, -1)]
        if not together:
            break
        failing = _first_failing(failing, together, still_fails)
    return failing


def simplest(failing: Input, still_fails: StillFails) -> Input:
    """Tries each change alone, then keeps as many of those that work as work together."""
    if failing.callees:
        failing = _first_failing(failing, [failing._replace(callees=each) for each in (0, 1)], still_fails)
    if failing.memory:
        failing = _with_plain_memory(failing, still_fails)
    for round_ in range(_ROUNDS):
        # The first round only tries to make lanes zero, which is cheap and clears most of them.
        changes = [
            (position, lane, simpler)
            for position, value in enumerate(_constants(failing))
            for lane, number in enumerate(_lanes(value))
            if number
            for simpler in (_simpler(number, value.type.bits) if round_ and value.type.kind != "ptr" else (0,))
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


def _changed(original: Input, *changes: _Change) -> Input:
    constants = _constants(original)
    for position, group in groupby(changes, key=lambda change: change[0]):
        lanes = list(constants[position].lanes)
        for _, lane, number in group:
            lanes[lane] = number
        constants[position] = Const(constants[position].type, tuple(lanes))
    return _with_constants(original, constants)
