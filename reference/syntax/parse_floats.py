"""Parse floating-point literals, in the forms of every release and of `main`."""

import math
import re
from decimal import Decimal

from reference.algebra.formats import DOUBLE, Format
from reference.algebra.ieee import bits_of
from reference.errors import Unsupported
from reference.syntax.constants import HEX_PREFIXES, narrowed
from reference.syntax.tokens import Tokens

_DECIMAL = re.compile(r"-?\d+\.\d*(?:[eE][-+]?\d{1,8})?", re.ASCII)
_DOUBLE_BITS = re.compile(r"0x[0-9a-fA-F]{1,16}")
_HEX_16_BITS = re.compile(r"0x[HR][0-9a-fA-F]{1,4}")
_OWN_BITS = re.compile(r"f0x[0-9a-fA-F]{1,16}")
_WITH_BINARY_EXPONENT = re.compile(r"-?0x[0-9a-fA-F.]+[pP].*")
_NOT_FINITE = ("inf", "qnan", "nan", "snan")


def parse_float(tokens: Tokens, format_: Format) -> int:
    """The bits of the literal."""
    # A plus sign is a token of its own.
    is_signed = tokens.accept("+") or tokens.peek().startswith("-")
    token = tokens.peek()
    if is_signed and token.removeprefix("-") in _NOT_FINITE:
        return _not_finite(tokens, format_)
    if _HEX_16_BITS.fullmatch(token) and token[:3] == HEX_PREFIXES.get(format_):
        return int(tokens.next()[3:], 16)
    if _OWN_BITS.fullmatch(token) and not int(token[3:], 16) >> format_.width:
        return int(tokens.next()[3:], 16)
    if _DECIMAL.fullmatch(token):
        return _rounded(tokens.next(), format_)
    if _WITH_BINARY_EXPONENT.fullmatch(token):
        raise Unsupported("a floating-point literal with a binary exponent")
    if not _DOUBLE_BITS.fullmatch(token):
        raise tokens.unexpected("a floating-point constant")
    bits = narrowed(format_, int(token, 16))
    if bits is None:
        raise Unsupported(f"the literal {token}, which is not exactly a {format_.name}")
    tokens.next()
    return bits


def _not_finite(tokens: Tokens, format_: Format) -> int:
    """Such as `+inf`, `-qnan` or `+snan(0x1)`. A payload leaves out the quiet bit."""
    token = tokens.next()
    name = token.removeprefix("-")
    bits = format_.infinity | (format_.sign_bit if name != token else 0)
    if name in ("qnan", "nan"):
        bits |= format_.quiet_bit
    if name in ("inf", "qnan"):
        return bits
    tokens.expect("(")
    payload = int(tokens.peek(), 16) if _DOUBLE_BITS.fullmatch(tokens.peek()) else -1
    if not (name == "snan") <= payload < format_.quiet_bit:
        raise tokens.unexpected(f"the payload of a {format_.name} NaN")
    tokens.next()
    tokens.expect(")")
    return bits | payload


def _rounded(decimal: str, format_: Format) -> int:
    """The nearest number. Up to LLVM 22 a literal has to be exact, and `main` prints the shortest that reads back."""
    number = float(decimal)
    if format_ != DOUBLE and math.isfinite(number) and Decimal(decimal) != Decimal(number):
        # Rounding twice is right if the first rounding is to the odd neighbour.
        other = math.nextafter(number, math.inf if Decimal(decimal) > Decimal(number) else -math.inf)
        number = number if bits_of(DOUBLE, number) & 1 else other
    return bits_of(format_, number)
