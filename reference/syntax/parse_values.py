"""Parse types and constants."""

import re

from reference.algebra.formats import FORMATS
from reference.errors import Unsupported
from reference.ir.types import PTR, VOID, Type, format_type, integer
from reference.ir.values import POISON, UNDEF, Const, filled
from reference.syntax.keywords import is_free_word
from reference.syntax.parse_floats import parse_float
from reference.syntax.tokens import Tokens

MAX_LANES = 1024
MAX_BITS = 4096

_SCALARS = {"void": VOID, "ptr": PTR, **{each.name: VOID.with_format(each) for each in FORMATS}}
_OTHER_TYPES = frozenset(["fp128", "x86_fp80", "ppc_fp128", "x86_mmx", "x86_amx", "metadata", "token", "target"])
_SIZED = re.compile(r"[ib][1-9]\d{0,6}", re.ASCII)
_HEX_INTEGER = re.compile(r"[us]0x[0-9a-fA-F]{1,1024}")
# These are `<`, the lanes, `x`, the lane's type and `>`.
_VECTOR_TOKENS = 5
_PLAIN_INTEGERS = re.compile(r"-?\d{1,40}(?: -?\d{1,40})*", re.ASCII)
_FILLERS = {"zeroinitializer": 0, "undef": UNDEF, "poison": POISON}


def starts_type(token: str) -> bool:
    if token in _SCALARS or token in _OTHER_TYPES or token in ("<", "[", "{"):
        return True
    return token[:1] == "%" or bool(_SIZED.fullmatch(token))


def parse_type(tokens: Tokens) -> Type:
    """A module spells the same few types again and again, so each plain one is read once."""
    start = tokens.position
    end = start + (_VECTOR_TOKENS if tokens.items[start] == "<" else 1)
    # The token after a type says whether it is only the start of a pointer's.
    spelling = tuple(tokens.items[start : end + 1]) if tokens.has_stars else tuple(tokens.items[start:end])
    if (type_ := tokens.types.get(spelling)) is not None:
        tokens.position = end
        return type_
    type_ = _type(tokens)
    if tokens.position == end and type_.kind != "ptr" and spelling[-1] != "(":
        tokens.types[spelling] = type_
    return type_


def _type(tokens: Tokens) -> Type:
    token = tokens.peek()
    if not starts_type(token):
        if _words_precede_a_type(tokens):
            raise Unsupported(f"the word {token[:60]}")
        raise tokens.unexpected("a type")
    if passes_typed_pointer(tokens):
        return PTR
    if token == "<" and tokens.peek(1) != "{":
        return _vector(tokens)
    if token == "{":
        return _pair(tokens)
    if token in _SCALARS:
        tokens.next()
        if tokens.peek() == "addrspace":
            raise Unsupported("address spaces")
        return _SCALARS[token]
    if token[0] != "i":
        raise Unsupported({"[": "array types", "<": "struct types"}.get(token, f"the type {token}"))
    if int(token[1:]) > MAX_BITS:
        raise Unsupported(f"integers of more than {MAX_BITS} bits")
    return integer(int(tokens.next()[1:]))


def _words_precede_a_type(tokens: Tokens) -> bool:
    """Whether a flag, a convention or an attribute stands here. Otherwise it is a mistake."""
    start = tokens.position
    while is_free_word(tokens.peek()) and not starts_type(tokens.peek()):
        tokens.next()
        if tokens.peek() == "(" or tokens.peek().isdigit():
            tokens.skip_group()
    following, tokens.position = tokens.peek(), start
    return starts_type(following) and following[0] != "%"


def passes_typed_pointer(tokens: Tokens) -> bool:
    """Passes a typed pointer, whatever it points to."""
    if not tokens.has_stars:
        return False
    start = tokens.position
    tokens.skip_group()
    if tokens.peek() == "(":
        tokens.skip_group()
    if tokens.peek() != "*":
        tokens.position = start
        return False
    while tokens.accept("*"):
        pass
    return True


def _vector(tokens: Tokens) -> Type:
    tokens.expect("<")
    scalable = tokens.accept("vscale")
    if scalable:
        tokens.expect("x")
    lanes = tokens.number()
    tokens.expect("x")
    start = tokens.position
    is_pointer = passes_typed_pointer(tokens)
    if lanes < 1 or (not is_pointer and tokens.peek() in ("<", "[", "{", "void")):
        raise tokens.error("a vector needs at least one lane, of a scalar type", start)
    lane = PTR if is_pointer else parse_type(tokens)
    tokens.expect(">")
    if lanes > MAX_LANES:
        raise Unsupported(f"vectors of more than {MAX_LANES} lanes")
    return lane._replace(lanes=lanes, scalable=scalable)


def _pair(tokens: Tokens) -> Type:
    tokens.expect("{")
    result = VOID if tokens.peek() == "}" else parse_type(tokens)
    if result.kind == "int" and tokens.accept(",") and parse_type(tokens) == result.with_bits(1) and tokens.accept("}"):
        return result._replace(kind="pair")
    raise Unsupported("struct types")


def parse_constant(tokens: Tokens, type_: Type) -> Const:
    token = tokens.peek()
    if type_.kind not in ("int", "float", "ptr"):
        if type_.kind == "void":
            raise tokens.error("there is no value of type void")
        raise Unsupported("constant structs")
    if token in _FILLERS:
        return filled(type_, _FILLERS[tokens.next()])
    if type_ == PTR:
        if not tokens.accept("null"):
            raise Unsupported(f"the pointer {token} in a constant")
        return Const(PTR, (0,))
    if not type_.lanes:
        return Const(type_, (parse_float(tokens, type_.format) if type_.kind == "float" else _integer(tokens, type_),))
    start = tokens.position
    if tokens.accept("splat"):
        tokens.expect("(")
        lane = _lane(tokens, type_.scalar)
        tokens.expect(")")
        return filled(type_, lane)
    if not tokens.accept("<"):
        raise tokens.unexpected(f"a value of type {format_type(type_)}")
    if plain := _plain_lanes(tokens, type_):
        return Const(type_, plain)
    lanes = [_lane(tokens, type_.scalar)]
    while tokens.accept(","):
        lanes.append(_lane(tokens, type_.scalar))
    tokens.expect(">")
    if len(lanes) != type_.lanes or type_.scalable:
        raise tokens.error(f"a constant of {len(lanes)} lanes is no {format_type(type_)}", start)
    return Const(type_, tuple(lanes))


def _plain_lanes(tokens: Tokens, type_: Type) -> tuple[int, ...]:
    """Reads all lanes and the closing bracket at once if each is a decimal integer, as most are. Otherwise nothing."""
    count, ones = type_.lanes, type_.ones
    words = tokens.items[tokens.position : tokens.position + 3 * count]
    types, numbers, separators = words[::3], words[1::3], words[2::3]
    if type_.kind != "int" or type_.scalable or types != [f"i{type_.bits}"] * count:
        return ()
    if separators != [","] * (count - 1) + [">"] or not _PLAIN_INTEGERS.fullmatch(" ".join(numbers)):
        return ()
    tokens.position += len(words)
    return tuple([int(number) & ones for number in numbers])


def _lane(tokens: Tokens, type_: Type) -> int:
    if not tokens.accept(format_type(type_)) and not (type_ == PTR and passes_typed_pointer(tokens)):
        raise tokens.unexpected(f"a lane of type {format_type(type_)}")
    if tokens.peek(1) == "(" or tokens.peek(2) == "(":
        raise Unsupported("a constant expression in one lane of a vector")
    return parse_constant(tokens, type_).lanes[0]


def _integer(tokens: Tokens, type_: Type) -> int:
    token = tokens.peek()
    if token in ("true", "false") and type_.bits == 1:
        return int(tokens.next() == "true")
    if token[:1] in "us" and _HEX_INTEGER.fullmatch(token):
        number = int(tokens.next()[1:], 16)
        # LLVM takes the highest set bit of an `s0x` constant for its sign.
        return (number - (1 << number.bit_length()) if token[0] == "s" and number else number) & type_.ones
    return tokens.number() & type_.ones
