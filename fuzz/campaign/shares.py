"""Share the CPU between ways of making cases, by what each has lately found for its time."""

import random
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

Arm = TypeVar("Arm", bound=Hashable)

# A new finding is worth as much as this many new blocks.
BLOCKS_A_FINDING = 200
# Results count half once an arm has had this many more CPU seconds.
_HALF_LIFE = 20
# An arm's share stays within these multiples of its usual one, since findings are few and come by chance.
_LEAST, _MOST = 0.5, 2
# Every arm is taken to find this many blocks a second more, so that shares even out when nothing is found.
_BACKGROUND = 5


@dataclass
class _Record:
    reward: float = 0
    seconds: float = 1
    seconds_a_task: float = 1

    @property
    def rate(self) -> float:
        return self.reward / self.seconds + _BACKGROUND


class Shares(Generic[Arm]):
    def __init__(self, source: random.Random) -> None:
        self._source = source
        self._records: defaultdict[Arm, _Record] = defaultdict(_Record)

    def choose(self, usual_shares: Mapping[Arm, float]) -> Arm:
        """Shares are of time, so an arm with long tasks is chosen less often."""
        records = [(self._records[arm], share) for arm, share in usual_shares.items()]
        mean = sum(record.rate * share for record, share in records) / sum(usual_shares.values())
        weights = [
            share * min(max(record.rate / mean, _LEAST), _MOST) / record.seconds_a_task for record, share in records
        ]
        return self._source.choices(list(usual_shares), weights)[0]

    def spent(self, arm: Arm, seconds: float) -> None:
        record, decay = self._records[arm], 0.5 ** (seconds / _HALF_LIFE)
        record.reward *= decay
        record.seconds = record.seconds * decay + seconds
        record.seconds_a_task = 0.75 * record.seconds_a_task + 0.25 * max(seconds, 0.05)

    def reward(self, arm: Arm, blocks: float) -> None:
        self._records[arm].reward += blocks
