"""Every operation at every common type. Swarms alone leave some pair out for many minutes."""

from functools import reduce
from itertools import product
from operator import xor

from fuzz.generate.expressions import Expressions
from fuzz.generate.term import Term
from reference.algebra.formulas import INTEGER_PREDICATES
from reference.ir.opcodes import OPCODES, SHIFTS, Shape
from reference.ir.types import Type, integer
from reference.syntax.dialect import has_opcode

_TYPES = (
    *(integer(bits, total // bits) for total in (128, 64, 256) for bits in (8, 16, 32, 64)),
    *(integer(bits) for bits in (1, 8, 16, 32, 64, 128)),
    *(integer(bits, lanes) for bits, lanes in ((8, 2), (8, 4), (16, 2), (1, 4), (1, 16))),
)
_KEEPING_TYPE = (
    *(op for op, opcode in OPCODES.items() if opcode.form is Shape.SAME and not opcode.has_floats),
    *(op for op in OPCODES if op.endswith("overflow")),
    *("scmp", "ucmp", *INTEGER_PREDICATES),
)
_REDUCTIONS = tuple(op for op, opcode in OPCODES.items() if opcode.form is Shape.REDUCE and not opcode.has_floats)
_ALONE = ("zext", "sext", "trunc", "bitcast", "select", "extractelement", "insertelement", "shufflevector")
_NEEDING_LANES = (*_REDUCTIONS, *_ALONE[-3:])


def _in_threes(ops: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Groups operations that are far apart in the list, since `opt` would fold two of one family together."""
    count = -(-len(ops) // 3)
    return [ops[start::count] for start in range(count)]


_GROUPS = (*_in_threes(_KEEPING_TYPE), *_in_threes(_REDUCTIONS), *((op,) for op in _ALONE))
STOPS = tuple((ops, type_) for type_, ops in product(_TYPES, _GROUPS) if type_.lanes or ops[0] not in _NEEDING_LANES)


def at_stop(expressions: Expressions, stop: int) -> Term:
    ops, type_ = STOPS[stop]
    values = [expressions.param(type_) for _ in range(3)]
    return reduce(xor, (_applied(expressions, op, *values[turn:], *values[:turn]) for turn, op in enumerate(ops)))


def any_operation(expressions: Expressions, type_: Type) -> Term:
    """Applies any operation, even one that the swarm lacks, to operands of any kind."""
    ops = [op for group in _GROUPS for op in group if type_.lanes or op not in _NEEDING_LANES]
    operands = (expressions.value(type_, 1), expressions.operand(type_, 1), expressions.operand(type_, 1))
    return _applied(expressions, expressions.choices.pick(ops), *operands)


def _applied(expressions: Expressions, op: str, x: Term, y: Term, z: Term) -> Term:
    type_, bits = x.type, x.type.bits
    if op in INTEGER_PREDICATES:
        return x.cmp(op, y).sext(bits)
    if op in ("zext", "sext", "trunc"):
        return x.resize(max(bits // 2, 1) if op == "trunc" else min(max(2 * bits, 8), 128), op)
    if op in _ALONE:
        return _moved(expressions, op, x, y, z)
    if op in _REDUCTIONS:
        return x.reduce(op.rpartition(".")[2])
    if op in ("scmp", "ucmp"):
        return x.three_way(op, y, bits)
    if op.endswith("overflow"):
        result, overflowed = x.overflowing(op.partition(".")[0], y)
        return result + overflowed.zext(bits)
    if not has_opcode(expressions.swarm.dialect, op) or (op == "bswap" and bits % 16):
        return x + y
    # Without these guards, nearly every input to a long vector would give poison or undefined behaviour.
    if op in (*SHIFTS, "ushl.sat", "sshl.sat"):
        y &= bits - 1
    elif op in ("udiv", "sdiv", "urem", "srem"):
        y |= 1
    operands = [each.operand for each in (x, y, z)[: OPCODES[op].arity]]
    return expressions.term(expressions.builder.add_varied(op, type_, *operands))


def _moved(expressions: Expressions, op: str, x: Term, y: Term, z: Term) -> Term:
    type_ = x.type
    if op == "bitcast":
        return x.bitcast(expressions.recut(type_))
    if op == "select":
        return expressions.param(type_.with_bits(1)).select(x, z)
    if op == "shufflevector":
        return x.shuffle(y)
    index = expressions.choices.below(type_.lanes)
    return x.lane(index) if op == "extractelement" else x.insert(expressions.param(type_.scalar), index)
