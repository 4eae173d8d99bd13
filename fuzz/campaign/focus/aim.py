"""Where the code of a focus lies in one build, and how much of it a run has reached."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from fuzz.campaign.focus.functions import Focus, functions_for, functions_matching
from fuzz.campaign.request import Request
from fuzz.patches.patch import Changed
from oracles.errors import ToolError
from oracles.llvm.coverage.addresses import shared, union
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.changes import changed_blocks, resized
from oracles.llvm.coverage.image import Addresses, Image, NoCoverage, image_of
from oracles.llvm.coverage.lines import Line, Located, located
from oracles.llvm.coverage.reach import Reach, by_function
from oracles.llvm.releases import companion
from oracles.llvm.toolchain import Toolchain
from oracles.setup import Setup

# What a path is worth that runs none of the changed blocks, where those are known. A guess.
_BESIDE_THE_CHANGE = 0.05


class Place(NamedTuple):
    """One change in one build. If it has no `functions` of its own, its code is somewhere in the `hosts`."""

    functions: list[int]
    hosts: list[int]
    # The blocks of each changed line that has code, if the build has line tables.
    lines: dict[int, Addresses]


class Aim:
    """`older` is the same tool without the patch, if that is at hand."""

    def __init__(self, focus: Focus, toolchain: Toolchain, image: Image, older: Image | None = None) -> None:
        self._focus, self._toolchain, self.image, self._older = focus, toolchain, image, older
        self.places = {changed: self._place_of(changed) for changed in focus.changed}
        matching = {function for pattern in focus.patterns for function in functions_matching(image, pattern)}
        self.functions = matching.union(*(place.functions for place in self.places.values()))
        self.hosts = {host for place in self.places.values() for host in place.hosts} - self.functions
        self.files = set(map(image.file, self.functions | self.hosts))

    @cached_property
    def blocks(self) -> Addresses:
        return self.blocks_of(self.functions | self.hosts)

    @cached_property
    def changed_blocks(self) -> Addresses:
        """Those of the changed lines or, without line tables, those whose machine code the older build lacks."""
        parts = [blocks for place in self.places.values() for blocks in place.lines.values()]
        unplaced = {x for place in self.places.values() if not place.lines for x in (*place.functions, *place.hosts)}
        if self._older:
            changed = (changed_blocks(self.image, self._older, function) for function in unplaced)
            parts += (np.fromiter(blocks, np.uint32) for blocks in changed)
        return union(parts)

    def nearness(self, path: Addresses) -> float:
        """From 0 for blocks outside the focus to 1 for those that hold a change."""
        if not len(shared(path, self.blocks)):
            return 0
        return _BESIDE_THE_CHANGE if len(self.changed_blocks) and not len(shared(path, self.changed_blocks)) else 1

    @property
    def holds_every_change(self) -> bool:
        """A header's code may be inlined anywhere, and a `.td` file's is in tables."""
        return all(x.file.endswith(".cpp") and (place.functions or place.hosts) for x, place in self.places.items())

    def blocks_of(self, functions: Iterable[int]) -> Addresses:
        wanted = list(functions)
        blocks = union(blocks_in(self.image, (file,)) for file in set(map(self.image.file, wanted)))
        return blocks[np.isin(self.image.functions_at(blocks), wanted)]

    def line_at(self, address: int) -> Line | None:
        """The innermost line of a changed file that an instruction comes from."""
        files = {changed.file for changed in self.places}
        lines = self._located[address].lines if address in self._located else ()
        return next((line for line in lines if line.file in files and line.number), None)

    def _place_of(self, changed: Changed) -> Place:
        functions = functions_for(self.image, changed.file, changed.name)
        on_lines = {number: self._by_line.get(Line(changed.file, number), []) for number in changed.lines}
        lines = {
            number: np.array(sorted({x.block for x in code}), np.uint32) for number, code in on_lines.items() if code
        }
        if lines:
            return Place(functions, sorted({each.function for code in on_lines.values() for each in code}), lines)
        return Place(functions, [] if functions else self._likely_hosts(changed), {})

    def _likely_hosts(self, changed: Changed) -> list[int]:
        """Its nearest callers that have a symbol, or its file's other changed functions, or all that may differ."""
        hosts: list[int] = []
        for callers in changed.callers:
            found = [functions_for(self.image, changed.file, caller) for caller in callers]
            hosts += (function for functions in found for function in functions)
            if all(found):
                break
        siblings = (each.name for each in self._focus.changed if each.path == changed.path and changed.name)
        hosts = hosts or [function for name in siblings for function in functions_for(self.image, changed.file, name)]
        whole_file = self.image.functions_in(changed.file)
        return hosts or (self._older and resized(self.image, self._older, whole_file)) or whole_file

    @cached_property
    def _located(self) -> dict[int, Located]:
        """The instructions of each changed function, and of all in its file, where it may have been inlined."""
        image, functions = self.image, set[int]()
        for changed in self._focus.changed if image.has_line_tables else ():
            functions.update(functions_for(image, changed.file, changed.name), image.functions_in(changed.file))
        try:
            instructions = located(image, companion(self._toolchain, "llvm-symbolizer"), functions) if functions else []
        except ToolError:  # Offline there may be no symbolizer, and symbols are better than no review.
            return {}
        return {each.address: each for each in instructions}

    @cached_property
    def _by_line(self) -> dict[Line, list[Located]]:
        by_line = defaultdict(list)
        for instruction in self._located.values():
            for line in instruction.lines:
                by_line[line].append(instruction)
        return by_line


def aim_in(request: Request, setup: Setup) -> Aim:
    """Raises `NoCoverage`."""
    image, older = image_of(setup.program), None
    if request.baseline and request.compares_builds and not request.baseline_is_of_another_version:
        with suppress(NoCoverage):
            older = image_of(replace(setup, toolchain=request.baseline).program)
    return _aim_in(request.focus, setup.toolchain, image, older)


_aim_in = lru_cache(maxsize=16)(Aim)


class ChangeReach(NamedTuple):
    """Whether any case ran a change. That is None if the build cannot show it."""

    changed: Changed
    has_symbol: bool
    has_run: bool | None
    lines_with_code: int = 0
    lines_not_run: tuple[int, ...] = ()


class FocusReach(NamedTuple):
    llvm: str
    functions: list[Reach]
    changes: list[ChangeReach]
    # Whether any block of the focus ran, be it only in a function that may hold a change.
    is_entered: bool

    @property
    def absent(self) -> list[Changed]:
        """The changed functions that have no symbol: they were inlined, or this build lacks the patch."""
        return [each.changed for each in self.changes if each.changed.name and not each.has_symbol]


def reach_of(llvm: str, reached: Mapping[Aim, Addresses]) -> FocusReach:
    """A static build has a function in both `opt` and `llc`, and the one that reached more of it counts."""
    rows, changes = [], defaultdict(list)
    for aim, blocks in reached.items():
        entered = set(aim.image.functions_at(blocks).tolist())
        # A whole file has too many functions to list, and most of them do not hold the change.
        known = {
            host for changed, place in aim.places.items() if place.lines or changed.callers for host in place.hosts
        }
        rows += by_function(aim.image, aim.blocks_of(aim.functions | (known & entered)), blocks)
        for changed, place in aim.places.items():
            changes[changed].append(_change_reach(changed, place, blocks, entered))
    best = {(row.file, row.function): row for row in sorted(rows, key=lambda row: len(row.reached))}
    furthest = [
        max(reaches, key=lambda each: (bool(each.has_run), each.has_symbol, -len(each.lines_not_run)))
        for reaches in changes.values()
    ]
    return FocusReach(llvm, [best[key] for key in sorted(best)], furthest, any(map(len, reached.values())))


def _change_reach(changed: Changed, place: Place, blocks: Addresses, entered: set[int]) -> ChangeReach:
    has_symbol = bool(place.functions)
    if place.lines:
        not_run = tuple(number for number, own in place.lines.items() if not len(shared(own, blocks)))
        return ChangeReach(changed, has_symbol, len(not_run) < len(place.lines), len(place.lines), not_run)
    if has_symbol or (place.hosts and changed.callers):
        return ChangeReach(changed, has_symbol, not entered.isdisjoint(place.functions or place.hosts))
    return ChangeReach(changed, has_symbol, None)
