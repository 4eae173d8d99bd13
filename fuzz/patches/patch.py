"""What a patch changes, as plain data."""

from pathlib import PurePosixPath
from typing import NamedTuple


class Changed(NamedTuple):
    """A C++ function that a patch changes or, with no `name`, what it changes in a file outside any known function."""

    # As the diff has it, without git's `b/`.
    path: str
    # It is qualified as far as the source shows: by `Class::` before it, or by the classes that it is defined in.
    name: str
    # The numbers, in the new file, of the added lines that hold code. Where code is only removed, the next line's.
    lines: tuple[int, ...] = ()
    # The functions of its file that call it, then those that call these, and so on. Only a checkout shows them.
    callers: tuple[tuple[str, ...], ...] = ()

    @property
    def file(self) -> str:
        return PurePosixPath(self.path).name


class TestFile(NamedTuple):
    """A `.ll` file that a patch touches. Both texts are modules, with RUN lines where any are known."""

    path: str
    # The functions that the patch adds or changes, be it only in their CHECK lines.
    touched: str
    # All of the new file, where that is at hand. Otherwise it is the same as `touched`.
    whole: str


class Patch(NamedTuple):
    changed: tuple[Changed, ...] = ()
    tests: tuple[TestFile, ...] = ()
    # Our targets whose back end it changes, in C++ or in a `.td` file, or that its tests are for.
    back_ends: tuple[str, ...] = ()
    # A sentence for each part of it that a run cannot judge.
    left_out: tuple[str, ...] = ()
