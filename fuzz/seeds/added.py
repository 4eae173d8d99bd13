"""The seeds that `fuzz seeds add` has read into the cache, as one SQLite file for each source."""

import json
import multiprocessing
import os
import re
import signal
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from fuzz.seeds.files import SeedFile
from fuzz.seeds.library import Kind, Library, keep, open_cache
from oracles.errors import ToolError
from oracles.llvm.fetch import Fetching, allowed, cache_folder, limited_to
from oracles.llvm.toolchain import Toolchain
from oracles.modules.c_source import FrontEnd

# A worker takes this many tests at a time, since most are read in a few milliseconds.
_TESTS_A_TASK = 16


class Added(NamedTuple):
    name: str
    source: str
    files: int
    seeds: int
    are_llvm_tests: bool


def _folder() -> Path:
    return Path(os.environ.get("FOLDFUZZ_SEEDS") or cache_folder() / "seeds")


def listed() -> list[Added]:
    added = []
    for path in sorted(_folder().glob("*.db")):
        with closing(open_cache(path)) as cache:
            added.append(Added(path.stem, *json.loads(cache.execute("SELECT * FROM about").fetchone()[0])))
    return added


def libraries() -> list[Library]:
    found = []
    for each in listed():
        path = _folder() / f"{each.name}.db"
        with closing(open_cache(path)) as cache:
            names = [
                name.decode(errors="surrogateescape") for (name,) in cache.execute("SELECT path FROM files ORDER BY 1")
            ]
        kind = Kind.LLVM_TESTS if each.are_llvm_tests else Kind.PLAIN
        found.append(Library(kind, dict.fromkeys(names), path, each.name))
    return found


def remove(name: str) -> None:
    if all(each.name != name for each in listed()):
        raise ToolError(f"no seeds are named {name!r}; `fuzz seeds list` shows those that there are")
    (_folder() / f"{name}.db").unlink()


def add(source: str, library: Library, toolchain: Toolchain, on_file: Callable[[SeedFile], None]) -> Added:
    """Reads all of its files, on every core. They replace what the same source gave before, once all are read."""
    _folder().mkdir(parents=True, exist_ok=True)
    files = seeds = 0
    files_a_task = _TESTS_A_TASK if library.kind is Kind.LLVM_TESTS else 1
    with tempfile.TemporaryDirectory(dir=_folder()) as scratch:
        unfinished = Path(scratch, "unfinished")
        pool = multiprocessing.get_context("spawn").Pool(None, signal.signal, (signal.SIGINT, signal.SIG_IGN))
        with pool, closing(open_cache(unfinished)) as cache:
            cache.execute("BEGIN")
            read = partial(_read, toolchain, library.front_end, allowed())
            for file in pool.imap_unordered(read, library.files.items(), files_a_task):
                on_file(file)
                if file.seeds or file.unmodelled:
                    keep(cache, file)
                    files, seeds = files + 1, seeds + len(file.seeds)
            if not seeds:
                raise ToolError(f"no function of {source} can be used as a seed")
            added = Added(_name_for(source), source, files, seeds, library.kind is Kind.LLVM_TESTS)
            cache.execute("CREATE TABLE about AS SELECT ?", [json.dumps(added[1:])])
            cache.execute("COMMIT")
        unfinished.replace(_folder() / f"{added.name}.db")
    return added


def _read(toolchain: Toolchain, front_end: FrontEnd, fetching: Fetching, file: tuple[str, Path | None]) -> SeedFile:
    with limited_to(fetching):
        return Library(Kind.PLAIN, dict([file]), front_end=front_end).read(file[0], toolchain)


def _name_for(source: str) -> str:
    """The last part of its path, with a number if another source has taken that."""
    taken = {each.name: each.source for each in listed()}
    last = f"llvm-{source}" if source.isdigit() else re.sub(r"\.(tar.*|tgz|ll|bc|c)$", "", Path(source).name)
    stem = re.sub(r"[^\w.-]", "_", last, flags=re.ASCII).lstrip(".-")[:80] or "seeds"
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if taken.get(name, source) == source)
