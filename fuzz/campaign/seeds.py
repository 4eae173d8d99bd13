"""What a run starts from: the functions and modules of its corpus and of its patch."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from fuzz.campaign.trial import BatchResult, Trial
from fuzz.generate.seeds import ModuleSeed, Seed, Use
from oracles.llvm.toolchain import Toolchain
from oracles.modules.examine import try_module
from oracles.modules.run_lines import RunLine
from oracles.setup import Setup
from oracles.targets.flags import values_of
from oracles.targets.opt import OPT


@dataclass(frozen=True)
class Seeds:
    functions: tuple[Seed, ...] = ()
    modules: tuple[ModuleSeed, ...] = ()
    # Those of the functions that a patch adds.
    from_patch: frozenset[Seed] = frozenset()
    # Those of the functions that are foldfuzz's own.
    built_in: frozenset[Seed] = frozenset()
    uses: Counter[Use] = field(default_factory=Counter)
    invalid_files: int = 0
    # Those of the modules that a patch adds, and a sentence for each part of its tests that cannot be tried.
    patch_tests: tuple[ModuleSeed, ...] = ()
    left_out: tuple[str, ...] = ()

    def counts(self, usable: int) -> dict[str, object]:
        """`usable` is how many of the functions every toolchain of the run accepts."""
        skipped = {use.value: count for use, count in self.uses.items() if use is not Use.SEED}
        skipped["skipped: a toolchain lacks its IR"] = len(self.functions) - usable
        skipped["skipped: a file that is not valid IR"] = self.invalid_files
        return {"used": usable, "skipped": {reason: count for reason, count in skipped.items() if count}}


def run_lines_of(seed: Seed) -> list[RunLine]:
    """We do not print a file's triple, and some passes decide by it, so it goes into the flags of `opt`."""
    lines = list(seed.run_lines)
    if not seed.triple:
        return lines
    aimed = []
    for line in lines or [RunLine(OPT.name, OPT.flags)]:
        lacks_triple = line.target == OPT.name and not values_of(line.flags, "mtriple")
        aimed.append(line._replace(flags=(*line.flags, f"-mtriple={seed.triple}")) if lacks_triple else line)
    return [line for line in aimed if line.judges_values]


class ModuleReplay(NamedTuple):
    """The task that tries a file of the corpus as it is written, for crashes, hangs and invalid output."""

    seed: ModuleSeed
    setups: tuple[Setup, ...]
    baseline: Toolchain | None
    cpu_limit: float = 120

    def perform(self) -> BatchResult:
        trial = Trial({}, self.baseline)
        for setup in self.setups:
            found = try_module(setup, self.seed.text).failures.values()
            trial.module_failures += (replace(failure, pattern="replay") for failure in found)
        return trial.result(())
