"""Parse the many small functions that `opt` prints for a batch. Each distinct line is parsed only once."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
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


def split_module(text: str) -> tuple[list[Definition], str]:
    """The definitions that are laid out as LLVM prints them, and all else."""
    parts = _DEFINITION.split(text)
    stride = _DEFINITION.groups + 1
    return list(map(Definition, *(parts[field::stride] for field in range(1, stride)))), "".join(parts[::stride])


def cpu_groups(text: str) -> set[str | None]:
    """The attribute groups that only name a CPU or its features, and None for no group."""
    return {None, *_CPU_GROUP.findall(text)}


def parse_definitions(definitions: Sequence[Definition], rest: str) -> Module:
    """What `parse_module` gives for the two together, though its `names` may be in another order."""
    groups = cpu_groups(rest)
    short = [
        each
        for each in definitions
        if each.group in groups
        if not _NEEDS_CONTEXT.search(each.body) and not _NEEDS_CONTEXT.search(each.params)
    ]
    functions = _straight_functions(short, rest) if len(short) > 1 and "define " not in rest else {}
    module = parse_module("".join(each.text() for each in definitions if each.name not in functions) + rest)
    module.functions.update(functions)
    module.names += functions
    return module


def _straight_functions(definitions: Sequence[Definition], rest: str) -> dict[str, Function]:
    """Those of the functions that are one block of valid lines."""
    bodies = [each.body[:-1].split("\n") for each in definitions]
    keys = [(each.before_name, each.params, each.group) for each in definitions]
    stubs = {key: f"stub{number}" for number, key in enumerate(dict.fromkeys(keys))}
    headers = (Definition(key[0], name, *key[1:], "unreachable\n").text() for key, name in stubs.items())
    try:
        parser = _LineParser(rest + "".join(headers), (line for body in bodies for line in body))
    except InvalidIR:
        return {}
    parsed = {key: parser.module.functions.get(name) for key, name in stubs.items()}
    arguments = {key: {param.ref for param in header.params} for key, header in parsed.items() if header}
    functions = {}
    for definition, key, body in zip(definitions, keys, bodies, strict=True):
        header = parsed[key]
        if header and (instructions := _in_order([parser.lines[line] for line in body], arguments[key].copy())):
            last = instructions[-1]
            if last.op == "ret" and (last.operands[0].type if last.operands else VOID) == header.result:
                blocks = (Block(header.blocks[0].label, instructions),)
                functions[definition.name] = Function(
                    definition.name, header.params, header.result, blocks, *header[4:]
                )
    return functions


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
                    uses = frozenset(operand for operand in each.operands if isinstance(operand, Ref))
                    self.lines[line] = _Line(each, uses, each.ref)
        return Function(name, (), VOID, ())


def _stands_alone(each: Instruction) -> bool:
    if each.attributes.nofpclass and each.type.kind != "float":
        return False
    return each.is_context_free and MUSTTAIL not in each.flags and is_well_typed(each)
