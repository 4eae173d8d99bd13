"""The tasks that try a user's file as it is, whatever its size."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from fuzz.campaign.trial import Context, Trial, Tried
from fuzz.generate.mutators.variants import Case
from oracles.failure import Lineage
from oracles.llvm import process
from oracles.modules.examine import try_module
from oracles.modules.outline import Outline
from oracles.modules.source import layout_under, read_module
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.target import Tool
from reference.ir.edit import without_unchecked

REPLAY = "replay"


class ModuleReplay(NamedTuple):
    """It looks for crashes, hangs and invalid output, which may need what a seed leaves out, such as metadata."""

    path: str
    text: str
    setups: tuple[Setup, ...]
    context: Context = Context()
    cpu_limit: float = 120

    def perform(self) -> Tried:
        trial, text = Trial(REPLAY, self.context), Outline(self.text).without_assembly()
        for setup in self.setups:
            found = try_module(setup, text).failures.values()
            trial.failures += (replace(each, pattern=REPLAY, lineage=Lineage(REPLAY, self.path)) for each in found)
        return trial.result()


class PatchTest(NamedTuple):
    """It judges the functions that a patch adds to one file, and says which got no verdict."""

    path: str
    text: str
    setup: Setup
    context: Context = Context()
    cpu_limit: float = 300

    def perform(self) -> Tried:
        trial = Trial(REPLAY, self.context)
        with trial.collecting():
            not_judged = list(self._judge(trial))
        return replace(trial.result(), not_judged=not_judged)

    def _judge(self, trial: Trial) -> Iterator[str]:
        setup = self.setup
        command = setup.command if setup.tool is Tool.OPT else (setup.toolchain.opt,)
        module, _ = read_module(self.text, layout_under(command, self.text))
        reasons = dict(module.unsupported)
        cases = [
            Case(REPLAY, without_unchecked(each), f"{self.path}:@{name}") for name, each in module.functions.items()
        ]
        if self.context.compares_builds:
            cases = trial.differing(setup, cases, QUICK)
            reasons = reasons if reasons and self._differs(reasons) else {}
        # Where a quick proof gives up, the inputs that ran still test the function.
        for options in (QUICK, CONCRETE):
            verdicts = trial.run([setup], cases, options).verdicts.get(setup.target.name, {}) if cases else {}
            undecided = {cases[number]: verdict for number, verdict in verdicts.items() if verdict.is_undecided}
            cases = list(undecided)
        reasons.update((case.function.name, verdict.detail) for case, verdict in undecided.items())
        for name, reason in reasons.items():
            yield f"@{name} of {self.path} was not judged on {setup.target.name}: {reason}"

    def _differs(self, names: Collection[str]) -> bool:
        """Whether the baseline compiles these functions otherwise. If it does not, they need no verdict."""
        text, older = Outline(self.text).only(names).encode(), self.context.baseline
        assert older
        new, old = (process.run(each.text_command, text) for each in (self.setup, replace(self.setup, toolchain=older)))
        return not (new.ok and old.ok) or new.output != old.output
