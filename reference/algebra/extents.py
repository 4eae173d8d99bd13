"""How many bits a term really uses. An optimizer adds `nsw` or `nuw` on such grounds, and Z3 sees them only slowly."""

from collections.abc import Sequence
from typing import NamedTuple

from reference.algebra.terms import Node, Terms


class Extent(NamedTuple):
    """`ones` has each bit that may be set. The term is the sign extension of its low `signed_bits`."""

    ones: int
    signed_bits: int


def extents(terms: Terms, nodes: Sequence[int]) -> dict[int, Extent]:
    """The nodes come operands first."""
    found: dict[int, Extent] = {}
    for index in nodes:
        node = terms.nodes[index]
        args = [found[arg] for arg in node.args]
        ones = _possible_ones(terms, node, [each.ones for each in args]) & ((1 << node.width) - 1)
        signed_bits = _signed_bits(node, [each.signed_bits for each in args])
        found[index] = Extent(ones, min(signed_bits, ones.bit_length() + 1, node.width))
    return found


def any_value_within(terms: Terms, width: int, extent: Extent) -> int:
    """A new variable, with only the bits that the extent leaves open."""
    unsigned_bits = extent.ones.bit_length()
    if not unsigned_bits:
        return terms.number(width, 0)
    variable = terms.inputs(min(unsigned_bits, extent.signed_bits), 1).lanes[0]
    if unsigned_bits < extent.signed_bits:
        return terms.concat([variable, terms.number(width - unsigned_bits, 0)])
    return terms.sign_extend(variable, width) if extent.signed_bits < width else variable


def _up_to(number: int) -> int:
    """The bits that may be set in a number which is no larger than this."""
    return (1 << number.bit_length()) - 1


def _possible_ones(terms: Terms, node: Node, args: Sequence[int]) -> int:
    """-1 stands for every bit."""
    constant = terms.value(node.args[-1]) if node.args else None
    match node.op:
        case "const":
            return node.number
        case "and":
            return args[0] & args[1]
        case "or" | "xor" | "ite":
            return args[-2] | args[-1]
        case "add":
            # The largest operands give every carry that any can.
            return (args[0] + args[1]) | args[0] | args[1]
        case "mul":
            return _up_to(args[0] * args[1])
        case "lshr":
            return _up_to(args[0]) if constant is None else args[0] >> constant
        case "udiv" if constant:
            return _up_to(args[0] // constant)
        case "urem":
            return _up_to(min(args[0], constant - 1) if constant else args[0])
        case "extract":
            return args[0] >> node.number
        case "concat":
            ones = 0
            for part, arg in zip(reversed(args), reversed(node.args), strict=True):
                ones = ones << terms.nodes[arg].width | part
            return ones
    return -1


def _signed_bits(node: Node, args: Sequence[int]) -> int:
    match node.op:
        case "const":
            return (node.number ^ ((1 << node.width) - 1)).bit_length() + 1
        case "and" | "or" | "xor" | "ite":
            return max(args[-2:])
        case "add" | "sub":
            return max(args) + 1
        case "mul":
            return sum(args)
        case "sext" | "ashr":
            return args[0]
        case "extract":
            return max(args[0] - node.number, 1)
    return node.width
