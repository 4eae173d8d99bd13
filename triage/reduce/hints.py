"""The values of the last failing run, by name, so that a candidate can be tried on the same ones."""

from oracles.compiler.machine_form import on_machine
from oracles.failure import Failure
from oracles.targets.target import Tool
from reference.ir.addresses import FIRST_GLOBAL, anchor, global_regions, region_of
from reference.ir.control_flow import has_loop
from reference.ir.function import Function
from reference.ir.resizing import refitted_by_value
from reference.ir.retyping import at_vscale
from reference.ir.types import Type
from reference.ir.values import POISON, Const, Input, Operand, Ref, filled
from reference.refinement.counterexample import Trace
from reference.refinement.judgement import Aspect
from reference.semantics.langref import LangRef


class Hints:
    def __init__(self, failure: Failure) -> None:
        function, found = failure.function, failure.verdict.counterexample
        self._function, self._counterexample = function, found
        # What `opt` made of the function, if that is what is wrong.
        self.output = failure.verdict.witness if found else None
        self._values: dict[str, Const] = {}
        self._next_name = 0
        self.wrong_lane = found.lanes[0] if found and found.lanes else 0
        # The most visits to one block that the failing input needs, or 0 where there is no loop to cut.
        self.visits = 0
        if found:
            if failure.setup.tool is Tool.LLC:
                function = on_machine(failure.setup, function)
            function = at_vscale(function, found.input.vscale)
            # A value in a loop has many steps, and the first one counts.
            trace = Trace(function, found.input, LangRef(), function)
            self.visits = trace.outcome.visits if has_loop(function) else 0
            for step, value in trace.steps:
                self._values.setdefault(step.name, value)
            self._values.update(zip((param.name for param in function.params), found.input.values, strict=True))

    def value_of(self, ref: Ref) -> Const | None:
        """The value that it had in the failing run. A crash has no run, so there any value will do."""
        if ref.type.kind == "ptr":
            return None  # An address is no constant.
        if not self._counterexample:
            return filled(ref.type, 0)
        value = self._values.get(ref.name)
        if value and ref.type.scalable and value.splat is not None:
            return filled(ref.type, value.splat)
        return value if value and value.type == ref.type else None

    def name_for(self, operand: Operand) -> str:
        """A new name that has the operand's value."""
        taken = {param.name for param in self._function.params}
        while (name := f"free{self._next_name}") in taken or name in self._values:
            self._next_name += 1
        self._next_name += 1
        value = operand if isinstance(operand, Const) else self._values.get(operand.name)
        if value:
            self._values[name] = value
        return name

    def input_for(self, candidate: Function) -> Input | None:
        if not self._counterexample:
            return None
        if candidate.scalable:
            return None  # The layout of its input need not be the one that failed.
        values = []
        for param in candidate.params:
            value = self._values.get(param.name) or filled(param.type, 0)
            fitting = (
                _address(value, param.type)
                if param.type.kind == "ptr"
                else refitted_by_value(value, param.type, self.wrong_lane)
            )
            values.append(_defined(fitting, self._counterexample.aspect))
        failed, regions = self._counterexample.input, global_regions(candidate)
        memory = [each for each in failed.memory if not each.name] if candidate.has_pointers else []
        memory += [each._replace(address=anchor(regions[each.name])) for each in failed.memory if each.name in regions]
        return Input(tuple(values), 0, tuple(memory), failed.callees)


def _address(value: Const, type_: Type) -> Const:
    """No caller can point to an alloca, and a global may have moved."""
    lanes = value.lanes if value.type == type_ else (0,) * type_.count
    return Const(type_, tuple(0 if region_of(lane) >= FIRST_GLOBAL else lane for lane in lanes))


def _defined(value: Const, aspect: Aspect) -> Const:
    """No input holds undef. A machine cannot be given poison either, and a wrong value does not need it."""
    for_poison = POISON if aspect in (Aspect.POISON, Aspect.UNDEFINED_BEHAVIOUR) else 0
    return Const(value.type, tuple(for_poison if lane == POISON else max(lane, 0) for lane in value.lanes))
