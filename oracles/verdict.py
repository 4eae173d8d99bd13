"""The answer that an oracle gives."""

from dataclasses import dataclass, field

from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.counterexample import Counterexample
from reference.refinement.refine import Judgement

FAULTS = ("miscompile", "crash", "hang", "missed-fold")
# From worst to best.
VERDICTS = (*FAULTS, "unknown", "unsupported", "tested", "correct")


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
