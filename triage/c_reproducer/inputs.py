"""A function without what C lacks, and the inputs on which its C form has no undefined behaviour."""

from typing import NamedTuple

from reference.ir.edit import expand, map_operands, tidy_names, with_operand
from reference.ir.function import PLAIN, UNUSED_LANE, Function, Instruction
from reference.ir.values import Const, Input, Operand, splat
from reference.refinement.counterexample import Trace, holds
from reference.refinement.minimize import weight
from reference.refinement.samples import layout_of, sample
from reference.semantics.langref import LangRef
from triage.c_reproducer.spelling import is_plain_nan, is_portable

_INPUTS_TO_DRAW, _INPUTS_TO_KEEP = 96, 24
# C's signed arithmetic gives `nsw` on the types that are not promoted. Its only other flag is that of `__builtin_clz`.
_SIGNED_OPS, _SIGNED_WIDTHS = ("add", "sub", "mul"), (32, 64)
_IDLE_OPERANDS = {
    **dict.fromkeys(("add", "or", "xor", "and", "shl", "lshr", "ashr"), (0,)),
    **dict.fromkeys(("mul", "udiv", "sdiv", "urem", "srem"), (0, 1)),
}


class Example(NamedTuple):
    arguments: tuple[Const, ...]
    expected: Const


def without_poison(function: Function) -> Function:
    """The function with numbers for its poison and undef lanes, and with no flag or attribute that C lacks."""

    def plain(each: Instruction) -> tuple[Instruction]:
        is_signed = each.op in _SIGNED_OPS and not each.type.lanes and each.type.bits in _SIGNED_WIDTHS
        flags = tuple(flag for flag in each.flags if flag == "zero_poison" or (is_signed and flag == "nsw"))
        indices = tuple(0 if index == UNUSED_LANE else index for index in each.indices)
        return (each._replace(flags=flags, indices=indices, attributes=PLAIN, operand_attributes=()),)

    def defined(operand: Operand) -> Operand:
        return _defined(operand) if isinstance(operand, Const) else operand

    params = tuple(param._replace(attributes=PLAIN) for param in function.params)
    bare = function._replace(params=params, result_attributes=PLAIN, attributes=())
    return tidy_names(map_operands(expand(bare, plain), defined))


def with_busier_constants(function: Function) -> Function:
    """Reduction leaves steps such as a product with 1, which clang would fold before the fault is reached."""

    def busier(each: Instruction) -> tuple[Instruction]:
        for position, operand in enumerate(each.operands):
            if isinstance(operand, Const) and each.op in _IDLE_OPERANDS and operand.splat in _IDLE_OPERANDS[each.op]:
                each = with_operand(each, position, splat(operand.type, 3))
        return (each,)

    return expand(function, busier)


def _defined(constant: Const) -> Const:
    """An open lane copies a neighbour, which is likely to suit as a divisor or as the amount of a shift."""
    neighbour = next((lane for lane in constant.lanes if lane >= 0), 0)
    return Const(constant.type, tuple(neighbour if lane < 0 else lane for lane in constant.lanes))


def examples(function: Function, first: Input | None) -> list[Example]:
    """The finding's input or zeros come first, then the simplest. The pipeline may move a fault to other inputs."""
    samples = sample(function, layout_of(function), _INPUTS_TO_DRAW, with_poison=False)
    if first:
        first = first._replace(values=tuple(map(_defined, first.values)))
    else:
        first = Input(tuple(splat(param.type, 0) for param in function.params))
    inputs = [first, *map(samples.input, range(samples.count))]
    found: dict[Input, Example] = {}
    for given in dict.fromkeys(inputs):
        if len(found) < _INPUTS_TO_KEEP and (expected := _clean_result(function, given)):
            found[given] = Example(given.values, expected)
    return [found[given] for given in sorted(found, key=lambda given: (given != first, weight(given)))]


def _clean_result(function: Function, given: Input) -> Const | None:
    """Poison in any lane of any step is undefined behaviour in C, even if the result does not depend on it."""
    trace = Trace(function, given, LangRef(), function)
    if trace.undefined_at or holds(trace.outcome.undefined | trace.outcome.cut):
        return None
    result = trace.result()
    computed = (value for _, value in trace.steps)
    if not result or not all(map(_is_plain, (result, *computed))):
        return None
    return result if all(_is_plain(value, given=True) for value in (*given.values, *function.constants())) else None


def _is_plain(value: Const, *, given: bool = False) -> bool:
    """A value that is `given`, and not computed, may be a NaN."""
    if not value.defined or value.type.kind != "float":
        return value.defined
    return all(is_portable(lane, value.type) or (given and is_plain_nan(lane, value.type)) for lane in value.lanes)
