"""How each release spells the name of an intrinsic."""

import re
from collections.abc import Collection, Iterable

from reference.ir.edit import mangled
from reference.ir.function import Instruction
from reference.ir.intrinsics import INTRINSICS, overloaded_types
from reference.ir.opcodes import OPCODES, Shape
from reference.ir.types import Type, format_type

OPS_BY_SPELLING = {opcode.spelling: op for op, opcode in OPCODES.items() if opcode.spelling}
# These began with `experimental.` in their names, and have since lost it.
STABILISED = (
    "vector.insert", "vector.extract", "vector.reverse", "vector.splice", "vector.interleave2", "stepvector",
    "vector.partial.reduce.add",
)  # fmt: skip
_EXPERIMENTAL = ("vector.compress", "vector.extract.last.active", "cttz.elts", "vp.reverse", "vp.splice")
_TYPE_SUFFIXES = re.compile(r"(\.((nx)?v\d+)?(i|f|bf)\d+)*$")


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
