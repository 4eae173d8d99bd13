"""Time both forms of each missed fold in a database, on this host and in wasmtime with its optimizer on."""

import argparse
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import wasmtime

from benchmarks.common import print_table, with_cpu
from oracles.harness.callers import callers_module
from oracles.harness.program import compiled, program_of
from oracles.harness.workload import workload_for
from oracles.llvm import releases
from oracles.machines.base import PAGE_BYTES, Job
from oracles.missed.code import Code, codes_of
from oracles.missed.measures import object_of
from oracles.missed.regression import older_setup
from oracles.missed.search import with_a_use
from oracles.oracle import Oracle
from oracles.setup import THOROUGH
from oracles.targets.flags import caller_flags
from oracles.targets.wasm32 import WASM32
from oracles.targets.x86_64 import X86_64
from reference.ir.edit import substitute
from reference.ir.function import Block, Function
from reference.ir.types import format_type
from reference.ir.values import Ref
from reference.refinement.judgement import Kind
from reference.syntax.parser import parse_module
from triage.case import function_of
from triage.finding import Finding
from triage.reproduce import setup_of
from triage.store import listing
from triage.store.database import opened

CALLS, ROUNDS = 40_000, 15
REPEAT = f"""
define void @repeat(ptr %function, ptr %record) {{
entry:
  br label %loop
loop:
  %done = phi i32 [ 0, %entry ], [ %next, %loop ]
  call void @caller0(ptr %function, ptr %record)
  %next = add i32 %done, 1
  %all = icmp eq i32 %next, {CALLS}
  br i1 %all, label %exit, label %loop
exit:
  ret void
}}
"""


def in_a_loop(expression: Function) -> Function:
    """A call would drown a few instructions, so they go into a loop over arrays."""
    types = [format_type(each.type) for each in expression.params] + [format_type(expression.result)]
    pointers = "".join(f", ptr noalias %p{place}" for place in range(len(types)))
    lines = [f"%at{place} = getelementptr {type_}, ptr %p{place}, i32 %i" for place, type_ in enumerate(types)]
    lines += [f"%in{place} = load {type_}, ptr %at{place}, align 1" for place, type_ in enumerate(types[:-1])]
    lines += [f"store {types[-1]} zeroinitializer, ptr %at{len(types) - 1}, align 1", "%j = add nuw i32 %i, 1"]
    lines += ["%all = icmp eq i32 %j, %n", "br i1 %all, label %exit, label %loop", "exit:", "ret void", "}"]
    head = f"define void @f(i32 %n{pointers}) {{\nentry:\nbr label %loop\nloop:\n%i = phi i32 [0, %entry], [%j, %loop]"
    loop = parse_module("\n".join((head, *lines))).functions["f"]
    loaded = {each.name: Ref(each.type, f"in{place}") for place, each in enumerate(expression.params)}
    *steps, end = substitute(expression, loaded).instructions()
    *before, store, step, test, branch = loop.blocks[1].instructions
    body = (*before, *steps, store._replace(operands=(end.operands[0], store.operands[1])), step, test, branch)
    return loop._replace(blocks=(loop.blocks[0], Block("loop", body), loop.blocks[2]))


def both_forms(finding: Finding) -> Iterator[list[Code]]:
    """On each machine that can be timed: the code that LLVM gives, and the better one."""
    setup, source = setup_of(finding, releases.toolchain(finding.toolchain)), function_of(finding)
    forms = [source, parse_module(finding.witness).functions["f"]]
    for machine in (WASM32, X86_64):
        own = setup if machine.name == finding.target else replace(setup, target=machine, flags=machine.flags)
        if finding.oracle is Oracle.SEARCH:
            codes = [codes_of(own, [in_a_loop(with_a_use(form))], THOROUGH)[0] for form in forms]
        elif machine.name not in finding.targets:
            continue
        elif finding.oracle is Oracle.REGRESSION:
            codes = [codes_of(each, [source], THOROUGH, optimizing=True)[0] for each in (own, older_setup(own))]
        else:
            codes = [codes_of(own, [form], THOROUGH)[0] for form in forms]
        if all(isinstance(code, Code) and not code.listing.calls_helpers for code in codes):
            yield [code for code in codes if isinstance(code, Code)]


def in_wasmtime(path: Path, job: Job) -> Callable[[], float]:
    config = wasmtime.Config()
    config.wasm_relaxed_simd = True
    store = wasmtime.Store(wasmtime.Engine(config))
    exports = wasmtime.Instance(store, wasmtime.Module(store.engine, path.read_bytes()), []).exports(store)
    begin = exports["memory"].grow(store, job.stride // PAGE_BYTES + 1) * PAGE_BYTES
    exports["memory"].write(store, job.records, begin)

    def timed() -> float:
        start = time.thread_time()
        exports["run"](store, 0, begin, begin + job.stride, job.stride)
        return time.thread_time() - start

    return timed


@contextmanager
def timer_for(code: Code) -> Iterator[Callable[[], float]]:
    """It gives the CPU time of one round of calls on the workload."""
    setup, workload = code.setup, workload_for(code.source)
    callers = callers_module([(code.source, workload.signature)], setup.toolchain.dialect, by_lane=False)
    text = callers.replace("(ptr @caller0 to", "(ptr @repeat to") + REPEAT
    objects = [object_of(setup, code.module), compiled(setup.toolchain, caller_flags(setup.flags), text, 10)]
    job = workload.job(0)._replace(seconds=60)
    with program_of(setup, objects) as linked:
        if setup.target.name == WASM32.name:
            yield in_wasmtime(linked.path, job)
        else:
            yield lambda: with_cpu(lambda: list(linked.runner()([job])))[1]


def times_as_long(got: Code, other: Code) -> float:
    """The two take turns, since the machine's speed drifts."""
    with timer_for(got) as first, timer_for(other) as second:
        return statistics.median(first() / second() for _ in range(ROUNDS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", type=Path)
    parser.add_argument("ids", type=int, nargs="*", help="only these findings")
    options = parser.parse_args()
    with opened(options.database) as database:
        found = listing.select(database, listing.Query((Kind.MISSED_FOLD,), everything=True, order="id"))

    def rows() -> Iterator[list[object]]:
        for finding in (each for each in found if each.id in options.ids or not options.ids):
            ratios = {got.setup.target.name: times_as_long(got, other) for got, other in both_forms(finding)}
            times = [f"{ratios[each.name]:.2f}" if each.name in ratios else "" for each in (WASM32, X86_64)]
            yield [finding.id, finding.title, len(finding.occurrences), *times]

    print_table(["id", "title", "programs", "times as long on wasm32", "on x86-64"], rows())


if __name__ == "__main__":
    main()
