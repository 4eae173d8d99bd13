"""Folds that nobody wrote down: a cheaper function, found by search, for a slice that `opt -O2` leaves as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from oracles.missed.code import Code, codes_of
from oracles.missed.measures import NARROW, Contest, unrun
from oracles.missed.witness import is_contrived, is_typical, is_witness
from oracles.refinement import optimized, quoted_output
from oracles.setup import QUICK, Options, Setup
from oracles.symptom import Symptom
from oracles.targets.table import BACK_ENDS
from oracles.verdict import TESTED, Verdict
from reference.ir.edit import tidy_names
from reference.ir.expression import rewrite_text
from reference.ir.function import Block, Function, Instruction, Param
from reference.ir.slices import LARGEST_SLICE, slices_of
from reference.ir.types import I1, I32
from reference.optimizer.cost import Cost, ir_cost
from reference.optimizer.generalization import generalized
from reference.optimizer.synthesis import cheaper_forms
from reference.refinement.judgement import Kind
from reference.syntax.dialect import LATEST, features_of
from reference.syntax.printer import print_module

# The candidates after these are mostly the same in another spelling. Not measured.
_MOST_PROOFS = 6
_FOR_A_PROOF = QUICK._replace(effort=QUICK.effort._replace(units=2_000_000, proof_first=False))
_NO_GAIN = Verdict(Kind.UNKNOWN, "a cheaper function exists, but the back ends do not gain by it")


class _Outcomes(NamedTuple):
    """What the back ends make of a fold, by the name of each."""

    gains: dict[str, Contest]
    same: dict[str, Contest]
    losses: dict[str, Contest]

    def __str__(self) -> str:
        groups = {"gain": self.gains, "do not gain by every measure": self.same, "lose": self.losses}
        clauses = (
            f"{verb} on " + ", ".join(f"{name} ({x.costs[0]} to {x.costs[1]})" for name, x in group.items())
            for verb, group in groups.items()
            if group
        )
        return f"the back ends, with their instructions, {'; '.join(clauses)}"


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    """A function is passed over if a part of it has a fold already, since that is the one to report."""
    searched = (each for each in dict.fromkeys(functions) if each.size <= LARGEST_SLICE and is_typical(each))
    parts = {each: [x for x in slices_of(each) if x.size < each.size] for each in searched if _witness(setup, each)}
    sources = dict.fromkeys(form for each, smaller in parts.items() for form in (each, *smaller))
    folds = _left_by_opt(setup, {each: better for each in sources if (better := _witness(setup, each))}, options)
    outcomes = _on_back_ends(setup, folds, options)
    found = {source: _verdict(setup, source, folds[source], outcomes[source], options) for source in folds}
    for function in functions:
        has_a_part = any(found.get(part, TESTED).is_fault for part in parts.get(function, ()))
        yield TESTED if has_a_part else found.get(function, TESTED)


@lru_cache(maxsize=1 << 15)
def _witness(setup: Setup, function: Function) -> Function | None:
    forms = [each for each in cheaper_forms(function) if features_of(each) <= setup.toolchain.dialect]
    proved = (each for each in forms[:_MOST_PROOFS] if is_witness(each, function, setup, _FOR_A_PROOF))
    return next(proved, None)


def _left_by_opt(setup: Setup, folds: dict[Function, Function], options: Options) -> dict[Function, Function]:
    """Those where `opt` makes the source no cheaper, and does not take the witness for a form to be undone."""
    outputs = zip(optimized(setup, list(folds), options), optimized(setup, list(folds.values()), options), strict=True)
    return {
        source: witness
        for (source, witness), (got, kept) in zip(folds.items(), outputs, strict=True)
        if isinstance(got, Function) and isinstance(kept, Function)
        if ir_cost(got) >= ir_cost(source) > ir_cost(kept) and not is_contrived(source, setup, options)
    }


def _on_back_ends(setup: Setup, folds: dict[Function, Function], options: Options) -> dict[Function, _Outcomes]:
    """A fold of InstCombine serves every machine, so each architecture is asked, whatever the run's targets are."""
    outcomes = {source: _Outcomes({}, {}, {}) for source in folds}
    first_of_each = {each.upstream_name: each for each in reversed(BACK_ENDS.values())}
    machines = (replace(setup, target=each, flags=each.flags) for each in reversed(first_of_each.values()))
    for machine in (each for each in machines if folds and not each.refusal()):
        codes = codes_of(machine, [with_a_use(form) for fold in folds.items() for form in fold], options)
        for source, got, other in zip(folds, codes[::2], codes[1::2], strict=True):
            if isinstance(got, Code) and isinstance(other, Code):
                contest, (gains, same, losses) = Contest(unrun(got), unrun(other)), outcomes[source]
                is_loss = contest.costs[1] > contest.costs[0] or other.listing.calls_helpers
                group = gains if contest.is_lost(machine, NARROW) else losses if is_loss else same
                group[machine.target.name] = contest
    return outcomes


def with_a_use(function: Function) -> Function:
    """A bit is made to choose between two values. A returned one would be spared the test that real code needs."""
    if function.result != I1:
        return function
    *steps, end = function.instructions()
    arms = Param(I32, "if.set"), Param(I32, "if.clear")
    choice = Instruction("chosen", "select", I32, (*end.operands, *(arm.ref for arm in arms)))
    block = Block("entry", (*steps, choice, end._replace(operands=(choice.ref,))))
    return function._replace(params=(*function.params, *arms), result=I32, blocks=(block,))


def _verdict(setup: Setup, source: Function, witness: Function, outcomes: _Outcomes, options: Options) -> Verdict:
    cost, better = ir_cost(source), ir_cost(witness)
    is_a_gain = len(outcomes.gains) > len(outcomes.losses)
    if not is_a_gain and not _is_a_canonical_form(cost, better, outcomes):
        return _NO_GAIN
    name, best = max((outcomes.gains or outcomes.same).items(), key=_how_telling)
    evidence = {
        "cost": str(cost),
        "witness_cost": str(better),
        "back_ends": str(outcomes),
        "back_end": name,
        "machine_output": best.got.code.listing.text,
        "witness_output": best.other.code.listing.text,
    }
    return Verdict(
        Kind.MISSED_FOLD,
        f"opt leaves a cost of {cost} where {better} would do",
        Symptom(fold=rewrite_text(source, witness)),
        output=quoted_output(setup, source, options),
        witness=tidy_names(witness),
        evidence=evidence,
        excess=best.excess if is_a_gain else 1,
        remarks=(str(outcomes),),
    )


def _how_telling(named: tuple[str, Contest]) -> tuple[bool, float]:
    """The listings to show are those of a real machine, where it gains most."""
    name, contest = named
    return bool(BACK_ENDS[name].modelled_cpu), contest.excess


def _is_a_canonical_form(cost: Cost, better: Cost, outcomes: _Outcomes) -> bool:
    """One instruction for a whole idiom is worth having, if a back end knows it and none loses what the IR gains."""
    worst = max((each.costs[1] - each.costs[0] for each in outcomes.losses.values()), default=0)
    is_known = bool(outcomes.gains or outcomes.same)
    return better.total <= 1 and better.beats(cost) and is_known and worst < cost.total - better.total


def is_folded(setup: Setup, function: Function, options: Options) -> bool:
    """Whether `opt` makes it cheaper. The search is silent too where a release lacks the cheaper instruction."""
    (output,) = optimized(setup, [function], options)
    return isinstance(output, Function) and ir_cost(output) < ir_cost(function)


def with_general_proof(source: Function, verdict: Verdict) -> Verdict:
    """It says for which constants and widths the fold holds, which takes some dozens of proofs."""
    if verdict.witness is None:
        return verdict
    general = generalized(tidy_names(source), verdict.witness)
    proof = {"proof": print_module([general.source, general.target], LATEST), "holds": str(general)}
    return replace(verdict, evidence=verdict.evidence | proof)
