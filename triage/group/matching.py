"""What two functions have in common when they fail for one reason."""

from functools import lru_cache

from reference.ir.edit import definitions, live_operands
from reference.ir.function import PLAIN, Function, Instruction
from reference.ir.opcodes import TERMINATORS
from reference.ir.types import Type
from reference.ir.values import Const, Operand, Ref
from reference.syntax.constants import format_type

# LLVM handles the members of a family in one place, so they tend to share a fault.
_FAMILIES = {
    "shift": ("shl", "lshr", "ashr"),
    "logic": ("and", "or", "xor"),
    "add": ("add", "sub"),
    "divide": ("udiv", "sdiv", "urem", "srem"),
    "extend": ("zext", "sext"),
    "funnel": ("fshl", "fshr"),
    "count": ("ctlz", "cttz"),
    "extreme": ("smin", "smax", "umin", "umax"),
    "saturate": ("uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"),
    "saturating shift": ("ushl.sat", "sshl.sat"),
    "order": ("scmp", "ucmp"),
}
_FAMILY_OF = {op: name for name, ops in _FAMILIES.items() for op in ops}


def family(op: str) -> str:
    if op.startswith("vector.reduce"):
        return "reduce"
    return "overflow" if op.endswith("overflow") else _FAMILY_OF.get(op, op)


def body(function: Function) -> list[Instruction]:
    return [each for each in function.instructions() if each.op not in TERMINATORS]


@lru_cache(maxsize=4096)
def families(function: Function) -> frozenset[str]:
    return frozenset(family(each.op) for each in body(function))


def traits(type_: Type) -> frozenset[str]:
    """The ways in which a type is other than a machine's scalar."""
    found = {
        "vector": type_.lanes > 0,
        "scalable": type_.scalable,
        "odd width": type_.kind in ("int", "pair") and type_.bits not in (1, 8, 16, 32, 64),
        "odd length": type_.lanes == 1 or type_.count.bit_count() > 1,
    }
    return frozenset(name for name, holds in found.items() if holds)


def type_class(type_: Type) -> str:
    """A machine's own types each have their own code in LLVM, while the others share what legalizes them."""
    found = traits(type_)
    if "odd width" in found or (type_.lanes and type_.bits == 1):
        return f"{'vector of ' * bool(type_.lanes)}{'bits' if type_.bits == 1 else 'odd width'}"
    if type_.lanes and ("odd length" in found or type_.total_bits < 64):
        return "irregular vector"
    return format_type(type_)


def occurrences(form: Function, function: Function) -> list[Instruction]:
    """The instructions of `function` that compute what `form` does. An argument of `form` is any value."""
    wanted = body(form)
    if not wanted:  # Its fault is in returning such a value at all.
        alike = traits(form.result) == traits(function.result) and form.result.lanes <= function.result.lanes
        return [
            each for each in function.instructions() if each.op == "ret" and alike and traits(form.result) - {"vector"}
        ]
    if not families(form) <= families(function):
        return []
    matcher = _Matcher(form, function)
    return [each for each in body(function) if matcher.instruction(wanted[-1], each, {}) is not None]


_Bound = dict[str, Operand]


class _Matcher:
    def __init__(self, form: Function, function: Function) -> None:
        self.wanted, self.given = definitions(form), definitions(function)
        # One instruction says little, so all of it has to agree.
        self.exact = len(body(form)) == 1

    def instruction(self, wanted: Instruction, given: Instruction, bound: _Bound) -> _Bound | None:
        alike = wanted.op == given.op if self.exact else family(wanted.op) == family(given.op)
        promised = given.attributes != PLAIN or wanted.attributes == given.attributes
        if not (alike and promised and set(wanted.flags) <= set(given.flags) and self.type(wanted.type, given.type)):
            return None
        if wanted.op == "phi":
            return bound
        mine, theirs = live_operands(wanted), given.operands
        # The last two operands of a select or a comparison change places with its condition.
        for order in (
            (theirs, (*theirs[:-2], *theirs[:-3:-1])) if len(theirs) == 2 or given.op == "select" else (theirs,)
        ):
            found: _Bound | None = bound
            for pair in zip(mine, order, strict=False):
                found = None if found is None else self.operand(*pair, found)
            if found is not None:
                return found
        return None

    def operand(self, wanted: Operand, given: Operand, bound: _Bound) -> _Bound | None:
        if not self.type(wanted.type, given.type):
            return None
        if isinstance(wanted, Const):
            alike = isinstance(given, Const) and (wanted.defined or not given.defined)
            return bound if alike and (wanted.splat is not None or given.splat is None) else None  # type: ignore[union-attr]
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
