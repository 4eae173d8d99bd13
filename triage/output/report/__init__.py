"""One HTML page with every finding and campaign."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from oracles.llvm.releases import RELEASES
from reference.refinement.judgement import Kind
from triage.finding import Finding
from triage.output import sections, shell, wording
from triage.output.report import effort
from triage.output.report.entries import entries_of
from triage.output.report.reach import BuildReach


def page(found: Sequence[Finding], runs: Sequence[effort.Run], reach: Sequence[BuildReach] = ()) -> str:
    templates = Environment(
        loader=PackageLoader("triage.output.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    entries = entries_of(found)
    distinct = [finding for finding in found if finding.duplicate_of is None and not finding.is_held_back]
    return templates.get_template("page.html.j2").render(
        entries=entries,
        choices={
            "kind": sorted({finding.kind for finding in found}),
            "target": sorted({target for entry in entries for target in entry.targets}),
            "status": sorted({finding.status for finding in found}),
        },
        kinds=Counter(finding.kind for finding in distinct),
        runs=runs,
        releases=sorted({*RELEASES, *(release for entry in entries for release in entry.by_release)}),
        chart=effort.chart(distinct, runs),
        tables={
            "target": effort.totals(runs, "verdicts", "cpu_by_target"),
            "pattern": effort.totals(runs, "verdicts_by_pattern", "cpu_by_pattern"),
        },
        reach=reach,
        stages=effort.seconds_by_stage(runs),
        verdicts=tuple(Kind),
        sections=sections,
        shell=shell,
        wording=wording,
        style=files(__name__).joinpath("page.css").read_text(encoding="utf-8"),
        script=files(__name__).joinpath("page.js").read_text(encoding="utf-8"),
    )
