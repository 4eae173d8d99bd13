"""Take a run apart into the machine's own intrinsics, which cannot be scalarised, and the rest."""

from typing import NamedTuple

from reference.ir import edit
from reference.ir.function import Function
from reference.ir.retyping import at_vscale
from reference.ir.target_intrinsics import TARGET_INTRINSICS, lone_call, target_calls, with_needed_features
from reference.ir.values import Const, Input, Operand, splat
from reference.refinement.counterexample import Trace
from reference.semantics.langref import LangRef


class Run(NamedTuple):
    function: Function
    given: Input


def taken_apart(function: Function, given: Input) -> tuple[list[Run], Run] | None:
    """Each call alone on the operands that it had, and the function with their results in their place.

    A call that runs twice has no one result, and then there is nothing.
    """
    fixed, calls = at_vscale(function, given.vscale), {each.name: each for each in target_calls(function)}
    values = {param.name: value for param, value in zip(fixed.params, given.values, strict=True)}
    results: dict[str, Operand] = {each.name: splat(each.type, 0) for each in target_calls(fixed)}
    alone = []
    for step, value in Trace(fixed, given, LangRef(), fixed).steps:
        if call := calls.get(step.name):
            if step.name in values:
                return None
            operands = [each if isinstance(each, Const) else values[each.name] for each in step.operands]
            immediate = operands.pop().lanes[0] if TARGET_INTRINSICS[call.op].immediates else None
            lone = lone_call(call.op, (*(each.type for each in call.operands), call.type), immediate)
            numbers = tuple(Const(each.type, tuple(max(lane, 0) for lane in each.lanes)) for each in operands)
            lone = with_needed_features(lone)._replace(layout=function.layout)
            alone.append(Run(lone, Input(numbers, given.vscale if lone.scalable else 0)))
            results[step.name] = value
        values[step.name] = value
    rest = edit.expand(edit.substitute(fixed, results), lambda each: () if each.name in results else (each,))
    return alone, Run(rest, given._replace(vscale=0))
