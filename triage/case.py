"""The case of a stored finding, read back as IR."""

import shlex
from typing import NamedTuple

from oracles.oracle import Oracle
from oracles.targets.flags import Flags
from oracles.targets.table import TARGETS
from oracles.targets.target import Tool
from reference.ir.function import Function
from reference.ir.values import Input
from reference.syntax.parser import parse_input, parse_module
from triage.conventions import conventions_of
from triage.finding import Finding


def function_of(finding: Finding) -> Function:
    return parse_module(finding.ir).functions["f"]


def input_of(finding: Finding) -> Input | None:
    return None if finding.input is None else parse_input(finding.input, function_of(finding))


class Case(NamedTuple):
    """There is no `function` for a module that was kept whole, which may be beyond our parser."""

    finding: Finding
    function: Function | None
    given: Input | None

    @staticmethod
    def of(finding: Finding) -> "Case":
        function = None if finding.oracle.takes_modules else parse_module(finding.ir).functions.get("f")
        return Case(finding, function, parse_input(finding.input, function) if function and finding.input else None)

    @property
    def flags(self) -> Flags:
        return tuple(shlex.split(self.finding.flags))

    @property
    def conventions(self) -> tuple[str, ...]:
        """For a miscompiled module, the calling conventions without which it is right."""
        is_compared = self.finding.oracle is Oracle.DIFFERENTIAL
        return conventions_of(TARGETS[self.finding.target], self.flags, self.finding.ir) if is_compared else ()

    @property
    def is_of_opt(self) -> bool:
        return TARGETS[self.finding.target].tool is Tool.OPT

    @property
    def effective_target(self) -> str:
        return TARGETS[self.finding.target].working_name(self.flags)
