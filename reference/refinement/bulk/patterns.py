"""Which functions bulk evaluation takes, and which of their instructions it can evaluate together."""

from functools import lru_cache
from typing import NamedTuple

from reference.ir.function import PLAIN, Function, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import OPCODES, Shape
from reference.ir.types import Type
from reference.ir.values import Const, Operand, Ref
from reference.semantics.exact_sums import ExactSums

_WIDEST = 64
_WITHOUT_A_ROW = ("select", "freeze", "bitcast", "extractelement", "insertelement", "shufflevector", "extractvalue")
OBSERVED = ("call", "ret")
_KNOWN_OPS = frozenset({*OPCODES, *INTRINSICS, *_WITHOUT_A_ROW, *OBSERVED, "assume"}) - {"get.vector.length"}
_KNOWN_WORDS = frozenset({"noundef", "zeroext", "signext"})


class Pattern(NamedTuple):
    """What alike instructions have in common. `instruction` gives `%r` from `%0`, `%1` and so on."""

    instruction: Instruction
    # It is on scalars, and stands for each lane of the instructions, whatever their number.
    is_lanewise: bool
    may_be_undefined: bool


def is_straight(function: Function) -> bool:
    """Whether the function is one block with no pointer, no scalable vector and no lane of over 64 bits."""
    if not has_plain_attributes(function):
        return False
    if not all(_fits(param.type) and _KNOWN_WORDS.issuperset(param.attributes.words) for param in function.params):
        return False
    return all(map(pattern_of, function.blocks[0].instructions))


def has_plain_attributes(function: Function) -> bool:
    """Whether it is one block, and names at most a CPU."""
    return len(function.blocks) == 1 and all(word.startswith('"target-') for word in function.attributes)


def width_of(type_: Type) -> int:
    return type_.bits + (type_.kind == "pair")


def _fits(type_: Type) -> bool:
    return type_.kind != "ptr" and not type_.scalable and width_of(type_) <= _WIDEST


def varying_operands(each: Instruction) -> tuple[Operand, ...]:
    """The rules for an intrinsic read its constants from the instruction, so those are part of its pattern."""
    return tuple(x for x in each.operands if isinstance(x, Ref)) if each.op in INTRINSICS else each.operands


def pattern_of(each: Instruction) -> Pattern | None:
    """Nothing if bulk evaluation does not take the instruction."""
    keeps_constants = each.op in INTRINSICS
    operands = [x if keeps_constants and isinstance(x, Const) else x.type for x in each.operands]
    return _pattern(each.op, each.type, each[4:], *operands)


@lru_cache(maxsize=1 << 14)
def _pattern(op: str, type_: Type, details: tuple[object, ...], *given: Type | Const) -> Pattern | None:
    types = [each.type if isinstance(each, Const) else each for each in given]
    bare = Instruction._make(("r", op, type_, (), *details))
    if op not in _KNOWN_OPS or not all(map(_fits, (type_, *types))):
        return None
    if ExactSums.decides(bare):
        # Whether its result is open depends on the terms before it, which a row does not keep.
        return None
    if op == "call" and (type_.bits or any(attributes != PLAIN for attributes in bare.operand_attributes)):
        return None
    works_on_lanes = OPCODES[op].form is not Shape.REDUCE if op in OPCODES else op in ("select", "freeze")
    is_lanewise = works_on_lanes and all(each.lanes == type_.lanes for each in types)
    places = map(str, range(len(given)))
    operands = (x if isinstance(x, Const) else Ref(x.scalar if is_lanewise else x, next(places)) for x in given)
    instruction = bare._replace(type=type_.scalar if is_lanewise else type_, operands=tuple(operands))
    always_defined = not OPCODES[op].divides if op in OPCODES else op in _WITHOUT_A_ROW
    has_attributes = bare.attributes != PLAIN or bool(bare.operand_attributes)
    return Pattern(instruction, is_lanewise, has_attributes or not always_defined)
