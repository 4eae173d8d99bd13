"""The defined form of a function: with no promise that an input could break, and with zero for `undef` and poison.

What is left can go wrong only in ways that guards.py sees at run time. A function with anything else is refused.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from oracles.differential.prototypes import Prototype, plain_type, read_prototype, split
from reference.errors import Unsupported

_PROMISES = re.compile(
    r"(?<=[ (])(?:nuw|nsw|exact|disjoint|nneg|samesign|inbounds|nusw|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc"
    r"|noundef|nonnull|noalias|nocapture|readonly|readnone|writeonly|writable|returned|nofree|dead_on_\w+"
    r"|(?:range|nofpclass|captures|dereferenceable\w*)\([^()]*\)|initializes\(.*?\)\)|(?<!, )align \d+) "
)
_NOTES = re.compile(r", ![\w.]+ !\d+| #\d+$|\s*;.*")
_OPEN_VALUE = re.compile(r"(?<= )(?:undef|poison)\b")
_HEADER = re.compile(r"define (?P<opening>.*?) @(?P<name>[-\w$.]+)\((?P<listed>.*?)\)(?P<rest>(?: [^()]*)?) \{")
_LINKAGE = re.compile(
    r"\b(?:private|internal|(?:linkonce|weak)(?:_odr)?|available_externally|dso_local|hidden|protected|dllexport) "
)
INSTRUCTION = re.compile(r"  (?:(?P<name>%[-\w$.]+) = )?(?P<tail>\w*tail )?(?P<opcode>[a-z_]+) ?(?P<rest>.*)")
CALL = re.compile(r"(?P<opening>.*?) @(?P<callee>[-\w$.]+)\((?P<listed>.*)\)")
_OPCODES = frozenset({
    "add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr", "udiv", "sdiv", "urem", "srem", "icmp", "fcmp",
    "select", "phi", "br", "switch", "ret", "trunc", "zext", "sext", "bitcast", "fadd", "fsub", "fmul", "fdiv", "frem",
    "fneg", "fpext", "fptrunc", "sitofp", "uitofp", "freeze", "extractvalue", "insertvalue", "extractelement",
    "insertelement", "shufflevector", "load", "store", "getelementptr", "call",
})  # fmt: skip
# These intrinsics leave a result open, or reach memory at addresses that no guard sees. RISC-V's may do anything with
# lanes past the vector length, as SVE's `.u` forms may with inactive ones.
_OPEN_INTRINSICS = (
    r"[\w.]*(?:gather|scatter)|riscv\.(?:v|sf|th|nds|seg|masked)|aarch64\.(?:sme|sve\.(?:[\w.]*\.u\.|ld[fn]f1))"
    r"|x86\.sse4a|wasm\.relaxed|ppc\.altivec\.lve|s390\.(?:vlbb|lcbb)"
)
REFUSED = re.compile(
    rf"\b(?:alloca|invoke|unreachable|asm|atomic\w*|addrspace|null|ptrtoint|inttoptr|fpto[su]i|fp128|x86_(?:fp80|mmx))"
    rf"\b(?=[ (,])|(?:ptr|\*) (?:undef|poison)|ptr>|\*>|\"|@llvm\.(?:{_OPEN_INTRINSICS})[\w.]*"
)
_MACHINE_INTRINSIC = re.compile(r"llvm\.(x86|aarch64|arm|riscv|wasm|ppc|s390)\.")
# Each of these has one result for all operands, but for the bits of a NaN.
_TOTAL_INTRINSIC = re.compile(
    r"llvm\.(abs|[su]m(in|ax)|[su]cmp|ct(pop|lz|tz)|bswap|bitreverse|fsh[lr]|[su](add|sub)\.sat|[su]\w+\.with\.overflow"
    r"|vector\.(reduce\.([su]m(in|ax)|add|mul|and|x?or)|reverse|(de)?interleave\d)|fpto[su]i\.sat|masked\.(load|store)"
    r"|fabs|copysign|sqrt|fma|floor|ceil|trunc|rint|nearbyint|round|roundeven|minimum|maximum)\."
)
_POISON_IF_TRUE = re.compile(r"(@llvm\.(?:abs|ctlz|cttz)\..*, i1) true\)")
_WITHOUT_EFFECT = ("llvm.assume", "llvm.lifetime.", "llvm.experimental.noalias.", "llvm.donothing")
# This is how LLVM itself says that an intrinsic has no state, from release 16 on and before.
_PURE = re.compile(r"memory\(none\)|\breadnone\b")
_ONLY_ITS_POINTERS = re.compile(r"memory\((argmem: \w+|read)\)|\b(argmemonly|readonly)\b")
_PASSING_ATTRIBUTES = re.compile(
    r'"(?:target-cpu|target-features|min-legal-vector-width|prefer-vector-width)"="[^"]*"|vscale_range\([^)]*\)'
)
_STEERING_ATTRIBUTES = re.compile(r'\b(?:optsize|minsize|noinline)\b|"tune-cpu"="[^"]*"')
# The objects that pointer arguments point to are aligned to this.
OBJECT_ALIGNMENT = 64


class Call(NamedTuple):
    """A call of anything but an intrinsic. `before` is the name of its result and its `tail` marker, as text."""

    before: str
    prototype: Prototype
    callee: str
    values: tuple[str, ...]


class Routine(NamedTuple):
    prototype: Prototype
    param_names: tuple[str, ...]
    is_internal: bool
    # The attributes that decide which registers hold arguments, and those that only steer optimization.
    passing: tuple[str, ...]
    steering: tuple[str, ...]
    lines: tuple[str | Call, ...]
    # The declaration of each intrinsic that it calls.
    intrinsics: frozenset[str]


class Surroundings(NamedTuple):
    """What a function needs of its module: each attribute group, and each declaration with its attributes."""

    groups: Mapping[str, str]
    declarations: Mapping[str, tuple[str, str]]


def routine_of(header: str, body: Sequence[str], module: Surroundings) -> Routine:
    """Raises `Unsupported`. The lines are as `opt` prints them."""
    found = _HEADER.fullmatch(_PROMISES.sub("", header))
    if not found or "..." in found["listed"]:
        raise Unsupported("variable arguments, or an unusual header")
    prototype, names = read_prototype(_LINKAGE.sub("", found["opening"]), found["listed"])
    attributes = " ".join(module.groups.get(word, "") for word in found["rest"].split())
    if "naked" in attributes.split():
        raise Unsupported("a naked function")
    intrinsics: set[str] = set()
    lines = (_defined(line, module, intrinsics) for line in body)
    return Routine(
        prototype,
        names,
        is_internal=found["opening"].startswith(("internal", "private")),
        passing=tuple(_PASSING_ATTRIBUTES.findall(attributes)),
        steering=tuple(_STEERING_ATTRIBUTES.findall(attributes)),
        lines=tuple(filter(None, lines)),
        intrinsics=frozenset(intrinsics),
    )


def _defined(line: str, module: Surroundings, intrinsics: set[str]) -> str | Call:
    """The line in its defined form, which is empty if it has no effect. It adds to the `intrinsics`."""
    if refused := REFUSED.search(line):
        raise Unsupported(refused[0].strip('"') or "a string")
    line = _OPEN_VALUE.sub("zeroinitializer", _NOTES.sub("", _NOTES.sub("", _PROMISES.sub("", line))))
    found = INSTRUCTION.fullmatch(line)
    if not found:  # It is a label, or a part of a `switch`.
        return line
    opcode, rest = found["opcode"], found["rest"]
    if opcode not in _OPCODES:
        raise Unsupported(opcode)
    if rest.count("@") != (opcode == "call"):
        raise Unsupported("a global, or an indirect call")
    if opcode in ("load", "store"):
        _require_plain_access(rest)
    if opcode != "call":
        return line
    call = CALL.fullmatch(rest)
    if not call:
        raise Unsupported("operand bundles")
    if call["callee"].startswith(_WITHOUT_EFFECT):
        return ""
    if call["callee"].startswith("llvm."):
        intrinsics.add(_declaration_of(call["callee"], module))
        return _POISON_IF_TRUE.sub(r"\1 false)", line)
    prototype, values = read_prototype(call["opening"], call["listed"])
    return Call(line[: found.start("opcode")], prototype, call["callee"], values)


def _require_plain_access(operands: str) -> None:
    """Memory that held an address, or the padding of a value, differs from build to build."""
    type_ = plain_type(split(split(operands.removeprefix("volatile "), ",")[0], " ")[0])
    if type_.kind == "ptr" or type_.bits % 8:
        raise Unsupported("a pointer, or a type with padding, in memory")


def _declaration_of(intrinsic: str, module: Surroundings) -> str:
    declaration, attributes = module.declarations[intrinsic]
    if _TOTAL_INTRINSIC.match(intrinsic):
        return declaration
    result, _, params = declaration.partition(f"@{intrinsic}")
    takes_pointers, gives_pointer = (re.search(r"\bptr\b|\*", text) for text in (params, result))
    has_no_state = _PURE.search(attributes) or (takes_pointers and _ONLY_ITS_POINTERS.search(attributes))
    if not _MACHINE_INTRINSIC.match(intrinsic) or not has_no_state or gives_pointer:
        raise Unsupported(f"@{intrinsic}, which may have more than one right result")
    return declaration
