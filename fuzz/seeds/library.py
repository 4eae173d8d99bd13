"""A set of seed files, with a cache of what has been read of them."""

import hashlib
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from enum import Enum, auto
from pathlib import Path

import corpus
from fuzz.seeds.files import SeedFile, read_seeds
from oracles.llvm.content import digest_of
from oracles.llvm.fetch import cache_folder
from oracles.llvm.toolchain import Toolchain
from oracles.llvm.versions import LATEST
from oracles.modules.c_source import C_SUFFIX, FrontEnd, is_c
from oracles.modules.source import read_text
from oracles.targets.flags import Flags
from oracles.targets.table import BACK_ENDS
from reference.errors import InvalidIR

OPTIMIZER_TESTS = "Transforms"
# The folders of llvm/test that hold seeds, and for each back end the one that is its own.
TEST_FOLDERS = {name: f"CodeGen/{each.upstream_name.replace('-', '')}" for name, each in BACK_ENDS.items()}
ALL_TEST_FOLDERS = (OPTIMIZER_TESTS, *dict.fromkeys(TEST_FOLDERS.values()))
_SECONDS_TO_WAIT_FOR_A_WRITER = 60


class Kind(Enum):
    # Its files are tried under the usual flags too, and as they are written.
    GIVEN = auto()
    # The same but for the last, since they are our own or were added earlier.
    PLAIN = auto()
    # Its paths begin with a folder of llvm/test, and its files are tried under their RUN lines alone.
    LLVM_TESTS = auto()


class Library:
    """`files` gives each path its place on disk. One that has none must be in the cache. `name` is its program's."""

    def __init__(
        self,
        kind: Kind,
        files: Mapping[str, Path | None],
        cache: Path | None = None,
        name: str = "",
        front_end: FrontEnd = FrontEnd(),  # noqa: B008 (immutable)
    ) -> None:
        self.kind, self.files, self.name, self.front_end = kind, files, name, front_end
        self._cache = open_cache(cache or ":memory:")

    def cached(self, path: str) -> SeedFile | None:
        row = self._cache.execute(
            "SELECT read FROM files WHERE path = ? AND stamp = ?", [_key(path), self._stamp(path)]
        )
        return next((SeedFile.from_json(read) for (read,) in row), None)

    def keep(self, file: SeedFile) -> None:
        keep(self._cache, file, self._stamp(file.path))

    def text(self, path: str, toolchain: Toolchain) -> str:
        """Raises `InvalidIR` for a file that is neither text nor bitcode, or that cannot be read."""
        try:
            return read_text(self.files[path] or Path(path), toolchain.name, self.front_end)
        except OSError as error:
            raise InvalidIR(error.strerror or str(error)) from error

    def read(self, path: str, toolchain: Toolchain) -> SeedFile:
        """From the cache, or else here and now."""
        if not (file := self.cached(path)):
            try:
                file = read_seeds(path, self.text(path, toolchain), toolchain, as_module=self.kind is Kind.GIVEN)
            except InvalidIR as error:
                file = SeedFile.invalid(path, error)
            self.keep(file)
        return file

    def _stamp(self, path: str) -> str:
        """A digest of the file, since a fresh clone has the same tests with other dates."""
        place = self.files[path]
        return (digest_of(str(place)) or "") if place and place.is_file() else ""


def _key(path: str) -> bytes:
    """A file's name need not be UTF-8."""
    return path.encode(errors="surrogateescape")


def open_cache(path: Path | str) -> sqlite3.Connection:
    """Losing a cache costs only time, so its writes do not wait for the disk."""
    cache = sqlite3.connect(path, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None)
    cache.execute("PRAGMA synchronous = OFF")
    cache.execute("CREATE TABLE IF NOT EXISTS files (path BLOB PRIMARY KEY, stamp TEXT NOT NULL, read TEXT NOT NULL)")
    return cache


def keep(cache: sqlite3.Connection, file: SeedFile, stamp: str = "") -> None:
    cache.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", [_key(file.path), stamp, file.as_json()])


def files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        inside = (
            each for each in path.rglob("*") if each.suffix.lower() in (".ll", ".bc", C_SUFFIX) and each.is_file()
        )
        yield from sorted(inside) if path.is_dir() else [path]


def tests_in(folder: Path) -> Path | None:
    """Its llvm/test, if the folder is that, or llvm/, or a checkout of llvm-project."""
    candidates = (folder, folder / "test", folder / "llvm" / "test")
    return next(
        (each for each in candidates if (each / OPTIMIZER_TESTS).is_dir() and (each / "CodeGen").is_dir()), None
    )


def front_end_for(path: Path, cflags: Flags) -> FrontEnd:
    """A folder's C may include any of its headers, by its name or from a folder named `include`."""
    folders = {path, *(each.parent for each in path.rglob("*.h")), *path.rglob("include")} if path.is_dir() else ()
    nearest_first = sorted(folders, key=lambda folder: (len(folder.parts), folder))
    return FrontEnd((*cflags, *(f"-idirafter{folder.absolute()}" for folder in nearest_first)))


def library_at(path: Path, kind: Kind, cache: Path | None = None, cflags: Flags = ()) -> Library:
    """A file or a folder. It is of this kind unless it holds LLVM's tests."""
    if tests := tests_in(path):
        found = files_in(tests / name for name in ALL_TEST_FOLDERS if (tests / name).is_dir())
        files = (each for each in found if not is_c(each))
        return Library(Kind.LLVM_TESTS, {each.relative_to(tests).as_posix(): each for each in files}, cache)
    places = {str(each): each for each in files_in([path])}
    return Library(kind, places, cache, path.resolve().name, front_end_for(path, cflags))


def checkout_of(toolchain: Toolchain) -> Path | None:
    """The `llvm` folder that the toolchain was built from, if that is at hand."""
    settings = Path(toolchain.opt).resolve().parent.parent / "CMakeCache.txt"
    text = settings.read_text(encoding="utf-8", errors="surrogateescape") if settings.is_file() else ""
    source = re.search(r"^LLVM_SOURCE_DIR:\w+=(.+)$", text, re.MULTILINE)
    return Path(source[1]) if source and Path(source[1]).is_dir() else None


def of_checkout(checkout: Path | None) -> Library | None:
    """Its tests, which are cached until they change."""
    if not checkout or not (tests := tests_in(checkout)):
        return None
    folder = cache_folder() / "checkouts"
    folder.mkdir(parents=True, exist_ok=True)
    name = hashlib.sha256(_key(str(tests.resolve()))).hexdigest()[:16]
    return library_at(tests, Kind.PLAIN, folder / f"{name}.db")


def built_in(toolchains: Iterable[Toolchain], baseline: Toolchain | None) -> Library:
    """The built-in corpus, less the faults that its headers give for these releases and for the baseline."""
    majors = {str(min(each.major, LATEST)) for each in (*toolchains, baseline) if each}
    unknown = (path for path in corpus.files() if not majors <= set(corpus.headers(path).get("bad", "").split()))
    return Library(Kind.PLAIN, {f"corpus/{path.relative_to(corpus.ROOT).as_posix()}": path for path in unknown})
