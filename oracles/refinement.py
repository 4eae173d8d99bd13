"""The refinement oracle: what `opt` or the reference optimizer makes must refine its source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from oracles.cpu_time import stage
from oracles.llvm import process
from oracles.llvm.batch import numbered, pieces_of, run_batch
from oracles.llvm.portability import opt_refusal
from oracles.llvm.setup import REFERENCE, Options, Setup
from oracles.verdict import Verdict
from reference.errors import InvalidIR
from reference.ir.edit import without_cpu
from reference.ir.function import Function
from reference.optimizer.driver import optimize
from reference.refinement.refine import refine
from reference.semantics.langref import LangRef
from reference.syntax.parser import parse_module
from reference.syntax.printer import print_module

Optimized = Function | Verdict

# The pipelines of a batch often make the same output.
_refine_once = lru_cache(maxsize=1024)(refine)


def optimized(setup: Setup, functions: Sequence[Function], options: Options) -> list[Optimized]:
    """For each function its optimized form, or the reason that there is none."""
    if setup.target == REFERENCE:
        with stage("reference optimizer"):
            return [optimize(function, setup.inject) for function in functions]
    batch = numbered(functions)
    results: dict[str, Optimized] = {
        f.name: Verdict("unsupported", reason) for f in batch if (reason := opt_refusal(setup, f))
    }
    results.update(_through_opt(setup, [f for f in batch if f.name not in results], options))
    pairs = zip(functions, (results[each.name] for each in batch), strict=True)
    return [out if isinstance(out, Verdict) else _named_as(source, out) for source, out in pairs]


def _named_as(source: Function, output: Function) -> Function:
    """The label of a lone block is not printed, and an unchanged function has to equal its source."""
    if len(source.blocks) == len(output.blocks) == 1:
        output = output._replace(blocks=(output.blocks[0]._replace(label=source.blocks[0].label),))
    return output.renamed(source.name)


def _through_opt(setup: Setup, batch: Sequence[Function], options: Options) -> Iterator[tuple[str, Optimized]]:
    for functions, result in run_batch(setup, batch, ["-S"], options.timeout):
        if isinstance(result, Verdict):
            yield functions[0].name, result
            continue
        text = result.decode(errors="replace")
        try:
            with stage("print and parse"):
                module = parse_module(text)
        except InvalidIR as error:
            if len(functions) == 1:
                yield functions[0].name, _unreadable(setup, text, error)
            else:
                for half in pieces_of(functions, 2):
                    yield from _through_opt(setup, half, options)
            continue
        for name in (function.name for function in functions):
            reason = module.unsupported.get(name)
            missing = (
                Verdict("unsupported", f"opt emits {reason}")
                if reason
                else Verdict("unknown", "opt printed no such function")
            )
            yield name, module.functions.get(name, missing)


def _unreadable(setup: Setup, text: str, error: InvalidIR) -> Verdict:
    """Only LLVM's own word makes its output invalid."""
    if process.run([setup.toolchain.opt, "-S"], text.encode()).ok:
        return Verdict("unsupported", f"opt emits IR that we cannot read: {error.message}")
    return Verdict("crash", f"opt emits invalid IR: {error.message}", "invalid IR", output=text[:4000])


def judge(setup: Setup, source: Function, output: Optimized, options: Options) -> Verdict:
    if isinstance(output, Verdict):
        return output
    before, after = without_cpu(source), without_cpu(output)
    if before == after and not options.thorough:
        return Verdict("correct", "unchanged")
    langrefs = (LangRef(),) if setup.target == REFERENCE else setup.toolchain.langrefs
    with stage("refinement"):
        ask = refine if options.thorough else _refine_once
        verdict = Verdict.of(ask(before, after, options.effort, langrefs, options.first_for(source)))
    if not verdict.is_fault:
        return verdict
    return replace(verdict, output=print_module([output], setup.toolchain.dialect), witness=output)


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    for source, output in zip(functions, optimized(setup, functions, options), strict=True):
        yield judge(setup, source, output, options)
