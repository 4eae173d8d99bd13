"""Check a user's files on every core, and say how far that has got."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fuzz.check import Checked, check, store
from fuzz.check_plan import Request, targets_in
from fuzz.commands.ir_files import located
from fuzz.commands.processes import in_any_order, workers_for
from fuzz.commands.verdicts import counted
from fuzz.result import Result
from fuzz.seeds.library import files_in, front_end_for
from oracles.errors import ToolError
from oracles.failure import NO_LINEAGE, Lineage
from oracles.modules.c_source import FrontEnd, is_c
from oracles.modules.source import read_text, source_of
from oracles.occurrence import occurrence_in
from oracles.targets.flags import Flags
from oracles.targets.table import BACK_ENDS
from reference.errors import InvalidIR
from triage.output.terminal import tell
from triage.store.database import Database


class _File(NamedTuple):
    path: Path
    # A worker has no standard input, and could not open a pipe such as /dev/fd/63, so those are read beforehand.
    text: str | None
    front_end: FrontEnd

    def checked(self, requests: Sequence[Request]) -> Checked:
        try:
            parts = [(source_of(text, each.toolchain), each) for text, own in self._texts(requests) for each in own]
        except InvalidIR as error:
            return Checked([], [], error)
        each = [check(*part) for part in parts]
        results = [result for checked in each for result in checked.results]
        warnings = dict.fromkeys(warning for checked in each for warning in checked.warnings)
        first_error = next((checked.error for checked in each if checked.error), None)
        return Checked(results, list(warnings), first_error, parts[0][0].is_compiled)

    def _texts(self, requests: Sequence[Request]) -> Iterator[tuple[str, Sequence[Request]]]:
        """The newest toolchain reads bitcode. The oldest compiles C, for all to read, and once for each target."""
        if self.text is not None or not is_c(self.path):
            yield read_text(self.path, _newest(requests)) if self.text is None else self.text, requests
            return
        oldest = min((request.toolchain for request in requests), key=lambda toolchain: toolchain.major)
        for name in requests[0].targets or targets_in(oldest):
            text = read_text(self.path, oldest.name, self.front_end._replace(back_end=BACK_ENDS.get(name)))
            yield text, [request._replace(targets=(name,), follows_the_file=False) for request in requests]


def _newest(requests: Sequence[Request]) -> str:
    return max((request.toolchain for request in requests), key=lambda toolchain: toolchain.major).name


def check_files(
    named: Sequence[Path], requests: Sequence[Request], cflags: Flags, jobs: int | None, database: Database | None
) -> tuple[list[Result], list[Path]]:
    """The results in the order of the files, and the files that are not IR. One of those does not stop the others."""
    found = [(path, front_end) for each in named for path, front_end in _files_of(each, cflags)]
    paths, jobs = [path for path, _ in found], workers_for(len(found), jobs)
    files = [_file(*each, requests, in_this_process=jobs == 1) for each in found]
    by_place: dict[int, list[Result]] = {}
    bad_files = []
    with closing(in_any_order([partial(file.checked, requests) for file in files], jobs)) as finished:
        for place, checked in finished:
            path = paths[place]
            by_place[place] = [result._replace(file=str(path)) for result in checked.results]
            for warning in checked.warnings:
                tell(f"{path}: {warning}")
            if checked.error:
                bad_files.append(path)
                tell(f"error: {located(path, checked.error)}")
            elif len(paths) > 1:
                tell(f"[{len(by_place)}/{len(paths)}] {path}: {counted(checked.results)}")
            if database:
                _store(database, path, checked)
    return [result for place in sorted(by_place) for result in by_place[place]], bad_files


def _files_of(named: Path, cflags: Flags) -> list[tuple[Path, FrontEnd]]:
    front_end, paths = front_end_for(named, cflags), list(files_in([named]))
    if not paths:
        raise ToolError(f"{named} has no .ll, .bc or .c file")
    return [(path, front_end) for path in paths]


def _file(path: Path, front_end: FrontEnd, requests: Sequence[Request], *, in_this_process: bool) -> _File:
    if str(path) != "-":
        path.stat()  # A name that is mistyped should not wait for its turn.
    if in_this_process or (path.is_file() and not path.is_relative_to("/dev")):
        return _File(path, None, front_end)
    try:
        return _File(path, read_text(path, _newest(requests)), front_end)
    except InvalidIR as error:
        raise ToolError(located(path, error)) from error


def _store(database: Database, path: Path, checked: Checked) -> None:
    for result in checked.results:
        found = (occurrence_in(path, result.function),)
        lineage = Lineage("check", f"{path}:@{result.function}", (), found) if checked.is_compiled else NO_LINEAGE
        for failure in result.failures:
            if news := store(database, replace(failure, pattern="check", lineage=lineage)):
                tell(news)
