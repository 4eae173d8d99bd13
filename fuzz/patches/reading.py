"""Read a patch of LLVM: the code that it changes, its tests, and the back ends that it is for."""

import re
from collections.abc import Iterator
from pathlib import Path

from unidiff.errors import UnidiffParseError

from fuzz.patches.checkout import text_in
from fuzz.patches.code import changed_code
from fuzz.patches.diffs import edits_in
from fuzz.patches.edits import Edit, placed_in
from fuzz.patches.folders import back_ends_in, implied_run_line
from fuzz.patches.ir_tests import functions_of
from fuzz.patches.patch import Changed, Patch, TestFile
from oracles.errors import ToolError
from oracles.modules.run_lines import foreign_machines, run_lines
from oracles.targets.table import BACK_ENDS

# A path starts at llvm-project or above it, or at `llvm`. For one file, `diff -u` may give only its name.
_BELOW_LLVM = re.compile(r"(?:(?:.*?/)??llvm/|llvm[^/]*/|\./)??((?:lib|include|test|utils)/.+|[^/]+)")
_CODE = re.compile(r"(?:lib/.*|include/.*|[^/]*)\.(?:cpp|h|inc|def|td)")
_TEST = re.compile(r"(?:test/(?!tools/).*|[^/]*)\.ll")
_GENERATOR = re.compile(r"(?:utils|lib|include/llvm)/TableGen/.*\.(?:cpp|h)")
_FOREIGN = "{} is for {}, which is no target of foldfuzz"


def read_patch(data: bytes, name: str, checkout: Path | None) -> Patch:
    """What a diff changes. The checkout, with or without the patch, shows what lies around the hunks."""
    sources: dict[str, list[Edit]] = {}
    parts = []
    for path, edit in _edits(data, name).items():
        below = _below_llvm(path)
        if _GENERATOR.fullmatch(below):
            parts.append(Patch(left_out=(f"{path} is part of TableGen, and a run cannot aim at what that generates",)))
        elif _TEST.fullmatch(below):
            parts.append(_test(path, _placed(edit, below, checkout)))
        elif _CODE.fullmatch(below):
            sources[path] = _placed(edit, below, checkout)
    patch = _joined([*_code(sources), *parts])
    if not any(patch):
        raise ToolError(f"{name} changes no code in llvm/lib or llvm/include, and no function of a .ll test")
    return patch


def _edits(data: bytes, name: str) -> dict[str, Edit]:
    text = data.decode("utf-8-sig", errors="replace")
    try:
        edits = edits_in(text)
    except UnidiffParseError as error:
        raise ToolError(f"{name} is not a whole diff ({error}); save it again with `git diff`") from error
    if not edits and "diff --git " not in text and "\n@@ " not in text:
        raise ToolError(f"{name} is not a unified diff in UTF-8; make one with `git diff` or `diff -u`")
    return edits


def _below_llvm(path: str) -> str:
    """The path from the `llvm` folder on, or nothing for a file of another project."""
    found = _BELOW_LLVM.fullmatch(path)
    return found[1] if found else ""


def _placed(edit: Edit, below: str, checkout: Path | None) -> list[Edit]:
    source = text_in(checkout, below) if checkout else None
    return [edit] if source is None or edit.is_whole else placed_in(source, edit)


def _code(sources: dict[str, list[Edit]]) -> Iterator[Patch]:
    for changed in changed_code(sources):
        path = changed.path
        folder = re.match(r"lib/Target/(\w+)/", _below_llvm(path))
        ours = tuple(each.name for each in back_ends_in(folder[1], path)) if folder else ()
        if folder and not ours:
            yield Patch(left_out=(_FOREIGN.format(path, folder[1].lower()),))
        else:
            # TableGen's comments are those of C++, but it has no functions.
            yield Patch(changed=(Changed(path, "") if path.endswith(".td") else changed,), back_ends=ours)


def _test(path: str, edits: list[Edit]) -> Patch:
    found = [functions_of(edit) for edit in edits]
    left_out = []
    if partial := ", ".join(found[-1].partial):
        left_out.append(f"{path}: the diff shows only part of {partial}; give --checkout, or use `git diff -W`")
    tests = []
    for touched, whole, _ in found:
        if touched:
            run_line = "" if "RUN:" in touched else implied_run_line(_below_llvm(path), touched)
            tests.append(TestFile(path, run_line + touched, run_line + whole))
    left_out += [_FOREIGN.format(path, machine) for test in tests for machine in foreign_machines(test.touched)[:1]]
    lines = [line for test in tests for line in run_lines(test.touched)]
    back_ends = [line.target for line in lines if line.target in BACK_ENDS and not line.portable]
    return Patch((), tuple(tests), tuple(back_ends), tuple(left_out))


def _joined(parts: list[Patch]) -> Patch:
    return Patch(
        tuple(dict.fromkeys(each for part in parts for each in part.changed)),
        tuple(each for part in parts for each in part.tests),
        tuple(dict.fromkeys(each for part in parts for each in part.back_ends)),
        tuple(dict.fromkeys(each for part in parts for each in part.left_out)),
    )
