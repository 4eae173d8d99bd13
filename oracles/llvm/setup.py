"""The question that an oracle is asked: which tool with which flags, and how hard to look."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

from oracles.llvm.toolchain import Toolchain
from oracles.targets.table import TARGETS, Flags
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.refine import Effort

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
    """`timeout` is the seconds after which one small function counts as a hang."""

    effort: Effort
    timeout: float
    thorough: bool = False
    first: Input | None = None
    hint: Callable[[Function], Input | None] | None = None

    def starting_from(self, verdict: "Verdict") -> "Options":
        return self._replace(first=verdict.failing_input)

    def first_for(self, function: Function) -> Input | None:
        """The input to try before any other."""
        return self.hint(function) if self.hint else self.first


QUICK = Options(Effort(samples=64, units=100_000, polish=False, proof_first=True), timeout=0.6)
THOROUGH = Options(Effort(samples=512), timeout=10.0, thorough=True)
