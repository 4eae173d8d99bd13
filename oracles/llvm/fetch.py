"""Fetch LLVM's tools from conda-forge into the user's cache."""

import asyncio
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from enum import IntEnum
from pathlib import Path

import platformdirs
import psutil

from oracles.errors import ToolError

_COMPLETE, _ALONE = ".complete", "alone"
# The seconds before each further try. A busy mirror mostly answers the next request. Not measured.
_PAUSES = (0.5, 2)
# A download of any size may take its time, but not this long without writing `_PROGRESS_BYTES` or computing.
_STALL_SECONDS = 20
# This is more than a progress bar writes in that time.
_PROGRESS_BYTES, _PROGRESS_CPU_SECONDS = 128 * 1024, 1


class Fetching(IntEnum):
    """What may be fetched. Each allows more than the one before."""

    NOTHING = 0
    # LLVM's own tools and lld, without which nothing is tested.
    ESSENTIALS = 1
    ANYTHING = 2


_ESSENTIAL_PACKAGES = ("llvm-tools", "lld")
_LIMIT: ContextVar[Fetching] = ContextVar("fetching", default=Fetching.ANYTHING)


def allowed() -> Fetching:
    return Fetching.NOTHING if os.environ.get("FOLDFUZZ_OFFLINE", "") not in ("", "0") else _LIMIT.get()


@contextmanager
def limited_to(limit: Fetching) -> Iterator[None]:
    token = _LIMIT.set(limit)
    try:
        yield
    finally:
        _LIMIT.reset(token)


def require_online(what: str, remedy: str, needed: Fetching = Fetching.ANYTHING) -> None:
    """Raises `ToolError` unless a fetch that needs this much is allowed."""
    if allowed() < needed:
        why = (
            "foldfuzz is told to stay offline"
            if allowed() is Fetching.NOTHING
            else "a short run fetches only LLVM and lld"
        )
        raise ToolError(f"cannot fetch {what}, since {why}. {remedy}")


def cache_folder() -> Path:
    return Path(os.environ.get("FOLDFUZZ_CACHE") or platformdirs.user_cache_dir("foldfuzz")).absolute()


def cached(package: str, major: int) -> Path | None:
    """The `bin` folder of a finished fetch."""
    prefix = cache_folder() / f"{package}-{major}"
    return prefix / "bin" if (prefix / _COMPLETE).exists() else None


def fetch(package: str, major: int, remedy: str, *, alone: bool = False) -> Path:
    """The `bin` folder of a package, fetched unless it is cached. One that is wanted `alone` gets no dependencies."""
    if found := cached(package, major):
        return found
    require_online(
        f"{package} {major}", remedy, Fetching.ESSENTIALS if package in _ESSENTIAL_PACKAGES else Fetching.ANYTHING
    )
    prefix = cache_folder() / f"{package}-{major}"
    try:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        # All packages share their downloads, and a fetch that waited for another's would look stalled.
        with prefix.with_name("fetch.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not cached(package, major):
                _install_patiently([package, str(major), str(prefix), *[_ALONE] * alone], prefix)
                (prefix / _COMPLETE).touch()
    except (OSError, ToolError) as error:
        raise ToolError(f"cannot fetch {package} {major} ({error}). {remedy}") from error
    return prefix / "bin"


def _install_patiently(spec: list[str], prefix: Path) -> None:
    """Tries several times. What an earlier try has downloaded is kept."""
    for pause in _PAUSES:
        try:
            return _install_in_a_child(spec, prefix)
        except ToolError as error:
            print(f"Trying again: {error}", file=sys.stderr)
            time.sleep(pause)
    return _install_in_a_child(spec, prefix)


def _install_in_a_child(spec: list[str], prefix: Path) -> None:
    """The threads of rattler outlive an error, and abort the process if they wake while Python shuts down."""
    # Without the marker, whatever is here was left by a fetch that did not end.
    shutil.rmtree(prefix, ignore_errors=True)
    command = [sys.executable, "-P", "-m", __name__, *spec]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, env=environment) as child:
        try:
            said = _output_unless_stalled(child)
        finally:
            child.kill()
    if child.returncode:
        cause = said.decode(errors="replace").strip().partition("\n")[0]
        raise ToolError(cause or f"the installer ended with status {child.returncode}")


def _output_unless_stalled(child: subprocess.Popen[bytes]) -> bytes:
    written, cpu = 0, 0.0
    while True:
        with suppress(subprocess.TimeoutExpired):
            return child.communicate(timeout=_STALL_SECONDS)[0]
        with suppress(psutil.NoSuchProcess):
            usage = psutil.Process(child.pid)
            now_written, now_cpu = usage.io_counters().write_chars, sum(usage.cpu_times()[:2])
            if now_written < written + _PROGRESS_BYTES and now_cpu < cpu + _PROGRESS_CPU_SECONDS:
                raise ToolError(f"nothing has arrived for {_STALL_SECONDS} s")
            written, cpu = now_written, now_cpu


async def _install(package: str, major: str, prefix: str, *options: str) -> None:
    import rattler

    downloads = cache_folder() / "downloads"
    records = await rattler.solve(
        ["conda-forge"],
        [f"{package} {major}.*"],
        gateway=rattler.Gateway(cache_dir=downloads / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    records = [each for each in records if each.name.normalized == package or _ALONE not in options]
    size = sum(each.size or 0 for each in records)
    name = package if package.endswith(f"-{major}") else f"{package} {major}"
    print(f"Fetching {name} from conda-forge into {prefix}: at most {size / 1e6:,.0f} MB", file=sys.stderr)
    await rattler.install(records, prefix, cache_dir=downloads / "packages", show_progress=sys.stderr.isatty())


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as failure:  # The errors of rattler share no base class.
        print(failure, flush=True)
        os._exit(1)
    os._exit(0)
