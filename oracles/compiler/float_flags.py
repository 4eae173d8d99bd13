"""The flags of `opt` and `llc` that loosen the LangRef's floating-point rules."""

import re
from collections.abc import Sequence

from oracles.targets.flags import Flags, values_of
from reference.ir.control_flow import graph_of, in_loops
from reference.ir.edit import expand
from reference.ir.function import Function, Instruction
from reference.ir.values import Ref

_LOOSENING = re.compile(
    r"--?(enable-(unsafe|no-nans|no-infs|no-signed-zeros|approx-func)-fp-math(=(1|true))?|fp-contract=fast"
    r"|denormal-fp-math(-f32)?=(?!ieee).*|limit-float-precision=.*)"
)
_REORDERED = ("fadd", "fsub", "fmul", "fmuladd")


def loosening_flag(flags: Sequence[str], function: Function) -> str:
    """A flag under which the function's floating-point results cannot be judged, if there is one."""
    flag = next(filter(_LOOSENING.fullmatch, flags), "")
    return flag if flag and any(type_.kind == "float" for type_ in function.types()) else ""


def _may_reorder(flags: Flags) -> bool:
    is_wide = any(width not in ("0", "1") for width in values_of(flags, "force-vector-width"))
    return is_wide and not {"false", "0"}.intersection(values_of(flags, "hints-allow-reordering"))


def with_implied_flags(flags: Flags, function: Function) -> Function:
    """The loop vectorizer takes a forced width as leave to reorder what a loop carries, as if it had `reassoc`."""
    if not _may_reorder(flags):
        return function
    looping = in_loops(graph_of(function))
    inside = [each for block in function.blocks if block.label in looping for each in block.instructions]
    carried = {each.name for each in inside if each.op == "phi" and each.type.kind == "float"}
    while grown := {each.name for each in inside if each.name and _uses(each, carried)} - carried:
        carried |= grown

    def reassociable(old: Instruction) -> tuple[Instruction]:
        if old.name in carried and old.op in _REORDERED and "reassoc" not in old.flags:
            return (old._replace(flags=(*old.flags, "reassoc")),)
        return (old,)

    return expand(function, reassociable)


def _uses(instruction: Instruction, names: set[str]) -> bool:
    return any(isinstance(operand, Ref) and operand.name in names for operand in instruction.operands)
