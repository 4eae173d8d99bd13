"""What a machine is to the execution oracle."""

import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple


class Job(NamedTuple):
    """Records to run through one entry of the table of cases."""

    case: int
    stride: int
    records: bytes

    def framed(self) -> bytes:
        """As a process reads it."""
        return struct.pack("<3I", self.case, self.stride, len(self.records)) + self.records

    @property
    def step_limit(self) -> int:
        """Instructions. A loop that divides 16 lanes of i128 takes some millions an input."""
        return 30_000_000 + 300_000 * (len(self.records) // self.stride)


class InvalidProgram(Exception):
    """The machine refuses to load what LLVM made."""


# For each job, the records after it or the name of a trap.
Runner = Callable[[Sequence[Job]], Iterator[bytes | str]]
TIMEOUT = "no return"


class Machine(NamedTuple):
    """`load` takes a linked program, and whether to take an independent way of running it."""

    linker: str
    link_flags: tuple[str, ...]
    load: Callable[[Path, bool], Runner]
    as_process: bool = False
