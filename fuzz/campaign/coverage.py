"""The blocks that a database's runs have reached, for each component of each build that can be traced."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fuzz.campaign.focus.aim import Aim, FocusReach, aim_in, reach_of
from fuzz.campaign.request import Request
from fuzz.campaign.watchlist import Harvest, Watchlist, rarity
from oracles.llvm.coverage.addresses import union, without
from oracles.llvm.coverage.components import files_of
from oracles.llvm.coverage.image import NO_BLOCKS, Addresses, Image, NoCoverage, image_of
from oracles.llvm.coverage.tracer import check_traceable
from oracles.setup import Setup
from triage.store import catalogue
from triage.store.catalogue import Seed
from triage.store.database import Database

# Past this many, a new path through the focus is no longer taken for a seed. Not measured.
_MOST_PATHS = 5000


class BlockCount(NamedTuple):
    """The blocks of one component that the catalogue reaches, and how many of them this run added."""

    llvm: str
    component: str
    reached: int
    new: int


class Reached(NamedTuple):
    """A seed that owns blocks, the mutators that made it, and from 0 to 1 what its way through the focus is worth."""

    seed: Seed
    mutators: tuple[str, ...] = ()
    worth_in_focus: float = 0


@dataclass
class _Watched:
    """One component of one build. `in_focus` is what this run has reached of the focus."""

    setup: Setup
    aim: Aim
    watchlist: Watchlist
    seen_at_start: int
    in_focus: Addresses = field(default_factory=lambda: NO_BLOCKS)
    paths: set[bytes] = field(default_factory=set)
    paths_through: Counter[int] = field(default_factory=Counter)
    longest_path: int = 1

    def new_paths(self, paths: list[Seed]) -> Iterator[Reached]:
        """A path is worth more the rarer its blocks are, and the longer it is, since a long one is near to a fold."""
        self.longest_path = max([self.longest_path, *(len(path.blocks) for path in paths)])
        for path in paths:
            if path.blocks.tobytes() not in self.paths and len(self.paths) < _MOST_PATHS:
                self.paths.add(path.blocks.tobytes())
                self.paths_through.update(path.blocks.tolist())
                depth = len(path.blocks) / self.longest_path
                worth = min(rarity(path.blocks, self.paths_through), 1) ** 0.5 * depth**2
                yield Reached(replace(path, blocks=NO_BLOCKS), (), worth * self.aim.nearness(path.blocks))


class Coverage:
    def __init__(self, request: Request, database: Database, say: Callable[[str], None]) -> None:
        self._request, self._database, self._say = request, database, say
        self._watched: dict[tuple[str, str], _Watched] = {}
        self._images: dict[str, Image | None] = {}
        self._untraceable: set[str] = set()

    def watchlist(self, setup: Setup) -> Watchlist | None:
        key = (setup.program, setup.component.name)
        if key not in self._watched and (image := self._image(setup)):
            aim = aim_in(self._request, setup)
            files = tuple(sorted({*files_of(image, setup.component), *aim.files}))
            seen = catalogue.blocks(self._database, image.digest, setup.component.name)
            only_in_focus = self._request.baseline_is_of_another_version and aim.holds_every_change
            watchlist = Watchlist(image.digest, files, seen, aim.blocks, aim.holds_every_change, only_in_focus)
            self._watched[key] = _Watched(setup, aim, watchlist, len(seen))
        return self._watched[key].watchlist if key in self._watched else None

    def _image(self, setup: Setup) -> Image | None:
        toolchain, program = setup.toolchain, setup.program
        if program not in self._images:
            try:
                check_traceable(toolchain, program)
                self._images[program] = image_of(program)
            except NoCoverage as error:
                self._images[program] = None
                if toolchain.name not in self._untraceable:
                    self._untraceable.add(toolchain.name)
                    self._say(f"going on without coverage of LLVM {toolchain.version}: {error}")
        return self._images[program]

    def stored(self, setup: Setup) -> tuple[list[Reached], list[Seed]]:
        """The seeds that earlier runs left for the setup's target on this build or, if there are none, on the last."""
        builds = [build.digest for build in catalogue.builds(self._database)]
        if not builds or not (watchlist := self.watchlist(setup)):
            return [], []
        watched = self._watched[setup.program, setup.component.name]
        for digest in dict.fromkeys((watchlist.digest, *builds)):
            seeds = [seed for seed in catalogue.seeds(self._database, digest) if seed.target == setup.target.name]
            if seeds and digest == watchlist.digest:
                return [Reached(seed, (), watched.aim.nearness(seed.blocks)) for seed in seeds], []
            if seeds:
                return [], [replace(seed, id=0) for seed in seeds]
        return [], []

    def take(self, harvest: Harvest) -> Iterator[Reached]:
        """Call it within a transaction. It stores and gives what is still new, as another task may have been first."""
        setup = harvest.setup
        watched = self._watched[setup.program, setup.component.name]
        watchlist, build = (
            watched.watchlist,
            catalogue.Build(watched.watchlist.digest, setup.toolchain.version, setup.program),
        )
        yield from watched.new_paths(harvest.paths)
        for seed, mutators in harvest.firsts:
            seed.blocks = without(seed.blocks, watchlist.seen)
            if len(seed.blocks):
                catalogue.add(self._database, build, setup.component.name, seed)
                yield Reached(seed, mutators, watched.aim.nearness(seed.blocks))
        watched.watchlist = watchlist._replace(
            seen=union([watchlist.seen, *(seed.blocks for seed, _ in harvest.firsts)])
        )
        watched.in_focus = union([watched.in_focus, *harvest.distinct_paths])

    def blocks(self) -> list[BlockCount]:
        counts = ((each, name, len(each.watchlist.seen)) for (_, name), each in self._watched.items())
        return [
            BlockCount(each.setup.toolchain.version, name, seen, seen - each.seen_at_start)
            for each, name, seen in counts
        ]

    def focus_reach(self) -> list[FocusReach]:
        """For each toolchain that can be traced, what this run reached of the focus."""
        focus, found = self._request.focus, []
        for toolchain in self._request.toolchains if focus else ():
            reached = defaultdict(list)
            for watched in self._watched.values():
                if watched.setup.toolchain == toolchain:
                    reached[watched.aim].append(watched.in_focus)
            if reached:
                found.append(reach_of(toolchain.version, {aim: union(parts) for aim, parts in reached.items()}))
        return found
