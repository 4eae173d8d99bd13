"""Folds that `opt` makes on one spelling of a function and loses on another."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from oracles.missed.witness import is_contrived, is_typical, is_witness
from oracles.oracle import Oracle
from oracles.refinement import Optimized, optimized, quoted_output
from oracles.setup import Options, Setup
from oracles.verdict import TESTED, Verdict
from reference.ir.edit import replace, swapped, without_flag
from reference.ir.function import Function
from reference.ir.opcodes import OPCODES
from reference.ir.retyping import one_lane, with_lanes
from reference.ir.validate import is_valid
from reference.ir.values import Ref
from reference.optimizer.cost import ir_cost
from reference.refinement.judgement import Kind


class Variant(NamedTuple):
    """Another spelling of a function."""

    function: Function
    # How it differs from the original, in words.
    change: str
    # It turns what `opt` makes of the variant into a function with the original's signature.
    back: Callable[[Function], Function] = lambda function: function


def commuted(function: Function) -> Iterator[Variant]:
    for each in function.instructions():
        commutes = each.op in OPCODES and (OPCODES[each.op].commutative or each.predicate in ("eq", "ne"))
        if commutes and len(set(each.operands)) == 2 and all(isinstance(x, Ref) for x in each.operands):
            change = f"with the operands of %{each.name} = {each.op} swapped"
            yield Variant(replace(function, each, swapped(each)), change)


def unflagged(function: Function) -> Iterator[Variant]:
    for each in function.instructions():
        for flag in each.flags:
            plain = replace(function, each, without_flag(each, flag))
            yield Variant(plain, f"without {flag} on %{each.name} = {each.op}")


def scalarized(function: Function) -> Iterator[Variant]:
    if scalar := one_lane(function):
        yield Variant(scalar, "on scalars", lambda folded: with_lanes(folded, function.result.lanes))


VARIANTS = {Oracle.COMMUTE: commuted, Oracle.FLAG: unflagged, Oracle.SPLAT: scalarized}


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    variants_of = VARIANTS[setup.oracle]
    all_variants = [list(variants_of(function)) if is_typical(function) else [] for function in functions]
    # One run of `opt` takes each function that has variants, followed by those variants.
    batch = []
    for function, variants in zip(functions, all_variants, strict=True):
        if variants:
            batch += [function, *(variant.function for variant in variants)]
    outputs = iter(optimized(setup, batch, options))
    for function, variants in zip(functions, all_variants, strict=True):
        if variants:
            got = next(outputs)
            yield _first_lost(setup, function, got, [(variant, next(outputs)) for variant in variants], options)
        else:
            yield TESTED


def _first_lost(
    setup: Setup, source: Function, got: Optimized, outputs: list[tuple[Variant, Optimized]], options: Options
) -> Verdict:
    if isinstance(got, Function):
        for variant, output in outputs:
            if isinstance(output, Function) and (verdict := _lost(setup, source, got, variant, output, options)):
                return verdict
    return TESTED


def _lost(
    setup: Setup, source: Function, got: Function, variant: Variant, output: Function, options: Options
) -> Verdict | None:
    if not ir_cost(output).beats(ir_cost(got)):
        return None
    witness = variant.back(output)
    return cheaper_ir(setup, source, got, witness, variant.change, options) if is_valid(witness) else None


def cheaper_ir(
    setup: Setup, source: Function, got: Function, witness: Function, how: str, options: Options
) -> Verdict | None:
    """A missed fold, if the witness is cheaper than what `opt` got and a second run of `opt` on both keeps the gap."""
    again, kept = optimized(setup, [got, witness], options)
    if not (isinstance(again, Function) and isinstance(kept, Function) and is_typical(witness)):
        return None
    cost, better = min(ir_cost(got), ir_cost(again)), max(ir_cost(witness), ir_cost(kept))
    if not better.beats(cost):
        return None
    if not (is_witness(witness, source, setup, options) and is_witness(got, source, setup, options)):
        return None
    if is_contrived(source, setup, options):
        return None
    return Verdict(
        Kind.MISSED_FOLD,
        f"opt leaves a cost of {cost}, but {better} {how}",
        output=quoted_output(setup, source, options),
        witness=witness,
        evidence={"cost": str(cost), "witness_cost": str(better)},
    )
