"""One HTML page with every finding and campaign."""

from collections import Counter
from collections.abc import Sequence
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined

from oracles.llvm.versions import RELEASES
from reference.refinement.judgement import Kind
from triage.finding import Finding, Stage, Status
from triage.output import sections, shell, wording
from triage.output.report import effort
from triage.output.report.reach import BuildReach

# Each finding is in just one of these.
_STATES = {
    "unreported": "unreported",
    "upstream": "reported upstream",
    "marked": "marked by you",
    "ours": "not known to be LLVM's",
}


def _state(finding: Finding) -> str:
    if finding.is_unreported:
        return "unreported"
    if finding.status is not Status.NEW or finding.link:
        return "marked"
    return "upstream" if finding.upstream else "ours"


def page(found: Sequence[Finding], runs: Sequence[effort.Run], reach: Sequence[BuildReach] = ()) -> str:
    templates = Environment(
        loader=PackageLoader("triage.output.report", "."), autoescape=True, undefined=StrictUndefined, trim_blocks=True
    )
    distinct = [finding for finding in found if finding.duplicate_of is None and not finding.is_held_back]
    states = {finding.id: _state(finding) for finding in found}
    return templates.get_template("page.html.j2").render(
        found=found,
        states=states,
        counts={
            "kind": Counter("held back" if finding.is_held_back else finding.kind for finding in found),
            "state": Counter(states.values()),
        },
        choices={
            "state": sorted(set(states.values()), key=list(_STATES).index),
            "kind": sorted({finding.kind for finding in found}),
            "target": sorted({target for finding in found for target in finding.targets}),
            "since": sorted({finding.history.since for finding in found if finding.history.since}, reverse=True),
            "status": sorted({finding.status for finding in found}),
        },
        state_names=_STATES,
        followed_up=Stage.FOLLOWED_UP,
        runs=runs,
        blocks_by_llvm=effort.blocks_by_llvm(runs),
        releases=sorted({*RELEASES, *(release for finding in found for release in finding.history.by_release)}),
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
