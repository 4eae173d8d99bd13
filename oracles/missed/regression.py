"""An older release gave cheaper code: IR from `opt`, or for a back end, what comes of `opt -O2` and `llc`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracles.missed.code import Code, codes_of
from oracles.missed.measures import WIDE, Contest, contests
from oracles.missed.variants import cheaper_ir
from oracles.missed.witness import is_contrived, is_ordinary, is_typical
from oracles.refinement import optimized
from oracles.setup import Options, Setup
from oracles.targets.target import Tool
from oracles.verdict import TESTED, Verdict
from reference.ir.function import Function
from reference.optimizer.cost import ir_cost
from reference.refinement.judgement import Kind


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    compare = _in_opt if setup.tool is Tool.OPT else _on_a_machine
    found = dict(compare(setup, functions, options))
    return (found.get(function, TESTED) for function in functions)


def older_setup(setup: Setup) -> Setup:
    if setup.older is None:
        raise ValueError("the regression oracle needs an older toolchain")
    return replace(setup, toolchain=setup.older)


def cheaper_in_older(
    setup: Setup, functions: Sequence[Function], options: Options
) -> Iterator[tuple[Function, Function, Function]]:
    """Each function for which the older `opt` leaves cheaper IR, with the newer one's output and then its own."""
    older = older_setup(setup)
    outputs = zip(functions, optimized(setup, functions, options), optimized(older, functions, options), strict=True)
    for source, got, before in outputs:
        if isinstance(got, Function) and isinstance(before, Function) and ir_cost(before).beats(ir_cost(got)):
            yield source, got, before


def _in_opt(setup: Setup, given: Sequence[Function], options: Options) -> Iterator[tuple[Function, Verdict]]:
    how = f"on LLVM {older_setup(setup).toolchain.version}"
    for source, got, before in cheaper_in_older(setup, list(filter(is_typical, given)), options):
        if verdict := cheaper_ir(setup, source, got, before, how, options):
            yield source, verdict


def _on_a_machine(setup: Setup, given: Sequence[Function], options: Options) -> Iterator[tuple[Function, Verdict]]:
    functions = list(filter(is_ordinary, given))
    news, olds = (codes_of(each, functions, options, optimizing=True) for each in (setup, older_setup(setup)))
    suspects = {
        source: (new, old)
        for source, new, old in zip(functions, news, olds, strict=True)
        if isinstance(new, Code) and isinstance(old, Code) and _may_be_slower(new, old)
    }
    for source, *codes in zip(functions, news, olds, strict=True):
        yield from ((source, Verdict(Kind.UNKNOWN, each.detail)) for each in codes if isinstance(each, Verdict))
    for source, contest in contests(suspects).items():
        if contest.obstacle:
            yield source, Verdict(Kind.UNKNOWN, contest.obstacle)
        elif contest.is_lost(setup, WIDE) and not (is_typical(source) and is_contrived(source, setup, options)):
            yield source, slowdown(source, contest)


def _may_be_slower(new: Code, old: Code) -> bool:
    """The first pass. The length of a loop says little, since it may take another number of lanes in a trip."""
    if new.listing.is_straight and old.listing.is_straight:
        return old.listing.beats(new.listing)
    return new.listing.cost != old.listing.cost


def slowdown(source: Function, contest: Contest) -> Verdict:
    new, old = contest.got.code.setup, contest.other.code.setup
    reason = f"it is slower than on LLVM {old.toolchain.version}: {contest.figures(new)}"
    evidence = {"older_version": old.toolchain.version}
    return contest.shown_in(Verdict(Kind.MISSED_FOLD, reason, witness=source, evidence=evidence))
