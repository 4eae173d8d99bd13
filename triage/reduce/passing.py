"""A fault in passing a value cannot be cut out of a function, but the value can be passed in a plainer type."""

from reference.ir import edit
from reference.ir.function import PLAIN, Block, Function, Instruction, Param
from reference.ir.types import Type
from reference.ir.values import Operand, Ref
from triage.oddness import Trait, traits


def passes_like(function: Function, wanted: Type) -> bool:
    return any(_is_like(type_, wanted) for type_ in (function.result, *(param.type for param in function.params)))


def _is_like(type_: Type, wanted: Type) -> bool:
    is_unusual = bool(traits(wanted) - {Trait.VECTOR}) and not wanted.scalable
    return is_unusual and type_.kind == wanted.kind and traits(type_) == traits(wanted) and wanted.lanes <= type_.lanes


def with_plain_signature(function: Function, odd: Type) -> Function:
    """The function, with each argument and result that is like that type passed in a wider and usual one."""

    def passed_as(type_: Type) -> Type:
        return _usual(type_) if _is_like(type_, odd) else type_

    def returned(each: Instruction) -> list[Instruction]:
        if each.op != "ret" or passed_as(function.result) == function.result:
            return [each]
        result = Ref(passed_as(function.result), edit.fresh_name(function, f"result{len(results)}"))
        results.append(result)
        return [*_converted(function, each.operands[0], result), each._replace(operands=(result,))]

    results: list[Ref] = []
    params, opening = [], []
    for param in function.params:
        if passed_as(param.type) == param.type:
            params.append(param)
        else:
            params.append(Param(passed_as(param.type), edit.fresh_name(function, f"{param.name}.passed")))
            opening += _converted(function, params[-1].ref, param.ref)
    entry, *others = edit.expand(function, returned).blocks
    return function._replace(
        params=tuple(params),
        blocks=(Block(entry.label, (*opening, *entry.instructions)), *others),
        result=passed_as(function.result),
        result_attributes=PLAIN,
    )


def _usual(type_: Type) -> Type:
    bits = max(1 << (type_.bits - 1).bit_length(), 8)
    lanes = max(1 << (type_.lanes - 1).bit_length(), 2) if type_.lanes else 0
    return type_._replace(bits=bits, lanes=lanes)


def _converted(function: Function, value: Operand, result: Ref) -> list[Instruction]:
    """Instructions that give `result` the value, cut or widened to its type."""
    steps = []
    if value.type.lanes != result.type.lanes:
        mask = tuple(lane % value.type.lanes for lane in range(result.type.lanes))
        name, type_ = edit.fresh_name(function, f"{result.name}.lanes"), value.type.with_lanes(len(mask))
        steps.append(Instruction(name, "shufflevector", type_, (value, value), indices=mask))
        value = steps[-1].ref
    if value.type != result.type:
        steps.append(Instruction("", "zext" if value.type.bits < result.type.bits else "trunc", result.type, (value,)))
    return [*steps[:-1], steps[-1]._replace(name=result.name)]
