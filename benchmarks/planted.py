"""Toolchains that each have one planted fault. How much CPU does a campaign need until it has stored that fault?"""

import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from benchmarks.common import BIN, FIRST_RELEASE, cpu_of_tree, first_release_in, print_table
from tests.support import spoiling_input, spoiling_output, wrapper

CPU_LIMIT = 40
FLAGS = "( nuw| nsw| exact| disjoint)*"
TARGETS = {"opt": "opt", "llc": "aarch64"}


class OneOpcode(NamedTuple):
    """An opcode at one type turns into another, in `opt`'s output or in `llc`'s input."""

    tool: str
    op: str
    wrong: str
    type: str

    def command(self) -> str:
        op, wrong, type_ = self.op, self.wrong, self.type
        rules = (f"s/= {op}{FLAGS} {type_} /= {wrong} {type_} /", rf"s/(call .*{type_} @llvm\.){op}\./\1{wrong}./")
        return spoiling_output(*rules) if self.tool == "opt" else spoiling_input(*rules)

    def __str__(self) -> str:
        return f"`{self.op} {self.type}` to `{self.wrong}`"


class TwoInstructions(NamedTuple):
    """In the tool's input, `outer` turns into `wrong` where an operand comes from `inner` with the flag."""

    tool: str
    inner: str
    flag: str
    outer: str
    wrong: str

    def command(self) -> str:
        program = (
            '/^define/ { split("", marked) } '
            f'$3 == "{self.outer}" {{ for (i = 4; i <= NF; i++) {{ name = $i; sub(",", "", name); '
            f'if (name in marked) sub(/= {self.outer}{FLAGS} /, "= {self.wrong} ") }} }} '
            f'$3 == "{self.inner}" && / {self.flag} / {{ marked[$1] }} '
            "{ print }"
        )
        return f"awk '{program}' $ir | $real \"$@\""

    def __str__(self) -> str:
        return f"`{self.outer}` of `{self.inner} {self.flag}` to `{self.wrong}`"


ONE_OPCODE = (
    OneOpcode("opt", "ashr", "lshr", "<8 x i16>"),
    OneOpcode("opt", "sub", "add", "<2 x i64>"),
    OneOpcode("opt", "xor", "or", "i16"),
    OneOpcode("opt", "sext", "zext", "<4 x i8>"),
    OneOpcode("opt", "umin", "smin", "<16 x i8>"),
    OneOpcode("llc", "lshr", "ashr", "<4 x i32>"),
    OneOpcode("llc", "mul", "add", "<8 x i8>"),
    OneOpcode("llc", "srem", "urem", "i64"),
    OneOpcode("llc", "fshl", "fshr", "<8 x i16>"),
    OneOpcode("llc", "ctlz", "cttz", "<4 x i32>"),
)
TWO_INSTRUCTIONS = (
    TwoInstructions("opt", "add", "nsw", "ashr", "lshr"),
    TwoInstructions("opt", "shl", "nuw", "sub", "add"),
    TwoInstructions("opt", "lshr", "exact", "mul", "add"),
    TwoInstructions("opt", "or", "disjoint", "sdiv", "udiv"),
    TwoInstructions("llc", "sub", "nuw", "xor", "or"),
    TwoInstructions("llc", "mul", "nsw", "ashr", "lshr"),
)


def has_the_fault(path: Path) -> bool:
    """The baseline is the same LLVM without the wrapper, so only the planted fault is new.

    Plain SQL reads it, since foldfuzz would migrate the first release's database while that runs.
    """
    with suppress(sqlite3.OperationalError), closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        return any(database.execute("SELECT id FROM findings WHERE kind = 'miscompile' AND not_in_baseline != ''"))
    return False


def seconds_to_find(
    fault: OneOpcode | TwoInstructions, seed: int, *options: str, fuzz: Sequence[object] = (BIN / "fuzz",)
) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        llvm, database = wrapper(folder / "llvm", **{fault.tool: fault.command()}), folder / "findings.db"
        (folder / "empty").mkdir()
        words = [*fuzz, "run", "--llvm", llvm, "--baseline", 22, "--target", TARGETS[fault.tool], *options]
        words += ["--hours", 1, "--jobs", 1, "--seed", seed, "--corpus", folder / "empty", "--db", database]
        log = folder / "log"
        with (
            log.open("w") as output,
            psutil.Popen(list(map(str, words)), stdout=output, stderr=subprocess.STDOUT) as run,
        ):
            try:
                while run.poll() is None:
                    if (seconds := cpu_of_tree(run)) > CPU_LIMIT:
                        return f"over {CPU_LIMIT}"
                    if has_the_fault(database):
                        return f"{seconds:.0f}"
                    time.sleep(0.5)
            finally:
                with suppress(psutil.Error):
                    run.send_signal(signal.SIGINT)
        raise SystemExit(f"the campaign for {fault} ended by itself:\n{log.read_text()}")


def against_the_first_release() -> Iterator[tuple[object, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        commands = ([BIN / "fuzz"], first_release_in(Path(folder)))
        for fault in (each for each in ONE_OPCODE if each.tool == "opt"):
            yield (
                fault,
                *(", ".join(seconds_to_find(fault, seed, fuzz=each) for seed in (1, 2, 3)) for each in commands),
            )


def of_every_kind() -> None:
    print_table(
        ("tool", "fault", "CPU seconds", "without the sweep"),
        (
            (f"`{fault.tool}`", fault, seconds_to_find(fault, seed), seconds_to_find(fault, seed, "--no-sweep"))
            for seed, fault in enumerate(ONE_OPCODE, 1)
        ),
    )
    print()
    print_table(
        ("tool", "fault", "CPU seconds"),
        ((f"`{fault.tool}`", fault, seconds_to_find(fault, seed)) for seed, fault in enumerate(TWO_INSTRUCTIONS, 1)),
    )


if __name__ == "__main__":
    if sys.argv[1:] == [FIRST_RELEASE]:
        print_table(("fault", "today's", FIRST_RELEASE), against_the_first_release())
    else:
        of_every_kind()
