"""The commands that an export shows, and what they print today."""

import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from oracles.errors import ToolError
from oracles.llvm import process
from oracles.oracle import Oracle
from oracles.setup import Setup
from oracles.targets.target import Tool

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


def stages(setup: Setup) -> list[tuple[str, ...]]:
    """The commands of a shell pipeline. A harmful fold shows only when `llc` gets what `opt` made."""
    if setup.oracle is Oracle.HARMFUL:
        return [setup.with_instcombine.text_command, setup.text_command]
    return [setup.text_command]


def compile_only(setup: Setup) -> str:
    """The command for a crash or a hang. A back end writes an object file, as it did when the fault was seen."""
    return spelled((*setup.command, "-filetype=obj") if setup.tool is Tool.LLC else setup.text_command)


def spelled(command: Sequence[str]) -> str:
    """The command for a shell, with the tool by its bare name."""
    return shlex.join([Path(command[0]).name, *command[1:]])


def printed(commands: Sequence[Sequence[str]], text: str) -> str:
    for command in commands:
        finished = process.run(command, text.encode())
        if not finished.ok:
            raise ToolError(f"`{spelled(command)}` ends with {finished.ending}; see `triage repro`")
        text = finished.output.decode(errors="replace")
    return text


def is_incidental(line: str) -> bool:
    return bool(_INCIDENTAL.match(line))
