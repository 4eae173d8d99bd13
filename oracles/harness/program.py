"""Build a program from compiled functions, their callers and the runtime."""

import re
import tempfile
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from oracles.cpu_time import Stage, stage
from oracles.errors import ToolError
from oracles.harness.callers import CallerKind, callers_alone, callers_module
from oracles.harness.library import library_for
from oracles.harness.record import Signature
from oracles.harness.runtime import runtime_module
from oracles.llvm import process
from oracles.llvm.crash import read_crash
from oracles.llvm.releases import linker
from oracles.llvm.toolchain import Toolchain
from oracles.machines.base import Runner
from oracles.setup import Setup
from oracles.targets.flags import Flags, abi_flags, caller_flags, cpu_flags, overridden
from oracles.targets.target import BackEnd, LinuxStartUp
from reference.ir.function import Function
from reference.syntax.printer import print_module

OBJECT_FILE = ("-filetype=obj", "-o", "-")
_UNDEFINED_SYMBOL = re.compile(r"undefined symbol: (\S+)")
_SECONDS, _SECONDS_A_CASE = 2, 0.01
# Callers that are kept need a run of `llc` of their own, which costs as much as about this many callers.
_LEAST_TO_SHARE_CALLERS = 40
# This many callers take some 10 MB. Past it all are forgotten, since each link reads the files that it takes any from.
_MOST_CALLERS = 12_000


class CannotBuild(Exception):
    """The callers did not compile, or the program did not link. Neither is the function's fault."""


class MissingHelpers(CannotBuild):
    """The code calls functions that no runtime library at hand defines."""

    def __init__(self, names: frozenset[str], cause: str) -> None:
        super().__init__(f"it calls {', '.join(sorted(names))}: {cause}")
        self.names, self.cause = names, cause


def plain_flags(flags: Flags) -> Flags:
    """The flags for the best-tested path through `llc`, for code that never calls a function under test."""
    return (*abi_flags(flags), "-O1")


def compiled(toolchain: Toolchain, flags: Flags, text: str, seconds: float) -> bytes:
    with stage(Stage.LLC_FOR_CALLERS):
        finished = process.run([toolchain.llc, *flags, *OBJECT_FILE], text.encode(), seconds)
    if not finished.ok:
        raise CannotBuild(f"its caller does not compile: {read_crash('llc', finished, flags).detail}")
    return finished.output


# Triage runs one function again and again, with the same caller.
_compiled_once = lru_cache(maxsize=16)(compiled)


@lru_cache(maxsize=256)
def _runtime(toolchain: Toolchain, linux: LinuxStartUp | None, pages_address: int, flags: Flags) -> bytes:
    return compiled(toolchain, flags, runtime_module(toolchain.dialect, linux, pages_address), 60)


class _CompiledCallers:
    """The callers that one `llc` has compiled under one set of flags, each with its name and its object file."""

    def __init__(self, toolchain: Toolchain, flags: Flags) -> None:
        # A program keeps only the sections that it uses.
        self._toolchain, self._flags = toolchain, (*flags, "-function-sections")
        self._compiled: dict[CallerKind, tuple[str, bytes]] = {}

    def compile(self, kinds: Collection[CallerKind]) -> tuple[dict[CallerKind, str], list[bytes]]:
        """The name of each kind's caller, and the object files that hold them. Only new kinds are compiled."""
        known = self._compiled
        if len(known) > _MOST_CALLERS:
            known.clear()
        new = (kind for kind in kinds if kind not in known)
        if names := {kind: f"caller{number}" for number, kind in enumerate(new, len(known))}:
            text = callers_alone(names, self._toolchain.dialect)
            code = compiled(self._toolchain, self._flags, text, _SECONDS + _SECONDS_A_CASE * len(names))
            known.update((kind, (name, code)) for kind, name in names.items())
        return {kind: known[kind][0] for kind in kinds}, list(dict.fromkeys(known[kind][1] for kind in kinds))


_callers_for = lru_cache(maxsize=16)(_CompiledCallers)


@dataclass(frozen=True)
class Program:
    back_end: BackEnd
    path: Path
    # The runtime library that it was linked with, if it needed one.
    library: Path | None

    def runner(self, vscale: int = 0, *, second_opinion: bool = False) -> Runner:
        return self.back_end.machine_at(vscale).load(self.path, second_opinion)


def program(
    setup: Setup,
    objects: Sequence[bytes],
    cases: Sequence[tuple[Function, Signature]],
    *,
    by_lane: bool = False,
) -> AbstractContextManager[Program]:
    """Callers that go `by_lane` get the same flags as the functions, and other callers get `caller_flags`."""
    toolchain, flags = setup.toolchain, caller_flags(setup.flags)
    names, shared = None, list[bytes]()
    if len(cases) >= _LEAST_TO_SHARE_CALLERS and not by_lane:
        names, shared = _callers_for(toolchain, flags).compile({CallerKind.of(*case): None for case in cases})
    with stage(Stage.PRINT_AND_PARSE):
        callers = callers_module(cases, toolchain.dialect, by_lane=by_lane, elsewhere=names)
    if by_lane:  # GlobalISel must be free to fall back on a caller that it cannot handle.
        flags = tuple(flag.replace("-abort=1", "-abort=0") for flag in setup.flags)
    seconds = _SECONDS + _SECONDS_A_CASE * len(cases)
    compile_callers = _compiled_once if len(cases) == 1 else compiled
    return program_of(setup, [*objects, compile_callers(toolchain, flags, callers, seconds), *shared])


@contextmanager
def program_of(setup: Setup, objects: Sequence[bytes]) -> Iterator[Program]:
    """One of the objects must define the table `@cases`."""
    back_end = setup.back_end
    start_up = back_end.linux if back_end.machine.process_command else None
    runtime = _runtime(setup.toolchain, start_up, back_end.machine.pages_address, plain_flags(setup.flags))
    with _linked(setup, [*objects, runtime]) as made, stage(Stage.EMULATION):
        yield made


def library_needed(setup: Setup, function: Function, signature: Signature) -> Path | None:
    """The runtime library, if the function or its caller does not link without it."""
    text = print_module([function], setup.toolchain.dialect)
    try:
        with program(setup, [compiled(setup.toolchain, setup.flags, text, 10)], [(function, signature)]) as made:
            return made.library
    except CannotBuild:
        return None


def linker_for(setup: Setup) -> str:
    machine = setup.back_end.machine
    return linker(machine.linker, max(setup.toolchain.major, machine.linker_since))


@dataclass(frozen=True)
class ModuleRunner:
    """Builds a module that is a whole Linux program, runs it, and gives what it prints. Audits use it."""

    setup: Setup
    # Those of the functions whose instructions are audited, which may name further features.
    attributes: tuple[str, ...] = ()

    def __call__(self, text: str) -> bytes:
        setup = replace(self.setup, flags=overridden(self.setup.flags, cpu_flags(self.attributes)))
        command_for = setup.back_end.machine.process_command
        if command_for is None:
            raise TypeError(f"the machine of {setup.target.name} runs no process")
        with linked(setup, [compiled(setup.toolchain, plain_flags(setup.flags), text, 10)]) as path:
            return process.run(command_for(path)).output


@contextmanager
def linked(setup: Setup, parts: Sequence[bytes]) -> Iterator[Path]:
    with _linked(setup, parts) as made:
        yield made.path


@contextmanager
def _linked(setup: Setup, parts: Sequence[bytes]) -> Iterator[Program]:
    """The runtime library is a large download, so it is asked for only by code that does not link without it."""
    with tempfile.TemporaryDirectory(prefix="link-") as folder:
        paths = [Path(folder, f"{index}.o") for index in range(len(parts))]
        for path, part in zip(paths, parts, strict=True):
            path.write_bytes(part)
        library, finished = None, _link(setup, paths)
        if missing := frozenset(_UNDEFINED_SYMBOL.findall(finished.log)):
            try:
                library = library_for(setup.back_end)
            except ToolError as error:
                raise MissingHelpers(missing, str(error)) from None
            finished = _link(setup, [*paths, library])
        if missing := frozenset(_UNDEFINED_SYMBOL.findall(finished.log)):
            raise MissingHelpers(missing, "the runtime library has no such function")
        if not finished.ok:
            raise CannotBuild(f"it does not link: {finished.complaint.replace(folder, '')}")
        output = Path(folder, "program")
        output.write_bytes(finished.output)
        output.chmod(0o700)
        yield Program(setup.back_end, output, library)


def _link(setup: Setup, paths: Sequence[Path]) -> process.Finished:
    machine = setup.back_end.machine
    flags = (*machine.link_flags, *machine.entry_flags, "--gc-sections", "--threads=1", "--error-limit=0")
    with stage(Stage.LINK):
        # lld takes each % in the output's path for a random digit of its temporary file, so it is given no path.
        return process.run([linker_for(setup), *flags, *map(str, paths), "-o", "-"], seconds=20)
