"""Run cases on mutants of the patched build, each of which skips one check. A mutant's fault is never a finding."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from oracles.compiler.listings import Listing, listings
from oracles.cpu_time import cpu_seconds
from oracles.failure import Failure
from oracles.llvm import process
from oracles.llvm.coverage.checks import Mutant
from oracles.llvm.coverage.image import Addresses
from oracles.llvm.coverage.tracer import run_edited
from oracles.llvm.coverage.watch import Editing
from oracles.registry import examine, examine_one
from oracles.setup import CONCRETE, QUICK, Options, Setup
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.edit import tidy_names
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from triage.reduce import steps
from triage.reduce.hints import Hints
from triage.reduce.reducer import Reducer, together
from triage.reduce.types import ordinary_types

# A mutant gets about as many cases as cost what starting the tool does.
_CASES_A_MUTANT = {Tool.OPT: 200, Tool.LLC: 30}
# Of the cases that a mutant gets wrong, this many are tried on the build itself before it is given up. A guess.
_WRONG_CASES = 4
_SECONDS_TO_REDUCE, _SECONDS_FOR_A_TEST = 1, 10


class Effect(Enum):
    """What a mutant was seen to do. Only the first leaves it open for more cases."""

    NOTHING_WRONG = auto()
    BREAKS_THE_TOOL = auto()
    MISCOMPILES = auto()


class TestRun(NamedTuple):
    """A test file of the patch under one of its RUN lines."""

    text: str
    setup: Setup


class MutantPlan(NamedTuple):
    """The mutants to try, in order, for this much CPU."""

    mutants: tuple[Mutant, ...]
    tests: tuple[TestRun, ...]
    seconds: float


class MutantResult(NamedTuple):
    mutant: Mutant
    # It is None if no case went the way that the mutant loses, so that none could differ.
    effect: Effect | None
    # A small case that the mutant miscompiles, if the patch's tests do not notice it.
    missing_test: Failure | None = None


def try_mutants(
    plan: MutantPlan,
    setup: Setup,
    functions: Sequence[Function],
    own: Sequence[Listing],
    paths: Mapping[int, Addresses],
) -> Iterator[MutantResult]:
    """`own` is what the build itself makes of each function, and `paths` has the blocks that some of them run."""
    end, draws = cpu_seconds() + plan.seconds, random.Random(len(functions))
    by_path: defaultdict[frozenset[int], list[int]] = defaultdict(list)
    for place in draws.sample(list(paths), len(paths)):
        if isinstance(own[place], str):
            by_path[frozenset(paths[place].tolist())].append(place)
    # Many mutants only make the same fold give up, so each output is judged once.
    judged = {(function, listing) for function, listing in zip(functions, own, strict=True) if isinstance(listing, str)}
    reached = frozenset[int]().union(*by_path)
    for mutant in (each for each in plan.mutants if each.kept.block in reached):
        if cpu_seconds() > end:
            return
        # A case on a longer path has passed more of the other checks.
        losing = sorted(filter(mutant.lost.may_be_taken, by_path), key=len, reverse=True)
        in_turn = (x for x in chain.from_iterable(zip_longest(*map(by_path.__getitem__, losing))) if x is not None)
        cases = [functions[place] for place in islice(in_turn, _CASES_A_MUTANT[setup.tool])]
        yield _tried(mutant, setup, cases, judged, plan.tests) if cases else MutantResult(mutant, None)


def _on(mutant: Mutant, setup: Setup) -> Options:
    editing = Editing(setup.toolchain, setup.program, {mutant.address: mutant.code})
    return CONCRETE._replace(watch=editing, gives_up=True)


def _tried(
    mutant: Mutant, setup: Setup, cases: list[Function], judged: set[tuple[Function, str]], tests: Sequence[TestRun]
) -> MutantResult:
    outputs = listings(setup, cases, _on(mutant, setup))
    if any(isinstance(listing, Verdict) and listing.is_fault for listing in outputs):
        return MutantResult(mutant, Effect.BREAKS_THE_TOOL)
    pairs = ((case, listing) for case, listing in zip(cases, outputs, strict=True) if isinstance(listing, str))
    new = dict(pair for pair in pairs if pair not in judged)
    if not new or not (failure := _first_miscompiled(mutant, setup, sorted(new, key=_plainness))):
        judged.update(new.items())
        return MutantResult(mutant, Effect.NOTHING_WRONG)
    if any(_is_noticed_by(test, mutant) for test in tests if test.setup.program == setup.program):
        return MutantResult(mutant, Effect.MISCOMPILES)
    test = _reduced(mutant, failure)
    return MutantResult(mutant, Effect.MISCOMPILES if test else Effect.NOTHING_WRONG, test)


def _plainness(function: Function) -> tuple[int, int]:
    return function.size, sum(param.type.count for param in function.params)


def _first_miscompiled(
    mutant: Mutant, setup: Setup, functions: Sequence[Function], hints: Hints | None = None
) -> Failure | None:
    """The first that the mutant gets wrong and the build itself gets right."""
    options = _on(mutant, setup)._replace(hint=hints.input_for if hints else None)
    verdicts = zip(functions, examine(setup, functions, options), strict=True)
    wrong = dict(islice((pair for pair in verdicts if pair[1].counterexample), 1 if hints else _WRONG_CASES))
    inputs = {function: verdict.failing_input for function, verdict in wrong.items()}
    own = examine(setup, list(wrong), CONCRETE._replace(hint=inputs.get)) if wrong else ()
    right = (function for function, verdict in zip(wrong, own, strict=True) if verdict.passed)
    return next((Failure(setup, function, wrong[function]) for function in right), None)


def _is_noticed_by(test: TestRun, mutant: Mutant) -> bool:
    setup = test.setup
    run = partial(process.run, setup.text_command, test.text.encode(), _SECONDS_FOR_A_TEST)
    finished = run_edited(setup.toolchain, setup.program, run, {mutant.address: mutant.code})
    return (finished.ok, finished.output) != _outcome_of(test)


@lru_cache(maxsize=256)
def _outcome_of(test: TestRun) -> tuple[bool, bytes]:
    finished = process.run(test.setup.text_command, test.text.encode(), _SECONDS_FOR_A_TEST)
    return finished.ok, finished.output


def _reduced(mutant: Mutant, failure: Failure) -> Failure | None:
    """Nothing if it does not fail alone, as when the mutant reads what the last function left in memory."""
    setup = failure.setup
    plain = replace(setup, flags=setup.flags[:1] if setup.tool is Tool.OPT else setup.target.flags)
    portable = failure.function._replace(layout=DEFAULT_LAYOUT)
    if (plain, portable) != (setup, failure.function) and not plain.refusal():
        failure = _first_miscompiled(mutant, plain, [portable]) or failure
    setup = failure.setup
    reducer = Reducer(partial(_first_miscompiled, mutant, setup), setup.toolchain.dialect, _SECONDS_TO_REDUCE)
    failure = reducer.reduce(failure, [together(steps.less_code, steps.fewer_flags_and_attributes, ordinary_types)])
    function = tidy_names(failure.function)
    alone = examine_one(setup, function, _on(mutant, setup).starting_from(failure.verdict))
    # Its CHECK lines will spell what the build makes of it, so Z3 looks for a fault in that too.
    if alone.kind is not Kind.MISCOMPILE or examine_one(setup, function, QUICK).is_fault:
        return None
    return failure.seen_again(alone, function)
