"""Export every finding of a database, and try what a stranger would: its scripts, its lit test and its draft's command.

Usage: DATABASE FOLDER. All run in the exported folders, with LLVM on `PATH` and without foldfuzz.
"""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.common import BIN, command, faults, print_table
from oracles.llvm.releases import toolchain

_TOOL_LINE = re.compile(r"^(?:opt|llc) .*case\.ll.*$", re.MULTILINE)
# A command that shows a hang is stopped after this long.
_SECONDS = 5


def problems(folder: Path, kind: str, environment: dict[str, str]) -> Iterator[str]:
    def status(*words: object) -> int:
        return subprocess.run(list(map(str, words)), cwd=folder, env=environment, capture_output=True).returncode

    for script in sorted(folder.glob("repro*.sh")):
        if failed := status("sh", script.name):
            yield f"{script.name} exits {failed}"
    if status(BIN / "lit", "."):
        yield "lit fails"
    line = _TOOL_LINE.search((folder / "report.md").read_text(encoding="utf-8"))
    if not line:
        yield "the draft has no command"
    elif kind == "miscompile" and status("sh", "-c", line[0]):
        yield "the draft's command fails"
    elif kind == "hang" and not status("timeout", _SECONDS, "sh", "-c", line[0]):
        yield "the draft's command ends"
    elif kind == "crash" and not status("sh", "-c", line[0]):
        yield "the draft's command does not crash"


def row(database: Path, parent: Path, finding: dict[str, str]) -> tuple[object, ...]:
    folder = parent / f"finding {finding['id']}"
    command("triage", "export", finding["id"], "--db", database, "--out", folder)
    tools = Path(toolchain(finding["llvm"].partition(".")[0]).opt).parent
    environment = {**os.environ, "PATH": f"{tools}:{parent / 'tools'}:{os.defpath}"}
    has_c = (folder / "case.c").exists()
    return finding["id"], "C" if has_c else "", "; ".join(problems(folder, finding["kind"], environment)) or "works"


if __name__ == "__main__":
    database, parent = (Path(each).absolute() for each in sys.argv[1:])
    (parent / "tools").mkdir(parents=True)
    (parent / "tools" / "filecheck").symlink_to(BIN / "filecheck")
    print_table(("finding", "also", "result"), (row(database, parent, each) for each in faults(database)))
