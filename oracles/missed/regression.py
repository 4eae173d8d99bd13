"""An older release gave cheaper code, from `opt` or from `llc`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from oracles import execution
from oracles.compiler.assembly import Assembly, assemblies
from oracles.missed.variants import cheaper_ir
from oracles.missed.witness import is_contrived, is_typical, with_assembly
from oracles.refinement import optimized
from oracles.setup import Options, Setup
from oracles.targets.target import Tool
from oracles.verdict import TESTED, Verdict
from reference.ir.function import Function
from reference.optimizer.cost import ir_cost
from reference.refinement.judgement import Kind


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    if setup.older is None:
        raise ValueError("the regression oracle needs an older toolchain")
    older = replace(setup, toolchain=setup.older)
    chosen = [function for function in functions if is_typical(function)]
    compare = _in_opt if setup.tool is Tool.OPT else _in_llc
    found = dict(compare(setup, older, chosen, options))
    return (found.get(function, TESTED) for function in functions)


def _in_opt(
    setup: Setup, older: Setup, functions: list[Function], options: Options
) -> Iterator[tuple[Function, Verdict]]:
    outputs = zip(functions, optimized(setup, functions, options), optimized(older, functions, options), strict=True)
    for source, got, before in outputs:
        if isinstance(got, Function) and isinstance(before, Function) and ir_cost(before).beats(ir_cost(got)):
            how = f"on LLVM {older.toolchain.version}"
            if verdict := cheaper_ir(setup, source, got, before, how, options):
                yield source, verdict


def _in_llc(
    setup: Setup, older: Setup, functions: list[Function], options: Options
) -> Iterator[tuple[Function, Verdict]]:
    """Back ends expect canonical IR, so only functions whose operations InstCombine leaves alone are compared."""
    outputs = zip(functions, optimized(setup.with_instcombine, functions, options), strict=True)
    canonical = [f for f, output in outputs if isinstance(output, Function) and _ops(output) == _ops(f)]
    both = zip(canonical, assemblies(setup, canonical, options), assemblies(older, canonical, options), strict=True)
    worse = [
        (source, got, before)
        for source, got, before in both
        if isinstance(got, Assembly) and isinstance(before, Assembly) and before.beats(got)
    ]
    # Shorter code proves nothing unless it is right, so the code of both releases is run.
    runs = [execution.examine(each, [source for source, _, _ in worse], options) for each in (setup, older)]
    for (source, got, before), *verdicts in zip(worse, *runs, strict=True):
        if all(verdict.kind is Kind.TESTED for verdict in verdicts) and not is_contrived(source, setup, options):
            reason = f"llc emits {got.cost} instructions, but {before.cost} on LLVM {older.toolchain.version}"
            yield source, with_assembly(Verdict(Kind.MISSED_FOLD, reason, witness=source), got, before)


def _ops(function: Function) -> list[tuple[str, str, int]]:
    return sorted((each.op, each.predicate, each.type.total_bits) for each in function.instructions())
