"""Builds of LLVM 19 that each skip one check of a fold. How soon does `--focus` with no seeds store the miscompile?

Usage: `draw FILE TESTS COUNT SEED` draws mutants that miscompile a variant of LLVM's tests, and on which no such test's
output changes. `hunt FILE` runs a campaign on each, two at a time. A mutant has one conditional jump fixed to one side.
"""

import json
import os
import random
import shutil
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.common import campaign_for_cpu, command, has_the_fault, print_table
from fuzz.generate.mutators.variants import Case, in_turn
from fuzz.seeds.library import Kind, library_at
from oracles.compiler.batch import numbered
from oracles.llvm import process
from oracles.llvm.coverage.blocks import block_starts
from oracles.llvm.coverage.checks import Way, mutants_in
from oracles.llvm.coverage.image import Addresses, image_of
from oracles.llvm.coverage.tracer import trace
from oracles.llvm.releases import toolchain
from oracles.registry import correctness_setup, examine
from oracles.setup import CONCRETE
from oracles.targets.target import Tool
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.function import Function
from reference.ir.target_intrinsics import target_calls
from reference.refinement.judgement import Kind as Verdict
from reference.syntax.printer import print_module
from triage.locate.spectra import bare_name, is_helper
from triage.reduce.weight import has_undef

CPU_LIMIT = 30
# The blocks of a function of middling size, and how many mutants one function may give.
BLOCKS, MUTANTS_A_FUNCTION = range(30, 300), 2
# For one function: the tests that get variants, the variants, and the jumps that are tried.
TESTS, VARIANTS, TRIES = 25, 2000, 42

STOCK = correctness_setup(toolchain(command("fuzz", "llvm", "path", 19).strip()), "opt")
IMAGE = image_of(STOCK.program)


class Mutant(NamedTuple):
    function: str
    # Where in the file its jump is, and the bytes that take its place, in hexadecimal.
    offset: int
    code: str


@contextmanager
def copy_of_llvm() -> Iterator[Path]:
    """Its tools and its libLLVM are copies, and its other libraries links."""
    stock = Path(STOCK.program).parent.parent
    with tempfile.TemporaryDirectory() as name:
        for folder in ("bin", "lib"):
            Path(name, folder).mkdir()
        for file in (stock / "bin" / "opt", stock / "bin" / "llc", IMAGE.path):
            shutil.copy(file, Path(name, file.parent.name))
        for file in (each for each in (stock / "lib").iterdir() if each.name != IMAGE.path.name):
            Path(name, "lib", file.name).symlink_to(IMAGE.path.name if file.resolve() == IMAGE.path else file)
        yield Path(name)


@contextmanager
def mutated(llvm: Path, mutant: Mutant) -> Iterator[None]:
    code = bytes.fromhex(mutant.code)
    with (llvm / "lib" / IMAGE.path.name).open("r+b") as library:
        os.pwrite(library.fileno(), code, mutant.offset)
        yield
        os.pwrite(library.fileno(), IMAGE.data[mutant.offset : mutant.offset + len(code)], mutant.offset)


def module_of(functions: list[Function]) -> bytes:
    return print_module(numbered(functions), STOCK.toolchain.dialect).encode()


def paths_of(functions: list[Function], blocks: Addresses) -> list[frozenset[int]]:
    """For each function the blocks that it runs. All are empty if one breaks `opt`."""
    text, count = module_of(functions), len(functions)
    traced = trace(STOCK.toolchain, STOCK.text_command, text, count, blocks, every_function=True, seconds=10)
    return [frozenset(each.tolist()) for each in traced.by_function] or [frozenset()] * count


def jumps_of(function: int) -> Iterator[tuple[Mutant, Way]]:
    """Each mutant, with the way that its jump no longer goes."""
    name = bare_name(IMAGE.name(function)).rpartition("::")[2]
    for each in mutants_in(IMAGE, function):
        yield Mutant(name, IMAGE.offset_of(each.address), each.code.hex()), each.lost


def changes_nothing(llvm: Path, mutant: Mutant, tests: list[Function]) -> bool:
    module = module_of(tests)
    with mutated(llvm, mutant):
        finished = process.run([str(llvm / "bin" / "opt"), *STOCK.text_command[1:]], module, 2)
    return finished.ok and finished.output == process.run(STOCK.text_command, module).output


def miscompiles(llvm: Path, mutant: Mutant, cases: list[Function]) -> bool:
    """Whether it gets one of the cases wrong that the stock build gets right, and breaks down on none."""
    setup = replace(STOCK, toolchain=replace(STOCK.toolchain, opt=str(llvm / "bin" / "opt"), content=()))
    with mutated(llvm, mutant):
        if not process.run(setup.text_command, module_of(cases), 0.5).ok:
            return False
        verdicts = list(examine(setup, cases, CONCRETE))
    wrong = [case for case, verdict in zip(cases, verdicts, strict=True) if verdict.kind is Verdict.MISCOMPILE]
    return bool(wrong) and any(verdict.passed for verdict in examine(STOCK, wrong, CONCRETE))


def mutants_of(
    llvm: Path, function: int, tests: dict[Function, frozenset[int]], draws: random.Random
) -> Iterator[Mutant]:
    blocks = np.array(sorted(block_starts(IMAGE, function)), np.uint32)
    own = frozenset(blocks.tolist())
    by_path = {path & own: test for test, path in tests.items() if path & own}
    deepest = [by_path[path] for path in sorted(by_path, key=len)[-TESTS:]]
    dialect = STOCK.toolchain.dialect
    near = [
        x.function for test in deepest for round_ in (1, 2) for x in in_turn(Case("", test), round_, Tool.OPT, dialect)
    ]
    cases = [*by_path.values(), *draws.sample(near, min(len(near), VARIANTS))]
    paths, jumps = paths_of(cases, blocks) if cases else [], list(jumps_of(function))
    draws.shuffle(jumps)
    # Only the cases that went the other way there can differ.
    differing = (
        (x, lost, [case for case, path in zip(cases, paths, strict=True) if lost.may_be_taken(path)])
        for x, lost in jumps
    )
    for mutant, lost, chosen in islice((each for each in differing if each[2]), TRIES):
        if not changes_nothing(llvm, mutant, [x for x, path in tests.items() if lost.may_be_taken(path)]):
            continue
        if miscompiles(llvm, mutant, draws.sample(chosen, min(len(chosen), 150))):
            yield mutant


def integer_tests(folder: Path) -> list[Function]:
    library = library_at(folder, Kind.PLAIN)
    files = (library.read(x, STOCK.toolchain) for x in library.files if "InstCombine/" in x or "InstSimplify/" in x)
    seeds = (seed for file in files for seed in file.seeds if seed.features <= STOCK.toolchain.dialect)
    functions = filter(None, (seed.code.function() for seed in seeds if seed.code.is_straight and seed.code.size < 14))
    integer = (x for x in functions if all(type_.kind != "float" for type_ in x.types()) and not has_undef(x))
    return [each._replace(layout=DEFAULT_LAYOUT) for each in integer if not target_calls(each)]


def draw(tests_folder: Path, count: int, seed: int) -> Iterator[Mutant]:
    draws, tests = random.Random(seed), integer_tests(tests_folder)
    files = [file for file in IMAGE.file_names if file.startswith(("InstCombine", "InstructionCombining"))]
    functions = [x for file in files for x in IMAGE.functions_in(file) if len(block_starts(IMAGE, x)) in BLOCKS]
    named = [
        x for x in functions if not is_helper(IMAGE, x) and "." not in IMAGE.symbol(x) and "{" not in IMAGE.name(x)
    ]
    chosen = draws.sample(named, min(len(named), 5 * count))
    blocks = np.array(sorted(block for function in chosen for block in block_starts(IMAGE, function)), np.uint32)
    chunks = [tests[start : start + 2000] for start in range(0, len(tests), 2000)]
    paths = {test: path for chunk in chunks for test, path in zip(chunk, paths_of(chunk, blocks), strict=True)}
    with copy_of_llvm() as llvm:
        for function in chosen:
            yield from islice(mutants_of(llvm, function, paths, draws), MUTANTS_A_FUNCTION)


def hunting_options(llvm: Path, mutant: Mutant) -> tuple[object, ...]:
    aim = ("--focus", rf"\b{mutant.function}[(<]", "--target", "opt")
    return ("--llvm", llvm, "--baseline", 19, *aim, "--jobs", 1, "--seed", 1)


def hunt(mutant: Mutant) -> tuple[object, ...]:
    with copy_of_llvm() as llvm, mutated(llvm, mutant):
        database, options = llvm / "findings.db", hunting_options(llvm, mutant)
        summary = campaign_for_cpu(database, CPU_LIMIT, *options, until=lambda: has_the_fault(database))
        reach = f"{sum(x['reached'] for x in summary['reach'])} of {sum(x['blocks'] for x in summary['reach'])}"
        seconds = f"{summary['cpu_seconds']:.0f}" if has_the_fault(database) else "not found"
        return mutant.function, f"{mutant.offset:#x}", reach, seconds


if __name__ == "__main__":
    verb, file, *more = sys.argv[1:]
    if verb == "draw":
        tests, count, seed = Path(more[0]), int(more[1]), int(more[2])
        Path(file).write_text(json.dumps(list(islice(draw(tests, count, seed), count))))
    else:
        with ThreadPoolExecutor(2) as threads:
            rows = threads.map(hunt, (Mutant(*each) for each in json.loads(Path(file).read_text())))
            print_table(("function", "jump", "blocks reached", "CPU seconds"), rows)
