"""The constructs of a loop. The vectorizer has code for each, so they tell its faults apart where opcodes do not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache

from reference.ir.control_flow import Dominators, loops_of
from reference.ir.function import Block, Function, Instruction
from reference.ir.opcodes import OPCODES
from reference.ir.values import Const, Operand, Ref

# Nearly every loop has operations of these families, or may have one for another as its types change.
FRAME = frozenset({"phi", "add", "icmp", "fcmp", "load", "getelementptr", "extend", "trunc"})

_Construct = tuple[str, Instruction]


@lru_cache(maxsize=1024)
def constructs_of(function: Function) -> dict[str, list[Instruction]]:
    """Each construct beyond a counter and plain accesses, with the instructions that it starts from."""
    found = defaultdict(list)
    for loop in loops_of(function):
        if loop.innermost:
            for name, site in _Loop(function, loop.blocks).constructs():
                found[name].append(site)
    return dict(found)


def sites_like(pattern: Function, function: Function) -> list[Instruction]:
    """Where the function has the pattern's constructs. There are none unless it has them all."""
    wanted, present = constructs_of(pattern), constructs_of(function)
    if not wanted.keys() <= present.keys():
        return []
    return list(dict.fromkeys(site for name in wanted for site in present[name]))


class _Loop:
    def __init__(self, function: Function, labels: frozenset[str]) -> None:
        self._labels, self._dominators = labels, Dominators(function)
        self._blocks = [block for block in function.blocks if block.label in labels]
        self._made: dict[Operand, Instruction] = {
            each.ref: each for block in self._blocks for each in block.instructions if each.name
        }
        entered = {label for block in function.blocks if block.label not in labels for label in block.successors}
        self._header = next((block for block in self._blocks if block.label in entered), self._blocks[0])
        self._latches = [block for block in self._blocks if self._header.label in block.successors]

    def constructs(self) -> Iterator[_Construct]:
        for each in self._header.instructions:
            if each.op == "phi":
                yield from ((name, each) for name in self._roles_of(each))
        for block in self._blocks:
            yield from self._exit_of(block)
            if not all(self._dominators.dominates(block.label, latch.label) for latch in self._latches):
                yield from ((f"conditional {each.op}", each) for each in block.instructions if _needs_a_mask(each))

    def _sources(self, values: Iterable[Operand]) -> set[Instruction]:
        """The instructions of one trip that the values depend on."""
        found: set[Instruction] = set()
        waiting = list(values)
        while waiting:
            each = self._made.get(waiting.pop())
            if each and each not in found:
                found.add(each)
                if each.op != "phi" or each not in self._header.instructions:
                    waiting += each.operands
        return found

    def _roles_of(self, phi: Instruction) -> Iterator[str]:
        carried = (value for value, label in zip(phi.operands, phi.labels, strict=True) if label in self._labels)
        cycle = [each for each in self._sources(carried) if each != phi and phi in self._sources([each.ref])]
        if not cycle:
            yield "recurrence"
        elif len(cycle) == 1 and (step := self._step_of(phi, cycle[0])):
            if not isinstance(step, Const):
                yield "symbolic step"
            if cycle[0].op != "add":
                yield f"induction by {cycle[0].op}"
        else:
            yield from (f"reduction by {each.op}" for each in cycle if each.op not in ("icmp", "fcmp"))

    def _step_of(self, phi: Instruction, update: Instruction) -> Operand | None:
        others = [each for each in update.operands if each != phi.ref]
        is_linear = update.op in ("add", "sub", "fadd", "fsub", "getelementptr") and len(others) == 1
        return others[0] if is_linear and others[0] not in self._made else None

    def _exit_of(self, block: Block) -> Iterator[_Construct]:
        branch = block.instructions[-1]
        if self._labels.issuperset(branch.labels) or not isinstance(condition := branch.operands[0], Ref):
            return
        if any(each.op == "load" for each in self._sources([condition])):
            yield "exit on data", self._made[condition]
        elif block not in self._latches and condition in self._made:
            yield "early exit", self._made[condition]


def _needs_a_mask(instruction: Instruction) -> bool:
    return instruction.op in ("load", "store") or (instruction.op in OPCODES and bool(OPCODES[instruction.op].divides))
