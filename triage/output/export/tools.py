"""The commands that an export shows, and what they print today."""

import re
import shlex
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from oracles.errors import ToolError
from oracles.llvm import process
from oracles.llvm.setup import Setup

TEMPLATES = Environment(
    loader=PackageLoader("triage.output.export", "."),
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters["quoted"] = lambda text: shlex.quote(str(text))

# Lines that name the file or the build, and so say nothing about the code.
INCIDENTAL = r"^[[:space:]]*(\.file|\.ident|\.int8|\.ascii|; ModuleID|source_filename|$)"
_INCIDENTAL = re.compile(INCIDENTAL.replace("[[:space:]]", r"\s"))


def stages(setup: Setup) -> list[list[str]]:
    """Each reads standard input. A harmful fold shows only when `llc` gets what `opt` made."""
    setups = [setup.combining] * (setup.oracle == "harmful") + [setup]
    return [[*each.command, *["-S"] * (each.target == "opt")] for each in setups]


def spelled(command: list[str]) -> str:
    """With the tool by its bare name."""
    return shlex.join([Path(command[0]).name, *command[1:]])


def printed(commands: list[list[str]], text: str) -> str:
    for command in commands:
        finished = process.run(command, text.encode())
        if not finished.ok:
            raise ToolError(f"`{spelled(command)}` ends with {finished.ending}; see `triage repro`")
        text = finished.output.decode(errors="replace")
    return text


def is_incidental(line: str) -> bool:
    return bool(_INCIDENTAL.match(line))
