"""A comparison of a splat with a constant moves ahead of the shuffle.

cmp pred (shufflevector v, undef, splat-mask), splat C
  ->  shufflevector (cmp pred v, splat C), undef, splat-mask
"""

from reference.ir.function import Instruction
from reference.ir.values import POISON, UNDEF, Const, filled
from reference.optimizer.folds.matching import View, either_order


def rewrite(view: View, compare: Instruction) -> bool:
    for shuffled, other in either_order(compare):
        shuffle, constant = view.made_by(shuffled, "shufflevector"), view.splat_value(other)
        if not shuffle or constant is None or not view.has_one_use(shuffle):
            continue
        vector, unused = shuffle.operands
        if not isinstance(unused, Const) or not set(unused.lanes) <= {UNDEF, POISON}:
            continue
        lane = view.common_lane(shuffle.indices)
        if lane is None or lane >= vector.type.lanes:
            continue
        early = compare._replace(
            name=view.fresh_name("cmp"),
            type=vector.type.with_bits(1),
            operands=tuple(vector if x == shuffled else filled(vector.type, constant) for x in compare.operands),
        )
        spread = shuffle._replace(
            name=compare.name,
            type=compare.type,
            operands=(early.ref, filled(early.type, unused.lanes[0])),
            indices=(lane,) * compare.type.lanes,
        )
        view.replace(compare, early, spread)
        return True
    return False
