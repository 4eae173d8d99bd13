"""Run a tool with breakpoints on chosen blocks, and learn which function of its input reached each."""

import os
import platform
import struct
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from oracles.errors import ToolError
from oracles.llvm import process, releases
from oracles.llvm.assembly import assemble_for_x86_64
from oracles.llvm.coverage.addresses import among, union
from oracles.llvm.coverage.image import NO_BLOCKS, Addresses, Image, NoCoverage, image_of
from oracles.llvm.toolchain import Toolchain

# tracer.s has the same layout.
_HEADER = struct.Struct("<7Q")
_BREAKPOINT = np.dtype([("address", "<u4"), ("hits_left", "<u2"), ("original", "u1"), ("role", "u1")])
_MARKER, _EDIT = 1, 2
_LOG_CAPACITY = 1 << 22
_EVERY_FUNCTION = 0xFFFF

# Each of these is entered once for each function of the input, before any fold or instruction selection.
# In some builds the pass manager is inlined into its virtual wrapper, so that only the wrapper is entered.
_FUNCTION_PASS_MANAGER = (
    "_ZN4llvm6detail9PassModelINS_8FunctionENS_11PassManagerIS2_NS_15AnalysisManagerIS2_JEEEJEEENS_17Preserved"
    "AnalysesES5_JEE3runE",
    "_ZN4llvm11PassManagerINS_8FunctionENS_15AnalysisManagerIS1_JEEEJEE3runE",
)
_MACHINE_FUNCTION = ("_ZN4llvm15MachineFunctionC2E",)

# It runs the tool with these further variables in its environment.
Run = Callable[[Mapping[str, str]], process.Finished]


class Trace(NamedTuple):
    finished: process.Finished
    # The watched blocks that ran, in order of address.
    reached: Addresses
    # The same for each function of the input. It is empty if the tool did not visit each function exactly once.
    by_function: list[Addresses]


def trace(
    toolchain: Toolchain,
    command: Sequence[str],
    module: bytes,
    functions: int,
    blocks: Addresses,
    *,
    every_function: bool = False,
    seconds: float = 60,
) -> Trace:
    """Run `opt` or `llc` on a module that defines this many functions, and watch the sorted `blocks`.

    A block is credited to the first function that reaches it, and then costs nothing more. With `every_function`
    it is credited to each one, at some microseconds a time. Raises `NoCoverage`.
    """

    def run(environment: Mapping[str, str]) -> process.Finished:
        return process.run(command, module, seconds, environment)

    return trace_run(toolchain, command[0], run, functions, blocks, blocks if every_function else NO_BLOCKS)


def trace_run(
    toolchain: Toolchain, tool: str, run: Run, functions: int, blocks: Addresses, for_every_function: Addresses
) -> Trace:
    """The same for a caller that starts the tool itself, and that wants only some blocks for every function."""
    return _traced(toolchain, image_of(tool), _marker(toolchain, tool), run, functions, blocks, for_every_function)


def _traced(
    toolchain: Toolchain,
    image: Image,
    marker: int,
    run: Run,
    functions: int,
    blocks: Addresses,
    for_every_function: Addresses,
) -> Trace:
    finished, log = _run_with(toolchain, image, run, _breakpoints(blocks, marker, for_every_function))
    marks = np.flatnonzero(log == marker)
    by_function = []
    if finished.ok and functions and len(marks) == functions:
        # What ran while the tool started counts for the first function. Most others have only their marker.
        bounds = np.concatenate([[0], marks[1:], [len(log)]])
        by_function = [NO_BLOCKS] * functions
        for number in np.flatnonzero(np.diff(bounds) > 1).tolist():
            part = log[bounds[number] : bounds[number + 1]]
            by_function[number] = np.sort(part[part != marker])
    return Trace(finished, union([log[log != marker]]), by_function)


def run_edited(toolchain: Toolchain, tool: str, run: Run, edits: Mapping[int, bytes]) -> process.Finished:
    """Run the tool with this machine code at these addresses. Only the process's own copy of the code changes."""
    written = [(start + at, 0, byte, _EDIT) for start, code in edits.items() for at, byte in enumerate(code)]
    return _run_with(toolchain, image_of(tool), run, np.array(written, _BREAKPOINT))[0]


def _run_with(
    toolchain: Toolchain, image: Image, run: Run, breakpoints: NDArray[Any]
) -> tuple[process.Finished, Addresses]:
    identity = (image.status.st_dev, image.status.st_ino)
    header = _HEADER.pack(*identity, image.code_start, image.code_size, len(breakpoints), _LOG_CAPACITY, 0)
    request = header + breakpoints.tobytes()
    with _in_memory(_library(toolchain)) as library, _in_memory(request) as shared:
        os.truncate(shared, len(request) + 4 * _LOG_CAPACITY)
        finished = run({"LD_PRELOAD": library, "FOLDFUZZ_TRACE": shared})
        with open(shared, "rb") as file:
            length = _HEADER.unpack(file.read(_HEADER.size))[-1]
            file.seek(len(request))
            return finished, breakpoints["address"][np.frombuffer(file.read(4 * length), np.uint32)]


def check_traceable(toolchain: Toolchain, tool: str) -> None:
    """Raises `NoCoverage`, with the reason, unless this tool of the toolchain can be traced here."""
    _marker(toolchain, tool)
    _library(toolchain)


def _breakpoints(blocks: Addresses, marker: int, for_every_function: Addresses) -> NDArray[Any]:
    addresses = np.concatenate([blocks[blocks < marker], np.array([marker], np.uint32), blocks[blocks > marker]])
    breakpoints = np.zeros(len(addresses), _BREAKPOINT)
    breakpoints["address"] = addresses
    breakpoints["hits_left"] = np.where(among(addresses, for_every_function), _EVERY_FUNCTION, 1)
    breakpoints["role"][addresses == marker] = _MARKER
    return breakpoints


@contextmanager
def _in_memory(data: bytes) -> Iterator[str]:
    """Gives a path with no space in it, which LD_PRELOAD needs and a temporary folder does not promise."""
    with open(os.memfd_create("foldfuzz"), "wb") as file:
        file.write(data)
        file.flush()
        yield f"/proc/{os.getpid()}/fd/{file.fileno()}"


@cache
def _marker(toolchain: Toolchain, tool: str) -> int:
    image = image_of(tool)
    prefixes = _FUNCTION_PASS_MANAGER if tool == toolchain.opt else _MACHINE_FUNCTION
    candidates = [address for prefix in prefixes for address in islice(image.addresses_of(prefix), 1)]
    if not candidates:
        raise NoCoverage(f"{image.path} has no symbol by which to tell one function's run from the next")
    probe = partial(process.run, [tool, "-passes=instsimplify", "-S"], b"define void @f() { ret void }", 10)
    for marker in candidates[:-1]:
        if _traced(toolchain, image, marker, probe, 1, NO_BLOCKS, NO_BLOCKS).by_function:
            return marker
    return candidates[-1]


@cache
def _library(toolchain: Toolchain) -> bytes:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise NoCoverage("it needs an x86-64 Linux host")
    try:
        return _linked(_assembled(toolchain) or _assembled(releases.toolchain("latest")), toolchain.major)
    except ToolError as error:
        raise NoCoverage(f"the tracer cannot be built: {error}") from error


def _assembled(toolchain: Toolchain) -> bytes:
    """Empty for a build without the X86 back end."""
    text = files(__package__).joinpath("tracer.s").read_text(encoding="utf-8")
    finished = assemble_for_x86_64(toolchain.llc, text)
    return finished.output if finished.ok else b""


def _linked(code: bytes, major: int) -> bytes:
    with tempfile.NamedTemporaryFile(suffix=".o") as file:
        Path(file.name).write_bytes(code)
        finished = process.run([releases.linker("ld.lld", major), "-shared", file.name, "-o", "-"])
    if not finished.ok:
        raise ToolError(finished.log.strip())
    return finished.output
