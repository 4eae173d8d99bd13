"""A check on ourselves: LLVM's constant folder must not contradict a counterexample, nor emulators one with memory.

The evaluator and Z3 share their rules, so they would share a mistake too.
"""

from dataclasses import replace
from typing import NamedTuple

from oracles.compiler.machine_form import on_machine
from oracles.harness.emulator_check import machine_agrees
from oracles.harness.lone_calls import taken_apart
from oracles.harness.testbench import Testbench
from oracles.harness.windows import memory_obstacle
from oracles.llvm.toolchain import Toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, Setup
from oracles.symptom import Symptom
from oracles.targets.aarch64 import AARCH64
from oracles.targets.opt import OPT
from oracles.targets.wasm32 import WASM32
from oracles.verdict import Verdict
from reference.ir.data_layout import DataLayout
from reference.ir.edit import expand, fresh_name, substitute
from reference.ir.function import PLAIN, Function, Instruction, Param
from reference.ir.retyping import at_vscale
from reference.ir.target_intrinsics import target_calls
from reference.ir.values import Const, Input
from reference.refinement.counterexample import Trace
from reference.refinement.judgement import Kind
from reference.refinement.samples import Samples
from reference.semantics.langref import LangRef
from reference.syntax.constants import format_constant

FOLDING = ("-passes=instsimplify,simplifycfg,instsimplify",)
_FOLDING_BEFORE_13 = ("-passes=instsimplify,simplify-cfg,instsimplify",)
# These emulators can settle a dispute with the folder on any host, since they come as Python packages.
_REFEREES = (AARCH64, WASM32)


def with_constants(function: Function, given: Input) -> Function:
    values = {param.name: value for param, value in zip(function.params, given.values, strict=True)}
    return substitute(function, values)._replace(params=(), result_attributes=PLAIN)


def folded_result(function: Function | Verdict) -> Const | None:
    if isinstance(function, Verdict) or len(function.blocks) > 1:
        return None
    returned = function.blocks[0].instructions[-1].operands
    return returned[0] if returned and isinstance(returned[0], Const) else None


def cross_checked(setup: Setup, source: Function, verdict: Verdict) -> Verdict:
    """The verdict with a remark on the check, or `unknown` if the folder disagrees and no emulator takes our side."""
    if not verdict.counterexample:
        return verdict
    given = verdict.counterexample.input
    if verdict.witness:
        source = source._replace(layout=verdict.witness.layout)
    functions = {"the source": source, "the output": verdict.witness}
    opinions = {name: _joint_opinion(setup.toolchain, each, given) for name, each in functions.items() if each}
    for opinion in opinions.values():
        if opinion.objects:
            return Verdict(
                Kind.UNKNOWN,
                verdict.reason,
                Symptom(held_back=True),
                verdict.counterexample,
                remarks=verdict.remarks,
                origin=verdict.origin,
                objection=opinion.text,
            )
    remark = ", ".join(f"{name} was {opinion.text}" for name, opinion in opinions.items())
    return replace(verdict, remarks=(*verdict.remarks, remark))


class _Opinion(NamedTuple):
    text: str
    objects: bool = False


def _joint_opinion(toolchain: Toolchain, function: Function, given: Input) -> _Opinion:
    """A machine's own intrinsics mean what the machine does, so the folder is asked only about the rest."""
    if target_calls(function) and (parts := taken_apart(function, given)):
        calls, rest = parts
        answers = {machine_agrees(toolchain, call) for call in calls}
        if False in answers:
            return _Opinion("the machine does not give what we do for one of its intrinsics", objects=True)
        if answers == {True}:
            opinion = _opinion(toolchain, *rest)
            return opinion._replace(text=f"{opinion.text}, with its intrinsics run on their machine")
    return _opinion(toolchain, at_vscale(function, given.vscale), given._replace(vscale=0))


def _opinion(toolchain: Toolchain, function: Function, given: Input) -> _Opinion:
    if function.has_pointers:
        return _opinion_of_emulators(toolchain, function, given)
    if any(each.op == "call" and each.name for each in function.instructions()):
        return _Opinion("not cross-checked (the constant folder cannot be given a callee)")
    trace = Trace(function, given, LangRef(), function)
    ours = trace.result()
    if trace.undefined_at:
        return _Opinion("not cross-checked (the constant folder does not show undefined behaviour)")
    if ours is None:
        return _Opinion("not cross-checked (it has no result)")
    folding = correctness_setup(toolchain, OPT.name, FOLDING if toolchain.major >= 13 else _FOLDING_BEFORE_13)
    if function.layout.big_endian and not function.layout.text:
        function = function._replace(layout=DataLayout.of("E"))
    (folded,) = optimized(folding, [with_constants(function, given)], QUICK)
    theirs = folded_result(folded)
    if theirs is None:
        return _Opinion("not cross-checked (LLVM does not fold it to a constant)")
    if not _contradict(ours, theirs):
        if ours.defined or ours == theirs:
            return _Opinion("cross-checked with the constant folder")
        return _Opinion("cross-checked with the constant folder, but for its poison and undef")
    if _an_emulator_agrees(toolchain, function, given):
        return _Opinion("cross-checked with an emulator, against the constant folder")
    text = f"LLVM's constant folder gives {format_constant(theirs)} where we give {format_constant(ours)}"
    return _Opinion(text, objects=True)


def _opinion_of_emulators(toolchain: Toolchain, function: Function, given: Input) -> _Opinion:
    """The constant folder cannot be given memory. A back end may have a fault too, so only all of them can object."""
    if function.layout.big_endian or given.callees:
        return _Opinion("not cross-checked (no emulator can be given this input)")
    options = QUICK._replace(first=given, effort=QUICK.effort._replace(samples=1))
    objections = []
    for setup in (correctness_setup(toolchain, target.name) for target in _REFEREES):
        if memory_obstacle(function) or not len(Testbench.of(on_machine(setup, function), Samples.of([given])).columns):
            break
        verdict = examine_one(setup, function, options)
        if verdict.kind is Kind.TESTED:
            return _Opinion("cross-checked with an emulator")
        if verdict.counterexample:
            objections.append(f"{verdict.counterexample.got} where we give {verdict.counterexample.expect}")
    if len(objections) == len(_REFEREES):
        return _Opinion(f"two emulators disagree with us, and one gives {objections[0]}", objects=True)
    return _Opinion("not cross-checked (no emulator can run it on this input)")


def _contradict(ours: Const, theirs: Const) -> bool:
    """Whether the folder has anything else where we have a number. It may make anything of poison and undef."""
    return any(our >= 0 and our != their for our, their in zip(ours.lanes, theirs.lanes, strict=True))


def _an_emulator_agrees(toolchain: Toolchain, function: Function, given: Input) -> bool:
    if function.layout.big_endian:
        return False
    opaque, constants = _without_constants(function)
    options = QUICK._replace(first=Input(given.values + constants), effort=QUICK.effort._replace(samples=1))
    setups = (correctness_setup(toolchain, target.name) for target in _REFEREES)
    return any(examine_one(setup, opaque, options).kind is Kind.TESTED for setup in setups)


def _without_constants(function: Function) -> tuple[Function, tuple[Const, ...]]:
    """The function with an argument for each constant, and those constants. Otherwise `llc` would fold them too."""
    constants = tuple(dict.fromkeys(each for each in function.constants() if each.defined))
    params = {each: Param(each.type, fresh_name(function, f"constant{place}.")) for place, each in enumerate(constants)}

    def lifted(old: Instruction) -> tuple[Instruction]:
        operands = tuple(params[x].ref if isinstance(x, Const) and x in params else x for x in old.operands)
        return (old if old.op in ("switch", "getelementptr") else old._replace(operands=operands),)

    return expand(function, lifted)._replace(params=(*function.params, *params.values())), constants
