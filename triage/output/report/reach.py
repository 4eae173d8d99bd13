"""Which of LLVM's code the runs reached, by source file and function."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from oracles.errors import ToolError
from oracles.llvm import releases
from oracles.llvm.coverage.image import NoCoverage, image_of
from oracles.llvm.coverage.reach import Reach
from oracles.llvm.fetch import cached
from oracles.llvm.versions import major_of
from triage.store import catalogue
from triage.store.database import Database

# A back end has some ten thousand functions, most of them tiny.
_FUNCTIONS_A_FILE, _SMALLEST_FUNCTION = 40, 10


class Unlisted(NamedTuple):
    functions: int
    reached: int
    blocks: int


class FileReach(NamedTuple):
    name: str
    reached: int
    blocks: int
    functions: list[Reach]
    unlisted: Unlisted


class BuildReach(NamedTuple):
    """It has no files if no build with its digest is at hand."""

    llvm: str
    files: list[FileReach]

    @property
    def reached(self) -> int:
        return sum(file.reached for file in self.files)

    @property
    def blocks(self) -> int:
        return sum(file.blocks for file in self.files)


def reach_of(database: Database) -> list[BuildReach]:
    return [BuildReach(build.llvm, _by_file(_functions(database, build))) for build in catalogue.builds(database)]


def _functions(database: Database, build: catalogue.Build) -> list[Reach]:
    """The build may have moved, or the database come from another machine, so its release is looked at too."""
    tools = [build.tool]
    if (major := major_of(build.llvm)) in releases.at_hand():
        folders = (Path(releases.toolchain(str(major)).opt).parent, cached("llvm-tools", major))
        tools += (str(folder / Path(build.tool).name) for folder in folders if folder)
    for tool in tools:
        with suppress(NoCoverage, ToolError, OSError):
            if (image := image_of(tool)).digest == build.digest:
                return catalogue.reach(image, list(catalogue.seeds(database, build.digest)))
    return []


def _by_file(functions: Sequence[Reach]) -> list[FileReach]:
    """The file with the most blocks reached comes first."""
    files = []
    for name, own in groupby(functions, lambda each: each.file):
        largest_first = sorted(own, key=lambda each: -len(each.blocks))
        listed = [each for each in largest_first[:_FUNCTIONS_A_FILE] if len(each.blocks) >= _SMALLEST_FUNCTION]
        rest = largest_first[len(listed) :]
        files.append(FileReach(name, *_totals(largest_first), listed, Unlisted(len(rest), *_totals(rest))))
    return sorted(files, key=lambda file: (-file.reached, file.name))


def _totals(functions: Sequence[Reach]) -> tuple[int, int]:
    return sum(len(each.reached) for each in functions), sum(len(each.blocks) for each in functions)
