"""The catalogue's entries for one component of one toolchain, and which of them to work on next."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from fuzz.campaign.catalogue.watchlist import Harvest, Watchlist, rarity
from fuzz.generate.hazards.apply import ROUNDS
from oracles.llvm.coverage.addresses import among, shared, union, without
from oracles.llvm.coverage.components import files_of
from oracles.llvm.coverage.image import NO_BLOCKS, Addresses, Image
from oracles.setup import Setup
from oracles.targets.target import Tool
from triage.group.spectra import changes_code
from triage.store import catalogue
from triage.store.catalogue import SHRUNK, UNSHRUNK, Build, Entry
from triage.store.database import Database

_FINISHED = SHRUNK + ROUNDS
# A task's entries have about this many instructions in all, which makes it last a second or two.
_INSTRUCTIONS_A_TASK = {Tool.OPT: 120, Tool.LLC: 30}
# A walk tries fewer forms than a round of hazards does, so its task has this many times the instructions.
_ROOM_FOR_WALKS = 4
# A fold that only picks one of its operands has no block that changes code, but most such entries fire no fold.
_WORTH_WITHOUT_A_CHANGE, _WORTH_OF_AN_UNSHRUNK_WALK = 0.1, 0.3
_MOST_PATHS = 3000
_BLOCKS_OF_A_FOLD = 16
_WORTH_OF_STAGES = (0.7, 1, 0.25, 0.1)


class Shelf:
    def __init__(self, database: Database, setup: Setup, image: Image, focus: Addresses, stored: list[Entry]) -> None:
        """`setup` is any one of those that test the component."""
        self.setup, self.name = setup, setup.component.name
        self._database, self._image, self._focus = database, image, focus
        self._room = _INSTRUCTIONS_A_TASK[setup.tool]
        self._build = Build(image.digest, setup.toolchain.version, setup.program)
        in_focus = {image.file(function) for function in set(image.functions_at(focus).tolist())}
        self._files = tuple(sorted({*files_of(image, setup.component), *in_focus}))
        self.seen = union(entry.blocks for entry in stored)
        self.seen_at_start = len(self.seen)
        # The blocks of the focus that this run has reached.
        self.seen_in_focus = NO_BLOCKS
        self._shapes: Counter[str] = Counter()
        # Each entry has the number of earlier ones of its shape.
        self._entries: dict[Entry, int] = {}
        self._focused: dict[Entry, int] = {}
        self._pinned: list[Entry] = []
        self._taken: set[Entry] = set()
        self._paths: dict[bytes, Entry] = {}
        self._paths_through: Counter[int] = Counter()
        self._walks: Counter[Entry] = Counter()
        self._changing: dict[Entry, bool] = {}
        for entry in stored:
            self._hold(entry)
        for entry in self._focused:
            entry.stage = min(entry.stage, SHRUNK)

    @property
    def watchlist(self) -> Watchlist:
        return Watchlist(self._build.digest, self._files, self.seen, self._focus)

    def _hold(self, entry: Entry) -> None:
        self._entries[entry] = self._shapes[entry.shape]
        if entry.stage > UNSHRUNK:
            self._shapes[entry.shape] += 1
        if among(entry.blocks, self._focus).any():
            self._focused[entry] = 0

    def _store(self, entry: Entry) -> None:
        catalogue.add(self._database, self._build, self.name, entry)
        self._hold(entry)

    def pin(self, entry: Entry) -> None:
        """Treat a user's function as part of the focus, whatever it reaches."""
        self._focused[entry] = 0
        self._pinned.append(entry)

    @property
    def has_pinned_turns(self) -> bool:
        return any(map(self._waits, self._pinned))

    def take_harvest(self, harvest: Harvest, stage: int = UNSHRUNK) -> int:
        """Call it within a transaction. It gives the number of blocks that are new, which another task may not be."""
        new = [replace(entry, blocks=without(entry.blocks, self.seen), stage=stage) for entry in harvest.firsts]
        for entry in new:
            if len(entry.blocks):
                self._store(entry)
        self.seen = union([self.seen, *(entry.blocks for entry in new)])
        self.seen_in_focus = union([self.seen_in_focus, harvest.in_focus])
        for path in harvest.paths:
            self._note_path(path)
        return sum(len(entry.blocks) for entry in new)

    def _note_path(self, path: Entry) -> None:
        key = path.blocks.tobytes()
        if key in self._paths:
            self._paths[key] = min(self._paths[key], path, key=lambda each: each.size)
        elif len(self._paths) < _MOST_PATHS:
            self._paths[key] = path
            self._paths_through.update(path.blocks.tolist())

    def finish(self, entries: Sequence[Entry], successors: Sequence[Entry] = ()) -> None:
        """Call it within a transaction, for entries that `next_in_turn` gave. Shrinking gives them successors."""
        self._taken.difference_update(entries)
        inherited = union(entry.blocks for entry in successors)
        for entry in entries:
            if successors and among(entry.blocks, inherited).all():
                catalogue.remove(self._database, entry)
                self._entries.pop(entry, None)
                self._focused.pop(entry, None)
                self._changing.pop(entry, None)
                self._walks.pop(entry, None)
            else:
                entry.stage += 1
                catalogue.save_stage(self._database, entry)
        for entry in successors:
            self._store(entry)

    def _waiting(self, *, focused: bool) -> Iterable[Entry]:
        if focused and self.has_pinned_turns:
            return filter(self._waits, self._pinned)
        return filter(self._waits, self._focused if focused else self._entries)

    def _waits(self, entry: Entry) -> bool:
        return entry.stage < _FINISHED and entry not in self._taken

    def has_turns_left(self, *, focused: bool) -> bool:
        return any(self._waiting(focused=focused))

    def has_parents(self, *, focused: bool) -> bool:
        return bool(self._focused or self._paths) if focused else bool(self._entries)

    def next_in_turn(self, *, focused: bool) -> list[Entry]:
        """Entries with the same flags, all to be shrunk or all due for a round of hazards."""
        waiting = sorted(self._waiting(focused=focused), key=self._worth, reverse=True)
        is_unshrunk = waiting[0].stage == UNSHRUNK
        taken = _for_one_task([entry for entry in waiting if (entry.stage == UNSHRUNK) == is_unshrunk], self._room)
        self._taken.update(taken)
        return taken

    def _worth(self, entry: Entry) -> float:
        """A fold that fires runs many blocks of its own, and a matcher that gives up a new way runs one or two.

        Later rounds find less, and so do entries of a shape that others have had.
        """
        blocks = min(len(entry.blocks), _BLOCKS_OF_A_FOLD) or _BLOCKS_OF_A_FOLD
        earlier = self._shapes[entry.shape] if entry.stage == UNSHRUNK else self._entries.get(entry, 0)
        return blocks * _WORTH_OF_STAGES[entry.stage] / math.sqrt(1 + earlier)

    def draw_parents(self, source: random.Random, *, focused: bool) -> list[Entry]:
        """Entries with the same flags. Rare shapes and rare paths are drawn most often."""
        if focused:
            pool = [*self._focused, *self._paths.values()]
            weights = [1.0] * len(self._focused)
            weights += [rarity(path.blocks, self._paths_through) for path in self._paths.values()]
        else:
            pool = list(self._entries)
            weights = [self._worth_as_parent(entry) for entry in pool]
        return _drawn(source, pool, weights, self._room)

    def draw_walks(self, source: random.Random, *, focused: bool) -> list[Entry]:
        """Entries with the same flags, each with only the block that its walk is to keep to."""
        pool = [*self._focused, *self._paths.values()] if focused else list(self._entries)
        weights = [self._worth_of_a_walk(entry) for entry in pool]
        drawn = _drawn(source, pool, weights, self._room * _ROOM_FOR_WALKS)
        self._walks.update(drawn)
        return [replace(entry, blocks=self._block_for_a_walk(entry, source, focused=focused)) for entry in drawn]

    def _changing_blocks(self, entry: Entry) -> Iterator[int]:
        return (block for block in entry.blocks.tolist() if changes_code(self._image, block))

    def _changes_code(self, entry: Entry) -> bool:
        """Every entry is asked this, and an early one owns thousands of blocks, so the first such block ends it."""
        if entry not in self._changing:
            self._changing[entry] = any(self._changing_blocks(entry))
        return self._changing[entry]

    def _worth_of_a_walk(self, entry: Entry) -> float:
        worth = 1 if self._changes_code(entry) else _WORTH_WITHOUT_A_CHANGE
        if entry.stage == UNSHRUNK:
            worth *= _WORTH_OF_AN_UNSHRUNK_WALK
        return worth / (1 + self._walks[entry]) / math.sqrt(max(self._shapes[entry.shape], 1))

    def _block_for_a_walk(self, entry: Entry, source: random.Random, *, focused: bool) -> Addresses:
        """It is empty for a user's seed, which owns no block."""
        candidates = [np.fromiter(self._changing_blocks(entry), np.uint32), entry.blocks]
        if focused:
            candidates = [*(shared(blocks, self._focus) for blocks in candidates), entry.blocks]
        blocks = next((each for each in candidates if len(each)), NO_BLOCKS)
        place = source.randrange(len(blocks) or 1)
        return blocks[place : place + 1]

    def _worth_as_parent(self, entry: Entry) -> float:
        blocks = min(len(entry.blocks), _BLOCKS_OF_A_FOLD)
        return blocks / max(self._shapes[entry.shape], 1) * (0.1 if entry.stage == UNSHRUNK else 1)


def _drawn(source: random.Random, pool: Sequence[Entry], weights: Sequence[float], room: int) -> list[Entry]:
    flags = source.choices(pool, weights)[0].flags
    weights = [weight if entry.flags == flags else 0 for entry, weight in zip(pool, weights, strict=True)]
    return _for_one_task(source.choices(pool, weights, k=room // 2), room)


def _for_one_task(entries: Sequence[Entry], room: int) -> list[Entry]:
    """The first entries that have the same flags, up to `room` instructions."""
    taken = []
    for entry in entries:
        if entry.flags == entries[0].flags and room > 0:
            taken.append(entry)
            room -= entry.size
    return taken
