"""What a campaign is asked to do, and from that what each batch does."""

import random
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, islice
from typing import NamedTuple

from fuzz.campaign import intrinsic_batches, vectorizer_batches
from fuzz.campaign.focus.functions import Focus
from fuzz.campaign.focus.setups import setups_that_run
from fuzz.campaign.patch_tests import PatchTest
from fuzz.campaign.seeds import ModuleReplay, Seeds, run_lines_of
from fuzz.campaign.target_mix import TargetMix, draw_target_mix
from fuzz.generate.cases import SWEEP_END, Recipe
from fuzz.generate.loops import KERNELS
from fuzz.generate.seeds import Seed
from fuzz.generate.target_intrinsics import PATTERN as TARGET_INTRINSICS
from oracles.errors import ToolError
from oracles.llvm.coverage.components import PIPELINE
from oracles.llvm.toolchain import Toolchain
from oracles.missed.variants import VARIANTS
from oracles.modules.outline import Outline
from oracles.modules.run_lines import RunLine
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, cost_setups, with_triple
from oracles.setup import Setup
from oracles.targets.flags import DEFAULT_LEVEL, VERIFY_MACHINE_CODE, Flags
from oracles.targets.opt import OPT
from oracles.targets.target import BackEnd, Target, Tool
from reference.ir.function import Function
from reference.syntax.dialect import Dialect, features_of
from triage.finding import version_key

# Four processes start for each back end, and this many cases make that a twentieth of the time.
BATCH_CASES = 200
_SEEDS_A_BATCH = 24
# These hold without --pattern. Most faults are in the code around the folds, so that gets most of the time.
DEFAULT_SHARES = {
    "funnel-shift": 2,
    "splat-compare": 2,
    "extract-bitcast-splat": 1,
    "sink-splat-shift": 1,
    "sink-bitselect": 1,
    "random": 25,
    "float": 7,
    "intrinsic": 1,
    "mutate": 8,
    # These two come from scouts, unless they are asked for.
    "memory": 0,
    "branches": 0,
    # These two get whole batches.
    "loops": 1,
    "chains": 2,
    # So does this one, at a share that `intrinsic_batches` sets.
    TARGET_INTRINSICS: 0,
}
# A back end draws one of these levels for each batch, and runs the machine verifier in this share of them.
_LEVELS = (DEFAULT_LEVEL, DEFAULT_LEVEL, DEFAULT_LEVEL, "-O3", "-O1", "-O0")
_VERIFIED_SHARE = 0.2
# A function that a pass leaves alone needs no proof, so the vectorizers are cheap and a whole pipeline is not.
_PASS_SHARES = {"instcombine": 0.1, "vector-combine": 0.8, "slp-vectorizer": 0.5, "default<O2>": 0.1}
_OTHER_PASS_SHARE = 0.25
# These oracles run `opt` several more times for a case, so they take turns, and some batches have none of them.
_TAKING_TURNS = (*VARIANTS, Oracle.REGRESSION, None, None, None)


class Replay(NamedTuple):
    setup: Setup
    functions: list[Function]
    # These get every hazard, whatever they reach.
    pinned: bool


@dataclass(frozen=True)
class Plan:
    """With neither `seconds` nor `cases` it runs until it is stopped."""

    toolchains: tuple[Toolchain, ...]
    targets: tuple[str, ...]
    patterns: tuple[str, ...]
    seed: int
    seconds: float | None = None
    cases: int | None = None
    feedback: bool = False
    inject: str = ""
    baseline: Toolchain | None = None
    # These replace the flags of the one target.
    flags: Flags | None = None
    sweep: bool = True
    focus: Focus = field(default_factory=Focus)
    seeds: Seeds = field(default_factory=Seeds)

    @property
    def tries_cases(self) -> bool:
        """A run of no cases, or of no time, only reduces what is pending."""
        return 0 not in (self.cases, self.seconds)

    @property
    def explores(self) -> bool:
        """Whether the catalogue gets time of its own. Otherwise it only grows from the generated cases."""
        is_open_ended = self.cases is None and not self.patterns
        return self.feedback and (is_open_ended or bool(self.focus))

    @cached_property
    def dialect(self) -> Dialect:
        """What every toolchain accepts."""
        first, *others = (each.dialect for each in (*self.toolchains, self.baseline) if each)
        return first.intersection(*others)

    @cached_property
    def shares(self) -> dict[str, int]:
        if self.patterns:
            return dict.fromkeys(self.patterns, 1)
        is_aimed = self.flags is not None or bool(self.focus)
        return vectorizer_batches.shares_under(
            DEFAULT_SHARES, self.main_setups() if self.targets else (), is_aimed=is_aimed
        )

    @cached_property
    def usable_seeds(self) -> list[Seed]:
        return [seed for seed in self.seeds.functions if features_of(seed.function) <= self.dialect]

    @cached_property
    def _seeds_by_run_line(self) -> dict[RunLine, list[Function]]:
        by_run_line: dict[RunLine, list[Function]] = {}
        for seed in self.usable_seeds if self.flags is None else ():
            for run_line in run_lines_of(seed):
                by_run_line.setdefault(run_line, []).append(seed.function)
        return by_run_line

    def _run_line(self, number: int) -> RunLine | None:
        """Every other batch takes its seeds from the files with one RUN line, and runs that line's flags too."""
        if not self._seeds_by_run_line or number % 2 or "mutate" not in self.shares:
            return None
        run_lines = list(self._seeds_by_run_line)
        sizes = [len(self._seeds_by_run_line[each]) for each in run_lines]
        return random.Random(f"{self.seed} run line {number}").choices(run_lines, sizes)[0]

    def _kernel_pattern(self, number: int) -> str:
        """The pattern of a batch that is for the vectorizers, and nothing for any other."""
        if self.sweeps_in(number) or self._run_line(number) or self._machine(number):
            return ""
        return vectorizer_batches.draw_pattern(self.shares, random.Random(f"{self.seed} kernels {number}"))

    def _is_judged_once(self, number: int) -> bool:
        """Whether a batch for the vectorizers has many pipelines, which share out the judging."""
        return self.cases is None and self.flags is None and self._target_mix(number).targets == (OPT.name,)

    def recipe(self, number: int) -> Recipe | None:
        """The cases of a batch without feedback, or nothing past the last."""
        first = number * BATCH_CASES
        size = BATCH_CASES if self.cases is None else min(BATCH_CASES, self.cases - first)
        if size <= 0:
            return None
        if machine := self._machine(number):
            return Recipe(self.seed, first, size, self.dialect, (TARGET_INTRINSICS,), extension=machine.extensions[-1])
        if pattern := self._kernel_pattern(number):
            once = self._is_judged_once(number)
            size = size if self.cases is not None else vectorizer_batches.batch_size(judged_once=once)
            return Recipe(self.seed, first, size, self.dialect, (pattern,), sweep=False, judged_once=once)
        run_line = self._run_line(number)
        pool = self._seeds_by_run_line[run_line] if run_line else [seed.function for seed in self.usable_seeds]
        seeds = random.Random(f"{self.seed} seeds {number}").sample(pool, min(len(pool), _SEEDS_A_BATCH))
        mix = self._target_mix(number)
        shares = self._mixed_shares
        patterns = tuple(each for each, share in shares.items() if each not in mix.idle for _ in range(share))
        if self.targets:
            patterns = tuple(each for each in patterns if each != TARGET_INTRINSICS) or patterns
        return Recipe(self.seed, first, size, self.dialect, patterns, tuple(seeds), mix.palette, sweep=self.sweep)

    @cached_property
    def _mixed_shares(self) -> dict[str, int]:
        """Those of the patterns that share their batches."""
        return {pattern: share for pattern, share in self.shares.items() if pattern not in KERNELS}

    def _machine(self, number: int) -> BackEnd | None:
        """The back end whose own intrinsics the batch is about, if any."""
        source = random.Random(f"{self.seed} machine {number}")
        keeps_opt_flags = self.flags is not None and OPT.name in self.targets
        unasked = self.cases is None and not (self.sweeps_in(number) or keeps_opt_flags)
        return intrinsic_batches.draw_machine(source, self.targets, self.patterns, self.dialect, unasked=unasked)

    def sweeps_in(self, number: int) -> bool:
        is_for_vectorizers = 2 * sum(self._mixed_shares.values()) < sum(self.shares.values())
        return self.sweep and number * BATCH_CASES < SWEEP_END and not is_for_vectorizers

    def _target_mix(self, number: int) -> TargetMix:
        """With --cases, and in the opening sweep, each case goes to every target."""
        if self.cases is not None or self.sweeps_in(number):
            return TargetMix(self.targets)
        wanted = {setup.target.name for setup in self.main_setups()}
        usable = tuple(target for target in self.targets if target in wanted)
        source = random.Random(f"{self.seed} focus {number}")
        if self._kernel_pattern(number):
            for_all = OPT.name not in usable or vectorizer_batches.goes_to_back_ends(source)
            return TargetMix(usable if for_all else (OPT.name,))
        return draw_target_mix(usable, frozenset(self._mixed_shares), source)

    def recipes(self) -> Iterator[Recipe]:
        for number in count():
            recipe = self.recipe(number)
            if recipe is None:
                return
            yield recipe

    @cached_property
    def _usable(self) -> dict[Toolchain, list[str]]:
        """For each toolchain, the targets that it was built with."""
        usable = {}
        for toolchain in self.toolchains:
            refusals = {target: correctness_setup(toolchain, target, self.flags).refusal() for target in self.targets}
            usable[toolchain] = [target for target, refusal in refusals.items() if not refusal]
            if not usable[toolchain]:
                raise ToolError(refusals[self.targets[0]])
        return usable

    def plain_setups(self, toolchain: Toolchain) -> list[Setup]:
        return [correctness_setup(toolchain, target) for target in self._usable[toolchain]]

    def main_setups(self) -> list[Setup]:
        """For each toolchain and target, the setup with the usual flags, or those that run the focus."""
        return [setup for toolchain in self.toolchains for setup in self._main_setups[toolchain]]

    @cached_property
    def _main_setups(self) -> dict[Toolchain, list[Setup]]:
        main = {}
        for toolchain, targets in self._usable.items():
            main[toolchain] = [correctness_setup(toolchain, target, self.flags) for target in targets]
            if self.focus and self.flags is None:
                main[toolchain] = setups_that_run(self.focus, main[toolchain])
        return main

    def watches(self, setup: Setup) -> bool:
        """A whole pipeline costs many runs to credit a block, so it is watched only where the user asked for it."""
        is_asked_for = self.flags is not None or bool(self.focus)
        return setup.oracle.judges_correctness and (is_asked_for or setup.component.name != PIPELINE)

    def replays(self) -> Iterator[Replay]:
        """A user's seeds are always tried as they are. The built-in ones are tried only to start the catalogue."""
        by_setup: dict[tuple[Setup, bool], list[Function]] = {}
        for seed in self.usable_seeds if self.tries_cases else ():
            if self.explores or seed not in self.seeds.built_in:
                for setup in self._setups_for_seed(run_lines_of(seed)):
                    by_setup.setdefault((setup, seed in self.seeds.from_patch), []).append(seed.function)
        yield from (Replay(setup, functions, pinned) for (setup, pinned), functions in by_setup.items())

    def module_replays(self) -> Iterator[ModuleReplay]:
        for seed in self.seeds.modules if self.tries_cases else ():
            yield ModuleReplay(seed, tuple(self._setups_for_seed(seed.run_lines)), self.baseline)

    def patch_tests(self) -> Iterator[PatchTest]:
        """Each of a patch's tests under its RUN lines, or under the usual flags if it shows none."""
        for seed in self.seeds.patch_tests if self.tries_cases else ():
            lines = [line for line in seed.run_lines if line.judges_values]
            triple = Outline(seed.text).triple
            for toolchain in self.toolchains:
                setups = self._run_line_setups(toolchain, lines) or self._main_setups[toolchain]
                for setup in dict.fromkeys(with_triple(each, triple) for each in setups):
                    yield PatchTest(seed.path, seed.text, setup, self.baseline)

    def left_out(self) -> Iterator[str]:
        """A sentence for each thing that was asked for and that this run will not judge."""
        yield from self.seeds.left_out
        for toolchain in self.toolchains:
            for target in (each for each in self.targets if each not in self._usable[toolchain]):
                yield f"{target} is left out on LLVM {toolchain.version}"
            for seed in self.seeds.patch_tests:
                for line in seed.run_lines:
                    if not line.portable and not (line.judges_values and self._run_line_setups(toolchain, [line])):
                        yield f"{seed.path} is not judged on {line.target} under {shlex.join(line.flags)}"

    def _setups_for_seed(self, run_lines: Sequence[RunLine]) -> list[Setup]:
        own = [setup for toolchain in self.toolchains for setup in self._run_line_setups(toolchain, run_lines)]
        return list(dict.fromkeys([*own, *self.main_setups()]))

    def _run_line_setups(self, toolchain: Toolchain, run_lines: Sequence[RunLine]) -> list[Setup]:
        wanted = [each for each in run_lines if self.flags is None and each.target in self._usable[toolchain]]
        setups = [correctness_setup(toolchain, each.target, each.flags) for each in wanted]
        return [setup for setup in setups if not setup.refusal()]

    def warnings(self) -> Iterator[str]:
        for toolchain in self.toolchains:
            for target in self.targets:
                setup = correctness_setup(toolchain, target, self.flags)
                if target not in self._usable[toolchain]:
                    yield f"{target} is left out on LLVM {toolchain.version}: {setup.refusal()}"
                elif obstacle := setup.obstacle():
                    yield f"{target} is compiled but not run on LLVM {toolchain.version}: {obstacle}"

    def setups(self, number: int) -> tuple[tuple[Setup, ...], ...]:
        """For each toolchain, what a batch asks of it. All toolchains get the same flags."""
        ordered = sorted(self.toolchains, key=lambda each: version_key(each.version))
        machine = self._machine(number)
        targets = self.targets if machine else self._target_mix(number).targets
        run_line = None if machine else self._run_line(number)
        groups = []
        for older, toolchain in zip([None, *ordered], ordered, strict=False):
            group = self._run_line_setups(toolchain, [run_line] if run_line else [])
            for plain in self._main_setups[toolchain]:
                if plain.target.name in targets:
                    group += self._varied_setups(plain, number) + self._cost_setups(plain, older, number)
            if machine:
                source = random.Random(f"{self.seed} pipelines {number}")
                group = intrinsic_batches.setups_for(machine, group, source, vary_opt=self.flags is None)
            if group:
                groups.append(tuple(replace(setup, inject=self.inject) for setup in dict.fromkeys(group)))
        return tuple(groups)

    def _varied_setups(self, plain: Setup, number: int) -> list[Setup]:
        """`opt` always runs InstCombine too. A back end falls back on its own flags if the drawn ones do not work."""
        if self.flags is not None:
            return [plain]
        source = random.Random(f"{self.seed} flags {plain.target.name} {number}")
        if plain.tool is Tool.OPT and (pattern := self._kernel_pattern(number)):
            focused = self._main_setups[plain.toolchain] if self.focus else ()
            drawn = vectorizer_batches.draw_setups(pattern, plain, self.baseline, focused, source)
            return list(
                islice(drawn, vectorizer_batches.PIPELINES[pattern] if self._is_judged_once(number) else 1)
            ) or [plain]
        if self.focus and plain.tool is Tool.OPT:
            return [plain]
        draw = _draw_pipelines if plain.tool is Tool.OPT else _draw_back_end_flags
        varied = [replace(plain, flags=flags) for flags in draw(source, plain.target)]
        working = [each for each in varied if not each.refusal() and each.obstacle() == plain.obstacle()]
        if plain.tool is Tool.OPT:
            return [plain, *working]
        return working or [plain]

    def _cost_setups(self, plain: Setup, older: Toolchain | None, number: int) -> list[Setup]:
        """A missed fold is code that did not run, so a focus has nothing to say about it. Nor has a kernel."""
        turn = _TAKING_TURNS[number % len(_TAKING_TURNS)]
        is_wanted = not (self.focus or self._kernel_pattern(number))
        setups = cost_setups(plain.toolchain, plain.target.name, self.flags, older) if is_wanted else []
        due = [setup for setup in setups if setup.oracle is turn or setup.oracle not in _TAKING_TURNS]
        return [setup for setup in due if not setup.refusal()]


def _draw_back_end_flags(source: random.Random, target: Target) -> list[Flags]:
    level, variation = source.choice(_LEVELS), source.choice(target.variations)
    flags = [level if flag == DEFAULT_LEVEL else flag for flag in target.flags]
    flags += variation
    if source.random() < _VERIFIED_SHARE:
        flags.append(VERIFY_MACHINE_CODE)
    return [tuple(flags)]


def _draw_pipelines(source: random.Random, target: Target) -> list[Flags]:
    """Each pass runs in its share of the batches, with one of its triples."""
    by_pass: dict[str, list[Flags]] = {}
    for flags in target.variations:
        by_pass.setdefault(flags[0].removeprefix("-passes="), []).append(flags)
    drawn = [name for name in by_pass if source.random() < _PASS_SHARES.get(name, _OTHER_PASS_SHARE)]
    return [source.choice(by_pass[name]) for name in drawn]
