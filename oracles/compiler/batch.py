"""Give many functions to one `opt` or `llc`. A crash or hang costs one function, not the batch."""

import math
import signal
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from oracles.compiler import batch_crashes
from oracles.cpu_time import Stage, stage
from oracles.errors import ToolError
from oracles.failure import ModuleFailure
from oracles.llvm import process, timeouts
from oracles.llvm.coverage.watch import Editing, Watch
from oracles.llvm.crash import (
    crashing_function,
    declined,
    diagnosed_as_unsupported,
    read_crash,
    says_it_is_unsupported,
)
from oracles.llvm.toolchain import refusal_of, require_working
from oracles.oracle import Oracle
from oracles.setup import Options, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.function import Function, Instruction
from reference.ir.types import Type
from reference.refinement.judgement import Kind
from reference.syntax.dialect import Dialect, features_of, features_of_all
from reference.syntax.printer import Printer, print_module

# These are several times what a release build needs, so that a batch without a hang is rarely split.
_SECONDS_A_FUNCTION, _SECONDS_A_LANE = 0.002, 0.00015
# Without a stack dump, a hang is cheaper to isolate in a few wide steps than by halving.
_PIECES_AFTER_A_HANG = 8
# Each crash makes the rest of a batch run again, and the variants of one seed tend to crash alike. Not measured.
_BREAKDOWNS_OF_A_KIND = 2
_SPARED = Verdict(Kind.UNKNOWN, "it was not tried, since functions with the same opcodes broke the tool")
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)


class Printed(NamedTuple):
    """The module that a tool is given."""

    functions: Sequence[Function]
    text: str
    # The instructions that some of its lines stand for. A tool leaves many lines alone, and those need no parsing.
    lines: dict[str, Instruction]


class Piece(NamedTuple):
    """Functions that went through together, or a single one with the reason that it did not."""

    functions: Sequence[Function]
    result: bytes | Verdict
    given: Printed | None = None


def numbered(functions: Sequence[Function]) -> list[Function]:
    return [function.renamed(f"f{index}") for index, function in enumerate(functions)]


def pieces_of(items: Sequence[Function], count: int) -> list[Sequence[Function]]:
    size = math.ceil(len(items) / count)
    return [items[start : start + size] for start in range(0, len(items), size)]


def modules_of(functions: Sequence[Function]) -> list[list[Function]]:
    """Groups of functions that agree on the data layout, and on what each global and callee is."""
    modules: list[tuple[dict[str, object], list[Function]]] = []
    for function in functions:
        needs: dict[str, object] = {"": function.layout.text}
        for each in [x for block in function.blocks for x in block.instructions if x.variable or x.callee]:
            if each.variable:
                needs[each.variable.name] = each.variable
            else:
                needs[each.callee] = (each.convention, each.type, *(operand.type for operand in each.operands))
        for module in modules:
            if needs.items() <= module[0].items() or all(module[0].get(name, x) == x for name, x in needs.items()):
                break
        else:
            modules.append(module := ({}, []))
        module[0].update(needs)
        module[1].append(function)
    return [members for _, members in modules]


def refused_by_release(setup: Setup, functions: Sequence[Function]) -> dict[str, Verdict]:
    """By name, the functions that use something which this release's IR does not have."""
    toolchain, refused = setup.toolchain, {}
    if features_of_all(functions) <= toolchain.dialect:
        return {}
    for function in functions:
        if missing := features_of(function) - toolchain.dialect:
            reason = f"LLVM {toolchain.version} has no {', '.join(sorted(missing))}"
            refused[function.name] = Verdict(Kind.UNSUPPORTED, reason)
    return refused


def run_batch(setup: Setup, functions: Sequence[Function], extra: Sequence[str], options: Options) -> Iterator[Piece]:
    """The functions must have distinct names. `extra` are flags that choose the form of the output."""
    refused, dialect = refused_by_release(setup, functions), setup.toolchain.dialect
    yield from (Piece([each], refused[each.name]) for each in functions if each.name in refused)
    expressible = [each for each in functions if each.name not in refused]
    command = (*setup.command, *extra)
    watch = options.watch
    waiting: list[Sequence[Function]] = [expressible]
    # For each way in which the tool crashed, the smallest group that showed it.
    crashes: dict[Symptom, tuple[Sequence[Function], Verdict]] = {}
    breakdowns: Counter[frozenset[str]] = Counter()
    while waiting:
        group = waiting.pop()
        if spared := [each for each in group if breakdowns and breakdowns[_opcodes(each)] >= _BREAKDOWNS_OF_A_KIND]:
            yield from (Piece([each], _SPARED) for each in spared)
            group = [each for each in group if breakdowns[_opcodes(each)] < _BREAKDOWNS_OF_A_KIND]
        if not group:
            continue
        given = printed(group, dialect)
        run = partial(_run, setup, command, options.timeout, given)
        finished = watch.run(group, run) if watch else run(group, None)
        setup.toolchain.require_unchanged()
        if finished.ok:
            yield Piece(group, finished.output, given)
            continue
        if refusal := refusal_of(command):
            raise ToolError(refusal)
        verdict = _verdict_on(setup, finished)
        if options.gives_up:
            yield from (Piece([each], verdict) for each in group)
            continue
        if _is_own_crash(watch, finished, verdict) and len(group) <= len(crashes.get(verdict.symptom, (group,))[0]):
            crashes[verdict.symptom] = group, verdict
        if len(group) > 1:
            waiting += _split_after_failure(group, finished)
        else:
            require_working(command)
            yield Piece(group, verdict)
            if options.spares_lookalikes:
                breakdowns[_opcodes(group[0])] += _BREAKDOWNS_OF_A_KIND if finished.exceeded else 1
    _note_batch_crashes(setup, command, list(crashes.values()))


def _verdict_on(setup: Setup, finished: process.Finished) -> Verdict:
    """A target with a machine gets only what it implements, though some of its CPUs may not. `other` gets anything."""
    verdict = read_crash(Path(setup.program).name, finished, setup.flags)
    if verdict.is_fault and (diagnostic := diagnosed_as_unsupported(finished)):
        return Verdict(Kind.UNSUPPORTED, f"{setup.tool} declines it: {diagnostic}")
    if setup.target.judges_values or not verdict.is_fault:
        return verdict
    if declined(finished, verdict, setup.toolchain.major) or says_it_is_unsupported(verdict):
        return Verdict(Kind.UNSUPPORTED, f"llc declines it: {verdict.symptom}")
    return verdict


def _opcodes(function: Function) -> frozenset[str]:
    return frozenset(each.op for each in function.instructions())


def _is_own_crash(watch: Watch | None, finished: process.Finished, verdict: Verdict) -> bool:
    """A batch's limits are only guesses, and some signals come from outside or from our own breakpoints."""
    if finished.exceeded or finished.killed_by in _FROM_OUTSIDE or isinstance(watch, Editing):
        return False
    return verdict.kind is Kind.CRASH and not (watch and finished.killed_by is signal.SIGTRAP)


def _note_batch_crashes(
    setup: Setup, command: tuple[str, ...], crashes: Sequence[tuple[Sequence[Function], Verdict]]
) -> None:
    """A stray write ends in one signal here and another there, so a function's own signal explains them all."""
    alone = {verdict.symptom.breakdown for group, verdict in crashes if len(group) == 1}
    for group, verdict in crashes:
        if len(group) > 1 and not (verdict.symptom.breakdown is Breakdown.SIGNAL and Breakdown.SIGNAL in alone):
            require_working(command)
            whole = replace(setup, oracle=Oracle.WHOLE_MODULE, older=None, inject="")
            batch_crashes.note(ModuleFailure(whole, print_module(group, setup.toolchain.dialect), verdict))


def printed(functions: Sequence[Function], dialect: Dialect) -> Printed:
    with stage(Stage.PRINT_AND_PARSE):
        printer = Printer(dialect)
        return Printed(functions, printer.module(functions), printer.self_contained_lines())


def _split_after_failure(group: Sequence[Function], finished: process.Finished) -> list[Sequence[Function]]:
    names = [function.name for function in group]
    culprit = crashing_function(finished.log)
    if culprit in names:
        at = names.index(culprit)
        return [group[:at], group[at + 1 :], group[at : at + 1]]
    return pieces_of(group, _PIECES_AFTER_A_HANG if finished.exceeded else 2)


def _run(
    setup: Setup,
    command: tuple[str, ...],
    timeout: float,
    whole: Printed,
    group: Sequence[Function],
    environment: Mapping[str, str] | None,
) -> process.Finished:
    """A watch may run parts of the `whole` group too."""
    types = Counter([each.type for function in group for block in function.blocks for each in block.instructions])
    lanes = sum(_work_in_lanes(type_) * count for type_, count in types.items())
    allowance = _SECONDS_A_FUNCTION * len(group) + _SECONDS_A_LANE * lanes
    text = (whole if group is whole.functions else printed(group, setup.toolchain.dialect)).text.encode()
    with stage(Stage.OPT if setup.tool is Tool.OPT else Stage.LLC):
        if len(group) == 1:
            return process.run(command, text, timeout + allowance, environment)
        return timeouts.current().run(command, text, allowance, environment)


def _work_in_lanes(type_: Type) -> int:
    """A lane that is wider than a register is expanded into many instructions, so it counts as several."""
    further_registers = type_.bits // 65
    return type_.count * (1 + 8 * further_registers)
