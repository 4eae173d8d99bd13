"""What code costs, and when one piece counts as cheaper than another."""

from typing import NamedTuple

from reference.ir.control_flow import graph_of, in_loops
from reference.ir.function import Function
from reference.ir.opcodes import OPCODES

_FREE = frozenset({"ret", "br", "phi", "bitcast", "freeze", "extractvalue", "assume", "unreachable"})


class Cost(NamedTuple):
    total: int
    in_loops: int = 0

    def beats(self, other: "Cost") -> bool:
        """A shorter loop body or, outside loops, at least 2 instructions and 20% fewer."""
        if self.in_loops or other.in_loops:
            return self.in_loops < other.in_loops
        return other.total - self.total >= 2 and self.total * 5 <= other.total * 4

    def __str__(self) -> str:
        return f"{self.total} ({self.in_loops} in loops)" if self.in_loops else str(self.total)


def ir_cost(function: Function) -> Cost:
    looping = in_loops(graph_of(function))
    costs = {block.label: sum(_cost_of(each.op) for each in block.instructions) for block in function.blocks}
    return Cost(sum(costs.values()), sum(costs[label] for label in looping))


def _cost_of(op: str) -> int:
    if op in OPCODES:
        return OPCODES[op].cost
    return 0 if op in _FREE else 1
