"""Find the cases that a patched build and its baseline compile differently. Only those can show the patch's faults."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.compiler import batch_crashes
from oracles.compiler.listings import NOT_PRINTED, Listing, listings
from oracles.failure import AnyFailure, Failure
from oracles.llvm.coverage.image import Addresses
from oracles.llvm.toolchain import Toolchain
from oracles.missed.regression import cheaper_in_older, older_setup
from oracles.missed.witness import is_ordinary, is_typical
from oracles.modules.run_lines import passes_of
from oracles.oracle import Oracle
from oracles.registry import correctness_setup, examine, real_code_setups
from oracles.setup import QUICK, Options, Setup
from oracles.targets.table import implied_target
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.function import Function
from triage.comparison import presences_on_inputs
from triage.history import Presence
from triage.reduce.weight import has_undef

# Of a job's cases that differ, this many are compared by their cost in IR, and then this many get a proof or a run.
# Each of the latter takes a tenth of a second or more. Neither number is measured.
_COSTED, _SUSPECTED = 400, 3
# A broken fold fails on thousands of variants at once, so only the smallest few of each kind go to triage. A guess.
_FAILURES_OF_A_KIND = 4
# Any other pass may add instructions to make code faster, as a vectorizer does.
_SIMPLIFYING_PASSES = frozenset({
    "instcombine", "instsimplify", "aggressive-instcombine", "bdce", "constraint-elimination", "correlated-propagation",
    "early-cse", "gvn", "sccp",
})  # fmt: skip
# Where the flags of `opt` name no machine, its code is measured on this one.
_USUAL_MACHINE = "x86-64"


class Compared(NamedTuple):
    # What the patched build made of each case, and the places of those that the baseline compiles otherwise.
    listings: list[Listing]
    differing: list[int]
    # The cases on which both builds break down in the same way.
    old_failures: int


def compared(
    setup: Setup, baseline: Toolchain, functions: Sequence[Function], options: Options, *, only_in_focus: bool
) -> Compared:
    """With `only_in_focus`, a case that the watch shows to run none of the focus is not given to the baseline."""
    own, older = listings(setup, functions, options), replace(setup, toolchain=baseline)
    places = list(range(len(functions)))
    if only_in_focus and options.watch:
        places = [place for place in places if f"f{place}" in options.watch.entering]
    if older.refusal():
        return Compared(own, places, 0)
    with batch_crashes.collected():  # What the baseline crashes on is no finding.
        old = listings(older, [functions[place] for place in places], options._replace(watch=None))
    pairs = {place: (own[place], listing) for place, listing in zip(places, old, strict=True)}
    alike = {place for place, pair in pairs.items() if _are_alike(*pair)}
    broken = sum(isinstance(listing := own[place], Verdict) and listing.is_fault for place in alike)
    return Compared(own, [place for place in places if place not in alike], broken)


def _are_alike(new: Listing, old: Listing) -> bool:
    if isinstance(new, Verdict) and isinstance(old, Verdict):
        return new is not NOT_PRINTED and (new.kind, new.symptom) == (old.kind, old.symptom)
    return new == old


def smallest_of_each_path(
    functions: Sequence[Function], places: list[int], paths: Mapping[int, Addresses]
) -> list[int]:
    """Where the build cannot be traced, a case's opcodes stand in for its path."""
    kinds: dict[object, int] = {}
    for place in sorted(places, key=lambda place: functions[place].size):
        opcodes = tuple(each.op for each in functions[place].instructions())
        kinds.setdefault(paths[place].tobytes() if place in paths else opcodes, place)
    return list(kinds.values())


def slowdowns(setup: Setup, baseline: Toolchain, functions: Sequence[Function]) -> Iterator[Failure]:
    """The folds that are lost, and the code that is slower, among some of these cases. `case` is the place."""
    places = {function: place for place, function in enumerate(functions)}
    for asked, candidates in _suspects(setup, baseline, list(filter(is_ordinary, places))) if places else ():
        chosen = candidates[:_SUSPECTED]
        for function, verdict in zip(chosen, examine(asked, chosen, QUICK) if chosen else (), strict=True):
            if verdict.is_fault:
                yield Failure(asked, function, verdict, places[function])


def _suspects(setup: Setup, baseline: Toolchain, functions: list[Function]) -> Iterator[tuple[Setup, list[Function]]]:
    """Where a pass only simplifies, straight-line IR is compared by its cost. All else is compiled and run."""
    on_a_machine = setup
    if setup.tool is Tool.OPT:
        in_ir = replace(setup, oracle=Oracle.REGRESSION, older=baseline)
        if _SIMPLIFYING_PASSES.issuperset(passes_of(setup.flags)) and _both_accept(in_ir):
            typical = sorted(filter(is_typical, functions), key=lambda function: function.size)[:_COSTED]
            yield in_ir, [source for source, _, _ in cheaper_in_older(in_ir, typical, QUICK)]
            functions = [each for each in functions if len(each.blocks) > 1 or each.has_pointers]
        machine = implied_target(tuple(flag for flag in setup.flags if "mtriple" in flag)) or _USUAL_MACHINE
        on_a_machine = correctness_setup(setup.toolchain, machine)
    for asked in real_code_setups(setup.toolchain, on_a_machine.target.name, on_a_machine.flags, baseline):
        if asked.oracle is Oracle.REGRESSION and _both_accept(asked):
            yield asked, functions


def _both_accept(setup: Setup) -> bool:
    return not setup.refusal() and not older_setup(setup).refusal()


def without_the_old(baseline: Toolchain, failures: Sequence[AnyFailure]) -> tuple[list[AnyFailure], int]:
    """Those that are worth triage, and how many of the others the baseline shares."""
    kinds: defaultdict[tuple[object, ...], list[Failure]] = defaultdict(list)
    functions = [failure for failure in failures if isinstance(failure, Failure)]
    kept: list[AnyFailure] = [failure for failure in failures if not isinstance(failure, Failure)]
    old = 0
    for failure, presence in zip(functions, presences_on_inputs(baseline, functions), strict=True):
        if presence is Presence.GOOD:
            kinds[failure.setup, failure.verdict.kind, failure.verdict.symptom, has_undef(failure.function)].append(
                failure
            )
        elif presence is Presence.BAD:
            old += 1
        else:
            kept.append(failure)
    for alike in kinds.values():
        smallest_of_each_seed: dict[str, Failure] = {}
        for failure in sorted(alike, key=lambda failure: failure.size):
            smallest_of_each_seed.setdefault(failure.lineage.seed or str(failure.case), failure)
        kept += list(smallest_of_each_seed.values())[:_FAILURES_OF_A_KIND]
    return kept, old
