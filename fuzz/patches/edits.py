"""A file with a patch's changes marked in it, as far as the diff shows it or a checkout fills it in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Git's default. A hunk that does not fit with so many lines around it is tried with fewer, as `patch` does.
_CONTEXT = 3


class Line(NamedTuple):
    # As in a diff, or `?` for a line that it does not show.
    mark: str
    # For the unknown line just before a hunk, this is the heading that follows `@@`.
    text: str


UNKNOWN = Line("?", "")


class Excerpt(NamedTuple):
    """Consecutive lines of the old or the new file."""

    lines: list[str]
    # For each line that is added or removed, by its index here, its number in the new file or that of the next line.
    changed: dict[int, int]
    # The last line before these that starts with a letter, cut short.
    heading: str


class Edit(NamedTuple):
    lines: list[Line]
    is_whole: bool

    def excerpts(self, side: str) -> Iterator[Excerpt]:
        """What is known of the new file for the side `+`, or of the old one for `-`."""
        excerpt, number = Excerpt([], {}, ""), 1
        for mark, text in [*self.lines, UNKNOWN]:
            if mark == "?":
                if excerpt.lines:
                    yield excerpt
                excerpt = Excerpt([], {}, text)
            elif mark in (side, " "):
                if mark == side:
                    excerpt.changed[len(excerpt.lines)] = number
                excerpt.lines.append(text)
            number += mark != "-"


def placed_in(source: str, edit: Edit) -> list[Edit]:
    """The edit with all of the file around it, whether or not `source` has it yet. Hunks that do not fit follow."""
    file = source.removesuffix("\n").split("\n")
    marks = "".join(line.mark for line in edit.lines)
    whole: list[Line] = []
    rest = list(edit.lines)
    # How far the file and the edit have been read.
    copied = passed = 0
    for change in re.finditer(rf"[-+]+(?: {{1,{_CONTEXT}}}[-+]+)*", marks):
        start, end = change.span()
        expected = copied + start - passed - marks.count("+", passed, start)
        if found := _place(file, edit.lines, range(start, end), expected, copied):
            whole += [Line(" ", text) for text in file[copied : found[0]]]
            whole += edit.lines[start:end]
            # A line with no mark is on neither side, so the numbers of the others stay.
            rest[start:end] = [Line(" ", text) if mark != "-" else Line("", "") for mark, text in rest[start:end]]
            copied, passed = found[1], end
    if not whole:
        return [edit]
    whole += [Line(" ", text) for text in file[copied:]]
    unplaced = [Edit([line for line in rest if line.mark], False)] if any(m in ("+", "-") for m, _ in rest) else []
    return [Edit(whole, is_whole=True), *unplaced]


def _place(file: list[str], lines: list[Line], change: range, expected: int, least: int) -> tuple[int, int] | None:
    """Where in the file the new or else the old lines of a change start and end."""
    for context in range(_CONTEXT, -1, -1):
        before = _context(lines[max(change.start - context, 0) : change.start][::-1])[::-1]
        after = _context(lines[change.stop : change.stop + context])
        found = []
        for absent in "-+":
            middle = [text for mark, text in lines[change.start : change.stop] if mark != absent]
            wanted = [*before, *middle, *after]
            if wanted:
                starts = [at + len(before) for at in _occurrences(file, wanted)]
                found += [(at, at + len(middle)) for at in starts if at >= least]
            elif context == _CONTEXT and expected <= len(file):
                found.append((expected, expected))
        # With less context, only a place that has no rival is believed.
        if found and (context == _CONTEXT or len({start for start, _ in found}) == 1):
            return min(found, key=lambda place: (abs(place[0] - expected), -place[1]))
    return None


def _context(lines: list[Line]) -> list[str]:
    end = next((at for at, line in enumerate(lines) if line.mark != " "), len(lines))
    return [line.text for line in lines[:end]]


def _occurrences(file: list[str], wanted: list[str]) -> list[int]:
    first = wanted[0]
    return [at for at, line in enumerate(file) if line == first and file[at : at + len(wanted)] == wanted]
