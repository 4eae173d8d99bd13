"""A lane of a constant splat that was cut into other lanes is a constant.

extractelement (bitcast (splat C) to <m x iN>), k   ->  N bits, from bit k*N, of C repeated
"""

from reference.ir.function import Instruction
from reference.ir.values import Const, Operand
from reference.optimizer.folds.matching import View


def rewrite(view: View, extract: Instruction) -> bool:
    cast, index = view.made_by(extract.operands[0], "bitcast"), view.splat_value(extract.operands[1])
    if not cast or index is None or extract.type.kind != "int":
        return False
    if index >= cast.type.lanes and not cast.type.scalable:
        return False
    source = cast.operands[0]
    lane = _repeated_lane(view, source) if source.type.lanes else None
    if lane is None:
        return False
    if lane >= 0:  # undef and poison carry over as they are
        old, new = source.type.bits, extract.type.bits
        repeated = sum(lane << start for start in range(0, new + old, old))
        lane = (repeated >> (index * new % old)) & extract.type.ones
    view.substitute(extract, Const(extract.type, (lane,)))
    return True


def _repeated_lane(view: View, vector: Operand) -> int | None:
    built = view.built_splat(vector)
    constant = built.scalar if built else vector
    if not isinstance(constant, Const):
        return None
    if view.undefined_lanes and constant.splat is not None:
        return constant.splat
    return view.splat_value(constant)
