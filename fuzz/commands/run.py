"""`fuzz run`."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzz.commands.options import (
    Corpus,
    Inject,
    Jobs,
    Llvms,
    Offline,
    Patterns,
    Seed,
    Targets,
    baseline_for,
    chosen_fault,
    chosen_patterns,
    chosen_seed,
    duration,
    split_flags,
    targets_for,
    toolchains_for,
)
from oracles.targets.table import TARGETS, completed
from triage.commands.options import DEFAULT_DATABASE, DatabaseOption, ExitCode, JsonOption, fail, option, user_errors
from triage.output import terminal

if TYPE_CHECKING:
    from fuzz.campaign.statistics import Statistics

_WITHOUT_TESTS = (
    "LLVM's own tests would add a seed for nearly every fold, and more passes to fuzz."
    " `fuzz seeds add 19` reads those of Debian's LLVM 19 once, and `fuzz seeds add CHECKOUT` your own."
)


def run(
    hours: Annotated[float | None, option("How long to run. Default: until it is stopped.", min=0)] = None,
    minutes: Annotated[float | None, option("How long to run.", min=0)] = None,
    cpu_minutes: Annotated[float | None, option("Stop after this much CPU, of workers and tools.", min=0)] = None,
    cases: Annotated[int | None, option("Stop after this many cases.", min=0)] = None,
    llvm: Llvms = None,
    target: Targets = None,
    pattern: Patterns = None,
    corpus: Corpus = None,
    seed: Seed = None,
    jobs: Jobs = None,
    no_feedback: Annotated[
        bool, option("Let neither findings nor coverage change the cases.", "--no-feedback")
    ] = False,
    inject: Inject = "",
    fail_on_new: Annotated[
        bool, option("Exit 1 on a new fault, and 3 if that cannot be told.", "--fail-on-new")
    ] = False,
    baseline: Annotated[
        str | None, option("Mark, and fail on, only faults that this LLVM lacks.", metavar="LLVM")
    ] = None,
    scheduler: Annotated[str | None, option("Run on the Dask cluster at this address.", metavar="ADDRESS")] = None,
    flags: Annotated[str | None, option("Flags for opt or llc, in place of one target's own.")] = None,
    focus: Annotated[
        list[str] | None,
        option("Aim at the LLVM functions whose name or source file matches. May be repeated.", metavar="REGEX"),
    ] = None,
    patch: Annotated[
        Path | None,
        option("Aim at the functions that this diff changes, starting from its tests.", exists=True, dir_okay=False),
    ] = None,
    offline: Offline = False,
    db: DatabaseOption = DEFAULT_DATABASE,
    as_json: JsonOption = False,
) -> None:
    """Run a campaign, and store what it finds."""
    from fuzz.campaign.focus.functions import Focus
    from fuzz.campaign.launch import run_campaign
    from fuzz.campaign.progress import summary_lines
    from fuzz.campaign.request import Limits, Request
    from fuzz.commands.corpus import libraries_for, patched_tests
    from fuzz.patches.patch import Patch
    from fuzz.patches.reading import read_patch
    from fuzz.seeds.library import checkout_of
    from oracles.llvm.coverage.traceable import traceable
    from oracles.llvm.fetch import Fetching, limited_to
    from oracles.llvm.releases import toolchain

    limits = Limits(duration(hours, minutes), duration(None, cpu_minutes), cases)
    fetching = Fetching.NOTHING if offline else Fetching.ESSENTIALS if limits.is_short else Fetching.ANYTHING
    words = split_flags(flags)
    targets = targets_for(target, words, TARGETS)
    if no_feedback and (focus or patch):
        fail("--focus and --patch steer by what the run has reached, so they cannot go with --no-feedback")
    with user_errors(), tempfile.TemporaryDirectory(prefix="foldfuzz-seeds-") as scratch:
        patterns, fault = chosen_patterns(pattern), chosen_fault(inject)
        # What the user names may be fetched in a short run too.
        with limited_to(Fetching.NOTHING if offline else Fetching.ANYTHING):
            named = toolchains_for(llvm)
            toolchains = named if no_feedback else tuple({each.opt: each for each in map(traceable, named)}.values())
            older = toolchain(baseline) if baseline else None
            if baseline and patch:
                older = baseline_for(baseline, toolchains[-1])
            libraries = libraries_for(corpus, toolchains, older, Path(scratch))
        changes = read_patch(patch.read_bytes(), str(patch), checkout_of(toolchains[-1])) if patch else Patch()
        if patch and not (changes.changed or focus):
            terminal.tell(f"{patch} changes no C++ function, so the run has no focus and only takes seeds from it")
            changes = changes._replace(left_out=(*changes.left_out, f"{patch} gives no focus"))
        if not target and words is None:
            targets = tuple(dict.fromkeys((*targets, *changes.back_ends)))
        request = Request(
            toolchains,
            targets,
            patterns,
            chosen_seed(seed),
            limits,
            feedback=not no_feedback,
            inject=fault,
            baseline=older,
            is_gate=fail_on_new,
            flags=None if words is None else completed(TARGETS[targets[0]], words),
            focus=Focus(tuple(focus or ()), changes.changed),
            libraries=libraries,
            patch=changes,
            patch_files=patched_tests(changes, toolchains[-1]),
        )
        if not corpus and len(libraries) == 1 and limits.allows_cases and not limits.is_short:
            terminal.tell(_WITHOUT_TESTS)
        with limited_to(fetching):
            statistics = run_campaign(request, db, jobs, scheduler)
    if as_json:
        terminal.print_json(statistics.summary())
    else:
        print(*summary_lines(statistics), sep="\n")
    if statistics.fatal_error:
        fail(statistics.fatal_error)
    if fail_on_new:
        _end_as_a_gate(statistics)
    # A person who presses Ctrl-C at once needs no error.
    elif (cause := statistics.why_nothing_was_tested) and not statistics.stopped_early:
        fail(f"nothing was tested: {cause}")


def _end_as_a_gate(statistics: "Statistics") -> None:
    gate = statistics.gate
    if statistics.exit_code is ExitCode.USAGE:
        fail(statistics.why_the_gate_is_void)
    if gate.new_faults:
        which = "that the baseline lacks" if statistics.request.baseline else "of a new fault"
        terminal.tell(f"gate: {gate.new_faults:,} {terminal.plural(gate.new_faults, 'failure')} {which}")
    for doubt, count in gate.doubts.items() if not gate.new_faults else ():
        terminal.tell(f"gate: cannot tell, since {doubt}" + (f" ({count:,} times)" if count > 1 else ""))
    raise typer.Exit(statistics.exit_code)
