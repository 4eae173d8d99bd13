"""The reference optimizer: the five folds to a fixpoint, and dead-code removal."""

import heapq
from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from reference.ir.edit import remove_dead_code, swapped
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

# A rewrite edits the view if the instruction matches, and says whether it did.
Rewrite = Callable[[View, Instruction], bool]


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


def _swap_fshr_arguments(view: View, joined: Instruction) -> bool:
    folded = funnel_shift.rewrite(view, joined)
    if folded and (funnel := view.definitions[joined.name]).op == "fshr":
        view.replace(funnel, swapped(funnel))
    return folded


# The faults that `--inject` can plant. Each maps a correct rewrite to the faulty one that takes its place.
FAULTS: dict[str, dict[Rewrite, Rewrite]] = {"fshr-swap": {funnel_shift.rewrite: _swap_fshr_arguments}}


def optimize(function: Function, inject: str = "") -> Function:
    spoiled = FAULTS[inject] if inject else {}
    folds = [fold._replace(rewrite=spoiled.get(fold.rewrite, fold.rewrite)) for fold in FOLDS]
    function = remove_dead_code(function)
    return _to_fixpoint(function, folds, undefined_lanes=True) or function


def apply_fold(function: Function, fold: Fold) -> Function | None:
    """One fold wherever it matches without undef or poison lanes, or None if nowhere."""
    return _to_fixpoint(function, [fold], undefined_lanes=False)


def _to_fixpoint(function: Function, folds: Sequence[Fold], *, undefined_lanes: bool) -> Function | None:
    """A rewrite can enable another that is not beside it, such as by ending a use, so rounds go on until none does."""
    result = None
    while folded := _round(result or function, folds, undefined_lanes=undefined_lanes):
        result = remove_dead_code(folded)
    return result


def _round(function: Function, folds: Sequence[Fold], *, undefined_lanes: bool) -> Function | None:
    """An earlier fold goes first wherever it matches, since a later one may take apart what it needs."""
    waiting = [
        (rank, slot)
        for rank, fold in enumerate(folds)
        for slot, instruction in enumerate(function.instructions())
        if instruction.op in fold.roots
    ]
    if not waiting:
        return None
    view, changed = View(function, undefined_lanes=undefined_lanes), False
    while waiting:
        rank, slot = heapq.heappop(waiting)
        fold = folds[rank]
        if any(each.op in fold.roots and fold.rewrite(view, each) for each in view.slots[slot]):
            changed = True
            for entry in product(range(len(folds)), {slot, *view.touched}):
                heapq.heappush(waiting, entry)
            view.touched.clear()
    return view.function() if changed else None
