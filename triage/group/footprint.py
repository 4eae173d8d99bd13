"""What is particular to one fault inside LLVM: the rare blocks that it runs, or the stack on which it crashes."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from reference.ir import edit
from reference.ir.function import PLAIN, Function, Instruction, Param
from reference.ir.types import format_type
from reference.ir.values import POISON, UNDEF, Const
from triage.group.matching import Trait, body, traits, type_class
from triage.group.signature import main_type


class Hazard(StrEnum):
    """Something that a fold may forget. One fold can forget each, and those are faults of their own."""

    UNDEF = "undef"
    POISON = "poison"
    FLAG = "flag"
    ATTRIBUTE = "attribute"


class Footprint(NamedTuple):
    # The digest of the binary, and addresses in it: rare blocks, or with `on_stack` the top frames of a crash.
    image: str
    addresses: frozenset[int]
    on_stack: bool
    symptom: str
    # What reduction could not take out of the case. `operation` is set only for one operation at a machine's type.
    hazards: frozenset[Hazard] = frozenset()
    odd_types: frozenset[Trait] = frozenset()
    operation: str = ""
    # Where the function that has the blocks begins, with its clones, if the fault goes when that is turned off.
    cure: frozenset[int] = frozenset()

    def shares_cause_with(self, other: "Footprint") -> bool:
        if (self.image, self.on_stack) != (other.image, other.on_stack):
            return False
        if self.on_stack:
            return (self.addresses, self.symptom) == (other.addresses, other.symptom)
        shared = len(self.addresses & other.addresses)
        if 2 * shared < min(len(self.addresses), len(other.addresses)):
            return False
        if self.hazards != other.hazards:
            return False
        if self.cure & other.cure:
            return True
        if self.operation != other.operation or self.lacks_cure_of(other):
            return False
        # An odd type may stay by chance, since constants do not always carry over to another width.
        one_is_plainer = self.odd_types < other.odd_types or other.odd_types < self.odd_types
        return self.odd_types == other.odd_types or (one_is_plainer and self.symptom == other.symptom)

    def lacks_cure_of(self, other: "Footprint") -> bool:
        """Whether the other fault goes with some function of LLVM, and this one with none."""
        return bool(other.cure) and not self.cure

    def fits(self, function: Function) -> bool:
        """Whether the function has all that the fault needs."""
        if self.cure:  # Turning the function off tells more than the types do.
            return self.hazards <= hazards_of(function)
        if self.operation and self.operation not in map(_operation_text, body(function)):
            return False
        return self.hazards <= hazards_of(function) and self.odd_types <= odd_types_of(function)


def of_blocks(image: str, blocks: frozenset[int], symptom: str, reduced: Function) -> Footprint:
    operation = _operation_text(body(reduced)[0]) if is_one_operation_at_a_machine_type(reduced) else ""
    return Footprint(image, blocks, False, symptom, hazards_of(reduced), odd_types_of(reduced), operation)


def is_one_operation_at_a_machine_type(function: Function) -> bool:
    """LLVM has separate code or a table's row for each of those, and blocks do not tell rows apart."""
    type_ = main_type(function)
    return len(body(function)) == 1 and type_class(type_) == format_type(type_)


def _operation_text(instruction: Instruction) -> str:
    types = (instruction.type, *(operand.type for operand in instruction.operands[:1]))
    return " ".join((instruction.op, *map(format_type, types)))


def odd_types_of(function: Function) -> frozenset[Trait]:
    return frozenset(trait for type_ in function.types() for trait in traits(type_)) - {Trait.VECTOR}


def hazards_of(function: Function) -> frozenset[Hazard]:
    return frozenset(_hazards_in(function))


def _hazards_in(function: Function) -> Iterator[Hazard]:
    attributes = [function.result_attributes, *(param.attributes for param in function.params)]
    for each in function.instructions():
        attributes += [each.attributes._replace(align=0), *each.operand_attributes]
        lanes = {lane for value in edit.live_operands(each) if isinstance(value, Const) for lane in value.lanes}
        if UNDEF in lanes:
            yield Hazard.UNDEF
        if POISON in lanes:
            yield Hazard.POISON
        if each.flags:
            yield Hazard.FLAG
    if any(each != PLAIN for each in attributes):
        yield Hazard.ATTRIBUTE


def without_hazards(function: Function, unwanted: frozenset[Hazard]) -> Function:
    def plainer(each: Instruction) -> tuple[Instruction]:
        live = len(edit.live_operands(each))
        operands = [_defined(value, unwanted) if isinstance(value, Const) else value for value in each.operands[:live]]
        each = each._replace(operands=(*operands, *each.operands[live:]))
        if Hazard.FLAG in unwanted:
            each = each._replace(flags=())
        if Hazard.ATTRIBUTE in unwanted:
            each = each._replace(attributes=PLAIN._replace(align=each.attributes.align), operand_attributes=())
        return (each,)

    if Hazard.ATTRIBUTE in unwanted:
        params = tuple(Param(param.type, param.name) for param in function.params)
        function = function._replace(params=params, result_attributes=PLAIN)
    return edit.expand(function, plainer)


def _defined(constant: Const, unwanted: frozenset[Hazard]) -> Const:
    """An undefined lane takes another lane's value, so that a splat stays one."""
    gone = {lane for lane, hazard in ((UNDEF, Hazard.UNDEF), (POISON, Hazard.POISON)) if hazard in unwanted}
    value = max(*constant.lanes, 0)
    return Const(constant.type, tuple(value if lane in gone else lane for lane in constant.lanes))
