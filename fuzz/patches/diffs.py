"""Split the text of a patch into what it does to each file. Commit messages are dropped, and a series is merged."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchSet

from fuzz.patches.edits import UNKNOWN, Edit, Line

_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_MAIL = re.compile(r"^(?=From [0-9a-f]{40,} )", re.MULTILINE)
_LOG_ENTRY = re.compile(r"^(?=commit [0-9a-f]{7,}\b|[0-9a-f]{7,64} \S)", re.MULTILINE)
_FILE = re.compile(
    r"^(?:index (?P<before>\w+)\.\.(?P<after>\w+).*\n)?--- (?P<old>[^\t\n]+).*\n\+\+\+ (?P<new>[^\t\n]+).*\n(?=@@ |\Z)",
    re.MULTILINE,
)
# What a tool writes between the hunks of two files begins like this.
_NEXT_FILE = re.compile(r"\n*(?:diff |Index: |Only in |Binary files |Files |Common subdirectories|={3}|\Z)")
# In a mail or a quilt patch, this line ends the message.
_END_OF_MESSAGE = "\n---\n"
_NO_FILE = "/dev/null"
# A made-up line number must not fill the memory. Not measured: it is far above the length of a hand-written file.
_MOST_LINES = 2_000_000


class _Step(NamedTuple):
    """What one commit does to one file. `before` and `after` are git's names for the contents, if it gives them."""

    old: str
    new: str
    before: str
    after: str
    hunks: list[Hunk]


def edits_in(text: str) -> dict[str, Edit]:
    """The edit of each file that has hunks, by its last path. Raises `UnidiffParseError` if the text is cut off."""
    # An editor may have dropped the last line end, or a last line of blank context.
    text = re.sub(r"\r\n?", "\n", _COLOUR.sub("", text)) + "\n"
    commits = (_MAIL if _MAIL.search(text) else _LOG_ENTRY).split(text)
    steps = [step for commit in commits for step in _steps(commit)]
    edits: dict[str, Edit] = {}
    for step in reversed(steps) if _is_newest_first(steps) else steps:
        earlier = edits.pop(step.old, None) or edits.get(step.new)
        if step.old == _NO_FILE:
            edits[step.new] = Edit(_after([], step.hunks), is_whole=True)
        elif step.new != _NO_FILE:
            earlier = earlier or Edit([], is_whole=False)
            edits[step.new] = earlier._replace(lines=_after(earlier.lines, step.hunks))
    return edits


def _is_newest_first(steps: list[_Step]) -> bool:
    """Whether a step starts from what a later one makes, as in `git log`."""
    made_at = {(step.new, step.after): at for at, step in enumerate(steps) if step.after}
    later = [made_at[step.old, step.before] > at for at, step in enumerate(steps) if (step.old, step.before) in made_at]
    return later.count(True) > later.count(False)


def _steps(commit: str) -> Iterator[_Step]:
    """The files of one commit, less those that its message quotes."""
    headers = list(_FILE.finditer(commit))
    if not headers:
        return
    ends = [*(header.start() for header in headers[1:]), len(commit)]
    parsed = [_parsed(commit[header.end() : end]) for header, end in zip(headers, ends, strict=True)]
    has_message = not _NEXT_FILE.match(commit[: headers[0].start()])
    quotes = [at for at, (hunks, rest) in enumerate(parsed[:-1]) if has_message and _is_quote(commit, hunks, rest)]
    first = quotes[-1] + 1 if quotes else 0
    for header, (hunks, _) in zip(headers[first:], parsed[first:], strict=True):
        if not hunks:
            raise UnidiffParseError(f"a hunk of {header['new']} is cut off or damaged")
        old, new = _paths(header["old"], header["new"])
        yield _Step(old, new, header["before"] or "", header["after"] or "", hunks)


def _is_quote(commit: str, hunks: list[Hunk], rest: str) -> bool:
    """Whether the message goes on, or ends, in what follows these hunks."""
    if _END_OF_MESSAGE in commit:
        return _END_OF_MESSAGE in f"\n{rest}"
    # Git puts a blank line after a message, and none between two files.
    between, next_file, _ = f"\n{rest}".partition("\ndiff --git ")
    is_set_apart = commit.startswith("From ") and next_file and between.endswith("\n")
    return bool(is_set_apart or (hunks and not _NEXT_FILE.match(rest)))


def _parsed(text: str) -> tuple[list[Hunk], str]:
    """The hunks that the text starts with, and what follows them. If one is damaged, there are none."""
    lines = ["--- old\n", "+++ new\n", *(f"{line}\n" for line in text.split("\n")[:-1])]
    # The header of a binary or a renamed file may follow, and it is none of this file's.
    end = next((at for at, line in enumerate(lines) if line.startswith("diff ")), len(lines))
    try:
        hunks = list(PatchSet(lines[:end])[0])
    except UnidiffParseError:
        return [], text
    if not hunks or not all(hunks) or max(hunk.source_start for hunk in hunks) > _MOST_LINES:
        return [], text
    used = max(line.diff_line_no or 0 for line in hunks[-1])
    return hunks, "".join(lines[used:]).removeprefix("\\ No newline at end of file\n")


def _paths(old: str, new: str) -> tuple[str, str]:
    """The two paths without the first folder that only tells them apart."""
    old, new = _unquoted(old), _unquoted(new)
    if old != new and old.partition("/")[2] == new.partition("/")[2] != "":
        return old.partition("/")[2], new.partition("/")[2]
    return re.sub(r"^\w/", "", old), re.sub(r"^\w/", "", new)


def _unquoted(path: str) -> str:
    spelt = path.strip().strip('"').encode()
    return re.sub(rb"\\([0-3][0-7]{2})", lambda octal: bytes([int(octal[1], 8)]), spelt).decode(errors="replace")


def _after(earlier: list[Line], hunks: list[Hunk]) -> list[Line]:
    """The lines of an edit with one more commit's hunks laid over them."""
    lines: list[Line] = []
    waiting = earlier[::-1]

    def take() -> Line:
        while waiting and waiting[-1].mark == "-":
            lines.append(waiting.pop())
        return waiting.pop() if waiting else UNKNOWN

    taken = 0
    for hunk in hunks:
        # A hunk with no old lines names the line before it.
        start = hunk.source_start - 1 if hunk.source_length else hunk.source_start
        for _ in range(taken, start):
            lines.append(take())
        taken = max(taken, start) + hunk.source_length
        if lines and lines[-1].mark == "?":
            lines[-1] = Line("?", hunk.section_header)
        for each in hunk:
            text = each.value.removesuffix("\n")
            if each.is_added:
                lines.append(Line("+", text))
            elif each.is_context:
                lines.append(Line("+" if take().mark == "+" else " ", text))
            elif each.is_removed and take().mark != "+":
                lines.append(Line("-", text))
    return lines + waiting[::-1]
