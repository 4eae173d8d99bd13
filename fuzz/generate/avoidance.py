"""Keep the reproducers of known faults out of most cases."""

from reference.ir.function import Function
from triage.group.matching import families, occurrences

# The reduced functions of known faults. Each comes with a number n, and only one case in n may contain it.
Avoided = tuple[tuple[Function, int], ...]


class KnownFaults:
    def __init__(self, avoided: Avoided) -> None:
        self._faults = [(function, families(function), rarity) for function, rarity in avoided]

    def allow(self, function: Function, number: int) -> bool:
        """Whether the case of this number may be the function."""
        if not self._faults:
            return True
        # Comparing the families of opcodes first is much cheaper than matching.
        present = families(function)
        return not any(
            number % rarity and needed <= present and occurrences(fault, function)
            for fault, needed, rarity in self._faults
        )
