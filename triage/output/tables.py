"""Lists of findings and of runs, as tables for a terminal and as CSV."""

import csv
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from triage.finding import Finding, Status
from triage.output.terminal import cut, printable, table
from triage.output.wording import function_name
from triage.store.findings import Brief

_CSV_COLUMNS = (
    *("id", "kind", "culprit", "target", "flags", "llvm", "releases", "pattern", "oracle", "title", "status"),
    *("hits", "size", "upstream", "not_in_baseline", "link", "note", "first_seen", "last_seen"),
)
# A narrower table has no room for a column of suspects, and gives each a line below its finding.
_WIDE = 140


def finding_lines(rows: Sequence[Brief], width: int) -> Iterator[str]:
    columns: dict[str, list[Any]] = {
        "id": [row.id for row in rows],
        "kind": [row.kind for row in rows],
        "target": [row.target for row in rows],
        "impact": [row.impact.score for row in rows],
        "hits": [row.hits for row in rows],
        "status": [row.status for row in rows],
        "releases": [row.releases for row in rows],
        "title": [_marked_title(row) for row in rows],
    }
    # A column that has nothing to say is left out, which leaves room for the title.
    if all(row.status is Status.NEW for row in rows):
        del columns["status"]
    if not any(row.releases for row in rows):
        del columns["releases"]
    suspects = [function_name(row.suspects[0]) if row.suspects else "" for row in rows]
    has_room = not 0 < width < _WIDE
    if has_room and any(suspects):
        columns["suspect"] = suspects
    heading, *lines = table(list(columns), list(zip(*columns.values(), strict=True)), width)
    yield heading
    for line, suspect in zip(lines, suspects, strict=True):
        yield line
        if suspect and not has_room:
            yield cut(f"{' ' * heading.index('target')}suspect: {printable(suspect)}", width)
    if any(row.not_in_baseline for row in rows):
        yield "* not in the baseline"


def _marked_title(row: Brief) -> str:
    marks = []
    if row.not_in_baseline:
        marks.append("*")
    if row.upstream:
        marks.append(f"[#{row.upstream.rpartition('#')[2]}]")
    elif row.known_as:
        marks.append("[known]")
    if row.needs_undef:
        marks.append("[undef]")
    return " ".join((*marks, _short_title(row)))


def _short_title(row: Brief) -> str:
    """The table has columns for the kind and the target, so a title need not repeat them."""
    title = row.title
    if not title.verb or title.subject == row.target:
        return title.rest
    return f"{title.subject}: {title.rest}"


def write_csv(found: Sequence[Finding]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow((*_CSV_COLUMNS, "impact", "suspect"))
    for finding in found:
        cells = [getattr(finding, name) for name in _CSV_COLUMNS]
        writer.writerow(map(_as_text, (*cells, finding.impact.score, next(iter(finding.suspects), ""))))


def _as_text(value: object) -> object:
    """A quote goes before a cell that a spreadsheet would take for a formula."""
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    # CSV is often printed on a terminal, which a note must not be able to steer.
    text = printable(value)
    return f"'{text}" if is_formula else text


def run_lines(runs: Sequence[dict[str, Any]], width: int) -> Iterator[str]:
    rows = [
        [
            run["id"],
            run["started"][:16].replace("T", " "),
            f"{run['seconds'] / 60:.1f}{'' if run['ended'] else '+'}",
            run["cases"],
            run["new_findings"],
            run["errors"],
            str(run["seed"]),
            " ".join(run["llvm"]),
        ]
        for run in runs
    ]
    yield from table(["id", "started (UTC)", "minutes", "cases", "new", "errors", "seed", "LLVM"], rows, width)
    if not all(run["ended"] for run in runs):
        yield "+ still running, or killed"
