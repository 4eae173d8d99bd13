"""x86's shifts, packs, byte shuffles, blends, sign masks, products and averages, from SSE2 to AVX-512."""

from collections.abc import Callable, Iterator
from functools import partial

from reference.algebra import simd
from reference.algebra.bits import Bits
from reference.ir.target_intrinsics.row import ONE, TWO, Role, TargetIntrinsic, Wiring
from reference.ir.types import I32, Type, integer, real

_Rows = Iterator[tuple[str, TargetIntrinsic]]
_SIZES = (128, 256, 512)
_SHIFTS: dict[str, Callable[..., Bits]] = {
    "psll": simd.left,
    "psrl": partial(simd.right, signed=False),
    "psra": partial(simd.right, signed=True),
}


def _register(bits: int, size: int) -> Type:
    return integer(bits, size // bits)


def _avx512(bits: int, size: int) -> str:
    features = "+avx512bw" if bits <= 16 else "+avx512f"
    return features if size == 512 else f"{features},+avx512vl"


def _shifts(op: str, letter: str, bits: int, size: int) -> _Rows:
    """By the low half of a register, by a scalar, and lane by lane."""
    vector = _register(bits, size)

    def row(wiring: Wiring, amount: Type, features: str) -> TargetIntrinsic:
        forms = ((vector, amount, vector),)
        return TargetIntrinsic("shift", wiring, _SHIFTS[op], (Role.DATA, Role.AMOUNT), forms, features=features)

    is_late = size == 512 or (op, bits) == ("psra", 64)
    if is_late:
        prefix, suffix, features = "avx512", f".{size}", _avx512(bits, size)
    else:
        prefix, suffix, features = ("sse2", "", "") if size == 128 else ("avx2", "", "+avx2")
    yield f"{prefix}.{op}.{letter}{suffix}", row(Wiring.LOW_COUNT, _register(bits, 128), features)
    yield f"{prefix}.{op}i.{letter}{suffix}", row(Wiring.LANES, I32, features)
    if is_late or bits == 16:
        yield f"avx512.{op}v.{letter}.{size}", row(Wiring.LANES, vector, _avx512(bits, size))
    else:
        yield f"avx2.{op}v.{letter}{'.256' if size == 256 else ''}", row(Wiring.LANES, vector, "+avx2")


def _at_each_size(names: str, row: TargetIntrinsic, bits: int, result_bits: int) -> _Rows:
    """An operation on two vectors. The first of its three names begins with the feature that brought it."""
    first = {"sse2": "", "ssse3": "+ssse3", "sse41": "+sse4.1"}[names.partition(".")[0]]
    for name, size, features in zip(names.split(), _SIZES, (first, "+avx2", "+avx512bw"), strict=True):
        form = (_register(bits, size), _register(bits, size), _register(result_bits, size))
        yield name, row._replace(forms=(form,), features=features)


def _binary(group: str, wiring: Wiring, rule: Callable[..., Bits]) -> TargetIntrinsic:
    return TargetIntrinsic(group, wiring, rule, TWO, ())


def _by_signs(blend: str, mask: str, vector: Type, features: str) -> _Rows:
    forms = ((vector,) * 4,)
    yield blend, TargetIntrinsic("blend", Wiring.BLEND, None, (*TWO, Role.MASK), forms, features=features)
    # SSE2 has the sign masks of 128 bits, though not the blends.
    needed = features if vector.total_bits > 128 else ""
    yield mask, TargetIntrinsic("sign mask", Wiring.SIGN_MASK, None, ONE, ((vector, I32),), features=needed)


_PACK_SIGNED = _binary("pack", Wiring.PACK, partial(simd.narrowed, signed=True, to_signed=True))
_PACK_UNSIGNED = _binary("pack", Wiring.PACK, partial(simd.narrowed, signed=True, to_signed=False))
_SHUFFLE = TargetIntrinsic("shuffle", Wiring.BYTE_SHUFFLE, None, (Role.DATA, Role.INDICES), ())
_AVERAGE = _binary("average", Wiring.LANES, partial(simd.half_sum, signed=False, rounds=True))
_DOT, _MIXED_DOT = _binary("dot", Wiring.PAIRS, simd.dot), _binary("dot", Wiring.PAIRS, simd.mixed_sign_dot)
_HIGH_SIGNED = _binary("product", Wiring.LANES, partial(simd.high_product, signed=True))
_HIGH_UNSIGNED = _binary("product", Wiring.LANES, partial(simd.high_product, signed=False))
_FRACTION = _binary("product", Wiring.LANES, partial(simd.fractional_product, rounds=True, saturates=False))


def rows() -> _Rows:
    for op in _SHIFTS:
        for letter, bits in (("w", 16), ("d", 32), ("q", 64)):
            for size in _SIZES:
                yield from _shifts(op, letter, bits, size)
    yield from _at_each_size("sse2.packsswb.128 avx2.packsswb avx512.packsswb.512", _PACK_SIGNED, 16, 8)
    yield from _at_each_size("sse2.packssdw.128 avx2.packssdw avx512.packssdw.512", _PACK_SIGNED, 32, 16)
    yield from _at_each_size("sse2.packuswb.128 avx2.packuswb avx512.packuswb.512", _PACK_UNSIGNED, 16, 8)
    yield from _at_each_size("sse41.packusdw avx2.packusdw avx512.packusdw.512", _PACK_UNSIGNED, 32, 16)
    yield from _at_each_size("ssse3.pshuf.b.128 avx2.pshuf.b avx512.pshuf.b.512", _SHUFFLE, 8, 8)
    yield from _at_each_size("sse2.pmadd.wd avx2.pmadd.wd avx512.pmaddw.d.512", _DOT, 16, 32)
    yield from _at_each_size("ssse3.pmadd.ub.sw.128 avx2.pmadd.ub.sw avx512.pmaddubs.w.512", _MIXED_DOT, 8, 16)
    yield from _at_each_size("sse2.pmulh.w avx2.pmulh.w avx512.pmulh.w.512", _HIGH_SIGNED, 16, 16)
    yield from _at_each_size("sse2.pmulhu.w avx2.pmulhu.w avx512.pmulhu.w.512", _HIGH_UNSIGNED, 16, 16)
    yield from _at_each_size("ssse3.pmul.hr.sw.128 avx2.pmul.hr.sw avx512.pmul.hr.sw.512", _FRACTION, 16, 16)
    yield from _at_each_size("sse2.pavg.b avx2.pavg.b avx512.pavg.b.512", _AVERAGE, 8, 8)
    yield from _at_each_size("sse2.pavg.w avx2.pavg.w avx512.pavg.w.512", _AVERAGE, 16, 16)
    yield from _by_signs("sse41.pblendvb", "sse2.pmovmskb.128", integer(8, 16), "+sse4.1")
    yield from _by_signs("sse41.blendvps", "sse.movmsk.ps", real(32, 4), "+sse4.1")
    yield from _by_signs("sse41.blendvpd", "sse2.movmsk.pd", real(64, 2), "+sse4.1")
    yield from _by_signs("avx2.pblendvb", "avx2.pmovmskb", integer(8, 32), "+avx2")
    yield from _by_signs("avx.blendv.ps.256", "avx.movmsk.ps.256", real(32, 8), "+avx")
    yield from _by_signs("avx.blendv.pd.256", "avx.movmsk.pd.256", real(64, 4), "+avx")
