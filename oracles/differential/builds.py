"""Build units in one way and run them. One that does not compile or link costs only itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from oracles.cpu_time import Stage, stage
from oracles.differential.bench import RECORD, Bench, harness_of
from oracles.differential.guards import guarded
from oracles.differential.units import module_of, type_definitions
from oracles.harness.callers import pointer_to
from oracles.harness.program import OBJECT_FILE, CannotBuild, program_of
from oracles.llvm import process
from oracles.llvm.crash import crashing_function, read_crash
from oracles.machines.base import InvalidProgram, Trap
from oracles.setup import Setup
from oracles.targets.flags import Flags, caller_flags, flags_at_level

# A module may have hundreds of functions for a feature that the flags lack. After this many failures, the rest of it
# is given up. A guess.
_MOST_FAILURES = 24
# This is several times what a release build needs.
_SECONDS, _SECONDS_A_LINE = 3, 0.004


class Ran(NamedTuple):
    """What became of each group of a unit's records."""

    results: list[bytes | Trap]
    # The runtime library, if the program needed it.
    library: Path | None
    program: bytes


class _NotCompiled(CannotBuild):
    def __init__(self, message: str, function: str) -> None:
        super().__init__(message)
        self.prefix = function.partition(".")[0]


def at_level(machine: Setup, level: str) -> Setup:
    return replace(machine, flags=flags_at_level(machine.flags, level))


class Build(NamedTuple):
    """`machine` is the setup of `llc`, and `optimizer` that of an `opt` which runs before it."""

    machine: Setup
    optimizer: Setup | None = None
    is_guarded: bool = False

    def source(self, benches: Sequence[Bench]) -> str:
        """The module that `llc` gets. Raises `CannotBuild`."""
        units, toolchain = [bench.unit for bench in benches], self.machine.toolchain
        if not self.is_guarded:
            text = module_of(units, (each for bench in benches for each in bench.unit.definitions(bench.prefix)))
            return _output(self.optimizer.text_command, text).decode(errors="replace") if self.optimizer else text
        flushing = self.machine.back_end.flushes_subnormals
        text = module_of(units, (each for x in benches for each in guarded(x, toolchain.dialect, flushing=flushing)))
        text += f"{RECORD} = external global {pointer_to('i8', toolchain.dialect)}\n"
        if all(len(unit.routines) == 1 and not unit.loggers for unit in units):
            return text
        return _output((toolchain.opt, "-passes=always-inline", "-S"), text).decode(errors="replace")

    def harness(self, benches: Sequence[Bench]) -> str:
        return harness_of(list(benches), self.machine.toolchain.dialect, type_definitions(benches[0].unit))

    @property
    def harness_flags(self) -> Flags:
        return caller_flags(self.machine.flags)

    def listing(self, bench: Bench) -> str:
        """The assembly of the unit, and of its harness if that has loggers."""
        machine = self.machine
        text = _output((*machine.command, "-o", "-"), self.source([bench]))
        if bench.unit.loggers and not self.is_guarded:
            text += _output((machine.toolchain.llc, *self.harness_flags, "-o", "-"), self.harness([bench]))
        return text.decode(errors="replace")

    def run(self, groups: Mapping[Bench, list[list[bytes]]]) -> dict[Bench, Ran | str]:
        """For each bench its results, or why there are none."""
        found: dict[Bench, Ran | str] = {}
        waiting, failures = [list(groups)], 0
        while waiting:
            benches = waiting.pop()
            try:
                found.update(self._run_together(benches, groups) if benches else {})
            except (CannotBuild, InvalidProgram) as error:
                failures += 1
                blamed = [x for x in benches if isinstance(error, _NotCompiled) and x.prefix == error.prefix]
                if len(benches) == 1 or failures > _MOST_FAILURES:
                    found.update(dict.fromkeys(benches, str(error) if len(benches) == 1 else "too many others fail"))
                elif blamed:
                    found[blamed[0]] = str(error)
                    waiting.append([each for each in benches if each not in blamed])
                else:
                    waiting += [benches[: len(benches) // 2], benches[len(benches) // 2 :]]
        return found

    def _run_together(self, benches: Sequence[Bench], groups: Mapping[Bench, list[list[bytes]]]) -> dict[Bench, Ran]:
        machine = self.machine
        code = _output((*machine.command, *OBJECT_FILE), self.source(benches))
        harness = _output((machine.toolchain.llc, *self.harness_flags, *OBJECT_FILE), self.harness(benches))
        found = {}
        with program_of(machine, [code, harness]) as program:
            linked = program.path.read_bytes()
            for vscale in {bench.vscale for bench in benches}:
                due = [(case, bench) for case, bench in enumerate(benches) if bench.vscale == vscale]
                results = program.runner(vscale)(
                    [bench.job(case, each) for case, bench in due for each in groups[bench]]
                )
                for _, bench in due:
                    found[bench] = Ran([next(results) for _ in groups[bench]], program.library, linked)
        return found


@lru_cache(maxsize=8)
def _output(command: tuple[str, ...], text: str) -> bytes:
    """The builds of a unit share their harness, and a difference is built again to confirm it."""
    with stage(Stage.LLC):
        finished = process.run(command, text.encode(), _SECONDS + _SECONDS_A_LINE * text.count("\n"))
    if not finished.ok:
        crash = read_crash(command[0].rpartition("/")[2], finished, command)
        raise _NotCompiled(f"it does not compile: {crash.detail}", crashing_function(finished.log))
    return finished.output
