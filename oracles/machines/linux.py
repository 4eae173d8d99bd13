"""Run a program as a child process: x86-64 natively, and RISC-V under qemu-user."""

import platform
import shutil
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path

from oracles.llvm import process
from oracles.machines.base import TIMEOUT, Job, Machine, Runner

# With vlen=128, vscale is 2.
RISCV_VSCALE = 2
RISCV_CPU = "rv64,v=true,vlen=128,vext_spec=v1.0"
_SECONDS, _SECONDS_A_JOB = 3, 0.02

# What the host must have, as /proc/cpuinfo names it, for each feature and CPU that may be asked for.
_HASWELL = {"avx2", "bmi1", "bmi2", "fma", "abm", "movbe", "popcnt"}
_SKYLAKE = _HASWELL | {"avx512f", "avx512vl", "avx512bw", "avx512dq", "avx512cd"}
_ICELAKE = _SKYLAKE | {
    "avx512vbmi",
    "avx512_vbmi2",
    "avx512_vnni",
    "avx512_bitalg",
    "avx512_vpopcntdq",
    "gfni",
    "avx512ifma",
}
_X86_CPUS = {
    **{name: set[str]() for name in ("x86-64", "generic", "native")},
    **dict.fromkeys(("x86-64-v2", "nehalem", "corei7"), frozenset({"sse4_2", "popcnt"})),
    **dict.fromkeys(("x86-64-v3", "haswell", "skylake", "znver2", "znver3"), _HASWELL),
    **dict.fromkeys(("x86-64-v4", "skylake-avx512"), _SKYLAKE),
    **dict.fromkeys(("icelake-server", "znver4"), _ICELAKE),
}
_X86_ALIASES = {"sse3": "pni", "lzcnt": "abm", "bmi": "bmi1", "pclmul": "pclmulqdq"}


@cache
def _host_features() -> set[str]:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    return {_squeezed(word) for line in lines if line.startswith("flags") for word in line.split()}


def _squeezed(feature: str) -> str:
    return _X86_ALIASES.get(feature, feature).replace("_", "").replace(".", "")


def x86_obstacle(flags: Sequence[str]) -> str:
    """Why code for these flags cannot run here. Emulators miscompute AVX, so none stands in."""
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return "x86-64 code runs only on an x86-64 Linux host"
    needed: set[str] = set()
    for option, _, value in (flag.lstrip("-").partition("=") for flag in flags):
        if option == "mcpu" and value not in _X86_CPUS:
            return f"it is not known whether this host can run code for -mcpu={value}"
        if option == "mcpu":
            needed.update(_X86_CPUS[value])
        elif option == "mattr":
            needed.update(feature.lstrip("+") for feature in value.split(",") if feature[:1] != "-")
    missing = sorted(feature for feature in needed if _squeezed(feature) not in _host_features())
    return f"this host's CPU lacks {', '.join(missing)}" if missing else ""


def _qemu() -> str | None:
    return shutil.which("qemu-riscv64") or shutil.which("qemu-riscv64-static")


def riscv_obstacle() -> str:
    return "" if _qemu() else "riscv64 code needs qemu-riscv64: install qemu-user, 7.2 or newer"


def _run(command: Sequence[str], jobs: Sequence[Job]) -> Iterator[bytes | str]:
    """After a trap, a new process takes the jobs that are left."""
    while jobs:
        finished = process.run(command, b"".join(job.framed() for job in jobs), _SECONDS + _SECONDS_A_JOB * len(jobs))
        start, left, jobs = 0, jobs, ()
        for done, job in enumerate(left, 1):
            end = start + len(job.records)
            if end > len(finished.output):
                yield TIMEOUT if finished.exceeded else finished.ending
                jobs = left[done:]
                break
            yield finished.output[start:end]
            start = end


def _load_native(program: Path, _: bool) -> Runner:
    return partial(_run, [str(program)])


def riscv_command(program: Path) -> list[str]:
    return [str(_qemu()), "-cpu", RISCV_CPU, str(program)]


def _load_riscv(program: Path, _: bool) -> Runner:
    return partial(_run, riscv_command(program))


X86_64 = Machine("ld.lld", ("-static",), _load_native, as_process=True)
RISCV64 = Machine("ld.lld", ("-static", "--no-relax"), _load_riscv, as_process=True)
