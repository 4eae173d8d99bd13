"""What a campaign is asked to do, and from that what each batch does."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, takewhile

from fuzz.campaign.target_mix import TargetMix, draw_target_mix
from fuzz.generate.cases import SWEEP_END, Recipe
from oracles.errors import ToolError
from oracles.harness.program import obstacle
from oracles.llvm.batch import refusal_of
from oracles.llvm.setup import Setup
from oracles.llvm.toolchain import Toolchain
from oracles.missed.variants import VARIANTS
from oracles.registry import correctness_setup, cost_setups
from oracles.targets.table import LEVELS, TARGETS, VERIFY_MACHINE_CODE, Flags
from reference.ir.function import Function
from reference.syntax.dialect import Dialect, features_of
from triage.finding import version_key

# Four processes start for each back end, and this many cases make that a twentieth of the time.
BATCH_CASES = 200
_SEEDS_A_BATCH = 24
# With no --pattern. Code around the folds is where most faults are, so it gets most of the time.
DEFAULT_SHARES = {
    "funnel-shift": 2,
    "splat-compare": 2,
    "extract-bitcast-splat": 1,
    "sink-splat-shift": 1,
    "sink-bitselect": 1,
    "random": 25,
    "mutate": 8,
}
_VERIFIED_SHARE = 0.2
# A function that a pass leaves alone needs no proof, so the vectorizers are cheap and a whole pipeline is not.
_PASS_SHARES = {"vector-combine": 0.8, "slp-vectorizer": 0.5, "default<O2>": 0.1}
# These oracles run `opt` several more times for a case, so they take turns.
_TAKING_TURNS = (*VARIANTS, "regression", "", "", "")


@dataclass(frozen=True)
class Plan:
    """With neither `seconds` nor `cases` it runs until it is stopped."""

    toolchains: tuple[Toolchain, ...]
    targets: tuple[str, ...]
    patterns: tuple[str, ...]
    corpus: tuple[Function, ...]
    seed: int
    seconds: float | None = None
    cases: int | None = None
    feedback: bool = False
    inject: str = ""
    baseline: Toolchain | None = None

    @cached_property
    def dialect(self) -> Dialect:
        """What every toolchain accepts."""
        first, *others = (each.dialect for each in (*self.toolchains, self.baseline) if each)
        return first.intersection(*others)

    @cached_property
    def shares(self) -> dict[str, int]:
        return dict.fromkeys(self.patterns, 1) or DEFAULT_SHARES

    @cached_property
    def _seeds(self) -> list[Function]:
        return [function for function in self.corpus if features_of(function) <= self.dialect]

    def recipe(self, number: int) -> Recipe | None:
        """The cases of a batch without feedback, or nothing past the last."""
        first = number * BATCH_CASES
        size = BATCH_CASES if self.cases is None else min(BATCH_CASES, self.cases - first)
        seeds = random.Random(f"{self.seed} seeds {number}").sample(self._seeds, min(len(self._seeds), _SEEDS_A_BATCH))
        mix = self._target_mix(number)
        patterns = tuple(each for each, share in self.shares.items() if each not in mix.idle for _ in range(share))
        return Recipe(self.seed, first, size, self.dialect, patterns, tuple(seeds), mix.palette) if size > 0 else None

    def _target_mix(self, number: int) -> TargetMix:
        """With --cases, and in the opening sweep, each case goes to every target."""
        if self.cases is not None or number * BATCH_CASES < SWEEP_END:
            return TargetMix(self.targets)
        usable = tuple(target for target in self.targets if any(target in each for each in self._usable.values()))
        return draw_target_mix(usable, frozenset(self.shares), random.Random(f"{self.seed} focus {number}"))

    def recipes(self) -> Iterator[Recipe]:
        return filter(None, takewhile(bool, map(self.recipe, count())))

    @cached_property
    def _usable(self) -> dict[Toolchain, list[str]]:
        usable = {
            toolchain: [target for target in self.targets if not _refusal(correctness_setup(toolchain, target))]
            for toolchain in self.toolchains
        }
        for toolchain, targets in usable.items():
            if not targets:
                raise ToolError(_refusal(correctness_setup(toolchain, self.targets[0])))
        return usable

    def plain_setups(self, toolchain: Toolchain) -> list[Setup]:
        return [correctness_setup(toolchain, target) for target in self._usable[toolchain]]

    def warnings(self) -> Iterator[str]:
        for toolchain in self.toolchains:
            for setup in (correctness_setup(toolchain, target) for target in self.targets):
                if setup.target not in self._usable[toolchain]:
                    yield f"{setup.target} is left out on LLVM {toolchain.version}: {_refusal(setup)}"
                elif reason := obstacle(setup):
                    yield f"{setup.target} is compiled but not run on LLVM {toolchain.version}: {reason}"

    def setups(self, number: int) -> tuple[tuple[Setup, ...], ...]:
        """For each toolchain, what a batch asks of it. All toolchains get the same flags."""
        ordered = sorted(self.toolchains, key=lambda each: version_key(each.version))
        turn = _TAKING_TURNS[number % len(_TAKING_TURNS)]
        groups, targets = [], self._target_mix(number).targets
        for older, toolchain in zip([None, *ordered], ordered, strict=False):
            group: list[Setup] = []
            for plain in self.plain_setups(toolchain):
                if plain.target not in targets:
                    continue
                varied = (replace(plain, flags=flags) for flags in self._flags(plain.target, number))
                working = [each for each in varied if not _refusal(each) and obstacle(each) == obstacle(plain)]
                group += [plain] * (plain.target == "opt" or not working) + working
                costs = cost_setups(toolchain, plain.target, None, older)
                group += [
                    each
                    for each in costs
                    if (each.oracle == turn or each.oracle not in _TAKING_TURNS) and not _refusal(each)
                ]
            groups.append(tuple(replace(setup, inject=self.inject) for setup in dict.fromkeys(group)))
        return tuple(group for group in groups if group)

    def _flags(self, target: str, number: int) -> list[Flags]:
        source, profile = random.Random(f"{self.seed} flags {target} {number}"), TARGETS[target]
        if target == "opt":
            return _pipelines(source, profile.variations)
        level, variation = source.choice(LEVELS), source.choice(profile.variations)
        verified = [VERIFY_MACHINE_CODE] * (source.random() < _VERIFIED_SHARE)
        return [(*(level if flag == "-O2" else flag for flag in profile.flags), *variation, *verified)]


def _pipelines(source: random.Random, variations: tuple[Flags, ...]) -> list[Flags]:
    """Each pass with one of its triples, in its share of the batches."""
    passes = dict.fromkeys(flags[0] for flags in variations)
    drawn = [each for each in passes if source.random() < _PASS_SHARES.get(each.partition("=")[2], 0.25)]
    return [source.choice([flags for flags in variations if flags[0] == each]) for each in drawn]


def _refusal(setup: Setup) -> str:
    return refusal_of(tuple(setup.command))
