"""The execution oracle: what `llc` makes must compute what the evaluator does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from oracles.compiler.assembly import Assembly, assemblies
from oracles.compiler.batch import numbered, pieces_of, run_batch
from oracles.compiler.machine_form import on_machine
from oracles.compiler.portability import refused_by_back_end
from oracles.harness.callers import callers_module
from oracles.harness.program import OBJECT_FILE, CannotBuild, ModuleRunner, program
from oracles.harness.record import ALIGNMENT
from oracles.harness.testbench import Testbench, testbench_for
from oracles.llvm.crash import without_particulars
from oracles.machines.base import ILLEGAL_INSTRUCTION, TIMEOUT, InvalidProgram, Runner, Trap
from oracles.setup import QUICK, Options, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.flags import VERIFY_MACHINE_CODE, Flags, abi_flags, cpu_flags, option_of, without
from oracles.verdict import Verdict
from reference.ir.extents import extents
from reference.ir.function import Function
from reference.ir.values import Input
from reference.refinement.judgement import Kind
from reference.refinement.minimize import simplest, weight
from reference.refinement.samples import Samples
from reference.syntax.parser import parse_module

# The simplest of this many wrong inputs is the one that is reported.
_WRONG_INPUTS_TO_COMPARE = 4
_TRIVIAL = """
define i32 @sum(i32 %a) { %r = add i32 %a, 7  ret i32 %r }
define i128 @product(i128 %a, i128 %b) { %r = mul i128 %a, %b  ret i128 %r }
define void @caller(i32 %a) { call void @use(i32 %a)  ret void }
declare void @use(i32)
"""


class _Case(NamedTuple):
    function: Function
    testbench: Testbench


class _WrongRun(NamedTuple):
    """One row of a testbench, with the wrong record or the trap that it gave."""

    testbench: Testbench
    row: int
    after: bytes | Trap

    def verdict(self) -> Verdict:
        found = self.testbench.counterexample(self.row, self.after)
        return Verdict(Kind.MISCOMPILE, found.summary(), Symptom(aspect=found.aspect), found)


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    batch = numbered([on_machine(setup, function) for function in functions])
    verdicts = refused_by_back_end(setup, batch)
    accepted = [function for function in batch if function.name not in verdicts]
    verdicts.update(_compile_and_run(setup, accepted, options))
    for function in batch:
        verdict = verdicts[function.name]
        spoiling = _flags_for_listings_only(setup) if verdict.is_fault else ()
        if spoiling and _has_listing(setup, function):
            verdict = _not_run(f"even a trivial function does not run with {' '.join(spoiling)}")
        if options.thorough and verdict.counterexample:
            verdict = _confirmed(setup, function.renamed("f"), verdict.counterexample.input, options)
        yield verdict


def examine_as(setup: Setup, compiled: Function, expected: Function, options: Options) -> Verdict:
    """Run one function's code against what another computes. This is how the self-test plants a fault."""
    ((_, result),) = run_batch(setup, [compiled], OBJECT_FILE, options.timeout)
    if isinstance(result, Verdict):
        return result
    case = _Case(compiled, testbench_for(expected, options, setup.back_end.vscale_for(expected)))
    try:
        return _run(setup, [result], [case])[0]
    except (CannotBuild, InvalidProgram) as error:
        return _unrunnable(setup, error)


@lru_cache(maxsize=256)
def _flags_for_listings_only(setup: Setup) -> Flags:
    """The unusual flags, if with them trivial functions give assembly but no working code, as in LLVM's own tests."""
    usual = (*abi_flags(setup.flags), *setup.target.flags, VERIFY_MACHINE_CODE)
    kept = tuple(flag for flag in setup.flags if flag in usual or option_of(flag) == "O")
    trivial = numbered(list(parse_module(_TRIVIAL).functions.values()))

    def fails(tried: Setup) -> bool:
        return any(verdict.is_fault for _, verdict in _compile_and_run(tried, trivial, QUICK))

    if kept == setup.flags or not fails(setup) or fails(replace(setup, flags=kept)):
        return ()
    return without(setup.flags, *kept) if all(_has_listing(setup, function) for function in trivial) else ()


def _has_listing(setup: Setup, function: Function) -> bool:
    return isinstance(assemblies(setup, [function], QUICK)[0], Assembly)


def _compile_and_run(setup: Setup, batch: Sequence[Function], options: Options) -> Iterator[tuple[str, Verdict]]:
    objects, cases = [], []
    for functions, result in run_batch(setup, batch, OBJECT_FILE, options.timeout):
        if isinstance(result, Verdict):
            yield functions[0].name, result
            continue
        obstacle = setup.obstacle() or setup.back_end.obstacle_in(result)
        if not obstacle:
            objects.append(result)
        for function in functions:
            if reason := obstacle or _own_obstacle(setup, function):
                yield function.name, _not_run(f"was not run: {reason}")
            else:
                testbench = testbench_for(function.renamed("f"), options, setup.back_end.vscale_for(function))
                cases.append(_Case(function, testbench))
    if not cases:
        return
    try:
        verdicts = _run(setup, objects, cases)
    except (CannotBuild, InvalidProgram) as error:
        if len(cases) == 1:
            yield cases[0].function.name, _unrunnable(setup, error)
        else:
            for part in pieces_of([case.function for case in cases], 4):
                yield from _compile_and_run(setup, part, options)
    else:
        yield from zip((case.function.name for case in cases), verdicts, strict=True)


def _own_obstacle(setup: Setup, function: Function) -> str:
    asked = cpu_flags(function.attributes)
    if asked and (reason := replace(setup, flags=(*setup.flags, *asked)).obstacle()):
        return reason
    aligned = all(extent.align <= ALIGNMENT for extent in extents(function).values())
    return "" if aligned else f"it needs memory aligned to more than {ALIGNMENT} bytes"


def _not_run(reason: str) -> Verdict:
    return Verdict(Kind.UNKNOWN, reason, not_run=True)


def _unrunnable(setup: Setup, error: CannotBuild | InvalidProgram) -> Verdict:
    if isinstance(error, CannotBuild):
        return _not_run(str(error))
    draft = setup.back_end.draft_encoding
    if draft and setup.toolchain.major < draft.final_in:
        return _not_run(f"to {draft.description}")
    # The engine's message gives a byte offset first, and that differs from case to case.
    message = str(error).rpartition("offset")[2].partition(": ")[2] or str(error)
    symptom = Symptom(Breakdown.INVALID_MODULE, without_particulars(message))
    return Verdict(Kind.CRASH, f"llc emits an invalid module: {message}", symptom, output=str(error))


def _run(setup: Setup, objects: Sequence[bytes], cases: Sequence[_Case]) -> list[Verdict]:
    """Link the cases into one program, and run all inputs of each."""
    with program(setup, objects, [(case.function, case.testbench.signature) for case in cases]) as runner:
        jobs = [case.testbench.job(index) for index, case in enumerate(cases) if len(case.testbench.columns)]
        results = dict(zip((job.case for job in jobs), runner(jobs), strict=True)) if jobs else {}
        return [_judge(setup, runner, index, case, results.get(index)) for index, case in enumerate(cases)]


def _judge(setup: Setup, runner: Runner, index: int, case: _Case, after: bytes | Trap | None) -> Verdict:
    testbench = case.testbench
    if after is None:
        return _not_run("no input was found on which it is defined")
    if after == ILLEGAL_INSTRUCTION and not _traps_on_purpose(setup, case.function):
        return _not_run("it has an instruction that the machine cannot decode")
    if isinstance(after, Trap):
        wrong = next(_wrong_runs_alone(runner, index, testbench), None)
    else:
        wrong = _simplest_wrong_run(testbench, after)
    return wrong.verdict() if wrong else Verdict(Kind.TESTED, f"{len(testbench.columns)} inputs")


def _traps_on_purpose(setup: Setup, function: Function) -> bool:
    (listing,) = assemblies(setup, [function], QUICK)
    return isinstance(listing, Assembly) and listing.has(setup.back_end.assembly.traps)


def _simplest_wrong_run(testbench: Testbench, after: bytes) -> _WrongRun | None:
    rows = testbench.wrong_rows(after)[:_WRONG_INPUTS_TO_COMPARE]
    if not len(rows):
        return None
    row = min(rows, key=lambda row: weight(testbench.input(row)))
    stride = testbench.signature.stride
    return _WrongRun(testbench, row, after[row * stride : (row + 1) * stride])


def _wrong_runs_alone(runner: Runner, case: int, testbench: Testbench) -> Iterator[_WrongRun]:
    """Each input gets a job of its own, since a trap does not say which record caused it."""
    rows = [slice(row, row + 1) for row in range(len(testbench.columns))]
    if not rows:
        return
    jobs = [testbench.job(case, row) for row in rows]
    for row, after in zip(rows, runner(jobs), strict=True):
        if isinstance(after, Trap) or len(testbench.wrong_rows(after, row)):
            yield _WrongRun(testbench, row.start, after)


def _wrong_run_on(runner: Runner, function: Function, given: Input) -> _WrongRun | None:
    return next(_wrong_runs_alone(runner, 0, Testbench.of(function, Samples.of([given]))), None)


def _simplified(runner: Runner, function: Function, failing: Input) -> Input:
    def still_fails(inputs: Sequence[Input]) -> list[bool]:
        testbench = Testbench.of(function, Samples.of(inputs))
        failed = {testbench.columns[wrong.row] for wrong in _wrong_runs_alone(runner, 0, testbench)}
        return [column in failed for column in range(len(inputs))]

    return simplest(failing, still_fails)


def _confirmed(setup: Setup, function: Function, failing: Input, options: Options) -> Verdict:
    """Run a miscompile again: alone, on a second engine if there is one, and through a second caller."""
    ((_, compiled),) = run_batch(setup, [function], OBJECT_FILE, options.timeout)
    if isinstance(compiled, Verdict):
        return compiled
    cases = [(function, Testbench.of(function, Samples.of([failing])).signature)]
    with program(setup, [compiled], cases, second_opinion=True) as runner:
        wrong = _wrong_run_on(runner, function, failing)
        if not wrong:
            return Verdict(Kind.UNKNOWN, "it failed in a batch, but not alone on a second engine")
        # The caller's own input stays as it is. So does one that times out, since each try would wait as long.
        if options.effort.polish and failing != options.first and wrong.after != TIMEOUT:
            failing = _simplified(runner, function, failing)
            wrong = _wrong_run_on(runner, function, failing) or wrong
    (listing,) = assemblies(setup, [function], options)
    verdict = replace(wrong.verdict(), output="" if isinstance(listing, Verdict) else listing.text)

    audit = setup.back_end.emulator_audit
    if audit and (miscomputed := audit(verdict.output, ModuleRunner(setup))):
        names = ", ".join(miscomputed)
        return Verdict(Kind.UNKNOWN, f"it fails under a qemu that miscomputes {names}: install a newer one")

    try:
        with program(setup, [compiled], cases, by_lane=True) as runner:
            fails_by_lane = _wrong_run_on(runner, function, failing) is not None
    except (CannotBuild, InvalidProgram) as error:
        return Verdict(Kind.UNKNOWN, f"a second caller could not confirm it: {error}")
    computes = any(each.op not in ("ret", "call") for each in function.instructions())
    if fails_by_lane and computes:
        return verdict
    verdict = replace(verdict, evidence={"caller": callers_module(cases, setup.toolchain.dialect, by_lane=False)})
    if computes:  # The function may trust an argument's spare high bits, or the caller may be miscompiled.
        return replace(verdict, remarks=("it needs this caller, not one that goes lane by lane",))
    return replace(verdict, remarks=("the fault lies in passing the value",), symptom=Symptom(in_call=True))
