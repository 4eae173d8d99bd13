"""A run's catalogue: a shelf for each component of each toolchain that can be traced."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from fuzz.campaign.catalogue.shelf import Shelf
from fuzz.campaign.focus.functions import Changed
from fuzz.campaign.plan import Plan
from oracles.llvm.coverage.addresses import union
from oracles.llvm.coverage.image import NO_BLOCKS, Image, NoCoverage, image_of
from oracles.llvm.coverage.reach import Reach
from oracles.llvm.coverage.tracer import check_traceable
from oracles.llvm.toolchain import Toolchain
from oracles.registry import correctness_setup
from oracles.setup import Setup, component_of
from oracles.targets.table import TARGETS
from triage.store import catalogue
from triage.store.catalogue import Entry
from triage.store.database import Database

_Stored = dict[str, list[Entry]]


class BlockCount(NamedTuple):
    """The blocks of one component that the catalogue reaches, and how many of them this run added."""

    llvm: str
    component: str
    reached: int
    new: int


class FocusReach(NamedTuple):
    llvm: str
    functions: list[Reach]
    absent: list[Changed]


class Shelves:
    def __init__(self, plan: Plan, database: Database, say: Callable[[str], None]) -> None:
        self._plan, self._database, self._say = plan, database, say
        self._shelves: dict[tuple[Toolchain, str], Shelf] = {}
        self._images: dict[str, Image | None] = {}
        self._untraceable: set[Toolchain] = set()
        self._stored: dict[str, _Stored] = {}

    def __iter__(self) -> Iterator[Shelf]:
        return iter(self._shelves.values())

    def shelf_for(self, setup: Setup) -> Shelf | None:
        key = (setup.toolchain, setup.component.name)
        if key not in self._shelves and (image := self._image(setup)):
            focus = self._plan.focus.blocks(image) if self._plan.focus else NO_BLOCKS
            stored = self._stored_for(image.digest).pop(key[1], [])
            self._shelves[key] = Shelf(self._database, setup, image, focus, stored)
        return self._shelves.get(key)

    def _image(self, setup: Setup) -> Image | None:
        toolchain, program = setup.toolchain, setup.program
        if program not in self._images:
            try:
                check_traceable(toolchain, program)
                self._images[program] = image_of(program)
            except NoCoverage as error:
                self._images[program] = None
                if toolchain not in self._untraceable:
                    self._untraceable.add(toolchain)
                    self._say(f"going on without coverage of LLVM {toolchain.version}: {error}")
        return self._images[program]

    def _stored_for(self, digest: str) -> _Stored:
        """A build's entries by component. Each list goes to the first shelf that asks for it."""
        if digest not in self._stored:
            self._stored[digest] = defaultdict(list)
            for entry in catalogue.entries(self._database, digest):
                self._stored[digest][component_of(TARGETS[entry.target], entry.flags).name].append(entry)
        return self._stored[digest]

    @cached_property
    def _earlier_builds(self) -> list[catalogue.Build]:
        return catalogue.builds(self._database)

    def to_borrow(self, setup: Setup) -> Iterator[tuple[Setup, list[Entry]]]:
        """If the setup's shelf is empty, the entries of the last build that has some, by their flags."""
        shelf = self.shelf_for(setup)
        if not shelf or len(shelf.seen):
            return
        for build in self._earlier_builds:
            by_flags = defaultdict(list)
            for entry in self._stored_for(build.digest).get(shelf.name, ()):
                by_flags[self._plan.flags or entry.flags].append(entry)
            for flags, entries in by_flags.items():
                yield correctness_setup(setup.toolchain, setup.target.name, flags), entries
            if by_flags:
                return

    def blocks(self) -> list[BlockCount]:
        return [
            BlockCount(each.setup.toolchain.version, each.name, len(each.seen), len(each.seen) - each.seen_at_start)
            for each in self
        ]

    def focus_reach(self) -> list[FocusReach]:
        """For each toolchain that can be traced, what this run reached of the focus."""
        focus, found = self._plan.focus, []
        for toolchain in self._plan.toolchains if focus else ():
            reached = defaultdict(list)
            for shelf in self:
                if shelf.setup.toolchain == toolchain:
                    reached[image_of(shelf.setup.program)].append(shelf.seen_in_focus)
            if reached:
                functions = focus.reach({image: union(parts) for image, parts in reached.items()})
                found.append(FocusReach(toolchain.version, functions, focus.absent(list(reached))))
        return found
