"""What a review has to say, as data and as the sentences that each form of output shares."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from fuzz.campaign.checks import Score
from fuzz.campaign.focus.aim import ChangeReach
from fuzz.campaign.statistics import Statistics
from fuzz.patches.patch import Changed
from fuzz.review.missing_tests import MissingTest, missing_tests
from oracles.llvm.coverage.reach import Reach
from reference.refinement.judgement import Kind
from triage.commands.options import ExitCode
from triage.describe.row import finding_of, text_of
from triage.finding import Finding
from triage.output.terminal import plural
from triage.output.wording import function_name, spans
from triage.store import findings
from triage.store.database import Database

# A patch that changes more functions than this gets their sum.
_MOST_FUNCTIONS = 5


def change_in(functions: Sequence[str], changed: Sequence[Changed]) -> Changed | None:
    """The change in the first of these functions of LLVM that has one."""
    return next((each for name in functions for each in changed if each.name and f"{each.name}(" in name), None)


@dataclass(frozen=True)
class Review:
    statistics: Statistics
    # Those whose suspects the patch changes come first. One that there was no time to reduce has no `id`.
    caused: list[Finding]
    missing_tests: list[MissingTest]
    score: Score

    @staticmethod
    def of(statistics: Statistics, database: Database) -> "Review":
        gate = statistics.gate
        caused = [findings.get(database, number) for number in sorted(gate.new_rows)]
        kinds = {finding.kind for finding in caused}
        caused += (finding_of(each, text_of(each)) for each in gate.unreduced if each.verdict.kind not in kinds)
        changed = statistics.request.patch.changed

        def rank(finding: Finding) -> tuple[bool, bool, bool, int]:
            is_elsewhere = not change_in(finding.suspects, changed)
            return finding.kind is Kind.MISSED_FOLD, is_elsewhere, finding.needs_undef, -finding.impact.score

        caused.sort(key=rank)
        return Review(statistics, caused, missing_tests(statistics.checks.untested()), statistics.checks.score())

    @property
    def reach(self) -> list[Reach]:
        return [function for each in self.statistics.focus for function in each.functions]

    @property
    def changes(self) -> list[ChangeReach]:
        return [change for each in self.statistics.focus for change in each.changes]

    @property
    def not_tested(self) -> list[str]:
        problem = self.statistics.why_the_gate_is_void
        return [*([problem] if problem else []), *self.statistics.gate.doubts]

    @property
    def headline(self) -> str:
        faults = sum(finding.kind is not Kind.MISSED_FOLD for finding in self.caused)
        counts = {"fault": faults, "slowdown": len(self.caused) - faults}
        match self.statistics.exit_code:
            case ExitCode.FAULT:
                found = " and ".join(f"{count} {plural(count, noun)}" for noun, count in counts.items() if count)
                return f"The patch causes {found or 'a fault'}"
            case ExitCode.USAGE:
                return "The patch was not tested"
            case ExitCode.UNDECIDED:
                return "No fault was seen, but some of the patch was not tested"
        return "No fault was seen"

    def search(self) -> Iterator[tuple[str, str]]:
        """How hard the review looked, as pairs of a heading and a sentence."""
        statistics, score = self.statistics, self.score
        request, total, old = statistics.request, statistics.total, statistics.gate.old_failures
        assert request.baseline
        if request.baseline_is_the_same:
            yield "builds", "the two are the same, so nothing can differ. Was the patch built?"
        elif request.baseline_is_of_another_version:
            yield (
                "builds",
                f"LLVM {request.baseline.version} lacks more than the patch, so a finding may have another cause",
            )
        shared = f"; {old:,} {plural(old, 'failure')} that the baseline shares" if old else ""
        where = ", ".join(statistics.routes.targets)
        cases = f"{total.compared.total():,} on {where} in {statistics.budget.cpu_seconds:,.0f} CPU-seconds"
        judged = f", and {total.judged.total():,} of those were judged" if total.differing else ""
        yield "cases", f"{cases}; the builds differ on {total.differing.total():,}{judged}{shared}"
        yield from self._reach_rows()
        if score.checks:
            yield "checks", f"{score.decided_both_ways:,} of {score.checks:,} went both ways"
            caught = f"{score.tried:,} tried, {score.wrong:,} caught miscompiling"
            yield "mutants", f"{caught}; the patch's tests miss {score.wrong_and_untested:,} of those"
        else:
            yield "mutants", "none, since no check of the changed code can be found in this build"

    def _reach_rows(self) -> Iterator[tuple[str, str]]:
        parts: dict[str, list[Reach]] = {}
        for function in self.reach:
            parts.setdefault(function_name(function.function), []).append(function)
        if len(parts) > _MOST_FUNCTIONS:
            parts = {f"{len(parts)} functions": self.reach}
        for name, own in parts.items():
            reached, blocks = sum(len(each.reached) for each in own), sum(len(each.blocks) for each in own)
            yield "reach", f"{reached:,} of {blocks:,} blocks of {name}"
        for each in self.changes:
            if each.lines_not_run:
                lines = f"{plural(len(each.lines_not_run), 'line')} {spans(each.lines_not_run)}"
                yield "never ran", f"{lines} of {each.changed.file}"
            elif each.changed.name and not each.has_symbol and not each.lines_with_code:
                yield "no symbol", f"{each.changed.name} was inlined or is not built. Line tables (-g1) would place it"

    def as_json(self) -> dict[str, Any]:
        statistics, score = self.statistics, self.score
        return {
            "caused": [finding.as_json() for finding in self.caused],
            "old": statistics.gate.old_failures,
            "reach": [function.as_json() for function in self.reach],
            "lines_not_run": [{"file": x.changed.path, "line": line} for x in self.changes for line in x.lines_not_run],
            "checks": {"total": score.checks, "decided_both_ways": score.decided_both_ways},
            "mutants": {name: getattr(score, name) for name in ("tried", "wrong", "wrong_and_untested", "breaking")},
            "missing_tests": [test.as_json() for test in self.missing_tests],
            "not_tested": self.not_tested,
            "differing": statistics.total.differing.total(),
            "judged": statistics.total.judged.total(),
            "run": statistics.summary(),
        }
