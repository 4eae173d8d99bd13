"""Run a program as a Linux process, either natively or under qemu-user."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from oracles.llvm import process
from oracles.machines.base import TIMEOUT, Job, Machine, Runner, Trap

_SECONDS, _SECONDS_A_JOB = 3, 0.02


def _run(command: Sequence[str], jobs: Sequence[Job]) -> Iterator[bytes | Trap]:
    """After a trap, a new process takes the jobs that are left."""
    while jobs:
        framed = b"".join(job.framed() for job in jobs)
        finished = process.run(command, framed, _SECONDS + _SECONDS_A_JOB * len(jobs))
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


def _load_native(program: Path, _: bool) -> Runner:
    return partial(_run, _native_command(program))


NATIVE = Machine("ld.lld", ("-static",), _load_native, process_command=_native_command)


@dataclass(frozen=True)
class Qemu:
    """One of qemu-user's programs, such as `qemu-riscv64`, with the CPU that it is to emulate."""

    name: str
    cpu: str

    def path(self) -> str | None:
        return shutil.which(self.name) or shutil.which(f"{self.name}-static")

    def command(self, program: Path) -> list[str]:
        return [str(self.path()), "-cpu", self.cpu, str(program)]

    def load(self, program: Path, _: bool) -> Runner:
        return partial(_run, self.command(program))

    def machine(self, *link_flags: str) -> Machine:
        return Machine("ld.lld", ("-static", *link_flags), self.load, process_command=self.command)

    @property
    def shell_words(self) -> str:
        """How an exported script starts it."""
        return f"{self.name} -cpu {self.cpu}"
