"""What a worker is asked to watch, and what it brings back."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from fuzz.generate.mutators.variants import Case
from oracles.cpu_time import Stage, stage
from oracles.llvm.coverage.addresses import without
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.image import Addresses, NoCoverage, image_of
from oracles.llvm.coverage.tracer import check_traceable
from oracles.llvm.coverage.watch import Sighting, Watch
from oracles.setup import Setup
from triage.store.catalogue import FINISHED, Code, Seed

# Not measured.
_PATHS_A_TASK = 30


class Watchlist(NamedTuple):
    digest: str
    files: tuple[str, ...]
    seen: Addresses
    focus: Addresses
    # Whether all changed code lies in the focus, and whether a case that runs none of it is left alone.
    holds_every_change: bool = False
    only_in_focus: bool = False

    def watch(self, setup: Setup) -> Watch | None:
        """Nothing on a cluster's worker that cannot trace, or whose build is not the coordinator's."""
        with stage(Stage.COVERAGE):
            try:
                check_traceable(setup.toolchain, setup.program)
            except NoCoverage:
                return None
            image = image_of(setup.program)
            if image.digest != self.digest:
                return None
            return Watch(setup.toolchain, setup.program, without(blocks_in(image, self.files), self.seen), self.focus)


class Harvest(NamedTuple):
    setup: Setup
    # The functions that reached unseen blocks, each with the mutators that made it.
    firsts: list[tuple[Seed, tuple[str, ...]]]
    # The functions that took the rarest paths through the focus, and every path that some function took.
    paths: list[Seed]
    distinct_paths: list[Addresses]


def harvest(setup: Setup, watch: Watch, cases: Sequence[Case], failed: Collection[int]) -> Harvest:
    """The variants of a case that `failed` would mostly show its fault again, so it is due for none."""

    def seed_of(sighting: Sighting) -> tuple[Seed, tuple[str, ...]]:
        number = int(sighting.function.name.removeprefix("f"))
        # After the cases come the optimizers' outputs for them.
        case = cases[number] if number < len(cases) else Case("output", sighting.function)
        seed = Seed(Code.of(case.function), setup.target.name, setup.flags, case.pattern, case.seed, sighting.blocks)
        if number in failed:
            seed.stage = FINISHED
        return seed, case.mutators

    with stage(Stage.COVERAGE):
        by_path: dict[bytes, Sighting] = {}
        for path in sorted(watch.paths, key=lambda path: path.function.size):
            by_path.setdefault(path.blocks.tobytes(), path)
        smallest = list(by_path.values())
        paths = [seed_of(path)[0] for path in _rarest(smallest)]
        return Harvest(setup, list(map(seed_of, watch.firsts)), paths, [path.blocks for path in smallest])


def _rarest(paths: list[Sighting]) -> list[Sighting]:
    counts = Counter(block for path in paths for block in path.blocks.tolist())
    return sorted(paths, key=lambda path: -rarity(path.blocks, counts))[:_PATHS_A_TASK]


def rarity(blocks: Addresses, counts: Counter[int]) -> float:
    """Each block is worth 1 in all, which the paths through it share."""
    return sum(1 / counts[block] for block in blocks.tolist())
