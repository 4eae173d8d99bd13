"""A pair of `opt` and `llc`, and what they accept."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from oracles.errors import ToolError
from oracles.llvm import process
from oracles.llvm.content import File, Identity, content_of, digest_of, identity_of
from reference.semantics.langref import LangRef, langrefs_of
from reference.syntax.dialect import (
    INTRINSIC_PROBES,
    POISON_MASKS,
    SYNTAX_PROBES,
    VERIFIER_PROBES,
    Dialect,
    known_intrinsics,
)

_INSTCOMBINE = re.compile(r"(?<![-\w])instcombine(<no-verify-fixpoint>)?(?![-\w<])")
_FIXPOINT = "instcombine<no-verify-fixpoint>"
_MASK_PROBE = (
    "define <2 x i8> @masks(<2 x i8> %v) { %s = shufflevector <2 x i8> %v, <2 x i8> %v,"
    " <2 x i32> <i32 1, i32 undef> ret <2 x i8> %s }"
)


@dataclass(frozen=True)
class Toolchain:
    """`name` is what `--llvm` takes to get it again: a major release, or a folder."""

    name: str
    opt: str
    llc: str
    version: str
    assertions: bool
    dialect: Dialect
    checks_fixpoint: bool
    content: tuple[File, ...]

    def require_unchanged(self) -> None:
        """Call it after a tool has run, and before its answer is believed. Half of a rebuild can do anything."""
        for file in self.content:
            if digest_of(file.path) != file.digest:
                raise ToolError(f"the toolchain changed while it was in use ({file.path}); run again once it is built")

    @property
    def build(self) -> str:
        """A digest of what its files hold, wherever they lie. Two builds of one version differ in it."""
        return hashlib.sha256("".join(sorted(file.digest for file in self.content)).encode()).hexdigest()[:16]

    @property
    def is_release(self) -> bool:
        """Whether it was asked for by its number, and so is nobody's own build."""
        return self.name.isdigit()

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0])

    @property
    def langrefs(self) -> tuple[LangRef, ...]:
        return langrefs_of(self.major)

    def opt_command(self, flags: Sequence[str]) -> tuple[str, ...]:
        """From LLVM 18, a lone InstCombine aborts short of a fixpoint unless it is told not to. That is no bug."""
        spelling = _FIXPOINT if self.checks_fixpoint else "instcombine"
        return (self.opt, *(_INSTCOMBINE.sub(spelling, flag) for flag in flags))

    def llc_command(self, flags: Sequence[str]) -> tuple[str, ...]:
        return (self.llc, *flags)


@cache
def refusal_of(command: tuple[str, ...]) -> str:
    """Why a command fails on an empty function, if it does. Such a failure is about the flags, and is no finding."""
    return refusal_now(command)


def require_working(command: tuple[str, ...]) -> None:
    """Raises `ToolError` if the tool now fails whatever it is given, so that no input gets the blame."""
    if refusal := refusal_now(command):
        raise ToolError(f"the toolchain has stopped working: {refusal}")


def refusal_now(command: tuple[str, ...]) -> str:
    """The same, but asked again, since a toolchain may be rebuilt or removed while we run."""
    finished = _run_on_an_empty_function(command)
    return "" if finished.ok else f"`{' '.join(command)}` fails on an empty function: {finished.complaint}"


def _run_on_an_empty_function(command: tuple[str, ...], attributes: tuple[str, ...] = ()) -> process.Finished:
    """A back end looks at its CPU and its features only once it meets a function."""
    return process.run(command, f"define void @empty() {' '.join(attributes)} {{ ret void }}".encode())


on_an_empty_function = lru_cache(maxsize=1024)(_run_on_an_empty_function)


def version_of(tool: Path) -> tuple[str, bool]:
    """The full version, and whether the build has assertions."""
    finished = process.run([str(tool), "--version"])
    text = finished.output.decode(errors="replace") + finished.log
    found = re.search(r"LLVM version (\d+\.\d+\.\d+\w*)", text)
    if not found:
        raise ToolError(f"{tool} --version names no LLVM version; is it LLVM's {tool.name}?")
    return found[1], "with assertions" in text


def probe(name: str, folder: Path) -> Toolchain:
    return _probe(name, folder, (identity_of(folder / "opt"), identity_of(folder / "llc")))


@cache
def _probe(name: str, folder: Path, _identities: tuple[Identity, ...]) -> Toolchain:
    """The identities are only part of the cache's key, so that a new build is probed anew."""
    opt, llc = str(folder / "opt"), str(folder / "llc")
    content = content_of((opt, llc))
    version, assertions = version_of(folder / "opt")
    major = int(version.partition(".")[0])
    if major < 10:
        raise ToolError(f"{opt} is LLVM {version}, and the oldest supported release is 10; try --llvm latest")
    dialect = _probe_dialect(opt, major)
    checks_fixpoint = process.run([opt, "-S", f"-passes={_FIXPOINT}"]).ok
    return Toolchain(name, opt, llc, version, assertions, dialect, checks_fixpoint, content)


def _probe_dialect(opt: str, major: int) -> Dialect:
    """Offers every feature at once, a line each, and drops the line that `opt` complains of."""
    lines = {name: f"define void @probe{i}{text}" for i, (name, text) in enumerate(SYNTAX_PROBES.items())}
    # LLVM 13 parses `ptr` and then crashes on it.
    if major <= 14:
        del lines["opaque pointers"]

    def offer(text: str) -> process.Finished:
        spelled = text if major <= 14 else re.sub(r"(i8|<2 x i8>)\*", "ptr", text)
        return process.run([opt, "-S"], spelled.encode())

    declarations = [f"declare {text}" for text in INTRINSIC_PROBES.values()]
    while not (finished := offer("\n".join([*lines.values(), _MASK_PROBE, *declarations]))).ok:
        place = re.search(r":(\d+):\d+: error", finished.log)
        if not place or int(place[1]) > len(lines):
            raise ToolError(f"{opt} fails on plain IR ({finished.complaint}); give a working build with --llvm")
        del lines[list(lines)[int(place[1]) - 1]]
    printed = finished.output.decode(errors="replace")
    features = set(lines)
    features.update(known_intrinsics(printed))
    if "i32 poison>" in printed:
        features.add(POISON_MASKS)
    features.update(name for name, module in VERIFIER_PROBES.items() if offer(module).ok)
    return frozenset(features)
