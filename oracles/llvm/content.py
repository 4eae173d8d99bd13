"""Know a build of LLVM by what its files hold, libraries included."""

import hashlib
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from oracles.llvm import process
from oracles.llvm.fetch import cache_folder

# With LD_DEBUG=libs, glibc's loader names each program and library that it starts, behind a wrapper script too.
_LOADED = re.compile(r"\t(?:calling init|initialize program): (/.*)")
# What else lies in these folders belongs to the system, and may differ among the hosts of a cluster.
_SYSTEM = re.compile(r"/(usr/)?(lib\w*|bin)/")
# Reading a smaller file again costs less than remembering its digest.
_WORTH_REMEMBERING = 4 << 20


class Identity(NamedTuple):
    """While these stay the same, a file has not been written to."""

    device: int
    inode: int
    size: int
    modified: int
    changed: int


class File(NamedTuple):
    path: str
    digest: str


def content_of(tools: Iterable[str]) -> tuple[File, ...]:
    """The tools, the programs that they start and the libraries that those load."""
    paths = set()
    for tool in tools:
        log = process.run([tool, "--version"], environment={"LD_DEBUG": "libs"}).log
        loaded = (str(Path(path)) for path in _LOADED.findall(log))
        paths |= {tool, *(path for path in loaded if "llvm" in path.lower() or not _SYSTEM.match(path))}
    return tuple(File(path, digest) for path in sorted(paths) if (digest := digest_of(path)))


def identity_of(path: str | Path) -> Identity:
    status = os.stat(path)
    return Identity(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def digest_of(path: str) -> str | None:
    """None if the file cannot be read. It costs one `stat` unless the file has been written to."""
    try:
        return _digest(path, identity_of(path))
    except OSError:
        return None


@cache
def _digest(path: str, identity: Identity) -> str:
    note = cache_folder() / "digests" / "-".join(map(str, identity))
    with suppress(OSError):
        return os.readlink(note)
    with open(path, "rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if identity.size > _WORTH_REMEMBERING and identity_of(path) == identity:
        with suppress(OSError):
            note.parent.mkdir(parents=True, exist_ok=True)
            # A link is made whole or not at all, so no other process reads half a digest.
            note.symlink_to(digest)
    return digest
