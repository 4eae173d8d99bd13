"""Find the fewest flags under which a fault shows."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from oracles.failure import Failure
from oracles.oracle import Oracle
from oracles.registry import examine_one
from oracles.setup import QUICK, Setup
from oracles.targets.flags import DEFAULT_LEVEL, abi_flags, option_of, values_of, without
from oracles.targets.table import BACK_ENDS, completed, varied
from oracles.targets.target import Tool
from triage.comparison import same_fault

# A vector loop with a short step shows its fault after few trips.
_LEAST_FORCED = {"force-vector-width": 2, "force-vector-interleave": 1}


def with_plainest_flags(failure: Failure) -> Failure:
    """The failure with as few flags beyond the target's own as still show the fault."""
    options = QUICK.starting_from(failure.verdict).impatient_for(failure.verdict)
    tried = {failure.setup}
    while plainer := next((each for each in plainer_setups(failure.setup) if each not in tried), None):
        tried.add(plainer)
        if not plainer.refusal():
            verdict = examine_one(plainer, failure.function, options)
            if same_fault(failure.verdict, verdict):
                failure = failure.seen_again(verdict, setup=plainer)
    return failure


def plainer_setups(setup: Setup) -> Iterator[Setup]:
    if setup.oracle.judges_correctness and setup.tool is Tool.OPT:
        yield from _plainer_pipelines(setup)
    elif setup.tool is Tool.LLC and (setup.oracle.judges_correctness or setup.oracle is Oracle.INSTRUCTIONS):
        yield from _plainer_back_ends(setup)


def _plainer_pipelines(setup: Setup) -> Iterator[Setup]:
    machine = ("-mtriple", "-mattr", "-mcpu")
    yield replace(setup, flags=tuple(flag for flag in setup.flags if not flag.startswith(machine)))
    # An option may make sense only with an earlier one, as a forced epilogue does with a forced width.
    yield from reversed(list(_with_one_flag_less(setup, kept=("passes", "O", "mtriple"))))
    for option, least in _LEAST_FORCED.items():
        if values_of(setup.flags, option) and not values_of(setup.flags, "epilogue-vectorization-force-VF"):
            flags = (f"-{option}={least}" if flag.startswith(f"-{option}=") else flag for flag in setup.flags)
            yield replace(setup, flags=tuple(flags))


def _with_one_flag_less(setup: Setup, kept: tuple[str, ...]) -> Iterator[Setup]:
    """A flag whose value may be the next word stays, as do the target's own."""
    for flag, following in zip_longest(setup.flags, setup.flags[1:], fillvalue="-"):
        stands_alone = flag.startswith("-") and following.startswith("-")
        if stands_alone and flag not in setup.target.flags and option_of(flag) not in kept:
            yield replace(setup, flags=without(setup.flags, flag))


def _plainer_back_ends(setup: Setup) -> Iterator[Setup]:
    target, flags = setup.target, setup.flags
    if target.fallback:
        shared = tuple(flag for flag in flags if target.flag_marker not in flag)
        yield replace(setup, target=BACK_ENDS[target.fallback], flags=completed(BACK_ENDS[target.fallback], shared))
    # Of another architecture we do not know which features need which CPU, so there the features go first.
    cpu = ("mcpu",) if values_of(flags, "mattr") and not target.judges_values else ()
    yield from _with_one_flag_less(setup, kept=("O", "mtriple", "march", "target-abi", "float-abi", *cpu))
    yield replace(setup, flags=tuple(DEFAULT_LEVEL if flag in ("-O0", "-O1", "-O3") else flag for flag in flags))
    if not target.judges_values:  # Its variations are other back ends.
        return
    # A target lists its variations from the plainest up, so those before the one in use are tried.
    others = without(flags, *abi_flags(flags))
    for variation in ((), *target.variations):
        plainer = varied(target, variation, others)
        if set(plainer) == set(flags):
            break
        if not variation or len(plainer) <= len(flags):
            yield replace(setup, flags=plainer)
