"""LLVM's tests from a source tarball, which for a release's number is Debian's source package."""

import lzma
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import zlib
from pathlib import Path

from fuzz.seeds.library import ALL_TEST_FOLDERS, OPTIMIZER_TESTS
from oracles.errors import ToolError
from oracles.llvm.fetch import require_online
from reference.syntax.tokens import MAX_CHARACTERS

_TEST = re.compile(rf"(?:[^/]+/){{0,2}}?(?:llvm/|llvm-[\w.]+/)test/((?:{'|'.join(ALL_TEST_FOLDERS)})/.*\.ll)")
_APT = Path("/etc/apt")


def is_archive(path: Path) -> bool:
    return path.is_file() and (".tar" in path.suffixes or path.suffix == ".tgz")


def folder_for(source: str, scratch: Path) -> Path:
    """The file or folder that a user's word stands for. Tests that have to be unpacked go into `scratch`."""
    path = Path(source)
    if source.isascii() and source.isdigit() and not path.exists():
        path = _debian_source(int(source), scratch)
    if not path.exists():
        raise ToolError(f"{source} does not exist; give a file, a folder, a tarball of LLVM or a release's number")
    return _unpacked(path, scratch / "test") if is_archive(path) else path


def _unpacked(archive: Path, folder: Path) -> Path:
    print(f"Unpacking the tests in {archive.name}", file=sys.stderr)
    for name in (OPTIMIZER_TESTS, "CodeGen"):
        (folder / name).mkdir(parents=True)
    try:
        with tarfile.open(archive) as members:
            for member in members:
                test = _TEST.fullmatch(member.name)
                is_wanted = (
                    test and member.isfile() and member.size <= MAX_CHARACTERS and ".." not in test[1].split("/")
                )
                if test and is_wanted and (content := members.extractfile(member)):
                    (folder / test[1]).parent.mkdir(parents=True, exist_ok=True)
                    (folder / test[1]).write_bytes(content.read())
    except (tarfile.TarError, EOFError, lzma.LZMAError, zlib.error) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise ToolError(f"{archive} is not a whole tarball ({cause}); download it again") from error
    if not any(folder.rglob("*.ll")):
        raise ToolError(f"{archive} has no llvm/test; unpack it, and give the folder")
    return folder


def _debian_source(major: int, scratch: Path) -> Path:
    """apt gets lists and sources of its own, so nothing in the system changes."""
    package = f"llvm-toolchain-{major}"
    remedy = "Give a checkout of LLVM, or a source tarball from its releases page."
    require_online(f"Debian's {package}", remedy)
    if not shutil.which("apt-get"):
        raise ToolError(f"the tests of a release come from Debian, and there is no apt-get. {remedy}")
    parts, lists = scratch / "parts", scratch / "lists"
    (lists / "partial").mkdir(parents=True)
    _write_source_entries(parts)
    settings = {"Etc::sourceparts": parts, "Etc::sourcelist": "/dev/null", "State::lists": lists, "Cache": scratch}

    def apt(*words: str) -> str:
        command = ["apt-get", "-qq", *(f"-oDir::{name}={value}" for name, value in settings.items()), *words]
        done = subprocess.run(command, cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
        if done.returncode:
            raise ToolError(f"cannot fetch Debian's {package} ({done.stderr.strip().rpartition('E: ')[2]}). {remedy}")
        return done.stdout

    apt("update")
    files = [shlex.split(line) for line in apt("source", "--print-uris", package).splitlines() if line.startswith("'")]
    print(f"Fetching Debian's {package}, {sum(int(file[2]) for file in files) / 1e6:,.0f} MB", file=sys.stderr)
    apt("source", "--download-only", package)
    return max(scratch.glob("*.tar.*"), key=lambda path: path.stat().st_size)


def _write_source_entries(parts: Path) -> None:
    """The system's own entries, for source packages in place of binary ones."""
    parts.mkdir()
    for number, path in enumerate((_APT / "sources.list", *sorted(_APT.glob("sources.list.d/*")))):
        if path.suffix in (".list", ".sources") and path.is_file():
            text = re.sub(r"(?m)^deb-src .*", "", path.read_text(encoding="utf-8", errors="replace"))
            entries = re.sub(r"(?m)^Types:.*", "Types: deb-src", re.sub(r"(?m)^deb ", "deb-src ", text))
            (parts / f"{number}{path.suffix}").write_text(entries, encoding="utf-8")
