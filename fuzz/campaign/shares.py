"""Share out CPU time by weights, whatever each task costs."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)

# A task is taken to cost this much until its answer says otherwise.
USUAL_SECONDS = 1.0


class _FairQueue(Generic[T]):
    """Weighted fair queueing. Each member has a clock, which its CPU time moves on by less the more weight it has."""

    def __init__(self, weights: Mapping[T, float]) -> None:
        self._weights = weights
        self._clocks = dict.fromkeys(weights, 0.0)

    def in_order(self) -> list[T]:
        """From the one whose next task would end first on its clock."""
        return sorted(self._weights, key=lambda member: self._clocks[member] + USUAL_SECONDS / self._weights[member])

    def choose(self, chosen: T) -> None:
        """Those that came before it had no work, and may not save up the time that they did not use."""
        order = self.in_order()
        for idle in order[: order.index(chosen)]:
            self._clocks[idle] = max(self._clocks[idle], self._clocks[chosen])

    def charge(self, member: T, seconds: float) -> None:
        self._clocks[member] += seconds / self._weights[member]


class Shares(Generic[T]):
    """The time is shared between groups, and each group's between its lanes."""

    def __init__(self, groups: Mapping[str, float], lanes: Mapping[T, float], group_of: Callable[[T], str]) -> None:
        self._group_of = {lane: group_of(lane) for lane, weight in lanes.items() if weight}
        self._groups = _FairQueue(groups)
        self._lanes = {
            group: _FairQueue({lane: lanes[lane] for lane, own in self._group_of.items() if own == group})
            for group in groups
        }

    def __contains__(self, lane: T) -> bool:
        return lane in self._group_of

    def in_order(self) -> Iterator[T]:
        """The lanes, from the one whose turn it is. The first that has work should `begin`."""
        return (lane for group in self._groups.in_order() for lane in self._lanes[group].in_order())

    def begin(self, lane: T) -> None:
        self._groups.choose(self._group_of[lane])
        self._lanes[self._group_of[lane]].choose(lane)
        self.charge(lane, USUAL_SECONDS)

    def charge(self, lane: T, seconds: float) -> None:
        if lane in self:
            self._groups.charge(self._group_of[lane], seconds)
            self._lanes[self._group_of[lane]].charge(lane, seconds)

    def reward(self, lane: T, seconds: float) -> None:
        """The lane gets this much more time, at the cost of the others in its group."""
        if lane in self:
            self._lanes[self._group_of[lane]].charge(lane, -seconds)
