"""Facts about a function's control flow."""

from collections.abc import Mapping, Sequence

from reference.ir.function import Function

Graph = Mapping[str, Sequence[str]]


def graph_of(function: Function) -> dict[str, tuple[str, ...]]:
    return {block.label: block.successors for block in function.blocks}


def reachable(graph: Graph, starts: Sequence[str]) -> set[str]:
    seen: set[str] = set()
    stack = list(starts)
    while stack:
        label = stack.pop()
        if label not in seen:
            seen.add(label)
            stack.extend(graph[label])
    return seen


def in_loops(graph: Graph) -> set[str]:
    return {label for label, successors in graph.items() if label in reachable(graph, successors)}


def has_loop(function: Function) -> bool:
    return len(function.blocks) > 1 and bool(in_loops(graph_of(function)))


def execution_order(function: Function) -> list[str]:
    """The reachable blocks in reverse postorder, with a loop's body ahead of its exits."""
    entry = function.blocks[0].label
    if len(function.blocks) == 1:
        return [entry]
    graph = graph_of(function)

    def exits_last(label: str) -> list[str]:
        if len(graph[label]) < 2:
            return list(graph[label])
        return sorted(graph[label], key=lambda after: label not in reachable(graph, [after]))

    finished, seen, stack = [], {entry}, [(entry, exits_last(entry))]
    while stack:
        label, waiting = stack[-1]
        if not waiting:
            finished.append(label)
            stack.pop()
        elif (after := waiting.pop()) not in seen:
            seen.add(after)
            stack.append((after, exits_last(after)))
    return finished[::-1]


def predecessors(function: Function) -> dict[str, list[str]]:
    """A predecessor stands once for each of its edges, as in a phi."""
    found: dict[str, list[str]] = {block.label: [] for block in function.blocks}
    for block in function.blocks:
        for label in block.successors:
            found[label].append(block.label)
    return found


def dominators(function: Function) -> dict[str, set[str]]:
    """For each reachable block, the blocks on every path to it, itself included."""
    entry, *rest = execution_order(function)
    before = predecessors(function)
    found = {entry: {entry}}
    changed = True
    while changed:
        changed = False
        for label in rest:
            shared = set.intersection(*(found[p] for p in before[label] if p in found)) | {label}
            changed |= found.get(label) != shared
            found[label] = shared
    return found
