"""Parse the many small functions that `opt` prints for a batch. Each distinct line is parsed only once."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from reference.errors import InvalidIR, Unsupported
from reference.ir.function import Block, Function, Instruction
from reference.ir.opcodes import MUSTTAIL, TERMINATORS
from reference.ir.types import VOID
from reference.ir.validate import is_well_typed
from reference.ir.values import Ref
from reference.syntax.parse_aggregates import AggregateParser
from reference.syntax.parse_body import BodyParser
from reference.syntax.parser import Module, ModuleParser, parse_module

_DEFINITION = re.compile(r"^(define [^@\n]*@)(\w+)(\(.*\))(?: (#\d+))? \{\n((?:[^}\n].*\n|\n)*+)\}$", re.MULTILINE)
# `opt` notes `-mcpu` and `-mattr` on each function in such a group.
_CPU_GROUP = re.compile(r'^attributes (#\d+) = \{(?: "target-[a-z]+"="[^"]*")+ \}$', re.MULTILINE)
# The distinct lines stand in a function of this name, each after a token that no instruction holds.
_HOLDER, _SEPARATOR = "lines.", "|"
# Branches, pointers and globals mean more than their line says.
_NEEDS_CONTEXT = re.compile(r"ptr|label|\*|\|")


class Definition(NamedTuple):
    """A function as LLVM lays it out. `group` is the number of its attributes, if it has any."""

    before_name: str
    name: str
    params: str
    group: str | None
    body: str

    def text(self) -> str:
        return f"{self.before_name}{self.name}{self.params} {self.group or ''} {{\n{self.body}}}\n"


class _Line(NamedTuple):
    instruction: Instruction
    uses: frozenset[Ref]
    defines: Ref


def _line_of(each: Instruction) -> _Line:
    return _Line(each, frozenset([operand for operand in each.operands if isinstance(operand, Ref)]), each.ref)


def split_module(text: str) -> tuple[list[Definition], str]:
    """The definitions that are laid out as LLVM prints them, and all else."""
    parts = _DEFINITION.split(text)
    stride = _DEFINITION.groups + 1
    return list(map(Definition, *(parts[field::stride] for field in range(1, stride)))), "".join(parts[::stride])


def cpu_groups(text: str) -> set[str | None]:
    """The attribute groups that only name a CPU or its features, and None for no group."""
    return {None, *_CPU_GROUP.findall(text)}


def parse_definitions(definitions: Sequence[Definition], rest: str, known: Mapping[str, Instruction]) -> Module:
    """What `parse_module` gives for the two together, though its `names` may be in another order.

    `known` has the instructions of lines that need not be parsed.
    """
    groups = cpu_groups(rest)
    short = [
        each
        for each in definitions
        if each.group in groups
        if not _NEEDS_CONTEXT.search(each.body) and not _NEEDS_CONTEXT.search(each.params)
    ]
    functions = _straight_functions(short, rest, known) if len(short) > 1 and "define " not in rest else {}
    module = parse_module("".join(each.text() for each in definitions if each.name not in functions) + rest)
    module.functions.update(functions)
    module.names += functions
    return module


def _straight_functions(
    definitions: Sequence[Definition], rest: str, known: Mapping[str, Instruction]
) -> dict[str, Function]:
    """Those of the functions that are one block of valid lines. Those with the same text share their block."""
    keys = [((each.before_name, each.params, each.group), each.body) for each in definitions]
    bodies = {key: key[1][:-1].split("\n") for key in dict.fromkeys(keys)}
    stubs = {header: f"stub{number}" for number, header in enumerate(dict.fromkeys(header for header, _ in bodies))}
    headers = (Definition(header[0], name, *header[1:], "unreachable\n").text() for header, name in stubs.items())
    distinct = dict.fromkeys(chain.from_iterable(bodies.values()))
    try:
        parser = _LineParser(rest + "".join(headers), (line for line in distinct if line not in known))
    except InvalidIR:
        return {}
    lines = parser.lines | {line: _line_of(known[line]) for line in distinct if line in known}
    parsed = {header: parser.module.functions.get(name) for header, name in stubs.items()}
    arguments = {header: {param.ref for param in stub.params} for header, stub in parsed.items() if stub}
    unnamed = {}
    for (header, text), body in bodies.items():
        stub = parsed[header]
        if stub and (instructions := _in_order([lines[line] for line in body], arguments[header].copy())):
            last = instructions[-1]
            if last.op == "ret" and (last.operands[0].type if last.operands else VOID) == stub.result:
                unnamed[header, text] = stub._replace(blocks=(Block(stub.blocks[0].label, instructions),))
    named = zip(definitions, map(unnamed.get, keys), strict=True)
    return {definition.name: function.renamed(definition.name) for definition, function in named if function}


def _in_order(lines: Sequence[_Line | None], defined: set[Ref]) -> tuple[Instruction, ...]:
    """Their instructions, if each was read, uses only what is defined before it, and only the last ends the block."""
    instructions: list[Instruction] = []
    for line in lines:
        if not line or not line.uses <= defined or (instructions and instructions[-1].op in TERMINATORS):
            return ()
        if line.defines in defined and line.defines.name:
            return ()
        defined.add(line.defines)
        instructions.append(line.instruction)
    return tuple(instructions)


class _LineParser(ModuleParser):
    """`lines` has what each line says in the surroundings of the module, or None if it cannot stand alone."""

    def __init__(self, text: str, lines: Iterable[str]) -> None:
        self.lines: dict[str, _Line | None] = dict.fromkeys(lines)
        listed = "".join(f"{line}\n{_SEPARATOR}" for line in self.lines)
        super().__init__(f"{text}\ndefine void @{_HOLDER}() {{{_SEPARATOR}{listed}}}")

    def _definition(self, name: str) -> Function:
        if name != _HOLDER:
            return super()._definition(name)
        tokens, self.linkage[name] = self.tokens, ""
        body = BodyParser(AggregateParser(tokens, self.surroundings.metadata, self.module.layout), self.surroundings, 0)
        end = tokens.items.index(_SEPARATOR, tokens.position)
        for line in self.lines:
            tokens.position, end = end + 1, tokens.items.index(_SEPARATOR, end + 1)
            is_named = tokens.peek(1) == "="
            with suppress(InvalidIR, Unsupported):
                each = body.lone_statement()
                if each and tokens.position == end and is_named == bool(each.name) and _stands_alone(each):
                    self.lines[line] = _line_of(each)
        return Function(name, (), VOID, ())


def _stands_alone(each: Instruction) -> bool:
    if each.attributes.nofpclass and each.type.kind != "float":
        return False
    return each.is_context_free and MUSTTAIL not in each.flags and is_well_typed(each)
