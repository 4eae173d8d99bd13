"""Read the catalogue for `fuzz reach`: what it reaches of one toolchain, and with which IR."""

import shlex
from pathlib import Path

from fuzz.campaign.focus.functions import matcher
from fuzz.reach.shrinking import shrunk
from oracles.compiler.batch import numbered
from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.llvm.coverage.addresses import shared
from oracles.llvm.coverage.image import NoCoverage, image_of
from oracles.llvm.coverage.reach import Reach
from oracles.llvm.coverage.traceable import traceable
from oracles.llvm.coverage.watch import Sighting
from oracles.registry import correctness_setup
from oracles.setup import Setup
from reference.syntax.printer import print_module
from triage.reduce.weight import weight
from triage.store import catalogue
from triage.store.database import Database


class Survey:
    def __init__(self, database: Database, llvm: str | None) -> None:
        builds = catalogue.builds(database)
        if llvm is None and builds:
            llvm = str(Path(builds[0].tool).parent)
        self._toolchain = traceable(releases.toolchain(llvm))
        self.version = self._toolchain.version
        try:
            images = dict.fromkeys(image_of(tool) for tool in (self._toolchain.opt, self._toolchain.llc))
        except NoCoverage as error:
            raise ToolError(
                f"LLVM {self.version} cannot be traced: {error}; give --llvm a build with symbols"
            ) from error
        self._entries = {image: list(catalogue.seeds(database, image.digest)) for image in images}
        # A static build has a function in both `opt` and `llc`, and the one that reached more of it counts.
        rows = [(row, image) for image, entries in self._entries.items() for row in catalogue.reach(image, entries)]
        rows.sort(key=lambda pair: len(pair[0].reached))
        self._rows = {(row.file, row.function): (row, image) for row, image in rows}

    def functions(self, pattern: str | None) -> list[Reach]:
        matches = matcher(pattern or "")
        return [self._rows[key][0] for key in sorted(self._rows) if any(map(matches, key))]

    def smallest_ir(self, function: Reach) -> str:
        """A module of the smallest functions that between them reach all that was reached of it, smallest first."""
        _, image = self._rows[function.file, function.function]
        by_setup: dict[Setup, list[Sighting]] = {}
        for entry in self._entries[image]:
            if len(blocks := shared(entry.blocks, function.reached)) and (parsed := entry.code.function()):
                setup = correctness_setup(self._toolchain, entry.target, entry.flags)
                by_setup.setdefault(setup, []).append(Sighting(parsed, blocks))
        lines = [f"; {function.function}: {len(function.reached)} of {len(function.blocks)} blocks\n"]
        lines += [f"; RUN: {shlex.join([setup.tool, *setup.flags])} < %s\n" for setup in by_setup]
        smallest = {each.function for setup, sightings in by_setup.items() for each in shrunk(setup, sightings)}
        return "".join(lines) + print_module(numbered(sorted(smallest, key=weight)), self._toolchain.dialect)
