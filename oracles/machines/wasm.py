"""Run wasm32 in wasmtime."""

import atexit
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from oracles.machines.base import TIMEOUT, InvalidProgram, Job, Machine, Runner, Steps, Trap, UnknownInstruction

_PAGE = 65536
# wasmtime has one class of error, so only its words tell these from a module that does not validate.
_UNKNOWN_INSTRUCTION = re.compile(r"(unknown|illegal) .*opcode|is not enabled")


@cache
def _engine(interpret: bool) -> Any:
    # Loading gmpy2 replaces the handler of SIGFPE, by which wasmtime sees a division trap, so it must come first.
    import gmpy2  # noqa: F401
    import wasmtime

    config = wasmtime.Config()
    config.cranelift_opt_level = "none"
    config.parallel_compilation = False
    config.consume_fuel = True
    config.wasm_wide_arithmetic = True
    # Of the results that relaxed SIMD permits, this takes the same one on every host.
    config.wasm_relaxed_simd = config.wasm_relaxed_simd_deterministic = True
    if interpret:  # This second opinion keeps a bug in wasmtime's compiler from being reported as LLVM's.
        config.target = "pulley64"
    return wasmtime.Engine(config)


# An engine that outlives the wasmtime module cannot be freed, and says so on exit.
atexit.register(_engine.cache_clear)


@lru_cache(maxsize=2)
def _compiled(program: bytes, interpret: bool) -> Any:
    import wasmtime

    try:
        return wasmtime.Module(_engine(interpret), program)
    except wasmtime.WasmtimeError as error:
        message = str(error).strip().splitlines()[-1].strip()
        raise (UnknownInstruction if _UNKNOWN_INSTRUCTION.search(message) else InvalidProgram)(message) from None


atexit.register(_compiled.cache_clear)


def _follow(program: Path, job: Job, _: range) -> Steps | None:
    """The count is wasmtime's fuel. That takes in the caller, and each read and write of a local."""
    fuel: list[int] = []
    list(_load(program, False, fuel.append)([job]))
    return Steps(fuel[0]) if fuel else None


def _load(program: Path, second_opinion: bool, on_fuel: Callable[[int], None] | None = None) -> Runner:
    import wasmtime

    engine, module = _engine(second_opinion), _compiled(program.read_bytes(), second_opinion)

    def start(size: int) -> tuple[Any, Any, Any, int]:
        store = wasmtime.Store(engine)
        store.set_fuel(1 << 20)
        exports: Any = wasmtime.Instance(store, module, []).exports(store)
        memory = exports["memory"]
        begin = memory.grow(store, size // _PAGE + 1) * _PAGE
        return store, exports["run"], memory, begin

    def run(jobs: Sequence[Job]) -> Iterator[bytes | Trap]:
        size = max(len(job.records) for job in jobs)
        store, entry, memory, begin = start(size)
        for job in jobs:
            end = begin + len(job.records)
            memory.write(store, job.records, begin)
            store.set_fuel(job.step_limit * 4)
            try:
                entry(store, job.case, begin, end, job.stride)
            except wasmtime.Trap as trap:
                code = trap.trap_code
                yield TIMEOUT if code is None or "FUEL" in code.name else Trap(f"trap ({code.name.lower()})")
                store, entry, memory, begin = start(size)  # A trap does not restore the stack pointer.
            else:
                if on_fuel:
                    on_fuel(job.step_limit * 4 - store.get_fuel())
                yield bytes(memory.read(store, begin, end))

    return run


MACHINE = Machine(
    "wasm-ld",
    ("--no-entry", "--export=run", "--fatal-warnings", "-z", "stack-size=1048576"),
    _load,
    _follow,
    trusted=True,
    most_parameters=1000,
)
