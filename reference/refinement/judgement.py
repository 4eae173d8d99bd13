"""What a check concludes. The values of these enums are stored and printed, so they never change."""

from enum import StrEnum


class Kind(StrEnum):
    """A verdict's kind, from the gravest to the best."""

    MISCOMPILE = "miscompile"
    CRASH = "crash"
    HANG = "hang"
    MISSED_FOLD = "missed-fold"
    UNKNOWN = "unknown"
    UNSUPPORTED = "unsupported"
    TESTED = "tested"
    CORRECT = "correct"

    @property
    def rank(self) -> int:
        """The gravest kind has the lowest."""
        return list(Kind).index(self)


class Aspect(StrEnum):
    """The way in which a miscompiled function differs from its source."""

    UNDEFINED_BEHAVIOUR = "undefined behaviour"
    POISON = "poison"
    VALUE = "value"
    MEMORY = "memory"
    CALL = "call"
    TRAP = "trap"
    TERMINATION = "termination"
