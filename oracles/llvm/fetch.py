"""Fetch LLVM's tools from conda-forge into the user's cache."""

import asyncio
import fcntl
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import platformdirs

from oracles.errors import ToolError

_COMPLETE = ".complete"


def cache_folder() -> Path:
    return Path(os.environ.get("FOLDFUZZ_CACHE") or platformdirs.user_cache_dir("foldfuzz"))


def cached(package: str, major: int) -> Path | None:
    """The `bin` folder of a finished fetch."""
    prefix = cache_folder() / f"{package}-{major}"
    return prefix / "bin" if (prefix / _COMPLETE).exists() else None


def fetch(package: str, major: int, remedy: str) -> Path:
    """The `bin` folder of a package, fetched unless it is cached."""
    if found := cached(package, major):
        return found
    prefix = cache_folder() / f"{package}-{major}"
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        with prefix.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not cached(package, major):
                print(f"Fetching {package} {major} from conda-forge into {prefix}", file=sys.stderr)
                # Without the marker, whatever is here was left by an interrupted fetch.
                shutil.rmtree(prefix, ignore_errors=True)
                _install_in_a_child(f"{package} {major}.*", prefix)
                (prefix / _COMPLETE).touch()
    except (OSError, ToolError) as error:
        raise ToolError(f"cannot fetch {package} {major} ({error}). {remedy}") from error
    return prefix / "bin"


def _install_in_a_child(spec: str, prefix: Path) -> None:
    """The threads of rattler outlive an error, and abort the process if they wake while Python shuts down."""
    command = [sys.executable, "-P", "-m", __name__, spec, str(prefix)]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment)
    if done.returncode:
        cause = done.stdout.decode(errors="replace").strip().partition("\n")[0]
        raise ToolError(cause or f"the installer ended with status {done.returncode}")


async def _install(spec: str, prefix: Path) -> None:
    import rattler

    downloads = cache_folder() / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_install(sys.argv[1], Path(sys.argv[2])))
    except Exception as failure:  # The errors of rattler share no base class.
        print(failure, flush=True)
        os._exit(1)
    os._exit(0)
