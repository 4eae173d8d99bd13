"""Print functions in a dialect."""

from collections.abc import Iterable
from itertools import count

from reference.ir.accesses import (
    BULK,
    LIFETIMES,
    MEMORY_INTRINSICS,
    POINTER_CASTS,
    VECTOR_ACCESSES,
    WITH_ALIGNMENT_OPERAND,
    pointer_place,
)
from reference.ir.function import (
    ALIAS_METADATA,
    ARGUMENT_MEMORY,
    LOOP_HINTS,
    OTHER_MEMORY,
    PARTLY_CAPTURED,
    PLAIN,
    UNUSED_LANE,
    Attributes,
    Function,
    Global,
    Instruction,
)
from reference.ir.intrinsics import INTRINSICS
from reference.ir.opcodes import CALL_PROMISES, DEINTERLEAVE, FAST_MATH, MUSTTAIL, OPCODES, TAIL, Shape
from reference.ir.types import I8, Type, format_type, unpadded
from reference.ir.values import POISON, UNDEF, Const, Operand, Ref, signed
from reference.syntax.constants import format_global, format_lane, format_lanes
from reference.syntax.dialect import LATEST, POISON_MASKS, Dialect
from reference.syntax.floats import format_classes
from reference.syntax.intrinsic_names import deinterleave_name, intrinsic_name, memory_intrinsic

_ABI_WORDS = ("zeroext", "signext")


def print_module(functions: Iterable[Function], dialect: Dialect = LATEST) -> str:
    """The functions, and a declaration of everything that they call. A data layout is stated if they share it."""
    return Printer(dialect).module(functions)


def withheld_from_llvm(function: Function) -> list[str]:
    """In words, the promises of a function that are not printed. A fault that needs one of them cannot show."""
    notes = {ALIAS_METADATA: "alias metadata", LOOP_HINTS: "loop metadata"}
    withheld = [text for note, text in notes.items() if note in function.attributes]
    if any(word.startswith((ARGUMENT_MEMORY, OTHER_MEMORY)) for word in function.attributes) and function.has_pointers:
        withheld.append("memory effects by location")
    if any(PARTLY_CAPTURED in param.attributes.words for param in function.params):
        withheld.append("partial captures")
    return withheld


def spaced(word: str) -> str:
    """The word after a space, or nothing if there is none."""
    return f" {word}" if word else ""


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
        self._addresses: dict[str, str] = {}
        self._taken: set[str] = set()
        self._lines: list[str] = []
        self._casts = count()
        # The variants of a seed share their header and most lines, so each of those is printed once.
        # They go by identity, since hashing an instruction takes longer than all the rest.
        self._known_lines: dict[int, str] = {}
        self._printed: list[Instruction] = []
        self._known_headers: dict[tuple[object, ...], tuple[str, str]] = {}

    def module(self, functions: Iterable[Function]) -> str:
        bodies, layouts = [], set()
        for function in functions:
            bodies.append(self.function(function))
            layouts.add(function.layout.text)
        if len(layouts) == 1 and (layout := layouts.pop()):
            bodies.insert(0, f'target datalayout = "{layout}"\n')
        return "\n".join([*bodies, "".join(self.declarations.values())]).rstrip("\n") + "\n"

    def self_contained_lines(self) -> dict[str, Instruction]:
        """Some of the lines printed so far, which mean the same in any module. A call's callee may change."""
        return {self._known_lines[id(each)][:-1]: each for each in self._printed if each.op != "call"}

    def function(self, function: Function, linkage: str = "") -> str:
        _, params_given, returned, _, result_attributes, attributes, _, convention = function
        key = (linkage, params_given, returned, result_attributes, attributes, convention)
        if _is_unlabelled(function) and (header := self._known_headers.get(key)):
            known = self._known_lines
            lines = [known.get(id(each)) or self._line_alone(each) for each in function.blocks[0].instructions]
            if all(lines):
                return f"{header[0]}{function.name}{header[1]}\n{''.join(lines)}}}\n"
        self._numbers = _renumbered(function)
        self._addresses = {each.name: self._global(each.variable) for each in function.instructions() if each.variable}
        self._pointees = _pointees(function) if self._typed_pointers else {}
        self._taken = {each.name for each in function.instructions() if each.name.startswith("typed.")}
        self._casts = count()
        params = ", ".join(
            f"{self._type(p.ref)}{_attributes(p.attributes, p.type)} {self._local(p.name)}" for p in function.params
        )
        result = f"{_attributes(function.result_attributes, function.result)} {self._spell(function.result)}"
        words = "".join(f" {word}" for word in function.attributes if word[0] != "!")
        header = f"define{linkage}{spaced(function.convention)}{result} @", f"({params}){words} {{"
        if not any(param.name.isdigit() or param.type.kind == "ptr" for param in function.params):
            self._known_headers[key] = header
        self._lines = [function.name.join(header)]
        for block in function.blocks:
            if not _is_unlabelled(function):
                self._lines.append(f"{self._local(block.label)[1:]}:")
            for instruction in (each for each in block.instructions if not each.variable):
                text = self.instruction(instruction)
                self._lines.append(f"  {self._local(instruction.name)} = {text}" if instruction.name else f"  {text}")
        return "\n".join(self._lines) + "\n}\n"

    def _line_alone(self, each: Instruction) -> str:
        """The instruction's line, or nothing if that depends on the rest of its function."""
        names = [each.name] + [operand.name for operand in each.operands if isinstance(operand, Ref)]
        if not each.is_context_free or each.op == DEINTERLEAVE or any(map(str.isdigit, names)):
            return ""
        self._addresses = {}
        line = f"  %{each.name} = {self.instruction(each)}\n" if each.name else f"  {self.instruction(each)}\n"
        self._known_lines[id(each)] = line
        self._printed.append(each)
        return line

    def instruction(self, each: Instruction) -> str:
        op, operands, opcode = each.op, each.operands, OPCODES.get(each.op)
        if op in ("call", "assume", "vscale") or op in INTRINSICS or (opcode and opcode.intrinsic):
            return self._call(each)
        if op in MEMORY_INTRINSICS:
            return self._memory_call(each)
        if op == DEINTERLEAVE:
            return self._deinterleave(each)
        if each.variable:
            return self._global(each.variable)
        head = " ".join((op, *each.flags, each.predicate)).rstrip()
        if op == "bitcast" or op in POINTER_CASTS or (opcode and opcode.form is Shape.CAST):
            return f"{head} {self._typed(operands[0])} to {self._type(each.ref)}"
        if opcode:
            return f"{head} {self._type(operands[0])} {', '.join(map(self._value, operands))}"
        if op in ("load", "store", "getelementptr", "alloca"):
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
        if each.op == "alloca":
            element = unpadded(each.element)
            return self._cast_back(each, f"alloca {self._spell(element)}, align {each.attributes.align}", element)
        if each.op == "getelementptr":
            element = unpadded(each.element)
            pointer = self._pointer(each.operands[0], element)
            text = f"{head} {self._spell(element)}, {pointer}, {self._typed(each.operands[1])}"
            return self._cast_back(each, text, element)
        moved = self._spell(each.type) if each.op == "load" else self._typed(each.operands[0])
        pointer = self._pointer(each.operands[-1], each.access_type)
        promises = "".join(f", !{word} !{{}}" for word in ("nonnull", "noundef") if word in each.attributes.words)
        return f"{head} {moved}, {pointer}, align {each.attributes.align}{_range_metadata(each)}{promises}"

    def _spell(self, type_: Type, pointee: Type = I8) -> str:
        text = format_type(type_)
        return text.replace("ptr", f"{self._spell(pointee)}*") if self._typed_pointers and type_.kind == "ptr" else text

    def _cast(self, pointer: Operand, pointee: Type) -> str:
        wanted = self._spell(pointer.type, pointee)
        if self._type(pointer) == wanted:
            return self._value(pointer)
        return self._temporary(f"bitcast {self._typed(pointer)} to {wanted}")

    def _pointer(self, pointer: Operand, pointee: Type) -> str:
        return f"{self._spell(pointer.type, pointee)} {self._cast(pointer, pointee)}"

    def _cast_back(self, each: Instruction, text: str, pointee: Type) -> str:
        made = self._spell(each.type, pointee)
        return (
            text
            if self._type(each.ref) == made
            else f"bitcast {made} {self._temporary(text)} to {self._type(each.ref)}"
        )

    def _global(self, variable: Global) -> str:
        """Declares the global, and gives its address."""
        self.declarations[variable.name] = format_global(variable)
        if not self._typed_pointers:
            return f"@{variable.name}"
        return f"bitcast ([{variable.length} x {format_type(variable.element)}]* @{variable.name} to i8*)"

    def _temporary(self, text: str) -> str:
        taken = self._taken
        name = next(name for serial in self._casts if (name := f"typed.{serial}") not in taken)
        self._lines.append(f"  %{name} = {text}")
        return f"%{name}"

    def _memory_call(self, each: Instruction) -> str:
        """In the form that every release reads."""
        name, pointee = memory_intrinsic(each, typed_pointers=self._typed_pointers)
        types, arguments = [], []
        for place, (operand, attributes) in enumerate(_with_attributes(each)):
            is_address = each.op in VECTOR_ACCESSES and place == pointer_place(each.op)
            has_alignment_operand = is_address and each.op in WITH_ALIGNMENT_OPERAND
            shown = attributes._replace(align=0) if has_alignment_operand else attributes
            types.append(self._spell(operand.type, pointee if is_address else I8))
            value = self._cast(operand, pointee) if is_address else self._value(operand)
            arguments.append(f"{types[-1]}{_attributes(shown, operand.type)} {value}")
            if has_alignment_operand:
                types.append("i32")
                arguments.append(f"i32 {attributes.align or 1}")
        if each.op in BULK:
            types, arguments = [*types, "i1"], [*arguments, "i1 false"]
        elif each.op in LIFETIMES:
            types, arguments = ["i64", *types], ["i64 -1", *arguments]
        return self._called(each, name, types, arguments)

    def _deinterleave(self, each: Instruction) -> str:
        whole = each.operands[0]
        factor = whole.type.lanes // each.type.lanes
        result = f"{{ {', '.join([self._spell(each.type)] * factor)} }}"
        name = deinterleave_name(whole.type, factor, self.dialect)
        self.declarations[name] = f"declare {result} @{name}({self._type(whole)})\n"
        parts = self._temporary(f"call {result} @{name}({self._typed(whole)})")
        return f"extractvalue {result} {parts}, {each.indices[0]}"

    def _call(self, each: Instruction) -> str:
        name, given = each.callee or intrinsic_name(each, self.dialect), _with_attributes(each)
        types = [self._spell(operand.type) + abi_words(attributes) for operand, attributes in given]
        arguments = [f"{self._spell(x.type)}{_attributes(a, x.type)} {self._value(x)}" for x, a in given]
        if each.op in OPCODES and (flag := OPCODES[each.op].immediate_flag):
            types.append("i1")
            arguments.append(f"i1 {'true' if flag in each.flags else 'false'}")
        if each.predicate:
            types.insert(2, "metadata")
            arguments.insert(2, f'metadata !"{each.predicate}"')
        return self._called(each, name, types, arguments)

    def _called(self, each: Instruction, name: str, types: list[str], arguments: list[str]) -> str:
        result = self._spell(each.type)
        convention = spaced(each.convention)
        self.declarations[name] = f"declare{convention} {result} @{name}({', '.join(types)})\n"
        tail = "".join(f"{flag} " for flag in each.flags if flag in (TAIL, MUSTTAIL))
        head = f"{tail}call{_fast_math(each)}{convention}{_attributes(each.attributes, each.type)} {result}"
        promises = "".join(f" {flag}" for flag in each.flags if flag in CALL_PROMISES)
        return f"{head} @{name}({', '.join(arguments)}){promises}{_range_metadata(each)}"

    def _mask(self, shuffle: Instruction) -> str:
        unused = POISON if POISON_MASKS in self.dialect else UNDEF
        lanes = tuple(unused if index == UNUSED_LANE else index for index in shuffle.indices)
        mask = Const(shuffle.type.with_bits(32), lanes)
        listed = mask.splat is not None and mask.splat > 0
        return f"{format_type(mask.type)} {format_lanes(mask) if listed else self._value(mask)}"

    def _local(self, name: str) -> str:
        return "%" + self._numbers.get(name, name)

    def _type(self, operand: Operand) -> str:
        if not self._typed_pointers:
            return format_type(operand.type)
        return self._spell(operand.type, self._pointees.get(operand.name, I8) if isinstance(operand, Ref) else I8)

    def _typed(self, operand: Operand) -> str:
        return f"{self._type(operand)} {self._value(operand)}"

    def _value(self, operand: Operand) -> str:
        if isinstance(operand, Ref):
            return self._addresses.get(operand.name) or self._local(operand.name)
        if operand.type.kind != "ptr":
            return self._constant(operand)
        # The only address that a constant can have is null.
        text = self._constant(Const(operand.type, tuple(min(lane, 0) for lane in operand.lanes)))
        return text.replace("ptr", "i8*") if self._typed_pointers else text

    def _constant(self, operand: Const) -> str:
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


def _is_unlabelled(function: Function) -> bool:
    """Whether it is one block, whose label need not be printed."""
    return len(function.blocks) == 1 and (function.blocks[0].label == "entry" or function.blocks[0].label.isdigit())


def _with_attributes(call: Instruction) -> list[tuple[Operand, Attributes]]:
    return list(zip(call.operands, call.operand_attributes or [PLAIN] * len(call.operands), strict=True))


def _attributes(attributes: Attributes, type_: Type) -> str:
    if attributes is PLAIN:
        return ""
    words = [word for word in attributes.words if word[0] != "!"]
    if attributes.range:
        low, high = (signed(bound, type_.bits) for bound in attributes.range)
        words.append(f"range(i{type_.bits} {low}, {high})")
    if attributes.nofpclass:
        words.append(f"nofpclass({format_classes(attributes.nofpclass)})")
    if attributes.align:
        words.append(f"align {attributes.align}")
    if attributes.dereferenceable:
        words.append(f"dereferenceable({attributes.dereferenceable})")
    if attributes.dereferenceable_or_null:
        words.append(f"dereferenceable_or_null({attributes.dereferenceable_or_null})")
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
        names.extend(each.name for each in block.instructions if not each.variable)
    return {name: str(serial) for serial, name in enumerate(filter(str.isdigit, names))}


def _is_plain(each: Instruction) -> bool:
    pointers = [x for x in (*each.operands, each.ref) if x.type.kind == "ptr"]
    if any(isinstance(x, Const) or x.type.lanes for x in pointers):
        return False
    if each.op in ("load", "store"):
        return len(pointers) == 1
    return not pointers or each.op in ("getelementptr", "bitcast", "phi", "select", "icmp", "freeze")


def _pointees(function: Function) -> dict[str, Type]:
    """A type for each pointer to point to. Pointers that meet in a phi, select or icmp share one.

    In a function that does more than that with pointers, they all point to `i8`.
    """
    pointees: dict[str, Type] = {}
    if all(param.type.kind != "ptr" for param in function.params) or not all(map(_is_plain, function.instructions())):
        return pointees
    groups: dict[str, list[str]] = {}
    for each in function.instructions():
        pointers = [x.name for x in (*each.operands, each.ref) if isinstance(x, Ref) and x.type.kind == "ptr"]
        if each.op in ("phi", "select", "icmp", "freeze"):
            merged = list({member: 0 for name in pointers for member in groups.get(name, [name])})
            groups.update(dict.fromkeys(merged, merged))
        elif each.op in ("load", "store", "getelementptr"):
            for name in pointers:
                pointees.setdefault(name, unpadded(each.element) if each.op == "getelementptr" else each.access_type)
    for name, group in groups.items():
        pointees[name] = next((pointees[member] for member in group if member in pointees), I8)
    return pointees
