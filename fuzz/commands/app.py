"""The `fuzz` command. Each subcommand imports what it needs, so that `--help` starts at once."""

import math
import os
import random
import shlex
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from oracles.targets.table import DEFAULT_TARGETS, TARGETS, implied_target
from triage.output import terminal
from triage.output.terminal import (
    DEFAULT_DATABASE,
    LLVM_HELP,
    DatabaseOption,
    JsonOption,
    chosen,
    fail,
    option,
    user_errors,
)

if TYPE_CHECKING:
    from fuzz.campaign.plan import Plan

app = terminal.application("Find miscompiles, crashes and missed folds in LLVM. `triage` shows what was found.")
llvm_app = terminal.application("The LLVM releases that are installed, cached or fetchable.")
app.add_typer(llvm_app, name="llvm")


_DEFAULT_LLVM = " Default: the one on PATH, else the latest."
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
File = Annotated[Path, typer.Argument(help="LLVM IR as text or bitcode, or - for standard input.", show_default=False)]


def _targets(names: Sequence[str] | None) -> tuple[str, ...]:
    named = chosen("--target", names, [*TARGETS, "all"])
    return tuple(TARGETS) if "all" in named else named or DEFAULT_TARGETS


def _fault(name: str) -> str:
    from reference.optimizer.driver import FAULTS

    return name and chosen("--inject", [name], FAULTS)[0]


def _plan(
    llvm: list[str] | None, patterns: list[str] | None, corpus: list[Path] | None, seed: int | None, **rest: Any
) -> "Plan":
    from fuzz.campaign.plan import DEFAULT_SHARES, Plan
    from fuzz.commands.ir_files import read_corpus
    from oracles.llvm.releases import toolchain

    named = chosen("--pattern", patterns, DEFAULT_SHARES)
    toolchains = tuple({each.opt: each for each in map(toolchain, llvm or [None])}.values())  # type: ignore[list-item]
    seeds = read_corpus(corpus, toolchains[-1].name)
    return Plan(
        toolchains, patterns=named, corpus=seeds, seed=random.randrange(10**9) if seed is None else seed, **rest
    )


@app.command()
def run(
    hours: Annotated[float | None, option("How long to run. Default: until it is stopped.", min=0)] = None,
    minutes: Annotated[float | None, option("How long to run.", min=0)] = None,
    cases: Annotated[int | None, option("Stop after this many cases.", min=0)] = None,
    llvm: Llvms = None,
    target: Targets = None,
    pattern: Patterns = None,
    corpus: Corpus = None,
    seed: Seed = None,
    jobs: Annotated[int | None, option("Worker processes. Default: one for each core.", min=1, max=1024)] = None,
    no_feedback: Annotated[bool, option("Let no finding change the cases.", "--no-feedback")] = False,
    inject: Inject = "",
    fail_on_new: Annotated[bool, option("Exit 1 if a new finding was stored.", "--fail-on-new")] = False,
    baseline: Annotated[
        str | None, option("Mark, and fail on, only faults that this LLVM lacks.", metavar="LLVM")
    ] = None,
    scheduler: Annotated[str | None, option("Run on the Dask cluster at this address.", metavar="ADDRESS")] = None,
    db: DatabaseOption = DEFAULT_DATABASE,
    as_json: JsonOption = False,
) -> None:
    """Run a campaign, and store what it finds."""
    from fuzz.campaign.launch import run_campaign
    from fuzz.campaign.progress import summary_lines
    from oracles.llvm.releases import toolchain

    seconds = None if hours is None and minutes is None else 3600 * (hours or 0) + 60 * (minutes or 0)
    if seconds is not None and not (math.isfinite(seconds) and seconds < 10**9):
        fail("--hours and --minutes take an ordinary number; leave them out to run until stopped")
    with user_errors():
        plan = _plan(
            llvm,
            pattern,
            corpus,
            seed,
            targets=_targets(target),
            seconds=seconds,
            cases=cases,
            feedback=not no_feedback,
            inject=_fault(inject),
            baseline=toolchain(baseline) if baseline else None,
        )
        command = terminal.printable(shlex.join(["fuzz", *sys.argv[1:]]))
        statistics = run_campaign(plan, db, jobs or len(os.sched_getaffinity(0)), scheduler, command)
    if as_json:
        terminal.print_json(statistics.summary())
    else:
        print(*summary_lines(statistics), sep="\n")
    counted = (each for each in statistics.news if each.kind != "unknown" and (each.not_in_baseline or not baseline))
    if fail_on_new and any(counted):
        raise typer.Exit(terminal.FAULT)


@app.command()
def generate(
    cases: Annotated[int, option("How many.", min=0)],
    seed: Seed = None,
    pattern: Patterns = None,
    llvm: Llvms = None,
    corpus: Corpus = None,
) -> None:
    """Print the cases that `run --no-feedback` would try, as one module."""
    from fuzz.generate.cases import generate as generated
    from reference.syntax.printer import print_module

    with user_errors():
        plan = _plan(llvm, pattern, corpus, seed, targets=(), cases=cases)
    functions = (case.function for recipe in plan.recipes() for case in generated(recipe))
    print(f"; seed {plan.seed}")
    print(
        print_module([function.renamed(f"f{number}") for number, function in enumerate(functions)], plan.dialect),
        end="",
    )


@app.command()
def fold(file: File, inject: Inject = "") -> None:
    """Print a file's functions after the reference optimizer's five folds."""
    from fuzz.commands.ir_files import read_source
    from reference import api

    with user_errors():
        text, module = read_source(file)
    for name, reason in module.unsupported.items():
        terminal.tell(f"@{name} is left as it is: {reason}")
    print(api.fold(text, inject=_fault(inject)), end="")
    terminal.exit_for(["unsupported"] * len(module.unsupported))


@app.command()
def verify(
    file: File,
    targets: Annotated[
        Path | None, typer.Argument(help="A file with the targets, by the same names.", show_default=False)
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Does @tgt refine @src, or each function of TARGETS its namesake in FILE?"""
    from fuzz.commands.ir_files import read_module
    from fuzz.commands.verdicts import report_verdicts
    from oracles.verdict import Verdict
    from reference import api
    from reference.errors import InvalidIR

    with user_errors():
        try:
            results = api.verify(read_module(file), read_module(targets) if targets else None)
        except InvalidIR as error:
            fail(f"{file}: {error.message}")
    report_verdicts([("", each.function, None, Verdict.of(each.judgement)) for each in results], as_json)


@app.command()
def check(
    files: Annotated[
        list[Path], typer.Argument(help="LLVM IR as text or bitcode, or - for standard input.", show_default=False)
    ],
    llvm: Llvm = None,
    target: Targets = None,
    flags: Annotated[str | None, option("Flags for opt or llc, in place of the target's own.")] = None,
    given: Annotated[str | None, option("Arguments to try first, such as 'i8 1, i8 -2'.", "--input")] = None,
    db: Annotated[Path | None, option("Reduce each fault, and store it here.", metavar="FILE")] = None,
    as_json: JsonOption = False,
) -> None:
    """Take each function through LLVM, and judge what comes out."""
    from fuzz import check
    from fuzz.commands.ir_files import read_module
    from fuzz.commands.verdicts import report_verdicts
    from oracles.llvm.releases import toolchain
    from reference.errors import InvalidIR
    from triage.store.database import opened

    try:
        words = None if flags is None else tuple(shlex.split(flags))
    except ValueError as error:
        fail(f"--flags: {error}")
    implied = implied_target(words) if words and not target else None
    targets = (implied,) if implied else _targets(target)
    if words is not None and len(targets) > 1:
        fail("--flags are for one tool, so they need exactly one --target")
    results = []
    with user_errors():
        modules = [(file, read_module(file, llvm)) for file in files]
        with opened(db, create=True) if db else nullcontext() as database:
            for file, module in modules:
                setups = check.setups_for(toolchain(llvm), targets, words, module.triple)
                try:
                    checked = list(check.check(module, setups, given))
                except InvalidIR as error:
                    fail(f"--input: {error.message}")
                for each in checked:
                    results.append((str(file), *each[:3]))
                    if database and each.failure and (news := check.store(database, each.failure)):
                        terminal.tell(f"new finding {news.id}: {news.title}")
    report_verdicts(results, as_json)


@llvm_app.command("list")
def list_releases(as_json: JsonOption = False) -> None:
    """Show each release, and where it is."""
    from oracles.llvm import releases

    with user_errors():
        listed = releases.list_releases()
    if as_json:
        terminal.print_json([each._asdict() for each in listed])
    else:
        rows = [[each.release, each.state, each.version or "", each.path or ""] for each in listed]
        print(*terminal.table(["release", "state", "version", "path"], rows), sep="\n")  # type: ignore[arg-type]


@llvm_app.command()
def path(llvm: Annotated[str, typer.Argument(help=LLVM_HELP, show_default=False)]) -> None:
    """Print the folder that holds a release's tools, after fetching it if need be."""
    from oracles.llvm.releases import toolchain

    with user_errors():
        print(Path(toolchain(llvm).opt).parent)


def main() -> None:
    app()
