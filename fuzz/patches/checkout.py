"""Read from a checkout of LLVM, which is given as the root of llvm-project or as its `llvm` folder."""

import subprocess
from os import fsdecode
from pathlib import Path

from oracles.errors import ToolError

# These overrule whatever the user's configuration says of a diff's form.
_PLAIN = ("--patch", "--unified=3", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative")
_PREFIXES = ("--src-prefix=a/", "--dst-prefix=b/")
# A build folder that git was not told to ignore may lie beside these.
_SOURCE_FOLDERS = ("lib", "include", "test", "utils")


def llvm_folder(checkout: Path) -> Path:
    if not checkout.is_dir():
        raise ToolError(f"the checkout {checkout} is not a folder")
    return checkout / "llvm" if (checkout / "llvm").is_dir() else checkout


def text_in(checkout: Path, path: str) -> str | None:
    """The text of a file below the `llvm` folder, unless it is missing or its path leads out of the checkout."""
    try:
        file = (llvm_folder(checkout) / path).resolve()
        if file.is_relative_to(checkout.resolve()) and file.is_file():
            return file.read_text(encoding="utf-8-sig", errors="replace")
    except (OSError, ValueError, RuntimeError):  # The last two are for a zero byte, and for a loop of links.
        pass
    return None


def diff_since(checkout: Path, revision: str) -> bytes:
    """The checkout's change since it parted from the revision, committed or not, with files that git does not track."""
    llvm = llvm_folder(checkout).resolve()
    root = Path(_answer(llvm, f"{checkout} is not a git checkout; give --patch", "rev-parse", "--show-toplevel"))
    unknown = f"{checkout} has no revision {revision}"
    commit = _answer(root, unknown, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
    unrelated = f"{checkout} shares no history with {revision}; if the clone is shallow, run `git fetch --unshallow`"
    base = _answer(root, unrelated, "merge-base", commit, "HEAD")
    failed = f"git cannot compare {checkout} with {revision}"
    diff = _output(root, failed, "diff-index", "--find-renames", *_PLAIN, *_PREFIXES, base, "--")
    untracked = _output(llvm, failed, "ls-files", "-z", "--full-name", "-o", "--exclude-standard", *_SOURCE_FOLDERS)
    for name in untracked.split(b"\0")[:-1]:
        diff += _git(root, "diff", "--no-index", *_PLAIN, *_PREFIXES, "--", "/dev/null", fsdecode(name)).stdout
    if not diff:
        raise ToolError(f"nothing in {checkout} has changed since {revision}")
    return diff


def _answer(folder: Path, problem: str, *words: str) -> str:
    return fsdecode(_output(folder, problem, *words)).removesuffix("\n")


def _output(folder: Path, problem: str, *words: str) -> bytes:
    done = _git(folder, *words)
    if done.returncode:
        said = done.stderr.decode(errors="replace").partition("\n")[0]
        raise ToolError(f"{problem} ({said})" if said else problem)
    return done.stdout


def _git(folder: Path, *words: str) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(["git", *words], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError as error:
        raise ToolError("git is not installed; install it, or give --patch") from error
