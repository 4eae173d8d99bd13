"""The opcodes that work lane by lane or reduce lanes: syntax, traits and meaning, a row each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from typing import Any

from reference.algebra import floating as fp
from reference.algebra import formats
from reference.algebra import formulas as f
from reference.algebra.bits import Bits
from reference.ir.accesses import WRITERS
from reference.ir.types import Type

Rule = Callable[..., Bits]


class Shape(Enum):
    """How the types relate, and what a rule gets after the operands."""

    SAME = auto()  # one type throughout
    CAST = auto()  # another lane width, which the rule gets
    COMPARE = auto()  # i1 lanes; the rule gets the predicate
    PAIR = auto()  # a result and an overflow bit
    REDUCE = auto()  # the rule combines two lanes


@dataclass(frozen=True)
class Opcode:
    """`rule` computes one lane of the result. `poison` says when that lane is poison whatever the flags are.

    A rule that takes or gives floating-point numbers gets a `floating.Context` first, unless it changes `only_sign`.
    `semantics/floating.py` gives the flags of such a row their meaning.
    """

    rule: Rule
    arity: int = 2
    form: Shape = Shape.SAME
    intrinsic: bool = False
    commutative: bool = False
    # Each poison flag has a condition under which it makes a lane poison. It takes the same arguments as `rule`.
    flags: Mapping[str, Rule | None] = field(default_factory=dict)
    poison: Rule | None = None
    divides: str = ""  # "signed" or "unsigned"
    domain: str = "int"
    cost: int = 1
    result_domain: str = ""  # where it is not `domain`
    only_sign: bool = False
    spelling: str = ""  # an intrinsic's name, where an instruction has taken that
    siblings: tuple[str, ...] = ()  # the opcodes that LLVM handles alike and that take the same operands, itself too

    @property
    def immediate_flag(self) -> str:
        """The flag that an intrinsic spells as a last `i1` argument."""
        return next(iter(self.flags), "") if self.intrinsic and self.domain == "int" else ""

    @property
    def has_floats(self) -> bool:
        return self.domain == "float" or self.result_domain == "float"


def _intrinsic(rule: Rule, arity: int = 2, *, commutative: bool = False) -> Opcode:
    return Opcode(rule, arity, intrinsic=True, commutative=commutative)


def _pair(rule: Rule, overflows: Rule, *, commutative: bool = True) -> Opcode:
    def both(a: Bits, b: Bits) -> Bits:
        return f.with_overflow(rule(a, b), overflows(a, b))

    return Opcode(both, form=Shape.PAIR, intrinsic=True, commutative=commutative)


FAST_MATH = ("nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc")
# These let LLVM rewrite an expression into one with another value.
REWRITE_FLAGS = frozenset(FAST_MATH[3:])


def _float(rule: Rule, arity: int = 2, form: Shape = Shape.SAME, **traits: Any) -> Opcode:
    return Opcode(rule, arity, form, flags=dict.fromkeys(FAST_MATH), domain="float", **traits)


def _libm(rule: Rule, arity: int = 1, **traits: Any) -> Opcode:
    return _float(rule, arity, intrinsic=True, **traits)


def _to_integer(rule: Rule, **traits: Any) -> Opcode:
    return Opcode(rule, 1, Shape.CAST, domain="float", result_domain="int", **traits)


def _to_nearest_integer(rounding: str) -> Opcode:
    return _to_integer(partial(fp.to_nearest_integer, rounding=rounding), intrinsic=True)


# fmt: off
OPCODES: dict[str, Opcode] = {
    "add": Opcode(Bits.__add__, commutative=True,
                  flags={"nuw": f.uadd_overflows, "nsw": f.sadd_overflows}),
    "sub": Opcode(Bits.__sub__, flags={"nuw": Bits.ult, "nsw": f.ssub_overflows}),
    "mul": Opcode(Bits.__mul__, commutative=True,
                  flags={"nuw": f.umul_overflows, "nsw": f.smul_overflows}),
    "udiv": Opcode(Bits.udiv, divides="unsigned", cost=4,
                   flags={"exact": lambda a, b: a.urem(b).ne(0)}),
    "sdiv": Opcode(f.sdiv, divides="signed", cost=4,
                   flags={"exact": lambda a, b: f.srem(a, b).ne(0)}),
    "urem": Opcode(Bits.urem, divides="unsigned", cost=4),
    "srem": Opcode(f.srem, divides="signed", cost=4),
    "and": Opcode(Bits.__and__, commutative=True),
    "or": Opcode(Bits.__or__, commutative=True, flags={"disjoint": lambda a, b: (a & b).ne(0)}),
    "xor": Opcode(Bits.__xor__, commutative=True),
    "shl": Opcode(Bits.__lshift__, poison=f.too_far,
                  flags={"nuw": f.ushl_overflows, "nsw": f.sshl_overflows}),
    "lshr": Opcode(Bits.lshr, poison=f.too_far, flags={"exact": f.shifts_out_ones}),
    "ashr": Opcode(Bits.ashr, poison=f.too_far, flags={"exact": f.shifts_out_ones}),

    "trunc": Opcode(Bits.resize, 1, Shape.CAST,
                    flags={"nuw": lambda a, width: a.resize(width).resize(a.width).ne(a),
                           "nsw": lambda a, width: a.resize(width).sext(a.width).ne(a)}),
    "zext": Opcode(Bits.resize, 1, Shape.CAST, flags={"nneg": lambda a, _: a.negative()}),
    "sext": Opcode(lambda a, width: a.sext(width), 1, Shape.CAST),

    "icmp": Opcode(lambda a, b, predicate: f.INTEGER_PREDICATES[predicate](a, b), 2, Shape.COMPARE,
                   flags={"samesign": lambda a, b, _: (a ^ b).negative()}),
    "fcmp": _float(fp.fcmp, 2, Shape.COMPARE),
    "fneg": _float(formats.fneg, 1, only_sign=True),
    "fabs": _libm(formats.fabs, only_sign=True),

    "fshl": _intrinsic(f.fshl, 3),
    "fshr": _intrinsic(f.fshr, 3),
    "smin": _intrinsic(lambda a, b: a.slt(b).choose(a, b), commutative=True),
    "smax": _intrinsic(lambda a, b: a.slt(b).choose(b, a), commutative=True),
    "umin": _intrinsic(lambda a, b: a.ult(b).choose(a, b), commutative=True),
    "umax": _intrinsic(lambda a, b: a.ult(b).choose(b, a), commutative=True),
    "abs": Opcode(f.magnitude, 1, intrinsic=True, flags={"min_poison": lambda a: a.eq(a.sign_bit)}),
    "ctlz": Opcode(f.ctlz, 1, intrinsic=True, flags={"zero_poison": lambda a: a.eq(0)}),
    "cttz": Opcode(f.cttz, 1, intrinsic=True, flags={"zero_poison": lambda a: a.eq(0)}),
    "ctpop": _intrinsic(f.ctpop, 1),
    "bswap": _intrinsic(lambda a: f.reverse(a, 8), 1),
    "bitreverse": _intrinsic(lambda a: f.reverse(a, 1), 1),
    "uadd.sat": _intrinsic(lambda a, b: f.uadd_overflows(a, b).choose(a.like(-1), a + b),
                           commutative=True),
    "sadd.sat": _intrinsic(lambda a, b: f.sadd_overflows(a, b).choose(f.signed_limit(a), a + b),
                           commutative=True),
    "usub.sat": _intrinsic(lambda a, b: a.ult(b).choose(a.like(0), a - b)),
    "ssub.sat": _intrinsic(lambda a, b: f.ssub_overflows(a, b).choose(f.signed_limit(a), a - b)),
    "ushl.sat": Opcode(lambda a, b: f.ushl_overflows(a, b).choose(a.like(-1), a << b),
                       intrinsic=True, poison=f.too_far),
    "sshl.sat": Opcode(lambda a, b: f.sshl_overflows(a, b).choose(f.signed_limit(a), a << b),
                       intrinsic=True, poison=f.too_far),
    "scmp": Opcode(lambda a, b, width: f.three_way(a.slt(b), b.slt(a), width), 2, Shape.CAST,
                   intrinsic=True),
    "ucmp": Opcode(lambda a, b, width: f.three_way(a.ult(b), b.ult(a), width), 2, Shape.CAST,
                   intrinsic=True),

    "uadd.with.overflow": _pair(Bits.__add__, f.uadd_overflows),
    "sadd.with.overflow": _pair(Bits.__add__, f.sadd_overflows),
    "usub.with.overflow": _pair(Bits.__sub__, Bits.ult, commutative=False),
    "ssub.with.overflow": _pair(Bits.__sub__, f.ssub_overflows, commutative=False),
    "umul.with.overflow": _pair(Bits.__mul__, f.umul_overflows),
    "smul.with.overflow": _pair(Bits.__mul__, f.smul_overflows),
}
# fmt: on

OPCODES.update(
    (f"vector.reduce.{name}", Opcode(OPCODES[name].rule, 1, Shape.REDUCE, intrinsic=True))
    for name in ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")
)

# fmt: off
OPCODES.update({
    "fadd": _float(fp.fadd, commutative=True),
    "fsub": _float(fp.fsub),
    "fmul": _float(fp.fmul, commutative=True),
    "fdiv": _float(fp.fdiv, cost=4),
    "frem": _float(fp.frem, cost=4),
    "copysign": _libm(formats.copysign, 2, only_sign=True),
    "fma": _libm(fp.fma, 3),
    "fmuladd": _libm(fp.fmuladd, 3),
    "sqrt": _libm(fp.sqrt, cost=4),
    "canonicalize": _libm(fp.canonicalize),
    "floor": _libm(fp.directed("floor")),
    "ceil": _libm(fp.directed("ceil")),
    "ftrunc": _libm(fp.symmetric("trunc"), spelling="trunc"),
    "round": _libm(fp.symmetric("round")),
    **{op: _libm(fp.symmetric("roundeven")) for op in ("roundeven", "rint", "nearbyint")},
    "minnum": _libm(fp.minnum, 2, commutative=True),
    "maxnum": _libm(partial(fp.minnum, largest=True), 2, commutative=True),
    "minimum": _libm(fp.minimum, 2, commutative=True),
    "maximum": _libm(partial(fp.minimum, largest=True), 2, commutative=True),
    "minimumnum": _libm(fp.minimumnum, 2, commutative=True),
    "maximumnum": _libm(partial(fp.minimumnum, largest=True), 2, commutative=True),

    "fpext": _float(fp.symmetric("convert"), 1, Shape.CAST),
    "fptrunc": _float(fp.symmetric("convert"), 1, Shape.CAST),
    "uitofp": Opcode(fp.uitofp, 1, Shape.CAST, result_domain="float", flags={"nneg": None}),
    "sitofp": Opcode(fp.sitofp, 1, Shape.CAST, result_domain="float"),
    "fptoui": _to_integer(fp.to_integer, poison=partial(fp.out_of_range, signed=False)),
    "fptosi": _to_integer(fp.to_integer, poison=partial(fp.out_of_range, signed=True)),
    "fptoui.sat": _to_integer(partial(fp.to_integer_saturating, signed=False), intrinsic=True),
    "fptosi.sat": _to_integer(partial(fp.to_integer_saturating, signed=True), intrinsic=True),
    **dict.fromkeys(("lrint", "llrint"), _to_nearest_integer("roundeven")),
    **dict.fromkeys(("lround", "llround"), _to_nearest_integer("round")),
})
# fmt: on

OPCODES.update(
    (f"vector.reduce.{name}", _float(OPCODES[op].rule, 1, Shape.REDUCE, intrinsic=True))
    for name, op in (("fmin", "minnum"), ("fmax", "maxnum"), ("fminimum", "minimum"), ("fmaximum", "maximum"))
)

_SIBLINGS = (
    ("add", "sub", "mul"),
    ("and", "or", "xor"),
    ("shl", "lshr", "ashr"),
    ("udiv", "sdiv", "urem", "srem"),
    ("smin", "smax", "umin", "umax"),
    ("uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"),
    ("ushl.sat", "sshl.sat"),
    ("fshl", "fshr"),
    ("ctlz", "cttz", "ctpop"),
    ("abs", "bswap", "bitreverse"),
    ("zext", "sext"),
    ("scmp", "ucmp"),
    tuple(f"{sign}{op}.with.overflow" for sign in "us" for op in ("add", "sub", "mul")),
    tuple(f"vector.reduce.{op}" for op in ("add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax")),
    ("fadd", "fsub", "fmul", "fdiv"),
    ("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"),
    ("floor", "ceil", "ftrunc", "round", "roundeven", "rint", "nearbyint"),
    ("fneg", "fabs", "sqrt", "canonicalize"),
    ("fma", "fmuladd"),
    ("uitofp", "sitofp"),
    ("fptoui", "fptosi", "fptoui.sat", "fptosi.sat"),
    tuple(f"vector.reduce.{op}" for op in ("fmin", "fmax", "fminimum", "fmaximum")),
)
OPCODES.update((op, replace(OPCODES[op], siblings=siblings)) for siblings in _SIBLINGS for op in siblings)


def converts(op: str, given: Type, result: Type) -> bool:
    """Whether an opcode of the shape `CAST` can make the one type of the other."""
    opcode = OPCODES[op]
    same_shape = (given.lanes, given.scalable) == (result.lanes, result.scalable)
    if not same_shape or result.kind != (opcode.result_domain or opcode.domain):
        return False
    if op in ("trunc", "fptrunc"):
        return result.bits < given.bits
    if op in ("zext", "sext", "fpext"):
        return result.bits > given.bits
    return opcode.has_floats or result.bits > 1  # `scmp` and `ucmp` need room for -1, 0 and 1.


SHIFTS = ("shl", "lshr", "ashr")
TERMINATORS = frozenset({"ret", "br", "switch", "unreachable"})
# These have side effects, so they are never dead code.
EFFECTS = TERMINATORS | WRITERS | {"call", "assume"}
# What a callee promises. These are kept among the flags of its call.
CALL_PROMISES = ("nounwind", "willreturn", "noreturn", "nofree", "nosync")
# A call with either flag touches no alloca of its caller.
TAIL, MUSTTAIL = "tail", "musttail"
# From LLVM 23 these take fast-math flags.
FROM_INTEGERS = ("sitofp", "uitofp")
# One member of what `llvm.vector.deinterleaveN` gives. Its `indices` say which.
DEINTERLEAVE = "vector.deinterleave"
GEP_FLAGS = ("inbounds", "nusw", "nuw")
