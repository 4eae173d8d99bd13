"""Print functions in a dialect."""

from collections.abc import Iterable
from itertools import count

from reference.ir.function import ALIAS_METADATA, PLAIN, UNUSED_LANE, Attributes, Function, Instruction
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import FAST_MATH, OPCODES, Shape
from reference.ir.types import I8, Type, format_type, unpadded
from reference.ir.values import POISON, UNDEF, Const, Operand, Ref, signed
from reference.syntax.constants import format_lane, format_lanes
from reference.syntax.dialect import LATEST, POISON_MASKS, Dialect
from reference.syntax.floats import format_classes
from reference.syntax.intrinsic_names import intrinsic_name

_ABI_WORDS = ("zeroext", "signext")


def print_module(functions: Iterable[Function], dialect: Dialect = LATEST) -> str:
    """The functions, and a declaration of everything that they call. A data layout is stated if they share it."""
    printer = Printer(dialect)
    bodies, layouts = [], set()
    for function in functions:
        bodies.append(printer.function(function))
        layouts.add(function.layout.text)
    if len(layouts) == 1 and (layout := layouts.pop()):
        bodies.insert(0, f'target datalayout = "{layout}"\n')
    return "\n".join([*bodies, "".join(printer.declarations.values())]).rstrip("\n") + "\n"


def abi_words(attributes: Attributes) -> str:
    return "".join(f" {word}" for word in _ABI_WORDS if word in attributes.words)


class Printer:
    """`declarations` collects a line for each function called, by name."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.declarations: dict[str, str] = {}
        self._typed_pointers = "opaque pointers" not in dialect
        self._numbers: dict[str, str] = {}
        self._pointees: dict[str, Type] = {}
        self._lines: list[str] = []
        self._casts = count()

    def function(self, function: Function, linkage: str = "") -> str:
        self._numbers = _renumbered(function)
        self._pointees = _pointees(function) if self._typed_pointers else {}
        self._casts = count()
        params = ", ".join(
            f"{self._type(p.ref)}{_attributes(p.attributes, p.type)} {self._local(p.name)}" for p in function.params
        )
        result = f"{_attributes(function.result_attributes, function.result)} {format_type(function.result)}"
        words = "".join(f" {word}" for word in function.attributes if word != ALIAS_METADATA)
        self._lines = [f"define{linkage}{result} @{function.name}({params}){words} {{"]
        for block in function.blocks:
            if len(function.blocks) > 1 or not (block.label.isdigit() or block.label == "entry"):
                self._lines.append(f"{self._local(block.label)[1:]}:")
            for instruction in block.instructions:
                text = self.instruction(instruction)
                self._lines.append(f"  {self._local(instruction.name)} = {text}" if instruction.name else f"  {text}")
        return "\n".join(self._lines) + "\n}\n"

    def instruction(self, each: Instruction) -> str:
        op, operands, opcode = each.op, each.operands, OPCODES.get(each.op)
        if op in ("call", "assume", "vscale") or op in INTRINSICS or (opcode and opcode.intrinsic):
            return self._call(each)
        head = " ".join((op, *each.flags, each.predicate)).rstrip()
        if op == "bitcast" or (opcode and opcode.form is Shape.CAST):
            return f"{head} {self._typed(operands[0])} to {self._type(each.ref)}"
        if opcode:
            return f"{head} {self._type(operands[0])} {', '.join(map(self._value, operands))}"
        if op in ("load", "store", "getelementptr"):
            return self._memory(each, head)
        if op in ("br", "switch", "phi"):
            return self._control(each)
        parts = [self._typed(operand) for operand in operands]
        if op == "shufflevector":
            parts.append(self._mask(each))
        elif op == "extractvalue":
            parts.append(str(each.indices[0]))
        elif op == "ret" and not parts:
            parts.append("void")
        return f"{head} {', '.join(parts)}".rstrip()

    def _control(self, each: Instruction) -> str:
        labels = [self._local(label) for label in each.labels]
        if each.op == "phi":
            incoming = (f"[ {self._value(x)}, {label} ]" for x, label in zip(each.operands, labels, strict=True))
            return f"phi{_fast_math(each)} {self._type(each.ref)} {', '.join(incoming)}"
        typed, targets = [self._typed(x) for x in each.operands], [f"label {x}" for x in labels]
        if each.op == "br":
            return f"br {', '.join(typed + targets)}"
        first, *cases = (f"{value}, {target}" for value, target in zip(typed, targets, strict=True))
        return f"switch {first} [ {' '.join(cases)} ]"

    def _memory(self, each: Instruction, head: str) -> str:
        if each.op == "getelementptr":
            each = each._replace(element=unpadded(each.element))
            pointer = self._pointer(each.operands[0], each.element)
            text = f"{head} {format_type(each.element)}, {pointer}, {self._typed(each.operands[1])}"
            return self._cast_back(each, text)
        moved = format_type(each.type) if each.op == "load" else self._typed(each.operands[0])
        pointer = self._pointer(each.operands[-1], each.access_type)
        noundef = ", !noundef !{}" if "noundef" in each.attributes.words else ""
        return f"{head} {moved}, {pointer}, align {each.attributes.align}{_range_metadata(each)}{noundef}"

    def _pointer(self, pointer: Operand, pointee: Type) -> str:
        if not self._typed_pointers or self._type(pointer) == f"{format_type(pointee)}*":
            return self._typed(pointer)
        wanted = f"{format_type(pointee)}*"
        return f"{wanted} {self._temporary(f'bitcast {self._typed(pointer)} to {wanted}')}"

    def _cast_back(self, each: Instruction, text: str) -> str:
        made = f"{format_type(each.element)}*"
        if not self._typed_pointers or self._type(each.ref) == made:
            return text
        return f"bitcast {made} {self._temporary(text)} to {self._type(each.ref)}"

    def _temporary(self, text: str) -> str:
        taken = self._pointees
        name = next(name for serial in self._casts if (name := f"typed.{serial}") not in taken)
        self._lines.append(f"  %{name} = {text}")
        return f"%{name}"

    def _call(self, each: Instruction) -> str:
        name, result = each.callee or intrinsic_name(each, self.dialect), format_type(each.type)
        given = list(zip(each.operands, each.operand_attributes or [PLAIN] * len(each.operands), strict=True))
        types = [format_type(operand.type) + abi_words(attributes) for operand, attributes in given]
        arguments = [f"{format_type(x.type)}{_attributes(a, x.type)} {self._value(x)}" for x, a in given]
        if each.op in OPCODES and (flag := OPCODES[each.op].immediate_flag):
            types.append("i1")
            arguments.append(f"i1 {'true' if flag in each.flags else 'false'}")
        if each.predicate:
            types.insert(2, "metadata")
            arguments.insert(2, f'metadata !"{each.predicate}"')
        self.declarations[name] = f"declare {result} @{name}({', '.join(types)})\n"
        result_attributes = _attributes(each.attributes, each.type)
        return (
            f"call{_fast_math(each)}{result_attributes} {result} @{name}({', '.join(arguments)}){_range_metadata(each)}"
        )

    def _mask(self, shuffle: Instruction) -> str:
        unused = POISON if POISON_MASKS in self.dialect else UNDEF
        lanes = tuple(unused if index == UNUSED_LANE else index for index in shuffle.indices)
        mask = Const(shuffle.type.with_bits(32), lanes)
        listed = mask.splat is not None and mask.splat > 0
        return f"{format_type(mask.type)} {format_lanes(mask) if listed else self._value(mask)}"

    def _local(self, name: str) -> str:
        return "%" + self._numbers.get(name, name)

    def _type(self, operand: Operand) -> str:
        if self._typed_pointers and operand.type.kind == "ptr" and isinstance(operand, Ref):
            return f"{format_type(self._pointees.get(operand.name, I8))}*"
        return format_type(operand.type)

    def _typed(self, operand: Operand) -> str:
        return f"{self._type(operand)} {self._value(operand)}"

    def _value(self, operand: Operand) -> str:
        if isinstance(operand, Ref):
            return self._local(operand.name)
        type_, lane = operand.type, operand.splat
        if not type_.lanes or lane is None:
            return format_lanes(operand)
        if lane <= 0:
            return format_lane(lane, type_) if lane else "zeroinitializer"
        scalar = f"{format_type(type_.scalar)} {format_lane(lane, type_)}"
        if "splat" in self.dialect:
            return f"splat ({scalar})"
        if not type_.scalable:
            return format_lanes(operand)
        vector, mask = format_type(type_), format_type(type_.with_bits(32))
        rest = f"{vector} {'poison' if 'poison' in self.dialect else 'undef'}"
        return f"shufflevector ({vector} insertelement ({rest}, {scalar}, i32 0), {rest}, {mask} zeroinitializer)"


def _attributes(attributes: Attributes, type_: Type) -> str:
    if attributes is PLAIN:
        return ""
    words = list(attributes.words)
    if attributes.range:
        low, high = (signed(bound, type_.bits) for bound in attributes.range)
        words.append(f"range(i{type_.bits} {low}, {high})")
    if attributes.nofpclass:
        words.append(f"nofpclass({format_classes(attributes.nofpclass)})")
    if attributes.align:
        words.append(f"align {attributes.align}")
    if attributes.dereferenceable:
        words.append(f"dereferenceable({attributes.dereferenceable})")
    if attributes.initializes:
        words.append(f"initializes({', '.join(map(str, attributes.initializes))})")
    return "".join(f" {word}" for word in words)


def _fast_math(each: Instruction) -> str:
    return "".join(f" {flag}" for flag in each.flags if flag in FAST_MATH)


def _range_metadata(each: Instruction) -> str:
    bits = each.type.bits
    bounds = [f"i{bits} {signed(x, bits)}" for pair in each.attributes.range_metadata for x in pair]
    return f", !range !{{{', '.join(bounds)}}}" if bounds else ""


def _renumbered(function: Function) -> dict[str, str]:
    """Most releases insist that numbered values count up without gaps."""
    names = [param.name for param in function.params]
    for block in function.blocks:
        unprinted_entry = len(function.blocks) == 1 and block.label == "entry"
        names.append("00" if unprinted_entry else block.label)
        names.extend(instruction.name for instruction in block.instructions)
    return {name: str(serial) for serial, name in enumerate(filter(str.isdigit, names))}


def _pointees(function: Function) -> dict[str, Type]:
    """A type for each pointer to point to. Pointers that meet in a phi, select or icmp share one."""
    pointees: dict[str, Type] = {}
    if all(param.type.kind != "ptr" for param in function.params):
        return pointees
    groups: dict[str, list[str]] = {}
    for each in function.instructions():
        pointers = [x.name for x in (*each.operands, each.ref) if isinstance(x, Ref) and x.type.kind == "ptr"]
        if each.op in ("phi", "select", "icmp", "freeze"):
            merged = list({member: 0 for name in pointers for member in groups.get(name, [name])})
            groups.update(dict.fromkeys(merged, merged))
        elif each.op in ("load", "store", "getelementptr"):
            for name in pointers:
                pointees.setdefault(name, each.element if each.op == "getelementptr" else each.access_type)
    for name, group in groups.items():
        pointees[name] = next((pointees[member] for member in group if member in pointees), I8)
    return pointees
