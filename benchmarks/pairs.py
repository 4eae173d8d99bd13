"""Write pairs of the make of `tests/data/refinement`, to measure `fuzz verify` on pairs that it was not tuned on.

Usage: FOLDER SEED [COUNT]. A source is a mutant of one of that set, and its target is what LLVM 22 makes of it,
half of the time with one further mutation.
"""

import sys
from pathlib import Path

from fuzz.generate.choices import seeded
from fuzz.generate.mutators.variants import Case, Drawing, mutated
from fuzz.generate.patterns import swarm_for
from oracles.llvm.releases import toolchain
from oracles.refinement import optimized
from oracles.registry import correctness_setup
from oracles.setup import QUICK
from reference.ir.function import Function
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module
from triage.reduce.weight import has_undef

DATA = Path("tests/data/refinement")


def _is_integer_code(function: Function) -> bool:
    has_other_types = any(type_.kind in ("ptr", "float") or type_.scalable for type_ in function.types())
    return not has_other_types and len(function.blocks) == 1 and not has_undef(function)


def _signature(function: Function) -> tuple[object, ...]:
    return function.result, *(param.type for param in function.params)


def write_pairs(folder: Path, seed: int, count: int = 600) -> None:
    setup = correctness_setup(toolchain("22"), "opt")
    dialect = setup.toolchain.dialect
    parents = list(parse_module((DATA / "sources.ll").read_text()).functions.values())

    def mutant(parent: Function, changes: int, number: int) -> Function:
        choices = seeded(f"{seed} {changes} {number}")
        return mutated(
            Case("", parent), changes, Drawing(choices, swarm_for(choices, dialect, "any"), parents)
        ).function

    mutants = (mutant(parents[number % len(parents)], 3, number) for number in range(3 * count))
    sources = [each.renamed(f"p{number}") for number, each in enumerate(filter(_is_integer_code, mutants))]
    pairs = []
    for number, (source, output) in enumerate(zip(sources, optimized(setup, sources, QUICK), strict=True)):
        if isinstance(output, Function) and len(pairs) < count:
            target = mutant(output, 1, number) if number % 2 else output
            if _is_integer_code(target) and _signature(target) == _signature(source):
                pairs.append((source, target.renamed(source.name)))
    folder.mkdir(parents=True, exist_ok=True)
    for name, functions in zip(("sources.ll", "targets.ll"), zip(*pairs, strict=True), strict=True):
        (folder / name).write_text(print_module(functions, dialect))


if __name__ == "__main__":
    write_pairs(Path(sys.argv[1]), *map(int, sys.argv[2:]))
