"""The architectures, CPUs and features that a build has, as its own tools tell them."""

import re
from functools import lru_cache
from typing import NamedTuple

from oracles.llvm import process
from oracles.llvm.toolchain import Toolchain

_ENTRY = re.compile(r"^ +([\w.+-]+) +- ", re.MULTILINE)
_STILL_CALLED = re.compile(r"call void @with(\d+)\(")


class Listed(NamedTuple):
    cpus: tuple[str, ...]
    features: tuple[str, ...]


@lru_cache(maxsize=16)
def architectures_of(toolchain: Toolchain) -> tuple[str, ...]:
    text = process.run([toolchain.llc, "--version"]).output.decode(errors="replace")
    return tuple(_ENTRY.findall(text.partition("Registered Targets")[2]))


@lru_cache(maxsize=256)
def listed_for(toolchain: Toolchain, architecture_flags: tuple[str, ...]) -> Listed:
    log = process.run([toolchain.llc, *architecture_flags, "-mcpu=help"]).log
    cpus, _, features = log.partition("Available features")
    return Listed(tuple(_ENTRY.findall(cpus)), tuple(_ENTRY.findall(features.partition("Available CPUs")[0])))


@lru_cache(maxsize=1024)
def features_lacking(
    toolchain: Toolchain, architecture_flags: tuple[str, ...], cpu: str, given: str, asked: tuple[str, ...]
) -> frozenset[str] | None:
    """Those of the `asked` features that a CPU lacks, even with the `given` ones. None if LLVM refuses one of them.

    No tool prints them. But the inliner takes a callee only if its caller has each of its features, so each one is put
    to a callee that is otherwise the same. No CPU seems to lack a feature that the inliner ignores, as it does those
    that only tune, and every CPU seems to lack all where the back end has no such rule.
    """

    def attributes(*further: str) -> str:
        return f'"target-cpu"="{cpu}" "target-features"="{",".join(filter(None, (given, *further)))}"'

    callees = (f"define void @with{at}() {attributes(f'+{name}')} {{ ret void }}" for at, name in enumerate(asked))
    calls = (f"call void @with{at}()" for at in range(len(asked)))
    text = "\n".join((*callees, f"define void @caller() {attributes()} {{", *calls, "ret void }"))
    finished = process.run([toolchain.opt, *architecture_flags, "-passes=inline", "-S"], text.encode())
    called = _STILL_CALLED.findall(finished.output.decode(errors="replace"))
    return frozenset(asked[int(at)] for at in called) if finished.ok else None
