"""NEON's shifts, table look-ups, halving sums and widening products, as AArch64 and 32-bit Arm each name them."""

from collections.abc import Callable, Iterator
from functools import partial

from reference.algebra import simd
from reference.algebra.bits import Bits
from reference.ir.target_intrinsics.row import (
    ONE,
    RESULT,
    TWO,
    Role,
    Signature,
    TargetIntrinsic,
    Wiring,
    left_amounts,
    right_amounts,
)
from reference.ir.types import I32, integer

_Rows = Iterator[tuple[str, TargetIntrinsic]]
_REGISTERS = tuple(integer(bits, size // bits) for bits in (8, 16, 32, 64) for size in (128, 64))
# Each has a long register, and the short one with as many lanes.
_LONG_AND_SHORT = tuple((integer(2 * bits, 64 // bits), integer(bits, 64 // bits)) for bits in (8, 16, 32))
_BY_IMMEDIATE = (Role.DATA, Role.IMMEDIATE)


def _lanewise(
    group: str, rule: Callable[..., Bits], roles: tuple[Role, ...], forms: list[Signature]
) -> TargetIntrinsic:
    return TargetIntrinsic(group, Wiring.LANES, rule, roles, tuple(forms), (RESULT,))


def _shift(*, signed: bool, rounds: bool = False, saturates: bool = False) -> TargetIntrinsic:
    def rule(a: Bits, amount: Bits) -> Bits:
        return simd.either_way(a, amount.resize(8), signed=signed, rounds=rounds, saturates=saturates)

    return _lanewise("shift", rule, (Role.DATA, Role.SIGNED_AMOUNT), [(each,) * 3 for each in _REGISTERS])


def _same_width(group: str, rule: Callable[..., Bits], widths: tuple[int, ...] = (8, 16, 32)) -> TargetIntrinsic:
    return _lanewise(group, rule, TWO, [(each,) * 3 for each in _REGISTERS if each.bits in widths])


def _widening(rule: Callable[..., Bits], widths: tuple[int, ...] = (8, 16, 32)) -> TargetIntrinsic:
    forms: list[Signature] = [(short, short, long) for long, short in _LONG_AND_SHORT if short.bits in widths]
    return _lanewise("product", rule, TWO, forms)


def _narrowing(*, signed: bool, to_signed: bool) -> TargetIntrinsic:
    return _lanewise("narrow", partial(simd.narrowed, signed=signed, to_signed=to_signed), ONE, [*_LONG_AND_SHORT])


_TO_UNSIGNED = _lanewise("shift", simd.left_to_unsigned, _BY_IMMEDIATE, [(each,) * 3 for each in _REGISTERS])
# AArch64's name and then Arm's.
_SHARED = {
    "sshl vshifts": _shift(signed=True),
    "ushl vshiftu": _shift(signed=False),
    "srshl vrshifts": _shift(signed=True, rounds=True),
    "urshl vrshiftu": _shift(signed=False, rounds=True),
    "sqshl vqshifts": _shift(signed=True, saturates=True),
    "uqshl vqshiftu": _shift(signed=False, saturates=True),
    "sqrshl vqrshifts": _shift(signed=True, rounds=True, saturates=True),
    "uqrshl vqrshiftu": _shift(signed=False, rounds=True, saturates=True),
    "sqshlu vqshiftsu": _TO_UNSIGNED._replace(immediates=left_amounts),
    "sqxtn vqmovns": _narrowing(signed=True, to_signed=True),
    "uqxtn vqmovnu": _narrowing(signed=False, to_signed=False),
    "sqxtun vqmovnsu": _narrowing(signed=True, to_signed=False),
    "shadd vhadds": _same_width("average", partial(simd.half_sum, signed=True)),
    "uhadd vhaddu": _same_width("average", partial(simd.half_sum, signed=False)),
    "srhadd vrhadds": _same_width("average", partial(simd.half_sum, signed=True, rounds=True)),
    "urhadd vrhaddu": _same_width("average", partial(simd.half_sum, signed=False, rounds=True)),
    "shsub vhsubs": _same_width("average", partial(simd.half_difference, signed=True)),
    "uhsub vhsubu": _same_width("average", partial(simd.half_difference, signed=False)),
    "smull vmulls": _widening(partial(simd.long_product, signed=True)),
    "umull vmullu": _widening(partial(simd.long_product, signed=False)),
    "pmull vmullp": _widening(simd.carryless_product, (8,)),
    "sqdmull vqdmull": _widening(simd.doubled_product, (16, 32)),
    "sqdmulh vqdmulh": _same_width("product", partial(simd.fractional_product, rounds=False, saturates=True), (16, 32)),
    "sqrdmulh vqrdmulh": _same_width(
        "product", partial(simd.fractional_product, rounds=True, saturates=True), (16, 32)
    ),
}


def _saturating_right(*, signed: bool, to_signed: bool, rounds: bool) -> Callable[[Bits, Bits], Bits]:
    def rule(a: Bits, amount: Bits) -> Bits:
        return simd.narrowed(simd.right(a, amount, signed=signed, rounds=rounds), signed=signed, to_signed=to_signed)

    return rule


_NARROWING_SHIFTS: dict[str, Callable[[Bits, Bits], Bits]] = {
    "rshrn vrshiftn": lambda a, amount: simd.right(a, amount, signed=False, rounds=True).resize(a.width // 2),
    "sqshrn vqshiftns": _saturating_right(signed=True, to_signed=True, rounds=False),
    "uqshrn vqshiftnu": _saturating_right(signed=False, to_signed=False, rounds=False),
    "sqshrun vqshiftnsu": _saturating_right(signed=True, to_signed=False, rounds=False),
    "sqrshrn vqrshiftns": _saturating_right(signed=True, to_signed=True, rounds=True),
    "uqrshrn vqrshiftnu": _saturating_right(signed=False, to_signed=False, rounds=True),
    "sqrshrun vqrshiftnsu": _saturating_right(signed=True, to_signed=False, rounds=True),
}


def _look_ups(prefix: str, table_bytes: int, lengths: tuple[int, ...]) -> _Rows:
    overloads = (RESULT,) if len(lengths) > 1 else ()
    vectors = [integer(8, length) for length in lengths]
    for count in range(1, 5):
        tables, roles = (integer(8, table_bytes),) * count, (*ONE * count, Role.INDICES)
        forms = tuple((*tables, each, each) for each in vectors)
        yield f"{prefix}l{count}", TargetIntrinsic("shuffle", Wiring.TABLE, None, roles, forms, overloads)
        forms = tuple((each, *tables, each, each) for each in vectors)
        row = TargetIntrinsic("shuffle", Wiring.TABLE_EXTENSION, None, (*ONE, *roles), forms, overloads)
        yield f"{prefix}x{count}", row


def aarch64_rows() -> _Rows:
    yield from ((names.split()[0], row) for names, row in _SHARED.items())
    for names, rule in _NARROWING_SHIFTS.items():
        row = _lanewise("narrowing shift", rule, _BY_IMMEDIATE, [(long, I32, short) for long, short in _LONG_AND_SHORT])
        yield names.split()[0], row._replace(immediates=right_amounts)
    yield from _look_ups("tb", 16, (16, 8))


def arm_rows() -> _Rows:
    """Arm spells the amount of a narrowing shift as a negative splat."""

    def negated(rule: Callable[[Bits, Bits], Bits]) -> Callable[[Bits, Bits], Bits]:
        return lambda a, amount: rule(a, -amount)

    yield from ((names.split()[1], row) for names, row in _SHARED.items())
    forms: list[Signature] = [(long, long, short) for long, short in _LONG_AND_SHORT]
    for names, rule in _NARROWING_SHIFTS.items():
        row = _lanewise("narrowing shift", negated(rule), _BY_IMMEDIATE, forms)
        yield names.split()[1], row._replace(immediates=lambda bits: range(-bits, 0))
    yield from _look_ups("vtb", 8, (8,))
