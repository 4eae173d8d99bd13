"""What a worker needs to know of a finding, and which finding has the cause of a reduced failure."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from oracles.failure import AnyFailure, Failure
from oracles.occurrence import Occurrence
from oracles.oracle import Oracle
from oracles.registry import examine_one
from oracles.setup import QUICK, Setup
from oracles.symptom import Symptom
from oracles.targets.flags import Flags, architecture_in
from oracles.targets.opt import REFERENCE
from oracles.targets.table import target_named
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from triage.case import Case
from triage.finding import Culprit, Finding
from triage.impact import Impact, of_saving
from triage.oddness import oddness

# Nothing tells one endless loop from another, and one in MIPS's instruction selection hung on over 30 different reduced
# cases. Other passes were seen to have two or three hangs.
_MOST_HANGS_OF_A_PASS = 3


class Known(NamedTuple):
    """The fields are those of `Finding`, but for the last three."""

    id: int
    kind: Kind
    target: str
    flags: Flags
    oracle: Oracle
    symptom: Symptom
    blamed: str
    cause: str
    shape: str
    cure: str
    cure_is_enough: bool
    frames: str
    not_in_baseline: bool
    builds: tuple[str, ...]
    also_on: tuple[str, ...]
    occurrences: tuple[Occurrence, ...]
    impact: Impact
    # For a miscompiled module, the calling conventions without which it is right.
    conventions: tuple[str, ...]
    # Reduced functions that showed the fault. The first is the one that gave the row.
    reproducers: tuple[Function, ...]
    # It is marked as fixed, and a sighting would undo that.
    is_back: bool

    @staticmethod
    def of(finding: Finding, reproducers: tuple[Function, ...], *, is_back: bool = False) -> "Known":
        own = {
            "target": REFERENCE.name if finding.culprit is Culprit.REFERENCE else finding.target,
            "flags": tuple(shlex.split(finding.flags)),
            "not_in_baseline": bool(finding.not_in_baseline),
            "builds": tuple(finding.builds),
            "also_on": tuple(finding.also_on),
            "conventions": Case(finding, None, None).conventions,
            "reproducers": reproducers,
            "is_back": is_back,
        }
        return Known._make(own[name] if name in own else getattr(finding, name) for name in Known._fields)

    def is_for(self, setup: Setup) -> bool:
        """Whether it has the setup's target, and if that stands for many back ends, the same one."""
        is_same_back_end = setup.target.judges_values or architecture_in(self.flags) == architecture_in(setup.flags)
        return setup.target.name == self.target and is_same_back_end

    def is_in(self, setup: Setup) -> bool:
        """Whether this build and target have the fault. Another may get the same code wrong for its own reason."""
        if not self.reproducers or (setup.toolchain.build in self.builds and self.is_for(setup)):
            return True
        return _symptom_of(setup, self.reproducers[0]) is not None

    def says_the_same_in(self, setup: Setup) -> bool:
        """Whether its reproducer gives its message there too, which then comes from code that both share."""
        return bool(self.reproducers) and _symptom_of(setup, self.reproducers[0]) == self.symptom

    def settles(self, failure: AnyFailure) -> bool:
        """Whether a sighting only has to be counted. One that would reopen the row or give it a better case is not."""
        if self.is_back:
            return False
        if self.kind is Kind.MISSED_FOLD:
            return not self.is_outdone_by(failure) and not self._lacks_a_place_of(failure)
        if not self.reproducers or not isinstance(failure, Failure):
            return True
        return oddness(failure.function) > 0 or not all(map(oddness, self.reproducers))

    def is_outdone_by(self, failure: AnyFailure) -> bool:
        """Whether a missed fold costs so much more here that the row should show this case."""
        return not of_saving(failure.verdict.excess) <= self.impact.factors

    def _lacks_a_place_of(self, failure: AnyFailure) -> bool:
        programs = {each.program for each in failure.lineage.occurrences} - {each.program for each in self.occurrences}
        return bool(programs) or failure.setup.target.name not in (self.target, *self.also_on)


def with_cause(finding: Finding, failure: AnyFailure, known: Sequence[Known]) -> Known | None:
    """The second question. `finding` is what the reduced failure would be stored as."""
    setup = failure.setup
    for each in known:
        if finding.symptom.names_its_cause or finding.kind is Kind.MISSED_FOLD:
            # Each back end has its own costs, so a slowdown in one pass need not be that of another.
            if each.cause == finding.cause and (finding.oracle is not Oracle.REGRESSION or each.is_in(setup)):
                return each
        elif _has_the_key(each, finding, setup) and (each.is_in(setup) or _fails_on_its_target(each, failure)):
            return each
    hangs = [each for each in known if _hangs_in_the_same_place(each, finding, setup)]
    return max(hangs, key=lambda each: each.id) if len(hangs) >= _MOST_HANGS_OF_A_PASS else None


def _hangs_in_the_same_place(row: Known, finding: Finding, setup: Setup) -> bool:
    """Whether both hang one pass of a back end, in one build and under the same flags."""
    if setup.tool is not Tool.LLC or not (row.symptom.never_finishes and finding.symptom.never_finishes):
        return False
    if row.is_back or row.not_in_baseline != bool(finding.not_in_baseline):
        return False
    return finding.build in row.builds and (row.flags, row.blamed) == (setup.flags, finding.blamed)


def _has_the_key(row: Known, finding: Finding, setup: Setup) -> bool:
    """Where two causes cannot be compared in LLVM's code, their shapes stand in."""
    if row.cause == finding.cause:
        return True
    if (row.shape, row.oracle, row.not_in_baseline) != (finding.shape, finding.oracle, bool(finding.not_in_baseline)):
        return False
    if finding.build not in row.builds:  # Offsets differ from build to build.
        return row.cure in ("", finding.cure)
    # In a back end, a cure is found for only some forms of a fault.
    lacks_a_cure = not row.cure or (setup.tool is Tool.LLC and not finding.cure)
    return lacks_a_cure and not (row.frames and finding.frames)


def _fails_on_its_target(row: Known, failure: AnyFailure) -> bool:
    """A fault of the code that back ends share may need other types on each."""
    setup, target = failure.setup, target_named(row.target)
    if not isinstance(failure, Failure) or setup.toolchain.build not in row.builds or target.tool is not setup.tool:
        return False
    return _symptom_of(replace(setup, target=target, flags=row.flags), failure.function) is not None


@lru_cache(maxsize=4096)
def _symptom_of(setup: Setup, function: Function) -> Symptom | None:
    """How the function fails, if it does."""
    if setup.refusal():
        return None
    verdict = examine_one(setup, function, QUICK)
    return verdict.symptom if verdict.is_fault else None
