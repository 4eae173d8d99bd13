"""Give many functions to one `opt` or `llc`. A crash or hang costs one function, not the batch."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from oracles.cpu_time import stage
from oracles.errors import ToolError
from oracles.llvm import process
from oracles.llvm.crash import crashing_function, read_crash
from oracles.llvm.setup import Setup
from oracles.llvm.timeouts import pace_of
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.syntax.dialect import features_of
from reference.syntax.printer import print_module

# Several times what a release build needs, so that an honest batch is rarely split.
_SECONDS_A_FUNCTION, _SECONDS_A_LANE = 0.002, 0.00015
# Without a trace, a hang is cheaper to corner in a few wide steps than by halving.
_PIECES_AFTER_A_HANG = 8


class Piece(NamedTuple):
    """Functions that went through together, or a single one with the reason that it did not."""

    functions: Sequence[Function]
    result: bytes | Verdict


def numbered(functions: Sequence[Function]) -> list[Function]:
    return [function.renamed(f"f{index}") for index, function in enumerate(functions)]


def pieces_of(items: Sequence[Function], count: int) -> list[Sequence[Function]]:
    size = -(-len(items) // count)
    return [items[start : start + size] for start in range(0, len(items), size)]


def run_batch(setup: Setup, functions: Sequence[Function], extra: Sequence[str], timeout: float) -> Iterator[Piece]:
    """`functions` have distinct names."""
    expressible = []
    for function in functions:
        if missing := features_of(function) - setup.toolchain.dialect:
            reason = f"LLVM {setup.toolchain.version} has no {', '.join(sorted(missing))}"
            yield Piece([function], Verdict("unsupported", reason))
        else:
            expressible.append(function)
    command = (*setup.command, *extra)
    waiting: list[Sequence[Function]] = [expressible]
    while waiting:
        group = waiting.pop()
        if not group:
            continue
        finished = _run(setup, command, group, timeout)
        if finished.ok:
            yield Piece(group, finished.output)
            continue
        if refusal := refusal_of(command):
            raise ToolError(refusal)
        names = [function.name for function in group]
        if len(group) == 1:
            yield Piece(group, read_crash(Path(command[0]).name, finished, setup.flags))
        elif (name := crashing_function(finished.log)) in names:
            at = names.index(name)
            waiting += [group[:at], group[at + 1 :], group[at : at + 1]]
        else:
            waiting += pieces_of(group, _PIECES_AFTER_A_HANG if finished.exceeded else 2)


def _run(setup: Setup, command: tuple[str, ...], group: Sequence[Function], timeout: float) -> process.Finished:
    lanes = sum(each.type.count * (1 + each.type.bits // 65 * 8) for f in group for each in f.instructions())
    allowance = _SECONDS_A_FUNCTION * len(group) + _SECONDS_A_LANE * lanes
    with stage("print and parse"):
        text = print_module(group, setup.toolchain.dialect).encode()
    with stage("opt" if setup.target == "opt" else "llc"):
        if len(group) == 1:
            return process.run(command, text, timeout + allowance)
        return pace_of(command).run(command, text, allowance)


@cache
def refusal_of(command: tuple[str, ...]) -> str:
    """Why a tool fails on an empty module, if it does: that is about the flags, and no finding."""
    finished = process.run(command)
    if finished.ok:
        return ""
    said = finished.log.strip().partition("\n")[0] or finished.ending
    return f"`{' '.join(command)}` fails on an empty module: {said}"
