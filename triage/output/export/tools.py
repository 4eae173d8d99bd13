"""The commands that an export shows, and what they print today."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from oracles.errors import ToolError
from oracles.llvm import process
from oracles.setup import Setup
from triage.finding import Finding
from triage.output.shell import NO_FIXPOINT_CHECK, Stage, stages

Files = dict[str, str | bytes]

TEMPLATES = Environment(
    loader=PackageLoader("triage.output.export", "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["quoted"] = lambda text: shlex.quote(str(text))

# These lines name the file or the build, and so say nothing about the code.
INCIDENTAL = r"^[[:space:]]*(\.file|\.ident|\.int8|\.ascii|; ModuleID|source_filename|$)"
_INCIDENTAL = re.compile(INCIDENTAL.replace("[[:space:]]", r"\s"))


def plainest_stages(finding: Finding, setup: Setup) -> list[Stage]:
    return stages(finding) if finding.symptom.never_finishes else plainest(stages(finding), setup, finding.ir)


def plainest(commands: list[Stage], setup: Setup, ir: str) -> list[Stage]:
    """Upstream turns InstCombine's check for a fixpoint off only in a test that needs it."""
    plain = [tuple(word.replace(NO_FIXPOINT_CHECK, "") for word in command) for command in commands]
    if plain == commands:
        return commands
    before, after = (process.run(located(setup, each[0]), ir.encode()) for each in (commands, plain))
    is_same = (before.status, before.output) == (after.status, after.output) and "fixpoint" not in after.log
    return plain if is_same else commands


def located(setup: Setup, command: Stage) -> Stage:
    """The command with the path of the toolchain's own tool."""
    return (str(Path(setup.toolchain.opt).with_name(command[0])), *command[1:])


def compile_only(setup: Setup) -> str:
    """The command for a crash or a hang. A back end writes an object file, as it did when the fault was seen."""
    return spelled((*setup.command, *setup.output_flags))


def spelled(command: Sequence[str]) -> str:
    """The command for a shell, with the tool by its bare name."""
    return shlex.join([Path(command[0]).name, *command[1:]])


def printed(setup: Setup, commands: Sequence[Stage], text: str) -> str:
    for command in commands:
        finished = process.run(located(setup, command), text.encode())
        if not finished.ok:
            raise ToolError(f"`{spelled(command)}` ends with {finished.ending}; see `triage repro`")
        text = finished.output.decode(errors="replace")
    return text


def is_incidental(line: str) -> bool:
    return bool(_INCIDENTAL.match(line))
