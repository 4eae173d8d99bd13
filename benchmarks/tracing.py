"""What block coverage costs, and whether `opt` and `llc` give the same bytes under it. The argument is the cases."""

import re
import sys

import numpy as np

from benchmarks.common import print_table
from fuzz.generate.cases import Recipe, generate
from oracles.cpu_time import cpu_seconds
from oracles.llvm import process
from oracles.llvm.coverage.blocks import blocks_in
from oracles.llvm.coverage.image import image_of
from oracles.llvm.coverage.tracer import trace
from oracles.llvm.fetch import fetch
from oracles.llvm.releases import toolchain
from oracles.llvm.toolchain import Toolchain
from reference.syntax.printer import print_module

BATCH = 200


def row(llvm: Toolchain, name: str, command: tuple[str, ...], sources: str, modules: list[bytes]) -> tuple[object, ...]:
    image = image_of(command[0])
    blocks = blocks_in(image, tuple(file for file in image.file_names if re.match(sources, file)))
    # The first call builds the tracer, which a process does only once.
    trace(llvm, command, b"", 0, blocks)
    unseen, plain_seconds, traced_seconds, same = blocks, 0.0, 0.0, 0
    for module in modules:
        start = cpu_seconds()
        plain = process.run(command, module)
        middle = cpu_seconds()
        traced = trace(llvm, command, module, BATCH, unseen)
        unseen = np.delete(unseen, np.searchsorted(unseen, traced.reached))
        plain_seconds += middle - start
        traced_seconds += cpu_seconds() - middle
        same += (plain.status, plain.output) == (traced.finished.status, traced.finished.output)
    reached = f"{len(blocks) - len(unseen):,} of {len(blocks):,}"
    return name, reached, f"{same} of {len(modules)}", f"{traced_seconds / plain_seconds:.2f}"


def module_at(llvm: Toolchain, first: int) -> bytes:
    cases = generate(Recipe(1, first, BATCH, llvm.dialect, ("random",)))
    return print_module([case.function.renamed(f"f{n}") for n, case in enumerate(cases)], llvm.dialect).encode()


if __name__ == "__main__":
    llvm = toolchain(str(fetch("llvm-tools", 22, "")))
    modules = [module_at(llvm, first) for first in range(0, int(sys.argv[1]), BATCH)]
    instcombine = "InstCombine|InstructionCombining|InstructionSimplify|ValueTracking"
    tools = (
        ("`opt`, InstCombine", llvm.opt_command(["-passes=instcombine", "-S"]), instcombine),
        ("`llc`, AArch64", llvm.llc_command(["-mtriple=aarch64"]), "DAGCombiner|AArch64ISelLowering"),
    )
    headings = ("tool", "blocks reached", "batches with the same bytes and exit status", "CPU over untraced")
    print_table(headings, (row(llvm, *tool, modules) for tool in tools))
