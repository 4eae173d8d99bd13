"""The question that an oracle is asked, and the answer that it gives."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from oracles.targets import TARGETS, Flags
from oracles.toolchain import Toolchain
from reference.counterexample import Counterexample
from reference.inputs import Input
from reference.ir import Function
from reference.refinement import Effort, Judgement

FAULTS = ("miscompile", "crash", "hang", "missed-fold")
# From worst to best.
VERDICTS = (*FAULTS, "unknown", "unsupported", "tested", "correct")
REFERENCE = "reference"


@dataclass(frozen=True)
class Setup:
    """Who is asked what. The target `reference` is the reference optimizer."""

    toolchain: Toolchain
    target: str
    flags: Flags
    oracle: str
    older: Toolchain | None = None  # what the regression oracle compares with
    inject: str = ""

    @property
    def command(self) -> list[str]:
        return self.toolchain.command(self.target, self.flags)

    @property
    def combining(self) -> "Setup":
        """InstCombine of the same toolchain."""
        return replace(self, target="opt", flags=TARGETS["opt"].flags)


class Options(NamedTuple):
    """`patience` is the seconds after which one small function counts as a hang."""

    effort: Effort
    patience: float
    thorough: bool = False
    first: Input | None = None
    hint: Callable[[Function], Input | None] | None = None

    def starting_from(self, verdict: "Verdict") -> "Options":
        return self._replace(first=verdict.failing_input)

    def first_for(self, function: Function) -> Input | None:
        """The input to try before any other."""
        return self.hint(function) if self.hint else self.first


QUICK = Options(Effort(samples=64, units=100_000, polish=False, proof_first=True), patience=0.6)
THOROUGH = Options(Effort(samples=512), patience=10.0, thorough=True)


@dataclass(frozen=True)
class Verdict:
    """`symptom` is what two sightings of one fault have in common.

    For a miscompile it is the aspect that is wrong, for a crash the message without its
    particulars, and for a missed fold the fold's name, if it has one.
    """

    kind: str
    detail: str = ""
    symptom: str = ""
    counterexample: Counterexample | None = None
    blamed: str = ""
    output: str = ""
    witness: Function | None = None
    evidence: dict[str, str] = field(default_factory=dict)

    @property
    def is_fault(self) -> bool:
        return self.kind in FAULTS

    @property
    def failing_input(self) -> Input | None:
        return self.counterexample.input if self.counterexample else None

    @staticmethod
    def of(judgement: Judgement, output: str = "") -> "Verdict":
        found = judgement.counterexample
        return Verdict(judgement.verdict, judgement.detail, found.aspect if found else "", found, output=output)


TESTED = Verdict("tested")
