"""What two sightings of one fault have in common, and the groups of verdict kinds.

Listing findings needs this module, so it must not import NumPy or Z3.
"""

from dataclasses import asdict, dataclass, field
from enum import StrEnum
from typing import Any

from reference.refinement.judgement import Aspect, Kind

FAULTS = (Kind.MISCOMPILE, Kind.CRASH, Kind.HANG, Kind.MISSED_FOLD)
BREAKDOWNS = (Kind.CRASH, Kind.HANG)
UNDECIDED = (Kind.UNKNOWN, Kind.UNSUPPORTED)
PASSING = (Kind.TESTED, Kind.CORRECT)

IN_CALL_TEXT, HELD_BACK_TEXT = "passing", "held"


class Breakdown(StrEnum):
    """The way in which a tool crashed or hung. The values are stored."""

    SIGNAL = "signal"
    EXIT_STATUS = "exit status"
    ASSERTION = "assertion"
    FATAL_ERROR = "fatal error"
    # An assertion in code that all of LLVM uses, such as `cast<Ty>()`. Any bug can end there.
    HELPER_ASSERTION = "in a helper"
    CANNOT_SELECT = "Cannot select"
    INVALID_IR = "invalid IR"
    INVALID_MODULE = "invalid module"
    FOREIGN_INSTRUCTION = "emits"
    NEVER_FINISHES = "does not finish"


@dataclass(frozen=True)
class Symptom:
    """A fault without the particulars of its case. Which fields are set depends on the kind of fault."""

    # For a crash or a hang: how the tool broke, and what it said, less the numbers and names that vary.
    breakdown: Breakdown | None = None
    message: str = ""
    # For invalid IR: `opt` ended well and printed it, so its verifier did not object. Either way the fault is the same.
    escaped_verifier: bool = field(default=False, compare=False)
    # For a miscompile: what is wrong, or else that the fault lies in passing or returning a value.
    aspect: Aspect | None = None
    in_call: bool = False
    # With that: a caller that handles one lane at a time gets it right, so the call itself is not at fault.
    only_in_caller: bool = field(default=False, compare=False)
    # For a trap: the code ran on and on. The fault is the same if a wrong address stops it first.
    endless: bool = field(default=False, compare=False)
    # For a missed fold: its pattern, such as the name of the reference optimizer's fold. A regression has none.
    fold: str = ""
    # For a miscompile that LLVM's constant folder contradicts, so that the mistake may be ours.
    held_back: bool = False

    @property
    def never_finishes(self) -> bool:
        """A tool that loops may run out of time, which is a hang, or out of memory, which is a crash."""
        return self.breakdown is Breakdown.NEVER_FINISHES

    @property
    def is_in_the_code(self) -> bool:
        """Whether `llc` ends well, and what it made cannot be loaded or decoded."""
        return self.breakdown in (Breakdown.INVALID_MODULE, Breakdown.FOREIGN_INSTRUCTION)

    @property
    def traps(self) -> bool:
        return self.aspect is Aspect.TRAP

    @property
    def has_message(self) -> bool:
        """Whether the tool said what went wrong."""
        return self.breakdown in (
            Breakdown.ASSERTION,
            Breakdown.HELPER_ASSERTION,
            Breakdown.FATAL_ERROR,
            Breakdown.CANNOT_SELECT,
            Breakdown.INVALID_MODULE,
            Breakdown.FOREIGN_INSTRUCTION,
        )

    @property
    def names_its_cause(self) -> bool:
        """Whether the tool's message tells one bug from another. A signal or a hang could be any bug."""
        return self.has_message and self.breakdown is not Breakdown.HELPER_ASSERTION

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Symptom":
        enums = {"breakdown": Breakdown, "aspect": Aspect}
        values: dict[str, Any] = {
            name: enums[name](value) if name in enums else value for name, value in stored.items()
        }
        return Symptom(**values)

    def __str__(self) -> str:
        match self.breakdown:
            case Breakdown.CANNOT_SELECT | Breakdown.FOREIGN_INSTRUCTION:
                return f"{self.breakdown} {self.message}"
            case Breakdown.INVALID_MODULE:
                return f"{self.breakdown}: {self.message}"
            case Breakdown.HELPER_ASSERTION:
                return f"{self.message} {self.breakdown}"
            case Breakdown.INVALID_IR | Breakdown.NEVER_FINISHES:
                return str(self.breakdown)
        if self.held_back:
            return HELD_BACK_TEXT
        if self.in_call:
            return IN_CALL_TEXT
        return str(self.aspect or self.fold or self.message)


NO_SYMPTOM = Symptom()
