"""The runtime library for floating point: LLVM's compiler-rt and musl's libm, built once for each machine.

No package has them built for all of the machines. conda-forge's Emscripten has the sources of both. It is fetched
without its dependencies, which are five times its size, and they are built with the clang that C reproducers use.
"""

import fcntl
import hashlib
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from itertools import product
from pathlib import Path
from typing import NamedTuple

from oracles.errors import ToolError
from oracles.llvm.fetch import Fetching, allowed, cache_folder, fetch
from oracles.llvm.versions import LATEST
from oracles.targets.target import BackEnd

_PACKAGE, _RELEASE = "emscripten", 4
_BUILTINS = (
    *("extendhfsf2", "extendbfsf2", "mulodi4", "muloti4", "clzti2", "int_util"),
    *(f"trunc{wide}{narrow}2" for wide, narrow in product(("sf", "df"), ("hf", "bf"))),
    *(f"fix{sign}{real}{whole}" for sign, real, whole in product(("", "uns"), ("sf", "df"), ("di", "ti"))),
    *(f"float{sign}{whole}{real}" for sign, real, whole in product(("", "un"), ("sf", "df"), ("di", "ti"))),
)
_MATH = "fmod fma sqrt floor ceil trunc round rint nearbyint fmin fmax ldexp scalbn lrint llrint lround llround"
_MUSL = (
    *(f"math/{name}{suffix}" for name, suffix in product(_MATH.split(), ("", "f"))),
    *("math/sqrt_data", "math/__math_invalid", "math/__math_invalidf", "fenv/fenv"),
    *("string/memcpy", "string/memmove", "string/memset"),
)
# musl has no `roundeven`. In the default rounding mode that is `rint`, which is therefore built under both names.
_RENAMED = ("rint", "rintf"), ("-Drint=roundeven", "-Drintf=roundevenf")
_MUSL_HEADERS = ("arch/emscripten", "arch/generic", "src/include", "src/internal", "include")
# Emscripten's copy of this header fixes the byte order as wasm's, by which `memcpy` would shift words the wrong way.
_TYPES_HEADER = "bits/alltypes.h"
_OWN_BYTE_ORDER = f"#include_next <{_TYPES_HEADER}>\n#undef __BYTE_ORDER\n#define __BYTE_ORDER __BYTE_ORDER__\n"
_FLAGS = ("--no-default-config", "-O1", "-w", "-ffreestanding", "-nostdlibinc", "-ffp-contract=off", "-fno-pic")


class _Tools(NamedTuple):
    package: Path
    clang: Path
    archiver: Path


def library_for(back_end: BackEnd) -> Path:
    """An archive. Raises `ToolError` if it cannot be had."""
    found = _library((f"--target={back_end.triple}", *back_end.library_flags), allowed())
    if isinstance(found, ToolError):
        raise found
    return found


@cache
def _library(machine_flags: tuple[str, ...], _allowed: Fetching) -> Path | ToolError:
    """The library, or why there is none. A failure is returned, not raised, so that a fetch is not tried again."""
    flags = (*_FLAGS, *machine_flags)
    recipe = hashlib.sha256(
        repr((LATEST, flags, _BUILTINS, _MUSL, _RENAMED, _OWN_BYTE_ORDER, *_half_flags(flags))).encode()
    ).hexdigest()[:16]
    archive = cache_folder() / "runtime" / f"{recipe}.a"
    if archive.exists():
        return archive
    try:
        remedy = "The runtime library for floating point is built with it."
        tools = _Tools(
            fetch(_PACKAGE, _RELEASE, remedy, alone=True).parent,
            fetch(f"clang-{LATEST}", LATEST, remedy) / f"clang-{LATEST}",
            fetch("llvm-tools", LATEST, remedy) / "llvm-ar",
        )
        archive.parent.mkdir(exist_ok=True)
        with archive.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not archive.exists():
                _build(tools, flags, archive)
    except (OSError, ToolError) as error:
        return ToolError(str(error))
    return archive


def _half_flags(flags: tuple[str, ...]) -> tuple[str, ...]:
    """On Arm, LLVM passes the arguments of the `half` helpers in integer registers under either float ABI."""
    return ("-UCOMPILER_RT_ARMHF_TARGET",) if "-DCOMPILER_RT_ARMHF_TARGET" in flags else ()


def _build(tools: _Tools, flags: tuple[str, ...], archive: Path) -> None:
    with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
        header = Path(folder, _TYPES_HEADER)
        header.parent.mkdir()
        header.write_text(_OWN_BYTE_ORDER)
        for step in _steps(tools, flags):
            _run(step, folder)
        objects = sorted(path.name for path in Path(folder).glob("*.o"))
        _run([tools.archiver, "rc", archive.name, *objects], folder)
        Path(folder, archive.name).replace(archive)


def _steps(tools: _Tools, flags: tuple[str, ...]) -> Iterator[list[str | Path]]:
    sources = next(tools.package.glob(f"lib/{_PACKAGE}-*/system/lib"), None)
    if sources is None:
        raise ToolError(f"{tools.package} has no sources of a runtime library")
    builtins, musl = sources / "compiler-rt" / "lib" / "builtins", sources / "libc" / "musl"
    clang: list[str | Path] = [tools.clang, *flags, "-c"]
    yield [*clang, *(builtins / f"{name}.c" for name in _BUILTINS if "hf" not in name)]
    yield [*clang, *_half_flags(flags), *(builtins / f"{name}.c" for name in _BUILTINS if "hf" in name)]
    clang += ["-I.", *(f"-I{musl / folder}" for folder in _MUSL_HEADERS)]
    yield [*clang, *(musl / "src" / f"{name}.c" for name in _MUSL)]
    names, renamings = _RENAMED
    for name in names:
        yield [*clang, *renamings, musl / "src" / "math" / f"{name}.c", "-o", f"renamed-{name}.o"]


def _run(command: list[str | Path], folder: str) -> None:
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, errors="replace")
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if "error" in line]
        raise ToolError(f"the runtime library does not build: {errors[0] if errors else done.returncode}")
