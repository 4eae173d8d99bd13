"""`fuzz review`."""

import json
import os
import sys
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fuzz.commands.options import Corpus, Jobs, Llvm, Offline, Seed, baseline_for, chosen_seed, chosen_targets, duration
from oracles.targets.table import TARGETS
from triage.commands.options import LLVM_HELP, JsonOption, fail, option, user_errors
from triage.output import terminal
from triage.output.files import write_whole

if TYPE_CHECKING:
    from fuzz.patches.patch import Patch
    from fuzz.review.result import Review

_USUAL_CPU_MINUTES = 4
# Starting, the campaign's last jobs and writing the tests take about this much CPU. Measured on reviews of a minute.
_SECONDS_AROUND_THE_CAMPAIGN, _LEAST_FOR_THE_CAMPAIGN = 7, 0.8
# Code that all back ends share is tried on these, beside those that the patch's tests are for.
_USUAL_TARGETS = ("opt", "wasm32", "aarch64", "x86-64")
_TARGETS = f"{', '.join(TARGETS)} or all. May be repeated. Default: those that run the patch."


def review(
    baseline: Annotated[str, option(f"The build without the patch. {LLVM_HELP}", metavar="LLVM")],
    llvm: Llvm = None,
    patch: Annotated[Path | None, option("The patch, as a diff. - is standard input.", metavar="FILE")] = None,
    since: Annotated[str | None, option("Review the checkout's change since this one.", metavar="REVISION")] = None,
    checkout: Annotated[
        Path | None, option("llvm-project. Default: that of the build.", metavar="DIR", exists=True, file_okay=False)
    ] = None,
    cpu_minutes: Annotated[float, option("How much CPU to use. Default: 4.", min=0)] = _USUAL_CPU_MINUTES,
    markdown: Annotated[Path | None, option("Write a summary for a pull request here.", metavar="FILE")] = None,
    sarif: Annotated[Path | None, option("Write SARIF here.", metavar="FILE")] = None,
    tests_out: Annotated[Path | None, option("Write the missing tests here, as a lit test.", metavar="FILE")] = None,
    db: Annotated[Path | None, option("Store what the patch causes here, for `triage`.", metavar="FILE")] = None,
    target: Annotated[list[str] | None, option(_TARGETS, metavar="TARGET")] = None,
    corpus: Corpus = None,
    seed: Seed = None,
    jobs: Jobs = None,
    offline: Offline = False,
    as_json: JsonOption = False,
) -> None:
    """Say what a patch breaks, how hard it was tested, and which tests it lacks."""
    from fuzz.campaign.focus.functions import Focus
    from fuzz.campaign.launch import run_campaign
    from fuzz.campaign.request import Limits, Request
    from fuzz.commands.corpus import libraries_for, patched_tests
    from fuzz.review.result import Review
    from fuzz.review.summaries import as_text
    from fuzz.seeds.library import checkout_of
    from oracles.llvm.coverage.traceable import traceable
    from oracles.llvm.fetch import Fetching, limited_to
    from oracles.llvm.releases import toolchain
    from triage.store.database import opened

    seconds = duration(None, cpu_minutes) or 0
    _check_options(patch, since, seconds, [path for path in (markdown, sarif, tests_out, db) if path])
    with user_errors(), tempfile.TemporaryDirectory(prefix="foldfuzz-review-") as scratch:
        with limited_to(Fetching.NOTHING if offline else Fetching.ANYTHING):
            patched = traceable(toolchain(llvm))
            older = baseline_for(baseline, patched)
            checkout = checkout or checkout_of(patched)
            changes = _read(patch, since, checkout)
            libraries = libraries_for(corpus, [patched], older, Path(scratch), checkout)
        tests = patched_tests(changes, patched)
        request = Request(
            (patched,),
            chosen_targets(target) if target else tuple(dict.fromkeys((*_USUAL_TARGETS, *changes.back_ends))),
            patterns=(),
            seed=chosen_seed(seed),
            limits=Limits(cpu_seconds=max(seconds - _SECONDS_AROUND_THE_CAMPAIGN, seconds * _LEAST_FOR_THE_CAMPAIGN)),
            feedback=True,
            baseline=older,
            is_gate=True,
            focus=Focus(changed=changes.changed),
            libraries=libraries,
            patch=changes,
            patch_files=tests,
        )
        path = db or Path(scratch, "review.db")
        with limited_to(Fetching.NOTHING if offline else Fetching.ESSENTIALS):
            statistics = run_campaign(request, path, jobs, scheduler=None, is_kept=db is not None)
        with opened(path) as database:
            result = Review.of(statistics, database)
        tests_files = _write(result, markdown, sarif, tests_out)
        if as_json:
            terminal.print_json(result.as_json())
        else:
            print(as_text(result, tests_files))
    if statistics.fatal_error:
        terminal.tell(f"error: {statistics.fatal_error}")
    raise typer.Exit(statistics.exit_code)


def _check_options(patch: Path | None, since: str | None, seconds: float, outputs: list[Path]) -> None:
    """A file that cannot be written is refused before minutes are spent."""
    if (patch is None) == (since is None):
        fail("give either --patch FILE or --since REVISION")
    if not seconds:
        fail("a review needs some --cpu-minutes")
    for path in outputs:
        if path.is_dir() or not os.access(path if path.exists() else path.absolute().parent, os.W_OK):
            fail(f"cannot write {path}; give a file in a folder that exists")
    files = [path.resolve() for path in (*outputs, patch) if path and not path.is_char_device()]
    if len(set(files)) < len(files):
        fail("--patch, --markdown, --sarif, --tests-out and --db each need a file of their own")


def _read(patch: Path | None, since: str | None, checkout: Path | None) -> "Patch":
    from fuzz.patches.checkout import diff_since
    from fuzz.patches.reading import read_patch

    if patch:
        name, diff = str(patch), sys.stdin.buffer.read() if str(patch) == "-" else patch.read_bytes()
    elif since is not None and checkout:
        name, diff = f"the change since {since}", diff_since(checkout, since)
    else:
        fail("--since needs --checkout, as the build has no CMakeCache.txt that names one")
    changes = read_patch(diff, name, checkout)
    if not changes.changed:
        why = changes.left_out[0] if changes.left_out else "it changes only tests, which `fuzz check` judges"
        fail(f"{name} has no code that can be reviewed: {why}")
    return changes


def _write(result: "Review", markdown: Path | None, sarif: Path | None, tests_out: Path | None) -> list[str]:
    """It gives the names of the files of tests. Tests that need another RUN line go to numbered files."""
    from fuzz.review.missing_tests import lit_files
    from fuzz.review.sarif import as_sarif
    from fuzz.review.summaries import as_markdown

    tests, written = lit_files(result.missing_tests) if markdown or tests_out else [], []
    if markdown:
        write_whole(markdown, as_markdown(result, "\n".join(tests)).encode())
    if sarif:
        write_whole(sarif, json.dumps(as_sarif(result), indent=2).encode())
    for number, text in enumerate(tests or [""], 1) if tests_out else ():
        assert tests_out
        path = tests_out if number == 1 else tests_out.with_stem(f"{tests_out.stem}-{number}")
        write_whole(path, text.encode())
        written.append(str(path))
    return written
