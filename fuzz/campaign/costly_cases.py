"""A loop or a long chain takes tens of times as long to judge as to compile, so many are compiled and few judged."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fuzz.campaign.catalogue.shrinking import compile_only
from fuzz.campaign.trial import Trial
from fuzz.generate.cases import Case
from oracles.refinement import optimized
from oracles.setup import CONCRETE, Options, Setup
from oracles.targets.target import Tool
from oracles.targets.vectorizers import LOOP_VECTORIZE
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.ir.retyping import at_vscale
from reference.ir.types import Type
from reference.refinement.memory.trips import plan_trips
from reference.refinement.refine import VSCALES

_LONG_CHAIN = 16
_JUDGED_A_TASK, _COMPILED_A_TASK = 24, 400
# A case that takes more steps than usual to judge gets the same time on average, and past the most it gets none.
_USUAL_STEPS, _MOST_STEPS = 1500, 20_000


def run_shared_out(trial: Trial, setups: Sequence[Setup], cases: Sequence[Case], options: Options) -> None:
    """Each case goes through all of the setups, which are for `opt`, and may be judged under one of them."""
    # Z3 would take most of the time, and then give up on most of these.
    options = options._replace(effort=CONCRETE.effort)
    functions = [case.function for case in cases]
    for turn, setup in enumerate(setups):
        wanted = set(compile_only(trial.watched(setup), functions))
        own = [each for each in functions[turn :: len(setups)] if each not in wanted]
        wanted.update(_affordable(setup, own, random.Random(" ".join(setup.flags))))
        numbers = [number for number, function in enumerate(functions) if function in wanted]
        earlier = len(trial.failures)
        trial.run([setup], [cases[number] for number in numbers], options)
        trial.failures[earlier:] = [replace(each, case=numbers[each.case]) for each in trial.failures[earlier:]]


def worth_judging(watched: Setup, functions: Sequence[Function], seed: str) -> list[Function]:
    """All cheap functions, and of the costly ones a few. `opt` also compiles further ones, in case it crashes."""
    costly, source = [each for each in functions if _is_costly(each)], random.Random(seed)
    left_out = set(costly)
    source.shuffle(costly)
    if watched.tool is Tool.OPT:
        left_out -= set(compile_only(watched, sorted(costly[:_COMPILED_A_TASK], key=lambda each: each.size)))
        left_out -= set(_affordable(watched.unwatched, costly[:_JUDGED_A_TASK], source))
    else:
        left_out -= set(costly[:_JUDGED_A_TASK])
    return [each for each in functions if each not in left_out]


def _is_costly(function: Function) -> bool:
    return (has_loop(function) or function.size > _LONG_CHAIN) and function.has_pointers


def _affordable(setup: Setup, functions: Sequence[Function], source: random.Random) -> Iterator[Function]:
    """The longer a function would take to judge, the less likely it is to be among these."""
    for function, output in zip(functions, optimized(setup, functions, CONCRETE), strict=True):
        if not isinstance(output, Function) or function.blocks == output.blocks:
            yield function
        elif not (setup.component.name == LOOP_VECTORIZE and _is_only_tidied(function, output)):
            steps = _steps_to_judge(function, output)
            if steps < _MOST_STEPS and source.random() * steps < _USUAL_STEPS:
                yield function


def _steps_to_judge(function: Function, output: Function) -> int:
    """About how many instructions of the source the evaluator has to run."""
    outputs = [at_vscale(output, each) for each in VSCALES] if output.scalable else [output]
    return function.size * sum(plan_trips(function, each, thorough=False).visits for each in outputs)


def _is_only_tidied(function: Function, output: Function) -> bool:
    """The loop vectorizer adds blocks and phis around each loop, even if it then leaves the loop alone."""
    return _work_of(output) == _work_of(function)


def _work_of(function: Function) -> list[tuple[str, Type]]:
    return sorted((each.op, each.type) for each in function.instructions() if each.op not in ("phi", "br"))
