"""Note, while a tool does its usual work on batches, which function was the first to reach each block."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from oracles.llvm import process
from oracles.llvm.coverage.addresses import shared, union, without
from oracles.llvm.coverage.image import NO_BLOCKS, Addresses
from oracles.llvm.coverage.tracer import Trace, run_edited, trace_run
from oracles.llvm.toolchain import Toolchain
from reference.ir.function import Function

# It gives some functions to the tool, with these further variables in its environment.
RunBatch = Callable[[Sequence[Function], Mapping[str, str]], process.Finished]

# Where the tracer cannot tell functions apart, halving the batch does. Blocks that this leaves stay unseen.
_MOST_RUNS_FOR_HALVING = 24


class Sighting(NamedTuple):
    function: Function
    blocks: Addresses


class Watch:
    def __init__(self, toolchain: Toolchain, tool: str, unseen: Addresses, focus: Addresses = NO_BLOCKS) -> None:
        self._toolchain, self._tool = toolchain, tool
        self._unseen, self._focus = unseen, focus
        self._runs_left = 0
        # The functions that were the first to reach some of the unseen blocks, each with those.
        self.firsts: list[Sighting] = []
        # The functions that reached blocks of the focus, each with all that it reached there.
        self.paths: list[Sighting] = []
        # The names of those, and of all functions of a batch that entered it if they cannot be told apart.
        self.entering: set[str] = set()

    def run(self, functions: Sequence[Function], run: RunBatch) -> process.Finished:
        traced = self._trace(functions, run, union([self._unseen, self._focus]))
        is_final = traced.finished.ok or len(functions) == 1
        if is_final and not traced.by_function and len(shared(traced.reached, self._focus)):
            self.entering.update(function.name for function in functions)
        self._runs_left = _MOST_RUNS_FOR_HALVING
        self._credit(functions, traced, run)
        return traced.finished

    def _trace(self, functions: Sequence[Function], run: RunBatch, blocks: Addresses) -> Trace:
        return trace_run(self._toolchain, self._tool, partial(run, functions), len(functions), blocks, self._focus)

    def _credit(self, functions: Sequence[Function], traced: Trace, run: RunBatch) -> None:
        if not traced.finished.ok:
            return
        if len(functions) == 1:
            self._note(functions[0], traced.reached)
        elif traced.by_function:
            for function, blocks in zip(functions, traced.by_function, strict=True):
                self._note(function, blocks)
        else:
            middle = len(functions) // 2
            for half in (functions[:middle], functions[middle:]):
                if self._runs_left and self._is_news(traced.reached):
                    self._runs_left -= 1
                    self._credit(half, self._trace(half, run, traced.reached), run)

    def _is_news(self, blocks: Addresses) -> bool:
        enters_focus_first = not self.paths and len(shared(blocks, self._focus)) > 0
        return enters_focus_first or len(shared(blocks, self._unseen)) > 0

    def _note(self, function: Function, blocks: Addresses) -> None:
        if not len(blocks):
            return
        if len(first := shared(blocks, self._unseen)):
            self.firsts.append(Sighting(function, first))
            self._unseen = without(self._unseen, first)
        if len(path := shared(blocks, self._focus)):
            self.paths.append(Sighting(function, path))
            self.entering.add(function.name)


class Editing(Watch):
    """It notes nothing, and runs the tool with other machine code at some addresses."""

    def __init__(self, toolchain: Toolchain, tool: str, edits: Mapping[int, bytes]) -> None:
        super().__init__(toolchain, tool, NO_BLOCKS)
        self._edits = edits

    def run(self, functions: Sequence[Function], run: RunBatch) -> process.Finished:
        return run_edited(self._toolchain, self._tool, partial(run, functions), self._edits)
