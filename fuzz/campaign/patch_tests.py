"""The task that judges a patch's own tests as they are, and says what it could not judge."""

from collections.abc import Iterator
from typing import NamedTuple

from fuzz.campaign.trial import BatchResult, Trial
from fuzz.generate.cases import Case
from oracles.llvm.toolchain import Toolchain
from oracles.modules.source import layout_under, read_module
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.target import Tool
from reference.ir.edit import without_unchecked
from triage.group.repeats import Known


class PatchTest(NamedTuple):
    """The functions that a patch adds to one file, whatever their size, under one setup."""

    path: str
    text: str
    setup: Setup
    baseline: Toolchain | None
    known: tuple[Known, ...] = ()
    cpu_limit: float = 300

    def perform(self) -> BatchResult:
        trial = Trial({}, self.baseline)
        with trial.collecting():
            not_judged = list(self._judge(trial))
        result = trial.result(self.known)
        result.not_judged += not_judged
        return result

    def _judge(self, trial: Trial) -> Iterator[str]:
        """Gives a sentence for each function that got no verdict."""
        setup = self.setup
        command = setup.command if setup.tool is Tool.OPT else (setup.toolchain.opt,)
        module, _ = read_module(self.text, layout_under(command, self.text))
        reasons = dict(module.unsupported)
        cases = [Case("replay", without_unchecked(function)) for function in module.functions.values()]
        # Where a quick proof gives up, the inputs that ran still test the function.
        for options in (QUICK, CONCRETE):
            verdicts = trial.run([setup], cases, options).verdicts.get(setup.target.name, {}) if cases else {}
            undecided = {cases[number]: verdict for number, verdict in verdicts.items() if verdict.is_undecided}
            cases = list(undecided)
        reasons.update((case.function.name, verdict.detail) for case, verdict in undecided.items())
        for name, reason in reasons.items():
            yield f"@{name} of {self.path} was not judged on {setup.target.name}: {reason}"
