"""Print the verdicts of `verify` and `check`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NoReturn

from oracles.verdict import VERDICTS, Verdict
from triage.output import terminal

Row = tuple[str, str, str | None, Verdict]  # the file, the function, the target and what was seen


def report_verdicts(rows: Sequence[Row], as_json: bool) -> NoReturn:
    if as_json:
        terminal.print_json([_as_json(*row) for row in rows])
    else:
        several_files = len({row[0] for row in rows}) > 1
        for file, function, target, verdict in rows:
            subject = f"{f'{file}: ' * several_files}@{function}{f' on {target}' if target else ''}"
            print(terminal.printable("\n".join(_lines(subject, verdict))))
        if len(rows) > 3:
            counts = Counter(row[3].kind for row in rows)
            print(", ".join(f"{counts[kind]} {kind}" for kind in VERDICTS if counts[kind]))
    terminal.exit_for(row[3].kind for row in rows)


def _as_json(file: str, function: str, target: str | None, verdict: Verdict) -> dict[str, object]:
    row: dict[str, object] = {"function": function, "target": target, "verdict": verdict.kind, "detail": verdict.detail}
    if failing := verdict.counterexample:
        row |= {"input": failing.arguments, "expect": failing.expect, "got": failing.got, "lanes": failing.lanes}
    return row | ({"file": file} if file else {})


def _lines(subject: str, verdict: Verdict) -> Iterator[str]:
    failing = verdict.counterexample
    if not failing:
        yield f"{subject}: {verdict.kind}{f' ({verdict.detail})' if verdict.detail else ''}"
    else:
        yield f"{subject}: {verdict.kind}"
        yield from (f"  {part}" for part in verdict.detail.split("; "))
        for heading, trace in (("source", failing.source_trace), ("target", failing.target_trace)):
            yield from (f"  {heading}: {line}" for line in trace)
    if verdict.is_fault and verdict.output:
        yield from (f"    {line}" for line in verdict.output.strip().splitlines())
