"""A forced epilogue is an option for LLVM's own tests. The vectorizer does not check that it fits the main loop."""

from oracles.targets.flags import Flags, values_of
from reference.ir.function import Function
from reference.ir.values import Const


def epilogue_misfit(flags: Flags, source: Function, output: Function) -> str:
    """Why the forced epilogue cannot follow the main loop, if it cannot.

    This goes by the output, since LLVM ignores a forced width that it cannot cost.
    """
    forced = [int(value) for value in values_of(flags, "epilogue-vectorization-force-VF") if value.isdecimal()]
    if not forced or forced[-1] < 2:
        return ""
    width = forced[-1]
    misfits = [step for step in _steps(output) - _steps(source) if step > 1 and step % width]
    if not misfits:
        return ""
    return f"the forced epilogue of {width} does not divide the main loop's step of {min(misfits)}"


def _steps(function: Function) -> set[int]:
    """The constants that are added to a phi and then come back to it."""
    phis = [each for each in function.instructions() if each.op == "phi" and not each.type.lanes]
    steps: set[int] = set()
    for each in function.instructions():
        if each.op == "add" and isinstance(step := each.operands[1], Const):
            steps.update(step.lanes[0] for phi in phis if phi.ref == each.operands[0] and each.ref in phi.operands)
    return steps
