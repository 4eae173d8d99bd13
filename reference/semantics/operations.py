"""The meaning of instructions that touch neither memory nor control flow."""

from collections.abc import Sequence

from reference.algebra.bits import Bits
from reference.ir.function import UNUSED_LANE, Instruction
from reference.ir.intrinsics import INTRINSICS, PREDICATED
from reference.ir.opcodes import DEINTERLEAVE, OPCODES, Opcode, Shape
from reference.semantics import floating, predicated, target_intrinsics, vectors
from reference.semantics.langref import LangRef
from reference.semantics.values import Value, choose, join, recut


def evaluate(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    opcode = OPCODES.get(instruction.op)
    if opcode is None:
        rule = _RULES.get(instruction.op, _predicated)
        result = rule(instruction, operands, langref)
        if instruction.flags and instruction.op in _WITHOUT_ARITHMETIC:
            return floating.with_flags(instruction, result, langref)
        return result
    if opcode.has_floats:
        return floating.evaluate(instruction, operands, langref)
    if opcode.form is Shape.REDUCE:
        return _reduce(opcode, operands[0], instruction.operands[0].type.count)
    return _lanewise(opcode, instruction, operands, langref)


def _predicated(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    return predicated.evaluate(instruction, operands, langref, evaluate)


def undefined_when(instruction: Instruction, operands: Sequence[Value], *, in_target: bool = False) -> Bits | None:
    """Where an instruction that `evaluate` takes has undefined behaviour. It is None for most, which never do."""
    op = instruction.op
    if op in OPCODES:
        return _bad_division(OPCODES[op], *operands).any() if OPCODES[op].divides else None
    if op not in INTRINSICS:
        return None
    undefined = vectors.is_undefined(instruction, operands, in_target=in_target)
    if op.startswith("vp."):
        undefined |= predicated.is_undefined(instruction, operands)
    opcode = OPCODES.get(PREDICATED.get(op, ""))
    if opcode and opcode.divides:
        enabled = predicated.enabled_lanes(instruction, *operands[2:])
        undefined |= ((enabled.bits | enabled.poison) & _bad_division(opcode, *operands[:2])).any()
    return undefined


def _bad_division(opcode: Opcode, dividend: Value, divisor: Value) -> Bits:
    undefined = divisor.poison | divisor.bits.eq(0)
    if opcode.divides == "signed":
        lowest = dividend.poison | dividend.bits.eq(dividend.bits.sign_bit)
        undefined |= lowest & divisor.bits.eq(-1)
    return undefined


def _lanewise(opcode: Opcode, instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    arguments: list[object] = [operand.bits for operand in operands]
    if opcode.form is Shape.CAST:
        arguments.append(instruction.type.bits)
    elif opcode.form is Shape.COMPARE:
        arguments.append(instruction.predicate)
    bits, poison = opcode.rule(*arguments), operands[0].poison
    for operand in operands[1:]:
        poison |= operand.poison
    if opcode.poison:
        poison |= opcode.poison(*arguments)
    for flag in instruction.flags:
        condition = opcode.flags[flag]
        assert condition is not None
        violated = condition(*arguments)
        if flag == "zero_poison" and langref.zero_count_is_undef:
            bits = violated.choose(bits.algebra.undef(bits.width, instruction.type.count), bits)
        else:
            poison |= violated
    return Value(bits, poison)


def _reduce(opcode: Opcode, vector: Value, count: int) -> Value:
    total = vector.bits.take([0])
    for lane in range(1, count):
        total = opcode.rule(total, vector.bits.take([lane]))
    return Value(total, vector.poison.any())


def _select(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    condition, if_true, if_false = operands
    chosen = choose(condition.bits, if_true, if_false)
    poison = condition.poison | chosen.poison
    if langref.boolean_select_is_logic and instruction.type.bits == 1:
        poison |= if_true.poison | if_false.poison
    result = chosen._replace(poison=poison)
    return floating.with_flags(instruction, result, langref) if instruction.flags else result


def _freeze(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    value = operands[0]
    algebra, bits = value.bits.algebra, value.bits
    if value.poison.fixed != 0:
        bits = value.poison.choose(algebra.undef(bits.width, instruction.type.count), bits)
    return Value(algebra.settle(bits), algebra.truth(False))


def _bitcast(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    return recut(operands[0], instruction.operands[0].type.count, instruction.type.bits)


def _lanes_indexed(index: Value, count: int) -> tuple[Bits, Bits]:
    """Which lane an index names, and whether it is poison or names none."""
    wide = index.bits.resize(max(index.bits.width, count.bit_length()))
    named = wide.eq(wide.algebra.constant(wide.width, range(count)))
    return named, index.poison | ~wide.ult(count)


def _extractelement(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    vector, index = operands
    count = instruction.operands[0].type.count
    named, invalid = _lanes_indexed(index, count)
    lane = vector.take([min(index.bits.fixed or 0, count - 1)])
    if index.bits.fixed is None:
        for position in range(1, count):
            lane = choose(named.take([position]), vector.take([position]), lane)
    return Value(lane.bits, lane.poison | invalid)


def _insertelement(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    vector, lane, index = operands
    named, invalid = _lanes_indexed(index, instruction.type.count)
    result = choose(named, lane, vector)
    return Value(result.bits, result.poison | invalid)


def _shufflevector(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    count, mask = instruction.operands[0].type.count, instruction.indices
    both = operands[0] if max(mask) < count else join([(each, count) for each in operands])
    algebra, width = both.bits.algebra, both.bits.width
    # Copies of one undef lane need not be equal.
    result = Value(*algebra.reuse(both.take([max(index, 0) for index in mask])[:2], by_lane=True))
    if UNUSED_LANE not in mask:
        return result
    if langref.unused_lane_is_undef:
        filler = Value(algebra.undef(width, len(mask)), algebra.truth(False))
    else:
        filler = Value(algebra.constant(width, (0,)), algebra.truth(True))
    return choose(algebra.constant(1, [int(i == UNUSED_LANE) for i in mask]), filler, result)


def _extractvalue(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    pair = operands[0]
    bits = pair.bits.negative() if instruction.indices[0] else pair.bits.resize(instruction.type.bits)
    return Value(bits, pair.poison)


def _deinterleave(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    count = instruction.operands[0].type.count
    return operands[0].take(range(instruction.indices[0], count, count // instruction.type.count))


# These only move values, so their fast-math flags bear on the result alone.
_WITHOUT_ARITHMETIC = frozenset({*vectors.RULES, *target_intrinsics.RULES, "vp.splice", "vp.reverse"})
_RULES: dict[str, vectors.Rule] = {
    **floating.RULES,
    **vectors.RULES,
    **target_intrinsics.RULES,
    "select": _select,
    "freeze": _freeze,
    "bitcast": _bitcast,
    "extractelement": _extractelement,
    "insertelement": _insertelement,
    "shufflevector": _shufflevector,
    "extractvalue": _extractvalue,
    DEINTERLEAVE: _deinterleave,
}
