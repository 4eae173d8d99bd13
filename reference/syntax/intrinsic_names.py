"""How each release spells the name of an intrinsic."""

import re
from collections.abc import Collection, Iterable

from reference.ir.accesses import HISTOGRAM, VECTOR_ACCESSES
from reference.ir.edit import mangled
from reference.ir.function import Instruction
from reference.ir.intrinsics import INTRINSICS, overloaded_types
from reference.ir.opcodes import OPCODES, Shape
from reference.ir.types import I8, Type, format_type

OPS_BY_SPELLING = {opcode.spelling: op for op, opcode in OPCODES.items() if opcode.spelling}
# These began with `experimental.` in their names, and have since lost it.
STABILISED = (
    "vector.insert", "vector.extract", "vector.reverse", "vector.splice", "vector.interleave2", "stepvector",
    "vector.partial.reduce.add",
)  # fmt: skip
_EXPERIMENTAL = (
    "vector.compress",
    "vector.extract.last.active",
    "cttz.elts",
    "vp.reverse",
    "vp.splice",
    "get.vector.length",
)
_TYPE_SUFFIXES = re.compile(r"(\.((nx)?v\d+)?((i|f|bf)\d+|p0\w*))*$")


def without_types(name: str) -> str:
    return _TYPE_SUFFIXES.sub("", name)


def stable_name(op: str) -> str:
    """The feature of a release that spells this intrinsic without `experimental.`."""
    return f"{op} is stable"


def intrinsic_name(call: Instruction, dialect: Collection[str]) -> str:
    op = call.op
    if op == "assume":
        return "llvm.assume"
    if op in INTRINSICS:
        experimental = op in _EXPERIMENTAL or (op in STABILISED and stable_name(op) not in dialect)
        return _name(op, overloaded_types(call), experimental=experimental)
    if not call.operands:
        return _name(op, [call.type], experimental=False)
    opcode, types = OPCODES[op], [call.operands[0].type]
    if opcode.form is Shape.CAST:
        types.insert(0, call.type)
    experimental = opcode.form is Shape.REDUCE and "vector.reduce" not in dialect
    return _name(opcode.spelling or op, types, experimental=experimental)


def memory_intrinsic(call: Instruction, *, typed_pointers: bool) -> tuple[str, Type]:
    """Its name, and what the address of a vector access points to where pointers have types."""
    op, pointee = call.op, I8
    spelled = [each.type for each in call.operands]
    if op in VECTOR_ACCESSES:
        moved, roles = call.access_type, VECTOR_ACCESSES[op]
        pointee = moved if op.split(".")[1] in ("load", "store") else moved.scalar
        spelled = [
            moved,
            *(x for role, x in zip(roles, spelled, strict=True) if role in ("pointer", "pointers", "stride")),
        ]
        if op in ("masked.expandload", "masked.compressstore"):
            spelled = [moved]
    elif op in ("memset", HISTOGRAM):
        del spelled[1 if op == "memset" else 2]
    suffixes = [mangled(each) + (mangled(pointee) if typed_pointers and each.kind == "ptr" else "") for each in spelled]
    return ".".join(("llvm.experimental" if ".strided." in op or op == HISTOGRAM else "llvm", op, *suffixes)), pointee


def deinterleave_name(whole: Type, factor: int, dialect: Collection[str]) -> str:
    experimental = stable_name("vector.interleave2") not in dialect
    return _name(f"vector.deinterleave{factor}", [whole], experimental=experimental)


def _name(op: str, types: Iterable[Type], *, experimental: bool) -> str:
    return ".".join(("llvm.experimental" if experimental else "llvm", op, *map(mangled, types)))


def example_declarations() -> dict[str, str]:
    """A declaration of each row of `INTRINSICS`, under each name that it has had."""
    declarations = {}
    for op, row in INTRINSICS.items():
        *params, result = map(format_type, row.signature(*row.example))
        if op in ("vp.icmp", "vp.fcmp"):
            params.insert(2, "metadata")
        for experimental in (False, True) if op in STABILISED else (op in _EXPERIMENTAL,):
            name = _name(op, row.example, experimental=experimental)
            declarations[without_types(name).removeprefix("llvm.")] = f"{result} @{name}({', '.join(params)})"
    return declarations
