"""Read what `opt` printed. A pass leaves most functions alone, and those need no parsing."""

import re
from collections.abc import Sequence

from oracles.llvm import process
from oracles.setup import Setup
from reference.ir.function import Function
from reference.syntax.parser import Module, parse_module

_DEFINITION = re.compile(r"^(define [^@\n]*@(\w+)\(.*?\))(?: (#\d+))? \{(\n(?:.*\n)*?\})$", re.MULTILINE)
_DECLARATION = re.compile(r"^(declare [^@\n]*@([\w.]+)\(.*\))(?: (#\d+))?$", re.MULTILINE)
# `opt` notes `-mcpu` and `-mattr` on each function in such a group.
_CPU_GROUP = re.compile(r'^attributes (#\d+) = \{(?: "target-[a-z]+"="[^"]*")+ \}$', re.MULTILINE)
_NAMES_THE_INPUT = re.compile(r"^(; ModuleID|source_filename) .*\n", re.MULTILINE)


def own_text(setup: Setup, module: str) -> str:
    """What `opt` prints for a module, word for word, less the two lines that name its input."""
    finished = process.run(setup.text_command, module.encode())
    return _NAMES_THE_INPUT.sub("", finished.output.decode(errors="replace")).strip("\n") + "\n"


def read_output(text: str, given: str, functions: Sequence[Function]) -> Module:
    """`given` is the module of the `functions`, as `opt` got it. Raises `InvalidIR`."""
    by_name = {function.name: function for function in functions}
    before = {found[2]: (found[1], found[4]) for found in _DEFINITION.finditer(given)}
    cpu_groups = {None, *_CPU_GROUP.findall(text)}
    declared = set(_DECLARATION.findall(given))
    same_callees = {
        name
        for line, name, group in _DECLARATION.findall(text)
        if (line, name, "") in declared and (group or None) in cpu_groups
    }
    unchanged = []

    def without_unchanged(found: re.Match[str]) -> str:
        header, name, group, body = found.groups()
        if group in cpu_groups and before.get(name) == (header, body) and _stands_alone(by_name[name], same_callees):
            unchanged.append(by_name[name])
            return ""
        return found[0]

    module = parse_module(_DEFINITION.sub(without_unchanged, text))
    module.functions.update((each.name, each._replace(layout=module.layout)) for each in unchanged)
    return module


def _stands_alone(function: Function, same_callees: set[str]) -> bool:
    """Otherwise its meaning also rests on the module's layout, globals and declarations, which may have changed."""
    callees = {each.callee for each in function.instructions() if each.op == "call"}
    return callees <= same_callees and not function.has_pointers
