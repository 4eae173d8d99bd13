"""Take the functions that a patch touches out of a `.ll` file, or out of as much of it as the diff shows."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from fuzz.patches.edits import Edit, Excerpt
from fuzz.patches.ir_repair import rebuilt_from_checks, uses_only_own_values, with_missing_declarations

_GLOBAL = r'@(?:[-\w.$]+|"[^"\n]*")'
_DEFINE = re.compile(rf"\s*define\b[^@]*({_GLOBAL})?")
_RUN = re.compile(r"\s*;[; \t]*RUN:")
_CHECK = re.compile(r"\s*;+\s*(?!(?:RUN|REQUIRES|UNSUPPORTED|XFAIL|NOTE|TODO|FIXME):)[A-Z][-\w]*:")
_LABEL = re.compile(r"\s*;+\s*[-\w]+-LABEL:(?:.*@|\W*)([-\w.$]+)")
_TOP_LEVEL = re.compile(r"target |declare |attributes |[@!%$]\S* = ")
# These name a function whose first line is outside the diff, and one that is all outside it.
_UNNAMED = "a function"
_UNSEEN = "a function after its CHECK lines"


class Functions(NamedTuple):
    # A module of the touched functions, or nothing if there are none.
    touched: str
    whole: str
    # The touched functions that the diff shows too little of.
    partial: list[str]


class _Function(NamedTuple):
    name: str
    span: range
    # From `define` on, as far as it is shown.
    lines: list[str]
    is_whole: bool


def functions_of(edit: Edit) -> Functions:
    """The functions with a line that is added or removed, be it a CHECK line."""
    new = [(excerpt, list(_functions(excerpt))) for excerpt in edit.excerpts("+")]
    old = [(excerpt, list(_functions(excerpt))) for excerpt in edit.excerpts("-")]
    touched = {name for excerpt, functions in new + old for name in _touched(excerpt, functions)}
    shown = [function for _, functions in new for function in functions]
    bodies = {each.name: _text(each.lines) for each in shown if each.is_whole}
    if not touched and any(mark == "+" and _RUN.match(text) for mark, text in edit.lines):
        touched = set(bodies)
    outside = [line for excerpt, functions in new for line in _outside(excerpt, functions)]
    if edit.is_whole:
        around = _text([line for line in outside if _RUN.match(line) or _code(line)])
        whole = _text([text for mark, text in edit.lines if mark != "-"])
        return Functions(_module(around, bodies, touched), whole, [])
    for function in (function for _, functions in old for function in functions):
        is_wanted = function.name in touched and function.name not in bodies
        if is_wanted and not function.is_whole and (body := rebuilt_from_checks(function.lines)):
            bodies[function.name] = body
    around = _text([line for line in outside if _RUN.match(line) or _TOP_LEVEL.match(line)])
    module = with_missing_declarations(_module(around, bodies, touched))
    partial = [each.name for each in shown if each.name in touched and each.name not in bodies]
    partial += [_UNSEEN] if _UNSEEN in touched else []
    return Functions(module, module, list(dict.fromkeys(partial)))


def _functions(excerpt: Excerpt) -> Iterator[_Function]:
    lines = excerpt.lines
    starts = [at for at, line in enumerate(lines) if _DEFINE.match(line)]
    if leading := _leading_function(excerpt, starts[0] if starts else len(lines)):
        yield leading
    for start, limit in zip(starts, [*starts[1:], len(lines)], strict=False):
        end = _end(lines, start, limit)
        span = range(start, end or limit)
        name = re.search(_GLOBAL, "".join(lines[start : span.stop]))
        yield _Function(name[0] if name else _UNNAMED, span, lines[start : span.stop], is_whole=bool(end))


def _leading_function(excerpt: Excerpt, limit: int) -> _Function | None:
    """The function that a hunk starts in. If only CHECK lines are hidden, the heading makes it whole."""
    lines = excerpt.lines
    first = next((line for line in lines if _code(line)), " ")
    if not excerpt.heading or not limit or _DEFINE.match(first) or _TOP_LEVEL.match(first):
        return None
    end = _end(lines, 0, limit)
    header = _DEFINE.match(excerpt.heading)
    body = [excerpt.heading, *lines[: end or limit]]
    is_whole = bool(end and header and _code(body[0]).endswith("{") and lines[0].startswith(";"))
    name = header[1] if header and header[1] else _UNNAMED
    return _Function(name, range(end or limit), body, is_whole and uses_only_own_values(_text(body)))


def _end(lines: list[str], start: int, limit: int) -> int | None:
    """The index after the brace that closes a body."""
    depth = 0
    for at in range(start, limit):
        code = _code(lines[at])
        depth += code.count("{") - code.count("}")
        if code.endswith("}") and depth <= 0:
            return at + 1
    return None


def _touched(excerpt: Excerpt, functions: list[_Function]) -> Iterator[str]:
    """A CHECK line outside the bodies is for the function that its label names, or else for the one next to it."""
    owners = {at: function.name for function in functions for at in function.span}
    names = set(owners.values())
    labelled = adjoining = ""
    for at, line in enumerate(excerpt.lines):
        if at in owners:
            labelled, adjoining = "", owners[at]
        elif not line.strip():
            adjoining = ""
        elif (label := _LABEL.match(line)) and f"@{label[1]}" in names:
            labelled = f"@{label[1]}"
        if at in excerpt.changed and at in owners:
            yield owners[at]
        elif at in excerpt.changed and _CHECK.match(line):
            following = next((each.name for each in functions if each.span.start > at), _UNSEEN)
            yield labelled or adjoining or following


def _outside(excerpt: Excerpt, functions: list[_Function]) -> list[str]:
    inside = {at for function in functions for at in function.span}
    return [line for at, line in enumerate(excerpt.lines) if at not in inside]


def _module(around: str, bodies: dict[str, str], touched: set[str]) -> str:
    """The touched functions, with those that they or the globals refer to."""
    if touched.isdisjoint(bodies):
        return ""
    kept: set[str] = set()
    # Functions that have numbers for names must leave no gap.
    wanted = touched | _mentioned(around) | {name for name in bodies if name[1:].isdigit()}
    while found := (wanted & bodies.keys()) - kept:
        kept |= found
        wanted = {name for each in found for name in _mentioned(bodies[each])}
    return around + "".join(f"\n{body}" for name, body in bodies.items() if name in kept)


def _mentioned(text: str) -> set[str]:
    return set(re.findall(rf"^\s*;.*|({_GLOBAL})", text, re.MULTILINE))


def _code(line: str) -> str:
    return re.sub(r'"[^"]*"', '""', line).partition(";")[0].rstrip()


def _text(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)
