"""What two functions have in common when they fail for one reason."""

from collections.abc import Sequence
from functools import lru_cache

from reference.ir.control_flow import has_loop
from reference.ir.edit import definitions, live_operands
from reference.ir.families import family
from reference.ir.function import PLAIN, Function, Instruction
from reference.ir.opcodes import TERMINATORS
from reference.ir.types import Type, format_type
from reference.ir.values import Const, Operand, Ref
from triage.group.loops import FRAME, sites_like
from triage.oddness import main_type, traits, type_class

# These only carry a value to the operation that is at fault.
_PLUMBING = frozenset({"call", "extractvalue", "getelementptr", "freeze"})


def body(function: Function) -> list[Instruction]:
    return [each for each in function.instructions() if each.op not in TERMINATORS]


def steps_of(function: Function) -> list[Instruction]:
    """The instructions that may be at fault."""
    steps = [each for each in body(function) if each.op not in _PLUMBING]
    return steps or [each for each in body(function) if each.op != "call"] or branches_of(function)


def branches_of(function: Function) -> list[Instruction]:
    return [each for each in function.instructions() if each.op in ("br", "switch")]


def is_one_operation_at_a_machine_type(function: Function) -> bool:
    """LLVM has separate code or a table's row for each of those, so each can have a fault of its own."""
    type_ = main_type(function)
    return len(body(function)) == 1 and type_class(type_) == format_type(type_)


@lru_cache(maxsize=4096)
def families(function: Function) -> frozenset[str]:
    return frozenset(family(each.op) for each in body(function))


def occurrences(pattern: Function, function: Function) -> list[Instruction]:
    """The instructions of `function` that compute what `pattern` does. An argument of `pattern` matches any value."""
    if has_loop(pattern):  # Its last instruction would be an exit test, which every loop has.
        return sites_like(pattern, function) if families(pattern) - FRAME <= families(function) else []
    wanted = body(pattern)
    if not wanted or not families(pattern) <= families(function):
        return []
    matcher = _Matcher(pattern, function)
    return [each for each in body(function) if matcher.instruction(wanted[-1], each, {}) is not None]


# The operand that each of the pattern's names has matched so far.
_Bound = dict[str, Operand]


class _Matcher:
    """Its `instruction` and `operand` give the bindings of a match, or None."""

    def __init__(self, pattern: Function, function: Function) -> None:
        self.wanted, self.given = definitions(pattern), definitions(function)
        # One instruction says little, so all of it has to agree.
        self.exact = len(body(pattern)) == 1

    def instruction(self, wanted: Instruction, given: Instruction, bound: _Bound) -> _Bound | None:
        same_op = wanted.op == given.op if self.exact else family(wanted.op) == family(given.op)
        has_attributes = given.attributes != PLAIN or wanted.attributes == PLAIN
        if not (same_op and has_attributes and set(wanted.flags) <= set(given.flags)):
            return None
        if not self.type(wanted.type, given.type):
            return None
        if wanted.op == "phi":
            return bound
        for order in _operand_orders(given):
            found = self._operands(live_operands(wanted), order, bound)
            if found is not None:
                return found
        return None

    def _operands(self, wanted: Sequence[Operand], given: Sequence[Operand], bound: _Bound) -> _Bound | None:
        for mine, theirs in zip(wanted, given, strict=False):
            found = self.operand(mine, theirs, bound)
            if found is None:
                return None
            bound = found
        return bound

    def operand(self, wanted: Operand, given: Operand, bound: _Bound) -> _Bound | None:
        if not self.type(wanted.type, given.type):
            return None
        if isinstance(wanted, Const):
            return bound if isinstance(given, Const) and _is_as_unusual(wanted, given) else None
        if wanted.name in bound:
            return bound if bound[wanted.name] == given else None
        bound = {**bound, wanted.name: given}
        if wanted.name not in self.wanted:
            return bound
        made = self.given.get(given.name) if isinstance(given, Ref) else None
        return self.instruction(self.wanted[wanted.name], made, bound) if made else None

    def type(self, wanted: Type, given: Type) -> bool:
        if self.exact:
            return type_class(wanted) == type_class(given)
        return wanted.kind == given.kind and traits(wanted) <= traits(given)


def _operand_orders(instruction: Instruction) -> list[Sequence[Operand]]:
    """The two operands of a binary operation, and the two arms of a select, may have changed places."""
    operands = instruction.operands
    if len(operands) == 2 or instruction.op == "select":
        return [operands, (*operands[:-2], operands[-1], operands[-2])]
    return [operands]


def _is_as_unusual(wanted: Const, given: Const) -> bool:
    """If the pattern's constant has an undefined lane, or lanes that differ, then the other one must too."""
    if given.defined and not wanted.defined:
        return False
    return wanted.splat is not None or given.splat is None
