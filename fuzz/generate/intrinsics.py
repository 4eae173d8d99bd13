"""Calls of the generic intrinsics that have signatures of their own: fixed point, lane movers and `vp.*`."""

from fuzz.generate.expressions import Expressions
from fuzz.generate.floats.expressions import FloatExpressions
from fuzz.generate.swarm import MAX_VECTOR_BITS
from fuzz.generate.term import Term
from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.ir.function import Instruction
from reference.ir.intrinsics import INTRINSICS, PREDICATED, fits
from reference.ir.opcodes import DEINTERLEAVE
from reference.ir.types import I32, I64, Type
from reference.ir.values import Operand, splat
from reference.syntax.dialect import has_opcode

# A group is drawn first, so that the many `vp` forms do not crowd out the rest.
GROUPS = (
    tuple(op for op in INTRINSICS if ".fix" in op),
    ("clmul", "stepvector", "get.active.lane.mask", "cttz.elts"),
    ("vector.insert", "vector.extract", "vector.reverse"),
    ("vector.splice", "vector.splice.left", "vector.splice.right", "vector.reverse"),
    (*["vector.interleave2"] * 6, *(op for op in INTRINSICS if op.startswith("vector.interleave"))),
    ("vector.compress", "vector.extract.last.active", "vector.partial.reduce.add", "vector.partial.reduce.fadd"),
    tuple(PREDICATED),
    tuple(op for op in INTRINSICS if op.startswith(("vp.reduce.", "vp.select", "vp.merge"))),
    (*("vp.reverse", "vp.splice", "vp.cttz.elts", "vp.is.fpclass") * 4, *PREDICATED),
)
_PREDICATES = {"vp.icmp": tuple(INTEGER_PREDICATES), "vp.fcmp": FLOAT_PREDICATES}
_ATTEMPTS = 12
_DEINTERLEAVED_SHARE = 0.06


def build(integers: Expressions) -> Term:
    choices, swarm = integers.choices, integers.swarm
    if has_opcode(swarm.dialect, "vector.interleave2") and choices.chance(_DEINTERLEAVED_SHARE):
        return _deinterleaved(integers)
    for _ in range(_ATTEMPTS):
        op = choices.pick(choices.pick(GROUPS))
        call = _well_typed_call(integers, op) if has_opcode(swarm.dialect, op) else None
        if call:
            has_floats = any(each.type.kind == "float" for each in (call.ref, *call.operands))
            return _in_context(FloatExpressions(integers.builder) if has_floats else integers, call)
    return integers.grow(choices.pick(swarm.types), 2)


def _deinterleaved(expressions: Expressions) -> Term:
    """The even and the odd lanes of a vector are taken apart, and are combined or put together again."""
    choices, builder = expressions.choices, expressions.builder
    part = choices.pick(expressions.swarm.types)
    part = part.with_lanes(min(part.lanes, 8) or 2)
    whole = part.with_lanes(2 * part.lanes)

    def interleaved(first: Term, second: Term) -> Term:
        return expressions.term(builder.add("vector.interleave2", whole, first.operand, second.operand))

    if choices.chance(0.3):
        given = interleaved(expressions.value(part, 0), expressions.operand(part, 1))
    else:
        given = expressions.operand(whole, 1)
    parts = [expressions.term(builder.add(DEINTERLEAVE, part, given.operand, indices=(place,))) for place in (0, 1)]
    first, second = choices.shuffled(parts)
    if choices.chance(0.5):
        return choices.one_of(first, first - second)
    return interleaved(choices.one_of(first, expressions.apply("add", first, 0)), second)


def _well_typed_call(expressions: Expressions, op: str) -> Instruction | None:
    """Only the types and the immediates are final. Zeros stand in for the other operands."""
    choices, row = expressions.choices, INTRINSICS[op]
    for _ in range(_ATTEMPTS):
        *types, result = row.signature(*_overloads(expressions, op))
        lanes = max(each.count for each in (*types, result))
        operands = [splat(each, 0) for each in types]
        for place in row.immediates:
            near = (1, lanes // 2, lanes - 1, -1, -lanes, result.bits - 1, result.bits, choices.below(result.bits))
            operands[place] = splat(types[place], choices.one_of(0, *near))
        call = Instruction("", op, result, tuple(operands), predicate=choices.pick(_PREDICATES.get(op, ("",))))
        if fits(call) and all(each.total_bits <= 2 * MAX_VECTOR_BITS for each in (*types, result)):
            return call
    return None


def _overloads(expressions: Expressions, op: str) -> list[Type]:
    """Types that are related to each other as those of the intrinsic's example are."""
    choices, example = expressions.choices, INTRINSICS[op].example
    base = choices.pick(expressions.swarm.types)
    if not any(each.lanes for each in example) or ".fix" in op:
        return [base] * len(example)
    floats = FloatExpressions(expressions.builder)
    shortest = min(each.lanes for each in example if each.lanes)
    lanes = min(base.lanes, 16) or choices.one_of(2, 4, 4, 8)
    if op.startswith("vector.interleave"):
        lanes = shortest // 2 * choices.one_of(1, 2, 4)
    moves_lanes = op.startswith(("vector.", "vp.select", "vp.merge")) and "reduce" not in op
    scalars: dict[Type, Type] = {}
    for each in example:
        if each.kind == "float" or (moves_lanes and choices.chance(0.15)):
            scalar = floats.float_like(base.scalar)
        elif not each.lanes:
            scalar = choices.one_of(I32, I64)
        else:
            scalar = each.scalar if each.bits == 1 else base.scalar.with_bits(choices.one_of(base.bits, base.bits, 32))
        scalars.setdefault(each.scalar, scalar)
    ratio = choices.one_of(2, 2, 4)
    return [
        scalars[each.scalar].with_lanes(each.lanes and (lanes if each.lanes == shortest else lanes * ratio))
        for each in example
    ]


def _in_context(expressions: Expressions, call: Instruction) -> Term:
    choices = expressions.choices
    operands = [_operand(expressions, call, place) for place in range(len(call.operands))]

    def made() -> Term:
        builder = expressions.builder
        return expressions.term(builder.add_varied(call.op, call.type, *operands, predicate=call.predicate))

    result = made()
    if call.op == "vector.partial.reduce.add":
        # Only the sum of the lanes is promised.
        return result.reduce("add")
    again = [place for place, each in enumerate(operands) if each.type == call.type]
    again = [place for place in again if place not in INTRINSICS[call.op].immediates and not _is_length(call, place)]
    if again and choices.chance(0.3):
        # A second call differs in one operand. It takes the first one's result, or is combined with it.
        place = choices.pick(again)
        if choices.chance(0.5):
            operands[place] = result.operand
            return made()
        operands[place] = _operand(expressions, call, place)
        return result.op(choices.one_of("add", "sub", "mul"), made())
    return expressions.wrap(result) if choices.chance(0.4) else result


def _is_length(call: Instruction, place: int) -> bool:
    lengths = 2 if call.op == "vp.splice" else 1
    return call.op.startswith("vp.") and place >= len(call.operands) - lengths


def _operand(expressions: Expressions, call: Instruction, place: int) -> Operand:
    choices, type_ = expressions.choices, call.operands[place].type
    if place in INTRINSICS[call.op].immediates:
        return call.operands[place]
    if _is_length(call, place):
        lanes = max(each.type.count for each in call.operands)
        if choices.chance(0.3):
            return expressions.leaf(I32).op("umin", lanes).operand
        return splat(I32, choices.one_of(lanes, lanes, lanes - 1, choices.below(lanes + 1)))
    if type_.lanes and type_.bits == 1 and choices.chance(0.3):
        return splat(type_, choices.one_of(1, 1, 1, 0))
    if type_.lanes and choices.chance(0.1):
        return expressions.operand(type_.scalar, 0).splat(type_).operand
    if choices.chance(0.3):
        return expressions.constant(type_).operand
    return (expressions.grow(type_, 1) if choices.chance(0.25) else expressions.leaf(type_)).operand
