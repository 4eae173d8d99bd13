"""Build a program from compiled functions, their callers and the runtime."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from oracles.cpu_time import stage
from oracles.harness.callers import callers_module
from oracles.harness.record import Signature
from oracles.harness.runtime import runtime_module
from oracles.llvm import process
from oracles.llvm.crash import read_crash
from oracles.llvm.releases import linker
from oracles.llvm.setup import Setup
from oracles.llvm.toolchain import Toolchain
from oracles.machines import linux, unicorn_aarch64, wasm
from oracles.machines.base import Machine, Runner
from oracles.targets.table import TARGETS, Flags, abi_flags
from reference.ir.function import Function

MACHINES = {
    "wasm32": wasm.MACHINE,
    "aarch64": unicorn_aarch64.MACHINE,
    "x86-64": linux.X86_64,
    "riscv64": linux.RISCV64,
}
OBJECT_FILE = ("-filetype=obj", "-o", "-")
_SECONDS, _SECONDS_A_CASE = 2, 0.01


class CannotBuild(Exception):
    """The callers did not compile, or the program did not link. Neither is the function's fault."""


def machine_of(setup: Setup) -> Machine:
    return MACHINES[TARGETS[setup.target].machine]


def obstacle(setup: Setup) -> str:
    """Why this host cannot run what the setup compiles, if it cannot."""
    machine = TARGETS[setup.target].machine
    if machine == "x86-64":
        return linux.x86_obstacle(setup.flags)
    if machine == "riscv64":
        return linux.riscv_obstacle()
    if machine == "wasm32" and setup.toolchain.major <= 10:
        return "LLVM 10 emits a draft of wasm SIMD that no engine runs"
    if machine == "aarch64" and any(
        word in flag for flag in setup.flags for word in ("+sve", "+sme", "+cssc", "-mcpu")
    ):
        return "Unicorn runs NEON, but not SVE, SME, CSSC or all that -mcpu may enable"
    return ""


def plain_flags(flags: Flags) -> Flags:
    """The best-trodden way through `llc` that keeps the ABI."""
    return (*abi_flags(flags), "-O1")


def compiled(toolchain: Toolchain, flags: Flags, text: str, seconds: float) -> bytes:
    with stage("llc for callers"):
        finished = process.run([toolchain.llc, *flags, *OBJECT_FILE], text.encode(), seconds)
    if not finished.ok:
        raise CannotBuild(f"its caller does not compile: {read_crash('llc', finished, flags).detail}")
    return finished.output


@lru_cache(maxsize=256)
def _runtime(toolchain: Toolchain, machine: str, flags: Flags) -> bytes:
    text = runtime_module(machine, toolchain.dialect, as_process=MACHINES[machine].as_process)
    return compiled(toolchain, flags, text, 60)


@contextmanager
def program(
    setup: Setup,
    objects: Sequence[bytes],
    cases: Sequence[tuple[Function, Signature]],
    *,
    by_lane: bool = False,
    second_opinion: bool = False,
) -> Iterator[Runner]:
    """Callers that go `by_lane` are compiled just as the functions were, and others plainly."""
    toolchain, plain = setup.toolchain, plain_flags(setup.flags)
    with stage("print and parse"):
        callers = callers_module(cases, toolchain.dialect, by_lane=by_lane)
    flags = tuple(flag.replace("-abort=1", "-abort=0") for flag in setup.flags) if by_lane else plain
    parts = [
        *objects,
        compiled(toolchain, flags, callers, _SECONDS + _SECONDS_A_CASE * len(cases)),
        _runtime(toolchain, TARGETS[setup.target].machine, plain),
    ]
    with linked(setup, parts) as path, stage("emulation"):
        yield machine_of(setup).load(path, second_opinion)


@contextmanager
def linked(setup: Setup, parts: Sequence[bytes]) -> Iterator[Path]:
    machine = machine_of(setup)
    with tempfile.TemporaryDirectory(prefix="link-") as folder:
        paths = [Path(folder, f"{index}.o") for index in range(len(parts))]
        for path, part in zip(paths, parts, strict=True):
            path.write_bytes(part)
        output = Path(folder, "program")
        with stage("link"):
            command = [linker(machine.linker, setup.toolchain.major), *machine.link_flags, "--threads=1"]
            finished = process.run([*command, *map(str, paths), "-o", str(output)], seconds=20)
        if not finished.ok:
            said = finished.log.replace(folder, "").strip().partition("\n")[0] or finished.ending
            raise CannotBuild(f"it does not link: {said}")
        yield output
