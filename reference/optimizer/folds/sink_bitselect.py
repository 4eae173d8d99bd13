"""The `not` of a bit select moves back beside the `and` that uses it.

NEON computes `or (and m, a), (and (xor m, -1), b)` in one instruction, if one block holds it all.
"""

from collections.abc import Iterator

from reference.ir.function import Instruction
from reference.ir.values import Operand
from reference.optimizer.folds.matching import View, either_order


def rewrite(view: View, joined: Instruction) -> bool:
    if not joined.type.lanes:
        return False
    for first, second in either_order(joined):
        keep, drop = view.made_by(first, "and"), view.made_by(second, "and")
        if not (keep and drop):
            continue
        if not all(view.in_block_of(each.ref, joined) and view.has_one_use(each) for each in (keep, drop)):
            continue
        for inverse, mask, b in _inverted_masks(view, drop):
            if view.in_block_of(inverse.ref, joined) or not view.has_one_use(inverse):
                continue
            a = next((other for used, other in either_order(keep) if used == mask), None)
            if a and view.in_block_of(a, joined) and view.in_block_of(b, joined):
                view.replace(drop, inverse, drop)
                return True
    return False


def _inverted_masks(view: View, masked: Instruction) -> Iterator[tuple[Instruction, Operand, Operand]]:
    """The `xor`, `m` and `b` of `and (xor m, -1), b`."""
    for candidate, b in either_order(masked):
        if inverse := view.made_by(candidate, "xor"):
            for mask, ones in either_order(inverse):
                if view.splat_value(ones) == masked.type.ones:
                    yield inverse, mask, b
