"""The negative tests that a patch lacks, as lit tests whose checks spell what the patched build prints."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from fuzz.campaign.checks import MutantState
from oracles.compiler.batch import modules_of
from oracles.compiler.machine_form import on_machine
from oracles.failure import Failure
from oracles.setup import Setup
from oracles.targets.target import Tool
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.function import Function
from reference.syntax.printer import print_module
from triage.locate.spectra import bare_name
from triage.output.export.lit import COMMENT_WIDTH, as_comment, checked_run, with_checks
from triage.output.export.tools import plainest, printed
from triage.output.wording import compact, listed


@dataclass
class MissingTest:
    """A case that each of these mutants miscompiles."""

    name: str
    failure: Failure
    mutants: list[MutantState]

    @property
    def function(self) -> str:
        """The function of LLVM that holds its first check."""
        return bare_name(self.mutants[0].function).removeprefix("llvm::")

    @property
    def checks(self) -> str:
        places = list(dict.fromkeys(map(_place_of, self.mutants)))
        return f"the {'check' if len(places) == 1 else 'checks'} at {listed(places)}"

    @cached_property
    def lit_file(self) -> str:
        return lit_files([self])[0]

    def as_json(self) -> dict[str, object]:
        mutants = [
            {"offset": each.file_offset, "code": each.code.hex(), "line": each.line and each.line.number}
            for each in self.mutants
        ]
        return {"function": self.function, "name": self.name, "ir": self.lit_file, "mutants": mutants}


def _place_of(mutant: MutantState) -> str:
    if mutant.line:
        return f"{mutant.line.file}:{mutant.line.number}"
    return f"{_short_name(mutant)}+{mutant.offset:#x}"


def _short_name(mutant: MutantState) -> str:
    return bare_name(mutant.function).rpartition("::")[2]


def missing_tests(untested: Sequence[MutantState]) -> list[MissingTest]:
    """Several mutants often fail on the same function, which is then one test."""
    by_case: dict[tuple[Setup, Function], MissingTest] = {}
    numbers: Counter[str] = Counter()
    for mutant in untested:
        failure, stem = mutant.missing_test, re.sub(r"\W+", "_", _short_name(mutant))
        assert failure
        case = failure.setup, failure.function
        if case not in by_case:
            numbers[stem] += 1
            by_case[case] = MissingTest(f"{stem}_negative{numbers[stem]}", failure, [])
        by_case[case].mutants.append(mutant)
    return list(by_case.values())


def lit_files(tests: Sequence[MissingTest]) -> list[str]:
    """One file for each set of tests that can share a RUN line, the largest first."""
    by_setup: defaultdict[Setup, dict[Function, MissingTest]] = defaultdict(dict)
    for test in tests:
        setup, function = test.failure.setup, test.failure.function.renamed(test.name)
        if setup.tool is Tool.LLC:
            function = on_machine(setup, function)._replace(layout=DEFAULT_LAYOUT)
        by_setup[setup][function] = test
    modules = [(setup, module) for setup, functions in by_setup.items() for module in modules_of(list(functions))]
    modules.sort(key=lambda pair: -len(pair[1]))
    return [_lit_file(setup, {function: by_setup[setup][function] for function in module}) for setup, module in modules]


def _lit_file(setup: Setup, tests: dict[Function, MissingTest]) -> str:
    module = print_module(tests, setup.toolchain.dialect)
    commands = plainest([(Path(setup.program).name, *setup.text_command[1:])], setup, module)
    output = printed(setup, commands, module)
    for test in tests.values():
        module = with_checks(module, test.name, output, setup, as_comment(list(_explanation(test))))
    return f"{as_comment([checked_run(commands)])}\n{module}"


def _explanation(test: MissingTest) -> Iterator[str]:
    found = test.failure.verdict.counterexample
    assert found
    yield from textwrap.wrap(f"Negative test: without {test.checks}, this is miscompiled.", COMMENT_WIDTH)
    values = (("input:", found.arguments or "(none)"), ("expect:", found.expect), ("got:", found.got))
    yield from (f"  {name:<8}{compact(value)}" for name, value in values)
