"""A planted fault on each emulated Linux machine: is it found, and do `repro`, `bisect` and its script show it?"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.common import BIN, campaign_for_cpu, faults, has_the_fault, print_table
from oracles.llvm.releases import toolchain
from oracles.targets.table import BACK_ENDS
from tests.support import spoiling_input, wrapper

CPU_LIMIT = 120


class OneOpcode(NamedTuple):
    """An opcode at one type turns into another, in the input of `llc`."""

    op: str
    wrong: str
    type: str

    def command(self) -> str:
        op, wrong, type_ = self
        plain = f"s/= {op}( nuw| nsw| exact| disjoint)* {type_} /= {wrong} {type_} /"
        return spoiling_input(plain, rf"s/(call .*{type_} @llvm\.){op}\./\1{wrong}./")

    def __str__(self) -> str:
        return f"`{self.op} {self.type}` to `{self.wrong}`"


FAULTS = {
    "aarch64-sve": OneOpcode("ashr", "lshr", "<8 x i16>"),
    "aarch64-be": OneOpcode("sub", "add", "<4 x i32>"),
    "arm": OneOpcode("lshr", "ashr", "<16 x i8>"),
    "ppc64le": OneOpcode("smax", "umax", "<2 x i64>"),
    "s390x": OneOpcode("mul", "add", "<8 x i16>"),
}


def seconds_to_find(target: str, script: str, seed: int, limit: int, then: Callable[[Path], None] | None = None) -> str:
    """The CPU that a campaign needs to store the fault of an `llc` script. `then` is given its database."""
    with tempfile.TemporaryDirectory() as name:
        llvm, database = wrapper(Path(name) / "llvm", llc=script), Path(name) / "findings.db"
        options = ("--llvm", llvm, "--baseline", 22, "--target", target, "--hours", 1, "--jobs", 1, "--seed", seed)
        summary = campaign_for_cpu(database, limit, *options, until=lambda: has_the_fault(database))
        if not has_the_fault(database):
            return f"over {limit}"
        if then:
            then(database)
        return f"{summary['cpu_seconds']:.0f}"


def follow_up(database: Path) -> list[str]:
    """What each of the three ways to see the fault again says, with the script and then with the real LLVM."""
    number = next(each["id"] for each in faults(database) if each["not_in_baseline"])

    def triage(verb: str, *options: object) -> subprocess.CompletedProcess[str]:
        words = (BIN / "triage", verb, number, "--db", database, *options)
        return subprocess.run(list(map(str, words)), capture_output=True, text=True)

    planted, real = (json.loads(triage("repro", "--json", *more).stdout)["verdict"] for more in ((), ("--llvm", 22)))
    builds = json.loads(triage("bisect", "--json", "--llvm", 22, "--llvm", database.parent / "llvm").stdout)["builds"]
    triage("export", "--out", database.parent / "export").check_returncode()
    script = next(database.parent.glob("export/**/repro.sh"))
    statuses = [
        subprocess.run(["sh", script], capture_output=True, env=os.environ | more).returncode
        for more in ({}, {"LLVM_BIN": str(Path(toolchain("22").llc).parent)})
    ]
    return [f"{planted}, {real}", f"{builds[1]['outcome']}, {builds[0]['outcome']}", f"{statuses[0]}, {statuses[1]}"]


def row(seed: int, target: str) -> list[object]:
    more: list[str] = []
    # Otherwise the finding would move to a plainer target of the same architecture.
    marker = BACK_ENDS[target].flag_marker if BACK_ENDS[target].fallback else ""
    script = f'if [[ "$*" == *{marker}* ]]; then {FAULTS[target].command()}; else $real "$@" <$ir; fi'
    seconds = seconds_to_find(target, script, seed, CPU_LIMIT, lambda at: more.extend(follow_up(at)))
    return [target, FAULTS[target], seconds, *more]


if __name__ == "__main__":
    headings = ("target", "fault", "CPU seconds", "repro", "bisect", "repro.sh")
    print_table(headings, (row(seed, target) for seed, target in enumerate(sys.argv[1:] or FAULTS, 1)))
