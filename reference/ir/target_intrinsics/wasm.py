"""The wasm SIMD instructions that select, swizzle, narrow, test, multiply or average lanes."""

from collections.abc import Callable, Iterator
from functools import partial

from reference.algebra import simd
from reference.algebra.bits import Bits
from reference.ir.target_intrinsics.row import ONE, RESULT, TWO, Role, TargetIntrinsic, Wiring
from reference.ir.types import I32, integer

_REGISTERS = _BYTES, _SHORTS, _INTS, _ = tuple(integer(bits, 128 // bits) for bits in (8, 16, 32, 64))


def _bitselect(a: Bits, b: Bits, mask: Bits) -> Bits:
    return (a & mask) | (b & ~mask)


def _narrow(*, to_signed: bool) -> TargetIntrinsic:
    rule = partial(simd.narrowed, signed=True, to_signed=to_signed)
    forms = ((_SHORTS, _SHORTS, _BYTES), (_INTS, _INTS, _SHORTS))
    return TargetIntrinsic("pack", Wiring.PACK, rule, TWO, forms, (RESULT, 0))


def _to_scalar(group: str, wiring: Wiring, rule: Callable[[Bits], Bits] | None) -> TargetIntrinsic:
    return TargetIntrinsic(group, wiring, rule, ONE, tuple((each, I32) for each in _REGISTERS), (0,))


def rows() -> Iterator[tuple[str, TargetIntrinsic]]:
    forms = tuple((each,) * 4 for each in _REGISTERS)
    yield "bitselect", TargetIntrinsic("blend", Wiring.LANES, _bitselect, (*TWO, Role.MASK), forms, (RESULT,))
    yield "swizzle", TargetIntrinsic("shuffle", Wiring.TABLE, None, (Role.DATA, Role.INDICES), ((_BYTES,) * 3,))
    yield "narrow.signed", _narrow(to_signed=True)
    yield "narrow.unsigned", _narrow(to_signed=False)
    yield "bitmask", _to_scalar("sign mask", Wiring.SIGN_MASK, None)
    yield "anytrue", _to_scalar("test", Wiring.TEST, lambda lanes: lanes.ne(0).any())
    yield "alltrue", _to_scalar("test", Wiring.TEST, lambda lanes: ~lanes.eq(0).any())
    yield "dot", TargetIntrinsic("dot", Wiring.PAIRS, simd.dot, TWO, ((_SHORTS, _SHORTS, _INTS),))
    average, narrow = partial(simd.half_sum, signed=False, rounds=True), ((_BYTES,) * 3, (_SHORTS,) * 3)
    yield "avgr.unsigned", TargetIntrinsic("average", Wiring.LANES, average, TWO, narrow, (RESULT,))
    fraction = partial(simd.fractional_product, rounds=True, saturates=True)
    yield "q15mulr.sat.signed", TargetIntrinsic("product", Wiring.LANES, fraction, TWO, ((_SHORTS,) * 3,))
