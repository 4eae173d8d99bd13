"""How an exported script links a program and runs it."""

import shlex
from typing import NamedTuple

from oracles.harness.program import linker_for
from oracles.llvm.versions import LATEST
from oracles.setup import Setup
from oracles.targets.flags import caller_flags, enabled_features


class Linking(NamedTuple):
    """Each text is words for a shell."""

    # The `llc` command for the parts that are not under test.
    plain: str
    linker: str
    # The names under which to look for the linker, best first.
    linkers: str
    link_flags: str
    is_process: bool
    runner: str
    relaxed_simd: bool


def linking_of(setup: Setup, vscale: int = 0) -> Linking:
    back_end, major = setup.back_end, setup.toolchain.major
    machine = back_end.machine_at(vscale)
    name, oldest = machine.linker, max(major, machine.linker_since)
    # Debian's names end in the release, and an lld older than the compiler may not read its objects.
    versioned = (f"{name}-{release}" for release in range(max(major, LATEST), oldest - 1, -1))
    return Linking(
        plain=shlex.join(["llc", *caller_flags(setup.flags)]),
        linker=name,
        linkers=shlex.join([linker_for(setup), *versioned, name]),
        link_flags=shlex.join(machine.link_flags),
        is_process=back_end.linux is not None,
        runner=machine.shell_words,
        relaxed_simd="relaxed-simd" in enabled_features(setup.flags),
    )
