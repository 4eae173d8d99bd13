"""Find a toolchain or a linker: installed first, then cached, then fetched."""

import os
import re
import shutil
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from oracles.errors import ToolError
from oracles.llvm import process
from oracles.llvm.fetch import cached, fetch
from oracles.llvm.toolchain import Toolchain, probe, version_of
from oracles.llvm.versions import LATEST, RELEASES


class Availability(StrEnum):
    INSTALLED = "installed"
    CACHED = "cached"
    FETCHABLE = "fetchable"


class Release(NamedTuple):
    release: int
    state: Availability
    version: str | None
    path: str | None


def toolchain(name: str | None = None) -> Toolchain:
    """`name` is a major release, `latest` or a folder. The default is the one on PATH, or else the latest."""
    if name is None:
        system = _on_path()
        return probe(str(system), system) if system else toolchain("latest")
    if name == "latest" or (name.isascii() and name.isdigit()):
        major = LATEST if name == "latest" else int(name)
        return probe(str(major), _release_folder(major))
    given = Path(os.path.expanduser(name)).absolute()
    for folder in (given, given / "bin"):
        if _holds_tools(folder):
            return probe(str(folder), folder)
    raise ToolError(
        f"no opt and llc in {name} or in its bin/; --llvm takes such a folder,"
        f" a major release from {RELEASES[0]} to {LATEST}, or 'latest'"
    )


def list_releases() -> list[Release]:
    listed = []
    for major in RELEASES:
        installed = _installed(major)
        if folder := installed or cached("llvm-tools", major):
            state = Availability.INSTALLED if installed else Availability.CACHED
            listed.append(Release(major, state, version_of(folder / "opt")[0], str(folder)))
        else:
            listed.append(Release(major, Availability.FETCHABLE, None, None))
    return listed


def at_hand() -> list[int]:
    """The releases that need no fetch. Starting each one for its version would take seconds."""
    return [major for major in RELEASES if _installed(major) or cached("llvm-tools", major)]


def companion(of: Toolchain, name: str) -> str:
    """Another of LLVM's tools, such as `llvm-reduce`: the toolchain's own, or else that of the nearest release."""
    for folder in (Path(of.opt).parent, Path(of.opt).resolve().parent):
        if (folder / name).is_file():
            return str(folder / name)
    major = min(of.major, LATEST)
    installed = _installed(major)
    if installed and (installed / name).is_file():
        return str(installed / name)
    return str(fetch("llvm-tools", major, f"Offline, put {name} beside {of.opt}.") / name)


@cache
def linker(name: str, for_major: int) -> str:
    """`ld.lld` or `wasm-ld`. An lld older than the compiler may not read its objects."""
    needed = min(for_major, LATEST)
    spellings = (name, *(f"{name}-{major}" for major in range(LATEST, needed - 1, -1)))
    for path in filter(None, map(shutil.which, spellings)):
        version = re.search(r"LLD (\d+)", process.run([path, "--version"]).output.decode(errors="replace"))
        if version and int(version[1]) >= needed:
            return path
    return str(fetch("lld", LATEST, f"Offline, install lld {needed} or newer (Debian: lld-{LATEST}).") / name)


def _release_folder(major: int) -> Path:
    if installed := _installed(major):
        return installed
    if major not in RELEASES:
        raise ToolError(f"LLVM {major} is not installed, and only {RELEASES[0]} to {LATEST} can be fetched")
    remedy = f"Offline, install it (Debian: llvm-{major}) or give --llvm a folder that holds opt and llc."
    return fetch("llvm-tools", major, remedy)


def _holds_tools(folder: Path) -> bool:
    return (folder / "opt").is_file() and (folder / "llc").is_file()


def _on_path(suffix: str = "") -> Path | None:
    opt = shutil.which(f"opt{suffix}")
    if not opt:
        return None
    # A name such as opt-22 is a link into the folder that holds the plain names.
    folder = Path(opt).resolve().parent if suffix else Path(opt).absolute().parent
    return folder if _holds_tools(folder) else None


def _installed(major: int) -> Path | None:
    def candidates() -> Iterator[Path | None]:
        yield _on_path(f"-{major}")
        yield Path(f"/usr/lib/llvm-{major}/bin")
        yield _on_path()

    folders = (folder for folder in candidates() if folder and _holds_tools(folder))
    return next((folder for folder in folders if _major_in(folder) == major), None)


@cache
def _major_in(folder: Path) -> int | None:
    try:
        return int(version_of(folder / "opt")[0].partition(".")[0])
    except ToolError:  # It is some other program of that name.
        return None
