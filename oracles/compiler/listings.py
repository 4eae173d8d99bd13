"""What a tool prints for each function, as text that can be compared between builds without being parsed."""

import re
from collections.abc import Iterator, Sequence

from oracles.compiler.batch import modules_of, numbered, run_batch
from oracles.compiler.machine_form import on_machine
from oracles.compiler.portability import opt_refusal, refused_by_back_end
from oracles.cpu_time import Stage, stage
from oracles.setup import Options, Setup
from oracles.targets.target import Tool
from oracles.verdict import Verdict
from reference.ir.function import Function
from reference.refinement.judgement import Kind

Listing = str | Verdict

# With the encodings, a change in the assembler shows too.
_AS_TEXT = {Tool.OPT: ("-S",), Tool.LLC: ("-show-mc-encoding", "-o", "-")}
NOT_PRINTED = Verdict(Kind.UNKNOWN, "the tool printed no such function")
_DEFINITION = re.compile(r"^(define [^@\n]*)@(f\d+)(\(.*\n(?:[^}\n].*\n|\n)*+)\}$", re.MULTILINE)
_ENTITY = re.compile(r'^(?:attributes |declare [^@\n]*)?([#!@][-\w$.]+|@"[^"]*").*', re.MULTILINE)
_REFERENCE = re.compile(r'[#!]\d+|@[-\w$.]+|@"[^"]*"')
_NUMBER = re.compile(r"[#!]\d+")
# A function's constants are printed between these comments too.
_ASSEMBLY = re.compile(r"-- Begin function _?(f\d+)\n(.*?)-- End function", re.DOTALL)
# A function's name and its labels are numbered by its place in the batch, and a comment's column follows from that.
_LABEL_NUMBER = re.compile(r"(\.L[A-Za-z_]+|\bL[A-Z]+|\bBB|\blabel)\d+| {2,}")
# A register may be spelled like the name, but only in an instruction.
_OWN_NAME = re.compile(r"(^_?|@|^\t\.\w+\t(?:\.text\.|_)?|(?<=-))f\d+\b", re.MULTILINE)


def listings(setup: Setup, functions: Sequence[Function], options: Options) -> list[Listing]:
    """For each function its text, or the reason that there is none."""
    found = dict(_with_places(setup, functions, options))
    return [found.get(place, NOT_PRINTED) for place in range(len(functions))]


def _with_places(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[tuple[int, Listing]]:
    if setup.tool is Tool.OPT:
        batch = numbered(functions)
        reasons = {function.name: opt_refusal(setup, function) for function in batch}
        refused = {name: Verdict(Kind.UNSUPPORTED, reason) for name, reason in reasons.items() if reason}
    else:
        batch = numbered([on_machine(setup, function) for function in functions])
        refused = refused_by_back_end(setup, batch)
    places = {function.name: place for place, function in enumerate(batch)}
    yield from ((places[name], verdict) for name, verdict in refused.items())
    read = _functions_in_ir if setup.tool is Tool.OPT else _functions_in_assembly
    for module in modules_of([function for function in batch if function.name not in refused]):
        for group, result, _ in run_batch(setup, module, _AS_TEXT[setup.tool], options):
            if isinstance(result, Verdict):
                yield places[group[0].name], result
                continue
            with stage(Stage.PRINT_AND_PARSE):
                texts = [(places[name], text) for name, text in read(result.decode(errors="replace")) if name in places]
            yield from texts


def _functions_in_ir(module: str) -> Iterator[tuple[str, str]]:
    """Each with the attributes, metadata, globals and declarations that it names, since their numbers say nothing."""
    lines = {found[1]: found[0] for found in _ENTITY.finditer(module)}

    def expanded(found: re.Match[str]) -> str:
        return lines.get(found[0], found[0])

    meanings = {name: _NUMBER.sub("", _NUMBER.sub(expanded, line)) for name, line in lines.items()}
    for before, name, after in _DEFINITION.findall(module):
        yield name, _REFERENCE.sub(lambda found: meanings.get(found[0], found[0]), before + after)


def _functions_in_assembly(module: str) -> Iterator[tuple[str, str]]:
    for name, text in _ASSEMBLY.findall(module):
        yield name, _LABEL_NUMBER.sub(r"\1", _OWN_NAME.sub(r"\1", text))
