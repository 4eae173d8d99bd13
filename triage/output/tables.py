"""Lists of findings and of runs, as tables for a terminal and as CSV."""

import csv
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

from triage.finding import VERBS, Finding, Status
from triage.output.terminal import cut, printable, table
from triage.output.wording import function_name

_CSV_COLUMNS = (
    *("id", "kind", "culprit", "target", "flags", "llvm", "releases", "pattern", "oracle", "title", "status"),
    *("hits", "size", "upstream", "not_in_baseline", "link", "note", "first_seen", "last_seen"),
)
# A narrower table gives the suspect and the marks a line below their finding.
_WIDE = 140
_WIDEST_SUSPECT = 44


def finding_lines(rows: Sequence[Finding], width: int) -> Iterator[str]:
    is_narrow = 0 < width < _WIDE
    columns: dict[str, list[Any]] = {
        "id": [row.id for row in rows],
        "kind": [row.kind for row in rows],
        "target": [row.target for row in rows],
        "impact": [row.impact.score for row in rows],
        "hits": [row.hits for row in rows],
        "status": [row.status for row in rows],
        "releases": [row.releases for row in rows],
    }
    # A column that has nothing to say is left out, which leaves room for the title.
    if all(row.status is Status.NEW for row in rows):
        del columns["status"]
    if is_narrow or not any(columns["releases"]):
        del columns["releases"]
    yield from _narrow_lines(rows, columns, width) if is_narrow else _wide_lines(rows, columns, width)
    if any(row.not_in_baseline for row in rows):
        yield "* not in the baseline"


def _narrow_lines(rows: Sequence[Finding], columns: dict[str, list[Any]], width: int) -> Iterator[str]:
    heading, *lines = _table(columns | {"title": list(map(_short_title, rows))}, width)
    yield heading
    indent = " " * heading.index("kind")
    for line, row in zip(lines, rows, strict=True):
        yield line
        releases = row.releases and f"releases: {row.releases}"
        suspect = _suspect(row) and f"suspect: {_suspect(row)}"
        remarks = printable("; ".join(filter(None, (*_marks(row), releases, suspect))))
        yield from textwrap.wrap(remarks, width, initial_indent=indent, subsequent_indent=indent)


def _wide_lines(rows: Sequence[Finding], columns: dict[str, list[Any]], width: int) -> Iterator[str]:
    """It is the titles that are cut, so that a long one leaves the suspects their room."""
    titles = [" ".join((*(f"[{mark}]" for mark in _marks(row)), _short_title(row))) for row in rows]
    suspects = [cut(_suspect(row), _WIDEST_SUSPECT if width else 0) for row in rows]
    last = {"suspect": suspects} if any(suspects) else {}
    if width:
        others = max(map(len, _table(columns | {"title": [""] * len(rows)} | last, 0)))
        titles = [cut(title, width - others + len("title")) for title in titles]
    return _table(columns | {"title": titles} | last, width)


def _table(columns: dict[str, list[Any]], width: int) -> Iterator[str]:
    return table(list(columns), list(zip(*columns.values(), strict=True)), width)


def _suspect(row: Finding) -> str:
    return function_name(row.suspects[0]) if row.suspects else ""


def _marks(row: Finding) -> list[str]:
    marks = [f"reported upstream as #{row.match.number}"] if row.upstream else []
    if row.impact.caveats:
        marks.append(f"ranked lower: {', '.join(sorted(row.impact.caveats))}")
    return marks


def _short_title(row: Finding) -> str:
    """The table has columns for the kind and the target, so a title need not repeat them."""
    title = row.title.replace(f" {VERBS[row.kind]} ", ": ", 1) if row.kind in VERBS else row.title
    return ("* " if row.not_in_baseline else "") + title.removeprefix(f"{row.target}: ")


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
