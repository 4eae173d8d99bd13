"""Print the results of `verify` and `check`."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NoReturn

from fuzz.result import Result
from oracles.verdict import Verdict
from reference.refinement.judgement import Kind
from triage.commands.options import exit_for
from triage.output import terminal

# With more results than this, a count of each kind follows them.
_RESULTS_AT_A_GLANCE = 3


def report_results(results: Sequence[Result], as_json: bool) -> NoReturn:
    print_results(results, as_json)
    exit_for(result.verdict.kind for result in results)


def print_results(
    results: Sequence[Result], as_json: bool, *, several_files: bool = False, several_llvms: bool = False
) -> None:
    if as_json:
        terminal.print_json([_as_json(result) for result in results])
        if several_files:
            terminal.tell(counted(results))
        return
    for result in results:
        subject = _subject(result, several_files) + (f" in LLVM {result.llvm}" if several_llvms else "")
        print(terminal.printable("\n".join(_lines(subject, result.verdict))))
    if several_files or len(results) > _RESULTS_AT_A_GLANCE:
        print(counted(results))


def counted(results: Sequence[Result]) -> str:
    counts = Counter(result.verdict.kind for result in results)
    return ", ".join(f"{counts[kind]} {kind}" for kind in Kind if counts[kind])


def _as_json(result: Result) -> dict[str, object]:
    verdict = result.verdict
    row: dict[str, object] = {
        "function": result.function,
        "target": result.target,
        "verdict": verdict.kind,
        "detail": verdict.detail,
    }
    if found := verdict.counterexample:
        row.update(input=found.arguments, expect=found.expect, got=found.got, lanes=found.lanes)
    if result.tried:
        row.update(flags=shlex.join(result.flags), tried=[shlex.join(flags) for flags in result.tried])
    if result.file:
        row["file"] = result.file
    if result.llvm:
        row["llvm"] = result.llvm
    return row


def _subject(result: Result, several_files: bool) -> str:
    subject = f"@{result.function}" if result.function else "the module"
    if several_files:
        subject = f"{result.file}: {subject}"
    if result.target:
        subject += f" on {result.target}"
    if len(result.tried) > 1:
        subject += f" with {shlex.join(result.flags)}"
    return subject


def _lines(subject: str, verdict: Verdict) -> Iterator[str]:
    if found := verdict.counterexample:
        yield f"{subject}: {verdict.kind}"
        # The sentence is long, so it is wrapped at each semicolon.
        yield "  " + verdict.detail.replace("; ", "\n  ")
        yield from (f"  source: {line}" for line in found.source_trace)
        yield from (f"  target: {line}" for line in found.target_trace)
    elif verdict.detail:
        yield f"{subject}: {verdict.kind} ({verdict.detail})"
    else:
        yield f"{subject}: {verdict.kind}"
    if verdict.is_fault:
        yield from (f"    {line}" for line in verdict.output.strip().splitlines())
