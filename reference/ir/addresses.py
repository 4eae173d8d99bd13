"""Where objects lie in a run. The address space is cut into regions, and each holds at most one object.

An input always has 64-bit addresses. A run with narrower pointers keeps the region and the offset within it.
"""

from reference.errors import Unsupported
from reference.ir.function import Function, Global

REGIONS = 256
# Null is in region 0. Then come the regions of the pointer arguments, in order.
NOWHERE, FIRST_ARGUMENT = 0, 1
# Pointers that are in memory from the start point here.
HEAP = 31
FIRST_GLOBAL = 32
# From here on the compiler chooses the addresses, so no caller may know them.
FIRST_CONSTANT, FIRST_ALLOCA = 96, 128
# In a proof, this stands for an object of which nothing is known.
UNKNOWN = 255


def _shift(bits: int) -> int:
    return 40 if bits == 64 else 24


def anchor(region: int, bits: int = 64) -> int:
    """The address in the middle of a region."""
    return region << _shift(bits)


def reach(bits: int) -> int:
    """How far an object may extend from its anchor, to either side."""
    return anchor(1, bits) // 4


def region_of(address: int, bits: int = 64) -> int:
    region = (address + anchor(1, bits) // 2) >> _shift(bits)
    return region if region < REGIONS else NOWHERE


def widened(address: int, bits: int) -> int:
    region = region_of(address, bits)
    return anchor(region) + address - anchor(region, bits) if region else address


def argument_regions(function: Function) -> dict[str, int]:
    """By name, the region of each pointer argument that shares its object with no earlier one."""
    names = [param.name for param in function.params if param.type.kind == "ptr"]
    return _numbered(names, FIRST_ARGUMENT, HEAP, "pointer arguments")


def variables_of(function: Function) -> list[Global]:
    return sorted({each.variable for each in function.instructions() if each.variable}, key=lambda each: each.name)


def global_regions(function: Function) -> dict[str, int]:
    """By name, for the global variables that are not constant."""
    names = [each.name for each in variables_of(function) if not each.constant]
    return _numbered(names, FIRST_GLOBAL, FIRST_CONSTANT, "global variables")


def constant_regions(function: Function) -> dict[str, int]:
    names = [each.name for each in variables_of(function) if each.constant]
    return _numbered(names, FIRST_CONSTANT, FIRST_ALLOCA, "global constants")


def alloca_regions(function: Function) -> dict[str, int]:
    names = [each.name for each in function.instructions() if each.op == "alloca"]
    return _numbered(names, FIRST_ALLOCA, UNKNOWN, "allocas")


def _numbered(names: list[str], first: int, end: int, what: str) -> dict[str, int]:
    if len(names) > end - first:
        raise Unsupported(f"more than {end - first} {what}")
    return {name: first + place for place, name in enumerate(names)}
