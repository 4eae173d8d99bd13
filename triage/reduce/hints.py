"""The values of the last failing run, by name, so that a candidate can be tried on the same ones."""

from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.retyping import refitted
from reference.ir.values import POISON, Const, Input, Operand, Ref, filled
from reference.refinement.counterexample import Trace
from reference.semantics.langref import LangRef


class Hints:
    def __init__(self, function: Function, verdict: Verdict) -> None:
        self._values: dict[str, Const] = {}
        self._function, self._names = function, 0
        self._failing = failing = verdict.counterexample
        self.wrong_lane = failing.lanes[0] if failing and failing.lanes else 0
        if failing:
            self._values.update(
                (step.name, value) for step, value in Trace(function, failing.input, LangRef(), function).steps[::-1]
            )
            self._values.update(zip((param.name for param in function.params), failing.input.values, strict=True))

    def value_of(self, ref: Ref) -> Const | None:
        if not self._failing:
            return filled(ref.type, 0)
        value = self._values.get(ref.name)
        return value if value and value.type == ref.type else None

    def name_for(self, operand: Operand) -> str:
        """A new name that has the operand's value."""
        taken = {param.name for param in self._function.params}
        while (name := f"free{self._names}") in taken or name in self._values:
            self._names += 1
        self._names += 1
        if value := (operand if isinstance(operand, Const) else self._values.get(operand.name)):
            self._values[name] = value
        return name

    def input_for(self, candidate: Function) -> Input | None:
        if not self._failing:
            return None
        if candidate.scalable or any(param.type.kind == "ptr" for param in candidate.params):
            return None  # The layout of its input need not be the one that failed.
        values = (self._values.get(param.name) or filled(param.type, 0) for param in candidate.params)
        pairs = zip(candidate.params, values, strict=True)
        return Input(
            tuple(
                _defined(refitted(value, param.type, self.wrong_lane), self._failing.aspect) for param, value in pairs
            )
        )


def _defined(value: Const, aspect: str) -> Const:
    """No input holds undef. A machine cannot be given poison either, and a wrong value does not need it."""
    kept = POISON if aspect in ("poison", "undefined behaviour") else 0
    return Const(value.type, tuple(kept if lane == POISON else max(lane, 0) for lane in value.lanes))
