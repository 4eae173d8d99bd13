"""One HTML page with every finding and campaign."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from oracles.llvm.releases import RELEASES
from reference.refinement.judgement import Kind
from triage.finding import Finding, Presence, version_key
from triage.output import sections

Run = dict[str, Any]
_CHART_WIDTH, _CHART_HEIGHT = 600, 120


def page(found: Sequence[Finding], runs: Sequence[Run]) -> str:
    templates = Environment(
        loader=PackageLoader("triage.output.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    grids = {finding.id: _by_release(finding) for finding in found}
    distinct = [finding for finding in found if finding.duplicate_of is None and not finding.is_held_back]
    return templates.get_template("page.html.j2").render(
        findings=found,
        kinds=Counter(finding.kind for finding in distinct),
        runs=runs,
        grids=grids,
        releases=sorted({*RELEASES, *(release for grid in grids.values() for release in grid)}),
        chart=_chart(distinct, runs),
        tables={
            "target": _totals(runs, "verdicts", "cpu_by_target"),
            "pattern": _totals(runs, "verdicts_by_pattern", "cpu_by_pattern"),
        },
        verdicts=tuple(Kind),
        sections=sections,
        lanes=_lanes,
        style=files(__name__).joinpath("page.css").read_text(encoding="utf-8"),
        script=files(__name__).joinpath("page.js").read_text(encoding="utf-8"),
    )


def _by_release(finding: Finding) -> dict[int, Presence]:
    """A release on which the finding was seen is bad, unless a bisection says otherwise."""
    grid = {version_key(version)[0]: Presence.BAD for version in finding.seen_on}
    if finding.bisection:
        for presence in reversed(Presence):
            grid.update(dict.fromkeys(finding.bisection[presence], presence))
    return grid


def _lanes(constant: str | None) -> list[str]:
    """Each lane of a vector constant, without its type."""
    vector = re.fullmatch(r"(?:ptr to )?<[^<>]+> <(.+)>", constant or "")
    return [lane.split()[-1] for lane in vector[1].split(", ")] if vector else []


def _totals(runs: Sequence[Run], verdicts: str, cpu: str) -> dict[str, Counter[str]]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for run in runs:
        for name, counts in run[verdicts].items():
            totals[name].update(counts, seconds=round(run[cpu].get(name, 0)))
    return dict(sorted(totals.items()))


def _chart(found: Sequence[Finding], runs: Sequence[Run]) -> dict[str, Any] | None:
    """Findings against the time spent in campaigns, which leaves out the pauses between them."""
    starts, total = {}, 0.0
    for run in runs:
        starts[run["id"]] = (total, datetime.fromisoformat(run["started"]), run["seconds"])
        total += run["seconds"]
    times = []
    for finding in found:
        if finding.run in starts:
            before, started, length = starts[finding.run]
            into_run = (datetime.fromisoformat(finding.first_seen) - started).total_seconds()
            times.append(before + min(max(into_run, 0), length))
    if not times or not total:
        return None
    steps = (
        f"H{time / total * _CHART_WIDTH:.1f}V{_CHART_HEIGHT * (1 - count / len(times)):.1f}"
        for count, time in enumerate(sorted(times), 1)
    )
    return {"path": f"M0 {_CHART_HEIGHT}{''.join(steps)}H{_CHART_WIDTH}", "count": len(times), "minutes": total / 60}
