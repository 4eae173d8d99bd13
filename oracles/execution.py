"""The execution oracle: what `llc` makes must compute what the evaluator does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from oracles.harness.callers import callers_module
from oracles.harness.program import OBJECT_FILE, CannotBuild, obstacle, program
from oracles.harness.record import ALIGNMENT
from oracles.harness.riscv_audit import miscomputed
from oracles.harness.testbench import Testbench, testbench_for
from oracles.llvm.assembly import assemblies
from oracles.llvm.batch import numbered, pieces_of, run_batch
from oracles.llvm.crash import without_particulars
from oracles.llvm.portability import for_back_end, refusal
from oracles.llvm.setup import Options, Setup
from oracles.machines.base import InvalidProgram, Runner
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.minimize import simplest, weight
from reference.refinement.samples import Samples
from reference.semantics.memory import extents

IN_THE_CALL = "passing"
# wasm SIMD got its final opcodes in time for this release.
_FINAL_WASM_SIMD = 13


class _Case(NamedTuple):
    function: Function
    testbench: Testbench


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    batch = numbered([for_back_end(function) for function in functions])
    verdicts = {f.name: Verdict("unsupported", reason) for f in batch if (reason := refusal(setup, f))}
    verdicts.update(_compile_and_run(setup, [f for f in batch if f.name not in verdicts], options))
    for function in batch:
        verdict = verdicts[function.name]
        if options.thorough and verdict.counterexample:
            verdict = _confirmed(setup, function.renamed("f"), verdict.counterexample.input, options)
        yield verdict


def examine_as(setup: Setup, compiled: Function, expected: Function, options: Options) -> Verdict:
    """Run one function's code against what another computes. This is how a fault is planted."""
    ((_, result),) = run_batch(setup, [compiled], OBJECT_FILE, options.timeout)
    if isinstance(result, Verdict):
        return result
    case = _Case(compiled, testbench_for(expected, options))
    try:
        with program(setup, [result], [(compiled, case.testbench.signature)]) as runner:
            return next(_judge(runner, [case]))
    except (CannotBuild, InvalidProgram) as error:
        return _unrunnable(setup, error)


def _compile_and_run(setup: Setup, batch: Sequence[Function], options: Options) -> Iterator[tuple[str, Verdict]]:
    objects, cases = [], []
    for functions, result in run_batch(setup, batch, OBJECT_FILE, options.timeout):
        if isinstance(result, Verdict):
            yield functions[0].name, result
            continue
        objects.append(result)
        for function in functions:
            if reason := obstacle(setup) or _beyond_records(function):
                yield function.name, Verdict("unknown", f"it compiles, but was not run: {reason}")
            else:
                cases.append(_Case(function, testbench_for(function.renamed("f"), options)))
    if not cases:
        return
    try:
        with program(setup, objects, [(case.function, case.testbench.signature) for case in cases]) as runner:
            verdicts = list(_judge(runner, cases))
    except (CannotBuild, InvalidProgram) as error:
        if len(cases) == 1:
            yield cases[0].function.name, _unrunnable(setup, error)
        else:
            for part in pieces_of([case.function for case in cases], 4):
                yield from _compile_and_run(setup, part, options)
    else:
        yield from zip((case.function.name for case in cases), verdicts, strict=True)


def _beyond_records(function: Function) -> str:
    aligned = all(extent.align <= ALIGNMENT for extent in extents(function).values())
    return "" if aligned else f"it needs memory aligned to more than {ALIGNMENT} bytes"


def _unrunnable(setup: Setup, error: Exception) -> Verdict:
    if isinstance(error, CannotBuild):
        return Verdict("unknown", f"it compiles, but {error}")
    if setup.toolchain.major < _FINAL_WASM_SIMD:
        return Verdict("unknown", "it compiles, but to a draft wasm SIMD opcode that no engine runs")
    said = str(error).rpartition("offset")[2].partition(": ")[2] or str(error)
    return Verdict(
        "crash",
        f"llc emits an invalid module: {said}",
        f"invalid module: {without_particulars(said)}",
        output=str(error),
    )


def _judge(runner: Runner, cases: Sequence[_Case]) -> Iterator[Verdict]:
    jobs = [case.testbench.job(index) for index, case in enumerate(cases)]
    results = iter(list(runner(live)) if (live := [job for job in jobs if job.records]) else [])
    for index, (_, testbench) in enumerate(cases):
        if not len(testbench.columns):
            yield Verdict("unknown", "it compiles, but no input was found on which it is defined")
            continue
        after = next(results)
        if isinstance(after, str):
            failure = next(_failures_alone(runner, index, testbench), None)
        else:
            stride = testbench.signature.stride
            row = min(testbench.wrong_rows(after)[:4], key=lambda row: weight(testbench.input(row)), default=None)
            failure = None if row is None else (row, after[row * stride : (row + 1) * stride])
        yield _miscompile(testbench, *failure) if failure else Verdict("tested", f"{len(testbench.columns)} inputs")


def _failures_alone(runner: Runner, case: int, testbench: Testbench) -> Iterator[tuple[int, bytes | str]]:
    """A job for each input, since a trap does not say which record it came in."""
    rows = [slice(row, row + 1) for row in range(len(testbench.columns))]
    for row, after in zip(rows, runner([testbench.job(case, row) for row in rows]) if rows else (), strict=True):
        if isinstance(after, str) or len(testbench.wrong_rows(after, row)):
            yield row.start, after


def _miscompile(testbench: Testbench, row: int, after: bytes | str) -> Verdict:
    found = testbench.counterexample(row, after)
    return Verdict("miscompile", found.summary(), found.aspect, found)


def _confirmed(setup: Setup, function: Function, failing: Input, options: Options) -> Verdict:
    """Alone, on the simplest input, on a second engine if there is one, and through a second caller."""
    ((_, compiled),) = run_batch(setup, [function], OBJECT_FILE, options.timeout)
    if isinstance(compiled, Verdict):
        return compiled
    case = [(function, Testbench.of(function, Samples.of([failing])).signature)]

    def on(runner: Runner, given: Input) -> Verdict | None:
        testbench = Testbench.of(function, Samples.of([given]))
        return next((_miscompile(testbench, *each) for each in _failures_alone(runner, 0, testbench)), None)

    def still_fails(inputs: Sequence[Input]) -> list[bool]:
        testbench = Testbench.of(function, Samples.of(inputs))
        failed = {testbench.columns[row] for row, _ in _failures_alone(runner, 0, testbench)}
        return [column in failed for column in range(len(inputs))]

    with program(setup, [compiled], case, second_opinion=True) as runner:
        verdict = on(runner, failing)
        if not verdict:
            return Verdict("unknown", "it failed in a batch, but not alone on a second engine")
        if options.effort.polish and failing != options.first and "no return" not in verdict.detail:
            failing = simplest(failing, still_fails)
            verdict = on(runner, failing) or verdict
    (listing,) = assemblies(setup, [function], options)
    verdict = replace(verdict, output="" if isinstance(listing, Verdict) else listing.text)
    if setup.target == "riscv64" and (wrong := miscomputed(setup, verdict.output)):
        return Verdict("unknown", f"it fails under a qemu that miscomputes {', '.join(wrong)}: install a newer one")
    try:
        with program(setup, [compiled], case, by_lane=True) as runner:
            by_lane_fails = on(runner, failing)
    except (CannotBuild, InvalidProgram) as error:
        return Verdict("unknown", f"a second caller could not confirm it: {error}")
    computes = any(each.op not in ("ret", "call") for each in function.instructions())
    if by_lane_fails and computes:
        return verdict
    verdict = replace(verdict, evidence={"caller": callers_module(case, setup.toolchain.dialect, by_lane=False)})
    if computes:  # It may trust an argument's spare high bits, or the caller may be miscompiled.
        return replace(verdict, detail=f"{verdict.detail}; it needs this caller, not one that goes lane by lane")
    return replace(verdict, detail=f"{verdict.detail}; the fault lies in passing the value", symptom=IN_THE_CALL)
