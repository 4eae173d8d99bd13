"""Facts about a function's control flow."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from reference.ir.function import Function

Graph = Mapping[str, Sequence[str]]


def graph_of(function: Function) -> dict[str, tuple[str, ...]]:
    return {block.label: block.successors for block in function.blocks}


def reachable(graph: Graph, starts: Sequence[str]) -> set[str]:
    return set(_postorder(graph, starts, set()))


def _postorder(graph: Graph, starts: Sequence[str], seen: set[str]) -> Iterator[str]:
    """Walks depth first past the blocks in `seen`, and adds the others to it."""
    stack = [("", list(starts))]
    while True:
        label, waiting = stack[-1]
        if not waiting:
            stack.pop()
            if not stack:
                return
            yield label
        elif (after := waiting.pop()) not in seen:
            seen.add(after)
            stack.append((after, list(graph[after])))


def _components(graph: Graph, starts: Sequence[str]) -> list[list[str]]:
    """The strongly connected components in topological order, each with the block that is entered first in front."""
    order = list(_postorder(graph, starts, set()))[::-1]
    backwards: dict[str, list[str]] = {label: [] for label in order}
    for label in order:
        for after in graph[label]:
            backwards[after].append(label)
    seen: set[str] = set()
    return [list(_postorder(backwards, [label], seen))[::-1] for label in order if label not in seen]


def _is_loop(graph: Graph, component: list[str]) -> bool:
    return len(component) > 1 or component[0] in graph[component[0]]


def _body(graph: Graph, loop: list[str]) -> Graph:
    """One trip through a loop: its blocks, without the edges that leave it or go back to its header."""
    inside = set(loop[1:])
    return {label: [after for after in graph[label] if after in inside] for label in loop}


def in_loops(graph: Graph) -> set[str]:
    return {label for each in _components(graph, list(graph)) if _is_loop(graph, each) for label in each}


def has_loop(function: Function) -> bool:
    return len(function.blocks) > 1 and bool(in_loops(graph_of(function)))


def has_nested_loops(function: Function) -> bool:
    graph = graph_of(function)
    return any(in_loops(_body(graph, each)) for each in _components(graph, [function.blocks[0].label]))


class Loop(NamedTuple):
    blocks: frozenset[str]
    innermost: bool


def loops_of(function: Function) -> list[Loop]:
    loops = []
    waiting: list[tuple[Graph, str]] = [(graph_of(function), function.blocks[0].label)]
    while waiting:
        graph, entry = waiting.pop()
        for component in _components(graph, [entry]):
            if _is_loop(graph, component):
                body = _body(graph, component)
                loops.append(Loop(frozenset(component), not in_loops(body)))
                waiting.append((body, component[0]))
    return loops


def reverse_postorder(function: Function) -> list[str]:
    """The reachable blocks, each after those that dominate it."""
    return list(_postorder(graph_of(function), [function.blocks[0].label], set()))[::-1]


def execution_order(function: Function) -> list[str]:
    """The reachable blocks in reverse postorder, with each loop's body ahead of its exits."""
    entry = function.blocks[0].label
    if len(function.blocks) == 1:
        return [entry]
    order = []
    graph: Graph = graph_of(function)
    waiting = [(graph, each) for each in reversed(_components(graph, [entry]))]
    while waiting:
        graph, component = waiting.pop()
        if len(component) == 1:
            order += component
        else:
            body = _body(graph, component)
            waiting += [(body, each) for each in reversed(_components(body, component[:1]))]
    return order


def predecessors(function: Function) -> dict[str, list[str]]:
    """A predecessor stands once for each of its edges, as in a phi."""
    found: dict[str, list[str]] = {block.label: [] for block in function.blocks}
    for block in function.blocks:
        for label in block.successors:
            found[label].append(block.label)
    return found


class Dominators:
    """The dominator tree of the reachable blocks, by the iteration of Cooper, Harvey and Kennedy."""

    def __init__(self, function: Function) -> None:
        self._rank = {label: rank for rank, label in enumerate(reverse_postorder(function))}
        parents = self._parents(predecessors(function))
        # Numbered in preorder, the blocks that one block dominates are a range that starts with it.
        self._sizes = [1] * len(parents)
        for rank in range(len(parents) - 1, 0, -1):
            self._sizes[parents[rank]] += self._sizes[rank]
        self._starts, next_free = [0], [1]
        for rank in range(1, len(parents)):
            start = next_free[parents[rank]]
            next_free[parents[rank]] += self._sizes[rank]
            self._starts.append(start)
            next_free.append(start + 1)

    def _parents(self, before: Graph) -> dict[int, int]:
        rank = self._rank
        # With the latest predecessor first, the walks up the tree do not repeat each other.
        incoming = [sorted((rank[each] for each in before[label] if each in rank), reverse=True) for label in rank]
        parents, changed = {0: 0}, True
        while changed:
            changed = False
            for block in range(1, len(rank)):
                shared, *others = (each for each in incoming[block] if each in parents)
                for other in others:
                    while shared != other:
                        shared, other = parents[max(shared, other)], min(shared, other)
                changed |= parents.get(block) != shared
                parents[block] = shared
        return parents

    def is_reachable(self, label: str) -> bool:
        return label in self._rank

    def dominates(self, first: str, second: str) -> bool:
        """Whether `first` is on every path to the reachable block `second`. A block dominates itself."""
        if first not in self._rank:
            return False
        above, below = self._rank[first], self._rank[second]
        return 0 <= self._starts[below] - self._starts[above] < self._sizes[above]
