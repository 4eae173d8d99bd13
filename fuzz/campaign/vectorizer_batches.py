"""Batches of loops or chains. They go through the vectorizers, which have little to do on other cases."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fuzz.generate.loops import CHAINS, KERNELS, LOOPS
from oracles.llvm.coverage.components import PIPELINE
from oracles.llvm.toolchain import Toolchain, refusal_of
from oracles.setup import Setup
from oracles.targets.flags import Flags
from oracles.targets.target import Tool
from oracles.targets.vectorizers import LOAD_STORE, LOOP_VECTORIZE, SLP, WHOLE_PIPELINE, draw_pipeline

# A batch of a timed run goes through this many pipelines of `opt`. If it has back ends too, it has one pipeline.
PIPELINES = {LOOPS: 8, CHAINS: 4}
_CASES_FOR_OPT, _CASES_FOR_BACK_ENDS = 96, 16
_BACK_END_SHARE = 0.1
_PASS_WEIGHTS = {
    LOOPS: {LOOP_VECTORIZE: 15, WHOLE_PIPELINE: 1},
    CHAINS: {SLP: 20, LOAD_STORE: 2, WHOLE_PIPELINE: 1},
}
# A toolchain may have been built without most targets, so a refused pipeline is drawn again.
_MOST_DRAWS = 40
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


def batch_size(*, judged_once: bool) -> int:
    return _CASES_FOR_OPT if judged_once else _CASES_FOR_BACK_ENDS


def draw_setups(
    pattern: str, plain: Setup, baseline: Toolchain | None, focused: Sequence[Setup], source: random.Random
) -> Iterator[Setup]:
    """Pipelines that the toolchains accept. If `focused` has setups that vectorize the pattern, only their passes."""

    def accepts(flags: Flags) -> bool:
        return not any(refusal_of(each.opt_command(flags)) for each in (plain.toolchain, baseline) if each)

    usual = _PASS_WEIGHTS[pattern]
    weights = {name: usual[name] for name in _passes_of(focused) if name in usual} or usual
    for name in source.choices(list(weights), list(weights.values()), k=_MOST_DRAWS):
        pipeline = draw_pipeline(source, name)
        if accepts(pipeline.base):
            yield replace(plain, flags=pipeline.flags(accepts))
