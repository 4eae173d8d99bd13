"""The five folds: where LLVM lacks one, and where one of them makes the code worse."""

from collections.abc import Iterator, Sequence

from oracles.llvm.assembly import Assembly, assemblies
from oracles.llvm.setup import Options, Setup
from oracles.missed.witness import has_everyday_types, is_witness, with_assembly
from oracles.refinement import optimized
from oracles.verdict import TESTED, Verdict
from reference.ir.edit import remove_dead_code
from reference.ir.function import Function
from reference.optimizer.driver import FOLDS, Fold, apply_fold
from reference.syntax.printer import print_module

Match = tuple[int, Fold, Function, Function]  # the case, the fold, before and after


def _matches(functions: Sequence[Function], target: str) -> list[Match]:
    folds = [fold for fold in FOLDS if target in fold.targets]
    live = enumerate(map(remove_dead_code, functions)) if folds else ()
    return [(i, fold, f, folded) for i, f in live for fold in folds if (folded := apply_fold(f, fold))]


def _in_order(found: dict[int, Verdict], functions: Sequence[Function]) -> Iterator[Verdict]:
    return (found.get(index, TESTED) for index in range(len(functions)))


def examine_missed(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    matches = _matches(functions, setup.target)
    found = _left_by_opt(setup, matches, options) if setup.target == "opt" else _left_by_llc(setup, matches, options)
    return _in_order(dict(found), functions)


def _left_by_opt(setup: Setup, matches: list[Match], options: Options) -> Iterator[tuple[int, Verdict]]:
    """The rule still applies after two runs. One run need not reach a fixpoint."""
    sources = {index: source for index, _, source, _ in matches}
    for _ in range(2):
        outputs = optimized(setup, [match[2] for match in matches], options)
        matches = [
            (index, fold, output, folded)
            for (index, fold, _, _), output in zip(matches, outputs, strict=True)
            if isinstance(output, Function) and (folded := apply_fold(output, fold))
        ]
    for index, fold, output, folded in matches:
        if is_witness(folded, sources[index], setup, options):
            text = print_module([output], setup.toolchain.dialect)
            detail = f"{fold.name} still applies to what opt prints"
            yield index, Verdict("missed-fold", detail, fold.name, output=text, witness=folded)


def _both_assemblies(
    setup: Setup, matches: list[Match], options: Options
) -> Iterator[tuple[Match, Assembly, Assembly]]:
    texts = assemblies(setup, [function for match in matches for function in match[2:]], options)
    for match, before, after in zip(matches, texts[::2], texts[1::2], strict=True):
        if isinstance(before, Assembly) and isinstance(after, Assembly):
            yield match, before, after


def _left_by_llc(setup: Setup, matches: list[Match], options: Options) -> Iterator[tuple[int, Verdict]]:
    matches = [match for match in matches if has_everyday_types(match[2], scalable=True)]
    for (index, fold, source, folded), before, after in _both_assemblies(setup, matches, options):
        if after.beats(before) and is_witness(folded, source, setup, options):
            detail = f"{fold.name} takes the code from {before.cost} instructions to {after.cost}"
            yield index, with_assembly(Verdict("missed-fold", detail, fold.name, witness=folded), before, after)


def examine_harmful(setup: Setup, functions: Sequence[Function], options: Options) -> Iterator[Verdict]:
    """The fold alone makes the code worse, and this release's InstCombine does make it worse."""
    matches = [match for match in _matches(functions, "opt") if has_everyday_types(match[2])]
    harmed = [
        (match, before) for match, before, after in _both_assemblies(setup, matches, options) if before.beats(after)
    ]
    outputs = optimized(setup.combining, [match[2] for match, _ in harmed], options)
    made = [
        (match, before, output)
        for (match, before), output in zip(harmed, outputs, strict=True)
        if isinstance(output, Function) and _has_form(output, match)
    ]
    found = {}
    afters = assemblies(setup, [output for _, _, output in made], options)
    for ((index, fold, source, _), before, output), after in zip(made, afters, strict=True):
        if isinstance(after, Assembly) and before.beats(after) and is_witness(output, source, setup, options):
            detail = f"InstCombine's {fold.name} takes the code from {before.cost} instructions to {after.cost}"
            verdict = Verdict("missed-fold", detail, fold.name, witness=output)
            found[index] = with_assembly(verdict, after, before)
    return _in_order(found, functions)


def _has_form(output: Function, match: Match) -> bool:
    """Whether `opt` made this fold and little else, so that the harm can be laid on it."""
    _, fold, _, folded = match
    same_ops = {each.op for each in output.instructions()} == {each.op for each in folded.instructions()}
    return same_ops and not apply_fold(output, fold)
