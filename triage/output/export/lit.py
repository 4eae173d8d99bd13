"""The reduced case as a lit test, such as upstream commits ahead of a fix.

Its checks spell what LLVM prints today, under a FIXME, and a crash or a hang is an expected failure. So the test passes
until the fault is fixed, and the fix has to update it.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

from oracles.setup import Setup
from oracles.symptom import Breakdown
from oracles.targets.target import Tool
from reference.refinement.judgement import Kind
from triage.finding import Finding
from triage.output import sections, shell
from triage.output.export.tools import TEMPLATES, printed

COMMENT_WIDTH = 78
_SECONDS_FOR_A_HANG = 10
_LOCAL = re.compile(r"%([\w.]+)")
# lit and FileCheck act on these wherever they stand in a file, in a string too.
_DIRECTIVE = re.compile(r"(RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|CHECK[-A-Z0-9]*):")
_STRING_COMMENT_OR_LABEL = re.compile(r'"[^"]*"|;.*|(?<![-\w$.])[-\w$.]+:')
_LABEL = re.compile(r"([\w.]+):")


def lit_files(finding: Finding, setup: Setup, commands: Sequence[shell.Stage]) -> dict[str, str]:
    config = TEMPLATES.get_template("lit.cfg.py.j2").render(
        folder=repr(str(Path(setup.toolchain.opt).parent)), major=setup.toolchain.major
    )
    fixme = as_comment(textwrap.wrap(f"FIXME: {_complaint(finding)}", COMMENT_WIDTH, break_long_words=False))
    if finding.kind is Kind.MISCOMPILE:
        fixme += as_comment([f"  {name + ':':<8}{value}" for name, value in sections.values(finding)])
    if finding.is_breakdown and not finding.symptom.is_in_the_code:
        head, body = _failing_run(finding, commands), _defused(finding.ir)
    else:
        # The checks are for text, even where the fault is in the object file.
        as_text = [(Path(setup.text_command[0]).name, *setup.text_command[1:])] if finding.is_breakdown else commands
        head = [checked_run(as_text)]
        body = with_checks(_defused(finding.ir), "f", printed(setup, as_text, finding.ir), setup)
    return {"case.ll": f"{as_comment(head)}\n{_defused(fixme)}{body}", "lit.cfg.py": config}


def checked_run(commands: Sequence[shell.Stage]) -> str:
    return f"RUN: {_run_line(commands)} | FileCheck %s"


def with_checks(module: str, name: str, output: str, setup: Setup, comment: str = "") -> str:
    """The module with CHECK lines in one function, which spell what the tool's `output` has for it."""
    checks = _ir_checks(output, name) if setup.tool is Tool.OPT else _assembly_checks(output, name, setup)
    return _definition(name).sub(lambda found: comment + found[0] + as_comment([*checks, ""]), module, count=1)


def _definition(name: str) -> re.Pattern[str]:
    return re.compile(rf"^define .*@{re.escape(name)}\(.*\{{\n", re.MULTILINE)


def _defused(ir: str) -> str:
    """IR that means the same, and in which lit and FileCheck find no directive."""

    def respelled(found: re.Match[str]) -> str:
        text = found[0]
        if text[0] == '"':
            return _DIRECTIVE.sub(r"\1\\3A", text)
        if text[0] == ";":
            return _DIRECTIVE.sub(r"\1", text)
        return f'"{text[:-1]}":' if _DIRECTIVE.search(text) else text

    return _STRING_COMMENT_OR_LABEL.sub(respelled, ir)


def as_comment(lines: Sequence[str]) -> str:
    return "".join(f"; {line}".rstrip() + "\n" for line in lines)


def _run_line(commands: Sequence[shell.Stage]) -> str:
    """lit gives a percent sign a meaning."""
    escaped = [tuple("%t" if word == "case.o" else word.replace("%", "%%") for word in each) for each in commands]
    return shell.pipeline(escaped, "< %s")


def _failing_run(finding: Finding, commands: Sequence[shell.Stage]) -> list[str]:
    limit = f"timeout {_SECONDS_FOR_A_HANG} " if finding.symptom.never_finishes else ""
    return [f"RUN: {limit}{_run_line(commands)}", "XFAIL: *"]


def _complaint(finding: Finding) -> str:
    if finding.kind is Kind.MISSED_FOLD:
        return "This could be folded to something cheaper."
    if finding.symptom.never_finishes:
        return "This never finishes. The fix should remove the XFAIL and the timeout."
    if finding.symptom.breakdown is Breakdown.INVALID_MODULE:
        return "The code below does not validate."
    if finding.symptom.breakdown is Breakdown.FOREIGN_INSTRUCTION:
        return f"This {finding.symptom}."
    if finding.symptom.breakdown is Breakdown.INVALID_IR:
        return "The output is not valid IR. The fix should remove the XFAIL."
    if finding.is_breakdown:
        return "This crashes. The fix should remove the XFAIL."
    return f"This is a miscompile: {sections.difference(finding)}."


def _literal(text: str) -> str:
    """A pattern for FileCheck that matches the text. Doubled brackets have a meaning, and so has a directive."""
    escaped = re.sub(r"\[\[|\{\{", lambda found: "{{" + re.escape(found[0]) + "}}", " ".join(text.split()))
    return _DIRECTIVE.sub(r"\1{{:}}", escaped)


def _ir_checks(output: str, function: str) -> Iterator[str]:
    """As update_test_checks.py would write them, with a variable for each value and block."""
    start = _definition(function).search(output)
    if not start:
        return
    variables: dict[str, str] = {}

    def variable(name: str, pattern: str) -> str:
        if name in variables:
            return f"[[{variables[name]}]]"
        stem = f"TMP{name}" if name[0].isdigit() else re.sub(r"\W", "_", name).upper()
        while stem in variables.values():
            stem += "_"
        variables[name] = stem
        return f"[[{stem}:{pattern}]]"

    def with_variables(text: str) -> str:
        def local(found: re.Match[str]) -> str:
            # The variable of a block leaves out the percent sign, since its label has none.
            is_block = found[1] in labels
            return f"%{variable(found[1], '.*')}" if is_block else variable(found[1], "%.*")

        return _LOCAL.sub(local, _literal(text))

    lines = output[start.end() :].partition("\n}")[0].splitlines()
    labels = {label[1] for line in lines if (label := _LABEL.match(line))}
    head, _, params = start[0].partition(f"@{function}(")
    yield f"CHECK-LABEL: {_literal(head)} @{function}("
    yield f"CHECK-SAME: {with_variables(params)}"
    for line in filter(None, lines):
        if label := _LABEL.match(line):
            yield f"CHECK:       {variable(label[1], '.*')}:"
        else:
            yield f"CHECK-NEXT:    {with_variables(line)}"


def _assembly_checks(output: str, name: str, setup: Setup) -> Iterator[str]:
    """As update_llc_test_checks.py would write them: the function's lines, from its first block on."""
    syntax = setup.back_end.assembly
    function = re.search(rf"^{re.escape(name)}:.*?\n(.*?)^(?:{syntax.function_end})", output, re.MULTILINE | re.DOTALL)
    yield f"CHECK-LABEL: {name}:"
    lines = function[1].splitlines() if function else []
    first = next((index for index, line in enumerate(lines) if "%bb.0:" in line), 0)
    prefix = "CHECK:      "
    for line in lines[first:]:
        if not line.strip():
            prefix = "CHECK:      "
            continue
        indent = "  " if line[0].isspace() else ""
        yield f"{prefix} {indent}{_literal(line)}"
        prefix = "CHECK-NEXT: "
