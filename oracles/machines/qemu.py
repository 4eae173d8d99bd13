"""Run a Linux program under qemu-user, from PATH or else from conda-forge."""

import re
import shutil
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from oracles.errors import ToolError
from oracles.llvm import process
from oracles.llvm.fetch import fetch
from oracles.machines.base import Job, Machine, Runner, Steps, steps_at
from oracles.machines.linux import run_process

# Older releases lack some of the CPUs and options that the targets ask for.
_OLDEST = (7, 2)
_FETCHED_RELEASE = 10
# qemu 8.1 gave the first setting the second name.
_LOGGING_EACH_INSTRUCTION = {"QEMU_SINGLESTEP": "1", "QEMU_ONE_INSN_PER_TB": "1", "QEMU_LOG": "exec,nochain"}
_LOGGED = re.compile(rb"^Trace [^[]*\[\w+/(\w+)/", re.MULTILINE)


@dataclass(frozen=True)
class Qemu:
    """One of qemu-user's programs, such as `qemu-riscv64`, with the CPU that it is to emulate."""

    name: str
    cpu: str
    # The package of conda-forge that holds it, under the package's own name, if there is one.
    package: str = ""
    # The words between the CPU and the program.
    options: tuple[str, ...] = ()
    debian_package: str = "qemu-user"

    def obstacle(self, _major: int = 0, _flags: tuple[str, ...] = ()) -> str:
        found = _find(self.name, self.package, self.debian_package)
        return "" if isinstance(found, Path) else str(found)

    def command(self, program: Path) -> list[str]:
        found = _find(self.name, self.package, self.debian_package)
        if isinstance(found, ToolError):
            raise found
        return [str(found), "-cpu", self.cpu, *self.options, str(program)]

    def load(self, program: Path, _: bool) -> Runner:
        return partial(run_process, self.command(program))

    def follow(self, program: Path, job: Job, code: range) -> Steps | None:
        settings = _LOGGING_EACH_INSTRUCTION | {"QEMU_DFILTER": f"{code.start:#x}+{len(code):#x}"}
        # The log is too long for the limit on standard error, so it takes the place of the output.
        command = ["sh", "-c", 'exec "$@" 2>&1 >/dev/null', "sh", *self.command(program)]
        finished = process.run(command, job.framed(), job.seconds, settings)
        return steps_at([int(address, 16) for address in _LOGGED.findall(finished.output)] if finished.ok else [])

    def machine(self, *link_flags: str, linker_since: int = 0) -> Machine:
        return Machine(
            "ld.lld",
            ("-static", *link_flags),
            self.load,
            self.follow,
            process_command=self.command,
            shell_words=" ".join((self.name, "-cpu", self.cpu, *self.options)),
            linker_since=linker_since,
        )


@cache
def _find(name: str, package: str, debian_package: str) -> Path | ToolError:
    """A failure is given and not raised, so that it is cached too and a fetch is tried once."""
    for path in filter(None, map(shutil.which, (name, f"{name}-static"))):
        version = re.search(rb"version (\d+)\.(\d+)", process.run([path, "--version"]).output)
        if version and tuple(map(int, version.groups())) >= _OLDEST:
            return Path(path)
    remedy = f"Install {debian_package}, 7.2 or newer."
    if not package:
        return ToolError(f"{name} is missing or too old. {remedy}")
    try:
        return fetch(package, _FETCHED_RELEASE, remedy) / package
    except ToolError as error:
        return ToolError(f"{name} is missing or too old, and foldfuzz {error}")
