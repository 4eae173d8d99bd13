"""Folds that `opt` makes on one spelling of a function and loses on another."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from oracles.llvm.setup import Options, Setup
from oracles.missed.witness import has_one_value, has_poisoned_step, is_everyday, is_witness
from oracles.refinement import optimized
from oracles.verdict import TESTED, Verdict
from reference.ir.edit import replace, swapped, without_flag
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import OPCODES
from reference.ir.retyping import one_lane, with_lanes
from reference.ir.validate import is_valid
from reference.ir.values import Ref
from reference.optimizer.cost import ir_cost
from reference.syntax.printer import print_module


class Variant(NamedTuple):
    """`back` turns the variant's optimized form into a witness for the original."""

    function: Function
    change: str
    back: Callable[[Function], Function] = lambda function: function
    flagged: Instruction | None = None


def commuted(function: Function) -> Iterator[Variant]:
    for each in function.instructions():
        commutes = each.op in OPCODES and (OPCODES[each.op].commutative or each.predicate in ("eq", "ne"))
        if commutes and len(set(each.operands)) == 2 and all(isinstance(x, Ref) for x in each.operands):
            yield Variant(
                replace(function, each, swapped(each)), f"with the operands of %{each.name} = {each.op} swapped"
            )


def unflagged(function: Function) -> Iterator[Variant]:
    for each in function.instructions():
        for flag in each.flags:
            plain = replace(function, each, without_flag(each, flag))
            yield Variant(plain, f"without {flag} on %{each.name} = {each.op}", flagged=each)


def scalarized(function: Function) -> Iterator[Variant]:
    if scalar := one_lane(function):
        yield Variant(scalar, "on scalars", lambda folded: with_lanes(folded, function.result.lanes))


VARIANTS = {"commute": commuted, "flag": unflagged, "splat": scalarized}


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    variants = [list(VARIANTS[setup.oracle](f)) if is_everyday(f) else [] for f in functions]
    batch = [g for f, own in zip(functions, variants, strict=True) if own for g in (f, *(v.function for v in own))]
    outputs = iter(optimized(setup, batch, options))
    for function, own in zip(functions, variants, strict=True):
        results = [next(outputs) for _ in range(len(own) + 1)] if own else []
        found = (
            _lost(setup, function, results[0], variant, output, options)
            for variant, output in zip(own, results[1:], strict=True)
            if isinstance(results[0], Function) and isinstance(output, Function)
        )
        yield next(filter(None, found), TESTED)


def _lost(
    setup: Setup, source: Function, got: Function, variant: Variant, output: Function, options: Options
) -> Verdict | None:
    if not ir_cost(output).beats(ir_cost(got)):
        return None
    if variant.flagged and has_one_value(variant.flagged, setup, options):
        return None
    witness = variant.back(output)
    return cheaper_ir(setup, source, got, witness, variant.change, options) if is_valid(witness) else None


def cheaper_ir(
    setup: Setup, source: Function, got: Function, witness: Function, how: str, options: Options
) -> Verdict | None:
    """A second run must not close the gap, from either side: the witness has to be a form that `opt` keeps."""
    again, kept = optimized(setup, [got, witness], options)
    if not (isinstance(again, Function) and isinstance(kept, Function) and is_everyday(witness)):
        return None
    cost, better = min(ir_cost(got), ir_cost(again)), max(ir_cost(witness), ir_cost(kept))
    if not (
        better.beats(cost) and is_witness(witness, source, setup, options) and is_witness(got, source, setup, options)
    ):
        return None
    if has_poisoned_step(source, setup, options):
        return None
    return Verdict(
        "missed-fold",
        f"opt leaves a cost of {cost}, but {better} {how}",
        output=print_module([got], setup.toolchain.dialect),
        witness=witness,
        evidence={"cost": str(cost), "witness_cost": str(better)},
    )
