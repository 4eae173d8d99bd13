"""Every oracle by name."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from oracles import execution, refinement
from oracles.llvm.setup import REFERENCE, Options, Setup
from oracles.llvm.toolchain import Toolchain
from oracles.missed import folds, regression, variants
from oracles.targets.table import TARGETS, Flags
from oracles.verdict import Verdict
from reference.ir.function import Function

Oracle = Callable[[Setup, Sequence[Function], Options], Iterator[Verdict]]

CORRECTNESS: dict[str, Oracle] = {"refinement": refinement.examine, "execution": execution.examine}
ORACLES: dict[str, Oracle] = {
    **CORRECTNESS,
    "reference": folds.examine_missed,
    "harmful": folds.examine_harmful,
    "regression": regression.examine,
    **dict.fromkeys(variants.VARIANTS, variants.examine),
}


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    """A verdict for each function, in order. Those that are not read may never be worked out."""
    return ORACLES[setup.oracle](setup, functions, options)


def examine_one(setup: Setup, function: Function, options: Options) -> Verdict:
    return next(examine(setup, [function], options))


def correctness_setup(toolchain: Toolchain, target: str, flags: Flags | None = None) -> Setup:
    if target == REFERENCE:
        return Setup(toolchain, target, (), "refinement")
    oracle = "refinement" if target == "opt" else "execution"
    return Setup(toolchain, target, TARGETS[target].flags if flags is None else flags, oracle)


def cost_setups(toolchain: Toolchain, target: str, flags: Flags | None, older: Toolchain | None) -> list[Setup]:
    """The missed-fold oracles that make sense for a target and its flags."""
    profile = TARGETS[target]
    chosen = (*profile.flags, *profile.cost_features) if flags is None else flags
    # Only InstCombine is meant to make the folds, and neither -O0 nor GlobalISel aims at them.
    combines = any("instcombine" in f.replace("aggressive-instcombine", "") or "default<O" in f for f in chosen)
    if profile.fallback or "-O0" in chosen or (target == "opt" and not combines):
        return []
    names = ["reference", *(variants.VARIANTS if target == "opt" else ["harmful"])]
    setups = [Setup(toolchain, target, chosen, name) for name in names]
    return [*setups, replace(setups[0], oracle="regression", older=older)] if older else setups
