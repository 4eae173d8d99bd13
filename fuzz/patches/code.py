"""Tell which C++ functions a patch changes, and what calls them."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from fuzz.patches.cpp import Function, functions_in, without_comments
from fuzz.patches.edits import Edit, Excerpt
from fuzz.patches.patch import Changed

# Outside a function, these lines change nothing that runs.
_INERT = re.compile(
    r"[\s{};]*|\s*(?:#\s*(?!define)\w.*|(?:namespace|using namespace|friend|template)\b.*|(?:class|struct) \w+;"
    r"|(?:public|protected|private):\s*)"
)
# Callers stand in for a function that was inlined. Not measured: further up, they are most of the file.
_LEVELS_OF_CALLERS = 3


class _Touch(NamedTuple):
    """A line of code that is added or removed."""

    side: str
    number: int
    function: Function | None


class _Source(NamedTuple):
    touches: list[_Touch]
    # The functions that the new file is seen to define.
    defined: set[str]
    # The words in each of them, if all of the file is known.
    words: dict[str, set[str]]


def changed_code(files: dict[str, list[Edit]]) -> list[Changed]:
    """What the edits change in each source file, by its path."""
    sources = {path: _read(edits) for path, edits in files.items()}
    touched = (touch.function for source in sources.values() for touch in source.touches)
    redefined = {_last_part(function.name) for function in touched if function and function.has_body}
    changed = [each for path, source in sources.items() for each in _changed(path, source, redefined)]
    # A patch that only removes functions still changes their files.
    return changed or [Changed(path, "") for path, source in sources.items() if source.touches]


def _read(edits: list[Edit]) -> _Source:
    source = _Source([], set(), {})
    for edit in edits:
        for side in "+-":
            for excerpt in edit.excerpts(side):
                if side == "-" and not excerpt.changed:
                    continue
                code = without_comments("\n".join(excerpt.lines))
                functions = functions_in(code, None if edit.is_whole else excerpt.heading)
                source.touches.extend(_touches(side, excerpt, code, functions))
                for name, start, end, has_body in functions if side == "+" else []:
                    if has_body:
                        source.defined.add(name)
                    if has_body and edit.is_whole:
                        source.words.setdefault(name, set()).update(re.findall(r"\w+", code[start:end]))
    return source


def _touches(side: str, excerpt: Excerpt, code: str, functions: list[Function]) -> Iterator[_Touch]:
    lines = code.split("\n")
    starts = [0, *accumulate(len(line) + 1 for line in lines)]
    functions = sorted(functions, key=lambda function: function.end)
    for index, number in excerpt.changed.items():
        at = bisect_right(functions, starts[index], key=lambda function: function.end)
        function = functions[at] if at < len(functions) and functions[at].start < starts[index + 1] else None
        # A diff may take the brace that ends one function for that of a new one after it.
        is_last_brace = function and function.end <= starts[index + 1] and lines[index].strip() == "}"
        if lines[index].strip() and not is_last_brace and (function or not _INERT.fullmatch(lines[index])):
            yield _Touch(side, number, function)


def _changed(path: str, source: _Source, redefined: set[str]) -> Iterator[Changed]:
    numbers: dict[str, set[int]] = {}
    added = {touch.number for touch in source.touches if touch.side == "+"}
    for side, number, function in sorted(source.touches, key=lambda touch: touch.number):
        name = function.name if function and function.has_body else ""
        is_gone = name and name not in source.defined
        is_declaration = function and not name and _last_part(function.name) in redefined
        if not is_gone and not is_declaration:
            lines = numbers.setdefault(name, set())
            if side == "+" or number not in added:
                lines.add(number)
    for name, lines in numbers.items():
        yield Changed(path, name, tuple(sorted(lines)), tuple(_callers(name, source.words)) if name else ())


def _callers(name: str, words: dict[str, set[str]]) -> Iterator[tuple[str, ...]]:
    """A function counts as a caller if it mentions the name, since a callback is inlined too."""
    seen = {name}
    level: tuple[str, ...] = (name,)
    for _ in range(_LEVELS_OF_CALLERS):
        called = {_last_part(each) for each in level}
        level = tuple(caller for caller, used in words.items() if caller not in seen and not called.isdisjoint(used))
        if not level:
            return
        seen.update(level)
        yield level


def _last_part(name: str) -> str:
    return name.rpartition("::")[2]
