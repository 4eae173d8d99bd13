"""The execution oracle: what `llc` makes must compute what the evaluator does."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from oracles.compiler.assembly import Assembly, assemblies, read_assembly
from oracles.compiler.batch import numbered, pieces_of, run_batch
from oracles.compiler.machine_form import on_machine, vscales_for
from oracles.compiler.portability import refused_by_back_end
from oracles.harness.bulk_testbenches import testbenches_in_bulk
from oracles.harness.callers import callers_module
from oracles.harness.emulator_check import Trial, emulator_checked
from oracles.harness.program import OBJECT_FILE, CannotBuild, MissingHelpers, ModuleRunner, program
from oracles.harness.runs import simplified, wrong_run_among, wrong_run_in
from oracles.harness.testbench import Testbench, testbench_for
from oracles.harness.windows import memory_obstacle
from oracles.llvm import process
from oracles.llvm.crash import without_particulars
from oracles.machines.base import ILLEGAL_INSTRUCTION, TIMEOUT, InvalidProgram, Trap, UnknownInstruction
from oracles.setup import CONCRETE, QUICK, Options, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.flags import (
    VERIFY_MACHINE_CODE,
    Flags,
    abi_flags,
    caller_flags,
    cpu_attributes,
    option_of,
    without,
)
from oracles.verdict import TESTED, Verdict
from reference.ir.function import Function
from reference.refinement.judgement import Kind
from reference.refinement.minimize import is_cluttered
from reference.refinement.samples import Samples
from reference.syntax.parser import parse_module

# Under this key, the evidence of a miscompile has the `vscale` of the machine that showed it.
VSCALE_EVIDENCE = "vscale"
_CONVERSIONS = """
define float @wider(i16 %a) { %n = bitcast i16 %a to NARROW  %r = fpext NARROW %n to float  ret float %r }
define i16 @narrower(float %a) { %n = fptrunc float %a to NARROW  %r = bitcast NARROW %n to i16  ret i16 %r }
"""
_TRUNCATIONS = ("fptosi", "fptoui", "fptosi.sat", "fptoui.sat", "ftrunc", "vp.fptosi", "vp.fptoui", "vp.roundtozero")
_REMAINDER = "define float @f(float %a, float %b) { %r = frem float %a, %b  ret float %r }"
_TRIVIAL = """
define i32 @sum(i32 %a) { %r = add i32 %a, 7  ret i32 %r }
define i128 @product(i128 %a, i128 %b) { %r = mul i128 %a, %b  ret i128 %r }
define void @caller(i32 %a) { call void @use(i32 %a)  ret void }
declare void @use(i32)
"""
_ONE_FOR_EACH_UNIT = """
define i32 @sum(i32 %a) { %r = add i32 %a, 7  ret i32 %r }
define float @real(float %a, float %b) { %r = fadd float %a, %b  ret float %r }
define i32 @zeros(i32 %a) { %r = call i32 @llvm.ctlz.i32(i32 %a, i1 false)  ret i32 %r }
define <4 x i32> @lanes(<4 x i32> %a, <4 x i32> %b) { %r = sub <4 x i32> %a, %b  ret <4 x i32> %r }
"""
_UNDECODABLE = Verdict(Kind.UNKNOWN, "it has an instruction that the machine cannot decode", not_run=True)


class _Case(NamedTuple):
    function: Function
    # A testbench for each `vscale` of the machine that it is run at.
    testbenches: dict[int, Testbench]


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
        if verdict.counterexample:
            verdict = machine_misfit(setup, cpu_attributes(function.attributes)) or verdict
        if verdict.counterexample and (narrow := _misfitting_format(setup, function)):
            verdict = _not_run(f"the runtime library does not pass {narrow} as this code does")
        if options.thorough and verdict.counterexample:
            verdict = _confirmed(setup, _trial(setup, function, verdict), options)
        yield verdict


def examine_as(setup: Setup, compiled: Function, expected: Function, options: Options) -> Verdict:
    """Run one function's code against what another computes. This is how the self-test plants a fault."""
    ((_, result, _),) = run_batch(setup, [compiled], OBJECT_FILE, options)
    if isinstance(result, Verdict):
        return result
    return examine_object(setup, result, on_machine(setup, expected).renamed(compiled.name), options)


def examine_object(setup: Setup, object_file: bytes, expected: Function, options: Options) -> Verdict:
    """Run the function of that name in an object file against what it should compute."""
    if reason := setup.obstacle() or _own_obstacle(setup, expected):
        return _not_run(f"was not run: {reason}")
    try:
        return _run(setup, [object_file], [_Case(expected, _testbenches(setup, expected.renamed("f"), options))])[0]
    except (CannotBuild, InvalidProgram) as error:
        return _unrunnable(setup, expected, error)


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
    objects, runnable = [], []
    for functions, result, _ in run_batch(setup, batch, setup.output_flags, options):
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
                runnable.append(function)
    if not runnable:
        return
    in_bulk = testbenches_in_bulk(runnable, options, flushing=setup.back_end.flushes_subnormals)
    cases = [_Case(each, _testbenches(setup, each.renamed("f"), options, in_bulk.get(each.name))) for each in runnable]
    try:
        verdicts = _run(setup, objects, cases)
    except (CannotBuild, InvalidProgram) as error:
        yield from _in_parts(setup, runnable, error, options)
    else:
        yield from zip((case.function.name for case in cases), verdicts, strict=True)


def _in_parts(
    setup: Setup, functions: Sequence[Function], error: CannotBuild | InvalidProgram, options: Options
) -> Iterator[tuple[str, Verdict]]:
    """After a program of these functions could not be built or loaded."""
    if len(functions) == 1:
        yield functions[0].name, _unrunnable(setup, functions[0], error)
        return
    others = list(functions)
    if isinstance(error, MissingHelpers):
        for function, listing in zip(functions, assemblies(setup, functions, options), strict=True):
            if isinstance(listing, Assembly) and (called := listing.mentions(error.names)):
                others.remove(function)
                yield function.name, _unrunnable(setup, function, MissingHelpers(called, error.cause))
    for part in pieces_of(others, 4) if len(others) == len(functions) else [others]:
        yield from _compile_and_run(setup, part, options)


@lru_cache(maxsize=256)
def library_misfits(setup: Setup, format_name: str) -> bool:
    """Whether the plainest calls of the runtime library go wrong. It has the hard-float ABI of recent releases."""
    text = _REMAINDER if format_name == "float" else _CONVERSIONS.replace("NARROW", format_name)
    batch = numbered([on_machine(setup, probe) for probe in parse_module(text).functions.values()])
    verdicts = dict(_compile_and_run(setup, batch, QUICK))
    return any(_calls_helpers(setup, probe) for probe in batch if verdicts[probe.name].counterexample)


def _calls_helpers(setup: Setup, function: Function) -> bool:
    (listing,) = assemblies(setup, [function], QUICK)
    return isinstance(listing, Assembly) and listing.calls_helpers


def _misfitting_format(setup: Setup, function: Function) -> str:
    floats = [type_ for type_ in function.types() if type_.kind == "float"]
    # A caller may need helpers merely to pass the narrow formats.
    doubted = {type_.format.name for type_ in floats if type_.bits == 16}
    if floats and _calls_helpers(setup, function):
        doubted.add("float")
    return next((name for name in sorted(doubted) if library_misfits(setup, name)), "")


def _testbenches(
    setup: Setup, function: Function, options: Options, made: Testbench | None = None
) -> dict[int, Testbench]:
    """One for each `vscale`. One that is `made` already serves for all."""
    back_end = setup.back_end
    if made:
        return dict.fromkeys(vscales_for(setup, function.attributes), made)
    scalable = function.scalable
    return {
        vscale: testbench_for(
            function, options._replace(watch=None), vscale if scalable else 0, back_end.flushes_subnormals
        )
        for vscale in vscales_for(setup, function.attributes)
    }


def _own_obstacle(setup: Setup, function: Function) -> str:
    if not vscales_for(setup, function.attributes):
        return "the machine has no vector length that it permits"
    if miscomputed := _miscomputed_conversions(setup, function):
        return f"this qemu miscomputes {', '.join(miscomputed)}: install a newer one"
    return memory_obstacle(function)


def _miscomputed_conversions(setup: Setup, function: Function) -> list[str]:
    """Conversions of vectors are so common that it is cheaper to audit them first than to confirm each failure."""
    audit = setup.back_end.emulator_audit
    if not audit or not any(each.type.lanes and each.op in _TRUNCATIONS for each in function.instructions()):
        return []
    (listing,) = assemblies(setup, [function], QUICK)
    return audit(listing.text, ModuleRunner(setup, function.attributes)) if isinstance(listing, Assembly) else []


def _not_run(reason: str) -> Verdict:
    return Verdict(Kind.UNKNOWN, reason, not_run=True)


def _most_parameters(function: Function) -> int:
    """How many the function or one of its callees has at most, once each lane and each 64 bits is passed apart."""
    signatures = [function.params, *(each.operands for each in function.instructions() if each.op == "call")]
    counts = [sum(each.type.count * math.ceil(each.type.bits / 64) for each in values) for values in signatures]
    # A wide result is returned through one more.
    return max(counts) + 1


def _unrunnable(setup: Setup, function: Function, error: CannotBuild | InvalidProgram) -> Verdict:
    if isinstance(error, CannotBuild):
        return _not_run(str(error))
    if isinstance(error, UnknownInstruction):
        return _UNDECODABLE
    draft = setup.back_end.draft_encoding
    if draft and setup.toolchain.major < draft.final_in:
        return _not_run(f"to {draft.description}")
    limit = setup.back_end.machine.most_parameters
    if limit and _most_parameters(function) > limit:
        return _not_run(f"its vectors may be split into more than the {limit:,} parameters that the machine takes")
    # The engine's message gives a byte offset first, and that differs from case to case.
    message = str(error).rpartition("offset")[2].partition(": ")[2] or str(error)
    symptom = Symptom(Breakdown.INVALID_MODULE, without_particulars(message))
    return Verdict(Kind.CRASH, f"llc emits an invalid module: {message}", symptom, output=str(error))


def _run(setup: Setup, objects: Sequence[bytes], cases: Sequence[_Case], *, is_probe: bool = False) -> list[Verdict]:
    """Link the cases into one program, and run all inputs of each, at one vector length after another."""
    # The layout of a scalable function's record depends on `vscale`, so it has an entry in the table for each.
    entries = dict.fromkeys((case.function, each.signature) for case in cases for each in case.testbenches.values())
    numbers = {(function.name, signature): number for number, (function, signature) in enumerate(entries)}
    verdicts: dict[str, Verdict] = {}
    with program(setup, objects, list(entries)) as linked:
        for vscale in sorted({vscale for case in cases for vscale in case.testbenches}):
            due = [
                (function, testbench, numbers[function.name, testbench.signature])
                for function, testbenches in cases
                if (testbench := testbenches.get(vscale)) and len(testbench.columns)
                if verdicts.get(function.name, TESTED).passed
            ]
            if not due:
                continue
            runner = linked.runner(vscale)
            results = []
            for after in runner([testbench.job(number) for _, testbench, number in due]):
                # Each trap costs a new process, so it pays to learn at once if all of them would end so.
                if isinstance(after, Trap) and not is_probe and (misfit := machine_misfit(setup, ())):
                    return [misfit] * len(cases)
                results.append(after)
            illegal = [each for (each, *_), after in zip(due, results, strict=True) if after == ILLEGAL_INSTRUCTION]
            undecodable = set(illegal) - _trapping_on_purpose(setup, illegal)
            for (function, testbench, number), after in zip(due, results, strict=True):
                if function in undecodable:
                    verdicts[function.name] = _UNDECODABLE
                elif wrong := wrong_run_among(runner, number, testbench, after):
                    verdicts[function.name] = _at_length(setup, vscale, wrong.verdict())
                else:
                    verdicts[function.name] = Verdict(Kind.TESTED, testbench.extent)
        wrong_ones = [case.function for case in cases if verdicts.get(case.function.name, TESTED).is_fault]
        if wrong_ones and (suspect := setup.back_end.machine.miscomputed_in(linked.path.read_bytes())):
            verdicts.update(_with_one_of(suspect, setup, wrong_ones))
    never_defined = _not_run("no input was found on which it is defined")
    return [_with_lengths(setup, case, verdicts.get(case.function.name, never_defined)) for case in cases]


def _with_one_of(miscomputed: list[str], setup: Setup, functions: Sequence[Function]) -> Iterator[tuple[str, Verdict]]:
    """The functions whose own code has such an instruction. To reduce each of them first would cost seconds."""
    for function, listing in zip(functions, assemblies(setup, functions, QUICK), strict=True):
        if isinstance(listing, Assembly) and (own := [name for name in miscomputed if listing.has(name)]):
            yield function.name, _miscomputed(own)


def _trapping_on_purpose(setup: Setup, functions: Sequence[Function]) -> set[Function]:
    listed = zip(functions, assemblies(setup, functions, QUICK), strict=True)
    return {each for each, code in listed if isinstance(code, Assembly) and code.has(setup.back_end.assembly.traps)}


def machine_misfit(setup: Setup, cpu: tuple[str, ...]) -> Verdict | None:
    """`unknown`, if under the flags' CPU and a function's own the machine gets trivial code wrong.

    An encoding may mean something else there, as RISC-V's Zfinx does, and `lzcnt` on an x86 that lacks it.
    """
    flags = abi_flags(setup.flags)
    is_usual = flags == abi_flags(setup.target.flags) and not cpu
    if is_usual or _runs_trivial_code(replace(setup, flags=flags), cpu):
        return None
    return _not_run("the machine does not run even a trivial function for this CPU")


@lru_cache(maxsize=1024)
def _runs_trivial_code(setup: Setup, cpu: tuple[str, ...]) -> bool:
    probes = (each._replace(attributes=cpu) for each in parse_module(_ONE_FOR_EACH_UNIT).functions.values())
    batch = numbered([on_machine(setup, probe) for probe in probes])
    results = [result for _, result, _ in run_batch(setup, batch, OBJECT_FILE, QUICK)]
    cases = [_Case(each, _testbenches(setup, each, CONCRETE)) for each in batch]
    try:
        verdicts = _run(setup, [each for each in results if isinstance(each, bytes)], cases, is_probe=True)
    except (CannotBuild, InvalidProgram):  # Soft floating point needs helpers that we lack. Those cases say so too.
        return True
    return verdicts[0].passed and not any(verdict.is_fault for verdict in verdicts)


def _lengths(setup: Setup, vscales: Iterable[int]) -> tuple[str, ...]:
    """A remark on the length of the registers, for a machine with scalable vectors."""
    scalable = setup.back_end.scalable_vectors
    if not scalable:
        return ()
    return (f"with vector registers of {', '.join(str(each * scalable.bits_a_vscale) for each in vscales)} bits",)


def _with_lengths(setup: Setup, case: _Case, verdict: Verdict) -> Verdict:
    remarks = _lengths(setup, case.testbenches)
    return replace(verdict, remarks=remarks) if remarks and verdict.passed else verdict


def _at_length(setup: Setup, vscale: int, verdict: Verdict) -> Verdict:
    if not vscale:
        return verdict
    return replace(verdict, remarks=_lengths(setup, [vscale]), evidence={VSCALE_EVIDENCE: str(vscale)})


def _trial(setup: Setup, function: Function, verdict: Verdict) -> Trial:
    if verdict.failing_input is None:
        raise TypeError("the verdict has no failing input")
    function = on_machine(setup, function).renamed("f")
    return Trial(function, verdict.failing_input, int(verdict.evidence.get(VSCALE_EVIDENCE, 0)))


def _confirmed(setup: Setup, trial: Trial, options: Options) -> Verdict:
    """Run a miscompile again: alone, on a second engine if there is one, and through a second caller."""
    function = trial.function
    ((_, compiled, _),) = run_batch(setup, [function], OBJECT_FILE, options)
    if isinstance(compiled, Verdict):
        return compiled
    testbench = Testbench.of(function, Samples.of([trial.given]))
    cases = [(function, testbench.signature)]
    with program(setup, [compiled], cases) as linked:
        runner = linked.runner(trial.vscale, second_opinion=True)
        wrong = wrong_run_in(runner, testbench)
        if not wrong:
            return Verdict(Kind.UNKNOWN, "it failed in a batch, but not alone on a second engine")
        if miscomputed := setup.back_end.machine.miscomputed_in(linked.path.read_bytes()):
            return _miscomputed(miscomputed)
        # The caller's own input stays as it is. So does one that times out, since each try would wait as long.
        is_kept = trial.given == options.first and not is_cluttered(trial.given)
        if options.effort.polish and not is_kept and wrong.after != TIMEOUT:
            plainer = simplified(runner, function, trial.given, flushing=setup.back_end.flushes_subnormals)
            wrong = wrong_run_in(runner, Testbench.of(function, Samples.of([plainer]))) or wrong
    (listing,) = assemblies(setup, [function], options)
    verdict = _at_length(setup, trial.vscale, wrong.verdict())
    verdict = replace(verdict, output="" if isinstance(listing, Verdict) else listing.text)

    audit = setup.back_end.emulator_audit
    if audit and (miscomputed := audit(verdict.output, ModuleRunner(setup, function.attributes))):
        return _miscomputed(miscomputed)

    try:
        with program(setup, [compiled], cases, by_lane=True) as linked:
            fails_by_lane = wrong_run_in(linked.runner(trial.vscale), wrong.testbench) is not None
    except (CannotBuild, InvalidProgram) as error:
        return Verdict(Kind.UNKNOWN, f"a second caller could not confirm it: {error}")
    computes = any(each.op not in ("ret", "call") for each in function.instructions())
    if not (fails_by_lane and computes):
        caller = callers_module(cases, setup.toolchain.dialect, by_lane=False)
        verdict = _with_caller(setup, verdict, caller, computes=computes, fails_by_lane=fails_by_lane)
    return emulator_checked(setup, replace(trial, given=wrong.testbench.input(wrong.row)), verdict)


def _miscomputed(instructions: Sequence[str]) -> Verdict:
    names = ", ".join(instructions)
    return Verdict(Kind.UNKNOWN, f"it fails under an emulator that miscomputes {names}")


def _with_caller(setup: Setup, verdict: Verdict, caller: str, *, computes: bool, fails_by_lane: bool) -> Verdict:
    evidence = {**verdict.evidence, "caller": caller}
    if computes:  # The function may trust an argument's spare high bits, or the caller may be miscompiled.
        remark = "it needs this caller, not one that goes lane by lane"
        return replace(verdict, evidence=evidence, remarks=(*verdict.remarks, remark))
    listing = process.run([setup.toolchain.llc, *caller_flags(setup.flags), "-o", "-"], caller.encode())
    evidence["caller_output"] = read_assembly(listing.output.decode(errors="replace"), setup.back_end.assembly).text
    remark = "the fault lies in passing the value" if fails_by_lane else "a caller that goes lane by lane is right"
    symptom = Symptom(in_call=True, only_in_caller=not fails_by_lane)
    return replace(verdict, evidence=evidence, remarks=(*verdict.remarks, remark), symptom=symptom)
