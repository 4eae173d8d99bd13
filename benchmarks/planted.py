"""Ten toolchains that each spoil one opcode at one type. How long does a default campaign need?"""

import json
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from benchmarks.common import BIN, command, print_table
from tests.support import spoiling_input, spoiling_output, wrapper

LIMIT = 120
FLAGS = "( nuw| nsw| exact| disjoint)*"
PLANTED = (
    ("opt", "ashr", "lshr", "<8 x i16>"),
    ("opt", "sub", "add", "<2 x i64>"),
    ("opt", "xor", "or", "i16"),
    ("opt", "sext", "zext", "<4 x i8>"),
    ("opt", "umin", "smin", "<16 x i8>"),
    ("llc", "lshr", "ashr", "<4 x i32>"),
    ("llc", "mul", "add", "<8 x i8>"),
    ("llc", "srem", "urem", "i64"),
    ("llc", "fshl", "fshr", "<8 x i16>"),
    ("llc", "ctlz", "cttz", "<4 x i32>"),
)


def seconds_to_find(folder: Path, tool: str, op: str, wrong: str, type_: str) -> str:
    rules = (f"s/= {op}{FLAGS} {type_} /= {wrong} {type_} /", rf"s/(call .*{type_} @llvm\.){op}\./\1{wrong}./")
    spoiling = {"opt": spoiling_output(*rules)} if tool == "opt" else {"llc": spoiling_input(*rules)}
    llvm, database = wrapper(folder / "llvm", **spoiling), folder / "findings.db"
    (folder / "empty").mkdir()
    words = [
        "run",
        "--minutes",
        "2",
        "--llvm",
        llvm,
        "--baseline",
        "22",
        "--corpus",
        folder / "empty",
        "--db",
        database,
    ]
    start = time.monotonic()
    with subprocess.Popen(
        [BIN / "fuzz", *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as run:
        for line in run.stderr or ():
            if "not in the baseline" in line and (seconds := time.monotonic() - start) < LIMIT:
                listed = json.loads(command("triage", "list", "--json", "--kind", "miscompile", "--db", database))
                if any(each["not_in_baseline"] and type_ in each["ir"] + each["output"] for each in listed):
                    run.send_signal(signal.SIGINT)
                    return f"{seconds:.0f}"
    return "not found"


def row(tool: str, op: str, wrong: str, type_: str) -> tuple[str, ...]:
    with tempfile.TemporaryDirectory() as folder:
        return f"`{tool}`", f"`{op} {type_}` to `{wrong}`", seconds_to_find(Path(folder), tool, op, wrong, type_)


if __name__ == "__main__":
    print_table(("tool", "fault", "seconds"), (row(*each) for each in PLANTED))
