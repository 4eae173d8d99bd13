"""The intrinsics whose types follow no `Shape` of the opcode table: their signatures, a row each.

An immediate argument is an ordinary constant operand. `semantics/operations.py` finds each row's meaning.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from reference.algebra.formulas import FLOAT_PREDICATES, INTEGER_PREDICATES
from reference.ir.function import Instruction
from reference.ir.opcodes import FAST_MATH, OPCODES, Shape, converts
from reference.ir.target_intrinsics import TARGET_INTRINSICS, require_modelled
from reference.ir.target_intrinsics.row import RESULT, Signature, TargetIntrinsic
from reference.ir.types import I1, I32, I64, Type, integer, real
from reference.ir.values import Const, signed, splat


class Intrinsic(NamedTuple):
    """`overloads` are the places of the types that a call chooses, and that its name spells.

    `signature` takes those types, and gives the operands' and then the result's. `example` is one such choice.
    `accepts` takes them too, and then the immediates' values, and says whether the call is valid.
    """

    overloads: tuple[int, ...]
    signature: Callable[..., Signature]
    example: tuple[Type, ...]
    accepts: Callable[..., bool]
    immediates: tuple[int, ...] = ()


_INTS, _FLOATS, _MASK = integer(32, 4), real(32, 4), integer(1, 4)


def _is_int(*types: Type) -> bool:
    return all(type_.kind == "int" for type_ in types)


def _is_vector(*types: Type) -> bool:
    return all(type_.lanes and type_.kind in ("int", "float", "ptr") for type_ in types)


def _is_part(whole: Type, part: Type, index: int) -> bool:
    if not _is_vector(whole, part) or whole.scalar != part.scalar or index % part.lanes:
        return False
    # Whether a fixed part lies within a scalable vector depends on `vscale`.
    return index + part.lanes <= whole.lanes if whole.scalable == part.scalable else whole.scalable


def _fixed_point(*, signed: bool) -> Intrinsic:
    def accepts(type_: Type, scale: int) -> bool:
        return _is_int(type_) and (scale < type_.bits if signed else scale <= type_.bits)

    return Intrinsic((RESULT,), lambda t: (t, t, I32, t), (_INTS,), accepts, (2,))


def _splice(accepts: Callable[[int, int], bool]) -> Intrinsic:
    def fits(vector: Type, offset: int) -> bool:
        return _is_vector(vector) and accepts(vector.lanes, offset)

    return Intrinsic((RESULT,), lambda v: (v, v, I32, v), (_INTS,), fits, (2,))


def _interleave(factor: int) -> Intrinsic:
    return Intrinsic(
        (RESULT,),
        lambda v: (*[v.with_lanes(v.lanes // factor)] * factor, v),
        (integer(32, 2 * factor),),
        lambda v: _is_vector(v) and v.lanes % factor == 0,
    )


def _partial_reduction(example: Type) -> Intrinsic:
    def accepts(short: Type, long: Type) -> bool:
        same_lanes = long == short.with_lanes(long.lanes) and short.kind == example.kind
        return _is_vector(short, long) and same_lanes and long.lanes % short.lanes == 0

    return Intrinsic((RESULT, 1), lambda r, v: (r, v, r), (example, example.with_lanes(8)), accepts)


def _counts_lanes(result: Type, vector: Type, _zero_is_poison: int) -> bool:
    return _is_int(result, vector) and _is_vector(vector) and not result.lanes


def _mask(vector: Type) -> Type:
    return vector.with_bits(1)


# fmt: off
INTRINSICS: dict[str, Intrinsic] = {
    "ldexp": Intrinsic((RESULT, 1), lambda t, n: (t, n, t), (_FLOATS, _INTS),
                       lambda t, n: t.kind == "float" and n in (t.with_bits(n.bits), integer(n.bits))),
    "is.fpclass": Intrinsic((0,), lambda t: (t, I32, _mask(t)), (_FLOATS,),
                            lambda t, classes: t.kind == "float" and classes < 1024, (1,)),
    **{f"vector.reduce.{op}": Intrinsic((1,), lambda v: (v.scalar, v, v.scalar), (_FLOATS,),
                                        lambda v: v.kind == "float" and _is_vector(v))
       for op in ("fadd", "fmul")},

    "clmul": Intrinsic((RESULT,), lambda t: (t, t, t), (I32,), _is_int),
    **{f"{sign}{op}.fix{saturating}": _fixed_point(signed=sign == "s")
       for sign in "su" for op in ("mul", "div") for saturating in ("", ".sat")},

    "vector.insert": Intrinsic((RESULT, 1), lambda v, part: (v, part, I64, v), (_INTS, integer(32, 2)), _is_part, (2,)),
    "vector.extract": Intrinsic((RESULT, 0), lambda part, v: (v, I64, part), (integer(32, 2), _INTS),
                                lambda part, v, index: _is_part(v, part, index), (1,)),
    "vector.reverse": Intrinsic((RESULT,), lambda v: (v, v), (_INTS,), _is_vector),
    "vector.splice": _splice(lambda lanes, offset: -lanes <= signed(offset, 32) < lanes),
    "vector.splice.left": _splice(lambda lanes, offset: offset < lanes),
    "vector.splice.right": _splice(lambda lanes, offset: offset <= lanes),
    **{f"vector.interleave{factor}": _interleave(factor) for factor in range(2, 9)},
    "vector.compress": Intrinsic((RESULT,), lambda v: (v, _mask(v), v, v), (_INTS,), _is_vector),
    "vector.extract.last.active": Intrinsic((0,), lambda v: (v, _mask(v), v.scalar, v.scalar), (_INTS,), _is_vector),
    "stepvector": Intrinsic((RESULT,), lambda v: (v,), (_INTS,),
                            lambda v: _is_int(v) and _is_vector(v) and v.bits >= 8),
    "get.active.lane.mask": Intrinsic((RESULT, 0), lambda v, n: (n, n, _mask(v)), (_MASK, I32),
                                      lambda v, n: _is_vector(v) and _is_int(n) and not n.lanes),
    "get.vector.length": Intrinsic((0,), lambda n: (n, I32, I1, I32), (I64,),
                                   lambda n, lanes, _scalable: _is_int(n) and not n.lanes and lanes > 0, (1, 2)),
    "cttz.elts": Intrinsic((RESULT, 0), lambda r, v: (v, I1, r), (I32, _MASK), _counts_lanes, (1,)),
    "vector.partial.reduce.add": _partial_reduction(_INTS),
    "vector.partial.reduce.fadd": _partial_reduction(_FLOATS),

    "vp.select": Intrinsic((RESULT,), lambda v: (_mask(v), v, v, I32, v), (_INTS,), _is_vector),
    "vp.merge": Intrinsic((RESULT,), lambda v: (_mask(v), v, v, I32, v), (_INTS,), _is_vector),
    "vp.reverse": Intrinsic((RESULT,), lambda v: (v, _mask(v), I32, v), (_INTS,), _is_vector),
    "vp.splice": Intrinsic((RESULT,), lambda v: (v, v, I32, _mask(v), I32, I32, v), (_INTS,),
                           lambda v, offset: _is_vector(v) and -v.lanes <= signed(offset, 32) < v.lanes, (2,)),
    "vp.cttz.elts": Intrinsic((RESULT, 0), lambda r, v: (v, I1, _mask(v), I32, r), (I32, _MASK), _counts_lanes, (1,)),
    "vp.is.fpclass": Intrinsic((0,), lambda v: (v, I32, _mask(v), I32, _mask(v)), (_FLOATS,),
                               lambda v, classes: v.kind == "float" and _is_vector(v) and classes < 1024, (1,)),
}

# The operation that each of the other `vp` intrinsics does in its enabled lanes.
PREDICATED = {
    **{f"vp.{op}": op for op in (
        "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "and", "or", "xor", "shl", "lshr", "ashr", "smin", "smax",
        "umin", "umax", "abs", "ctlz", "cttz", "ctpop", "bswap", "bitreverse", "fshl", "fshr", "uadd.sat", "sadd.sat",
        "usub.sat", "ssub.sat", "trunc", "zext", "sext", "icmp", "fcmp", "fadd", "fsub", "fmul", "fdiv", "frem", "fneg",
        "fabs", "copysign", "sqrt", "fma", "fmuladd", "minnum", "maxnum", "minimum", "maximum", "floor", "ceil", "rint",
        "nearbyint", "round", "roundeven", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "lrint",
        "llrint",
    )},
    "vp.roundtozero": "ftrunc",
    **{f"vp.reduce.{op}": f"vector.reduce.{op}" for op in (
        "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax", "fadd", "fmul", "fmin", "fmax", "fminimum",
        "fmaximum",
    )},
}
# fmt: on


def _predicated(op: str) -> Intrinsic:
    """The operation's own arguments, and then a mask and a vector length."""
    opcode = OPCODES.get(op)
    domain = opcode.domain if opcode else "float"
    example = _FLOATS if domain == "float" else _INTS

    def takes(vector: Type, *_flag: int) -> bool:
        return _is_vector(vector) and vector.kind == domain and (op != "bswap" or vector.bits % 16 == 0)

    if opcode is None or opcode.form is Shape.REDUCE:
        return Intrinsic((1,), lambda v: (v.scalar, v, _mask(v), I32, v.scalar), (example,), takes)
    if opcode.form is Shape.COMPARE:
        return Intrinsic((0,), lambda v: (v, v, _mask(v), I32, _mask(v)), (example,), takes)
    if opcode.form is Shape.CAST:
        made = next(
            each for each in (integer(64, 4), integer(8, 4), real(64, 4), real(16, 4)) if converts(op, example, each)
        )
        return Intrinsic(
            (RESULT, 0),
            lambda r, v: (v, _mask(v), I32, r),
            (made, example),
            lambda r, v: takes(v) and converts(op, v, r),
        )
    if opcode.immediate_flag:
        return Intrinsic((RESULT,), lambda v: (v, I1, _mask(v), I32, v), (example,), takes, (1,))
    return Intrinsic((RESULT,), lambda v: (*[v] * opcode.arity, _mask(v), I32, v), (example,), takes)


INTRINSICS.update((name, _predicated(op)) for name, op in PREDICATED.items())


def _of_a_target(row: TargetIntrinsic) -> Intrinsic:
    forms = {tuple(form[place] for place in row.overloads): form for form in row.forms}
    return Intrinsic(row.overloads, lambda *chosen: forms[chosen], next(iter(forms)), lambda *chosen: chosen in forms)


INTRINSICS.update((name, _of_a_target(row)) for name, row in TARGET_INTRINSICS.items())


def _types(call: Instruction) -> Signature:
    return (*(operand.type for operand in call.operands), call.type)


def overloaded_types(call: Instruction) -> list[Type]:
    return [_types(call)[place] for place in INTRINSICS[call.op].overloads]


def immediate(call: Instruction, place: int) -> int:
    operand = call.operands[place]
    assert isinstance(operand, Const)
    return operand.lanes[0]


def fits(call: Instruction) -> bool:
    """Whether a call has valid types and immediates."""
    if call.op in TARGET_INTRINSICS:
        require_modelled(call, _types(call))
    row = INTRINSICS[call.op]
    if len(_types(call)) != len(row.signature(*row.example)):
        return False
    chosen, given = overloaded_types(call), [call.operands[place] for place in row.immediates]
    if row.signature(*chosen) != _types(call) or not all(isinstance(x, Const) and x.defined for x in given):
        return False
    predicates = {"vp.icmp": INTEGER_PREDICATES, "vp.fcmp": FLOAT_PREDICATES}.get(call.op, ("",))
    return call.predicate in predicates and row.accepts(*chosen, *(immediate(call, place) for place in row.immediates))


def fast_math_flags(instruction: Instruction) -> Sequence[str]:
    """The fast-math flags that an instruction may have."""
    if instruction.op in OPCODES:
        return [flag for flag in FAST_MATH if flag in OPCODES[instruction.op].flags]
    takes_flags = instruction.op in ("select", "phi", "call") or instruction.op in INTRINSICS
    return FAST_MATH if takes_flags and instruction.type.kind == "float" else ()


def with_scaled_index(call: Instruction, vscale: int) -> Instruction:
    """The index of a scalable part counts in multiples of `vscale`."""
    if call.op == "get.vector.length" and immediate(call, 2):
        return call._replace(operands=(call.operands[0], splat(I32, immediate(call, 1) * vscale), splat(I1, 0)))
    if call.op not in ("vector.insert", "vector.extract"):
        return call
    part = call.operands[1].type if call.op == "vector.insert" else call.type
    if not part.scalable:
        return call
    return call._replace(operands=(*call.operands[:-1], splat(I64, immediate(call, -1) * vscale)))
