"""Work out how much memory a function needs behind each of its pointer arguments."""

from typing import NamedTuple

from reference.errors import Unsupported
from reference.ir.control_flow import reverse_postorder
from reference.ir.function import Function, Instruction
from reference.ir.types import I8, Type, integer
from reference.ir.values import Const, Operand, Ref, signed

MAX_BLOCK_BYTES = 4096
# Where an offset is not a constant, a block has room for a loop of 8 iterations and one more access.
_VARIABLE_ACCESSES = 9


class Extent(NamedTuple):
    """The type and alignment of a block of memory.

    Both are the least that the function needs, so an optimized function that assumes more is caught.
    """

    type: Type
    align: int


class _Address(NamedTuple):
    """The argument that a pointer derives from, and its offset in bytes if that is a constant."""

    argument: str
    offset: int | None


def extents(function: Function) -> dict[str, Extent]:
    """Maps each pointer argument's name to its block. Raises `Unsupported` for pointers that we cannot follow."""
    pointers = [param for param in function.params if param.type.kind == "ptr"]
    if not pointers:
        return {}
    sizes = {param.name: max(param.attributes.dereferenceable, 1) for param in pointers}
    aligns = {param.name: max(param.attributes.align, 1) for param in pointers}
    first_access: dict[str, Type] = {}
    addresses = _addresses(function)
    for instruction in function.instructions():
        if instruction.op == "getelementptr" and instruction.ref in addresses:
            block, offset = addresses[instruction.ref]
            sizes[block] = max(sizes[block], offset or 0)
        elif instruction.op in ("load", "store") and instruction.operands[-1] in addresses:
            block, offset = addresses[instruction.operands[-1]]
            size = instruction.access_type.total_bits // 8
            end = size * _VARIABLE_ACCESSES if offset is None else offset + size
            sizes[block] = max(sizes[block], end)
            aligns[block] = max(aligns[block], instruction.attributes.align)
            first_access.setdefault(block, instruction.access_type)
    if max(sizes.values()) > MAX_BLOCK_BYTES:
        raise Unsupported(f"more than {MAX_BLOCK_BYTES} bytes of memory behind one pointer")
    return {name: Extent(_block_type(first_access.get(name, I8), sizes[name]), aligns[name]) for name in sizes}


def stride(instruction: Instruction) -> int:
    """The number of bytes that a `getelementptr` moves for each step of its index."""
    return instruction.element.total_bits // 8


def _block_type(access: Type, size: int) -> Type:
    """A block is shown in the lanes that the function reads or writes, if they divide it evenly."""
    if access.total_bits == size * 8:
        return access
    bits = 8 if size * 8 % access.bits else access.bits
    return integer(bits, size * 8 // bits)


def _addresses(function: Function) -> dict[Operand, _Address]:
    addresses: dict[Operand, _Address] = {
        param.ref: _Address(param.name, 0) for param in function.params if param.type.kind == "ptr"
    }
    blocks = {block.label: block for block in function.blocks}
    reachable = [each for label in reverse_postorder(function) for each in blocks[label].instructions]
    for instruction in reachable:
        if instruction.type.kind != "ptr":
            continue
        argument, offset = next(addresses[each] for each in instruction.operands if each in addresses)
        index = instruction.operands[-1]
        if instruction.op == "getelementptr" and isinstance(index, Const) and offset is not None:
            offset += signed(max(index.lanes[0], 0), index.type.bits) * stride(instruction)
            if offset < 0:
                raise Unsupported("memory below the address that a pointer argument holds")
        elif instruction.op != "bitcast":
            offset = None
        addresses[instruction.ref] = _Address(argument, offset)
    for instruction in reachable:
        pointers = [each for each in instruction.operands if isinstance(each, Ref) and each in addresses]
        if len({addresses[each].argument for each in pointers}) > 1:
            raise Unsupported(f"{instruction.op} of pointers from different arguments")
    return addresses
