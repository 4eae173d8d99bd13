"""The options that several subcommands of `fuzz` share, and the checks of their values."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracles.targets.table import DEFAULT_TARGETS, TARGETS
from triage.commands.options import LLVM_HELP, chosen, option

if TYPE_CHECKING:
    from fuzz.campaign.plan import Plan

_DEFAULT_LLVM = " Default: the one on PATH, else the latest."
FILE_HELP = "LLVM IR as text or bitcode, or - for standard input."

Llvm = Annotated[str | None, option(LLVM_HELP + _DEFAULT_LLVM, metavar="LLVM")]
Llvms = Annotated[list[str] | None, option(f"{LLVM_HELP} May be repeated.{_DEFAULT_LLVM}", metavar="LLVM")]
Targets = Annotated[
    list[str] | None,
    option(f"{', '.join(TARGETS)} or all. May be repeated. Default: {', '.join(DEFAULT_TARGETS)}.", metavar="TARGET"),
]
Patterns = Annotated[
    list[str] | None, option("A fold's name, random or mutate. May be repeated. Default: all.", metavar="NAME")
]
Corpus = Annotated[
    list[Path] | None,
    option("A file or folder of seeds for mutate, in place of the built-in ones. May be repeated.", exists=True),
]
Seed = Annotated[int | None, option("Makes the cases repeatable. Default: a random one.")]
Inject = Annotated[str, option("Plant a fault in the reference optimizer: fshr-swap.", metavar="FAULT")]
File = Annotated[Path, typer.Argument(help=FILE_HELP, show_default=False)]


def chosen_targets(names: Sequence[str] | None) -> tuple[str, ...]:
    named = chosen("--target", names, [*TARGETS, "all"])
    if "all" in named:
        return tuple(TARGETS)
    return named or DEFAULT_TARGETS


def chosen_fault(name: str) -> str:
    from reference.optimizer.driver import FAULTS

    return chosen("--inject", [name], FAULTS)[0] if name else ""


def plan_from(
    llvm: list[str] | None, patterns: list[str] | None, corpus: list[Path] | None, seed: int | None, **rest: Any
) -> "Plan":
    """The plan for the options that choose the cases. `rest` are its other fields."""
    from fuzz.campaign.plan import DEFAULT_SHARES, Plan
    from fuzz.commands.ir_files import read_corpus
    from oracles.llvm.releases import toolchain

    named = chosen("--pattern", patterns, DEFAULT_SHARES)
    given = [toolchain(name) for name in llvm] if llvm else [toolchain()]
    # Two names, such as 22 and latest, may mean one toolchain.
    toolchains = tuple({each.opt: each for each in given}.values())
    seeds = read_corpus(corpus, toolchains[-1].name)
    if seed is None:
        seed = random.randrange(10**9)
    return Plan(toolchains, patterns=named, corpus=seeds, seed=seed, **rest)
