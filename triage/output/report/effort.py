"""What the campaigns did with their time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from triage.finding import Finding

Run = dict[str, Any]
_CHART_WIDTH, _CHART_HEIGHT = 600, 120


def seconds_by_stage(runs: Sequence[Run]) -> dict[str, float]:
    """Every second of CPU is in exactly one stage. The longest comes first."""
    seconds: dict[str, float] = defaultdict(float)
    for run in runs:
        for stage, spent in run["cpu_by_stage"].items():
            seconds[stage] += spent
    return {stage: seconds[stage] for stage in sorted(seconds, key=lambda stage: -seconds[stage]) if seconds[stage]}


def blocks_by_llvm(runs: Sequence[Run]) -> dict[str, dict[str, int]]:
    """For each version and component, the blocks that had been reached when its last run ended."""
    counts: dict[str, dict[str, int]] = defaultdict(dict)
    for each in (each for run in runs for each in run.get("blocks", ())):
        counts[each["llvm"]][each["component"]] = each["reached"]
    return counts


def totals(runs: Sequence[Run], verdicts: str, cpu: str) -> dict[str, dict[str, float]]:
    """The verdicts and the `seconds` under each name. The last row has the time that belongs to none of them."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seconds: dict[str, float] = defaultdict(float)
    for run in runs:
        for name, by_kind in run[verdicts].items():
            counts[name].update(by_kind)
        for name, spent in run[cpu].items():
            seconds[name] += spent
    rows: dict[str, dict[str, float]] = {
        name: {**counts[name], "seconds": seconds[name]} for name in sorted({*counts, *seconds})
    }
    rest = sum(seconds_by_stage(runs).values()) - sum(seconds.values())
    return rows | {"generation, triage and other": {"seconds": max(rest, 0)}} if rows else {}


def chart(found: Sequence[Finding], runs: Sequence[Run]) -> dict[str, Any] | None:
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
