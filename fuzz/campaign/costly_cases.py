"""A loop or a long chain takes tens of times as long to judge as to compile, so many are compiled and few judged."""

import random
from collections.abc import Sequence

from oracles.compiler.listings import listings
from oracles.llvm.coverage.watch import Watch
from oracles.refinement import optimized
from oracles.setup import CONCRETE, QUICK, Setup
from oracles.targets.target import Tool
from oracles.targets.vectorizers import LOOP_VECTORIZE
from oracles.verdict import Verdict
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.ir.retyping import at_vscale
from reference.ir.types import Type
from reference.ir.vscale import VSCALES
from reference.refinement.memory.trips import plan_trips

# These keep a job to a second or two. Not measured for yield.
_LONG_CHAIN, _JUDGED_A_SETUP = 16, 16
# A case that takes more steps than usual to judge gets the same time on average, and past the most it gets none.
_USUAL_STEPS, _MOST_STEPS = 1500, 20_000


def is_costly(function: Function) -> bool:
    return (len(function.blocks) > 1 and has_loop(function)) or (function.size > _LONG_CHAIN and function.has_pointers)


def worth_judging(setup: Setup, functions: Sequence[Function], watch: Watch | None, seed: str) -> list[int]:
    """The places of all cheap functions, of those that break the tool, and of a few others."""
    draws = random.Random(f"{seed} {setup.flags}")
    costly = [place for place, function in enumerate(functions) if is_costly(function)]
    drawn = draws.sample(costly, min(len(costly), _JUDGED_A_SETUP))
    if setup.tool is Tool.OPT:
        outputs = optimized(setup, [functions[place] for place in drawn], CONCRETE)
        pairs = zip(drawn, outputs, strict=True)
        drawn = [place for place, output in pairs if _is_affordable(setup, functions[place], output, draws)]
    compiled = listings(setup, functions, QUICK._replace(watch=watch, spares_lookalikes=True))
    breaking = (place for place, listing in enumerate(compiled) if isinstance(listing, Verdict) and listing.is_fault)
    left_out = set(costly).difference(drawn, breaking)
    return [place for place in range(len(functions)) if place not in left_out]


def _is_affordable(setup: Setup, function: Function, output: object, draws: random.Random) -> bool:
    """The longer a function would take to judge, the less likely this is."""
    if not isinstance(output, Function) or function.blocks == output.blocks:
        return True
    if setup.component.name == LOOP_VECTORIZE and _is_only_tidied(function, output):
        return False
    steps = _steps_to_judge(function, output)
    return steps < _MOST_STEPS and draws.random() * steps < _USUAL_STEPS


def _steps_to_judge(function: Function, output: Function) -> int:
    """About how many instructions of the source the evaluator has to run."""
    outputs = [at_vscale(output, each) for each in VSCALES] if output.scalable else [output]
    return function.size * sum(plan_trips(function, each, thorough=False).visits for each in outputs)


def _is_only_tidied(function: Function, output: Function) -> bool:
    """The loop vectorizer adds blocks and phis around each loop, even if it then leaves the loop alone."""
    return _work_of(output) == _work_of(function)


def _work_of(function: Function) -> list[tuple[str, Type]]:
    return sorted((each.op, each.type) for each in function.instructions() if each.op not in ("phi", "br"))
