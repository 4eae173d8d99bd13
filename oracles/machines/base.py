"""What a machine is to the execution oracle."""

import struct
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

# A machine with pages has this many for blocks of memory, each followed by an unmapped one. None has larger pages.
GUARDED_PAGES, PAGE_BYTES = 8, 65536
SECONDS_TO_RUN = 3.0


class Job(NamedTuple):
    """Records to run through one entry of the table of cases."""

    case: int
    stride: int
    records: bytes
    big_endian: bool = False
    # A machine that cannot count steps waits this long.
    seconds: float = SECONDS_TO_RUN

    def framed(self) -> bytes:
        """The job as a process reads it from standard input."""
        header = ">3I" if self.big_endian else "<3I"
        return struct.pack(header, self.case, self.stride, len(self.records)) + self.records

    @property
    def step_limit(self) -> int:
        """How many instructions may run. A loop that divides 16 lanes of i128 takes some millions for one input."""
        return 30_000_000 + 300_000 * (len(self.records) // self.stride)


class InvalidProgram(Exception):
    """The machine refuses to load what LLVM made."""


class UnknownInstruction(InvalidProgram):
    """It does so since it cannot decode an instruction, which may well be valid."""


class Trap(NamedTuple):
    """The way in which compiled code failed to return, such as `SIGSEGV`."""

    name: str


TIMEOUT, ILLEGAL_INSTRUCTION = Trap("no return"), Trap("SIGILL")
# A runner gives, for each job, its records as the code left them, or a trap.
Runner = Callable[[Sequence[Job]], Iterator[bytes | Trap]]

# Following more instructions than this, one at a time, would take seconds.
MOST_STEPS = 400_000


class Steps(NamedTuple):
    """The instructions that one job ran. Only a machine whose code has addresses gives those."""

    count: int  # type: ignore[assignment]
    addresses: Sequence[int] = ()


# It takes a linked program, a job that is known to end, and the addresses of the function that the job calls. It gives
# nothing if it cannot follow the code.
Follower = Callable[[Path, Job, range], Steps | None]


def steps_at(addresses: Sequence[int]) -> Steps | None:
    return Steps(len(addresses), addresses) if 0 < len(addresses) <= MOST_STEPS else None


def _nothing_miscomputed(_program: bytes) -> list[str]:
    return []


class Machine(NamedTuple):
    linker: str
    link_flags: tuple[str, ...]
    # It takes a linked program, and whether to run it in a second, independent way if the machine has one.
    load: Callable[[Path, bool], Runner]
    follow: Follower
    # Further link flags for an emulator that calls `run` itself. An exported program is a process, and omits them.
    entry_flags: tuple[str, ...] = ()
    # The command that runs a program, for a machine that runs it as a Linux process.
    process_command: Callable[[Path], list[str]] | None = None
    # The words that an exported script puts before a Linux program in order to run it.
    shell_words: str = ""
    # The address of the guarded pages, for an emulator that maps them itself. A process makes its own.
    pages_address: int = 0
    # The first lld that can link for it.
    linker_since: int = 0
    # A real CPU needs no check before LLVM is blamed, and nor does a machine whose second way has agreed.
    trusted: bool = False
    # It refuses a program in which a function has more parameters, though the program is valid. 0 is no limit.
    most_parameters: int = 0
    # The instructions of a linked program that the machine's emulator is known to get wrong.
    miscomputed_in: Callable[[bytes], list[str]] = _nothing_miscomputed


def _load_nothing(_program: Path, _second_opinion: bool) -> Runner:
    raise UnknownInstruction("there is no machine")


def _follow_nothing(_program: Path, _job: Job, _code: range) -> None:
    return None


NO_MACHINE = Machine("", (), _load_nothing, _follow_nothing)
