"""A check on ourselves: LLVM's constant folder must not contradict a counterexample.

The evaluator and Z3 share their rules, so they would share a mistake too.
"""

from oracles.llvm.toolchain import Toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup, examine_one
from oracles.setup import QUICK, Setup
from oracles.symptom import Symptom
from oracles.targets.aarch64 import AARCH64
from oracles.targets.opt import OPT
from oracles.targets.wasm32 import WASM32
from oracles.verdict import Verdict
from reference.ir.edit import expand, fresh_name, substitute
from reference.ir.function import PLAIN, Function, Instruction, Param
from reference.ir.retyping import at_vscale
from reference.ir.values import Const, Input
from reference.refinement.counterexample import Trace
from reference.refinement.judgement import Kind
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
    """The verdict, or `unknown` where the folder disagrees with us and no emulator takes our side."""
    if not verdict.counterexample or any(param.type.kind == "ptr" for param in source.params):
        return verdict
    given = verdict.counterexample.input
    for function in filter(None, (source, verdict.witness)):
        objection = _objection(setup.toolchain, at_vscale(function, given.vscale), given._replace(vscale=0))
        if objection:
            return Verdict(
                Kind.UNKNOWN,
                verdict.reason,
                Symptom(held_back=True),
                verdict.counterexample,
                remarks=verdict.remarks,
                origin=verdict.origin,
                objection=objection,
            )
    return verdict


def _objection(toolchain: Toolchain, function: Function, given: Input) -> str:
    trace = Trace(function, given, LangRef(), function)
    ours = trace.result()
    if ours is None or trace.undefined_at:
        return ""
    folding = correctness_setup(toolchain, OPT.name, FOLDING if toolchain.major >= 13 else _FOLDING_BEFORE_13)
    (folded,) = optimized(folding, [with_constants(function, given)], QUICK)
    theirs = folded_result(folded)
    if theirs is None or not _contradict(ours, theirs) or _an_emulator_agrees(toolchain, function, given):
        return ""
    return f"LLVM's constant folder gives {format_constant(theirs)} where we give {format_constant(ours)}"


def _contradict(ours: Const, theirs: Const) -> bool:
    """Whether some lane has two different numbers. Poison and undef are the negative lanes, and contradict nothing."""
    return any(our >= 0 and their >= 0 and our != their for our, their in zip(ours.lanes, theirs.lanes, strict=True))


def _an_emulator_agrees(toolchain: Toolchain, function: Function, given: Input) -> bool:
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
