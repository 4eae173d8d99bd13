"""Read a diff of llvm-project: the C++ functions that it changes, and the IR that it adds to tests."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from unidiff.errors import UnidiffParseError
from unidiff.patch import Hunk, PatchedFile, PatchSet

from fuzz.campaign.focus.functions import Changed
from oracles.errors import ToolError
from oracles.modules.run_lines import foreign_machines, run_lines
from oracles.targets.table import BACK_ENDS

_COLOUR = re.compile("\x1b\\[[0-9;]*m")
_SOURCES = (".cpp", ".h", ".inc")
# LLVM's style starts a definition in the first column, with the name on that line or in the first column of the next.
_DEFINITION = re.compile(r"(?!//|/\*|#)(?:[A-Za-z_\[][^(=;]*?[\s*&>])??((?:\w+::)*~?[A-Za-z_]\w*)\(")
_TYPE = r"<[^<>]*>|\{[^{}]*\}|\w+"
_CALL = re.compile(rf"^[^;\n]*\bcall (?:.*? )??({_TYPE}) (@[\w.]+)\((.*)\)", re.MULTILINE)
_NOT_FUNCTIONS = re.compile(r"[A-Z_0-9]+|__attribute__|static_assert")


class Patch(NamedTuple):
    changed: tuple[Changed, ...]
    # For each test that gains IR, its path and a module of the functions that it adds or changes.
    tests: dict[str, str]
    # A sentence for each part of the patch that a run cannot judge.
    left_out: tuple[str, ...] = ()

    def back_ends(self) -> list[str]:
        """Those that the tests are for."""
        lines = (line for text in self.tests.values() for line in run_lines(text))
        return [line.target for line in lines if line.target in BACK_ENDS and not line.portable]


NO_PATCH = Patch((), {})


def read_patch(name: Path) -> Patch:
    text = _COLOUR.sub("", name.read_text(encoding="utf-8-sig", errors="replace"))
    try:
        files = [each for each in PatchSet(text) if not each.is_removed_file]
    except UnidiffParseError as error:
        raise ToolError(f"{name} is not a whole diff ({str(error).strip()}); save it again with `git diff`") from error
    changed = [each for file in files if _is_source(file) for each in _changed_functions(file)]
    tests: dict[str, str] = {}
    left_out = []
    for number, file in enumerate(files):
        if file.path.endswith(".ll") and (module := _added_ir(file)):
            module = _with_run_line(module, file.path)
            if machines := foreign_machines(module):
                left_out.append(f"{file.path} is for {machines[0]}, which is no target of foldfuzz")
            # The commits of a series may each touch one test.
            tests[f"{file.path} (part {number})" if file.path in tests else file.path] = module
    if not changed and not tests:
        raise ToolError(f"{name} changes no C++ function and adds no IR to a .ll file; --patch takes a diff of LLVM")
    return Patch(tuple(dict.fromkeys(changed)), tests, tuple(left_out))


def _with_run_line(module: str, path: str) -> str:
    """A hunk seldom shows the RUN lines of its file, but the folder of a test of `llc` names the back end."""
    folder = re.search(r"\bCodeGen/(\w+)/", path)
    if not folder or "RUN:" in module or folder[1] == "Generic":
        return module
    triples = (each.triple for each in BACK_ENDS.values() if each.upstream_name.replace("-", "") == folder[1])
    return f"; RUN: llc -mtriple={next(triples, folder[1].lower())}\n{module}"


def _is_source(file: PatchedFile) -> bool:
    path = PurePosixPath(file.path)
    return path.suffix in _SOURCES and not {"unittests", "test"} & set(path.parts)


def _defined_by(line: str) -> str:
    found = _DEFINITION.match(line)
    if not found or _NOT_FUNCTIONS.fullmatch(found[1]) or line.rstrip().endswith(";") or "cl::opt" in line:
        return ""
    return found[1]


def _changed_functions(file: PatchedFile) -> Iterator[Changed]:
    for hunk in file:
        # After `@@`, git repeats the last line before the hunk that starts in the first column.
        function = _defined_by(hunk.section_header)
        for line in hunk:
            code = line.value.strip().lstrip("}")
            if not line.is_removed:
                function = _defined_by(line.value) or function
            elif _defined_by(line.value):
                function = ""  # The function is gone, or its new first line follows.
            if function and not line.is_context and code and not code.startswith("//"):
                yield Changed(PurePosixPath(file.path).name, function)
            if line.value.startswith("}") and not line.is_removed:
                function = ""


def _added_ir(file: PatchedFile) -> str:
    """The whole functions with an added line, and the RUN lines and declarations that the diff shows."""
    functions = [function for hunk in file for function in _touched_functions(hunk)]
    lines = [line.value for hunk in file for line in hunk.target_lines()]
    around = [line for line in lines if re.match(r"\s*;\s*RUN:|target |declare |attributes |[@!%]\S* = ", line)]
    module = "".join([*around, *functions])
    return module + "".join(_missing_declarations(module)) if functions else ""


def _missing_declarations(module: str) -> Iterator[str]:
    """A test declares its callees once, mostly outside the diff, so their types are taken from the calls."""
    declared = set(re.findall(r"^(?:declare|define) .*?(@[\w.]+)\(", module, re.MULTILINE))
    for result, callee, arguments in _CALL.findall(module):
        if callee not in declared:
            declared.add(callee)
            types = re.findall(rf"(?:^|, )({_TYPE})", re.sub(r"<[^<>]*,[^<>]*>", "", arguments))
            yield f"declare {result} {callee}({', '.join(types)})\n"


def _touched_functions(hunk: Hunk) -> Iterator[str]:
    body: list[str] = []
    is_touched = False
    for line in hunk.target_lines():
        if line.value.startswith("define "):
            body, is_touched = [line.value], line.is_added
        elif body:
            body.append(line.value)
            is_touched |= line.is_added
            if line.value.startswith("}"):
                if is_touched:
                    yield "".join(body)
                body = []
