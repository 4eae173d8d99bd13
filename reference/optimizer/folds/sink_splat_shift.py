"""The splat of a shift's amount is built again just before the shift.

WebAssembly shifts a vector by one scalar, but instruction selection sees one block at a time.
"""

from reference.ir.edit import with_operand
from reference.ir.function import Instruction
from reference.ir.values import Const
from reference.optimizer.folds.matching import View


def rewrite(view: View, shift: Instruction) -> bool:
    splat = view.built_splat(shift.operands[1])
    if not splat or isinstance(splat.scalar, Const):
        return False
    if view.in_block_of(splat.insert.ref, shift) and view.in_block_of(splat.shuffle.ref, shift):
        return False
    insert = splat.insert._replace(name=view.fresh_name("sunk.lane"))
    shuffle = with_operand(splat.shuffle, 0, insert.ref)._replace(name=view.fresh_name("sunk.splat"))
    view.replace(shift, insert, shuffle, with_operand(shift, 1, shuffle.ref))
    return True
