"""Run a program as a Linux process, either natively or under qemu-user. Bochs takes what the host cannot decode."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from oracles.llvm import process
from oracles.machines import bochs, bochs_audit
from oracles.machines.base import ILLEGAL_INSTRUCTION, TIMEOUT, Job, Machine, Runner, Trap
from oracles.machines.x86_steps import follow

# This many jobs in one process double the time that it gets.
_JOBS_THAT_DOUBLE = 150


def run_process(command: Sequence[str], jobs: Sequence[Job]) -> Iterator[bytes | Trap]:
    """After a trap, a new process takes the jobs that are left."""
    while jobs:
        framed = b"".join(job.framed() for job in jobs)
        finished = process.run(command, framed, jobs[0].seconds * (1 + len(jobs) / _JOBS_THAT_DOUBLE))
        start = answered = 0
        for job in jobs:
            answered += 1
            end = start + len(job.records)
            if end > len(finished.output):
                yield TIMEOUT if finished.exceeded else Trap(finished.ending)
                break
            yield finished.output[start:end]
            start = end
        jobs = jobs[answered:]


def _native_command(program: Path) -> list[str]:
    return [str(program)]


class _NativeRunner:
    """Runs jobs on the host until one has an instruction that the host lacks, and from then on in Bochs."""

    def __init__(self, program: Path) -> None:
        self._program = program
        self._emulator: Runner | None = None

    def __call__(self, jobs: Sequence[Job]) -> Iterator[bytes | Trap]:
        answered = 0
        if not self._emulator:
            for after in run_process(_native_command(self._program), jobs):
                if after == ILLEGAL_INSTRUCTION and self._can_be_emulated:
                    self._emulator = bochs.load(self._program)
                    break
                answered += 1
                yield after
        if self._emulator:
            yield from self._emulator(jobs[answered:])

    @cached_property
    def _can_be_emulated(self) -> bool:
        """Code that only traps on purpose stays on the host."""
        return bochs.needs_emulator(self._program.read_bytes()) and bochs.is_usable()


def _load_native(program: Path, _: bool) -> Runner:
    return _NativeRunner(program)


NATIVE = Machine(
    "ld.lld",
    ("-static",),
    _load_native,
    follow,
    process_command=_native_command,
    trusted=True,
    miscomputed_in=bochs_audit.miscomputed_in,
)
