"""The ways to read the LangRef's floating-point rules, and the environment that a function's attributes set."""

from collections.abc import Sequence

from reference.algebra.floating import Denormals, Flush
from reference.ir.function import Function, Instruction
from reference.ir.opcodes import REWRITE_FLAGS
from reference.semantics.langref import LangRef

DENORMALS, SINGLE_DENORMALS = '"denormal-fp-math"', '"denormal-fp-math-f32"'
REWRITE_BOUND = (
    "the values that do not rest on reassoc, arcp, contract or afn"
    " (and, on the inputs that ran, sums that are seen to be exact in any order)"
)
_MINNUM = ("minnum", "maxnum", "reduce.fmin", "reduce.fmax")


def with_readings(langrefs: Sequence[LangRef], source: Function, target: Function) -> Sequence[LangRef]:
    """Each LangRef under each reading that could matter to this pair."""
    if not any(each.op == "get.active.lane.mask" for each in source.instructions()):
        langrefs = [each for each in langrefs if not each.empty_lane_mask_is_poison] or langrefs
    if not any(each.op == "stepvector" for each in source.instructions()):
        langrefs = [each for each in langrefs if not each.overflowing_step_is_poison] or langrefs
    # The other readings take freedom away, so they can only help a target that has the operation.
    readings = list(langrefs)
    if any("nsz" in each.flags and each.op != "fcmp" for each in target.instructions()):
        readings += [each._replace(floats=each.floats._replace(nsz_spares_result=True)) for each in readings]
    if any(each.op.endswith(_MINNUM) for each in target.instructions()):
        readings += [each._replace(floats=each.floats._replace(minnum_orders_zeros=True)) for each in readings]
        readings += [each._replace(floats=each.floats._replace(minnum_ignores_signalling=True)) for each in readings]
    if any(each.op == "canonicalize" for each in target.instructions()):
        readings += [each._replace(floats=each.floats._replace(canonicalize_quiets=True)) for each in readings]
    if any(each.op.startswith("vp.reduce.f") for each in target.instructions()):
        readings += [each._replace(floats=each.floats._replace(empty_reduction_keeps_bits=True)) for each in readings]
    # LLVM may drop a `canonicalize` beside arithmetic, which it then trusts to flush.
    if flushes_subnormals(source) and any(each.op == "canonicalize" for each in source.instructions()):
        readings += [each._replace(floats=each.floats._replace(always_flushes=True)) for each in readings]
    return readings


def dynamic_modes(source: Function) -> list[Flush]:
    """The modes that a caller may set where the function leaves that open, or none if it does not."""
    has_floats = any(type_.kind == "float" for type_ in source.types()) if source.attributes else False
    is_dynamic = any(_is_about_denormals(word) and Flush.DYNAMIC.value in word for word in source.attributes)
    return [mode for mode in Flush if mode is not Flush.DYNAMIC] if is_dynamic and has_floats else []


def in_mode(function: Function, mode: Flush) -> Function:
    """The function as it is where the caller has set this mode."""
    words = (x.replace(Flush.DYNAMIC.value, mode.value) if _is_about_denormals(x) else x for x in function.attributes)
    return function._replace(attributes=tuple(words))


def _is_about_denormals(word: str) -> bool:
    return word.startswith((DENORMALS, SINGLE_DENORMALS))


def ways_to_choose(langref: LangRef, target: Function) -> list[LangRef]:
    """The same rules, for each concrete run that a target needs. A wrongly added `nsz` shows only in the second."""
    if any("nsz" in each.flags and each.op != "fcmp" for each in target.instructions()):
        return [langref, langref._replace(floats=langref.floats._replace(other_signs_first=True))]
    return [langref]


def denormal_modes(value: str) -> Denormals:
    """Reads the quoted value of `denormal-fp-math`. Raises `ValueError` if it is none that LLVM knows."""
    results, _, operands = value.strip('"').partition(",")
    return Denormals(Flush(results or "ieee"), Flush(operands or results or "ieee"))


def in_environment(langref: LangRef, function: Function) -> LangRef:
    """The rules with the function's own treatment of subnormals, if it states one."""
    if not function.attributes:
        return langref
    stated = {name: value for name, _, value in (word.partition("=") for word in function.attributes)}
    rules = langref.floats
    if DENORMALS in stated:
        modes = denormal_modes(stated[DENORMALS])
        rules = rules._replace(denormals=modes, single_denormals=modes)
    if SINGLE_DENORMALS in stated:
        rules = rules._replace(single_denormals=denormal_modes(stated[SINGLE_DENORMALS]))
    return langref._replace(floats=rules)


def flushes_subnormals(function: Function) -> bool:
    """Whether the function expects another environment than the default one, which a machine starts in."""
    return in_environment(LangRef(), function) != LangRef()


def as_written(instruction: Instruction) -> Instruction:
    """The instruction without the flags that allow a rewrite."""
    return instruction._replace(flags=tuple(flag for flag in instruction.flags if flag not in REWRITE_FLAGS))


def may_be_rewritten(*functions: Function) -> bool:
    """Whether a flag such as `reassoc` may leave some value open."""
    return any(
        each.op == "vector.partial.reduce.fadd"
        or (each.type.kind == "float" and not REWRITE_FLAGS.isdisjoint(each.flags))
        for function in functions
        for each in function.instructions()
    )
