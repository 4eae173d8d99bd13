"""A loop or a long chain takes tens of times as long to judge as to compile, so many are compiled and few judged."""

import random
from collections.abc import Sequence
from dataclasses import replace

from fuzz.campaign.catalogue.shrinking import compile_only
from fuzz.campaign.trial import Trial
from fuzz.generate.cases import Case
from oracles.setup import CONCRETE, Options, Setup
from oracles.targets.target import Tool
from reference.ir.control_flow import has_loop
from reference.ir.function import Function

_LONG_CHAIN = 16
_JUDGED_A_TASK, _COMPILED_A_TASK = 24, 400


def run_shared_out(trial: Trial, setups: Sequence[Setup], cases: Sequence[Case], options: Options) -> None:
    """Each case goes through all of the setups, which are for `opt`, and is judged under one of them."""
    # Z3 would take most of the time, and then give up on most of these.
    options = options._replace(effort=CONCRETE.effort)
    for turn, setup in enumerate(setups):
        others = [case for number, case in enumerate(cases) if number % len(setups) != turn]
        broken = set(compile_only(trial.watched(setup), [case.function for case in others]))
        judged = [*cases[turn :: len(setups)], *(case for case in others if case.function in broken)]
        earlier = len(trial.failures)
        trial.run([setup], judged, options)
        trial.failures[earlier:] = [
            replace(each, case=cases.index(judged[each.case])) for each in trial.failures[earlier:]
        ]


def worth_judging(watched: Setup, functions: Sequence[Function], seed: str) -> list[Function]:
    """All cheap functions, and of the costly ones a few. `opt` also compiles further ones, in case it crashes."""
    costly = [each for each in functions if _is_costly(each)]
    if len(costly) <= _JUDGED_A_TASK:
        return list(functions)
    random.Random(seed).shuffle(costly)
    left_out = set(costly[_JUDGED_A_TASK:])
    if watched.tool is Tool.OPT:
        compiled = sorted(costly[_JUDGED_A_TASK:_COMPILED_A_TASK], key=lambda each: each.size)
        left_out -= set(compile_only(watched, compiled))
    return [each for each in functions if each not in left_out]


def _is_costly(function: Function) -> bool:
    return has_loop(function) or (function.size > _LONG_CHAIN and function.has_pointers)
