"""The opcodes that work lane by lane or reduce lanes: syntax, traits and meaning, a row each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from reference.algebra import formulas as f
from reference.algebra.bits import Bits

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
    """`rule` computes one lane of the result. `poison` says when that lane is poison whatever the flags are."""

    rule: Rule
    arity: int = 2
    form: Shape = Shape.SAME
    intrinsic: bool = False
    commutative: bool = False
    # Each poison flag has a condition under which it makes a lane poison. It takes the same arguments as `rule`.
    flags: Mapping[str, Rule] = field(default_factory=dict)
    poison: Rule | None = None
    divides: str = ""  # "signed" or "unsigned"
    domain: str = "int"
    cost: int = 1

    @property
    def immediate_flag(self) -> str:
        """The flag that an intrinsic spells as a last `i1` argument."""
        return next(iter(self.flags), "") if self.intrinsic else ""


def _intrinsic(rule: Rule, arity: int = 2, *, commutative: bool = False) -> Opcode:
    return Opcode(rule, arity, intrinsic=True, commutative=commutative)


def _pair(rule: Rule, overflows: Rule, *, commutative: bool = True) -> Opcode:
    def both(a: Bits, b: Bits) -> Bits:
        return f.with_overflow(rule(a, b), overflows(a, b))

    return Opcode(both, form=Shape.PAIR, intrinsic=True, commutative=commutative)


_FAST_MATH: dict[str, Rule] = {
    "nnan": lambda a, b, _: f.is_nan(a) | f.is_nan(b),
    "ninf": lambda a, b, _: f.is_infinite(a) | f.is_infinite(b),
    **dict[str, Rule].fromkeys(("nsz", "arcp", "contract", "afn", "reassoc"), lambda a, b, _: a.algebra.truth(False)),
}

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
    "fcmp": Opcode(f.fcmp, 2, Shape.COMPARE, domain="float", flags=_FAST_MATH),
    "fneg": Opcode(lambda a: a ^ a.sign_bit, 1, domain="float"),
    "fabs": Opcode(f.fabs, 1, intrinsic=True, domain="float"),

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

SHIFTS = ("shl", "lshr", "ashr")
TERMINATORS = frozenset({"ret", "br", "switch", "unreachable"})
# These have side effects, so they are never dead code.
EFFECTS = TERMINATORS | {"store", "call", "assume"}
GEP_FLAGS = ("inbounds", "nusw", "nuw")
