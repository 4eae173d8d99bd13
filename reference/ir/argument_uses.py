"""What a function does with its arguments, so that inputs can be chosen on which it is defined and finishes.

It is only a guess: a wrong one wastes inputs, but changes no judgement of an input.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from reference.ir.accesses import ACCESSES, BULK, HISTOGRAM, alignment_of, pointer_place
from reference.ir.control_flow import loops_of
from reference.ir.function import Function, Instruction
from reference.ir.types import Type
from reference.ir.values import Operand, Ref

# A root is an argument, an alloca, a global with its `@`, or this: whatever the pointers in memory point to.
POINTED_TO = "@"
# Before a root, this stands for the numbers that are loaded from it.
CONTENTS = "*"


@dataclass
class Uses:
    """The keys and members are roots."""

    # The lane that is most worth putting behind each pointer, and the strictest alignment that it is used with.
    elements: dict[str, Type] = field(default_factory=dict)
    alignments: dict[str, int] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)
    # What decides when an innermost loop ends, when another loop does, and where memory is accessed.
    counts: set[str] = field(default_factory=set)
    outer_counts: set[str] = field(default_factory=set)
    indices: set[str] = field(default_factory=set)
    # What each trip may multiply or add again, so that a large value takes a loop far.
    strides: set[str] = field(default_factory=set)
    # Pointer arguments of which the first runs up to the second.
    ranges: set[tuple[str, str]] = field(default_factory=set)


def uses_of(function: Function) -> Uses:
    flow, uses = _Flow(function), Uses()
    for each in function.instructions():
        for place, operand in enumerate(each.operands):
            if operand.type.kind == "ptr":
                _note_pointer(uses, each, place, flow.roots(operand))
            elif _places_an_access(each, place):
                uses.indices |= flow.roots(operand)
    uses.strides.update(*map(flow.roots, _strides(function)))
    _prefer_indices(uses, function, flow)
    pointers = [param.name for param in function.params if param.type.kind == "ptr"]
    for tested, innermost in _exit_tests(function):
        roots = flow.roots(tested)
        (uses.counts if innermost else uses.outer_counts).update(roots)
        ends = [name for name in pointers if name in roots]
        uses.ranges.update(pairwise(ends[:2]))
    return uses


def _strides(function: Function) -> Iterator[Operand]:
    """The steps of inductions, the factors of a product of two variables, and the strides and lengths of accesses."""
    carried = {(phi.ref, operand) for phi in function.instructions() if phi.op == "phi" for operand in phi.operands}
    for each in function.instructions():
        is_product = each.op in ("mul", "shl") and all(isinstance(operand, Ref) for operand in each.operands)
        if is_product or any((operand, each.ref) in carried for operand in each.operands):
            yield from (operand for operand in each.operands if (operand, each.ref) not in carried)
        elif each.op != "getelementptr":
            yield from (operand for place, operand in enumerate(each.operands) if _places_an_access(each, place))


def _prefer_indices(uses: Uses, function: Function, flow: "_Flow") -> None:
    """An object of indices gets the widest integer that is loaded from it, so that any narrower is small too."""
    loads = [each for each in function.instructions() if each.op in ACCESSES and each.type.kind == "int" and each.name]
    for load in sorted(loads, key=lambda each: each.type.bits):
        for root in flow.roots(load.operands[pointer_place(load.op)]):
            if CONTENTS + root in uses.indices and uses.elements.get(root, load.type).kind != "ptr":
                uses.elements[root] = load.type.scalar


def _places_an_access(each: Instruction, place: int) -> bool:
    if each.op in ACCESSES:
        return ACCESSES[each.op][place] in ("stride", "length")
    return each.op == "getelementptr" or (each.op in BULK and place == 2)


def _note_pointer(uses: Uses, each: Instruction, place: int, roots: set[str]) -> None:
    is_address = each.op in ACCESSES and place == pointer_place(each.op)
    if (is_address and not each.name) or (each.op in (*BULK, HISTOGRAM) and place == 0):
        uses.written |= roots
    for root in roots:
        if is_address or each.operand_attributes:
            uses.alignments[root] = max(uses.alignments.get(root, 1), alignment_of(each, place))
        if each.op == HISTOGRAM:
            uses.elements.setdefault(root, each.operands[1].type)
        if is_address and (root not in uses.elements or each.type.kind == "ptr"):
            uses.elements[root] = each.access_type.scalar


def _exit_tests(function: Function) -> Iterator[tuple[Operand, bool]]:
    """Each value by which a loop may be left, and whether that loop is an innermost one."""
    ends = {block.label: block.instructions[-1] for block in function.blocks}
    for loop in loops_of(function):
        for label in loop.blocks:
            if ends[label].operands and not loop.blocks.issuperset(ends[label].labels):
                yield ends[label].operands[0], loop.innermost


class _Flow:
    """The roots that each value is computed from, followed through allocas."""

    def __init__(self, function: Function) -> None:
        self._allocas = {each.name for each in function.instructions() if each.op == "alloca"}
        self._pointers = {param.name for param in function.params if param.type.kind == "ptr"}
        self._roots: dict[str, set[str]] = defaultdict(set, {param.name: {param.name} for param in function.params})
        known = -1
        while known != (known := sum(map(len, self._roots.values()))):
            for each in function.instructions():
                self._follow(each)

    def roots(self, operand: Operand) -> set[str]:
        return self._roots[operand.name] if isinstance(operand, Ref) else set()

    def _follow(self, each: Instruction) -> None:
        if each.op == "alloca":
            self._roots[each.name].add(each.name)
        elif each.variable:
            self._roots[each.name].add(f"@{each.variable.name}")
        elif each.op in ACCESSES:
            for root in list(self.roots(each.operands[pointer_place(each.op)])):
                self._follow_access(each, root)
        elif each.name:
            self._roots[each.name].update(*map(self.roots, each.operands))

    def _follow_access(self, each: Instruction, root: str) -> None:
        if root in self._allocas and each.name:
            self._roots[each.name] |= self._roots[CONTENTS + root]
        elif root in self._allocas:
            self._roots[CONTENTS + root] |= self.roots(each.operands[0])
        elif each.name and (root in self._pointers or root[0] == "@"):
            self._roots[each.name].add(POINTED_TO if each.type.kind == "ptr" else CONTENTS + root)
