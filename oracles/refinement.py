"""The refinement oracle: what `opt` or the reference optimizer makes must refine its source."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from oracles.compiler.batch import modules_of, numbered, pieces_of, run_batch
from oracles.compiler.float_flags import loosening_flag, with_implied_flags
from oracles.compiler.forced_epilogue import epilogue_misfit
from oracles.compiler.output import own_text, read_output
from oracles.compiler.portability import opt_refusal
from oracles.cpu_time import Stage, stage
from oracles.llvm import process
from oracles.setup import Options, Setup
from oracles.symptom import Breakdown, Symptom
from oracles.targets.target import Tool
from oracles.verdict import UNCHANGED, Verdict
from reference.errors import InvalidIR
from reference.ir.data_layout import DEFAULT_LAYOUT
from reference.ir.edit import without_cpu, without_unchecked
from reference.ir.function import Block, Function
from reference.ir.types import VOID, format_type, unpadded
from reference.optimizer.driver import optimize
from reference.refinement.bulk.screen import NOT_SCREENED, Screened, screen
from reference.refinement.judgement import Kind
from reference.refinement.refine import NO_INPUT, refine
from reference.semantics.langref import LangRef
from reference.syntax.printer import print_module

Optimized = Function | Verdict

# Fewer pairs than this share too little to repay a graph. Not measured.
LEAST_FOR_BULK = 4
# The pipelines of a batch often make the same output.
_refine_once = lru_cache(maxsize=1024)(refine)


def optimized(setup: Setup, functions: Sequence[Function], options: Options) -> list[Optimized]:
    """For each function its optimized form, or the reason that there is none."""
    if setup.tool is Tool.REFERENCE:
        with stage(Stage.REFERENCE_OPTIMIZER):
            return [optimize(function, setup.inject) for function in functions]
    batch = numbered(functions)
    results: dict[str, Optimized] = {}
    for function in batch:
        if reason := opt_refusal(setup, function):
            results[function.name] = Verdict(Kind.UNSUPPORTED, reason)
    accepted = [function for function in batch if function.name not in results]
    for module in modules_of(accepted):
        results.update(_through_opt(setup, module, options))
    pairs = zip(functions, (results[each.name] for each in batch), strict=True)
    return [output if isinstance(output, Verdict) else _named_as(source, output) for source, output in pairs]


def _named_as(source: Function, output: Function) -> Function:
    """The label of a lone block is not printed, and an unchanged function has to equal its source."""
    blocks = output.blocks
    if len(source.blocks) == len(blocks) == 1:
        blocks = (Block(source.blocks[0].label, blocks[0].instructions),)
    # Without a stated layout `opt` has worked with the default one, whatever the triple is.
    layout = output.layout if output.layout.text else DEFAULT_LAYOUT
    is_alike = layout != source.layout and layout.big_endian == source.layout.big_endian
    if is_alike and not (source.has_pointers or output.has_pointers):
        layout = source.layout
    _, params, result, _, result_attributes, attributes, _, convention = output
    return Function(source.name, params, result, blocks, result_attributes, attributes, layout, convention)


def _through_opt(setup: Setup, batch: Sequence[Function], options: Options) -> Iterator[tuple[str, Optimized]]:
    for functions, result, given in run_batch(setup, batch, ["-S"], options):
        if isinstance(result, Verdict):
            yield functions[0].name, result
            continue
        assert given
        text = result.decode(errors="replace")
        try:
            with stage(Stage.PRINT_AND_PARSE):
                module = read_output(text, given)
        except InvalidIR as error:
            if len(functions) == 1:
                yield functions[0].name, _unreadable(setup, text, error)
            else:
                for half in pieces_of(functions, 2):
                    yield from _through_opt(setup, half, options)
            continue
        for name in (function.name for function in functions):
            if name in module.functions:
                yield name, module.functions[name]
            elif reason := module.unsupported.get(name):
                yield name, Verdict(Kind.UNSUPPORTED, f"opt emits {reason}", unreadable_output=True)
            else:
                yield name, Verdict(Kind.UNKNOWN, "opt printed no such function")


def _unreadable(setup: Setup, text: str, error: InvalidIR) -> Verdict:
    """Our parser may be the one at fault, so output is invalid only if LLVM rejects it too."""
    if process.run([setup.toolchain.opt, "-S"], text.encode()).ok:
        return Verdict(Kind.UNSUPPORTED, f"opt emits IR that we cannot read: {error.message}", unreadable_output=True)
    symptom = Symptom(Breakdown.INVALID_IR, escaped_verifier=True)
    return Verdict(Kind.CRASH, f"opt emits invalid IR: {error.message}", symptom, output=text[:4000])


def judge_all(
    setup: Setup, sources: Sequence[Function], outputs: Sequence[Optimized], options: Options
) -> Iterator[Verdict]:
    """A verdict for each source. Where no proof is asked for, only what fails in bulk is judged alone."""
    pairs = {
        place: (source, output)
        for place, (source, output) in enumerate(zip(sources, outputs, strict=True))
        if isinstance(output, Function) and source.blocks != output.blocks
    }
    screened: dict[int, Screened] = {}
    if len(pairs) >= LEAST_FOR_BULK and not (options.effort.units or options.first or options.hint):
        with stage(Stage.REFINEMENT):
            answers = screen(list(pairs.values()), _langrefs(setup)[0], options.effort.samples)
        screened = dict(zip(pairs, answers, strict=True))
    for place, (source, output) in enumerate(zip(sources, outputs, strict=True)):
        inputs_passed, suspect, is_never_defined = screened.get(place) or NOT_SCREENED
        if inputs_passed:
            yield _passed_on(inputs_passed)
        elif is_never_defined:
            yield Verdict.of(NO_INPUT)
        else:
            yield judge(setup, source, output, options._replace(first=suspect) if suspect else options)


@cache
def _passed_on(inputs: int) -> Verdict:
    return Verdict(Kind.TESTED, f"no fault on {inputs} inputs")


def _langrefs(setup: Setup) -> tuple[LangRef, ...]:
    return (LangRef(),) if setup.tool is Tool.REFERENCE else setup.toolchain.langrefs


def judge(setup: Setup, source: Function, output: Optimized, options: Options) -> Verdict:
    if isinstance(output, Verdict):
        return output
    if source == output and not options.thorough:
        return UNCHANGED
    source = without_unchecked(source)
    before, after = without_cpu(source)._replace(layout=output.layout), without_cpu(output)
    if before == after and not options.thorough:
        return UNCHANGED
    if flag := loosening_flag(setup.flags, source):
        return Verdict(Kind.UNKNOWN, f"floating-point results are not judged under {flag}")
    if padded := _padded_element(source, output):
        return Verdict(Kind.UNKNOWN, f"the layout that these flags give pads {padded}, which the source steps over")
    loosened = with_implied_flags(setup.flags, before)
    with stage(Stage.REFINEMENT):
        ask = refine if options.thorough else _refine_once
        verdict = Verdict.of(ask(loosened, after, options.effort, _langrefs(setup), options.first_for(source)))
    if not verdict.is_fault:
        return verdict
    if misfit := epilogue_misfit(setup.flags, source, output):
        return Verdict(Kind.UNKNOWN, f"{misfit}: {verdict.detail}")
    if loosened != before:
        # How far that leave goes is written nowhere, so only the IR's own `reassoc` can show a fault.
        leave = "a forced width lets LLVM reorder the loop's floating point, so write `reassoc` to have this judged"
        return Verdict(Kind.UNKNOWN, f"{leave}: {verdict.detail}")
    if setup.tool is Tool.REFERENCE:
        return replace(verdict, output=print_module([output], setup.toolchain.dialect), witness=output)
    return replace(verdict, output=quoted_output(setup, source, options), witness=output)


def _padded_element(source: Function, output: Function) -> str:
    """A type that has no padding in the source's layout and has some in the one that `opt` has put in its place."""
    layout = output.layout
    if layout == source.layout or not layout.text:
        return ""
    elements = (unpadded(each.element) for each in source.instructions() if each.element != VOID)
    return next((format_type(each) for each in elements if layout.size(each) != layout.store_size(each)), "")


def quoted_output(setup: Setup, source: Function, options: Options) -> str:
    """What `opt` itself prints for the function alone. Only a thorough verdict is shown, so no other gets it."""
    return own_text(setup, print_module([source], setup.toolchain.dialect)) if options.thorough else ""


def examine(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    return judge_all(setup, functions, optimized(setup, functions, options), options)
