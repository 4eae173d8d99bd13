"""The reference optimizer: the five folds to a fixpoint, and dead-code removal."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from reference.ir.edit import definitions, remove_dead_code, replace, swapped
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import SHIFTS
from reference.optimizer.folds import (
    extract_bitcast_splat,
    funnel_shift,
    sink_bitselect,
    sink_splat_shift,
    splat_compare,
)
from reference.optimizer.folds.matching import View

Rewrite = Callable[[View, Instruction], Function | None]


class Fold(NamedTuple):
    """`roots` are the opcodes that a match ends in, and `targets` where LLVM should make the fold."""

    name: str
    roots: tuple[str, ...]
    rewrite: Rewrite
    targets: tuple[str, ...]


FOLDS = (
    Fold("splat-compare", ("icmp", "fcmp"), splat_compare.rewrite, ("opt",)),
    Fold("funnel-shift", ("or",), funnel_shift.rewrite, ("opt",)),
    Fold("sink-bitselect", ("or",), sink_bitselect.rewrite, ("aarch64",)),
    Fold("sink-splat-shift", SHIFTS, sink_splat_shift.rewrite, ("wasm32",)),
    Fold("extract-bitcast-splat", ("extractelement",), extract_bitcast_splat.rewrite, ("opt", "riscv64")),
)


def _swap_fshr_arguments(view: View, joined: Instruction) -> Function | None:
    folded = funnel_shift.rewrite(view, joined)
    if folded and (funnel := definitions(folded)[joined.name]).op == "fshr":
        return replace(folded, funnel, swapped(funnel))
    return folded


# The faults that `--inject` can plant. Each maps a correct rewrite to the faulty one that takes its place.
FAULTS: dict[str, dict[Rewrite, Rewrite]] = {"fshr-swap": {funnel_shift.rewrite: _swap_fshr_arguments}}


def optimize(function: Function, inject: str = "") -> Function:
    spoiled = FAULTS[inject] if inject else {}
    folds = [fold._replace(rewrite=spoiled.get(fold.rewrite, fold.rewrite)) for fold in FOLDS]
    function = remove_dead_code(function)
    while folded := _first_rewrite(function, folds, undefined_lanes=True):
        function = folded
    return function


def apply_fold(function: Function, fold: Fold) -> Function | None:
    """One fold wherever it matches without undef or poison lanes, or None if nowhere."""
    result = None
    while folded := _first_rewrite(result or function, [fold], undefined_lanes=False):
        result = folded
    return result


def _first_rewrite(function: Function, folds: Iterable[Fold], *, undefined_lanes: bool) -> Function | None:
    view = None
    for fold in folds:
        for instruction in function.instructions():
            if instruction.op in fold.roots:
                view = view or View(function, undefined_lanes=undefined_lanes)
                if folded := fold.rewrite(view, instruction):
                    return remove_dead_code(folded)
    return None
