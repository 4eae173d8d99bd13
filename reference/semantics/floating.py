"""Floating-point instructions: what the formulas compute, with the freedom and the poison that the LangRef adds."""

from collections.abc import Callable, Sequence

from reference.algebra import floating
from reference.algebra.bits import Bits, Freedom
from reference.algebra.floating import Context, Flush
from reference.algebra.formats import SINGLE, Format, fabs, fneg
from reference.ir.function import Instruction
from reference.ir.intrinsics import immediate
from reference.ir.opcodes import FAST_MATH, OPCODES, REWRITE_FLAGS, Shape
from reference.ir.types import Type
from reference.semantics.langref import LangRef
from reference.semantics.values import Value, choose

# A signalling NaN may make these give a NaN, though a quiet one is ignored.
_MINNUM = frozenset({"minnum", "maxnum", "vector.reduce.fmin", "vector.reduce.fmax"})
# The sign of a zero operand can do more to these than change the sign of a zero result.
_MOVING_A_SIGN = frozenset({"fdiv", "copysign"})


class _Operation:
    """One instruction. `poison` gathers what its operands and flags make poison."""

    def __init__(self, instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> None:
        self.op, self.flags, self.rules = instruction.op, instruction.flags, langref.floats
        types = (*(operand.type for operand in instruction.operands), instruction.type)
        formats = [type_.format for type_ in types if type_.kind == "float"]
        self.context = Context(formats[0], formats[-1], instruction.type.bits, instruction.type.count, self.rules)
        self.algebra = operands[0].bits.algebra
        self._operands = [operand.bits for operand in operands]
        self.poison = self.algebra.truth(False)
        for operand in operands:
            self.poison |= operand.poison

    def _choice(self, freedom: Freedom, width: int = 1) -> Bits:
        return self.algebra.varying_with(self.algebra.choice(freedom, width, self.context.lanes), self._operands)

    def _other_sign(self, freedom: Freedom) -> Bits:
        return ~self._choice(freedom) if self.rules.other_signs_first else self._choice(freedom)

    def check(self, format_: Format, bits: Bits) -> Bits:
        if "nnan" in self.flags:
            self.poison |= format_.is_nan(bits)
        if "ninf" in self.flags:
            self.poison |= format_.is_infinite(bits)
        return bits

    def either_zero(self, format_: Format, bits: Bits) -> Bits:
        return (format_.is_zero(bits) & self._other_sign(Freedom.ZERO_SIGN)).choose(fneg(bits), bits)

    def with_operand_sign(self, bits: Bits) -> Bits:
        free = "nsz" in self.flags and (self.rules.nsz_spares_result or self.op in _MOVING_A_SIGN)
        return self.either_zero(self.context.source, bits) if free else bits

    def with_result_sign(self, bits: Bits) -> Bits:
        free = "nsz" in self.flags and not self.rules.nsz_spares_result
        return self.either_zero(self.context.result, bits) if free else bits

    def _denormals(self, format_: Format) -> floating.Denormals:
        return self.rules.single_denormals if format_ == SINGLE else self.rules.denormals

    def _flushed(self, format_: Format, bits: Bits, mode: Flush, *, must: bool = False) -> Bits:
        if mode is Flush.NEVER:
            return bits
        flushes, zero = format_.is_subnormal(bits), bits.like(0)
        if mode is Flush.DYNAMIC or not (must or self.rules.always_flushes):
            flushes &= self._choice(Freedom.FLUSH)
        if mode is Flush.PRESERVE_SIGN:
            zero = bits & bits.sign_bit
        elif mode is Flush.DYNAMIC:
            zero = self._choice(Freedom.ZERO_SIGN).choose(zero, bits & bits.sign_bit)
        return flushes.choose(zero, bits)

    def number(self, bits: Bits) -> Bits:
        """An operand as arithmetic sees it. LLVM drops `x * 1.0` in any mode, so only two are sure to flush."""
        format_ = self.context.source
        bits = self.check(format_, self.algebra.up_to_nan(format_, bits))
        return self._flushed(format_, bits, self._denormals(format_).operands, must=self.op in ("fcmp", "canonicalize"))

    def numbers(self, operands: Sequence[Bits]) -> list[Bits]:
        numbers = [self.with_operand_sign(self.number(operand)) for operand in operands]
        if self.op not in _MINNUM or self.rules.minnum_ignores_signalling:
            return numbers
        # A signalling NaN may turn any number that meets it into a quiet NaN.
        format_, signals = self.context.source, self.algebra.truth(False)
        for operand in operands:
            signals |= format_.is_signalling(operand)
        lost = numbers[0].like(format_.preferred_nan)
        return [(signals & self._choice(Freedom.SIGNALLING_NAN_WINS)).choose(lost, number) for number in numbers]

    def rounded(self, number: Bits) -> Bits:
        format_ = self.context.result
        return self.check(format_, self._flushed(format_, number, self._denormals(format_).results))

    def finish(self, number: Bits, operands: Sequence[Bits]) -> Value:
        """The result of a math operation. A NaN may take its payload from one of `operands`."""
        format_ = self.context.result
        bits = self.with_result_sign(self.rounded(number))
        is_nan = format_.is_nan(number)
        if "nnan" not in self.flags and is_nan.fixed != 0:
            bits = self.algebra.with_nan(format_, is_nan, self._any_nan(operands), bits)
        if not REWRITE_FLAGS.isdisjoint(self.flags):
            bits = self.check(format_, self.rewritten(bits))
        return Value(bits, self.poison)

    def rewritten(self, bits: Bits) -> Bits:
        return bits ^ self._choice(Freedom.REWRITE, bits.width)

    def _any_nan(self, operands: Sequence[Bits]) -> Bits:
        """The preferred NaN, or an operand's NaN as it is or made quiet, with either sign."""
        source, result = self.context.source, self.context.result
        nan = self.algebra.constant(result.width, (result.preferred_nan,))
        for operand in operands:
            propagates = source.is_nan(operand) & self._choice(Freedom.NAN_PROPAGATES)
            nan = propagates.choose(_payload_moved(operand, source, result), nan)
        if self.rules.any_payload:
            nan ^= self._choice(Freedom.NAN_PAYLOAD, result.fraction_bits - 1).resize(result.width)
        # Without a payload a signalling NaN would be an infinity.
        stays = self._choice(Freedom.NAN_STAYS_SIGNALLING) & (nan & (result.quiet_bit - 1)).ne(0)
        if self.op == "canonicalize" and self.rules.canonicalize_quiets:
            stays = self.algebra.truth(False)
        nan = stays.choose(nan, nan | result.quiet_bit)
        return self._other_sign(Freedom.NAN_SIGN).choose(fneg(nan), nan)


def _payload_moved(nan: Bits, source: Format, result: Format) -> Bits:
    """A positive NaN with the high bits of this one's fraction."""
    if source == result:
        return fabs(nan)
    fraction, growth = nan & (source.smallest_normal - 1), result.fraction_bits - source.fraction_bits
    moved = fraction.resize(result.width) << growth if growth > 0 else fraction.lshr(-growth).resize(result.width)
    return moved | result.infinity


def evaluate(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    """An opcode that takes or gives floating-point numbers."""
    opcode, operation = OPCODES[instruction.op], _Operation(instruction, operands, langref)
    context, given = operation.context, [operand.bits for operand in operands]
    if opcode.form is Shape.REDUCE:
        return reduce_in_order(instruction, operands, langref)
    if opcode.form is Shape.COMPARE:
        return Value(opcode.rule(context, *map(operation.number, given), instruction.predicate), operation.poison)
    if opcode.only_sign:
        given = [operation.with_operand_sign(operation.check(context.source, bits)) for bits in given]
        return Value(operation.with_result_sign(opcode.rule(*given)), operation.poison)
    if opcode.domain == "int":
        if "nneg" in instruction.flags:
            operation.poison |= given[0].negative()
        if set(instruction.flags).isdisjoint(FAST_MATH):
            return Value(opcode.rule(context, *given), operation.poison)
        return operation.finish(opcode.rule(context, *given), [])
    numbers = operation.numbers(given)
    if opcode.poison:
        operation.poison |= opcode.poison(context, *numbers)
    result = opcode.rule(context, *numbers)
    return Value(result, operation.poison) if opcode.result_domain == "int" else operation.finish(result, given)


def reduce_in_order(
    instruction: Instruction, operands: Sequence[Value], langref: LangRef, enabled: Bits | None = None
) -> Value:
    """Combines the start value, if there is one, and then each lane, or each `enabled` one."""
    *start, vector = operands
    count = instruction.operands[len(start)].type.count
    lanes = [vector.take([lane]) for lane in range(count)]
    if enabled is not None:
        # The start value stands in for a disabled lane wherever only poison or a NaN's payload is asked for.
        lanes = [choose(enabled.take([place]), lane, start[0]) for place, lane in enumerate(lanes)]
    values = [*start, *lanes]
    operation, given = _Operation(instruction, values, langref), [value.bits for value in values]
    row = OPCODES.get(instruction.op) or OPCODES[instruction.op.removeprefix("vector.reduce.")]
    total, *rest = operation.numbers(given)
    for lane, number in enumerate(rest):
        combined = operation.rounded(row.rule(operation.context, total, number))
        total = combined if enabled is None else enabled.take([lane]).choose(combined, total)
    result = operation.finish(total, given)
    if enabled is None or not operation.rules.empty_reduction_keeps_bits:
        return result
    return result._replace(bits=enabled.any().choose(result.bits, start[0].bits))


def with_flags(instruction: Instruction, value: Value, langref: LangRef) -> Value:
    """The fast-math flags of a `select`, a `phi` or a call, which bear only on its result."""
    operation = _Operation(instruction._replace(operands=()), [value], langref)
    bits = operation.with_result_sign(
        operation.with_operand_sign(operation.check(operation.context.result, value.bits))
    )
    return Value(bits, operation.poison)


def reordered(instruction: Instruction, strict: Value, is_exact: Bits, langref: LangRef) -> Value:
    """What flags such as `reassoc` make of the result without them. Where it is exact, only a zero's sign is open."""
    operation = _Operation(instruction._replace(operands=()), [strict], langref)
    format_ = operation.context.result
    bits = is_exact.choose(operation.either_zero(format_, strict.bits), operation.rewritten(strict.bits))
    return Value(operation.check(format_, bits), operation.poison)


def without_classes(value: Value, type_: Type, classes: int) -> Value:
    """What `nofpclass` makes of a value."""
    return value._replace(poison=value.poison | type_.format.is_in(value.bits, classes))


def _ldexp(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    operation, (scaled, exponent) = _Operation(instruction, operands, langref), (each.bits for each in operands)
    (number,) = operation.numbers([scaled])
    return operation.finish(floating.ldexp(operation.context, number, exponent), [scaled])


def _partial_sum(instruction: Instruction, operands: Sequence[Value], langref: LangRef) -> Value:
    """The lanes may be added in any order and any grouping, as if each addition had `reassoc`."""
    total, vector = operands
    count = instruction.type.count
    addition = instruction._replace(op="fadd", flags=(*instruction.flags, "reassoc"))
    for start in range(0, instruction.operands[1].type.count, count):
        total = evaluate(addition, [total, vector.take(range(start, start + count))], langref)
    return Value(total.bits, total.poison.any())


def _is_fpclass(instruction: Instruction, operands: Sequence[Value], _: LangRef) -> Value:
    classes = immediate(instruction, 1)
    return Value(instruction.operands[0].type.format.is_in(operands[0].bits, classes), operands[0].poison)


RULES: dict[str, Callable[[Instruction, Sequence[Value], LangRef], Value]] = {
    "ldexp": _ldexp,
    "is.fpclass": _is_fpclass,
    "vector.partial.reduce.fadd": _partial_sum,
    "vector.reduce.fadd": reduce_in_order,
    "vector.reduce.fmul": reduce_in_order,
}
