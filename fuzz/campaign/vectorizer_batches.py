"""Batches of loops or chains. They go through the vectorizers, which have little to do on other cases."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace

from fuzz.generate.loops import CHAINS, KERNELS, LOOPS
from oracles.llvm.coverage.components import PIPELINE
from oracles.llvm.toolchain import Toolchain, refusal_of
from oracles.setup import Setup
from oracles.targets.flags import Flags
from oracles.targets.target import Tool
from oracles.targets.vectorizers import LOAD_STORE, LOOP_VECTORIZE, SLP, WHOLE_PIPELINE, draw_pipeline

# Such a case takes many times as long to judge as another, so a batch of a timed run has fewer.
KERNELS_A_BATCH = 50
# This share of the batches also goes to the back ends, with what the vectorizers made of them.
_BACK_END_SHARE = 0.1
# A batch goes through one pipeline for each of these rows, with the probability that the row gives.
_PIPELINES = {
    LOOPS: ((LOOP_VECTORIZE, 1.0), (LOOP_VECTORIZE, 1.0), (LOOP_VECTORIZE, 1.0), (WHOLE_PIPELINE, 0.2)),
    CHAINS: ((SLP, 1.0), (SLP, 1.0), (SLP, 1.0), (LOAD_STORE, 0.3), (WHOLE_PIPELINE, 0.15)),
}
_PATTERN_OF_PASS = {LOOP_VECTORIZE: LOOPS, SLP: CHAINS, LOAD_STORE: CHAINS}


def patterns_for(setup: Setup) -> list[str]:
    """The patterns that are made for the passes which the setup names."""
    return list(dict.fromkeys(_PATTERN_OF_PASS[name] for name in _passes_of([setup]) if name in _PATTERN_OF_PASS))


def _passes_of(setups: Sequence[Setup]) -> list[str]:
    return [name for setup in setups if setup.tool is Tool.OPT for name in setup.component.name.split(",")]


def shares_under(usual: Mapping[str, int], setups: Sequence[Setup], *, is_aimed: bool) -> dict[str, int]:
    """The shares of a run that names no pattern. Its flags or its focus may aim at a vectorizer, or away from them."""
    others = {pattern: share for pattern, share in usual.items() if pattern not in KERNELS}
    passes = _passes_of(setups)
    if not setups or PIPELINE in passes or (passes and not is_aimed):
        return dict(usual)
    wanted = (pattern for setup in setups for pattern in patterns_for(setup))
    return others | dict.fromkeys(wanted, 3 * sum(others.values()))


def draw_pattern(shares: Mapping[str, int], source: random.Random) -> str:
    """The one pattern of a batch for the vectorizers, or nothing for any other batch."""
    (pattern,) = source.choices(list(shares), list(shares.values()))
    return pattern if pattern in KERNELS else ""


def goes_to_back_ends(source: random.Random) -> bool:
    return source.random() < _BACK_END_SHARE


def draw_setups(
    pattern: str, plain: Setup, baseline: Toolchain | None, focused: Sequence[Setup], source: random.Random
) -> list[Setup]:
    """The pipelines of one batch, as far as the toolchains accept them. With `focused`, only those setups' passes."""

    def accepts(flags: Flags) -> bool:
        return not any(refusal_of(each.opt_command(flags)) for each in (plain.toolchain, baseline) if each)

    wanted = _passes_of(focused)
    drawn = [name for name, share in _PIPELINES[pattern] if source.random() < share]
    if not set(wanted).isdisjoint(_PATTERN_OF_PASS):
        drawn = [name for name, _ in _PIPELINES[pattern] if name in wanted]
    pipelines = [draw_pipeline(source, name) for name in drawn]
    return [replace(plain, flags=each.flags(accepts)) for each in pipelines if accepts(each.base)]
