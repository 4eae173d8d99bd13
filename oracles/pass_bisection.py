"""Name the first pass of a pipeline whose output is wrong."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from oracles.llvm import process
from oracles.llvm.batch import refusal_of
from oracles.llvm.setup import Options, Setup
from oracles.registry import examine_one
from reference.errors import InvalidIR
from reference.ir.function import Function
from reference.refinement.refine import refine
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module

_DUMP = re.compile(r"^(?:; )?\*\*\* IR Dump (?:After|Before) (\w+).*$", re.MULTILINE)
# Where a pass's name in a pipeline does not follow from its class.
_NAMES = {
    "CorrelatedValuePropagation": "correlated-propagation",
    "IndVarSimplify": "indvars",
    "AggressiveInstCombine": "aggressive-instcombine",
    "PostOrderFunctionAttrs": "function-attrs",
    "LoopFullUnroll": "loop-unroll-full",
    "LoopIdiomRecognize": "loop-idiom",
}


class Blame(NamedTuple):
    """The pass, and the narrowest setup and function that still show the fault."""

    name: str
    setup: Setup
    function: Function


def lone_pass(setup: Setup) -> str:
    """The pass, where the flags name exactly one."""
    found = (re.fullmatch(r"--?passes=(?!default)([\w-]+)(<[^<>]*>)?", flag) for flag in setup.flags)
    return next((match[1] for match in found if match), "")


def blame(setup: Setup, function: Function, options: Options) -> Blame:
    """For a miscompile, the first pass that is wrong. For a crash or hang, the last that began."""
    if setup.target != "opt" or setup.oracle != "refinement" or lone_pass(setup):
        return Blame(lone_pass(setup), setup, function)
    culprit = _culprit(setup, function, options)
    if not culprit:
        return Blame("", setup, function)
    class_names, before = culprit
    kept = tuple(flag for flag in setup.flags if not re.match(r"--?(passes=|O[0-3sz]$)", flag))

    def with_passes(passes: str) -> Setup:
        return replace(setup, flags=(f"-passes={passes}", *kept))

    def is_accepted(passes: str) -> bool:
        return not refusal_of((*with_passes(passes).command, "-S"))

    name = ",".join(next(filter(is_accepted, _spellings(each)), each) for each in class_names)
    if is_accepted(name) and examine_one(with_passes(name), before, options).is_fault:
        return Blame(name, with_passes(name), before)
    return Blame(name, setup, function)


def _culprit(setup: Setup, function: Function, options: Options) -> tuple[list[str], Function] | None:
    """The passes and their input. It is one pass, unless what lies between them is outside the subset."""
    text = print_module([function], setup.toolchain.dialect).encode()
    command = [*setup.command, "-S", "-print-before-all", "-print-module-scope"]
    finished = process.run(command, text, options.timeout)
    log = re.split(r"^(?:PLEASE submit|Stack dump|LLVM ERROR)", finished.log, flags=re.MULTILINE)[0]
    parts = _DUMP.split(log)
    names, states = parts[1::2], [*parts[2::2], finished.output.decode(errors="replace")]
    # Each dump is what one pass got, and so what the one before it made.
    steps = list(zip(names, states, states[1:], strict=False))
    if not finished.ok:
        last = _function_in(steps[-1][1], function.name) if steps else None
        return (names[-1:], last) if last else None
    before, passes, effort = function, [], options.effort._replace(polish=False)
    for name, before_text, after_text in steps:
        if before_text == after_text:
            continue
        passes.append(name)
        if after := _function_in(after_text, function.name):
            if (
                after != before
                and refine(before, after, effort, setup.toolchain.langrefs, options.first).counterexample
            ):
                return passes, before
            before, passes = after, []
    return None


def _function_in(text: str, name: str) -> Function | None:
    try:
        return parse_module(text).functions.get(name)
    except InvalidIR:
        return None


def _spellings(class_name: str) -> Iterator[str]:
    stem = class_name.removesuffix("Pass")
    if stem in _NAMES:
        yield _NAMES[stem]
    yield stem.lower()
    yield re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "-", stem).lower()
