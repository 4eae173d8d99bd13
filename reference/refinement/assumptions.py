"""What a judgement rests on that the semantics do not check, and when two functions cannot be compared at all."""

from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.function import ALIAS_METADATA, LOOP_HINTS, PARTLY_CAPTURED, PLAIN, Attributes, Function, Instruction
from reference.ir.values import Ref
from reference.semantics.readings import REWRITE_BOUND, may_be_rewritten

WRITABLE_BOUND = "memory that is writable, and that no other thread uses"
_CAPTURE_PROMISES = frozenset({"nocapture", PARTLY_CAPTURED})
_ABI_WORDS = frozenset({"zeroext", "signext"})


def incomparable(source: Function, target: Function) -> str:
    """Why no caller could be given the one function in place of the other, if that is so."""
    if source.result != target.result or [x.type for x in source.params] != [x.type for x in target.params]:
        return "the two functions have different signatures"
    if _abi_of(source) != _abi_of(target):
        return "the two functions differ in their calling convention, or in zeroext or signext"
    if DEFAULT_LAYOUT not in (source.layout, target.layout) and source.layout[:2] != target.layout[:2]:
        return "the two functions have different data layouts"
    before, after = _abis_of_callees(source), _abis_of_callees(target)
    if changed := [name for name in after if not after[name] <= before.get(name, after[name])]:
        return f"the two functions call @{changed[0]} with different conventions, or differ in zeroext or signext"
    return ""


def _abi(convention: str, attributes: list[Attributes]) -> object:
    return convention, tuple(_ABI_WORDS.intersection(each.words) for each in attributes)


def _abi_of(function: Function) -> object:
    return _abi(function.convention, [function.result_attributes, *(param.attributes for param in function.params)])


def _abis_of_callees(function: Function) -> dict[str, set[object]]:
    found: dict[str, set[object]] = {}
    for call in (each for each in function.instructions() if each.callee):
        given = call.operand_attributes or (PLAIN,) * len(call.operands)
        found.setdefault(call.callee, set()).add(_abi(call.convention, [call.attributes, *given]))
    return found


def excuse(source: Function) -> str:
    """Why an input on which the target differs may yet show no fault, if there is such a reason."""
    if ALIAS_METADATA in source.attributes:
        return "alias metadata may make this input undefined"
    if LOOP_HINTS in source.attributes:
        return "a hint to vectorize lets LLVM reorder the loop's floating point"
    promised = {param.name for param in source.params if _CAPTURE_PROMISES.intersection(param.attributes.words)}
    if _may_capture(source, promised):
        return "an attribute about captures may make this input undefined"
    return ""


def unchecked(source: Function, target: Function) -> list[str]:
    """Each completes the words "proved within"."""
    bounds = []
    if ALIAS_METADATA in (*source.attributes, *target.attributes):
        bounds.append("alias metadata that is right")
    params = list(zip(source.params, target.params, strict=True))
    promised = {new.name for old, new in params if _may_promise_more(old.attributes.words, new.attributes.words)}
    if _may_capture(target, promised):
        bounds.append("attributes about captures that are right")
    if any(_writable_bytes(new.attributes) > _writable_bytes(old.attributes) for old, new in params):
        bounds.append(WRITABLE_BOUND)
    if may_be_rewritten(source, target):
        bounds.append(REWRITE_BOUND)
    return bounds


def _may_promise_more(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """The ways in which a pointer is partly captured are not kept, so those may always have changed."""
    return PARTLY_CAPTURED in new or ("nocapture" in new and "nocapture" not in old)


def _writable_bytes(attributes: Attributes) -> int:
    if "writable" not in attributes.words:
        return 0
    return max(attributes.dereferenceable, attributes.dereferenceable_or_null)


def _may_capture(function: Function, pointers: set[str]) -> bool:
    """Whether the function does more than access memory with one of the pointers, or with one that is based on it."""
    based = set(pointers)
    while based and (grown := {x.name for x in function.instructions() if _passes_on(x, based)} - based):
        based |= grown
    return any(
        _captures(each, place)
        for each in (function.instructions() if based else ())
        for place, operand in enumerate(each.operands)
        if isinstance(operand, Ref) and operand.name in based
    )


def _passes_on(instruction: Instruction, based: set[str]) -> bool:
    moves = instruction.type.kind == "ptr" and not instruction.op.endswith(("load", "gather"))
    return moves and any(isinstance(operand, Ref) and operand.name in based for operand in instruction.operands)


def _captures(instruction: Instruction, place: int) -> bool:
    if instruction.op == "call":
        return not instruction.operand_attributes or "nocapture" not in instruction.operand_attributes[place].words
    is_stored = place == 0 and instruction.op.endswith(("store", "scatter"))
    is_passed_through = place == 2 and instruction.op.startswith("masked.") and bool(instruction.name)
    return is_stored or is_passed_through or instruction.op in ("ptrtoint", "icmp", "ret")
