"""The options that several subcommands of `fuzz` share, and the checks of their values."""

import math
import os
import random
import shlex
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from oracles.targets.flags import Flags, architecture_in
from oracles.targets.other import OTHER
from oracles.targets.table import DEFAULT_TARGETS, JUDGED_TARGETS, TARGETS, implied_target
from triage.commands.options import LLVM_HELP, chosen, fail, option

if TYPE_CHECKING:
    from oracles.llvm.toolchain import Toolchain

_DEFAULT_LLVM = " Default: the one on PATH, else the latest."
FILE_HELP = "LLVM IR as text or bitcode, C, or - for standard input."

Llvm = Annotated[str | None, option(LLVM_HELP + _DEFAULT_LLVM, metavar="LLVM")]
Llvms = Annotated[list[str] | None, option(f"{LLVM_HELP} May be repeated.{_DEFAULT_LLVM}", metavar="LLVM")]
Targets = Annotated[
    list[str] | None,
    option(f"{', '.join(TARGETS)} or all. May be repeated. Default: {', '.join(DEFAULT_TARGETS)}.", metavar="TARGET"),
]
Patterns = Annotated[
    list[str] | None,
    option("A fold, folds, or a generator such as random or loops. May be repeated. Default: all.", metavar="NAME"),
]
Corpus = Annotated[
    list[str] | None,
    option("Seeds, as `fuzz seeds add` takes them, in place of the usual ones. May be repeated.", metavar="SOURCE"),
]
CFlags = Annotated[str | None, option("Further flags for clang, such as -I and -D.")]
Offline = Annotated[bool, option("Fetch nothing. So does $FOLDFUZZ_OFFLINE.", "--offline")]
Seed = Annotated[int | None, option("Makes the cases repeatable. Default: a random one.")]
Jobs = Annotated[int | None, option("Worker processes. Default: one for each core.", min=1, max=1024)]
Inject = Annotated[str, option("Plant a fault in the reference optimizer: fshr-swap.", metavar="FAULT")]
File = Annotated[Path, typer.Argument(help=FILE_HELP, show_default=False)]


def chosen_targets(names: Sequence[str] | None, everything: Iterable[str] = JUDGED_TARGETS) -> tuple[str, ...]:
    named = chosen("--target", names, [*TARGETS, "all"])
    if "all" in named:
        return tuple(dict.fromkeys((*everything, *(name for name in named if name != "all"))))
    return named or DEFAULT_TARGETS


def split_flags(flags: str | None, name: str = "--flags") -> Flags | None:
    try:
        return None if flags is None else tuple(map(_with_absolute_path, shlex.split(flags)))
    except ValueError as error:
        fail(f"{name}: {error}")


def _with_absolute_path(flag: str) -> str:
    """A tool runs in a folder of its own, so a file that the user names, such as a plugin, needs its whole path."""
    option, equals, value = flag.partition("=") if flag.startswith("-") else ("", "", flag)
    if flag.startswith("-I") and os.path.isdir(flag[2:]):
        return f"-I{os.path.abspath(flag[2:])}"
    names_a_file = ("/" in value or "." in value) and os.path.exists(value)
    return f"{option}{equals}{os.path.abspath(value)}" if names_a_file else flag


def targets_for(
    names: Sequence[str] | None, flags: Flags | None, everything: Iterable[str] = JUDGED_TARGETS
) -> tuple[str, ...]:
    """Flags that name a pipeline or a triple say which target they are for. `all` stands for `everything`."""
    if flags and (implied := implied_target(flags)):
        names_the_architecture = implied == OTHER.name and list(names or ()) == [architecture_in(flags)]
        if not names or names_the_architecture:
            return (implied,)
    targets = chosen_targets(names, everything)
    if flags is not None and len(targets) > 1:
        fail("--flags are for one tool, so they need exactly one --target")
    return targets


def toolchains_for(names: Sequence[str] | None) -> tuple["Toolchain", ...]:
    """Two names, such as 22 and latest, may mean one toolchain."""
    from oracles.llvm.releases import toolchain

    given = [toolchain(name) for name in names] if names else [toolchain()]
    return tuple({each.opt: each for each in given}.values())


def chosen_fault(name: str) -> str:
    from reference.optimizer.driver import FAULTS

    return chosen("--inject", [name], FAULTS)[0] if name else ""


def chosen_patterns(names: Sequence[str] | None) -> tuple[str, ...]:
    from fuzz.campaign.numbered import PATTERNS
    from fuzz.campaign.pool import Queue
    from fuzz.campaign.sources import FOLD_NAMES

    named = chosen("--pattern", names, [*PATTERNS, Queue.PROGRAMS.value, "folds"])
    return tuple(dict.fromkeys(name for each in named for name in (FOLD_NAMES if each == "folds" else [each])))


def chosen_seed(seed: int | None) -> int:
    return random.randrange(10**9) if seed is None else seed


def duration(hours: float | None, minutes: float | None) -> float | None:
    if hours is None and minutes is None:
        return None
    seconds = 3600 * (hours or 0) + 60 * (minutes or 0)
    if not (math.isfinite(seconds) and seconds < 10**9):
        fail("--hours, --minutes and --cpu-minutes take an ordinary number; leave them out to run until stopped")
    return seconds


def baseline_for(name: str, patched: "Toolchain") -> "Toolchain":
    """A stripped release gives way to the fetched build, as it does for `--llvm`, if that has the patched version."""
    from oracles.llvm.coverage.traceable import traceable
    from oracles.llvm.releases import toolchain

    named = toolchain(name)
    fetched = traceable(named) if named.major == patched.major else named
    return fetched if fetched.version == patched.version else named
