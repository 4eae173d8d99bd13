"""Read what `opt` printed. A pass leaves most functions alone, and those need no parsing."""

import re

from oracles.compiler.batch import Printed
from oracles.llvm import process
from oracles.setup import Setup
from reference.ir.function import Function
from reference.syntax.parse_lines import cpu_groups, parse_definitions, split_module
from reference.syntax.parser import Module

_DECLARATION = re.compile(r"^(declare [^@\n]*@([\w.]+)\(.*\))(?: (#\d+))?$", re.MULTILINE)
_NAMES_THE_INPUT = re.compile(r"^(; ModuleID|source_filename) .*\n", re.MULTILINE)


def own_text(setup: Setup, module: str) -> str:
    """What `opt` prints for a module, word for word, less the two lines that name its input."""
    finished = process.run(setup.text_command, module.encode())
    return _NAMES_THE_INPUT.sub("", finished.output.decode(errors="replace")).strip("\n") + "\n"


def read_output(text: str, given: Printed) -> Module:
    """Raises `InvalidIR`."""
    by_name = {function.name: function for function in given.functions}
    (before, declared_before), (after, rest) = split_module(given.text), split_module(text)
    given_texts, groups = {(*each[:3], each.body) for each in before if not each.group}, cpu_groups(rest)
    declared = set(_DECLARATION.findall(declared_before))
    same_callees = {
        name
        for line, name, group in _DECLARATION.findall(rest)
        if (line, name, "") in declared and (group or None) in groups
    }
    unchanged, changed = [], []
    for each in after:
        is_same = each.group in groups and (*each[:3], each.body) in given_texts
        if is_same and _stands_alone(by_name[each.name], same_callees):
            unchanged.append(by_name[each.name])
        else:
            changed.append(each)
    module = parse_definitions(changed, rest, given.lines)
    for function in unchanged:
        is_laid_out = function.layout == module.layout
        module.functions[function.name] = function if is_laid_out else function._replace(layout=module.layout)
    return module


def _stands_alone(function: Function, same_callees: set[str]) -> bool:
    """Otherwise its meaning also rests on the module's layout, globals and declarations, which may have changed."""
    callees = {each.callee for block in function.blocks for each in block.instructions if each.op == "call"}
    return callees <= same_callees and not function.has_pointers
