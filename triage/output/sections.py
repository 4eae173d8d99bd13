"""Findings and runs as text for a terminal, and as CSV."""

import csv
import json
import sqlite3
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from triage.finding import Finding, spans
from triage.output.terminal import table

_CSV_COLUMNS = (
    *("id", "kind", "culprit", "target", "flags", "llvm", "releases", "pattern", "oracle", "title", "status"),
    *("hits", "size", "upstream", "not_in_baseline", "link", "note", "first_seen", "last_seen"),
)
# The table has columns for these, so its titles need not repeat them.
_VERBS = (" miscompiles ", " crashes on ", " never finishes ")
# A longer listing would push the case and its result out of sight.
LISTING_LINES = 60


def list_lines(rows: Sequence[sqlite3.Row], width: int) -> Iterator[str]:
    """A column that says the same of every row is left out, which leaves room for the title."""
    columns: dict[str, list[Any]] = {
        "id": [row["id"] for row in rows],
        "kind": [row["kind"] for row in rows],
        "target": [row["target"] for row in rows],
        "hits": [row["hits"] for row in rows],
        "status": [row["status"] for row in rows],
        "releases": [spans(json.loads(row["bisection"])) if row["bisection"] else "" for row in rows],
        "title": [_short_title(row) for row in rows],
    }
    shown = {name: cells for name, cells in columns.items() if not set(cells) <= {"", "new"}}
    yield from table(list(shown), list(zip(*shown.values(), strict=True)), width)
    if any(row["not_in_baseline"] for row in rows):
        yield "* not in the baseline"


def _short_title(row: sqlite3.Row) -> str:
    title: str = row["title"]
    for verb in _VERBS:
        title = title.removeprefix(row["target"] + verb).replace(verb, ": ", 1)
    upstream = f"[#{row['upstream'].rpartition('#')[2]}] " if row["upstream"] else ""
    return "* " * bool(row["not_in_baseline"]) + upstream + "[undef] " * bool(row["needs_undef"]) + title


def write_csv(found: Sequence[Finding]) -> None:
    writer = csv.writer(sys.stdout)
    writer.writerow(_CSV_COLUMNS)
    writer.writerows([_as_text(getattr(finding, name)) for name in _CSV_COLUMNS] for finding in found)


def _as_text(value: object) -> object:
    """A spreadsheet would take such a cell for a formula."""
    dangerous = isinstance(value, str) and (
        value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
    )
    return f"'{value}" if dangerous else value


def facts(finding: Finding) -> list[tuple[str, str]]:
    merged = f" of {finding.duplicate_of}" if finding.duplicate_of else ""
    also = f", also {', '.join(finding.also_on)}" if finding.also_on else ""
    rows = [
        ("status", f"{finding.status}{merged}, seen {finding.hits:,} time{'s' * (finding.hits != 1)}"),
        ("target", finding.target + also),
        ("LLVM", ", ".join(finding.seen_on) + " with assertions" * finding.assertions),
        ("releases", finding.releases),
        ("baseline", finding.not_in_baseline and f"LLVM {finding.not_in_baseline} does not have it"),
        ("pass", finding.blamed),
        ("found by", f"{finding.pattern}, judged by the {finding.oracle} oracle"),
        ("class", "needs undef" * finding.needs_undef),
        ("upstream", finding.upstream and f"looks like {finding.upstream}"),
        ("link", finding.link),
        ("note", finding.note),
    ]
    return [(name, value) for name, value in rows if value]


def result_rows(finding: Finding) -> list[tuple[str, str]]:
    if finding.input is None or finding.kind == "unknown":
        return [("problem", finding.detail)]
    rows = [("input", finding.input or "(none)"), ("expect", finding.expect or ""), ("got", finding.got or "")]
    remarks = finding.detail.partition(f"got: {finding.got}")[2].removeprefix("; ")
    return rows + [("where", remarks)] * bool(remarks)


def listings(finding: Finding) -> list[tuple[str, str, str]]:
    """A heading, a language and a text, for each piece of code after the source."""
    broke, ir = finding.kind in ("crash", "hang"), finding.target == "opt"
    who = "The reference optimizer's" if finding.culprit == "reference" else "LLVM's"
    witness = finding.witness if finding.kind == "missed-fold" and finding.witness != finding.ir else ""
    parts = [
        (
            "The tool's last words" if broke else f"{who} output",
            "text" if broke else "llvm" if ir else "asm",
            finding.output,
        ),
        ("The caller", "llvm", finding.evidence.get("caller", "")),
        (
            "The form after the fold" if finding.oracle == "harmful" else "The witness, proved to refine it",
            "llvm",
            witness,
        ),
        ("The better code", "asm", finding.evidence.get("witness_output", "")),
    ]
    if finding.oracle == "harmful":  # There the source gives the better code, and the fold the worse.
        parts = [parts[3], parts[2], ("The code for that form", *parts[0][1:])]
    return [(heading, language, text.strip("\n")) for heading, language, text in parts if text.strip()]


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
