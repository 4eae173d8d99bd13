"""The primitives in SMT-LIB: exactly, or as functions of which Z3 knows little but that they are functions."""

from collections.abc import Sequence

from reference.algebra.formats import COMMUTATIVE_PRIMITIVES, Format, Primitive

_ROUNDED = {"add": "fp.add", "mul": "fp.mul", "div": "fp.div", "fma": "fp.fma", "sqrt": "fp.sqrt"}
_TO_INTEGRAL = {"floor": "RTN", "ceil": "RTP", "trunc": "RTZ", "round": "RNA", "roundeven": "RNE"}
# In this format no `ldexp` rounds, overflows or underflows.
_WIDE = Format("wide", 15, 52)


def has_exact_form(primitive: Primitive) -> bool:
    """Z3's remainder is another operation than `frem`, and takes gigabytes on a `double`."""
    return primitive.op != "rem"


def exact(primitive: Primitive, args: Sequence[str]) -> str:
    return f"(fp.to_ieee_bv {_number(primitive, args)})"


def _to(format_: Format, conversion: str = "to_fp") -> str:
    return f"(_ {conversion} {format_.exponent_bits} {format_.precision})"


def _number(primitive: Primitive, args: Sequence[str]) -> str:
    op, result, source = primitive
    if op == "from_unsigned":
        return f"({_to(result, 'to_fp_unsigned')} RNE {args[0]})"
    numbers = [f"({_to(source)} {arg})" for arg in args]
    if op == "convert":
        return f"({_to(result)} RNE {numbers[0]})"
    if op == "ldexp":
        exponent = f"(bvadd ((_ extract 14 0) {args[1]}) (_ bv{_WIDE.bias} 15))"
        power = f"(fp #b0 {exponent} (_ bv0 {_WIDE.fraction_bits}))"
        return f"({_to(result)} RNE (fp.mul RNE ({_to(_WIDE)} RNE {numbers[0]}) {power}))"
    if op in _TO_INTEGRAL:
        return f"(fp.roundToIntegral {_TO_INTEGRAL[op]} {numbers[0]})"
    return f"({_ROUNDED[op]} RNE {' '.join(numbers)})"


def uninterpreted(primitive: Primitive, args: Sequence[str], widths: Sequence[int]) -> tuple[str, str]:
    """A declaration and a call."""
    name = f"{primitive.op}.{primitive.result.name}.{primitive.source.name}.{widths[0]}"
    sorts = " ".join(f"(_ BitVec {width})" for width in widths)
    declaration = f"(declare-fun {name} ({sorts}) (_ BitVec {primitive.result.width}))"
    result = primitive.result
    sign, size, infinity, zero = (
        f"(_ bv{number} {result.width})" for number in (result.sign_bit, result.sign_bit - 1, result.infinity, 0)
    )
    call = f"({name} {' '.join(args)})"
    if primitive.op in COMMUTATIVE_PRIMITIVES:
        call = _in_normal_form(primitive, name, args, sign, size, zero)
    # No rule reads a NaN from a primitive, so Z3 may as well know that it never gives one.
    return declaration, f"(let ((number {call})) (ite (bvult {infinity} (bvand number {size})) {zero} number))"


def _in_normal_form(primitive: Primitive, name: str, args: Sequence[str], sign: str, size: str, zero: str) -> str:
    """The larger operand comes first and is positive, so that a fold which rests on a symmetry needs no arithmetic."""
    a, b, *addend = args
    swap = f"(bvult (bvand {a} {size}) (bvand {b} {size}))"
    ordered = f"(let ((large (ite {swap} {b} {a})) (small (ite {swap} {a} {b})))"
    if primitive.op == "mul":
        call = f"({name} large small)"
    elif primitive.op == "fma":
        call = f"({name} (bvand large {size}) (bvxor small (bvand large {sign})) {addend[0]})"
    else:
        # Negating both terms negates a sum, unless they cancel, which gives +0.
        positive = f"({name} (bvand large {size}) (bvxor small (bvand large {sign})))"
        call = f"(ite (= (bvxor {a} {b}) {sign}) {zero} (bvxor {positive} (bvand large {sign})))"
    return f"{ordered} {call})"
