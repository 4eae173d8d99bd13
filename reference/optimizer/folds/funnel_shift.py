"""Two opposite shifts that are joined by an `or` become a funnel shift.

or (shl hi, n), (lshr lo, (sub W, n))   ->  fshl(hi, lo, n)
or (lshr lo, n), (shl hi, (sub W, n))   ->  fshr(hi, lo, n)
"""

from reference.ir.function import Instruction
from reference.ir.values import Const, Operand
from reference.optimizer.folds.matching import View, either_order
from reference.optimizer.known_bits import known_bits


def rewrite(view: View, joined: Instruction) -> bool:
    for first, second in either_order(joined):
        left, right = view.made_by(first, "shl"), view.made_by(second, "lshr")
        if not (left and right and view.has_one_use(left) and view.has_one_use(right)):
            continue
        (high, left_amount), (low, right_amount) = left.operands, right.operands
        for op, amount, rest in (("fshl", left_amount, right_amount), ("fshr", right_amount, left_amount)):
            funnel_amount = _constant_amount(view, amount, rest) or _variable_amount(view, amount, rest)
            if funnel_amount:
                # The value that is shifted left comes first, in fshr too.
                funnel = Instruction(joined.name, op, joined.type, (high, low, funnel_amount))
                view.replace(joined, funnel)
                return True
    return False


def _constant_amount(view: View, amount: Operand, rest: Operand) -> Operand | None:
    if not (isinstance(amount, Const) and isinstance(rest, Const)):
        return None
    whole = [(a, b) for a, b in zip(amount.lanes, rest.lanes, strict=True) if min(a, b) >= 0]
    if not whole or (len(whole) < len(amount.lanes) and not view.undefined_lanes):
        return None
    if not all(a and b and a + b == amount.type.bits for a, b in whole):
        return None
    return Const(amount.type, tuple(whole[0][0] if lane < 0 else lane for lane in amount.lanes))


def _variable_amount(view: View, amount: Operand, rest: Operand) -> Operand | None:
    width = amount.type.bits
    difference = view.made_by(rest, "sub")
    if not difference or not view.has_one_use(difference):
        return None
    if view.splat_value(difference.operands[0]) != width or difference.operands[1] != amount:
        return None
    # Sound without this, but a back end that expands the intrinsic would add a mask.
    if known_bits(view, amount).may >= width:
        return None
    return _without_redundant_mask(view, amount)


def _without_redundant_mask(view: View, amount: Operand) -> Operand:
    width, masked = amount.type.bits, view.made_by(amount, "and")
    if masked and width.bit_count() == 1:
        for value, mask in either_order(masked):
            if view.splat_value(mask) == width - 1:
                return value
    return amount
