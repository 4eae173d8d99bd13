"""The splat of a shift's amount is built again just before the shift.

WebAssembly shifts a vector by one scalar, but instruction selection sees one block at a time.
"""

from reference.ir.edit import fresh_name, replace, with_operand
from reference.ir.function import Function, Instruction
from reference.ir.values import Const
from reference.optimizer.folds.matching import View


def rewrite(view: View, shift: Instruction) -> Function | None:
    splat = view.built_splat(shift.operands[1])
    if not splat or isinstance(splat.scalar, Const):
        return None
    if view.in_block_of(splat.insert.ref, shift) and view.in_block_of(splat.shuffle.ref, shift):
        return None
    insert = splat.insert._replace(name=fresh_name(view.function, "sunk.lane"))
    shuffle = with_operand(splat.shuffle, 0, insert.ref)._replace(name=fresh_name(view.function, "sunk.splat"))
    return replace(view.function, shift, insert, shuffle, with_operand(shift, 1, shuffle.ref))
