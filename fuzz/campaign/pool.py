"""The seeds of a run, in queues from which the worthiest is taken first."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import count

from fuzz.campaign.coverage import Reached
from fuzz.generate.mutators.variants import LARGEST_CASE
from oracles.targets.flags import Flags
from oracles.targets.opt import OPT
from triage.store.catalogue import FINISHED, SAMPLED, Seed

# A round costs about ten times as much as the one before it, and finds less. Not measured.
_WORTH_OF_STAGES = (1, 1, 0.06, 0.02)
# Few seeds enter a focus, and a fold that lacks a check often shows only in a late round. Tuned on mutants of LLVM.
_WORTH_OF_STAGES_IN_FOCUS = (1, 1, 0.5, 0.25)
# A fold that fires runs about this many blocks of its own, and a matcher that gives up in a new way one or two.
_BLOCKS_OF_A_FOLD = 12
# A seed of the focus is worth this many others, and this share of the drawn parents is such a seed. Not measured.
_WORTH_IN_FOCUS, _PARENTS_IN_FOCUS = 200, 0.85


class Queue(StrEnum):
    """Each is drawn on by the source of the same name."""

    # These wait for their rounds of mutators. A costly one cannot be judged in bulk.
    PATCH = "patch"
    DIFFERING = "differing"
    SEEDS = "seeds"
    LATER_ROUNDS = "later rounds"
    COSTLY_SEEDS = "costly seeds"
    CATALOGUE = "catalogue"
    COSTLY_CATALOGUE = "costly catalogue"
    # These wait to be tried once, as they are: for a verdict, for a proof, or for the blocks that they reach.
    REPLAY = "replay"
    PROOFS = "proofs"
    SCOUTING = "scouting"
    # These wait to be asked once for missed folds.
    PROGRAMS = "programs"


WITH_ROUNDS = (
    Queue.PATCH,
    Queue.DIFFERING,
    Queue.SEEDS,
    Queue.LATER_ROUNDS,
    Queue.COSTLY_SEEDS,
    Queue.CATALOGUE,
    Queue.COSTLY_CATALOGUE,
)


@dataclass
class _Parents:
    seeds: list[Seed] = field(default_factory=list)
    # The sum of the worths so far, at each seed.
    sums: list[float] = field(default_factory=list)


# The seeds of one job have the same flags, data layout and stage.
_Group = tuple[Flags, str, int]


class Pool:
    def __init__(self) -> None:
        self._queues: defaultdict[tuple[Queue, str], dict[_Group, list[tuple[float, int, Seed]]]] = defaultdict(dict)
        self._parents: defaultdict[tuple[str, bool], _Parents] = defaultdict(_Parents)
        self._shapes: Counter[tuple[Queue, str, str]] = Counter()
        self._varied: set[int] = set()
        self._serials = count()
        # For each queue and target, the seeds that have not been taken yet.
        self.fresh: Counter[tuple[Queue, str]] = Counter()

    def add_reached(self, reached: Reached) -> None:
        seed, in_focus = reached.seed, reached.worth_in_focus
        worth = min(len(seed.blocks), _BLOCKS_OF_A_FOLD) / _BLOCKS_OF_A_FOLD + _WORTH_IN_FOCUS * in_focus
        queue = Queue.CATALOGUE if seed.code.is_straight else Queue.COSTLY_CATALOGUE
        self.add_for_variants(queue, seed, worth, in_focus=in_focus > 0)

    def add_differing(self, seed: Seed) -> None:
        """The patch changes its output, so its variants are the likeliest to go wrong."""
        if 0 < seed.code.size <= LARGEST_CASE:
            self.add_for_variants(Queue.DIFFERING, seed, _WORTH_IN_FOCUS, in_focus=True)

    def add_for_variants(self, queue: Queue, seed: Seed, worth: float, *, in_focus: bool = False) -> None:
        """A seed of a common shape is worth less, since its variants are much the same as those of others."""
        key = hash((seed.code.ir, seed.target, seed.flags, in_focus))
        if key in self._varied:
            return
        self._varied.add(key)
        seed.in_focus, shape = in_focus, (queue, seed.target, seed.code.shape)
        self._shapes[shape] += 1
        size = max(seed.code.size, 1)  # A lone `ret` has size 0, but still reaches a back end's blocks.
        seed.worth = worth / (size * self._shapes[shape]) ** 0.35
        if seed.stage == SAMPLED and seed.code.is_straight and seed.target == OPT.name:
            seed.stage += 1  # A whole round is cheap for it, so it needs no sample first.
        if seed.stage < FINISHED or in_focus:
            parents = self._parents[seed.target, in_focus]
            if seed.code.is_straight or in_focus or queue is Queue.PATCH:
                parents.seeds.append(seed)
                parents.sums.append(seed.worth + (parents.sums[-1] if parents.sums else 0))
        self.add(queue, seed)

    def add(self, queue: Queue, seed: Seed) -> None:
        if seed.stage < FINISHED:
            heap = self._queues[queue, seed.target].setdefault((seed.flags, seed.code.layout, seed.stage), [])
            worths = _WORTH_OF_STAGES_IN_FOCUS if seed.in_focus else _WORTH_OF_STAGES
            heapq.heappush(heap, (-seed.worth * worths[seed.stage], next(self._serials), seed))
            self.fresh[queue, seed.target] += seed.stage <= SAMPLED + 1

    def add_for_its_next_round(self, queue: Queue, seed: Seed) -> None:
        """The first round of files' seeds finds most. The others would last for hours, so they have a lesser share."""
        is_later = queue is Queue.SEEDS and seed.stage > SAMPLED + 1
        self.add(Queue.LATER_ROUNDS if is_later else queue, seed)

    def has_seeds(self, queue: Queue) -> bool:
        return any(groups for (own, _), groups in self._queues.items() if own is queue)

    def take(self, queue: Queue, target: str, room_by_stage: Iterable[int]) -> list[Seed]:
        """The worthiest seed, and others that can share its job, up to that stage's room in instructions."""
        groups = self._queues[queue, target]
        if not groups:
            return []
        group = min(groups, key=lambda each: groups[each][0][:2])
        heap, room, taken = groups[group], list(room_by_stage)[group[2]], []
        in_focus = heap[0][2].in_focus  # Other seeds must not fill up the job of a few that are in the focus.
        while heap and room > 0 and heap[0][2].in_focus >= in_focus:
            taken.append(heapq.heappop(heap)[2])
            room -= taken[-1].code.size
        if not heap:
            del groups[group]
        self.fresh[queue, target] -= len(taken) if group[2] <= SAMPLED + 1 else 0
        return taken

    def parents(self, target: str, most: int, draws: random.Random) -> list[Seed]:
        """Seeds that can share a job, drawn by their worth."""
        focused, others = self._parents[target, True], self._parents[target, False]
        parents = focused if focused.seeds and (not others.seeds or draws.random() < _PARENTS_IN_FOCUS) else others
        if not parents.seeds:
            return []
        first, *drawn = draws.choices(parents.seeds, cum_weights=parents.sums, k=4 * most)
        alike = (seed for seed in drawn if (seed.flags, seed.code.layout) == (first.flags, first.code.layout))
        return [first, *alike][:most]
