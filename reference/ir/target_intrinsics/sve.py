"""SVE's predicated shifts and integer reductions, and `ptrue`, which makes their predicates."""

from collections.abc import Callable, Iterator
from functools import partial, reduce

from reference.algebra import simd
from reference.algebra.bits import Bits
from reference.ir.opcodes import OPCODES
from reference.ir.target_intrinsics.row import RESULT, Role, TargetIntrinsic, Wiring, left_amounts, right_amounts
from reference.ir.types import I32, I64, Type, integer

_Rows = Iterator[tuple[str, TargetIntrinsic]]
_REGISTERS = tuple(integer(bits, 128 // bits, scalable=True) for bits in (8, 16, 32, 64))
_SVE, _SVE2 = "+sve", "+sve2"
_PLAIN_SHIFTS: dict[str, Callable[..., Bits]] = {
    "lsl": simd.left,
    "lsr": partial(simd.right, signed=False),
    "asr": partial(simd.right, signed=True),
}
# For each reduction, its operation and the number that stands in for an inactive lane.
_REDUCTIONS: dict[str, tuple[str, Callable[[Bits], int]]] = {
    "andv": ("and", lambda _: -1),
    "orv": ("or", lambda _: 0),
    "eorv": ("xor", lambda _: 0),
    "uminv": ("umin", lambda _: -1),
    "umaxv": ("umax", lambda _: 0),
    "sminv": ("smin", lambda lanes: lanes.sign_bit - 1),
    "smaxv": ("smax", lambda lanes: lanes.sign_bit),
}


def _shift(rule: Callable[..., Bits], role: Role, features: str, amount: Type | None = None) -> TargetIntrinsic:
    """Without an `amount`, the lanes are shifted by lanes of their own type."""
    forms = tuple((each.with_bits(1), each, amount or each, each) for each in _REGISTERS if each != amount)
    return TargetIntrinsic("shift", Wiring.MERGING, rule, (Role.PREDICATE, Role.DATA, role), forms, (RESULT,), features)


def _by_immediate(rule: Callable[..., Bits], features: str, immediates: Callable[[int], range]) -> TargetIntrinsic:
    return _shift(rule, Role.IMMEDIATE, features, I32)._replace(immediates=immediates)


def _by_lane() -> _Rows:
    for name, plain in _PLAIN_SHIFTS.items():
        yield name, _shift(plain, Role.AMOUNT, _SVE)
    for sign in "su":
        for letters in ("q", "r", "qr"):
            rule = partial(simd.either_way, signed=sign == "s", rounds="r" in letters, saturates="q" in letters)
            yield f"{sign}{letters}shl", _shift(rule, Role.SIGNED_AMOUNT, _SVE2)


def _combined(op: str, neutral: Callable[[Bits], int], lanes: Bits, active: Bits, count: int) -> Bits:
    chosen = active.choose(lanes, lanes.like(neutral(lanes)))
    return reduce(OPCODES[op].rule, (chosen.take([lane]) for lane in range(count)))


def _sum(lanes: Bits, active: Bits, count: int, *, signed: bool) -> Bits:
    return _combined("add", lambda _: 0, simd.extended(lanes, 64, signed=signed), active, count)


def _reduction(rule: Callable[..., Bits], result: Type | None = None) -> TargetIntrinsic:
    forms = tuple((each.with_bits(1), each, result or each.scalar) for each in _REGISTERS)
    return TargetIntrinsic("reduce", Wiring.ACTIVE_LANES, rule, (Role.PREDICATE, Role.DATA), forms, (1,), _SVE)


def rows() -> _Rows:
    for name, row in _by_lane():
        yield name, row
        yield f"{name}.u", row._replace(wiring=Wiring.UNDEFINED_INACTIVE)
    for name, rule in _PLAIN_SHIFTS.items():
        yield f"{name}.wide", _shift(rule, Role.AMOUNT, _SVE, _REGISTERS[-1])
    yield "asrd", _by_immediate(simd.right_toward_zero, _SVE, right_amounts)
    yield "srshr", _by_immediate(partial(simd.right, signed=True, rounds=True), _SVE2, right_amounts)
    yield "urshr", _by_immediate(partial(simd.right, signed=False, rounds=True), _SVE2, right_amounts)
    yield "sqshlu", _by_immediate(simd.left_to_unsigned, _SVE2, left_amounts)
    yield "saddv", _reduction(partial(_sum, signed=True), I64)
    yield "uaddv", _reduction(partial(_sum, signed=False), I64)
    for name, (op, neutral) in _REDUCTIONS.items():
        yield name, _reduction(partial(_combined, op, neutral))
    forms = tuple((I32, each.with_bits(1)) for each in _REGISTERS)
    ptrue = TargetIntrinsic("predicate", Wiring.PATTERN, None, (Role.IMMEDIATE,), forms, (RESULT,), _SVE)
    yield "ptrue", ptrue._replace(immediates=lambda _: range(32))
