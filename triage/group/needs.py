"""How a reduced miscompile is wrong, and what it needs: all that reduction could not take out of it."""

from collections.abc import Iterator
from enum import StrEnum

from oracles.symptom import Symptom
from reference.errors import InvalidIR, Unsupported
from reference.ir import edit
from reference.ir.function import PLAIN, Function, Instruction, Param
from reference.ir.values import POISON, UNDEF, Const, Input
from reference.refinement.counterexample import wrong_lanes
from reference.refinement.judgement import Aspect
from reference.syntax.parse_values import parse_constant, parse_type
from reference.syntax.tokens import Tokens


class Hazard(StrEnum):
    """Something that a fold may forget. One fold can forget each, and those are faults of their own."""

    UNDEF = "undef"
    POISON = "poison"
    FLAG = "flag"
    ATTRIBUTE = "attribute"


class Wrong(StrEnum):
    VALUE = "wrong value"
    POISON = "new poison"
    NAN_BITS = "a NaN's bits"
    ZERO_SIGN = "a zero's sign"
    UNDEFINED_BEHAVIOUR = "new UB"
    TRAP = "trap"
    TERMINATION = "no return"


_BY_ASPECT: dict[Aspect | None, Wrong] = {
    Aspect.POISON: Wrong.POISON,
    Aspect.UNDEFINED_BEHAVIOUR: Wrong.UNDEFINED_BEHAVIOUR,
    Aspect.TRAP: Wrong.TRAP,
    Aspect.TERMINATION: Wrong.TERMINATION,
}


def wrongness(symptom: Symptom, expect: str | None, got: str | None) -> Wrong:
    """It is the same whether the wrong thing is returned, stored or passed to a callee."""
    right, seen = constant_in(expect), constant_in(got)
    if symptom.aspect in _BY_ASPECT or not right or not seen or right.type != seen.type:
        return _BY_ASPECT.get(symptom.aspect, Wrong.VALUE)
    pairs = [(right.lanes[lane], seen.lanes[lane]) for lane in wrong_lanes(right, seen)]
    if all(lane == POISON for _, lane in pairs):
        return Wrong.POISON if pairs else Wrong.VALUE
    if right.type.kind == "float" and all(min(pair) >= 0 for pair in pairs):
        magnitudes = [lane % right.type.format.sign_bit for pair in pairs for lane in pair]
        if min(magnitudes) > right.type.format.infinity:
            return Wrong.NAN_BITS
        if not any(magnitudes):
            return Wrong.ZERO_SIGN
    return Wrong.VALUE


def constant_in(result: str | None) -> Const | None:
    """A counterexample has its results as LLVM writes constants, unless it is about calls or does not return."""
    try:
        tokens = Tokens((result or "").removeprefix("ptr to "))
        return parse_constant(tokens, parse_type(tokens))
    except (InvalidIR, Unsupported):
        return None


def constants_of(given: Input) -> list[Const]:
    """The arguments, and what memory holds."""
    return [*given.values, *(part for each in given.memory for part in each.parts if isinstance(part, Const))]


def is_signalling(constant: Const) -> bool:
    """Whether one of its lanes is a signalling NaN."""
    if constant.type.kind != "float":
        return False
    format_ = constant.type.format
    return any(
        lane > 0 and format_.infinity < lane % format_.sign_bit < format_.preferred_nan for lane in constant.lanes
    )


def has_signalling_nan(function: Function | None, given: Input | None) -> bool:
    """Whether one is among the function's constants or in its input."""
    operands = (value for each in function.instructions() for value in each.operands) if function else ()
    written = [value for value in operands if isinstance(value, Const)]
    return any(map(is_signalling, (*written, *(constants_of(given) if given else ()))))


def hazards_of(function: Function) -> frozenset[Hazard]:
    return frozenset(_hazards_in(function))


def _hazards_in(function: Function) -> Iterator[Hazard]:
    attributes = [function.result_attributes, *(param.attributes for param in function.params)]
    for each in function.instructions():
        attributes += [each.attributes._replace(align=0), *(x._replace(align=0) for x in each.operand_attributes)]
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
