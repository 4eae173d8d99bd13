"""Lists of findings and of runs, as tables for a terminal and as CSV."""

import csv
import sys
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from triage.finding import VERBS, Finding, Status
from triage.output.terminal import cut, printable, table
from triage.output.wording import function_name

_CSV_COLUMNS = (
    *("id", "kind", "culprit", "target", "flags", "llvm", "releases", "pattern", "oracle", "title", "status"),
    *("hits", "size", "upstream", "not_in_baseline", "link", "note", "first_seen", "last_seen"),
)


def finding_lines(rows: Sequence[Finding], width: int) -> Iterator[str]:
    """No title is cut. Where one line is too short for some finding, the rest of each goes below it."""
    columns: dict[str, list[Any]] = {
        "id": [row.id for row in rows],
        "kind": [row.kind for row in rows],
        "target": [row.target for row in rows],
        "impact": [row.impact.score for row in rows],
        "hits": [row.hits for row in rows],
    }
    if any(row.status is not Status.NEW for row in rows):
        columns["status"] = [row.status for row in rows]
    lines = _on_one_line(rows, columns)
    yield from _on_several_lines(rows, columns, width) if 0 < width < max(map(len, lines)) else lines
    if any(row.not_in_baseline for row in rows):
        yield "* not in the baseline"


def _on_one_line(rows: Sequence[Finding], columns: dict[str, list[Any]]) -> list[str]:
    further = {
        "releases": [row.releases for row in rows],
        "title": [" ".join((*(f"[{mark}]" for mark in _marks(row)), _short_title(row))) for row in rows],
        "suspect": list(map(_suspect, rows)),
    }
    return _table(columns | {name: cells for name, cells in further.items() if any(cells)})


def _on_several_lines(rows: Sequence[Finding], columns: dict[str, list[Any]], width: int) -> Iterator[str]:
    heading, *lines = _table(columns | {"title": [""] * len(rows)})
    yield heading
    indent = " " * heading.index("kind")
    for line, row in zip(lines, rows, strict=True):
        named = {"releases": row.releases, "suspect": _suspect(row)}
        remarks = (*_marks(row), *(f"{name}: {text}" for name, text in named.items() if text))
        title = printable(_short_title(row))
        opening = line.ljust(heading.index("title")) + title
        if len(opening) <= width:
            yield opening
        else:
            yield line
            yield from textwrap.wrap(title, width, initial_indent=indent, subsequent_indent=indent)
        yield from (cut(indent + each, width) for each in _packed(map(printable, remarks), width - len(indent)))


def _packed(remarks: Iterable[str], width: int) -> list[str]:
    """As many on a line as fit. Each stays whole, so that it can be searched for."""
    lines: list[str] = []
    for remark in remarks:
        if lines and len(joined := f"{lines[-1]}; {remark}") <= width:
            lines[-1] = joined
        else:
            lines.append(remark)
    return lines


def _table(columns: dict[str, list[Any]]) -> list[str]:
    return list(table(list(columns), list(zip(*columns.values(), strict=True))))


def _suspect(row: Finding) -> str:
    return function_name(row.suspects[0]) if row.suspects else ""


def _marks(row: Finding) -> list[str]:
    marks = [row.match.text] if row.upstream else []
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
